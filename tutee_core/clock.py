"""Time as the robot tells it, and the memory of "stop"."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

from tutee_core.errors import RequestError, failure
from tutee_core.messages import Cancelled, Code, Outcome, Status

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
        self._latest = 0

    def halt(self, utterance: int) -> None:
        self._latest = max(self._latest, utterance)

    def overrides(self, utterance: int) -> bool:
        return utterance < self._latest

    def interrupt(self, utterance: int, cancelled: Cancelled = bool) -> Interrupt:
        """For work on behalf of an utterance. Work that has none (0) counts as asked for now."""
        asked = utterance or self._latest

        def check() -> None:
            if self.overrides(asked) or cancelled():
                raise RequestError(STOPPED)

        return check
