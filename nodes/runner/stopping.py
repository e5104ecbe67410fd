"""`tutee bench stop`: from "stop" to the controller's cancel, with perception and planner busy."""

from __future__ import annotations

import itertools
import json
import os
import random
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from action_msgs.msg import GoalStatus
from std_msgs.msg import String
from tqdm import tqdm

from tutee import action
from tutee_core import tasks
from tutee_core.clock import never
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Belief, Code, Status, Words, fact
from tutee_nodes.base import QUEUED
from tutee_nodes.clients import Action, Observer, wait_until
from tutee_nodes.convert import task_to_ros, to_ros
from tutee_nodes.runner.probe import PATIENCE, Probe, probed_graph

MOVING = (0.05, 0.3)
"""Seconds that a motion has run when the stop comes."""
SPEED = 0.02
"""So slow that the arm is still on its way after all the stops."""
BUSY = ("perception", "decision")
LATER_THAN_ANY_STOP = 2**63
BLOCKS = [
    {
        "name": f"b{i}",
        "kind": "block",
        "color": "red",
        "at": (0.42 + 0.16 * (i % 2), 0.15 * (i // 2) - 0.22),
    }
    for i in range(8)
]


@contextmanager
def _repeating(call: Callable[[], object]) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.is_set():
            with suppress(RequestError):
                call()

    (thread := threading.Thread(target=repeat, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
    thread.join(PATIENCE)


def _cpu_seconds(probe: Probe, node: str) -> float:
    fields = (
        Path(f"/proc/{probe.processes.children[node].pid}/stat")
        .read_text()
        .rpartition(")")[2]
        .split()
    )
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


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
        self._perform.run(
            action.Perform.Goal(utterance=LATER_THAN_ANY_STOP, task=task),
            lambda _: None,
            bool,
            PATIENCE,
        )

    def once(self) -> float:
        """Seconds from publishing "stop" until the controller says that it is cancelling."""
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
        return min(cancelling) - said


def measure(robot: str, seed: int, count: int = 200) -> dict[str, float]:
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        (scene := Path(home, "scene.yaml")).write_text(json.dumps({"objects": BLOCKS}))
        probe = stack.enter_context(probed_graph(robot, home=home, scene=str(scene), speed=SPEED))
        probe.until_waiting()
        stops = _Stops(probe, seed)
        stack.enter_context(_repeating(stops.look))
        stack.enter_context(_repeating(stops.plan))
        began, before = time.monotonic(), {node: _cpu_seconds(probe, node) for node in BUSY}
        delays = [stops.once() for _ in tqdm(range(count), "stop", unit="stop")]
        took = time.monotonic() - began
        cores = {
            f"{node}_cores": round((_cpu_seconds(probe, node) - before[node]) / took, 2)
            for node in BUSY
        }
    median, p99, worst = (round(1000 * float(at), 1) for at in np.percentile(delays, (50, 99, 100)))
    return {"stops": count, "median_ms": median, "p99_ms": p99, "max_ms": worst, **cores}
