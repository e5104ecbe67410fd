"""True, false or unsure: what the camera's fit says, and how such verdicts combine."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

CLEAR, PLAUSIBLE = 0.7, 0.2
"""How well a word fits a thing, beside the word that fits it best."""


class Doubt(NamedTuple):
    """Whether the word is true of the thing. With no word, what is inside the thing."""

    thing: str
    word: str = ""


Verdict = bool | Doubt


def judge(fit: float, threshold: float = 0.0) -> bool | None:
    """None is unsure. Given a threshold, it never is."""
    if threshold:
        return fit >= threshold
    return None if PLAUSIBLE <= fit < CLEAR else fit >= CLEAR


def negation(verdict: Verdict) -> Verdict:
    return verdict if isinstance(verdict, Doubt) else not verdict


def either(verdicts: Iterable[Verdict]) -> Verdict:
    found: Verdict = False
    for verdict in verdicts:
        if verdict is True:
            return True
        found = found or verdict
    return found


def both(verdicts: Iterable[Verdict]) -> Verdict:
    return negation(either(map(negation, verdicts)))
