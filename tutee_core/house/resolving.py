"""From one phrase of a command to things in the house: by choosing, by asking, or by a search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tutee_core.discourse import wording
from tutee_core.discourse.questions import (
    WHAT,
    ChoiceError,
    NotFoundError,
    Request,
    SearchError,
    Slot,
    detail,
)
from tutee_core.discourse.replies import reply
from tutee_core.house.references import HouseReferences, is_user, plain
from tutee_core.house.state import LOCATED, State
from tutee_core.house.wording import place_of
from tutee_core.knowledge.names import turned_around
from tutee_core.language import prose
from tutee_core.language.intents import Phrase, settled
from tutee_core.messages import Literal, Thing, fact
from tutee_core.planning.domain import THEME, Domain
from tutee_core.planning.terms import EQUAL, match
from tutee_core.tasks import LIKELY, Condition

_SOUGHT = "?x"
_SETTINGS = ("open", "running")
_EVERYWHERE = fact("is", _SOUGHT, "")
"""Nothing is this, so a search for it ends when there is nowhere left to look."""


@dataclass(frozen=True)
class Resolver:
    request: Request
    state: State
    references: HouseReferences
    domain: Domain
    spared: Sequence[Thing]
    meant: dict[Phrase, tuple[str, ...]]
    """It notes here what each phrase was taken for."""

    def things(self, phrase: Phrase, slot: Slot, cost: Callable[[Thing], int]) -> list[Thing]:
        """`cost` ranks those that would do equally: the lower, the better."""
        found = self._things(phrase, slot, cost)
        self.meant[phrase] = tuple(thing.id for thing in found)
        return found

    def _things(self, phrase: Phrase, slot: Slot, cost: Callable[[Thing], int]) -> list[Thing]:
        if ids := self.request.chosen.get(slot) or settled(phrase):
            return list(filter(None, map(self.state.belief.find, ids)))
        said, phrase = phrase, plain(phrase)
        if phrase.determiner in ("it", "them", "there"):
            if not (found := self.references.described(phrase)):
                raise detail(f'What do you mean by "{phrase.text}"?', self.request, (slot[0], WHAT))
            return found
        every = phrase.determiner == "all" and not phrase.count
        if every:
            self._look_everywhere(phrase)
        found = self._enough(phrase, said, every)
        found.sort(key=lambda thing: (cost(thing), self.references.distance(thing)))
        if phrase.determiner != "the":
            return found if every else found[: max(phrase.count, 1)]
        return [self._the_one(phrase, found, slot)]

    def wanted(self, phrase: Phrase) -> list[Literal]:
        """The qualities that the robot has a way to bring about. Others only pick a thing out."""
        qualities = self.references.qualities(phrase := plain(phrase))
        needs = [need.head for need in self.domain.needs]
        return [
            one
            for one in qualities
            if (phrase.determiner != "all" or phrase.count)
            and any(need.negated == one.negated and match(need, one) is not None for need in needs)
        ]

    def search(self, condition: Condition, plan: str, phrase: Phrase) -> Exception:
        if reason := self.request.searched.get(condition):
            return NotFoundError(reason, phrase)
        return SearchError(condition, plan)

    def _enough(self, phrase: Phrase, said: Phrase, every: bool) -> list[Thing]:
        references, count = self.references, max(phrase.count, 1)
        required = [one for one in references.qualities(phrase) if one not in self.wanted(phrase)]

        def fitting(things: list[Thing]) -> list[Thing]:
            for quality in required:
                things = references.that_are(quality, things)
            return [thing for thing in things if thing not in self.spared] or things

        found, anywhere = fitting(references.described(phrase)), fitting(references.named(phrase))
        self._look_for_better(phrase, anywhere)
        if len(found) < count and not every:
            condition = self._condition(phrase, required, anywhere)
            looked = any(
                _hints(done) == _hints(condition) and done[:1] == condition[:1]
                for done in self.request.searched
            )
            worth_a_look = references.places(phrase) and not (looked or self._knows_all(anywhere))
            if worth_a_look and count > 1:
                condition = self._condition(phrase, required, found)
            if condition in self.request.searched and (loose := self._however_set(phrase)):
                return self._enough(loose, said, every)
            if worth_a_look or len(anywhere) < count or phrase.exceptions:
                raise self._gone(phrase, said) or self.search(
                    condition, f"look for {_sought(phrase)}", said
                )
            # The place was only a hint.
            found += [thing for thing in anywhere if thing not in found]
        if not found:
            raise NotFoundError(
                f"I have found {wording.missing(phrase).replace('any', 'no', 1)}", said
            )
        for quality in self.wanted(phrase):
            ready = references.that_are(quality, found)
            found = ready if len(ready) >= count else found
        return found

    def _however_set(self, phrase: Phrase) -> Phrase | None:
        """Where no book is open, "the open book" is the book. Anyone may have shut it."""
        known = self.domain.qualities
        kept = [w for w in phrase.adjectives if w not in known or known[w].name not in _SETTINGS]
        changed = len(kept) < len(phrase.adjectives) and phrase.noun
        return replace(phrase, adjectives=tuple(kept)) if changed else None

    def _look_for_better(self, phrase: Phrase, known: list[Thing]) -> None:
        """The bedside lamp, or the kitchen table, may be in a room that it has not been in yet."""
        state, words = self.state, [w for w in phrase.adjectives if w not in self.domain.qualities]
        furniture, name = state.all("fixture"), " ".join([*words, phrase.noun])
        if " " not in name or not known or any(self.references.is_called(name, t) for t in known):
            return
        visited = {state.room_of(thing.id) for thing in furniture}
        unseen = any(room.id not in visited for room in state.all("room"))
        condition = tuple(fact(test, _SOUGHT, name) for test in ("is", "called"))
        condition = (fact("fixture", _SOUGHT), *condition)
        inexact = all(thing in furniture and thing.name != name for thing in known)
        if unseen and inexact and condition not in self.request.searched:
            raise SearchError(condition, f"look for the {name}")

    def _knows_all(self, things: list[Thing]) -> bool:
        """Where there are no rooms to enter, all the furniture is in view from the start."""
        furniture = bool(things) and all(self.state.has("fixture", thing.id) for thing in things)
        return furniture and "room" not in self.domain.sorts

    def _gone(self, phrase: Phrase, said: Phrase) -> NotFoundError | None:
        """A task may already have searched the house for one that it knew."""
        for thing in self.references.named(phrase, self.state.belief.things):
            if reason := self.request.searched.get((fact(LOCATED, thing.id),)):
                return NotFoundError(reason, said)
        return None

    def _condition(self, phrase: Phrase, required: list[Literal], known: list[Thing]) -> Condition:
        if is_user(phrase):
            return fact("person", _SOUGHT), fact(LOCATED, _SOUGHT)
        references = self.references
        noun = fact("is", _SOUGHT, phrase.noun) if phrase.noun else fact("item", _SOUGHT)
        colourless = phrase.noun and not self.state.named(phrase.noun)
        colours = [] if colourless else references.colours(phrase)
        hints = [
            fact(LIKELY, _SOUGHT, _name(one))
            for place in references.places(phrase)
            for one in place.walk()
        ]
        taken = [] if hints and phrase.count < 2 and not phrase.exceptions else known
        return (
            *(fact("is", _SOUGHT, colour) for colour in colours),
            noun,
            *(
                replace(one, args=tuple(_SOUGHT if a == THEME else a for a in one.args))
                for one in required
            ),
            *(Literal(EQUAL, (_SOUGHT, thing.id), True) for thing in taken),
            *hints,
        )

    def _look_everywhere(self, phrase: Phrase) -> None:
        """Or, for "all the books on the desk", at the desk."""
        state, conditions = self.state, list[Condition]()
        places = self.references.places(phrase)
        if places and ("room" in self.domain.sorts or self.references.named(places[0])):
            for place in self.things(
                replace(places[0], determiner="all" if places[0].determiner == "all" else "any"),
                (-1, -1),
                lambda _: 0,
            ):
                inner = (
                    t
                    for t in state.all("fixture")
                    if place.id in state.holders(t.id) and state.has("shut", t.id)
                )
                conditions += [
                    (fact("in_view", t.id),) for t in (place, *inner) if not state.has("item", t.id)
                ]
        else:
            conditions.append((_EVERYWHERE,))
        for condition in conditions:
            if condition not in self.request.searched and not state.holds(condition[0]):
                raise SearchError(condition, f"look for {phrase.text}")

    def _the_one(self, phrase: Phrase, found: list[Thing], slot: Slot) -> Thing:
        state = self.state
        at_hand = [t for t in found if t.id == state.belief.held]
        about = [t for t in found if not state.has("item", t.id) and state.has("here", t.id)]
        plainest = [t for t in found if not state.has("item", t.id) and t.name == phrase.noun]
        different = {
            (t.name, place_of(t, state)): t
            for t in reversed(
                at_hand or [t for t in about if t in plainest] or plainest or about or found
            )
        }
        if len(different) > 1 and phrase.noun not in ("drink", "eat", "read", "wear"):
            raise which(
                wording.name(phrase), list(different.values())[::-1], state, self.request, slot
            )
        return list(different.values())[-1]


def which(
    name: str, things: Sequence[Thing], state: State, request: Request, slot: Slot
) -> ChoiceError:
    labels = [f"the {thing.name}" for thing in things]
    if len(set(labels)) < len(labels):
        labels = [f"the {thing.name} {place_of(thing, state)}".strip() for thing in things]
    asks = reply("which", name=name, options=prose.listing(labels, "or"))
    return ChoiceError(asks, request, slot, [thing.id for thing in things])


def _hints(condition: Condition) -> list[Literal]:
    return [one for one in condition if one.name == LIKELY]


def _name(phrase: Phrase) -> str:
    return " ".join([*phrase.adjectives, phrase.noun])


def _sought(phrase: Phrase) -> str:
    return "you" if is_user(phrase) else turned_around(phrase.text)
