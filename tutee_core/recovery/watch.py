"""The watchdog's logic: it follows each node's life, ends the frozen, and tells the user."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from tutee_core.recovery.keepsakes import keep, kept
from tutee_core.recovery.outages import BYSTANDERS, News, Notice
from tutee_core.recovery.processes import STARTING, Condition, Heartbeat, NodeProcess, local_process

TICK = 0.1
STOPPED, ASLEEP, SPINNING = 0.3, 30.0, 300.0
"""Seconds for which a node may be stopped by a signal; be silent with every thread asleep; or use
the CPU in silence. A node that waits for a core adds to none of them."""
SIMULATOR_STOPPED = 30.0
"""A simulator's world would end with it, so it gets time to wake."""
SILENT = 3.0
SETTLED = 1.0
"""Seconds for the others to find a node that is ready, and for a problem to be worth telling."""
_RESTARTING = ", and I am starting it again."
_WAITING = f"{_RESTARTING} I have stopped, and will do nothing until it is back."
_THEN = dict.fromkeys(BYSTANDERS, _RESTARTING) | {
    "dialogue": f"{_WAITING} Any open question or unfinished lesson is lost."
}


@dataclass
class _Life:
    """Times are in seconds, counted by ticks, so a watch that is itself held up blames nobody."""

    beat: Heartbeat
    process: NodeProcess | None
    has_started: bool = False
    ended: bool = False
    quiet: float = 0.0
    steady: float = 0.0
    """For which it has been starting, well or in trouble, as it now is."""
    stopped: float = 0.0
    asleep: float = 0.0
    cpu_when_silent: float = 0.0
    past: set[int] = field(default_factory=set)


class Watch:
    """For one thread, which calls `tick` every `TICK` seconds. `name` is the watcher's."""

    def __init__(
        self, name: str, notify: Callable[[Notice], None], simulators: Collection[str] = ()
    ) -> None:
        self._keepsake, self._notify, self._simulators = f"watch of {name}", notify, simulators
        self._lives: dict[str, _Life] = {}
        beats, self._told = kept(self._keepsake, (list[Heartbeat](), dict[str, News]()))
        for beat in beats:
            life = self._lives[beat.node] = _Life(beat, local_process(beat))
            if not life.process:
                self._lose(life, News.DIED)

    def hear(self, beat: Heartbeat) -> None:
        life = self._lives.get(beat.node)
        if life and beat.started_ns in life.past:
            return
        if not life or beat.started_ns != life.beat.started_ns:
            if life:  # Its loss may not have been seen, or told.
                self._lose(life, News.DIED)
            past = {*life.past, life.beat.started_ns} if life else set()
            life = self._lives[beat.node] = _Life(beat, local_process(beat), past=past)
            self._keep()
        if life.has_started and beat.problem == STARTING:  # It came late, by the other topic.
            return
        if _state(beat) != _state(life.beat):
            life.steady = 0.0
        life.beat, life.quiet, life.asleep = beat, 0.0, 0.0
        life.has_started = beat.problem != STARTING

    def tick(self) -> None:
        for life in self._lives.values():
            life.quiet, life.steady = life.quiet + TICK, life.steady + TICK
            if not life.ended and life.process:
                self._examine(life, life.process)
            if not life.ended and life.has_started and life.quiet < SETTLED <= life.steady:
                self._follow(life)

    def is_absent(self, node: str, silence: float) -> bool:
        """Whether a node has been lost, or was at work and has been silent for so many seconds."""
        if not (life := self._lives.get(node)):
            return False
        return self._is_lost(node) if life.ended else life.has_started and life.quiet > silence

    def health(self) -> dict[str, str]:
        """What is wrong with each node. Empty for one that is well."""
        return {name: self._problem(life) for name, life in sorted(self._lives.items())}

    def _is_lost(self, node: str) -> bool:
        return self._told.get(node) in (News.DIED, News.FROZE)

    def _problem(self, life: _Life) -> str:
        told = self._told.get(life.beat.node)
        if life.ended or life.stopped >= STOPPED:
            return "it has frozen" if told == News.FROZE else "it has died"
        is_settling = self._is_lost(life.beat.node) or not (told or life.beat.problem)
        if is_settling or not life.has_started:
            return STARTING
        return "its heartbeat has stopped" if life.quiet > SILENT else life.beat.problem

    def _examine(self, life: _Life, process: NodeProcess) -> None:
        condition, is_simulator = process.condition(), life.beat.node in self._simulators
        life.stopped = life.stopped + TICK if condition == Condition.STOPPED else 0.0
        if condition == Condition.GONE and life.has_started:
            self._lose(life, News.DIED)
        elif condition == Condition.GONE:  # It may have met bad input, and will then not be back.
            life.ended = True
        elif life.stopped >= (SIMULATOR_STOPPED if is_simulator else STOPPED):
            self._lose(life, News.FROZE)
        elif life.stopped >= STOPPED:
            life.steady = 0.0
            self._tell(life, News.FROZE, "has frozen. I have stopped, and am waiting for it.")
        elif life.has_started and self._is_stuck(life, process):
            self._lose(life, News.FROZE)

    def _is_stuck(self, life: _Life, process: NodeProcess) -> bool:
        if life.quiet < SILENT:
            life.cpu_when_silent = 0.0
            return False
        life.cpu_when_silent = life.cpu_when_silent or process.cpu_seconds()
        life.asleep += TICK * process.is_asleep()
        return life.asleep > ASLEEP or process.cpu_seconds() - life.cpu_when_silent > SPINNING

    def _lose(self, life: _Life, how: News) -> None:
        name, life.ended = life.beat.node, True
        if life.process:
            life.process.end()
        if self._is_lost(name):
            return
        then = "." if name in self._simulators else _THEN.get(name, _WAITING)
        self._tell(life, how, how + then)

    def _follow(self, life: _Life) -> None:
        told, problem = self._told.get(life.beat.node), life.beat.problem
        if self._is_lost(life.beat.node):
            still = " I will not move until you ask." * (life.beat.node not in BYSTANDERS)
            self._tell(life, News.BACK, f"is back.{still}")
            life.steady = 0.0
        elif problem and told in (News.BACK, News.WELL):
            self._tell(life, News.TROUBLE, f"is in trouble: {problem}{'.' * problem[-1].isalnum()}")
        elif not problem and told == News.TROUBLE:
            self._tell(life, News.WELL, "is well again.")
        elif not problem and not told:
            self._told[life.beat.node] = News.WELL
            self._keep()

    def _tell(self, life: _Life, news: News, words: str) -> None:
        name = life.beat.node
        if self._told.get(name) != news:
            self._told[name] = news
            self._notify(Notice(name, news, f"The {name} node {words}", time.time_ns()))
            self._keep()

    def _keep(self) -> None:
        local = [life.beat for life in self._lives.values() if life.process or life.ended]
        keep(self._keepsake, (local, self._told))


def _state(beat: Heartbeat) -> tuple[bool, bool]:
    return beat.problem == STARTING, bool(beat.problem)
