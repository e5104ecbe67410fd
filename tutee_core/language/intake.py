"""The intake node's logic: it numbers each line, and lets a stop overtake everything else."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from tutee_core.language.tokens import halts
from tutee_core.messages import ASIDE, Code, Event, EventKind, Outcome, Status, Utterance
from tutee_core.settings import IntakeSettings

MOST_UNANSWERED = 50
"""So the rate is the robot's own: whoever waits for each answer is never refused."""
FLOODED = Outcome(
    Status.REFUSED,
    Code.BUSY,
    f"lines are coming too fast: {MOST_UNANSWERED} await my answer, and I take no more but a stop",
)


class Intake:
    """For any thread. `halt` overrides every line with a smaller id than it is given."""

    def __init__(
        self,
        settings: IntakeSettings,
        halt: Callable[[int], None],
        forward: Callable[[Utterance], None],
    ) -> None:
        self._limit, self.halt, self._forward = settings.max_length, halt, forward
        self._last, self._lock = 0, threading.Lock()
        self.unanswered: tuple[Utterance, ...] = ()

    def next_id(self) -> int:
        with self._lock:
            self._last = max(self._last + 1, time.time_ns())
            return self._last

    def hear(self, text: str, source: str = "owner", id_: int = 0) -> int:
        """Return the id that its events will carry, or 0 if it is refused as one too many.

        Speech brings the id that it took as it was spoken.
        """
        too_long = len(text) > self._limit
        utterance = Utterance(id_ or self.next_id(), text[: self._limit], source, too_long)
        if stops := halts(utterance.text):
            self.halt(utterance.id)
        with self._lock:
            if len(self.unanswered) >= MOST_UNANSWERED:
                if not stops:
                    return 0
                if halts((last := self.unanswered[-1]).text):  # One answer will do for both.
                    return last.id
            self.unanswered += (utterance,)
        self._forward(utterance)
        return utterance.id

    def notice(self, event: Event) -> None:
        """Lines are answered in order, but for those that are answered in mid-task."""
        with self._lock:
            if event.kind == EventKind.WAITING:
                self.unanswered = tuple(u for u in self.unanswered if u.id > event.utterance)
            elif event.name == ASIDE:
                self.unanswered = tuple(u for u in self.unanswered if u.id != event.utterance)
