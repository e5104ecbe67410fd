"""Speech that another program has already made out, as a ROS4HRI recogniser does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tutee_core.language.intake import Intake
from tutee_core.language.tokens import is_stop
from tutee_core.speech.attention import Attention
from tutee_core.speech.echoes import Echoes
from tutee_core.speech.listener import SOURCE

PACE = 0.4
"""Seconds that a word is taken to have lasted, as a result does not say when it began."""
ABANDONED = 5.0
"""Seconds without a result after which a voice's next one is about a new utterance."""
_LONGEST = 10_001


@dataclass
class _Unfinished:
    id: int
    """Taken as it began, so that a stop overrides what was spoken before it."""
    start: float
    latest: float
    has_stopped: bool = False


class Transcripts:
    """For one thread. `hush` cuts the robot's reply short."""

    def __init__(
        self,
        attention: Attention,
        echoes: Echoes,
        intake: Intake,
        hush: Callable[[], None],
        now: Callable[[], float],
    ) -> None:
        self._attention, self._echoes, self._intake = attention, echoes, intake
        self._hush, self._now = hush, now
        self._unfinished: dict[str, _Unfinished] = {}

    def take(self, voice: str, incremental: str, final: str) -> None:
        if not (heard := (final.strip() or incremental.strip())[:_LONGEST]):
            return
        now = self._now()
        self._unfinished = {v: u for v, u in self._unfinished.items() if now - u.latest < ABANDONED}
        fresh = _Unfinished(self._intake.next_id(), now - PACE * len(heard.split()), now)
        line = self._unfinished.setdefault(voice, fresh)
        line.latest, text = now, self._echoes.users_part(heard, line.start, now)
        if self._attention.halts(text):
            line.id, line.has_stopped = fresh.id, line.has_stopped or is_stop(text)
            self._intake.halt(line.id)
        if not final.strip():
            if text and self._attention.concerns(text, line.start):
                self._hush()
            return
        del self._unfinished[voice]
        # The halt alone would leave a question open.
        if said := self._attention.admit(text, line.start, now) or "stop" * line.has_stopped:
            self._intake.hear(said, SOURCE, line.id)
