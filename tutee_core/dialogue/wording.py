"""How the robot puts objects and outcomes into words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tutee_core import geometry
from tutee_core.dialogue.references import in_order
from tutee_core.language.intents import Phrase
from tutee_core.messages import Belief, Code, Literal, Outcome, Status, Thing

HELP = (
    "I can pick things up, put them in, on or beside other things, and stack them."
    ' Try "put the red block in the bowl" or "what do you see?". Say "stop" to stop me.'
)
RELATIONS = {
    "in": "in",
    "on": "on",
    "beside": "next to",
    "left": "to the left of",
    "right": "to the right of",
    "front": "in front of",
    "behind": "behind",
}
_NUMBERS = "no one two three four five six seven eight nine ten".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth".split()


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def counted(name: str, count: int) -> str:
    if count == 1:
        return f"{'an' if name[:1] in 'aeiou' else 'a'} {name}"
    return f"{number(count)} {name}{'es' if name.endswith(('s', 'x', 'sh', 'ch')) else 's'}"


def inventory(things: Sequence[Thing]) -> str:
    return listing([counted(*entry) for entry in Counter(thing.name for thing in things).items()])


def the(things: Sequence[Thing]) -> str:
    names = Counter(thing.name for thing in things).items()
    return listing([f"the {name if count == 1 else counted(name, count)}" for name, count in names])


def are(things: Sequence[Thing]) -> str:
    return f"{the(things)} {'is' if len(things) == 1 else 'are'}"


def missing(phrase: Phrase) -> str:
    """The phrase as it reads after "I don't see"."""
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


def choices(things: Sequence[Thing], belief: Belief) -> str:
    """Tell the options apart by name, by what they rest on, or by where they stand."""
    listed = in_order(things)
    for labels in (
        [f"the {thing.name}" for thing in listed],
        [f"the one {resting(thing, belief) or 'on the table'}" for thing in listed],
    ):
        if len(set(labels)) == len(labels):
            return listing(labels, "or")
    ends = (geometry.centre(listed[0].shape) - geometry.centre(listed[-1].shape)) * (1, 2)
    start, end = ("left", "right") if abs(ends[1]) >= abs(ends[0]) else ("front", "back")
    if abs(ends).max() < 0.02:
        start, end = "top", "bottom"
    if len(listed) > 3:
        return f"the {listing([*_ORDINALS[: len(listed)]], 'or')} from the {start}"
    places = [start, "middle", end] if len(listed) == 3 else [start, end]
    return listing([f"the {place} one" for place in places], "or")


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?')) else '.'}"


def burden(steps: Sequence[Literal]) -> str:
    """What to add to a setback, when the last step left something in the hand."""
    return (
        f" I picked up the {steps[-1].args[0]}, and have not put it down."
        if steps and steps[-1].name == "pick"
        else ""
    )


def setback(outcome: Outcome) -> str:
    openings = {
        Status.REFUSED: "I can't do that: ",
        Status.FAILED: "I couldn't finish: ",
        Status.NOT_UNDERSTOOD: "Sorry, ",
    }
    if outcome.code in (Code.NOT_FOUND, Code.DRY_RUN):
        return sentence(outcome.reason)
    if outcome.code == Code.HALTED:
        return sentence(f"I cannot move: {outcome.reason}")
    if outcome.code == Code.UNCONFIRMED:
        advice = 'Use the emergency stop if need be. I will send nothing until you say "resume".'
        return f"{sentence(outcome.reason)} {advice}"
    return (
        "Stopped."
        if outcome.status == Status.STOPPED
        else sentence(openings[outcome.status] + outcome.reason)
    )
