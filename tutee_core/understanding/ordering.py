"""Keeps intents in the order of their lines, and lets no stop wait for a model."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable

from tutee_core.clock import STOPPED
from tutee_core.errors import RequestError
from tutee_core.language.intents import Intent
from tutee_core.language.tokens import halts
from tutee_core.understanding.tiers import Understanding


class Ordering:
    """One thread calls `add`, which is quick, and another calls `work` over and over."""

    def __init__(self, understanding: Understanding, publish: Callable[[Intent], None]) -> None:
        self._understanding, self._publish = understanding, publish
        self._waiting: deque[Intent] = deque()
        self._changed = threading.Condition()

    def add(self, first: Intent) -> None:
        """Takes the first tier's intent.

        A halt overrides the lines before it, so those go out at once as the first tier read them.
        """
        overrides = halts(first.utterance.text)
        with self._changed:
            if any(one.utterance == first.utterance for one in self._waiting):  # It came again.
                return
            while overrides and self._waiting:
                self._publish(self._waiting.popleft())
            self._waiting.append(first)
            self._release()
            self._changed.notify()

    def work(self, patience: float = 0.5) -> None:
        """Settle the oldest line that is waiting, if one comes in that many seconds."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._waiting, patience):
                return
            intent = first = self._waiting[0]

        def interrupt() -> None:
            if not self._is_next(first):
                raise RequestError(STOPPED)

        try:
            intent = self._understanding.reconsider(first, interrupt)
        finally:  # Whatever went wrong, the line gets an intent.
            with self._changed:
                if self._is_next(first):
                    self._waiting.popleft()
                    self._publish(intent)
                    self._release()

    def _is_next(self, first: Intent) -> bool:
        with self._changed:
            return bool(self._waiting) and self._waiting[0] is first

    def _release(self) -> None:
        while self._waiting and self._understanding.is_settled(self._waiting[0]):
            self._publish(self._waiting.popleft())
