"""Angles and distances as the words that actions carry, such as `advance(1.5 metres)`."""

from __future__ import annotations

import math
from contextlib import suppress

from tutee_core.errors import refusal
from tutee_core.messages import Code

MOST_METRES, MOST_DEGREES = 10.0, 720.0


def distance(size: float) -> str:
    return f"{round(size, 2):g} metre{'s' * (round(size, 2) != 1)}"


def angle(degrees: float) -> str:
    return f"{round(degrees, 1):g} degree{'s' * (round(degrees, 1) != 1)}"


def metres(words: str) -> float:
    return _number(words, "metre", MOST_METRES)


def radians(words: str) -> float:
    return math.radians(_number(words, "degree", MOST_DEGREES))


def _number(words: str, unit: str, most: float) -> float:
    size, _, said = words.partition(" ")
    with suppress(ValueError):
        if said.removesuffix("s") == unit and 0 < float(size) <= most:
            return float(size)
    raise refusal(Code.INVALID, f"{words:.40} is not between 0 and {most:g} {unit}s, my limit")
