"""The intake node's logic: it numbers each line, and lets a stop overtake everything else."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from tutee_core.language.tokens import is_objection, is_stop
from tutee_core.messages import Utterance
from tutee_core.settings import IntakeSettings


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

    def next_id(self) -> int:
        with self._lock:
            self._last = max(self._last + 1, time.time_ns())
            return self._last

    def hear(self, text: str, source: str = "owner", id_: int = 0) -> int:
        """Return the utterance's id. Speech brings the one that it took as it was spoken."""
        too_long = len(text) > self._limit
        utterance = Utterance(id_ or self.next_id(), text[: self._limit], source, too_long)
        if is_stop(utterance.text) or is_objection(utterance.text):
            self.halt(utterance.id)
        self._forward(utterance)
        return utterance.id
