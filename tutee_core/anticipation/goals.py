"""Tasks as goals over things' names, and their written form."""

from __future__ import annotations

import re

from tutee_core.messages import YOU, Literal

Goal = tuple[Literal, ...]

_LITERAL = re.compile(r"\b(not\s+)?([a-z][a-z_ -]{0,30}?)\s*\(([\w ,'-]{0,120})\)")
_ARTICLE = re.compile(r"^(?:the|an?|some|my|your) ")
_LONGEST = 400


def written(goal: Goal) -> str:
    return " and ".join(map(str, goal))


def read(text: str) -> Goal:
    """The literals in a text, whether or not any domain has them."""
    found = _LITERAL.findall(re.sub(r"\)\s*and\b", "),", text[:_LONGEST].lower()))
    return tuple(
        Literal(
            re.sub("[ -]+", "_", name), tuple(filter(None, map(_name, args.split(",")))), bool(no)
        )
        for no, name, args in found
    )


def names(goal: Goal) -> list[str]:
    """Of what it is about, apart from the user."""
    return list(dict.fromkeys(arg for part in goal for arg in part.args if arg != YOU))


def _name(text: str) -> str:
    return _ARTICLE.sub("", " ".join(text.replace("_", " ").split()))
