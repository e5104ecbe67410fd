"""What the robot has lately said, by which its own voice is told from a person's."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

import numpy as np
from jellyfish import metaphone
from rapidfuzz import fuzz

from tutee_core.language.tokens import is_stop, words
from tutee_core.speech.sound import RATE, Samples, silence

RINGING = 0.25
"""Seconds after a reply in which speech that begins may still be a part of it."""
LATE = 10.0
"""Seconds after a reply in which a whole sentence of it, word for word, is taken for its echo."""
WORD = 0.25
"""Seconds that a word is taken to last in another program's voice. It errs on the short side."""


@dataclass
class Reply:
    """Times are on the listener's clock. `end` moves up when the reply is cut short."""

    text: str
    start: float
    end: float
    samples: Samples = field(default_factory=lambda: silence(0))


class Echoes:
    """One thread adds replies, and any may ask."""

    def __init__(self) -> None:
        self._replies: tuple[Reply, ...] = ()

    def add(self, reply: Reply) -> None:
        self._replies = (*(old for old in self._replies if old.end > reply.start - 120), reply)

    def played(self, start: float, length: int) -> Samples:
        """So many samples of what the loudspeaker was given, from a time on."""
        track = np.zeros(length, np.float32)
        for reply in self._replies:
            at = round((reply.start - start) * RATE)
            sound = reply.samples[: round((reply.end - reply.start) * RATE)]
            part = sound[max(-at, 0) : max(length - at, 0)]
            track[max(at, 0) :][: len(part)] += part
        return track

    def users_part(self, text: str, start: float, end: float) -> str:
        """All of a person's line, and of an echo only a "stop" that the robot did not say."""
        heard, recent = _words(text), [r for r in self._replies if r.start <= end]
        during = [
            reply for reply in recent if start < reply.end + RINGING and reply.end > reply.start
        ]
        quoted = [reply for reply in recent if start < reply.end + LATE and _quotes(heard, reply)]
        if not (replies := during or quoted):
            return text
        said = " ".join(reply.text for reply in replies)
        extra = _extra(heard, _words(said))
        if len(extra) > 0.6 * len(heard) and not quoted and not _spans(start, end, during):
            return text
        # One word of a longer sentence does not come back alone, and doubt favours stopping.
        alone = len(set(heard)) == 1 and [_key(heard[0])] not in map(_keys, _sentences(said))
        return "stop" if is_stop(" ".join(heard if alone else extra)) else ""


def _spans(start: float, end: float, replies: list[Reply]) -> bool:
    """Whether it began and ended with a reply, as even a garbled echo does."""
    return any(
        abs(start - reply.start) < 0.6 and abs(end - reply.start - len(reply.samples) / RATE) < 0.6
        for reply in replies
        if len(reply.samples)
    )


def _quotes(heard: list[str], reply: Reply) -> bool:
    """What the robot puts in quotation marks is there for the user to repeat."""
    line = " ".join(heard)
    for sentence in _sentences(reply.text):
        own = " ".join(_words(sentence))
        whole = own.count(" ") >= 3 and len(line) >= 0.9 * len(own) and '"' not in sentence
        if whole and f" {own.split()[0]} " in f" {line}" and fuzz.partial_ratio(own, line) >= 92:
            return True
    return fuzz.ratio(" ".join(_words(reply.text)), line) >= 95 and len(heard) >= 4


def _extra(heard: list[str], said: list[str]) -> list[str]:
    """The words heard that the robot's own do not account for, even as misheard."""
    matcher = SequenceMatcher(None, [*map(_key, heard)], [*map(_key, said)], autojunk=False)
    return [
        word
        for kind, first, last, begin, end in matcher.get_opcodes()
        if kind != "equal"
        for word in heard[first:last]
        if len(heard) == 1 or not any(fuzz.ratio(word, own) >= 75 for own in said[begin:end])
    ]


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!]) ", text)


def _words(text: str) -> list[str]:
    return [word for word in words(text) if word != ","]


def _keys(text: str) -> list[str]:
    return [*map(_key, _words(text))]


def _key(word: str) -> str:
    """How it begins to sound, so that "stop" is "stopped"."""
    return metaphone(word)[:3] or word
