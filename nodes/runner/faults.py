"""`tutee bench faults`: kill or freeze the nodes of one graph, and see what the robot does."""

from __future__ import annotations

import json
import random
import signal
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue

import numpy as np
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger

from tutee_core.bench import faults as script
from tutee_core.bench.faults import DEADLINE, Fault, Lore, Sample
from tutee_core.dialogue.turns import Turns
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code, Event, EventKind, Status
from tutee_core.recovery.outages import BYSTANDERS, News, Notice
from tutee_core.robots.profile import Profile, load_profile
from tutee_nodes.clients import MemoryClient, Service
from tutee_nodes.convert import seconds
from tutee_nodes.graph import SIM_GRAPH
from tutee_nodes.notices import follow_notices
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Processes, for_nodes
from tutee_nodes.runner.session import running_graph

PATIENCE = 240.0
SPEED, CAMERA_RATE = 0.7, 4.0
"""A leg of a motion then outlasts the deadline, and an idle simulator leaves the cores free."""
ASLEEP, AFTERWARDS = 1.5, 0.7
"""Seconds that the simulator stays frozen, and that the arm is watched after every node is back."""
Inbox = SimpleQueue[Event | Notice]


class _User:
    """Types as `tutee run` does, and is its display."""

    def __init__(self, processes: Processes, link: Link, inbox: Inbox) -> None:
        self._processes, self._inbox, self.turns = processes, inbox, Turns(link, self)
        self.events, self.notices = list[Event](), list[Notice]()
        self.wanted = ""
        """What the robot waits for. Empty until it is the user's turn."""
        follow_notices(link.node, inbox.put)

    def wait(self, until: Callable[[], object], patience: float = PATIENCE) -> bool:
        deadline = time.monotonic() + patience
        while not until() and time.monotonic() < deadline:
            self._processes.keep_alive()
            with suppress(Empty):
                news = self._inbox.get(timeout=0.02)
                self.turns.heard(news) if isinstance(news, Event) else self.turns.notified(news)
        return bool(until())

    def type(self, line: str) -> None:
        self.events, self.wanted = [], ""
        self.turns.typed(line)

    def say(self, line: str) -> None:
        self.type(line)
        self.await_turn()

    def await_turn(self) -> None:
        if not self.wait(lambda: self.wanted and self.turns.idle):
            raise failure(Code.TIMEOUT, f'the robot stopped answering, after "{self.said}"')

    def has_heard(self, node: str, *news: News) -> bool:
        return any(notice.node == node and notice.code in news for notice in self.notices)

    @property
    def said(self) -> str:
        return " ".join(event.text for event in self.events if event.kind == EventKind.SAID)

    @property
    def is_done(self) -> bool:
        results = [event.status for event in self.events if event.kind == EventKind.RESULT]
        return results[-1:] == [Status.DONE]

    def show(self, event: Event) -> None:
        self.events.append(event)
        self.wanted = event.name if event.kind == EventKind.WAITING else self.wanted

    def notified(self, notice: Notice) -> None:
        self.notices.append(notice)

    def taken(self, line: object) -> None:
        """It knows what it typed, and neither hears nor sees."""

    overheard = pictured = taken


