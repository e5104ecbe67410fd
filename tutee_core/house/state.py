"""What follows from a belief about a house, in the terms that every such description shares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from tutee_core.errors import InputError
from tutee_core.knowledge.likeness import EXACT, HEAD, SEEMS, fit
from tutee_core.messages import Belief, Literal, Thing, fact
from tutee_core.planning.controller import holds
from tutee_core.planning.domain import WORD, Domain, load_domain
from tutee_core.planning.planner import Planner
from tutee_core.planning.terms import bind, match
from tutee_core.tasks import Condition
from tutee_core.vocabulary import Vocabulary, headwords

LOCATED = "located"
_WHEREABOUTS = ("on", "has", "stands", "visits")
_SHARED = {"item": 1, "fixture": 1, "stores": 1, "on": 2, "holding": 1, "at": 1}
_SHARED |= {LOCATED: 1, "in_view": 1, "shut": 1}


def load_house_domain(name: str) -> Domain:
    domain = load_domain(name)
    for shared, arity in _SHARED.items():
        if len(domain.signatures.get(shared, ())) != arity:
            raise InputError(
                f"domain file {name}: a world without physics needs '{shared}', with "
                f"{arity} argument{'s' * (arity > 1)}"
            )
    return domain


class State:
    def __init__(self, belief: Belief, planner: Planner, vocabulary: Vocabulary) -> None:
        self.belief, self._planner, self._vocabulary = belief, planner, vocabulary
        self._above = {f.args[0]: f.args[1] for f in belief.facts if f.name in _WHEREABOUTS}
        self.room = next((f.args[0] for f in belief.facts if f.name == "in_room"), "")

    @cached_property
    def facts(self) -> set[Literal]:
        return {*self.belief.facts, *self._planner.state(self.belief.facts)}

    def has(self, name: str, *args: str) -> bool:
        return name == WORD or fact(name, *args) in self.facts

    def holds(self, literal: Literal) -> bool:
        return self.has(literal.name, *literal.args) != literal.negated

    def all(self, name: str) -> list[Thing]:
        return [thing for thing in self.belief.things if self.has(name, thing.id)]

    def holders(self, thing: str) -> list[str]:
        """What it is at, what that is at, and so on up to the room."""
        chain: list[str] = []
        while (thing := self._above.get(thing, "")) and thing not in chain:
            chain.append(thing)
        return chain

    def room_of(self, thing: str) -> str:
        last = (thing, *self.holders(thing))[-1]
        return last if self.has("room", last) else ""

    def named(self, word: str, among: Iterable[Thing] | None = None) -> list[Thing]:
        """Those that a word fits best. An item that the robot has a word for needs that word."""
        things = self.all(LOCATED) if among is None else among
        if not headwords(word, self._vocabulary.colours) or word in self._vocabulary.nouns:
            things = [t for t in things if t.colour != word]  # The bedroom door is no bedroom.
        fits = {thing: fit(word, thing, self._vocabulary) for thing in things}
        if word in (nouns := self._vocabulary.nouns):
            fits = {
                t: f for t, f in fits.items() if f in (EXACT, SEEMS) or not self.has("item", t.id)
            }
        elif any(isinstance(e.also, dict) and word in e.also for e in nouns.values()):
            fits = {t: f for t, f in fits.items() if f > HEAD}  # Its uses have been counted.
        best = max(fits.values(), default=0.0)
        return [thing for thing, one in fits.items() if one == best > 0]

    def lacking(self, goal: Condition) -> Iterator[Condition]:
        """What has to be found before a goal can be planned: its things, and its means."""
        for literal in (one for one in goal if not self.holds(one)):
            for thing in filter(self.belief.find, literal.args):
                if not self.has(LOCATED, thing):
                    yield (fact(LOCATED, thing),)
            for need in self._planner.domain.needs:
                values = match(need.head, literal)
                if values is not None and need.head.negated == literal.negated:
                    means = tuple(bind(one, values) for one in need.body)
                    if not holds(means := (*means, fact(LOCATED, means[0].args[0])), self.facts):
                        yield means
