"""Hands a recording's lines to the robot as a person would have said them: each in its turn."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from tutee_core.language.tokens import is_stop
from tutee_core.messages import Event, EventKind
from tutee_core.settings import IntakeSettings
from tutee_core.speech.attention import Attention
from tutee_core.speech.decoding import read_file
from tutee_core.speech.echoes import Echoes, Reply
from tutee_core.speech.recognition import load_recogniser
from tutee_core.speech.recordings import Line, lines_in

_log = logging.getLogger(__name__)


class Replay:
    """A stop does not wait its turn: it follows the line before it as soon as it did when said."""

    def __init__(
        self, lines: Iterable[Line], wake_word: str = "", now: Callable[[], float] = time.monotonic
    ) -> None:
        self._attention, self._echoes, self._now = Attention(wake_word), Echoes(), now
        self._lines = deque(lines)
        self._lag: float | None = None
        """How far the clock was ahead of the recording at the last line."""

    @property
    def finished(self) -> bool:
        return not self._lines

    def notice(self, event: Event) -> None:
        self._attention.notice(event)
        if event.kind == EventKind.SAID:
            self._echoes.add(Reply(event.text, now := self._now(), now))

    def next_line(self, users_turn: bool) -> str:
        """Nothing, unless one is due."""
        while self._lines and (users_turn or self._interrupts(self._lines[0])):
            line, now = self._lines.popleft(), self._now()
            self._lag = now - line.end
            text = self._echoes.users_part(line.text, now, now)
            if admitted := self._attention.admit(text, line.start, line.end):
                return admitted
        return ""

    def _interrupts(self, line: Line) -> bool:
        return self._lag is not None and self._now() >= line.end + self._lag and is_stop(line.text)


def load_replay(path: Path, settings: IntakeSettings) -> Replay:
    """The whole file is transcribed at once, so the model is gone before the robot starts."""
    next(read_file(path), None)  # A bad file is reported before a model is fetched for it.
    replay = Replay(lines_in(read_file(path), load_recogniser(settings)), settings.wake_word)
    if replay.finished:
        _log.warning("There is no speech in %s.", path)
    return replay
