"""Which objects a noun phrase could mean."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from tutee_core import geometry
from tutee_core.discourse.setting import Focus
from tutee_core.knowledge.certainty import CLEAR, PLAUSIBLE
from tutee_core.language.intents import Phrase, settled
from tutee_core.language.phrases import SIZES, is_person
from tutee_core.messages import TABLE, Belief, Shape, Thing, fact

NEAR, TIE = 0.12, 0.012

_MEASURES: dict[str, Callable[[Shape], float]] = {  # The least comes first.
    "left": lambda shape: -geometry.centre(shape)[1],
    "right": lambda shape: geometry.centre(shape)[1],
    "near": lambda shape: float(np.linalg.norm(geometry.centre(shape))),
    "far": lambda shape: -float(np.linalg.norm(geometry.centre(shape))),
    "top": lambda shape: -shape.bottom,
    "bottom": lambda shape: shape.bottom,
    "big": lambda shape: -geometry.width(shape) - shape.top + shape.bottom,
    "small": lambda shape: geometry.width(shape) + shape.top - shape.bottom,
    "tall": lambda shape: shape.bottom - shape.top,
    "short": lambda shape: shape.top - shape.bottom,
}


def is_table(phrase: Phrase) -> bool:
    return phrase.noun in (TABLE, "tabletop", "desk")


def asked_words(phrase: Phrase) -> tuple[list[str], list[str]]:
    """The nouns and the adjectives that the camera has to judge."""
    nouns = [phrase.noun] if phrase.noun and not is_table(phrase) and not is_person(phrase) else []
    return nouns, [word for word in phrase.adjectives if word not in (*SIZES, "other")]


def axis(things: Sequence[Thing]) -> str:
    """The rank along which they are most spread out, with a liking for left and right."""
    spread = np.ptp([(*geometry.centre(t.shape), t.shape.bottom) for t in things], axis=0)
    return ("near", "left", "top")[int(np.argmax(spread * (1, 2, 1)))]


def in_order(things: Sequence[Thing]) -> list[Thing]:
    """As the robot lists and numbers them."""
    return sorted(things, key=lambda thing: _MEASURES[axis(things)](thing.shape))


class References:
    def __init__(self, belief: Belief, focus: Focus) -> None:
        self._belief, self._focus = belief, focus

    def candidates(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        things = list(self._belief.things if among is None else among)
        if ids := settled(phrase):
            return [thing for thing in things if thing.id in ids]
        if phrase.determiner in ("it", "there") or (phrase.determiner == "them" and among is None):
            return [thing for thing in things if thing.id in self._antecedent(phrase)]
        things = self._placed(self.named(phrase, things), phrase)
        for word in (word for word in phrase.adjectives if word in (*SIZES, "other")):
            things = self._ranked(Phrase(determiner="all", rank=word), things)
        for exception in phrase.exceptions:
            unwanted = self.candidates(exception, things)
            things = [thing for thing in things if thing not in unwanted]
        return self._ranked(phrase, things)

    def loose(self) -> list[Thing]:
        standing = (t for t in self._belief.things if self._belief.support(t.id) == TABLE)
        return [thing for thing in standing if not geometry.roomy(thing.shape)]

    def is_empty(self, thing: Thing) -> bool:
        return all(self._belief.support(other.id) != thing.id for other in self._belief.things)

    def supports(self, thing: str) -> list[str]:
        """What it rests on, what that rests on, and so on down to the table."""
        chain: list[str] = []
        while (thing := self._belief.support(thing)) and thing not in chain:
            chain.append(thing)
        return chain

    def _antecedent(self, phrase: Phrase) -> tuple[str, ...]:
        if phrase.determiner == "there":
            return (self._focus.place,)
        return self._focus.things or (self._belief.held,)

    def named(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        """Those that its noun and adjectives fit, wherever they are."""
        things = self._belief.things if among is None else among
        asked = {phrase.noun, *asked_words(phrase)[1]} - {""}

        def fit(thing: Thing) -> float:
            fits = {match.word: match.fit for match in thing.matches}
            return math.prod(fits.get(word, 0.0) for word in asked)

        for least in (CLEAR, PLAUSIBLE):  # A poor fit is taken only when none is clear.
            if found := [thing for thing in things if fit(thing) >= least]:
                return found
        return []

    def _placed(self, things: list[Thing], phrase: Phrase) -> list[Thing]:
        if not (anchor := phrase.anchor) or phrase.relation in ("of", "for", "via"):
            return things
        if phrase.relation == "between":
            return self._between(
                things, [t for one in phrase.anchors for t in self.candidates(one)]
            )
        if phrase.relation == "with":  # As in "the bowl with the ball in it".
            return self._related(things, "under", replace(anchor, anchors=()))
        if is_person(anchor):  # The robot does not see people, and "you" is itself.
            rank = "far" if phrase.relation == "furthest" else "near"
            return self._ranked(Phrase(rank=rank), things) if anchor.noun == "you" else things
        found = self._related(things, phrase.relation, anchor)
        if found or not anchor.anchor:
            return found
        # In "the block on the tray next to the can", it may be the block that is next to the can.
        found = self._related(things, phrase.relation, replace(anchor, anchors=()))
        return self._placed(found, anchor)

    @staticmethod
    def _between(things: list[Thing], ends: list[Thing]) -> list[Thing]:
        def detour(thing: Thing) -> float:
            """How much longer the way between two ends is by this thing, as a share."""
            here = geometry.centre(thing.shape)
            pairs = combinations(
                (geometry.centre(end.shape) for end in ends if end is not thing), 2
            )
            ways = (
                (math.dist(a, here) + math.dist(here, b)) / (math.dist(a, b) + 1e-6)
                for a, b in pairs
            )
            return min(ways, default=math.inf) - 1

        best = min(map(detour, things), default=0.0)
        return [thing for thing in things if detour(thing) <= min(best + 0.1, 0.4)]

    def _related(self, things: list[Thing], relation: str, anchor: Phrase) -> list[Thing]:
        if is_table(anchor):
            loose = [t for t in things if fact("on", t.id, TABLE) in self._belief.facts]
            return loose or [thing for thing in things if thing.id != self._belief.held]
        anchors = self.candidates(anchor)
        gaps = {
            thing.id: min(
                (self._gap(thing, relation, other) for other in anchors if other is not thing),
                default=math.inf,
            )
            for thing in things
        }
        if not (things := [thing for thing in things if gaps[thing.id] < math.inf]):
            return []
        best = min(gaps.values())
        if relation == "beside":
            return [
                t for t in things if gaps[t.id] <= min(max(geometry.BESIDE, best + 0.03), 2 * NEAR)
            ]
        return [thing for thing in things if gaps[thing.id] <= best + TIE]

    def _gap(self, thing: Thing, relation: str, anchor: Thing) -> float:
        """How far it is from being in that relation to the anchor. Infinity is not at all."""
        if relation in ("in", "on", "under"):
            upper, lower = (anchor, thing) if relation == "under" else (thing, anchor)
            return 0.0 if lower.id in self.supports(upper.id) else math.inf
        if relation in geometry.SIDES:
            offset = geometry.centre(thing.shape) - geometry.centre(anchor.shape)
            return 0.0 if offset @ geometry.SIDES[relation] > 0.02 else math.inf
        distance = geometry.gap(*(geometry.polygon(one.shape.outline) for one in (thing, anchor)))
        return -distance if relation == "furthest" else distance

    def _ranked(self, phrase: Phrase, things: list[Thing]) -> list[Thing]:
        if phrase.rank == "other":
            return [
                thing
                for thing in things
                if thing.id not in (*self._focus.things, self._focus.place)
            ]
        if not things or not (phrase.rank or phrase.ordinal):
            return things
        if (measure := _MEASURES.get(phrase.rank)) is None:
            listed, count = in_order(things), len(things)
            if phrase.rank == "middle":
                return listed[(count - 1) // 2 : count // 2 + 1]
            return (
                listed[-1:]
                if phrase.rank == "last"
                else listed[phrase.ordinal - 1 : phrase.ordinal]
            )
        things = sorted(things, key=lambda thing: measure(thing.shape))
        if phrase.ordinal:
            return things[phrase.ordinal - 1 : phrase.ordinal]
        if phrase.count > 1:
            return things[: phrase.count]
        least, most = measure(things[0].shape), measure(things[-1].shape)
        cut = max((least + most) / 2, least + TIE) if phrase.determiner == "all" else least + TIE
        return [thing for thing in things if measure(thing.shape) <= cut]
