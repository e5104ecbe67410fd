"""Tries the quick ways to a plan first, and the thorough ones when those fail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tutee_core.messages import Literal
from tutee_core.planning.effects import Effects
from tutee_core.planning.encoding import Atom, atom_of
from tutee_core.planning.legs import Legs
from tutee_core.planning.ordering import ordered
from tutee_core.planning.problem import MAX_STEPS, Circle, Problem
from tutee_core.planning.program import Breach
from tutee_core.planning.reach import reach
from tutee_core.planning.scene import Scene
from tutee_core.planning.solver import Solver
from tutee_core.planning.terms import EQUAL, bind

GLANCE = 4
"""The steps that it searches before it asks whether the goal can be reached at all."""
TASK = 2
"""The most literals in a task that a joint plan is compared with."""
PATIENCE = 15_000
"""The solver's conflicts, after which a thorough search gives up."""
Steps = Sequence[Atom]


class Strategy:
    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._parts: dict[tuple[tuple[Literal, ...], Steps], Steps | None] = {}

    def plan(self, problem: Problem, before: Steps = ()) -> Steps | None:
        """`before` are the steps that led to the problem's scene."""
        if problem.plainly_met():
            return ()
        found = [*self._in_turn(problem, before)]
        tidy = bool(found) and _tidy(problem, min(found, key=len))
        if not tidy and (joint := _search(problem, modest=bool(found))) is not None:
            found.append(joint)
        return min(found, key=len, default=None)

    def _in_turn(self, problem: Problem, before: Steps) -> Iterator[Steps]:
        """The plans for two tasks one after the other, which a joint plan has to beat."""
        goal, scene = problem.asked, problem.scene
        for cut in range(max(1, len(goal) - TASK), min(len(goal), TASK + 1)):
            if (first := self._part(problem, scene, goal[:cut], before)) is not None:
                effect = self._effects.of(first, scene)
                then = scene.changed(effect.ended, effect.begun)
                second = self._part(problem, then, goal[cut:], (*before, *first))
                if second is not None and self._effects.of(second, then, goal).reaches_goal:
                    yield (*first, *second)

    def _part(
        self, whole: Problem, scene: Scene, goal: tuple[Literal, ...], before: Steps
    ) -> Steps | None:
        if (key := (goal, before)) not in self._parts:
            self._parts[key] = self.plan(Problem(whole.levels, scene, goal, whole.watch), before)
        return self._parts[key]


def _search(problem: Problem, modest: bool) -> Steps | None:
    """A `modest` search only tries to improve on a plan that there is."""
    searched = 0
    for circle in problem.circles():
        solver = circle.solver if not searched and len(problem.goal) == 1 else None
        if solver and (found := solver.shortest(problem.goal, solver.start, GLANCE)):
            return found[0].steps
        if not circle.reach.lost and searched < 2:
            if (steps := _quickly(circle)) is not None or modest:
                return steps
            if problem.contradictory:
                return None
            if (steps := _thoroughly(circle)) is not None:
                return steps
            searched += 1
    return None


def _quickly(circle: Circle) -> Steps | None:
    problem, solver = circle.problem, circle.solver
    if len(problem.goal) == 1:
        if found := solver.shortest(problem.goal, solver.start, MAX_STEPS, patience=PATIENCE):
            return found[0].steps
    elif not problem.levels.fine.domain.details:
        steps = _in_order(circle, keep=False)
        if steps is not None and _tidy(problem, steps):
            return steps
    draft = ordered(Legs(circle), problem)
    return draft and draft.steps


def _thoroughly(circle: Circle) -> Steps | None:
    goal, solver = circle.problem.goal, circle.solver
    if len(goal) == 1:
        return None
    if (steps := _in_order(circle, keep=True)) is not None:
        return steps
    found = solver.shortest(goal, solver.start, MAX_STEPS, patience=PATIENCE)
    return found[0].steps if found else None


def _in_order(circle: Circle, keep: bool) -> Steps | None:
    """A shortest plan for each literal. Those before it are restored if `keep`, or must last."""
    goal, solver, steps = circle.problem.goal, circle.solver, list[Atom]()
    state = solver.start
    for count in range(1, len(goal) + 1):
        found = solver.shortest(
            goal[0 if keep else count - 1 : count], state, MAX_STEPS, patience=PATIENCE
        )
        if found and not keep:
            found = solver.shortest(goal[:count], state, len(found[0].steps))
        if not found:
            return None
        steps, state = [*steps, *found[0].steps], found[0].fluents
    return tuple(steps)


def _tidy(problem: Problem, steps: Steps) -> bool:
    """Whether it has no details to save on, and makes nothing true that was so before."""
    domain, made = problem.levels.fine.domain, list[Atom]()
    for step in steps:
        action = domain.actions[step[0]]
        values = dict(zip(action.head.args, step[1:], strict=True))
        effects = [bind(law.head, values) for law in action.causes if not law.head.negated]
        made += map(atom_of, [one for one in effects if one in problem.goal] or effects)
    repeats = len(set(made)) < len(made) or not problem.scene.facts.isdisjoint(made)
    return not steps or not (domain.details or repeats)


def excuse(problem: Problem) -> Breach | None:
    """The lasting condition that the shortest would-be plan breaks.

    What could be otherwise, such as a lock, comes before what could not, such as a missing switch.
    """
    circles, levels = list(problem.circles()), problem.levels
    if not (lost := circles[-1].reach.lost[:1]) and problem.contradictory:
        return None
    goal, statics = lost or problem.goal, {EQUAL, *levels.fine.statics}
    tries = (problem.wide, levels.lasting), (circles[0], statics), (problem.wide, statics)
    limit, patience = (MAX_STEPS, PATIENCE) if lost else (MAX_STEPS // 2, PATIENCE // 10)
    for circle, waived in tries if lost else tries[:2]:
        rules = levels.rules(goal, waived)
        if waived and not reach(rules, circle.facts, goal, problem.watch).lost:
            solver = Solver(rules, circle.facts, problem.watch)
            found = solver.shortest(goal, solver.start, limit, patience=patience)
            if found and found[0].breaches:
                return found[0].breaches[0]
    return None
