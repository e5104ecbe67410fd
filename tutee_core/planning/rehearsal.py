"""Runs a controller in the imagination, to learn which goals and actions it will come to."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress

from tutee_core.errors import RequestError
from tutee_core.messages import Literal
from tutee_core.planning import controller
from tutee_core.tasks import Condition

MOST_STAGES = 100
Stage = Condition | Literal
"""A goal, or an action that is to be done as it is."""
Foresee = Callable[[Stage, Collection[Literal]], Collection[Literal]]


class _UnknownError(Exception):
    """What comes next depends on something that only the real world can tell."""


class _Imagined:
    """A stage is played out only once a later test needs its result."""

    def __init__(self, facts: Callable[[], Collection[Literal]], foresee: Foresee) -> None:
        self._first, self._foresee, self._played = facts, foresee, 0
        self._facts: Collection[Literal] | None = None
        self.stages: list[Stage] = []

    def facts(self) -> Collection[Literal]:
        facts = self._first() if self._facts is None else self._facts
        for stage in self.stages[self._played :]:
            facts = self._foresee(stage, facts)
        self._facts, self._played = facts, len(self.stages)
        return facts

    def achieve(self, goal: Stage) -> None:
        if len(self.stages) == MOST_STAGES:
            raise _UnknownError
        self.stages.append(goal)

    def act(self, step: Literal) -> None:
        self.achieve(step)

    def search(self, condition: Condition) -> None:
        if not controller.holds(condition, self.facts()):
            raise _UnknownError

    def pause(self) -> None:
        raise _UnknownError


def rehearse(
    automaton: controller.Controller, facts: Callable[[], Collection[Literal]], foresee: Foresee
) -> tuple[list[Stage], bool]:
    """The stages as far as they can be foreseen, and whether that is to the end."""
    world = _Imagined(facts, foresee)
    with suppress(_UnknownError, RequestError):
        controller.run(automaton, world)
        return world.stages, True
    return world.stages, False
