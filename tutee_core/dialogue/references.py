"""Which objects a noun phrase could mean."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tutee_core import geometry
from tutee_core.language.intents import Phrase
from tutee_core.messages import TABLE, Belief, Shape, Thing, fact

CLEAR, PLAUSIBLE = 0.7, 0.2
"""Fits. An object that fits less than clearly is taken only when none fits clearly."""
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


@dataclass(frozen=True)
class Focus:
    """What was last talked about: what "it" or "them" is, and where "there" is."""

    things: tuple[str, ...] = ()
    place: str = ""
    origin: str = TABLE
    """What the thing in the hand was taken from."""


def is_table(phrase: Phrase) -> bool:
    return phrase.noun in (TABLE, "tabletop", "desk")


def in_order(things: Sequence[Thing]) -> list[Thing]:
    """As the robot lists them: along the direction in which they are most spread out."""
    if not things:
        return []
    spread = np.ptp([(*geometry.centre(t.shape), t.shape.bottom) for t in things], axis=0)
    axis = ("near", "left", "top")[int(np.argmax(spread * (1, 2, 1)))]
    return sorted(things, key=lambda thing: _MEASURES[axis](thing.shape))


class References:
    def __init__(self, belief: Belief, focus: Focus) -> None:
        self._belief, self._focus = belief, focus

    def candidates(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        things = list(self._belief.things if among is None else among)
        if phrase.determiner in ("it", "them", "there") and among is None:
            return [thing for thing in things if thing.id in self._antecedent(phrase)]
        things = self._named(phrase, things)
        if phrase.anchor:
            things = self._related(things, phrase.relation, phrase.anchor)
        for exception in phrase.exceptions:
            unwanted = self.candidates(exception, things)
            things = [thing for thing in things if thing not in unwanted]
        return self._ranked(phrase, things)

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

    def _named(self, phrase: Phrase, things: list[Thing]) -> list[Thing]:
        asked = {phrase.noun, *phrase.adjectives} - {""}

        def fit(thing: Thing) -> float:
            fits = {match.word: match.fit for match in thing.matches}
            return math.prod(fits.get(word, 0.0) for word in asked)

        for least in (CLEAR, PLAUSIBLE):
            if found := [thing for thing in things if fit(thing) >= least]:
                return found
        return []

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
