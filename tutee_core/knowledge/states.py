"""Words for the state that a thing is in, each with the word that it must beat to fit."""

from __future__ import annotations

from dataclasses import replace

from tutee_core import geometry
from tutee_core.messages import Match, Thing

_THIN = 0.015
"""A vessel whose inside is seen to within this many metres of its foot has nothing in it."""
_PAIRS = (
    ("open", "closed"),
    ("on", "off"),
    ("full", "empty"),
    ("clean", "dirty"),
    ("wet", "dry"),
    ("broken", "intact"),
    ("lit", "unlit"),
    ("folded", "unfolded"),
    ("peeled", "unpeeled"),
    ("ripe", "unripe"),
    ("sliced", "whole"),
    ("cooked", "raw"),
    ("fresh", "rotten"),
    ("upright", "overturned"),
)
_ALSO = {"opened": "open", "shut": "closed", "filled": "full", "cracked": "broken", "cut": "sliced"}
_OPPOSITES = {**dict(_PAIRS), **{second: first for first, second in _PAIRS}}


def opposite(word: str) -> str:
    """The other state of its pair. Empty for a word that names no state that can be seen."""
    word = word.strip().lower()
    return _OPPOSITES.get(_ALSO.get(word, word), "")


def phrase(word: str, noun: str) -> str:
    """A thing in that state, in words for an image-text model."""
    return f"{noun} that is switched {word}" if word in ("on", "off") else f"{word} {noun}"


def by_depth(thing: Thing, carries: bool) -> Thing:
    """With "full" and "empty" settled where depth can: a crop leaves out what lies in a vessel."""
    shape = thing.shape
    is_vessel = geometry.hollow(shape) or geometry.roomy(shape)
    if not is_vessel or not (carries or shape.floor - shape.bottom < _THIN):
        return thing
    fits = {"empty": float(carries), "full": float(not carries)}  # By the word's opposite.
    matches = (Match(one.word, fits.get(opposite(one.word), one.fit)) for one in thing.matches)
    return replace(thing, matches=tuple(matches))
