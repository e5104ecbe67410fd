"""The open classes of words: what each costs as a noun, a modifier or a verb."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from tutee_core.language import wordnet
from tutee_core.language.wordnet import ADJECTIVE, NOUN, VERB
from tutee_core.vocabulary import Vocabulary

GUARDED = frozenset(
    "not never no without unless nothing none avoid if until till when while whenever before after"
    " or otherwise except but only instead neither nor".split()
)
"""Each can turn a sentence around, so it is never passed over or taken for another word."""
FUNCTION_WORDS = GUARDED | frozenset(
    ", 's a about above across again against all along also am an and another any anything"
    " anywhere are around as at atop away back be because been behind below beneath beside besides"
    " between both bottom by centre center closer closest could did do does down each either else"
    " every everything far farthest first for forward from front furthest goes had has have he her"
    " here him his how i in inside into is it its itself just last left leftmost like maybe me"
    " middle my near nearest next now of off ok okay on once one ones onto other others our out"
    " over please rest right rightmost same second she should so some something sorry than thanks"
    " that the their them then there these they third this those through to too top toward"
    " towards twice under underneath up upon us very via was we were what where whether which who"
    " why will with would yes you your yourself".split()
)
NUMBERS = dict(
    enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)
)
NUMBERS |= {15: "fifteen", 20: "twenty", 30: "thirty", 40: "forty", 50: "fifty", 90: "ninety"}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_VALUES = {word: float(value) for value, word in NUMBERS.items()}
_STRANGE = 3.0
"""The cost of a word that WordNet lacks. A likely repair is cheaper."""


def number(word: str) -> float | None:
    digits = word.isascii() and word.replace(".", "", 1).isdecimal() and len(word) < 8
    return float(word) if digits else _VALUES.get(word)


def ordinal(word: str) -> int | None:
    if word in ORDINALS:
        return ORDINALS.index(word) + 1
    value = number(word[:-2]) if word[0].isdigit() and word[-2:] in ("st", "nd", "rd", "th") else 0
    return int(value) if value else None


class Lexicon:
    def __init__(self, vocabulary: Vocabulary, verbs: Collection[str]) -> None:
        """`verbs` are those that the grammar spells out."""
        self.nouns, self.colours = (
            {name for head, entry in entries.items() for name in (head, *entry.also)}
            for entries in (vocabulary.nouns, vocabulary.colours)
        )
        self.heads = {name.split()[-1] for name in self.nouns}
        self.words = {word for name in self.nouns | self.colours for word in name.split()}
        self._verbs = verbs
        self._names = {name.replace(" ", ""): name for name in sorted(self.nouns)}
        self._names |= {head.replace(" ", ""): head for head in vocabulary.nouns}
        self.cost = lru_cache(20_000)(self._cost)

    def singular(self, noun: str) -> str:
        return noun if noun in self.heads else wordnet.singular(noun)

    def named(self, said: str) -> tuple[str, bool] | None:
        """The vocabulary's name, however it was spaced, and whether it was in the plural."""
        whole, of, content = said.partition(" of ")
        *first, last = whole.split()
        for form in (last, wordnet.singular(last), last.removesuffix("s")):
            if name := self._names.get("".join((*first, form, of, content)).replace(" ", "")):
                return name, form != last
        return None

    def _cost(self, kind: str, word: str) -> float | None:
        if kind in ("number", "ordinal"):
            return None if (number if kind == "number" else ordinal)(word) is None else 0.0
        if kind in ("any", "word"):
            return None if kind == "any" and word in GUARDED else 0.0
        if word in FUNCTION_WORDS or number(word) is not None or ordinal(word):
            return None
        if " " in word:  # One of the vocabulary's names.
            return 0.0 if kind == "noun" else 0.3 if kind == "modifier" else None
        cost: float | None = getattr(self, f"_{kind}")(word)
        return cost

    def _noun(self, word: str) -> float | None:
        if self.singular(word) in self.heads or self.named(word):
            return 0.0
        if word in self.colours:
            return None
        if not wordnet.is_word(word):
            return _STRANGE
        if not wordnet.weight(word, NOUN):
            return 2 * _STRANGE
        rare = wordnet.weight(word, NOUN) == 1
        return (0.4 + 0.8 * rare if wordnet.is_concrete(word) else 1.5) + self._verbal(word)

    def _colour(self, word: str) -> float | None:
        return 0.0 if word in self.colours else None

    def _adjective(self, word: str) -> float | None:
        if word in self.colours:
            return 0.0
        if wordnet.weight(word, ADJECTIVE):
            return (0.5 if wordnet.senses(word, ADJECTIVE) else 2.0) + self._verbal(word)
        return 1.2 if word.endswith(("ed", "en", "ing")) and wordnet.weight(word, VERB) else None

    def _participle(self, word: str) -> float | None:
        """Of a known verb, as in "a rinsed apple"."""
        known = any(lemma in self._verbs for lemma in wordnet.lemmas(word, VERB))
        return 0.8 if known and word.endswith("ed") else None

    def _modifier(self, word: str) -> float | None:
        as_noun = self._noun(word)
        costs = (self._adjective(word), None if as_noun is None else 0.3 + 1.3 * as_noun)
        return min((cost for cost in costs if cost is not None), default=None)

    def _verb(self, word: str) -> float | None:
        if word in self._verbs or word in self.heads | self.colours or word in self._names:
            return None
        if not wordnet.is_word(word):
            return _STRANGE + 1
        if wordnet.senses(word, VERB):
            return 2.2 - self._verbal(word)
        return _STRANGE if word.endswith("ing") and wordnet.weight(word, VERB) else None

    @staticmethod
    def _verbal(word: str) -> float:
        """The share of a word's uses in which it is a verb."""
        as_verb = wordnet.weight(word, VERB)
        return as_verb / (
            as_verb + wordnet.weight(word, NOUN) + wordnet.weight(word, ADJECTIVE) + 1
        )
