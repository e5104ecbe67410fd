"""Which of the things that the robot knows in a house a noun phrase could mean."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from tutee_core.discourse.setting import Focus
from tutee_core.house.state import LOCATED, State
from tutee_core.knowledge.likeness import HEAD, fit
from tutee_core.language import wordnet
from tutee_core.language.intents import Phrase, settled
from tutee_core.language.phrases import HERE, is_person
from tutee_core.messages import Literal, Thing
from tutee_core.planning.domain import THEME, TOOL, Domain
from tutee_core.planning.terms import bind
from tutee_core.vocabulary import Vocabulary, headwords

OF = "of"
_PRONOUNS = ("me", "us", "you", "him", "her", "someone", "somebody")
_PARTS = {
    "slice": "sliced",
    "piece": "sliced",
    "bit": "",
    "pair": "",
    "set": "",
    "roll": "",
    "bar": "",
}
"""As in "a slice of bread", and the adjective that each amounts to."""


def plain(phrase: Phrase) -> Phrase:
    if phrase.relation == OF and (whole := phrase.anchor) and phrase.noun in _PARTS:
        adjectives = (*phrase.adjectives, *whole.adjectives, *filter(None, [_PARTS[phrase.noun]]))
        return replace(
            whole, determiner=phrase.determiner, count=phrase.count, adjectives=adjectives
        )
    return phrase


def is_user(phrase: Phrase) -> bool:
    human = is_person(phrase) and wordnet.is_a(phrase.noun, "person")
    return phrase == HERE or phrase.noun in _PRONOUNS or human


class HouseReferences:
    def __init__(self, state: State, focus: Focus, domain: Domain, vocabulary: Vocabulary) -> None:
        self._state, self._focus, self._domain, self._vocabulary = state, focus, domain, vocabulary

    def candidates(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        things = self.described(phrase := plain(phrase), among)
        if settled(phrase):
            return things
        for quality in self.qualities(phrase):
            things = self.that_are(quality, things)
        return things

    def described(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        """Whatever state they are in."""
        if pinned := settled(phrase):
            return list(filter(None, map(self._state.belief.find, pinned)))
        if phrase.determiner in ("it", "them", "there") and among is None:
            ids = self._there() if phrase.determiner == "there" else self._focus.things
            return list(
                filter(None, map(self._state.belief.find, ids or (self._state.belief.held,)))
            )
        things = self.named(phrase, among)
        for place in self.places(phrase):
            things = [thing for thing in things if self._is_at(thing, place, phrase.relation)]
        for exception in phrase.exceptions:
            unwanted = self.candidates(exception, things)
            things = [thing for thing in things if thing not in unwanted]
        return self._ranked(phrase, things)

    def named(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        state = self._state
        things = state.all(LOCATED) if among is None else list(among)
        if is_user(phrase):
            return [thing for thing in things if state.has("person", thing.id)]
        if phrase.noun:
            things = state.named(phrase.noun, things)
        elif among is None:
            things = [thing for thing in things if state.has("item", thing.id)]
        for word in phrase.adjectives:
            matching = [thing for thing in things if thing.colour and self._fits(word, thing)]
            plain_ = [t for t in things if not self._is_colour(t.colour) and phrase.noun]
            things = matching or (plain_ if self._is_colour(word) else things)
        return things

    def loose(self) -> list[Thing]:
        return self._state.all("item")

    def is_empty(self, thing: Thing) -> bool:
        inside = (t for t in self.loose() if thing.id in self._state.holders(t.id))
        quality = self._domain.qualities.get("empty")
        return not any(inside) and (not quality or bool(self.that_are(quality, [thing])))

    def whole(self, place: Phrase) -> Phrase:
        """The sofa for "the far end of the sofa", and for what is on it and can hold nothing."""
        named, anchor = self.named(place), place.anchor
        if not anchor or not all(self._state.has("item", thing.id) for thing in named):
            return place
        unknown = not (named or headwords(place.noun, self._vocabulary.nouns))
        only_fixtures = self._domain.signatures["on"][1] == "fixture"
        return self.whole(anchor) if only_fixtures or (unknown and place.relation == OF) else place

    def is_listed(self, noun: str) -> bool:
        return bool(headwords(noun, self._vocabulary.nouns))

    def is_called(self, name: str, thing: Thing) -> bool:
        """Whether the vocabulary has that name for it."""
        return self.is_listed(name) and fit(name, thing, self._vocabulary) >= HEAD

    def colours(self, phrase: Phrase) -> list[str]:
        return [word for word in phrase.adjectives if self._is_colour(word)]

    def unchecked(self, phrase: Phrase, meant: Sequence[str]) -> list[str]:
        """The adjectives that had no say in which things were `meant`."""
        things = list(filter(None, map(self._state.belief.find, meant)))
        known = {"other", *self._domain.qualities, *(w for t in things for w in t.name.split())}
        return [
            word
            for word in phrase.adjectives
            if wordnet.weight(word, wordnet.ADJECTIVE) > wordnet.weight(word, wordnet.NOUN)
            and not (word in known or self._is_colour(word) or self.is_listed(word))
            and not any(thing.colour and self._fits(word, thing) for thing in things)
        ]

    def qualities(self, phrase: Phrase) -> list[Literal]:
        """About `THEME`."""
        known = self._domain.qualities
        found = [known[word] for word in phrase.adjectives if word in known]
        if liquid := self._liquid(phrase):
            found.append(bind(known[OF], {TOOL: liquid}))
        return found

    def that_are(self, quality: Literal, things: Sequence[Thing]) -> list[Thing]:
        return [thing for thing in things if self._state.holds(bind(quality, {THEME: thing.id}))]

    def places(self, phrase: Phrase) -> list[Phrase]:
        """Where it is said to be: "in the kitchen", and "kitchen" in "the kitchen lamp" too."""
        words = (word for word in phrase.adjectives if word not in self._domain.qualities)
        rooms = [
            Phrase(word, noun=word) for word in words if headwords(word, self._vocabulary.nouns)
        ]
        anchor = phrase.anchor
        placed = anchor and phrase.relation not in (OF, "with", "for") and not is_user(anchor)
        return [*rooms, *[anchor] * bool(placed)] if anchor else rooms

    def _there(self) -> tuple[str, ...]:
        """After "open the drawer", "inside" is in the drawer."""
        state, focus = self._state, self._focus
        furniture = (one for one in focus.things[:1] if state.has("fixture", one))
        return (next((one for one in furniture if state.has("stores", one)), focus.place),)

    def _liquid(self, phrase: Phrase) -> str:
        if (
            phrase.relation not in (OF, "with")
            or not phrase.anchor
            or OF not in self._domain.qualities
        ):
            return ""
        sort = self._domain.signatures[self._domain.qualities[OF].name][-1]
        return phrase.anchor.noun * self._state.has(sort, phrase.anchor.noun)

    def _is_at(self, thing: Thing, place: Phrase, relation: str) -> bool:
        state, anchors = self._state, {one.id for one in self.described(place)}
        if relation not in ("", "in", "on", "from", "out"):  # Beside it is at the same place.
            anchors |= {holder for one in anchors for holder in state.holders(one)[:1]}
        rooms = {
            f.args[1] for f in state.belief.facts if f.name == "joins" and f.args[0] == thing.id
        }
        own = bool(thing.colour) and self._fits(place.noun, thing)
        return own or not anchors.isdisjoint({*state.holders(thing.id), *rooms})

    def _ranked(self, phrase: Phrase, things: list[Thing]) -> list[Thing]:
        if "other" in (phrase.rank, *phrase.adjectives):
            return [t for t in things if t.id not in (*self._focus.things, self._focus.place)]
        if phrase.ordinal or phrase.rank == "last":
            return things[phrase.ordinal - 1 : phrase.ordinal or None]
        ranks: dict[str, Callable[..., int]] = {"near": min, "far": max}
        if things and phrase.rank in ranks:
            best = ranks[phrase.rank](map(self.distance, things))
            return [thing for thing in things if self.distance(thing) == best]
        return things

    def distance(self, thing: Thing) -> int:
        """Roughly, in steps."""
        state, chain = self._state, (thing.id, *self._state.holders(thing.id))
        if thing.id == state.belief.held:
            return 0
        beside = any(state.has("at", link) for link in chain)
        away = bool(state.room) and not state.has("here", thing.id)
        return 1 + (not beside) + 2 * away + sum(state.has("shut", link) for link in chain)

    def _fits(self, word: str, thing: Thing) -> bool:
        return fit(word, Thing("", "", thing.colour), self._vocabulary) > 0 if word else False

    def _is_colour(self, word: str) -> bool:
        return bool(headwords(word, self._vocabulary.colours))
