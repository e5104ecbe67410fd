"""Learned tasks as trees to show, and a change to one as the line that asks the dialogue for it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Literal

from pydantic import BaseModel, PositiveInt

from tutee_core.errors import refusal
from tutee_core.language.directives import directive
from tutee_core.messages import Code
from tutee_core.routines import Routine, Shelf, Step
from tutee_core.tasks import Kind
from tutee_core.teaching import telling
from tutee_core.teaching.index import Index

# The task comes first and ends at a comma, so that no word of its name is taken for the line's own.
_LINES = {
    "rename": "in {task}, change the name to {words}",
    "change": "in {task}, change step {step} to {words}",
    "before": "in {task}, before step {step}, {words}",
    "after": "in {task}, after step {step}, {words}",
    "delete": "in {task}, delete step {step}",
    "forget": "forget how to {task}",
}
_OPENINGS = {Kind.IF: "if", Kind.UNTIL: "until", Kind.FOR_EACH: "for"}
Tree = dict[str, object]


class Edit(BaseModel):
    revision: int
    heading: str
    act: Literal["rename", "change", "before", "after", "delete", "forget"]
    step: PositiveInt = 1
    words: str = ""


class Tasks:
    def __init__(self, shelf: Shelf) -> None:
        self.revision, self._index = shelf.revision, Index(shelf.routines)
        self._routines = {routine.heading: routine for routine in shelf.routines}

    def trees(self) -> list[Tree]:
        return [self._tree(routine) for _, routine in sorted(self._routines.items())]

    def line_for(self, edit: Edit) -> str:
        """One that would be read as anything else is refused, since that might move the robot."""
        if edit.revision != self.revision or edit.heading not in self._routines:
            raise refusal(Code.STALE, "the tasks have changed meanwhile, so look at them again")
        name = telling.name(self._routines[edit.heading])
        line = _LINES[edit.act].format(task=name, step=edit.step, words=edit.words.strip())
        if directive(line).act != edit.act:
            what = "a name" if edit.act == "rename" else 'a step, such as "pick up the ball"'
            raise refusal(Code.NOT_UNDERSTOOD, f'I cannot read "{edit.words:.60}" as {what}')
        return line

    def _tree(self, routine: Routine) -> Tree:
        """Steps are numbered on through the methods, as the dialogue does."""
        names, numbers = telling.names_for(routine.heading), count(1)
        methods = [
            {
                "when": telling.filled(method.when, names),
                "steps": [
                    {"number": next(numbers), "words": telling.told(step, names), "parts": parts}
                    for step in method.steps
                    for parts in [list(self._parts(step, names))]
                ],
            }
            for method in routine.methods
        ]
        return {"heading": routine.heading, "name": telling.name(routine), "methods": methods}

    def _parts(self, step: Step, names: telling.Names) -> Iterator[Tree]:
        """A plain step has one part, which may call another task. An "if" may have two."""
        if step.kind not in _OPENINGS:
            call = self._index.match(step.words) if step.kind == Kind.GOAL else None
            yield {"text": telling.told(step, names), "calls": call and call.routine.heading}
            return
        opening = f"{_OPENINGS[step.kind]} {telling.filled(step.words, names)}"
        for text, steps in ((opening, step.steps), ("otherwise", step.otherwise)):
            if steps:
                inner = telling.names_within(step, names)
                yield {"text": text, "parts": [p for s in steps for p in self._parts(s, inner)]}
