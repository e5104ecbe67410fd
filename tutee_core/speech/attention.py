"""Which spoken lines are meant for the robot, when it has a wake word."""

from __future__ import annotations

import math
import re

from jellyfish import metaphone
from rapidfuzz import fuzz

from tutee_core.errors import InputError
from tutee_core.language.tokens import is_objection, is_stop
from tutee_core.messages import Event, EventKind

AWAKE = 8.0
"""Seconds after the wake word alone in which a line may begin."""
_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_GREETINGS = frozenset({"hey", "hi", "hello", "ok", "okay"})


class Attention:
    """A stop needs no wake word, nor does an answer, nor a "no" while the arm moves."""

    def __init__(self, wake_word: str) -> None:
        self._name = _WORD.findall(wake_word.casefold())
        if wake_word and not self._name:
            raise InputError(f"the wake word '{wake_word}' has nothing in it to say")
        self._asked = self._moving = False
        self._until = -math.inf

    def notice(self, event: Event) -> None:
        if event.kind == EventKind.WAITING:
            self._asked, self._moving = event.name != "command", False
        elif event.kind == EventKind.ACTION:
            self._asked, self._moving = False, True

    def halts(self, text: str) -> bool:
        return is_stop(text) or (self._moving and is_objection(text))

    def concerns(self, text: str, start: float) -> bool:
        return (
            not self._name
            or self._asked
            or start < self._until
            or self._after_name(text) is not None
            or self.halts(text)
        )

    def admit(self, text: str, start: float, end: float) -> str:
        """The line without the wake word, or nothing if it is not a turn."""
        if not text or not self.concerns(text, start):
            return ""
        rest = self._after_name(text)
        if is_stop(text) and not is_stop(rest or ""):
            rest = text
        self._until = end + AWAKE if rest == "" else -math.inf
        return text if rest is None else rest

    def _after_name(self, text: str) -> str | None:
        """What remains of a line that opens or closes with the name, in any spelling."""
        found = list(_WORD.finditer(text)) if self._name else []
        said = [word[0].casefold() for word in found]
        sizes = range(1, min(len(self._name) + 1, len(said)) + 1)
        openings = (0, 1) if said and said[0] in _GREETINGS else (0,)
        spans = [(first, first + size) for first in openings for size in sizes]
        spans += [(len(said) - size, len(said)) for size in sizes]
        fit, first, last = max(
            ((self._fit(said[a:b]), a, b) for a, b in spans if b <= len(said)), default=(0, 0, 0)
        )
        if fit < 80:
            return None
        if first in openings:
            return text[found[last].start() :] if last < len(found) else ""
        return text[: found[first - 1].end()]

    def _fit(self, said: list[str]) -> float:
        """Out of 100. The consonants alone would not tell "robot" from "rabbit"."""
        name, heard = "".join(self._name), "".join(said)
        return fuzz.ratio(name, heard) if _sound(name) != _sound(heard) else _alike(name, heard)


def _sound(word: str) -> str:
    return metaphone(re.sub(r"(.)\1", r"\1", word)).replace("0", "T")


def _alike(name: str, heard: str) -> float:
    one, other = (
        re.sub(r"(ee|ie|ea|ey|y)\b", "i", re.sub("oo|ou|ew", "u", w)) for w in (name, heard)
    )
    return min(fuzz.ratio(one, other) + 10, 100)
