"""Names that say whose a thing is, such as "my mug" and "anna's cup"."""

from __future__ import annotations

import re

from tutee_core.knowledge.names import turned_around
from tutee_core.language.prose import capitalised

_OWNER = re.compile(r"\b((?:(?:my|our|your) )?[^\W_]+ ?'s|my|your|our|his|her|their) ")


def owner(name: str) -> str:
    """Empty if it names none."""
    return found[1].replace(" 's", "'s") if (found := _OWNER.search(name)) else ""


def in_reply(name: str) -> str:
    """As the robot says it: "your mug", and "Anna's cup"."""
    is_someones = name.partition(" ")[0].endswith("'s")
    return capitalised(name) if is_someones else turned_around(name)


def is_short_for(said: str, name: str) -> bool:
    """As "my mug", "big mug" and "mug" are for "my big mug"."""
    words, full = said.split(), name.split()
    same_owner = owner(said) in ("", owner(name))
    return same_owner and words[-1:] == full[-1:] and set(words) <= set(full)
