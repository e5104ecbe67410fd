"""Which kinds of thing a request's loose words mean, where there are counts to go by.

A towel that is to be washed is a cloth if hand towels cannot be, and what goes under the sink goes
in a cabinet. A thing's own name is overruled only when the request would be impossible otherwise.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from pydantic import NonNegativeFloat

from tutee_core.files import Versioned
from tutee_core.house.references import HouseReferences, plain
from tutee_core.house.state import State
from tutee_core.language.intents import Frame, Phrase
from tutee_core.paths import config_dir
from tutee_core.planning.domain import Domain
from tutee_core.vocabulary import Vocabulary

OWN_NAME, UNCOUNTED = 1e6, 0.3
"""Weights: of a word for the kind that it is the name of; of a thing and a place never counted."""
_BESIDE = ("beside", "left", "right", "front")
Weights = dict[str, NonNegativeFloat]


class Counts(Versioned):
    destinations: dict[str, Weights] = {}
    """How much likelier than by chance a kind is wanted at a place. With 0, it cannot go there."""
    never: dict[str, tuple[str, ...]] = {}
    """For a fluent, the kinds of which it cannot be made true."""
    landmarks: dict[str, dict[str, Weights]] = {}
    """What place is meant by `under` or `beside` a kind of fixture."""


@cache
def load_counts(domain: str) -> Counts | None:
    file = config_dir() / "senses" / f"{domain}.yaml"
    return Counts.load(file, "senses") if file.is_file() else None


class Senses:
    def __init__(self, counts: Counts, domain: Domain, vocabulary: Vocabulary) -> None:
        self._counts, self._domain, self._vocabulary = counts, domain, vocabulary

    def chosen(
        self, frames: Sequence[Frame], state: State, references: HouseReferences
    ) -> tuple[Frame, ...]:
        """With the nouns of the first thing to handle, and of its last destination, made exact."""
        themes = [plain(one) for frame in frames for one in frame.themes if one.noun]
        puts = [f for f in frames if f.verb == "put" and f.goal and not f.alternative]
        if not themes or not (put := puts[-1] if puts else None) or not put.goal:
            return tuple(frames)
        items = self._items(themes[0].noun, self._changes(frames, themes))
        if any(items.keys().isdisjoint(self._meanings(one.noun)) for one in themes):
            return tuple(frames)
        goal = references.whole(put.goal)
        places = self._places(goal.noun, put.relation, {t.noun for t in state.all("fixture")})
        weights = {
            (item, place): items[item] * places[place] * usual.get(place, UNCOUNTED)
            for item in items
            for usual in [self._counts.destinations[item]]
            for place in places
        }
        if not any(weights.values()):
            return tuple(frames)
        item, place = max(weights, key=weights.__getitem__)
        return tuple(
            replace(
                frame,
                themes=tuple(replace(plain(t), noun=item) if t.noun else t for t in frame.themes),
                goal=replace(goal, noun=place) if frame is put else frame.goal,
                relation="on" if frame is put else frame.relation,
            )
            for frame in frames
        )

    def _changes(self, frames: Sequence[Frame], themes: Sequence[Phrase]) -> set[str]:
        """The fluents that the request's verbs and adjectives ask for."""
        commands, qualities = self._domain.commands, self._domain.qualities
        asked = [part for f in frames for one in commands.get(f.verb, ()) for part in one.goal]
        asked += [qualities[word] for one in themes for word in one.adjectives if word in qualities]
        return {literal.name for literal in asked if not literal.negated}

    def _items(self, word: str, changes: Collection[str]) -> Weights:
        barred = {kind for fluent in changes for kind in self._counts.never.get(fluent, ())}
        kinds = self._counts.destinations.keys() - barred
        return {kind: share for kind, share in self._meanings(word).items() if kind in kinds}

    def _places(self, word: str, relation: str, present: Collection[str]) -> Weights:
        meant = {kind: share for kind, share in self._meanings(word).items() if kind in present}
        landmarks = self._counts.landmarks.get("beside" if relation in _BESIDE else relation, {})
        near = landmarks.get(max(meant, key=meant.__getitem__, default=""), {})
        return {kind: share for kind, share in near.items() if kind in present} or meant

    def _meanings(self, word: str) -> Weights:
        meant = {
            kind: OWN_NAME if kind == word else also[word] if isinstance(also, dict) else 1.0
            for kind, entry in self._vocabulary.nouns.items()
            for also in [entry.also]
            if word in also or kind == word
        }
        return meant or (self._meanings(word.partition(" ")[2]) if " " in word else {})
