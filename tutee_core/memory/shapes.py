"""Which routines may be stored: those that a message and a task file can both carry unchanged."""

from __future__ import annotations

from collections.abc import Sequence

from tutee_core.routines import Routine, Step
from tutee_core.tasks import Kind

MAX_DEPTH, MAX_STEPS = 50, 5000
TOO_LARGE = f"a task may be {MAX_DEPTH} deep and have {MAX_STEPS:,} steps"
PARTS: dict[Kind, tuple[str, ...]] = {
    Kind.GOAL: (),
    Kind.ACTION: (),
    Kind.IF: ("steps", "otherwise"),
    Kind.UNTIL: ("steps",),
    Kind.WAIT: (),
    Kind.FOR_EACH: ("name", "steps"),
}
"""What each kind of step has besides its words."""


def flaw(routine: Routine) -> str:
    """Why it cannot be stored; empty if it can. What its words mean is not looked at."""
    if not routine.heading.strip():
        return "a task needs a heading"
    texts = [routine.heading, *routine.also, *routine.makes, *(one.when for one in routine.methods)]
    level: Sequence[Step] = [step for method in routine.methods for step in method.steps]
    depth = count = 0
    while level:
        depth, count = depth + 1, count + len(level)
        if depth > MAX_DEPTH or count > MAX_STEPS:
            return TOO_LARGE
        if reason := next(filter(None, map(_misshapen, level)), ""):
            return reason
        texts += [step.words + step.name for step in level]
        level = [inner for step in level for inner in (*step.steps, *step.otherwise)]
    whole = "".join(texts)
    if "\0" in whole or whole.encode(errors="replace").decode() != whole:
        return "it has a character that is not text"
    return ""


def _misshapen(step: Step) -> str:
    if step.kind not in PARTS:
        return f"'{step.kind}' is not one of {', '.join(PARTS)}"
    for part in ("name", "steps", "otherwise"):
        if getattr(step, part) and part not in PARTS[step.kind]:
            return f"a step of kind '{step.kind}' has no '{part}'"
    return ""
