"""A phrase such as "the open red box", as the thing to detect and the qualities to check."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tutee_core.errors import InputError
from tutee_core.knowledge.states import opposite
from tutee_core.language import wordnet
from tutee_core.vocabulary import Entry, headwords

MAX_LENGTH = 200
_ARTICLES = ("a", "an", "the", "some", "any", "my")


@dataclass(frozen=True)
class Wanted:
    noun: str
    qualities: tuple[tuple[str, ...], ...] = ()
    """Each is a word that was said, and then the words that it has to beat."""


def read_phrase(phrase: str, colours: dict[str, Entry]) -> Wanted:
    if len(phrase) > MAX_LENGTH:
        raise InputError(f"'{phrase[:30]}...' is longer than {MAX_LENGTH} characters")
    words = re.findall(r"[\w'-]+", phrase.lower())
    if words[:1] and words[0] in _ARTICLES:
        del words[0]
    if not words:
        raise InputError(f"the phrase '{phrase}' names nothing")
    qualities = []
    while len(words) > 1 and (rivals := _rivals(words, colours)):
        qualities.append((words.pop(0), *rivals))
    if len(words) > 3 and words[-3:-1] in (["that", "is"], ["which", "is"]) and opposite(words[-1]):
        qualities.append((words[-1], opposite(words[-1])))
        del words[-3:]
    return Wanted(" ".join(words), tuple(qualities))


def _rivals(words: list[str], colours: dict[str, Entry]) -> list[str]:
    """Of the first word. It has none if it is no quality, as in "orange juice"."""
    if len(words) == 2 and wordnet.senses("_".join(words), wordnet.NOUN):
        return []
    if heads := headwords(words[0], colours):
        return [colour for colour in colours if colour not in heads]
    return [other] if (other := opposite(words[0])) else []
