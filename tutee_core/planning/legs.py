"""Coarse plans for single goals, and the refinement of their steps. Each is solved only once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from tutee_core.planning.encoding import Atom, atom_of
from tutee_core.planning.helpers import CHOICES
from tutee_core.planning.problem import MAX_STEPS, Circle
from tutee_core.planning.program import Answer
from tutee_core.planning.solver import Solver

SHORT = 8
"""The steps within which a refinement is looked for among its own objects alone."""
State = frozenset[Atom]
Target = Atom | int
"""A coarse step to take, or the index of a goal to reach."""


class Leg(NamedTuple):
    steps: tuple[Atom, ...]
    avoided: int
    """How often they do what the description says to avoid."""
    state: State


class Outlook(NamedTuple):
    """A goal's coarse plans: their length, and what can be done next."""

    length: int
    targets: tuple[Target, ...] = ()


class Legs:
    def __init__(self, circle: Circle) -> None:
        self._circle, self._problem, self.goal = circle, circle.problem, circle.problem.goal
        self.start, self._coarse_domain = circle.solver.start, circle.problem.levels.coarse.domain
        self._bits = {one: 1 << i for i, one in enumerate(sorted(circle.objects))}
        self._facts: dict[Atom, tuple[int, list[tuple[int, int]]]] = {}
        self._always = self._mask(circle.problem.scene.constants)
        fixed = (fact for fact in circle.facts if fact[0] in circle.problem.levels.fine.statics)
        self._fixed = [pull for fact in fixed for pull in self._about(fact)[1]]
        self._needs = [self._mask(objects) for objects in circle.needs]
        self._states: dict[State, tuple[Outlook, ...] | None] = {}
        self._outlooks: dict[tuple[int, State], Outlook | None] = {}
        self._answers: dict[tuple[Target, int, State], Answer | None] = {}

    def outlooks(self, state: State) -> tuple[Outlook, ...] | None:
        """One for each goal. None if any has no coarse plan."""
        if state not in self._states:
            each = (self._outlook(index, state) for index in range(len(self.goal)))
            found = tuple(filter(None, takewhile(bool, each)))
            self._states[state] = found if len(found) == len(self.goal) else None
        return self._states[state]

    def _outlook(self, index: int, state: State) -> Outlook | None:
        """What the robot holds for other goals is ignored."""
        literal, details = self.goal[index], self._coarse_domain.details
        if literal.name in self._problem.rules.fluents:
            if (atom_of(literal) in state) != literal.negated:
                return Outlook(0)
            if literal.name in details:
                return Outlook(1, (index,))
        if literal.name in details:
            leg = self.take(index, state)
            return leg and Outlook(min(len(leg.steps), 1), (index,) * bool(leg.steps))
        objects, seen = self._zoom(self._needs[index], state, robot=False)
        key = index, frozenset(fact for fact in seen if fact[0] not in details)
        if key not in self._outlooks:
            plans = self._coarse.shortest(
                [literal], key[1], MAX_STEPS, objects=self._names(objects)
            )
            self._outlooks[key] = _summary(index, [plan.steps for plan in plans])
        return self._outlooks[key]

    def sensible(self, targets: Collection[Target], state: State) -> Collection[Target]:
        """While it has a use for what it holds, those that do not make it put that down."""
        steps = [target for target in targets if not isinstance(target, int)]
        hindered = {
            step: fact[1:]
            for fact in state
            for step in steps
            if (step[0], fact[0]) in self._problem.levels.hindrances
        }
        held = {one for objects in hindered.values() for one in objects}
        if all(step in hindered or held.isdisjoint(step[1:]) for step in steps):
            return targets
        return [target for target in targets if target not in hindered]

    def take(self, target: Target, state: State) -> Leg | None:
        """The shortest way, with all details, to take a coarse step or to reach a goal."""
        named = self._needs[target] if isinstance(target, int) else self._mask(target[1:])
        everything = (1 << len(self._bits)) - 1
        for asked, limit in ((named, SHORT), (everything, MAX_STEPS)):
            objects, seen = self._zoom(asked, state, robot=True)
            if (key := (target, objects, seen)) not in self._answers:
                self._answers[key] = self._solve(target, objects, seen, limit)
            if answer := self._answers[key]:
                avoided = answer.cost[-1] if answer.cost else 0
                return Leg(answer.steps, avoided, state - seen | answer.fluents)
        return None

    @cached_property
    def _coarse(self) -> Solver:
        problem, details = self._problem, self._coarse_domain.details
        rules = problem.levels.rules([g for g in self.goal if g.name not in details], coarse=True)
        facts = self._circle.facts | self._circle.solver.possible
        return Solver(rules, facts, problem.watch, CHOICES, self._circle.reach.stuck)

    def _solve(self, target: Target, objects: int, state: State, limit: int) -> Answer | None:
        goal, last = ([self.goal[target]], None) if isinstance(target, int) else ([], target)
        names = self._names(objects)
        found = self._circle.solver.shortest(goal, state, limit, last=last, objects=names)
        return found[0] if found else None

    def _zoom(self, objects: int, state: State, robot: bool) -> tuple[int, State]:
        """Like a scene's closure, on sets of objects written as bits, with the facts among them."""
        abouts = [self._about(fact) for fact in state]
        pulls = [pull for _, pulls in abouts for pull in pulls if robot or pull[0]] + self._fixed
        objects, before = objects | self._always, -1
        while objects != before:
            before = objects
            for given, pulled in pulls:
                if given & objects == given:
                    objects |= pulled
        pairs = zip(state, abouts, strict=True)
        return objects, frozenset(fact for fact, (mask, _) in pairs if mask & objects == mask)

    def _about(self, fact: Atom) -> tuple[int, list[tuple[int, int]]]:
        if (known := self._facts.get(fact)) is None:
            pulls = self._problem.scene.pulls(fact, self._problem.levels.changes)
            masks = {(self._mask(given), self._mask(pulled)) for given, pulled in pulls}
            known = self._facts[fact] = self._mask(fact[1:]), list(masks)
        return known

    def _mask(self, objects: Iterable[str]) -> int:
        return sum({self._bits[one] for one in objects})

    def _names(self, mask: int) -> set[str]:
        return {one for one, bit in self._bits.items() if bit & mask}


def _summary(index: int, plans: list[tuple[Atom, ...]]) -> Outlook | None:
    if not plans or not plans[0]:
        return Outlook(0) if plans else None
    firsts = dict.fromkeys(plan[0] for plan in plans)
    # Where plans differ only in how they begin, as in where to put something down, the details
    # should decide. Refining what they go on to lets them.
    seconds = Counter[Target](plan[1] if plan[1:] else index for plan in plans)
    shared = [one for one, count in seconds.items() if count > 1 and len(firsts) > 1]
    return Outlook(len(plans[0]), (*shared, *firsts))
