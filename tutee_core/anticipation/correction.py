"""Turns a task in nearly the right words into one in the domain's: grasp(mug) to holding(cup)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tutee_core.anticipation.goals import Goal
from tutee_core.knowledge.likeness import KIND, fit, likeness
from tutee_core.language import wordnet
from tutee_core.language.verbs import known_verb
from tutee_core.messages import YOU, Belief, Literal, Thing, opposite
from tutee_core.planning.domain import Domain
from tutee_core.planning.terms import bind, is_variable
from tutee_core.vocabulary import Vocabulary, headwords

ALIKE = 0.8
"""The least likeness at which one noun is taken for another."""
_USER = frozenset({YOU, "user", "me", "human", "person", "owner"})
_ROBOT = frozenset({"robot", "agent", "tutee"})
_VERBS = {
    word: verb
    for verb, words in {
        "give": "bring fetch get hand deliver serve pass",
        "pick": "pickup grab grasp hold take",
        "put": "place move set",
        "toggle on": "on start",
        "toggle off": "off stop",
        "close": "shut",
        "heat": "warm cook",
        "freeze": "chill",
    }.items()
    for word in words.split()
}
"""Everyday words for the parser's verbs, which WordNet files too far from them."""


class Corrector:
    """For one domain and one set of known things."""

    def __init__(self, domain: Domain, vocabulary: Vocabulary, belief: Belief) -> None:
        self._domain, self._vocabulary, self._things = domain, vocabulary, belief.things
        self._sorts = {(f.name, *f.args) for f in belief.facts if f.name in domain.sorts}
        self._goals: dict[Goal, Goal] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._fluents = {**domain.fluents, **domain.defined}
        listed = (one for noun, entry in vocabulary.nouns.items() for one in (noun, *entry.also))
        self._spaced = {noun.replace(" ", ""): noun for noun in listed}

    def serves(self, belief: Belief) -> bool:
        """Whether it knows of the same things, so that what it worked out still stands."""
        return [(t.id, t.name) for t in belief.things] == [(t.id, t.name) for t in self._things]

    def correct(self, goal: Goal) -> Goal:
        """Empty if a part of it means nothing in the domain."""
        if goal not in self._goals:
            parts = [self._fluent(part) for part in goal]
            named = (self._named(part) for found in parts for part in found)
            self._goals[goal] = tuple(dict.fromkeys(named)) if all(parts) else ()
        return self._goals[goal]

    def _fluent(self, part: Literal) -> Goal:
        args = tuple(YOU if arg in _USER else arg for arg in part.args if arg not in _ROBOT)
        if args[:1] == (YOU,) and self._fluents.get(part.name, ("",))[0] != "person":
            args = (*args[1:], YOU)  # As in the English order: has(you, book).
        if part.name in self._fluents and len(self._fluents[part.name]) == len(args):
            return (Literal(part.name, args, part.negated),)
        for pattern in self._meanings(part.name.replace("_", " "), len(args)):
            if (goal := self._filled(pattern, args)) and not (part.negated and len(goal) > 1):
                return (opposite(goal[0]),) if part.negated else goal
        return ()

    def _meanings(self, word: str, arity: int) -> Iterator[Goal]:
        """What the word asks for as an action, a command or an adjective, the likeliest first."""
        head, _, rest = word.partition(" ")
        plain = next(iter(wordnet.lemmas(head, wordnet.VERB)), head)
        particle = next((p for p in ("on", "off") if word.endswith(p) and plain != "put"), "")
        verbs = [word, f"{plain} {rest}".strip(), _VERBS.get(particle, ""), plain]
        for verb in filter(None, [*verbs, _VERBS.get(plain), known_verb(plain, True, arity > 1)]):
            yield from (command.goal for command in self._domain.commands.get(verb, ()))
            for name, action in self._domain.actions.items():
                if verb in (name.replace("_", " "), *action.verbs) and action.causes:
                    yield (action.causes[0].head,)
            if verb in self._domain.qualities:
                yield (self._domain.qualities[verb],)

    def _filled(self, pattern: Goal, args: tuple[str, ...]) -> Goal:
        """A person who is left out is the user."""
        gaps = {
            term: sort
            for part in pattern
            for term, sort in zip(part.args, self._domain.signatures[part.name], strict=True)
            if is_variable(term)
        }
        args += (YOU,) * (list(gaps.values())[len(args) :] == ["person"])
        if len(gaps) != len(args):
            return ()
        typed = zip(args, gaps.values(), strict=True)
        if any(arg == YOU and "person" not in self._family(sort) for arg, sort in typed):
            return ()
        return tuple(bind(part, dict(zip(gaps, args, strict=True))) for part in pattern)

    def _named(self, part: Literal) -> Literal:
        typed = list(zip(part.args, self._domain.signatures[part.name], strict=True))
        for key in typed:
            if key not in self._names:
                self._names[key] = self._name(*key)
        return Literal(part.name, tuple(self._names[key] for key in typed), part.negated)

    def _name(self, word: str, sort: str) -> str:
        family = self._family(sort)
        constants = [one for one in family if one not in self._domain.sorts]
        things = [t for t in self._things if any((one, t.id) in self._sorts for one in family)]
        things = things if self._sorts else list(self._things)
        if word == YOU or word in constants or any(word in (t.name, t.noun) for t in things):
            return word
        first, _, rest = word.partition(" ")
        compound = headwords(word, self._vocabulary.nouns) or wordnet.lemmas(word, wordnet.NOUN)
        if rest and not compound:  # The bedside lamp is not the lamp, even while it is unseen.
            detail = next(iter(headwords(first, self._vocabulary.colours)), first)
            return f"{detail} {self._noun(rest, [t for t in things if t.colour == detail])}"
        if constants and len(constants) == len(family) - 1:
            return _likest(word, constants) or word
        return self._noun(word, [*things, *(Thing(one, one, "") for one in constants)])

    def _noun(self, word: str, things: Sequence[Thing]) -> str:
        word = self._spaced.get(word, word)
        best = max(things, key=lambda thing: fit(word, thing, self._vocabulary), default=None)
        if best and fit(word, best, self._vocabulary) > KIND:
            return best.noun
        listed = headwords(word, self._vocabulary.nouns)
        if listed:  # Juice that has not been seen yet is not milk.
            return listed[0]
        seen, other = [thing.noun for thing in things], Thing(word, word, "")
        kin = [t.noun for t in things if fit(word, t, self._vocabulary)]
        kin += [noun for noun in seen if fit(noun, other, self._vocabulary)]
        return _likest(word, kin, 0.0) or _likest(word, [*seen, *self._vocabulary.nouns]) or word

    def _family(self, sort: str) -> list[str]:
        """A sort, with its subsorts and all their constants."""
        below = self._domain.sorts.get(sort, ())
        return [sort, *(found for one in below for found in self._family(one))]


def _likest(word: str, nouns: Sequence[str], least: float = ALIKE) -> str:
    best = max(nouns, key=lambda noun: likeness(word, noun), default="")
    return best if best and likeness(word, best) >= least else ""
