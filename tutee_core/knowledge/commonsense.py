"""Where things are usually kept, and what they are for."""

from __future__ import annotations

from functools import cache

from tutee_core.files import Versioned
from tutee_core.knowledge.names import Name, be
from tutee_core.language import wordnet
from tutee_core.paths import config_dir
from tutee_core.vocabulary import Vocabulary


class Commonsense(Versioned):
    kept: dict[str, tuple[str, ...]]
    """From a place, as in "in the fridge", to the things that are kept there."""
    rooms: dict[str, tuple[str, ...]]
    """From a room to the furniture that it usually has."""
    purposes: dict[str, tuple[str, ...]]
    """From the words for a purpose to the things that serve it."""

    def usual_place(self, asked: Name, vocabulary: Vocabulary) -> str:
        """A sentence about the closest entry: "toilet paper" before "paper". Empty for none."""
        fitting = [
            (len(name.details), f"{thing.capitalize()} {be(thing)} usually kept {place}.")
            for place, things in self.kept.items()
            for thing in things
            if asked.is_a(name := Name.read(thing, vocabulary))
        ]
        return max(fitting, key=lambda entry: entry[0], default=(0, ""))[1]


@cache
def load_commonsense() -> Commonsense:
    return Commonsense.load(config_dir() / "commonsense.yaml", "commonsense")


@cache
def containers() -> set[str]:
    return {place.split()[-1] for place in load_commonsense().kept if place.startswith("in ")}


def link_to(noun: str) -> str:
    """Whether things go "in" or "on" that. Empty if its name does not tell."""
    if noun in containers():
        return "in"
    kinds = "table", "desk", "counter", "sofa", "chair", "bed", "shelf"
    return "on" * any(wordnet.is_a(noun, kind, among=1) for kind in kinds)
