"""`tutee verify --simulate`: a verified controller drives the decision node of a simulated arm."""

from __future__ import annotations

import argparse
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue

from tutee import action
from tutee_core.clock import STOPPED, Interrupt
from tutee_core.errors import RequestError
from tutee_core.language.tokens import is_stop
from tutee_core.messages import Belief, PerformResult, Report, Words
from tutee_core.robots.profile import load_profile
from tutee_core.tasks import PerformGoal
from tutee_core.verification import grounding
from tutee_core.verification.case import Case
from tutee_core.verification.checking import Problem
from tutee_core.verification.table import Table
from tutee_core.worlds.edits import is_edit, parse_edit
from tutee_core.worlds.scene import load_scene
from tutee_nodes.clients import Action, Observer
from tutee_nodes.convert import from_ros, task_to_ros, to_ros
from tutee_nodes.graph import has_screen
from tutee_nodes.runner.displays import piped_lines
from tutee_nodes.runner.probe import PATIENCE, Probe, probed_graph

ROBOT, ANSWER_SECONDS = "panda", 120.0


def simulate(
    case: Case, problem: Problem, options: argparse.Namespace, say: Callable[[str], None]
) -> None:
    assert case.text.robot
    sees, does = case.bindings(problem, case.text.robot.sees, case.text.robot.does)
    with case.file.at("robot"):
        table = Table(load_profile(ROBOT), sees, does, options.threshold)
    load_scene(options.scene or "")
    given = {name: getattr(options, name) for name in ("scene", "home", "fast")}
    with probed_graph(ROBOT, window=has_screen(), **given) as probe:
        probe.until_waiting()
        table.arm = arm = _Arm(probe)
        say('Running. Type "stop", or change the table with /sim add NAME COLOR KIND X Y.')
        threading.Thread(target=arm.listen, daemon=True).start()
        grounding.run(problem, table, grounding.asking(arm.answers(), say), say, options.patience)


class _Arm:
    def __init__(self, probe: Probe) -> None:
        self._probe, self._lines, self._stopped = probe, SimpleQueue[str | None](), False
        self._observer = Observer(probe.link.node)
        self._perform = Action(probe.link.node, action.Perform, "perform")

    def observe(self, words: Words, interrupt: Interrupt) -> Belief:
        self._require_going()
        return self._observer.observe(words, interrupt)

    def perform(self, goal: PerformGoal, report: Report) -> PerformResult:
        message = to_ros(goal, action.Perform.Goal(task=task_to_ros(goal.task)), ("task",))
        return from_ros(PerformResult, self._perform.run(message, report, bool, PATIENCE))

    def listen(self) -> None:
        for line in piped_lines():
            try:
                if is_edit(line):
                    self._probe.link.edit(parse_edit(line))
                elif is_stop(line):
                    self._stopped = True
                    self._probe.link.stop()
                    break
                else:
                    self._lines.put(line)
            except RequestError as error:
                print(f"tutee: {error}", file=sys.stderr)
        self._lines.put(None)

    def answers(self) -> Iterator[str]:
        with suppress(Empty):
            yield from iter(lambda: self._lines.get(timeout=ANSWER_SECONDS), None)
        self._require_going()

    def _require_going(self) -> None:
        self._probe.require_alive()
        if self._stopped:
            raise RequestError(STOPPED)
