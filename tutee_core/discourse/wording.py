"""How the robot puts objects and outcomes into words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tutee_core import geometry
from tutee_core.discourse.references import axis
from tutee_core.knowledge.ownership import in_reply, owner
from tutee_core.language.intents import Phrase
from tutee_core.language.prose import counted, listing
from tutee_core.messages import Belief, Literal, Thing

_LISTED = 4
"""The most options that are described one by one."""


def inventory(things: Sequence[Thing]) -> str:
    return listing([counted(*entry) for entry in Counter(thing.name for thing in things).items()])


def the(things: Sequence[Thing]) -> str:
    names = Counter(thing.name for thing in things).items()
    return listing([f"the {name if count == 1 else counted(name, count)}" for name, count in names])


def are(things: Sequence[Thing]) -> str:
    return f"{the(things)} {'is' if len(things) == 1 else 'are'}"


def missing(phrase: Phrase) -> str:
    """The phrase as it reads after "I don't see"."""
    if owner(phrase.noun) or phrase.text.partition(" ")[0].endswith("'s"):
        return in_reply(phrase.text)
    words = phrase.text.split()
    while words and words[0] in (
        "the",
        "a",
        "an",
        "all",
        "of",
        "any",
        "every",
        "each",
        "both",
        "some",
        "my",
    ):
        words.pop(0)
    text = " ".join(words)
    if not text or text.startswith(("anything", "something", "everything")):
        return " ".join(["anything", *words[1:]])
    return f"any {text}" if phrase.determiner == "all" or text.endswith("s") else counted(text, 1)


def in_hand(belief: Belief) -> tuple[str, list[Thing]]:
    """The answer to "what are you holding?", and the thing that it is about."""
    held = belief.find(belief.held)
    return (f"I am holding the {held.name}.", [held]) if held else ("My hand is empty.", [])


def resting(thing: Thing, belief: Belief) -> str:
    """As in "in the blue bowl". Empty for something that stands on the table."""
    if thing.id == belief.held:
        return "in my hand"
    if (support := belief.find(belief.support(thing.id))) is None:
        return ""
    where, outer = (
        f"{geometry.preposition(support.shape)} the {support.name}",
        belief.find(belief.support(support.id)),
    )
    return (
        f"{where}, {resting(support, belief)}" if outer and geometry.roomy(outer.shape) else where
    )


def whereabouts(thing: Thing, belief: Belief) -> str:
    y = geometry.centre(thing.shape)[1]
    side = "straight ahead of me" if abs(y) < 0.07 else f"to my {'left' if y > 0 else 'right'}"
    return resting(thing, belief) or f"on the table, {side}"


def name(phrase: Phrase) -> str:
    return " ".join(
        [*phrase.adjectives, phrase.noun.removeprefix(owner(phrase.noun)).strip() or "one"]
    )


def plainly(phrase: Phrase) -> str:
    """Without what it is said to be on or near."""
    determiner = {"all": "every", "any": "a"}.get(phrase.determiner, "the")
    return " ".join(filter(None, [determiner, phrase.rank, name(phrase)]))


def distinctions(things: Sequence[Thing], belief: Belief) -> list[str]:
    """A label for each, by an attribute in which they all differ. Empty when there is none."""
    tall = max(things, key=_height)
    sizes = len(things) == 2 and _height(tall) > 1.5 * min(map(_height, things))
    for labels in (
        [f"the {thing.name}" for thing in things],
        [f"the one {resting(thing, belief) or 'on the table'}" for thing in things],
        [f"the {'tall' if sizes and thing is tall else 'short'} one" for thing in things],
    ):
        if len(set(labels)) == len(labels) <= _LISTED:
            return labels
    return []


def ends(things: Sequence[Thing]) -> tuple[str, str]:
    """The sides that `in_order` runs from and to."""
    return {"left": ("left", "right"), "near": ("front", "back"), "top": ("top", "bottom")}[
        axis(things)
    ]


def _height(thing: Thing) -> float:
    return thing.shape.top - thing.shape.bottom


def burden(steps: Sequence[Literal]) -> str:
    """What to add to a setback, when the last step left something in the hand."""
    return (
        f"I picked up the {steps[-1].args[0]}, and have not put it down."
        if steps and steps[-1].name == "pick"
        else ""
    )
