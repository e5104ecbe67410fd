"""An endless day of talk with a robot at the shipped table, for `tutee bench soak`."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

from tutee_core.messages import Status

COLOURS = ("red", "green", "yellow")
_VERBS = ("stow", "bank", "shelve", "park", "stash", "file")
_ABSENT = ("banana", "stapler", "teapot", "hammer", "purple ball", "wallet", "torch", "apple")
_OFF_TOPIC = ("book me a flight to {} for day {}", "what is the weather in {} in {} days?")
_TOWNS = ("Oslo", "Lima", "Perth", "Accra", "Quito", "Hanoi")


@dataclass(frozen=True)
class Line:
    text: str
    ends: Status | None = Status.DONE
    """How its request should end. None leaves that open."""
    stopped: bool = False
    """The user says "stop" as the arm sets off."""


def chatter(rng: random.Random) -> Iterator[Line]:
    """Each round has every kind of episode, in a new order, and leaves the bowl empty."""
    episodes = [_errand, _lesson, _rule, _stop, _questions, _questions, _choice, _mistakes]
    while True:
        rng.shuffle(episodes)
        for episode in episodes:
            yield from episode(f"the {rng.choice(COLOURS)} block", rng)


def _errand(block: str, _: random.Random) -> Iterator[Line]:
    yield Line(f"put {block} in the bowl")
    yield Line("why did you do that?")
    yield Line("undo")


def _lesson(block: str, rng: random.Random) -> Iterator[Line]:
    verb = rng.choice(_VERBS)
    yield Line(f"to {verb} something, pick it up and then put it on the table")
    yield Line(f"how do you {verb} something?")
    yield Line(f"{verb} {block}")
    yield Line(f"forget how to {verb} something")


def _rule(block: str, _: random.Random) -> Iterator[Line]:
    yield Line(f"never touch {block}", None)
    yield Line("yes")
    yield Line("what are the rules?")
    yield Line(f"pick up {block}", Status.REFUSED)
    yield Line("remove rule 1", None)
    yield Line("yes")


def _stop(block: str, _: random.Random) -> Iterator[Line]:
    yield Line(f"pick up {block}", Status.STOPPED, stopped=True)


def _questions(block: str, _: random.Random) -> Iterator[Line]:
    yield Line("what do you see?")
    yield Line(f"where is {block}?")
    yield Line("how many blocks are there?")


def _choice(_: str, __: random.Random) -> Iterator[Line]:
    yield Line("pick up the block", None)
    yield Line("never mind", None)


def _mistakes(_: str, rng: random.Random) -> Iterator[Line]:
    yield Line(f"pick up the {rng.choice(_ABSENT)}", None)
    yield Line("never mind", None)
    yield Line(rng.choice(_OFF_TOPIC).format(rng.choice(_TOWNS), rng.randint(2, 999)), None)
