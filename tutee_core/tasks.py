"""The task language: the one form that every command takes before it runs.

A condition is literals that must all hold. Its variables may stand for anything, and a negated
literal holds when nothing matches it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from tutee_core.messages import Literal, Mark


class Kind(StrEnum):
    GOAL = "goal"
    ACTION = "action"
    SEQUENCE = "sequence"
    IF = "if"
    UNTIL = "until"
    WAIT = "wait"
    FOR_EACH = "for_each"
    GO_TO = "go_to"
    CALL = "call"
    FIND = "find"


@dataclass(frozen=True)
class Task:
    """A node of a task tree. The functions below say what each kind means."""

    kind: Kind
    name: str = ""
    literals: tuple[Literal, ...] = ()
    children: tuple[Task, ...] = ()


Condition = tuple[Literal, ...]
LIKELY = "likely"


def goal(*literals: Literal) -> Task:
    """Plan and act until these all hold."""
    return Task(Kind.GOAL, literals=literals)


def action(step: Literal) -> Task:
    """Do exactly this."""
    return Task(Kind.ACTION, literals=(step,))


def sequence(*steps: Task, label: str = "") -> Task:
    """One after another. A label lets `go_to` jump to its start."""
    return Task(Kind.SEQUENCE, label, children=steps)


def when(condition: Condition, then: Task, *otherwise: Task) -> Task:
    return Task(Kind.IF, literals=condition, children=(then, *otherwise))


def until(condition: Condition, body: Task) -> Task:
    """Repeat the body, perhaps not at all."""
    return Task(Kind.UNTIL, literals=condition, children=(body,))


def wait(*condition: Literal) -> Task:
    """Keep looking until the condition holds."""
    return Task(Kind.WAIT, literals=condition)


def for_each(variable: str, condition: Condition, body: Task) -> Task:
    """Run the body once for each value that meets the condition, even one that turns up later."""
    return Task(Kind.FOR_EACH, variable, condition, (body,))


def find(*condition: Literal, variable: str = "") -> Task:
    """Search until the condition holds. Later steps may use the variable's value.

    `likely(?x, WORD)` is no part of the condition: it names a place to look first.
    """
    return Task(Kind.FIND, variable, condition)


def go_to(label: str) -> Task:
    return Task(Kind.GO_TO, label)


def call(name: str, *methods: Task) -> Task:
    """A named task. Each method is a `when`, and the first whose condition holds is run."""
    return Task(Kind.CALL, name, children=methods)


def all_literals(task: Task) -> Iterator[Literal]:
    yield from task.literals
    for child in task.children:
        yield from all_literals(child)


@dataclass(frozen=True)
class PerformGoal:
    utterance: int
    task: Task
    spared: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    unfinished: bool = False
    rehearse: bool = False
