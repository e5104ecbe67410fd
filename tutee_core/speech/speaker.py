"""Says the robot's replies in order, on a thread of its own, until someone interrupts."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tutee_core.messages import Event
from tutee_core.speech.echoes import Echoes, Reply
from tutee_core.speech.sound import RATE, Samples
from tutee_core.speech.voices import Voice

Play = Callable[[Samples, threading.Event], None]
"""Returns when the sound has ended, or as soon as the event is set."""
_log = logging.getLogger(__name__)


class Speaker:
    """`report` hears whether it has anything left to say, whenever that changes."""

    def __init__(
        self,
        voice: Voice,
        play: Play,
        echoes: Echoes,
        report: Callable[[bool], None],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._voice, self._play, self._echoes = voice, play, echoes
        self._report, self._now = report, now
        self._worker, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._hushed, self._unsaid = threading.Event(), 0

    def say(self, said: Event) -> None:
        self._count(+1)
        self._worker.submit(self._speak, said, self._hushed)

    def hush(self) -> None:
        """Break off, and drop the replies that are waiting. Later ones are said."""
        with self._lock:
            self._hushed.set()
            self._hushed = threading.Event()

    def close(self) -> None:
        self.hush()
        self._voice.close()

    def _speak(self, said: Event, hushed: threading.Event) -> None:
        try:
            if not hushed.is_set():
                self._sound(said.text, self._voice.render(said), hushed)
        except Exception as error:  # The reply is still there as text, and the next may work.
            if not hushed.is_set():
                _log.warning("I could not speak: %s", error)
        finally:
            self._count(-1)

    def _sound(self, text: str, samples: Samples, hushed: threading.Event) -> None:
        if hushed.is_set():
            return
        start = self._now()
        self._echoes.add(reply := Reply(text, start, start + len(samples) / RATE, samples))
        try:
            self._play(samples, hushed)
        finally:
            reply.end = self._now()

    def _count(self, change: int) -> None:
        with self._lock:
            self._unsaid += change
            if self._unsaid == max(change, 0):
                self._report(change > 0)
