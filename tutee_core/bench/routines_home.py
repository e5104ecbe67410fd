"""The apartment as the routines find it: seen all over, as in the paper, and without mishaps."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property

from tutee_core.anticipation.goals import Goal
from tutee_core.errors import RequestError
from tutee_core.house.belief import Mind
from tutee_core.messages import Belief, Literal, Status, fact
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import Planner
from tutee_core.worlds.home.layout import load_layout
from tutee_core.worlds.home.simulator import Home


class Stage:
    """The simulated home and the robot's belief at one moment. Neither is changed afterwards."""

    def __init__(self, planner: Planner, home: Home, mind: Mind) -> None:
        self.planner, self._home, self._mind = planner, home, mind
        self.belief: Belief = mind.belief(0, 0.0)
        self._ids = {thing.name: thing.id for thing in self.belief.things}
        self._plans: dict[Goal, list[Literal] | None] = {}
        self._later: dict[Goal, Stage] = {}
        self.first = self
        """The stage at which the day began."""

    def by_id(self, literals: Iterable[Literal]) -> Goal:
        return tuple(
            replace(one, args=tuple(self._ids.get(arg, arg) for arg in one.args))
            for one in literals
        )

    def plan(self, task: Goal) -> list[Literal] | None:
        if task not in self._plans:
            self._plans[task] = None
            if all(arg in self._ids or self._is_constant(arg) for one in task for arg in one.args):
                try:
                    steps = self.planner.plan(self.by_id(task), self._mind.facts, self.belief.name)
                except RequestError:
                    return None
                self._plans[task] = steps
        return self._plans[task]

    def feasible(self, task: Goal) -> bool:
        """It is not so already, and can be planned. No routine makes a task impossible."""
        return not self.holds(task) and bool(self.first.plan(task) or self.plan(task))

    def holds(self, task: Goal) -> bool:
        return all((fact(p.name, *p.args) in self._facts) != p.negated for p in self.by_id(task))

    def after(self, task: Goal) -> Stage:
        if task not in self._later:
            self._later[task] = self.after_steps(self.plan(task) or ())
        return self._later[task]

    def after_steps(self, steps: Iterable[Literal]) -> Stage:
        """The simulator carries them out, up to the first that fails."""
        home, mind = deepcopy(self._home), copy(self._mind)
        mind.looked, mind.lost, mind.news = {}, {}, {}
        for step in steps:
            if home.act(step).status != Status.DONE:
                break
            mind.did(step)
            mind.see(home.sense())
        later = Stage(self.planner, home, mind)
        later.first = self.first
        return later

    @cached_property
    def _facts(self) -> set[Literal]:
        return self.planner.state(self._mind.facts)

    def _is_constant(self, name: str) -> bool:
        return any(name in members for members in self.planner.domain.sorts.values())


def explored() -> Stage:
    """The robot looks into every room and cupboard, shuts each again, and goes back."""
    planner = Planner(load_domain("home"))
    home, mind = Home(replace(load_layout(), slips=0.0, meddling=0.0)), Mind(planner)
    mind.see(home.sense())
    stage, seen = Stage(planner, home, mind), set[str]()
    start = next(one for one in stage.belief.facts if one.name == "in_room")
    while True:
        facts = set(stage.belief.facts)
        rooms = [one.args for one in facts if one.name == "room"]
        cupboards = [
            f.args for f in facts if f.name == "openable" and fact("fixture", *f.args) in facts
        ]
        if not (left := sorted({args[0] for args in rooms + cupboards} - seen)):
            stage = stage.after((fact("in_room", stage.belief.name(start.args[0])),))
            stage.first = stage
            return stage
        seen.add(left[0])
        stage = stage.after((fact("in_view", name := stage.belief.name(left[0])),))
        if (left[0],) in cupboards:
            stage = stage.after((Literal("open", (name,), True),))
