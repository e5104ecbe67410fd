"""How well a word names a thing, and how alike two kinds of thing are, without a camera."""

from __future__ import annotations

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from tutee_core.knowledge.certainty import PLAUSIBLE
from tutee_core.knowledge.commonsense import load_commonsense
from tutee_core.language import wordnet
from tutee_core.language.embeddings import shared_encoder
from tutee_core.messages import Thing
from tutee_core.vocabulary import Vocabulary, headwords

EXACT, LISTED, HEAD, KIND, SYNONYM = 1.0, 0.9, 0.8, 0.7, 0.6
"""Fits: its own noun; another in the vocabulary; "table" for a coffee table; "drink" for juice."""
SEEMS = 0.55
"""For a noun that the camera finds plausible, though it likes another better."""
LOOSE = 0.5
"""What is left of a fit without a compound's first word, as when a mug is taken for a tea mug."""
_RARITY = 0.05
"""The most that a listed word loses for usually meaning something else."""


def fit(word: str, thing: Thing, vocabulary: Vocabulary) -> float:
    """From 0 to 1, for a noun or an adjective."""
    if word in (thing.name, thing.noun, thing.colour):
        return EXACT
    if _squeezed(word) == _squeezed(thing.noun):  # But glasses are no glass.
        return EXACT * (word not in vocabulary.nouns or thing.noun not in vocabulary.nouns)
    if thing.colour in headwords(word, vocabulary.colours):
        return EXACT
    heads = headwords(word, vocabulary.nouns)
    if thing.noun in heads or (
        thing.noun not in vocabulary.nouns
        and set(heads) & {*headwords(thing.noun, vocabulary.nouns)}
    ):
        also = vocabulary.nouns[thing.noun].also if thing.noun in heads else ()
        return LISTED - (_RARITY * (1 - also.get(word, 1)) if isinstance(also, dict) else 0)
    if thing.noun.rpartition(" ")[2] in (word, *heads):
        return HEAD
    seems = any(one.word in (word, *heads) and one.fit >= PLAUSIBLE for one in thing.matches)
    if (known := _by_wordnet(word, thing.noun) or SEEMS * seems) or heads or " " not in word:
        return known
    return LOOSE * fit(word.partition(" ")[2], thing, vocabulary)


@lru_cache(50_000)
def likeness(noun: str, other: str) -> float:
    """From 0 to 1: the mean of Wu and Palmer's measure in WordNet and the embeddings' cosine."""
    cosine = max(float(_embedded(noun) @ _embedded(other)), 0.0)
    shares = [_shared(a, b) for a in _lineages(noun) for b in _lineages(other)]
    shares += [1.0] * serves_alike(noun, other)
    return min((max(shares, default=cosine) + cosine) / 2, 1.0)


def serves_alike(noun: str, other: str) -> bool:
    """Whether one may stand in for the other, as juice may for coffee."""
    return noun == other or not _uses(noun).isdisjoint(_uses(other))


@lru_cache(50_000)
def _by_wordnet(word: str, noun: str) -> float:
    if word in _purposes():
        return KIND * (word in _uses(noun))
    for asked in _lineages(word):
        for lineage in _lineages(noun):
            if asked[0] in lineage:
                return SYNONYM if asked[0] == lineage[0] else KIND
    return 0.0


@cache
def _purposes() -> dict[str, tuple[str, ...]]:
    listed = load_commonsense().purposes
    return {word.strip(): kinds for words, kinds in listed.items() for word in words.split(",")}


@lru_cache(10_000)
def _uses(noun: str) -> frozenset[str]:
    """One that is not listed has the purposes of what it is a kind of."""
    forms = {noun, wordnet.singular(noun)}
    listed = {word for word, kinds in _purposes().items() if not forms.isdisjoint(kinds)}
    above = {synset for lineage in _lineages(noun)[:1] for synset in lineage}
    return frozenset(listed) or frozenset(
        word
        for word, kinds in _purposes().items()
        if any(lineage[0] in above for kind in kinds for lineage in _lineages(kind)[:1])
    )


@lru_cache(10_000)
def _lineages(noun: str) -> tuple[tuple[str, ...], ...]:
    """For its two commonest senses as a household thing, the synset and all above it."""
    for form in (noun, noun.rpartition(" ")[2]):
        senses = wordnet.senses(wordnet.singular(form), wordnet.NOUN) if form else ()
        household = [sense for sense in senses if sense.topic in wordnet.MADE_OR_EATEN][:2]
        if chosen := household or senses[:1]:
            return tuple(wordnet.ancestors(sense.synset, wordnet.NOUN) for sense in chosen)
    return ()


def _shared(first: tuple[str, ...], second: tuple[str, ...]) -> float:
    return 2 * len({*first} & {*second}) / (len({*first}) + len({*second}))


@lru_cache(10_000)
def _squeezed(noun: str) -> str:
    return wordnet.singular(noun.replace(" ", ""))


@lru_cache(10_000)
def _embedded(noun: str) -> NDArray[np.float32]:
    return shared_encoder().encode([f"a {noun}"])[0]
