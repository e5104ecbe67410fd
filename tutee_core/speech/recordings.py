"""A sound file as a conversation: each utterance in it is a turn."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tutee_core.language.tokens import is_stop
from tutee_core.speech.detection import Segmenter, Stretch
from tutee_core.speech.recognition import Recogniser
from tutee_core.speech.sound import Samples

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Line:
    text: str
    start: float
    end: float


def lines_in(sound: Iterable[Samples], recogniser: Recogniser) -> Iterator[Line]:
    for stretch in _utterances(sound):
        if text := text_of(stretch, recogniser):
            yield Line(text, stretch.start, stretch.end)


def text_of(stretch: Stretch, recogniser: Recogniser) -> str:
    """Half a command could be a different command, so only a stop is taken from a part."""
    text = recogniser.transcribe(stretch.samples)
    if text and stretch.cut and not is_stop(text):
        _log.warning("I passed over speech that went on for half a minute without a pause.")
        return ""
    return text


def _utterances(sound: Iterable[Samples]) -> Iterator[Stretch]:
    segmenter = Segmenter()
    for piece in sound:
        yield from (stretch for stretch in segmenter.feed(piece) if stretch.whole)
    yield from segmenter.flush()
