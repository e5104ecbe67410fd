"""The ways in which a line's tokens can be read: as they are, passed over, or repaired."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache

from tutee_core.language import sounds, wordnet
from tutee_core.language.chart import Chart, Edge, Lattice
from tutee_core.language.grammar import Grammar
from tutee_core.language.lexicon import FUNCTION_WORDS, GUARDED, Lexicon

REPAIR, LEAST_CHANCE, MOST_REPAIRS = 0.8, 0.04, 5
"""The least that a repair costs; how unlikely one may be; how many are tried for a token."""
INFLECTED = 0.7
_MOST_EDGES, _LONGEST_NAME = 100, 4
_HOMOPHONES = {"accept": "except", "than": "then", "too": "to", "won": "one", "write": "right"}
_NUMBERS = {"to": "two", "too": "two", "for": "four"}
"""Before a plural."""
_SLURRED = [
    set(group.split())
    for group in (
        "an and in on",
        "at it",
        "in it",
        "of off",
        "then the them",
        "left lift",
        "but put",
    )
]
"""No other function word is taken for another word: most are far likelier to be meant."""


class Reader:
    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._filler, self._lexicon = grammar.rules["Filler"], lexicon
        self._verbs = grammar.words("Verb", "Switch", "Power", "Own") - FUNCTION_WORDS
        self._spelt = grammar.words("Line", "Filler") | lexicon.words
        self._targets = grammar.words("Repairable", "Own") | lexicon.words | GUARDED
        self._targets |= {f"{head}s" for head in lexicon.heads}
        self._repairs = lru_cache(10_000)(self._find_repairs)

    def lattice(self, tokens: list[str], repair: bool) -> Lattice:
        edges = [list(self._readings(tokens, at, repair)) for at in range(len(tokens))]
        chart, passing = Chart([*edges, []], self._lexicon.cost), list[list[Edge]]()
        passing.append([Edge("$", len(tokens) + 1)])
        for at in reversed(range(len(tokens))):
            found = list(edges[at])
            for end, (cost, _) in chart.match(self._filler, at).items():
                found += [e._replace(cost=e.cost + cost + 0.05) for e in passing[end - at - 1]]
            cheapest = {(e.word, e.end): e for e in sorted(found, key=lambda e: -e.cost)}
            passing.insert(0, sorted(cheapest.values(), key=lambda e: e.end)[:_MOST_EDGES])
        return [*passing, []]

    def _readings(self, tokens: list[str], at: int, repair: bool) -> Iterator[Edge]:
        word = tokens[at]
        two_colours = at > 0 and self._lexicon.colours.issuperset(tokens[at - 1 : at + 1])
        yield Edge(word, at + 1, 3.0 * two_colours)
        yield from self._names(tokens, at)
        if word == "'s":
            yield Edge("is", at + 1)
        if word not in self._verbs and word not in FUNCTION_WORDS:
            for plain in self._verbs.intersection(wordnet.lemmas(word, wordnet.VERB)):
                yield Edge(plain, at + 1, INFLECTED)
        if repair and word in _HOMOPHONES:
            yield Edge(_HOMOPHONES[word], at + 1, REPAIR)
        if repair and word in _NUMBERS and any(t.endswith("s") for t in tokens[at + 1 : at + 3]):
            yield Edge(_NUMBERS[word], at + 1, REPAIR)
        if not repair or word in GUARDED - {"but"} or not word.isalpha():
            return
        for meant, cost, doubtful in self._repairs(word):
            yield Edge(meant, at + 1, cost, doubtful, word)
        if at + 1 < len(tokens) and (joined := word + tokens[at + 1]) in self._targets:
            yield Edge(joined, at + 2, REPAIR)

    def _names(self, tokens: list[str], at: int) -> Iterator[Edge]:
        """Those of several words, such as "toilet paper holder" and "bars of soap"."""
        if tokens[at] not in FUNCTION_WORDS:
            for end in range(at + 2, min(at + _LONGEST_NAME, len(tokens)) + 1):
                if self._lexicon.named(said := " ".join(tokens[at:end])):
                    yield Edge(said, end)

    def _find_repairs(self, word: str) -> list[tuple[str, float, bool]]:
        real = word in self._spelt or wordnet.is_word(word)
        found = sounds.alike(word, self._targets, LEAST_CHANCE)[:MOST_REPAIRS]
        nouns = {w: p for w, p in found if w in self._lexicon.heads}
        chances = list(nouns.values())
        if len(chances) > 1 and chances[1] > 0.6 * chances[0]:  # What is in view will tell.
            found = [pair for pair in found if self._lexicon.singular(pair[0]) not in nouns]
        repairs, commonness = [], math.log10(1 + sum(s.uses for s in wordnet.senses(word)))
        for meant, chance in found:
            if word in FUNCTION_WORDS and not any({word, meant} <= group for group in _SLURRED):
                continue
            other_verb = meant in self._verbs and bool(wordnet.senses(word, wordnet.VERB))
            doubtful = other_verb or (real and not sounds.sounds_the_same(word, meant))
            cost = REPAIR + 0.7 * doubtful + 1.5 * (word in self._spelt) - math.log(chance)
            repairs.append((meant, cost + doubtful * commonness, doubtful))
        return repairs

    def split(self, tokens: list[str]) -> list[str]:
        """With words that were run together, as in "thebowl", taken apart."""
        parted: list[str] = []
        for word in tokens:
            cuts = ((word[:cut], word[cut:]) for cut in range(2, min(len(word) - 1, 12)))
            strange = not (word in self._spelt or word in FUNCTION_WORDS or wordnet.is_word(word))
            halves = (pair for pair in cuts if self._targets.issuperset(pair))
            parted += next(halves, [word]) if strange else [word]
        return parted
