"""Where a thing is likely to be: by common sense, by this household's habits, and by hearsay."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise

from pydantic import NonNegativeFloat

from tutee_core.errors import RequestError
from tutee_core.files import Versioned
from tutee_core.knowledge.commonsense import load_commonsense
from tutee_core.knowledge.likeness import HEAD, fit
from tutee_core.language.tokens import words
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Note, NoteKind, Thing
from tutee_core.paths import config_dir
from tutee_core.vocabulary import Vocabulary

FLOOR, SIGHTING, HEARSAY = 0.02, 2.0, 50.0
"""Odds: of any place; for each time that one was found there; and when someone says so."""
FADING = 0.7
"""What is left of the other places' counts each time that one is found somewhere."""
_log = logging.getLogger(__name__)

Odds = Callable[[Thing, Thing | None], float]
"""For a place and its room, or for a room that has not been entered and None."""


class _Learned(Versioned):
    places: dict[str, dict[str, NonNegativeFloat]]


class Places:
    def __init__(self, memory: Memory, domain: str, vocabulary: Vocabulary) -> None:
        self._memory, self._vocabulary, self._commonsense = memory, vocabulary, load_commonsense()
        self._usual = _usual(domain)

    def learn(self, found: Iterable[tuple[Thing, Thing, Thing | None]]) -> None:
        """Count things at their places, in their rooms."""
        keys = [(one.noun, place.name, room.name if room else "") for one, place, room in found]
        if not keys:
            return
        nouns, now = {key[0] for key in keys}, time.time_ns()
        counts = {
            key: n * FADING for key, n in _counts(self._notes(NoteKind.KEPT)) if key[0] in nouns
        }
        counts |= {key: counts.get(key, 0.0) / FADING + 1 for key in keys}
        notes = [Note(NoteKind.KEPT, "|".join(key), f"{n:.3g}", now) for key, n in counts.items()]
        try:
            self._memory.write_notes(notes)
        except RequestError as error:
            _log.warning("Cannot note where things are kept: %s.", error)

    def habit(self, word: str) -> tuple[str, str] | None:
        """The names of the place and the room where one has most often been found."""
        counts = [
            (n, key[1:]) for key, n in _counts(self._notes(NoteKind.KEPT)) if self._is(word, key[0])
        ]
        return max(counts)[1] if counts else None

    def is_furniture(self, word: str) -> bool:
        rooms = self._commonsense.rooms
        return any(word == room or word in furniture for room, furniture in rooms.items())

    def odds(self, sought: Sequence[str]) -> Odds:
        def fits(kind: str) -> bool:
            return any(self._is(word, kind) for word in sought)

        exact = [self._usual[word] for word in sought if word in self._usual]
        usual = exact or [places for kind, places in self._usual.items() if fits(kind)]
        kept = [(key, n) for key, n in _counts(self._notes(NoteKind.KEPT)) if fits(key[0])]
        told = [note.value for note in self._notes(NoteKind.TOLD) if fits(note.subject)][:1]

        def odds(place: Thing, room: Thing | None) -> float:
            if room is None and place.noun in self._commonsense.rooms:
                furniture = [Thing("", noun, "") for noun in self._commonsense.rooms[place.noun]]
                inside = sum(self._expected(usual, told, one) + fits(one.noun) for one in furniture)
            else:
                inside = 0.0
            counts = (
                n
                for key, n in kept
                if place.name in key[1:] and key[2] in ("", (room or place).name)
            )
            around = self._expected(usual, told, room) / 4 if room else 0.0
            return (
                FLOOR
                + self._expected(usual, told, place)
                + inside
                + around
                + SIGHTING * sum(counts)
            )

        return odds

    def is_named(self, place: Thing, text: str) -> bool:
        """Whether words such as "in the kitchen cupboard" may mean it."""
        return any(
            fit(part, place, self._vocabulary) >= HEAD
            for part in _parts(text)
            if part != place.colour
        )

    def _expected(self, usual: list[dict[str, float]], told: list[str], place: Thing) -> float:
        weights = (
            places[place.noun]
            if place.noun in places
            else max(
                (
                    w
                    for text, w in places.items()
                    if " the " in text or " a " in text
                    if self.is_named(place, text)
                ),
                default=0.0,
            )
            for places in usual
        )
        return sum(weights) + HEARSAY * any(self.is_named(place, text) for text in told)

    def _is(self, word: str, kind: str) -> bool:
        last = kind.rpartition(" ")[2]
        return any(fit(word, Thing("", noun, ""), self._vocabulary) > 0 for noun in (kind, last))

    def _notes(self, kind: NoteKind) -> Sequence[Note]:
        try:
            return self._memory.read_notes(kind)
        except RequestError as error:
            _log.warning("Cannot read where things are kept: %s.", error)
            return ()


def _counts(notes: Iterable[Note]) -> list[tuple[tuple[str, str, str], float]]:
    parts = ((note.subject.split("|"), float(note.value)) for note in notes)
    return [((key[0], key[1], key[2]), count) for key, count in parts if len(key) == 3]


@cache
def _parts(text: str) -> list[str]:
    """Its words, and its pairs of words."""
    said = [word for word in words(text) if word not in ("in", "on", "by", "the", "a")]
    return [*said, *map(" ".join, pairwise(said))]


@cache
def _usual(domain: str) -> dict[str, dict[str, float]]:
    """For each kind, the share that is at one place of each sort."""
    if (file := config_dir() / "places" / f"{domain}.yaml").is_file():
        table = _Learned.load(file, "places").places
        return {
            kind: {p: w / (max(row.values()) or 1) for p, w in row.items()}
            for kind, row in table.items()
        }
    usual: dict[str, dict[str, float]] = {}
    for place, kinds in load_commonsense().kept.items():
        for kind in kinds:
            usual.setdefault(kind, {})[place] = 1.0
    return usual
