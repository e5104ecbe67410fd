"""The order in which to look for something: the best odds for the fewest steps first."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from tutee_core.house.state import LOCATED, State
from tutee_core.knowledge.likeness import fit
from tutee_core.messages import Thing
from tutee_core.tasks import LIKELY, Condition

if TYPE_CHECKING:
    from tutee_core.house.decision import HouseDecision

STALE = 0.03
"""What is left of a place's odds when it was not there at an earlier look."""
UNSEEN_ROOM = 4
"""A room that was never entered has about so many places in plain view."""
ROUNDS = 3
"""Of the rooms for a person, who may walk into one that the robot has just left."""


class Search:
    def __init__(self, condition: Condition, house: HouseDecision) -> None:
        self._house, self._mind, self._tried = house, house.mind, set[str]()
        lost = (self._mind.things.get(one.args[0]) for one in condition if one.name == LOCATED)
        self._lost = [thing for thing in lost if thing]
        self._words = [one.args[-1] for one in condition if one.name == "is" and not one.negated]
        self._hints = [one.args[-1] for one in condition if one.name == LIKELY]
        self._since = max([house.since, *(self._mind.lost.get(id_, 0) for id_ in self.things())])
        sought = [thing.noun for thing in self._lost] or self._words[-1:]
        self._odds, domain = house.places.odds(sought), house.planner.domain
        sorts = {sort for one in condition[:1] for sort in domain.signatures.get(one.name, ())[:1]}
        people = any(house.state.has("person", thing.id) for thing in self._lost)
        self._in_plain_view = (
            people
            or any(map(house.places.is_furniture, sought))
            or bool(sorts & {"fixture", "person"})
        )
        self._rounds = ROUNDS if people or "person" in sorts else 1
        self._moves = bool(domain.events)
        self.wanted = _wording(self._lost, self._words, sorts)

    def things(self) -> list[str]:
        """The known things that it is about."""
        words, vocabulary = self._words[-1:], self._house.vocabulary
        alike = (t for t in self._mind.things.values() if any(fit(w, t, vocabulary) for w in words))
        return [thing.id for thing in (*self._lost, *alike)]

    def has_seen(self, place: str) -> bool:
        looked = self._mind.looked.get(place, 0)
        return looked >= self._since or (looked > 0 and not self._moves)

    def hints_are_spent(self) -> bool:
        """A thing elsewhere will do only once there is none at the place that the user named."""
        state = self._house.state
        if not self._hints:
            return True
        there = (t for word in self._words[-1:] for t in state.named(word))
        if any(self._is_hinted(thing.id, state) for thing in there):
            return True
        return not any(self._is_hinted(place.id, state) for place in self._left(state))

    def next_place(self) -> str:
        """Empty when there is nowhere left to look."""
        state = self._house.state
        if not (left := self._left(state)) and self._rounds > 1:
            self._rounds, self._since = self._rounds - 1, self._mind.tick
            self._tried.clear()
            left = self._left(state)
        if not left:
            return ""
        left = [place for place in left if self._is_hinted(place.id, state)] or left
        odds = {place.id: self._chance(place, state) for place in left}
        rooms = defaultdict[str, float](float)  # To enter a room is to see all its open places.
        for place in (place for place in odds if not state.has("shut", place)):
            rooms[state.room_of(place)] += odds[place]

        def worth(place: str) -> tuple[float, float]:
            shut, room = state.has("shut", place), state.room_of(place)
            gain = rooms[room] if room and not shut else odds[place]
            away = 0 if room == state.room else 1 if state.has("adjoining", room) else 2.5
            return gain / (away + shut + (shut or not room) or 0.5), odds[place]

        self._tried.add(best := max(odds, key=worth))
        return best

    def _left(self, state: State) -> list[Thing]:
        places = [t for t in state.all("fixture") if state.has("stores", t.id)]
        rooms = state.all("room")
        open_to = rooms if self._in_plain_view and rooms else [*rooms, *places]
        return [
            one
            for one in open_to
            if one.id not in self._tried
            and not self.has_seen(one.id)
            and not state.has("in_view", one.id)
        ]

    def _chance(self, place: Thing, state: State) -> float:
        is_room = state.has("room", place.id)
        odds = self._odds(place, None if is_room else state.belief.find(state.room_of(place.id)))
        if place.id in self._mind.looked:
            return STALE * (1 + odds) / 2
        return UNSEEN_ROOM * odds if is_room else odds

    def _is_hinted(self, thing: str, state: State) -> bool:
        chain = filter(None, map(state.belief.find, (thing, *state.holders(thing))))
        return any(
            self._house.places.is_named(place, hint) for place in chain for hint in self._hints
        )


def _wording(lost: list[Thing], words: list[str], sorts: set[str]) -> str:
    if lost:
        return "you" if lost[0].name == "you" else f"the {lost[0].name}"
    if any(words):
        return f"the {' '.join(words)}"
    return "you" if "person" in sorts else "what I need for that"
