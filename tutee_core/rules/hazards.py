"""The default rules, and the properties of things that rules speak of.

See docs/reference/hazards.md.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from tutee_core.errors import InputError
from tutee_core.files import Document, Section, Versioned, Words
from tutee_core.language import wordnet
from tutee_core.paths import config_dir
from tutee_core.rules import monitor
from tutee_core.rules.rule import Rule, parse_rule

HOUSEHOLD, NONE = "household", "none"


def _kind(word: str) -> str:
    if not wordnet.senses(word, wordnet.NOUN):
        raise ValueError(f"WordNet has no noun '{word}'; list it under 'nouns'")
    return word


class _Property(Section):
    nouns: tuple[Words, ...] = ()
    kinds: tuple[Annotated[Words, AfterValidator(_kind)], ...] = ()
    exceptions: tuple[Words, ...] = Field((), alias="except")


class _Rule(Section):
    title: Annotated[str, Field(pattern=r"\S")]
    formula: str


class _File(Versioned):
    properties: dict[Words, _Property] | None = None
    rules: tuple[_Rule, ...] | None = None


@dataclass(frozen=True)
class Hazards:
    rules: tuple[Rule, ...] = ()
    properties: dict[str, _Property] = field(default_factory=dict)

    def has(self, noun: str, word: str) -> bool | None:
        """Whether such a thing has the property. None if the word is no property."""
        return _has(noun, word, self.properties[word]) if word in self.properties else None


@cache
def load_hazards(name_or_path: str = "") -> Hazards:
    """With "none" there are no rules, but users' own can still name the shipped properties."""
    if name_or_path == NONE:
        return replace(load_hazards(), rules=())
    shipped = name_or_path in ("", HOUSEHOLD)
    document = Document(config_dir() / "hazards.yaml" if shipped else Path(name_or_path), "hazards")
    text, rules = document.parse(_File), list[Rule]()
    for word in text.properties or ():
        if not word.isalpha():
            raise document.error(("properties", word), "a property's name should be one word")
    for index, one in enumerate(text.rules or ()):
        try:
            rule = parse_rule(" ".join(one.title.split()), one.formula)
            if not shipped:
                monitor.states(rule.formula)
        except InputError as error:
            raise document.error(("rules", index, "formula"), str(error)) from None
        rules.append(replace(rule, is_default=True))
    return Hazards(tuple(rules), text.properties or {})


@lru_cache(50_000)
def _has(noun: str, word: str, listed: _Property) -> bool:
    """The longest ending of the noun that is listed decides, and failing that WordNet does."""
    words = noun.casefold().split()
    if word in words:  # A metal bowl.
        return True
    for ending in (_squeezed(" ".join(words[at:])) for at in range(len(words))):
        if ending in map(_squeezed, listed.exceptions):
            return False
        if ending in map(_squeezed, listed.nouns):
            return True
    above = {
        up for one in _meanings(" ".join(words))[:1] for up in wordnet.ancestors(one, wordnet.NOUN)
    }
    return any(not above.isdisjoint(_meanings(kind)[:2]) for kind in listed.kinds)


@lru_cache(10_000)
def _squeezed(noun: str) -> str:
    """So that "cell phones" is a cellphone. But glasses are no glass."""
    return noun if noun == "glasses" else wordnet.singular(noun.replace(" ", ""))


@lru_cache(10_000)
def _meanings(noun: str) -> tuple[str, ...]:
    """Its synsets as a household thing, the commonest first, or else its commonest of all."""
    for form in filter(None, (noun, wordnet.singular(noun), noun.rpartition(" ")[2])):
        if senses := wordnet.senses(form, wordnet.NOUN):
            household = [sense for sense in senses if sense.topic in wordnet.MADE_OR_EATEN]
            return tuple(sense.synset for sense in household or senses[:1])
    return ()
