"""A learned task: the task language with words where a running task has particular things.

Words are matched to the world only as each step comes, so a task holds in any scene and on any
robot. `{name}` in them is a gap, which the heading's gap of that name fills.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tutee_core.tasks import Kind

GAP = re.compile(r"\{([a-z][a-z0-9_]*)\}")
GAP_NAMES = ("thing", "other", "third", "fourth")
"""What the robot calls the parameters that it finds itself, in order."""


@dataclass(frozen=True)
class Step:
    """`words` are a command for GOAL, and a condition for IF, UNTIL and WAIT.

    A command may ask for another learned task. For FOR_EACH they name things, each of which fills
    the gap `name` in turn. For ACTION they are a primitive's name, and after a colon its objects,
    parted by commas.
    """

    kind: Kind
    words: str
    name: str = ""
    steps: tuple[Step, ...] = ()
    otherwise: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Method:
    steps: tuple[Step, ...]
    when: str = ""


@dataclass(frozen=True)
class Routine:
    """`msgs/msg/Routine.msg` describes the fields."""

    heading: str
    methods: tuple[Method, ...]
    also: tuple[str, ...] = ()
    makes: tuple[str, ...] = ()

    @property
    def gaps(self) -> list[str]:
        return gaps(self.heading)

    def steps(self) -> Iterator[Step]:
        """Of all its methods, however deep."""
        for method in self.methods:
            yield from walk(method.steps)


@dataclass(frozen=True)
class Shelf:
    """The learned tasks as of one revision. They are left out if the caller has that revision."""

    revision: int
    routines: tuple[Routine, ...] = ()


def do(command: str) -> Step:
    return Step(Kind.GOAL, command)


def gaps(text: str) -> list[str]:
    return list(dict.fromkeys(GAP.findall(text)))


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from walk((*step.steps, *step.otherwise))


def rewritten(steps: Sequence[Step], change: Callable[[Step], str]) -> tuple[Step, ...]:
    """With other words for each step, however deep."""
    return tuple(
        replace(
            step,
            words=change(step),
            steps=rewritten(step.steps, change),
            otherwise=rewritten(step.otherwise, change),
        )
        for step in steps
    )
