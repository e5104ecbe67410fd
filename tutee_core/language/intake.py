"""The intake node's logic: it numbers each line, and lets a stop overtake everything else."""

from __future__ import annotations

import time
from collections.abc import Callable

from tutee_core.language.tokens import is_objection, is_stop
from tutee_core.messages import Utterance
from tutee_core.settings import IntakeSettings


class Intake:
    def __init__(
        self,
        settings: IntakeSettings,
        halt: Callable[[int], None],
        forward: Callable[[Utterance], None],
    ) -> None:
        self._limit, self._halt, self._forward = settings.max_length, halt, forward
        self._last = 0

    def hear(self, text: str, source: str = "owner") -> int:
        """Return the utterance's id."""
        self._last = max(self._last + 1, time.time_ns())
        utterance = Utterance(self._last, text[: self._limit], source, len(text) > self._limit)
        if is_stop(utterance.text) or is_objection(utterance.text):
            self._halt(utterance.id)
        self._forward(utterance)
        return utterance.id
