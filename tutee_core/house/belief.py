"""Belief in a world that is seen a part at a time: predictions, corrected by each look."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from tutee_core.clock import Interrupt
from tutee_core.language.prose import capitalised
from tutee_core.messages import Belief, Literal, Sighting, Thing, fact, opposite
from tutee_core.planning.diagnosis import Diagnosis, Moment, diagnose
from tutee_core.planning.planner import Planner
from tutee_core.planning.terms import did, is_variable

_ANY = "?"
_NO_CAUSE = Diagnosis((), ())


class Mind:
    def __init__(self, planner: Planner) -> None:
        self._planner, self._domain = planner, planner.domain
        events = self._domain.events.values()
        self._unsteady = {law.head.name for event in events for law in event.causes}
        self.things: dict[str, Thing] = {}
        self.facts: set[Literal] = set()
        self.tick = 0
        self.looked: dict[str, int] = {}
        """For each room and place, the tick at which all that is there was last in view."""
        self.lost: dict[str, int] = {}
        """For each thing, the tick at which it last surprised the robot."""
        self.news: dict[str, Callable[[Interrupt], str]] = {}
        """For each thing, its last surprise until the user is told. Only then is it explained."""
        self._assumed: set[Literal] = set()
        self._exceptions: set[Literal] = set()
        self._last: tuple[set[Literal], Literal] | None = None
        """The action since the last look, and the facts before it."""

    def belief(self, version: int, stamp: float) -> Belief:
        things = tuple(self.things.values())
        names = (fact("is", t.id, word) for t in things for word in (t.noun, t.colour) if word)
        held = next((one.args[0] for one in self.facts if one.name == "holding"), "")
        return Belief(version, stamp, things, (*sorted(self.facts), *names), held=held)

    def name(self, term: str) -> str:
        return self.things[term].name if term in self.things else term

    def did(self, step: Literal) -> None:
        after = self._planner.predict(step, self.facts)
        self._last = self.facts, step
        self.facts = {one for one in after if not one.name.startswith(did(""))}

    def see(self, sighting: Sighting) -> tuple[list[Literal], bool]:
        """Return the facts that are new, and whether it was wrong or ignorant of a known thing."""
        self.tick += 1
        seen, settled = set(sighting.facts), set(map(_masked, sighting.settled))
        refuted = {one for one in self.facts - seen if not settled.isdisjoint(_masks(one))}
        fresh = seen - self.facts
        changed = {one for one in fresh if one.args and one.args[0] in self.things}
        surprises = sorted(
            o for o in (*map(opposite, refuted), *changed) if o.name in self._unsteady
        )
        strangers = self._meet(sighting.things)
        if surprises:
            self._account_for(surprises, fresh - set(surprises))
        self.facts, self._last = (self.facts - refuted) | seen, None
        if strangers:
            self._assume()
        rooms = (one.args[0] for one in seen if one.name == "in_room")
        places = (one.args[1] for one in settled if one.name == "on" and one.args[0] == _ANY)
        self.looked |= dict.fromkeys((*rooms, *places), self.tick)
        return sorted(fresh), bool(refuted or changed)

    def failed(self, step: Literal, interrupt: Interrupt) -> bool:
        """Find out why an action had no effect. Return whether a default has been given up."""
        history = [Moment(step, (), failed=True)]
        found = diagnose(self._planner, self.facts, self._assumed, history, interrupt) or _NO_CAUSE
        self._exceptions.update(found.exceptions)
        self._assumed -= self._exceptions
        self.facts = self.facts - self._exceptions
        return bool(found.exceptions)

    def hope_again(self) -> None:
        """Someone may unlock a door between two requests, so an exception lasts for one."""
        if self._exceptions:
            self._exceptions.clear()
            self._assume()

    def _meet(self, things: Iterable[Thing]) -> bool:
        known = len(self.things)
        self.things = {id_: replace(thing, visible=False) for id_, thing in self.things.items()}
        self.things |= {thing.id: thing for thing in things}
        return len(self.things) > known

    def _assume(self) -> None:
        self._assumed |= self._planner.assume(self.facts) - self._exceptions - self.facts
        self.facts = self.facts | self._assumed

    def _account_for(self, surprises: list[Literal], learned: set[Literal]) -> None:
        before, step = self._last or (self.facts, None)
        history = [Moment(step, ())] * bool(step)
        for thing in dict.fromkeys(one.args[0] for one in surprises):
            about = tuple(one for one in surprises if one.args[0] == thing)
            moments = [*history, Moment(None, about)]
            case = before | learned, set(self._assumed), moments
            self.lost[thing] = self.tick
            self.news[thing] = partial(self._explained, self._unexpected(about), *case)

    def _explained(
        self,
        surprise: str,
        facts: set[Literal],
        assumed: set[Literal],
        history: list[Moment],
        interrupt: Interrupt,
    ) -> str:
        found = diagnose(self._planner, facts, assumed, history, interrupt) or _NO_CAUSE
        told = " and ".join(self._domain.describe(event, self.name) for event in found.events)
        return told and f"{surprise}I think that {told}."

    def _unexpected(self, surprises: Iterable[Literal]) -> str:
        for one in surprises:
            text = self._domain.tell(opposite(one), self.name)
            if one.name == "on" and fact("hollow", one.args[1]) in self.facts:
                text = text.replace(" on the ", " in the ")
            for verb in (" is ", " are "):
                if verb in text:
                    return f"{capitalised(text).replace(verb, f'{verb}no longer ', 1)}. "
        return ""


def _masked(pattern: Literal) -> Literal:
    return Literal(pattern.name, tuple(_ANY if is_variable(arg) else arg for arg in pattern.args))


def _masks(literal: Literal) -> Iterator[Literal]:
    """Every pattern that it fits."""
    return (Literal(literal.name, args) for args in product(*((a, _ANY) for a in literal.args)))
