"""The robot's own words for objects, colours and actions."""

from __future__ import annotations

import math
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field

from tutee_core.files import Name, Section, Versioned, Words
from tutee_core.paths import shipped_or_file


class Entry(Section):
    also: tuple[Words, ...] | dict[Words, float] = ()
    """Other words for it, perhaps each with the share of that word's uses that mean this."""
    hollow: bool | None = None
    level: bool | None = None
    printed: bool | None = None
    round: bool | None = None
    height: tuple[float, float] = (0.0, math.inf)
    hue: tuple[float, float] = (0.0, 360.0)
    size: tuple[float, float] = (0.0, math.inf)


Entries = Annotated[dict[Words, Entry], Field(min_length=1)]


class Verb(Section):
    """One of a description's own, which the grammar lacks. Its name is a wording of it too."""

    also: tuple[Words, ...] = ()
    objects: Annotated[int, Field(ge=0, le=2)] = 0


class Vocabulary(Versioned):
    nouns: Entries
    colours: Entries
    verbs: dict[Name, Verb] = {}


def load_vocabulary(path: str = "") -> Vocabulary:
    """A shipped vocabulary by its name, or the one in a file. By default, the tabletop's."""
    file = shipped_or_file("vocabularies", path or "tabletop")
    return (
        Vocabulary.load(file, "vocabulary") if file == Path(path).expanduser() else _shipped(file)
    )


@cache
def _shipped(file: Path) -> Vocabulary:
    return Vocabulary.load(file, "vocabulary")


def headwords(word: str, entries: dict[str, Entry]) -> list[str]:
    """The entries that a word names."""
    return [head for head, entry in entries.items() if word == head or word in entry.also]
