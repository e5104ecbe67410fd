"""Chooses the order in which to take several goals' coarse steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tutee_core.clock import Interrupt
from tutee_core.planning.encoding import Atom
from tutee_core.planning.legs import Leg, Legs, Outlook, State
from tutee_core.planning.problem import Problem

EFFORT = 1200
"""Partial plans kept at each depth, times the number of goals squared."""
NARROWEST = 4
SETBACK = 10
"""The coarse steps that it goes on for without coming any nearer to the goal."""
STEP_COST = 2.0
"""A guess at the steps that refine a coarse one, until there is a plan to measure that on."""


class Draft(NamedTuple):
    """A plan so far."""

    steps: tuple[Atom, ...]
    avoided: int
    state: State
    outlooks: tuple[Outlook, ...]

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.steps), self.avoided

    @property
    def left(self) -> int:
        return sum(outlook.length for outlook in self.outlooks)


def ordered(legs: Legs, problem: Problem) -> Draft | None:
    """The best plan that it finds. That which keeps to the goals' own order wins a tie."""
    start = _after(legs, Draft((), 0, legs.start, ()), Leg((), 0, legs.start))
    if start is None or not start.left:
        return start
    if (first := _one_by_one(legs, start)) is None and problem.contradictory:
        return None
    return _interleaved(legs, start, first, problem.watch)


def _one_by_one(legs: Legs, start: Draft) -> Draft | None:
    """A goal that undoes an earlier one is moved in front of it."""
    order, tried = list(range(len(legs.goal))), set[tuple[int, ...]]()
    while tuple(order) not in tried and len(tried) <= 2 * len(order):
        tried.add(tuple(order))
        draft = start
        for place, index in enumerate(order):
            if (done := _finish(legs, draft, index)) is None:
                order.insert(0, order.pop(place))
                break
            draft = done
            if undone := [at for at in range(place) if draft.outlooks[order[at]].length]:
                order.insert(undone[0], order.pop(place))
                break
        else:
            return draft
    return None


def _finish(legs: Legs, draft: Draft, index: int) -> Draft | None:
    for _ in range(2 * draft.outlooks[index].length):
        if not draft.outlooks[index].length:
            break
        options = _advances(legs, draft, draft.outlooks[index])
        best = min(options, key=lambda one: (one.outlooks[index].length, one.cost), default=None)
        if best is None:
            return None
        draft = best
    return None if draft.outlooks[index].length else draft


def _interleaved(legs: Legs, start: Draft, best: Draft | None, watch: Interrupt) -> Draft | None:
    """A beam search, in which each move is the next coarse step of any goal."""
    width = max(NARROWEST, EFFORT // len(legs.goal) ** 2)
    weight = len(best.steps) / start.left if best else STEP_COST
    layer, costs = [start], {start.state: start.cost}
    nearest, stalled = start.left, 0
    while layer and stalled < SETBACK:
        found: dict[State, Draft] = {}
        for draft in layer:
            watch()
            for after in _advances(legs, draft, *draft.outlooks):
                least = len(after.steps) + max(outlook.length for outlook in after.outlooks)
                known = costs.get(after.state)
                if (known and known <= after.cost) or (
                    best and best.cost <= (least, after.avoided)
                ):
                    continue
                costs[after.state] = after.cost
                if after.left:
                    found[after.state] = after
                else:
                    best = after
        ranked = sorted(found.values(), key=lambda d: (len(d.steps) + weight * d.left, d.avoided))
        layer = ranked[:width]
        left = min((draft.left for draft in layer), default=0)
        nearest, stalled = (left, 0) if left < nearest else (nearest, stalled + 1)
    return best


def _advances(legs: Legs, draft: Draft, *outlooks: Outlook) -> Iterator[Draft]:
    targets = dict.fromkeys(target for outlook in outlooks for target in outlook.targets)
    for target in legs.sensible(targets, draft.state):
        if (leg := legs.take(target, draft.state)) and (after := _after(legs, draft, leg)):
            yield after


def _after(legs: Legs, draft: Draft, leg: Leg) -> Draft | None:
    """None if the leg leaves some goal without a plan."""
    if (outlooks := legs.outlooks(leg.state)) is None:
        return None
    return Draft(draft.steps + leg.steps, draft.avoided + leg.avoided, leg.state, outlooks)
