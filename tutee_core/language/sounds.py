"""How likely it is that one word was heard or typed for another."""

from __future__ import annotations

import math
from collections.abc import Collection
from functools import cache, lru_cache

import jellyfish
from rapidfuzz.distance import OSA, JaroWinkler

from tutee_core.files import Versioned
from tutee_core.paths import config_dir


class Weights(Versioned):
    weights: dict[str, float]


def features(heard: str, meant: str) -> dict[str, float]:
    longest, edits = max(len(heard), len(meant)), OSA.distance(heard, meant)
    sounds = _sound(heard), _sound(meant)
    return {
        "bias": 1.0,
        "edits": min(edits, 4),
        "share_edited": edits / longest,
        "likeness": JaroWinkler.similarity(heard, meant),
        "sounds_edited": min(OSA.distance(*sounds), 3),
        "same_sound": sounds[0] == sounds[1],
        "same_start": sounds[0][:1] == sounds[1][:1],
        "same_letters": set(heard) == set(meant),
    }


def chance(heard: str, meant: str) -> float:
    weights = _weights()
    odds = sum(weights[name] * value for name, value in features(heard, meant).items())
    return 1 / (1 + math.exp(-odds))


def is_near(heard: str, meant: str) -> bool:
    """A quick test, which most pairs fail."""
    if heard == meant or OSA.distance(heard, meant, score_cutoff=3) > min(3, len(meant) // 2 + 1):
        return False
    return OSA.distance(heard, meant) == 1 or OSA.distance(_sound(heard), _sound(meant)) <= 1


def alike(heard: str, known: Collection[str], least: float) -> list[tuple[str, float]]:
    """The known words that may have been meant, with their chances, likeliest first."""
    scored = ((word, chance(heard, word)) for word in known if is_near(heard, word))
    return sorted((pair for pair in scored if pair[1] >= least), key=lambda p: (-p[1], p[0]))


def sounds_the_same(one: str, other: str) -> bool:
    return _sound(one) == _sound(other)


@lru_cache(10_000)
def _sound(word: str) -> str:
    return jellyfish.metaphone(word)


@cache
def _weights() -> dict[str, float]:
    return Weights.load(config_dir() / "language/mishearing.yaml", "mishearing").weights
