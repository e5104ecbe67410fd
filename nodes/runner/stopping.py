"""`tutee bench stop`: from "stop" to the controller's cancel, with perception and planner busy."""

from __future__ import annotations

import itertools
import random
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from action_msgs.msg import GoalStatus
from std_msgs.msg import String
from tqdm import tqdm

from tutee import action
from tutee_core.clock import never
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Belief, Code, Status, Words, fact
from tutee_core.planning import tasks
from tutee_nodes.base import QUEUED
from tutee_nodes.clients import Action, Observer, wait_until
from tutee_nodes.convert import task_to_ros, to_ros
from tutee_nodes.runner.probe import PATIENCE, Probe, probed_graph

MOVING = (0.05, 0.3)
"""Seconds that a motion has run when the stop comes."""
SPEED = 0.02
"""So slow that the arm is still on its way after all the stops."""


class _Load:
    """Repeats a call on a thread of its own, and notes when each one was open."""

    def __init__(self, call: Callable[[], object]) -> None:
        self._call, self._ended, self.spans = call, False, list[tuple[float, float]]()
        self._thread = threading.Thread(target=self._repeat, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._ended = True
        self._thread.join(PATIENCE)

    def share(self, moments: list[float]) -> float:
        return float(np.mean([any(a < at < b for a, b in self.spans) for at in moments]))

    def _repeat(self) -> None:
        while not self._ended:
            began = time.monotonic()
            with suppress(RequestError):
                self._call()
            self.spans.append((began, time.monotonic()))


class _Stops:
    """The arm is driven through `execute`, which leaves the decision node free to be kept busy."""

    def __init__(self, probe: Probe, seed: int) -> None:
        node, self._probe, self._rng = probe.link.node, probe, random.Random(seed)
        self._observer, self._commands = (
            Observer(node),
            node.create_publisher(String, "command", QUEUED),
        )
        self._execute, self._perform = (
            Action(node, action.Execute, "execute"),
            Action(node, action.Perform, "perform"),
        )
        self._belief = Belief()
        self._words = (f"thing {time.time_ns()} {number}" for number in itertools.count())
        self.look()
        self._blocks = [thing.id for thing in self._belief.things if thing.noun == "block"]
        if len(self._blocks) < 2:
            raise failure(
                Code.NOT_FOUND, "this benchmark needs a fixed camera that sees the blocks"
            )

    def look(self) -> None:
        """With a word that is in no cache, so that the model has to run."""
        self._belief = self._observer.observe(Words((next(self._words),)), never)

    def plan(self) -> None:
        """A ring of blocks, each on the next: the planner searches to its limit to rule it out."""
        ring = zip(self._blocks, [*self._blocks[1:], self._blocks[0]], strict=True)
        task = task_to_ros(tasks.goal(*(fact("on", *pair) for pair in ring)))
        self._perform.run(action.Perform.Goal(task=task), lambda _: None, bool, PATIENCE)

    def once(self) -> tuple[float, float]:
        """When "stop" was published, and how long it took until the goal was being cancelled."""
        began, step = time.monotonic(), to_ros(fact("pick", self._rng.choice(self._blocks)))
        sent = self._execute.send(action.Execute.Goal(step=step, belief=self._belief.version))
        while not self._probe.goals_since(began):
            if sent.ended:
                raise failure(
                    Code.GAVE_UP, f"the arm did not set off: {sent.result.outcome.reason}"
                )
            time.sleep(0.01)
        time.sleep(self._rng.uniform(*MOVING))
        said = time.monotonic()
        self._commands.publish(String(data="stop"))
        self._probe.until_waiting()
        if (
            not wait_until(sent.done, PATIENCE, never)
            or sent.result.outcome.status != Status.STOPPED
        ):
            raise failure(Code.GAVE_UP, "the arm was not stopped")
        cancelling = self._probe.goals_since(
            said, GoalStatus.STATUS_CANCELING, GoalStatus.STATUS_CANCELED
        )
        return said, min(cancelling) - said


def measure(robot: str, seed: int, count: int = 200) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as home,
        probed_graph(robot=robot, home=home, speed=SPEED) as probe,
    ):
        probe.until_waiting()
        stops = _Stops(probe, seed)
        looking, planning = _Load(stops.look), _Load(stops.plan)
        moments, delays = zip(
            *(stops.once() for _ in tqdm(range(count), "stop", unit="stop")), strict=True
        )
        looking.close()
        planning.close()
    median, p99, worst = (round(1000 * float(at), 1) for at in np.percentile(delays, (50, 99, 100)))
    return {
        "stops": count,
        "median_ms": median,
        "p99_ms": p99,
        "max_ms": worst,
        "perception_busy": looking.share(list(moments)),
        "decision_busy": planning.share(list(moments)),
    }
