"""Time as the robot tells it, and the memory of "stop"."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

from tutee_core.errors import RequestError, failure
from tutee_core.messages import Cancelled, Code, Outcome, Status

OTHER_CLOCK = 30.0

Interrupt = Callable[[], None]
"""Called again and again during a wait. It raises `RequestError` to end the wait."""


def never() -> None:
    """The interrupt of a wait that nothing cuts short."""


class Clock(Protocol):
    def now(self) -> float:
        """Seconds on the robot's clock, which stamps its sensors' messages."""

    def wall(self) -> float:
        """Seconds on a clock that goes on when the robot's stands still."""

    def wait(self, until: Callable[[], bool], timeout: float) -> bool:
        """Return whether `until` came true within `timeout` seconds of the robot's time."""


class Stopwatch:
    """Time by whichever clock is slower: a simulator may pause, or run ahead of its messages."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self.started, self._wall = clock, clock.now(), clock.wall()

    @property
    def elapsed(self) -> float:
        return min(self._clock.now() - self.started, self._clock.wall() - self._wall)


def clock_mismatch(topic: str, stamp: float, now: float) -> str:
    """What is wrong, if a message that arrived at `now` was stamped by another clock."""
    if abs(stamp - now) < OTHER_CLOCK:
        return ""
    return (
        f"the clocks are mixed: {topic} is stamped {stamp:.0f} s, and my clock reads {now:.0f} s."
        " Give every node the same use_sim_time, and synchronise the machines"
    )


class PollingClock:
    """Waits on a clock that runs by itself, at any speed. One that stands still is an error."""

    def __init__(self, now: Callable[[], float], patience: float = 15.0) -> None:
        self._now, self._patience = now, patience

    def now(self) -> float:
        return self._now()

    def wall(self) -> float:
        return time.monotonic()

    def wait(self, until: Callable[[], bool], timeout: float) -> bool:
        left, last, ticked = timeout, self.now(), time.monotonic()
        while not until():
            if (now := self.now()) != last:
                # A simulated clock reads 0 until its first message, which is no passing of time.
                left -= max(now - last, 0) if last else 0
                last, ticked = now, time.monotonic()
            if left <= 0:
                return False
            if time.monotonic() - ticked > self._patience:
                reason = f"the robot's clock has stood still for {self._patience:g} s"
                raise failure(Code.TIMEOUT, reason)
            time.sleep(0.002)
        return True


STOPPED = Outcome(Status.STOPPED, Code.STOPPED, "I was told to stop")


class Halts:
    """A stop overrides every line that came before it, even one that is still on its way here."""

    def __init__(self) -> None:
        self._latest, self._why = 0, STOPPED

    def halt(self, utterance: int, why: Outcome = STOPPED) -> None:
        if utterance > self._latest:
            self._why, self._latest = why, utterance

    @property
    def now(self) -> int:
        """An id for work that no utterance asked for. Only later stops override it."""
        return max(self._latest, 1)

    def overrides(self, utterance: int) -> bool:
        return utterance < self._latest

    def interrupt(self, utterance: int, cancelled: Cancelled = bool) -> Interrupt:
        """For work on behalf of an utterance. Work that has none (0) counts as asked for now."""
        asked = utterance or self.now

        def check() -> None:
            if self.overrides(asked):
                raise RequestError(self._why)
            if cancelled():
                raise RequestError(STOPPED)

        return check