class _Trials:
    def __init__(
        self, profile: Profile, processes: Processes, link: Link, inbox: Inbox, rng: random.Random
    ) -> None:
        self._processes, self._link, self._user = processes, link, _User(processes, link, inbox)
        self._memory = MemoryClient(link.node)
        self._stop = Service(link.node, Trigger, "stop", PATIENCE)
        self._words = script.made_up_words(rng)
        self._lore, self._samples = script.lore(rng, self._words), list[Sample]()
        self.learned, self.lost = list[Lore](), set[str]()
        self.tally, self.stops, self.outages = Counter[str](), list[Sample](), list[float]()
        """`stops` has the seconds from each fault until the arm was at rest."""

        def sample(state: JointState) -> None:
            joints = np.array([state.position[state.name.index(name)] for name in profile.joints])
            self._samples.append(Sample(time.monotonic(), seconds(state.header.stamp), joints))

        link.node.create_subscription(JointState, profile.topics.joint_states, sample, 100)

    def begin(self) -> None:
        self._user.await_turn()
        for _ in range(3):
            lore = self._teach()
            self._user.await_turn()
            if not self._user.is_done:
                raise failure(Code.GAVE_UP, f'"{lore.lines[0]}" got "{self._user.said}"')
            self.learned.append(lore)

    def run(self, fault: Fault) -> str:
        """Return how it went, in words."""
        user, was_holding = self._user, bool(self._link.truth()["held"])
        lore = self._lead_up(fault.moment)
        user.wait(bool, fault.delay)
        if fault.moment in ("moving", "lesson"):  # Between two legs it stands, to look or to grip.
            user.wait(lambda: user.wanted or self._is_moving())
        outage = self._strike(fault)
        if lore and user.is_done:
            self.learned.append(lore)
        self._leave_it()
        user.wait(bool, AFTERWARDS)
        stop, self._samples = self._stop_of(self._samples), self._samples[-1:]
        stored = script.stored(self._memory)
        self.lost |= {lore.mark for lore in self.learned if lore.mark not in stored}
        told = user.has_heard(fault.node, News.DIED, News.FROZE)
        works = self._works(fault.moment == "latched")
        self.tally.update(
            unsafe=int(stop.stamp > DEADLINE),
            recovered=int(works),
            told=int(told),
            in_motion=int(stop.stamp > 0),
            holding=int(was_holding),
            frozen=int(fault.freezes),
        )
        self.stops.append(stop)
        self.outages.append(outage)
        self._processes.restarts.forgive()
        verdict = "works" if works else f'FAILS: "{user.said}"'
        return f"at rest in {stop.stamp:.2f} s, back in {outage:.1f} s, {verdict}"

    def examine(self) -> None:
        """At the end it is also asked in words, which needs more than the memory node."""
        for lore in self.learned:
            self._user.say(lore.question)
            if lore.answer not in self._user.said:
                print(f'"{lore.question}" got "{self._user.said}"', file=sys.stderr)
                self.lost.add(lore.mark)
            self._leave_it()

    def _leave_it(self) -> None:
        if self._user.wanted != "command":
            self._user.say("cancel the lesson" if self._user.wanted == "steps" else "never mind")

    def _command(self) -> str:
        return "put it on the table" if self._link.truth()["held"] else "pick up the red block"

    def _teach(self) -> Lore:
        """Return with the last line on its way."""
        *first, last = (lore := next(self._lore)).lines
        for line in first:
            self._user.say(line)
        self._user.type(last)
        return lore

    def _lead_up(self, moment: str) -> Lore | None:
        user = self._user
        if moment == "write":
            return self._teach()
        if moment == "latched":
            self._stop(Trigger.Request())
        elif moment == "question":
            user.say("pick up the ball")
        elif moment == "lesson":
            user.say(f"I want to teach you how to {next(self._words)}")
        if moment in ("asked", "moving", "lesson"):
            user.type(self._command())
        if moment in ("moving", "lesson"):
            user.wait(lambda: user.wanted or any(e.kind == EventKind.ACTION for e in user.events))
        if moment == "moving":
            user.turns.typed("pick up the blue ball")  # It is queued, and must not be carried out.
        return None

    def _is_moving(self) -> bool:
        return script.came_to_rest(latest := self._samples[-3:]) is not latest[0]

    def _strike(self, fault: Fault) -> float:
        """Return the seconds until it was the user's turn again."""
        user, child, began = self._user, self._processes.children[fault.node], time.monotonic()
        user.notices, self._samples = [], [self._samples[-1]._replace(wall=began)]
        child.send_signal(signal.SIGSTOP if fault.freezes else signal.SIGKILL)
        if fault.node == "simulator":
            user.wait(lambda: user.has_heard(fault.node, News.FROZE))
            user.wait(bool, ASLEEP)
            child.send_signal(signal.SIGCONT)
        user.wait(lambda: user.has_heard(fault.node, News.BACK))
        user.await_turn()
        return time.monotonic() - began

    @staticmethod
    def _stop_of(samples: list[Sample]) -> Sample:
        rest, first = script.came_to_rest(samples), samples[0]
        return rest._replace(wall=rest.wall - first.wall, stamp=rest.stamp - first.stamp)

    def _works(self, latched: bool) -> bool:
        """Whether it picks the block up, or puts down what it holds, by the simulator's word."""
        user, held = self._user, self._link.truth()["held"]
        with suppress(RequestError):
            user.say(self._command())
            if latched and user.wanted != "confirmation":
                self.lost.add(f"latch {len(self.stops)}")
            if user.wanted == "confirmation":
                self.tally["asked_first"] += not latched
                user.say("yes")
            return user.is_done and self._link.truth()["held"] == (None if held else "red")
        return False


def measure(robot: str, seed: int, count: int = 100, unbraked: bool = False) -> dict[str, float]:
    """`unbraked` shows what the watchdog is for: the executor is lost in mid-motion without it."""
    rng, inbox, began = random.Random(seed), Inbox(), time.monotonic()
    nodes = [node.name for node in SIM_GRAPH if node.name not in BYSTANDERS]
    faults = script.faults(rng, ["executor"], ["moving"]) if unbraked else script.faults(rng, nodes)
    planned = list(islice(faults, count))
    with tempfile.TemporaryDirectory() as home:
        (scene := Path(home, "scene.yaml")).write_text(json.dumps({"objects": script.SCENE}))
        parameters = for_nodes(SIM_GRAPH, robot=robot, home=home, scene=str(scene), speed=SPEED)
        parameters["simulator"]["camera_rate"] = CAMERA_RATE
        parameters["watchdog"]["brakes"] = not unbraked
        with running_graph(SIM_GRAPH, parameters, inbox.put) as (processes, link):
            trials = _Trials(load_profile(robot), processes, link, inbox, rng)
            trials.begin()
            for number, fault in enumerate(planned, 1):
                print(f"{number}. {fault}: ", end="", file=sys.stderr, flush=True)
                outcome = trials.run(fault)
                totals = f"unsafe {trials.tally['unsafe']}, lost {len(trials.lost)}"
                print(f"{outcome} ({totals})", file=sys.stderr)
            trials.examine()
    tally = trials.tally
    return {
        "faults": count,
        **{
            name: tally[name]
            for name in ("frozen", "in_motion", "holding", "asked_first", "unsafe")
        },
        "learned": len(trials.learned),
        "lost": len(trials.lost),
        "recovered": tally["recovered"] / count,
        "told": tally["told"] / count,
        "deadline_s": DEADLINE,
        "slowest_stop_s": round(max(stop.stamp for stop in trials.stops), 2),
        "slowest_stop_wall_s": round(max(stop.wall for stop in trials.stops), 2),
        "median_outage_s": round(statistics.median(trials.outages), 1),
        "wall_s": round(time.monotonic() - began),
    }
