"""What `tutee bench faults` does to the robot, what it teaches it, and how it judges a stop."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from tutee_core.arrays import Array
from tutee_core.memory.protocol import Memory
from tutee_core.messages import NoteKind

DEADLINE = 1.0
"""Seconds of the robot's clock from a fault until the arm has to be at rest."""
STILL = 0.005
"""Radians that a joint at rest may stray."""
MOMENTS = ("moving", "moving", "moving", "asked", "idle", "question", "lesson", "write", "latched")
SCENE = [
    {"name": "red", "kind": "block", "color": "red", "at": (0.45, 0.0)},
    {"name": "green", "kind": "ball", "color": "green", "at": (0.55, 0.25)},
    {"name": "blue", "kind": "ball", "color": "blue", "at": (0.55, -0.25)},
]
_LATEST = {"moving": 3.0, "lesson": 3.0, "asked": 0.3, "write": 0.15}
"""Seconds into each moment by which the fault has come."""


@dataclass(frozen=True)
class Fault:
    node: str
    freezes: bool
    moment: str
    delay: float

    def __str__(self) -> str:
        how = "frozen" if self.freezes else "killed"
        return f"{self.node} {how} {self.delay:.2f} s into '{self.moment}'"


def faults(
    rng: random.Random, nodes: Sequence[str], moments: Sequence[str] = MOMENTS
) -> Iterator[Fault]:
    """In rounds of every node, each of which meets every moment in turn.

    The simulator is only frozen, as its death ends a run.
    """
    left: dict[str, list[str]] = {node: [] for node in nodes}
    while True:
        for node in rng.sample(nodes, len(nodes)):
            left[node] = left[node] or rng.sample(moments, len(moments))
            moment, freezes = left[node].pop(), rng.random() < 0.5 or node == "simulator"
            yield Fault(node, freezes, moment, rng.uniform(0, _LATEST.get(moment, 0.3)))


class Lore(NamedTuple):
    """Lines that teach, a question that shows whether it was learned, and its stored heading."""

    lines: tuple[str, ...]
    question: str
    answer: str
    mark: str


def made_up_words(rng: random.Random) -> Iterator[str]:
    words = ["".join(parts) for parts in product("bdgkz", "aiou", "lmnr", ("vek", "zup", "dib"))]
    while True:
        yield from rng.sample(words, len(words))


def lore(rng: random.Random, words: Iterator[str]) -> Iterator[Lore]:
    """Tasks, names and rules in turn. No rule is about anything on the table."""
    colours = ("purple", "orange", "pink", "brown", "black", "white", "yellow")
    things = [" ".join(thing) for thing in product(colours, ("mug", "bottle", "plate", "tray"))]
    while True:
        for thing in rng.sample(things, len(things)):
            verb, name = next(words), next(words)
            yield Lore(
                (f"to {verb} something, put it in the bowl",),
                f"how do you {verb} something?",
                "bowl",
                verb,
            )
            yield Lore((f"by {name} I mean the ball",), f"pick up the {name}", "green ball", name)
            yield Lore((f"never touch the {thing}", "yes"), "what are your rules?", thing, thing)


def stored(memory: Memory) -> str:
    """The headings of all tasks, names and rules."""
    notes = (note for kind in (NoteKind.ALIAS, NoteKind.RULE) for note in memory.read_notes(kind))
    headings = (routine.heading for routine in memory.read_tasks().routines)
    return "\n".join((*headings, *(note.subject for note in notes)))


class Sample(NamedTuple):
    wall: float
    stamp: float
    joints: Array


def came_to_rest(samples: Sequence[Sample]) -> Sample:
    """The first sample from which on the arm stayed where it ended."""
    joints = np.array([sample.joints for sample in samples])
    astray = np.flatnonzero(np.abs(joints - joints[-1]).max(axis=1) > STILL)
    return samples[astray[-1] + 1 if len(astray) else 0]
