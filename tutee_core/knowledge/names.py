"""Whether a name that was written down is one that someone is asking about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tutee_core.vocabulary import Vocabulary, headwords

_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
_IRREGULAR = {"children": "child", "dice": "die", "mice": "mouse", "people": "person"}
_TURNED = {"my": "your", "our": "your", "your": "my", "me": "you", "us": "you", "you": "me"}


@dataclass(frozen=True)
class Name:
    """In the vocabulary's own words where it has any, so that "violet cups" is "purple mug"."""

    kinds: frozenset[str]
    """Whatever its noun may stand for."""
    details: frozenset[str]

    @classmethod
    def read(cls, text: str, vocabulary: Vocabulary) -> Name:
        before, after = _around_of(text)
        for start in range(len(before)):  # The longest noun wins: "coffee mug" is no coffee.
            forms = _singulars(" ".join(before[start:]))
            if kinds := {head for form in forms for head in headwords(form, vocabulary.nouns)}:
                return cls(frozenset(kinds), _details([*before[:start], *after], vocabulary))
        noun = before.pop() if before else ""
        return cls(_singulars(noun), _details([*before, *after], vocabulary))

    def is_a(self, asked: Name) -> bool:
        return bool(self.kinds & asked.kinds) and asked.details <= self.details


def be(name: str) -> str:
    """The "is" or "are" that follows a name."""
    noun = "".join(_around_of(name)[0][-1:])
    plural = noun in _IRREGULAR or (noun.endswith("s") and not noun.endswith(("ss", "us", "is")))
    return "are" if plural else "is"


def turned_around(text: str) -> str:
    """The user's words as the robot says them, with "your" for "my"."""
    return " ".join(_TURNED.get(word.casefold(), word) for word in text.split())


def _around_of(text: str) -> tuple[list[str], list[str]]:
    """In "box of tissues", the noun comes before the "of"."""
    before, _, after = text.casefold().partition(" of ")
    return before.split(), after.split()


def _singulars(noun: str) -> frozenset[str]:
    """Some are not words, but those match nothing."""
    stems = (noun.removesuffix(end) + new for end, new in _ENDINGS if noun.endswith(end))
    return frozenset({noun, _IRREGULAR.get(noun, noun), *stems})


def _details(words: Sequence[str], vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset((*headwords(word, vocabulary.colours), word)[0] for word in words)
