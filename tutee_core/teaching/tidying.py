"""Tells the steps that only clear up after the robot, which no undo should take back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tutee_core.messages import Literal
from tutee_core.tasks import Task, all_literals


class Tidying:
    """`tidies` are the description's: for an action that is done as a means, its opposite."""

    def __init__(self, tidies: Mapping[str, str]) -> None:
        self._tidies, self._due = tidies, set[Literal]()

    def without(self, steps: Sequence[Literal], task: Task) -> list[Literal]:
        """Without the closing of a drawer that an earlier task opened only to look inside."""
        names = {*self._tidies, *self._tidies.values()}
        meant = {one.args for one in all_literals(task) if one.name in names}
        due = {step for step in self._due if step.args not in meant}
        kept = [step for step in steps if step not in due]
        for step in steps:
            due.discard(step)
            if step.name in self._tidies and step.args not in meant:
                due.add(Literal(self._tidies[step.name], step.args))
        self._due = due
        return kept
