"""Whether a thing is of a class that a rule names, such as `metal`, `red block` or `lit stove`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from tutee_core.knowledge import likeness
from tutee_core.knowledge.certainty import Doubt, Verdict, both, either, judge, negation
from tutee_core.language import wordnet
from tutee_core.messages import Belief, Literal, Thing, Words
from tutee_core.planning.domain import THEME, Domain
from tutee_core.planning.terms import bind, variables
from tutee_core.rules.hazards import Hazards
from tutee_core.rules.rule import ANY
from tutee_core.vocabulary import Vocabulary, headwords

Holds = Callable[[Literal], bool]
Traits = Mapping[tuple[str, str, str], bool]
"""By a thing's id and name and a word, whether someone said that it fits."""
_VAGUE = frozenset({"thing", "things", "object", "objects", "anything", "something", "one"})
_PEOPLE = dict.fromkeys(("me", "us", "people", "anyone", "someone", "user"), "person")


class Word(NamedTuple):
    text: str
    is_noun: bool = False
    negated: bool = False


Choice = tuple[tuple[Word, ...], ...]
"""Alternatives, each of them words that must all fit."""


class Lexicon:
    """What the words of classes can mean in one world."""

    def __init__(self, domain: Domain, vocabulary: Vocabulary, hazards: Hazards) -> None:
        self.vocabulary, self.hazards = vocabulary, hazards
        self.tests = {
            name: Literal(name, (THEME,))
            for name, sorts in domain.statics.items()
            if len(sorts) == 1 and name not in _VAGUE
        }
        self.tests |= {w: one for w, one in domain.qualities.items() if variables(one) == [THEME]}
        self.read, self.names = lru_cache(2000)(self._read), lru_cache(50_000)(self._names)

    def words(self, kind: str) -> Iterator[Word]:
        return (word for choice in self.read(kind) for words in choice for word in words)

    def for_the_camera(self, kind: str) -> Words:
        words = list(self.words(kind))
        return Words(
            tuple(word.text for word in words if word.is_noun and word.text not in _VAGUE),
            tuple(word.text for word in words if not word.is_noun and self.is_colour(word.text)),
        )

    def is_colour(self, word: str) -> bool:
        return bool(headwords(word, self.vocabulary.colours))

    def is_known(self, word: str) -> bool:
        """Whether it can be judged as an adjective, without asking anyone."""
        return word in self.tests or word in self.hazards.properties or self.is_colour(word)

    def _read(self, kind: str) -> tuple[Choice, Choice]:
        """What it includes, and what it then leaves out."""
        wanted, _, unwanted = kind.partition(" except ")
        included, excluded = (
            tuple(self._phrase(one.split()) for one in text.split(" or ") if one.strip())
            for text in (wanted, unwanted.replace(" except ", " or "))
        )
        return included, excluded

    def _phrase(self, words: list[str]) -> tuple[Word, ...]:
        words = [_PEOPLE.get(word, word) for word in words if word != ANY]
        at = next((at for at in range(len(words)) if self._is_noun(words[at:])), len(words))
        adjectives = (Word(w.removeprefix("non-"), False, w.startswith("non-")) for w in words[:at])
        return (*[Word(" ".join(words[at:]), True)] * (at < len(words)), *adjectives)

    def _is_noun(self, words: list[str]) -> bool:
        if headwords(text := " ".join(words), self.vocabulary.nouns):
            return True
        if self.is_known(words[0]) or words[0].startswith("non-"):
            return False
        return len(words) == 1 or bool(wordnet.senses(text, wordnet.NOUN))

    def _names(self, word: str, noun: str) -> bool:
        """Two of the robot's own words are no synonyms, though WordNet has a can for a toilet."""
        distinct = word in self.vocabulary.nouns and noun in self.vocabulary.nouns
        least = likeness.KIND if distinct else likeness.SYNONYM
        return likeness.fit(word, Thing("", noun, ""), self.vocabulary) >= least


class Classes:
    """The things of one belief."""

    def __init__(self, lexicon: Lexicon, belief: Belief, traits: Traits, threshold: float) -> None:
        self._lexicon, self._traits, self._threshold = lexicon, traits, threshold
        self.things = {thing.id: thing for thing in belief.things}

    def judge(self, kind: str, term: str, holds: Holds) -> Verdict:
        """`holds` tells the thing's qualities."""
        included, excluded = (
            either(both(self._fits(word, term, holds) for word in words) for words in choice)
            for choice in self._lexicon.read(kind)
        )
        return both((included, negation(excluded)))

    def tests(self, kind: str, term: str) -> list[Literal]:
        """All that `judge` may ask about."""
        tests = filter(None, (self._lexicon.tests.get(w.text) for w in self._lexicon.words(kind)))
        return sorted({Literal(one.name, bind(one, {THEME: term}).args) for one in tests})

    def _fits(self, word: Word, term: str, holds: Holds) -> Verdict:
        thing = self.things.get(term) or Thing(term, term, "")
        verdict = self._seems(word, thing, holds)
        if isinstance(verdict, Doubt):
            verdict = self._traits.get((term, thing.name, word.text), verdict)
        return negation(verdict) if word.negated else verdict

    def _seems(self, word: Word, thing: Thing, holds: Holds) -> Verdict:
        lexicon, text = self._lexicon, word.text
        if text in _VAGUE:
            return thing.id in self.things
        test = lexicon.tests.get(text)
        if test and holds(Literal(test.name, bind(test, {THEME: thing.id}).args)) != test.negated:
            return True
        if lexicon.hazards.has(thing.name, text):
            return True
        if lexicon.names(text, thing.noun) if word.is_noun else self._describes(text, thing):
            return True
        is_colour = not word.is_noun and lexicon.is_colour(text)
        fits = [match.fit for match in thing.matches if match.word == text]
        if fits and (word.is_noun or is_colour):
            seen = judge(max(fits), self._threshold)
            return Doubt(thing.id, text) if seen is None else seen
        if word.is_noun or thing.id not in self.things:
            return False
        # The kitchen door is no bedroom door, but a red block may be an expensive one.
        has_rival = bool(thing.colour) and lexicon.is_colour(thing.colour) == is_colour
        return False if has_rival or lexicon.is_known(text) > is_colour else Doubt(thing.id, text)

    def _describes(self, word: str, thing: Thing) -> bool:
        colours = headwords(word, self._lexicon.vocabulary.colours)
        return word in thing.name.split() or thing.colour in colours
