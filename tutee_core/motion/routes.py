"""Ways from one pose of the arm to another, around whatever stands between them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, Protocol

import numpy as np
from ompl import base, geometric, util

from tutee_core.arrays import Array
from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError
from tutee_core.messages import Code, Outcome, Status
from tutee_core.motion.collision import Surroundings
from tutee_core.motion.kinematics import Kinematics

CHECK_STEP = 0.06
"""Radians between the checked poses of a sweep."""
CORNER = 0.5
"""Radians that a path may turn through within a step or two, and still be taken without a stop."""
MAX_CHECKS, ROOM = 8000, 1.5
"""How many poses a search may try, and how many radians it may stray beyond its ends."""

util.setLogLevel(util.LOG_NONE)
util.RNG.setSeed(1)


@dataclass(frozen=True)
class Query:
    start: Array
    goal: Array
    gap: float
    surroundings: Surroundings
    free: Callable[[Array], bool]
    """Whether the guard would let the arm be at these joints."""


class Objection(RequestError):
    """A router's own reason against a motion, or the guard's against the router's path."""

    def __init__(self, reason: str) -> None:
        super().__init__(Outcome(Status.FAILED, Code.BLOCKED, reason))


class Router(Protocol):
    def route(self, query: Query, interrupt: Interrupt) -> list[Array]:
        """Legs, each rows of joints that are run from rest to rest. None when there is no way."""

    def vet(
        self, path: Array, gap: float, surroundings: Surroundings, interrupt: Interrupt
    ) -> None:
        """Raise an `Objection` if a straight rise or descent hits what only the router knows of."""


def split_at_corners(leg: Array) -> list[Array]:
    """One speed profile spans a leg, so it is quicker to stop at a corner than to creep past it."""
    along = np.r_[0, np.cumsum(np.abs(np.diff(leg, axis=0)).max(axis=1))]
    behind, ahead = (
        np.stack([np.interp(along + step, along, joint) for joint in leg.T], axis=1)
        for step in (-CHECK_STEP, CHECK_STEP)
    )
    into, onward = leg - behind, ahead - leg
    lengths = np.linalg.norm(into, axis=1) * np.linalg.norm(onward, axis=1)
    turns = np.arccos(np.clip((into * onward).sum(axis=1) / np.maximum(lengths, 1e-12), -1, 1))
    stops = [0, len(leg) - 1]
    for row in np.argsort(-turns):
        if turns[row] > CORNER and np.abs(along[stops] - along[row]).min() > 2 * CHECK_STEP:
            stops.append(int(row))
    return [leg[first : last + 1] for first, last in pairwise(sorted(stops))]


def densified(leg: Array) -> Array:
    """The same line, in equal steps that are short enough to check."""
    along = np.r_[0, np.cumsum(np.abs(np.diff(leg, axis=0)).max(axis=1))]
    steps = np.linspace(0, along[-1], int(np.ceil(along[-1] / CHECK_STEP)) + 2)
    return np.stack([np.interp(steps, along, joint) for joint in leg.T], axis=1)


class BuiltinRouter:
    """Goes direct, or by way of home, or else searches with OMPL."""

    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics = kinematics

    def route(self, query: Query, interrupt: Interrupt) -> list[Array]:
        def clear(start: Array, goal: Array) -> bool:
            return all(map(query.free, densified(np.array([start, goal]))))

        stops = [query.start, query.goal]
        if not clear(*stops):
            stops.insert(1, self._kinematics.home)
            if not all(clear(*ends) for ends in pairwise(stops)):
                stops = self._search(query, interrupt)
        return [np.array(ends) for ends in pairwise(stops)]

    def vet(
        self, path: Array, gap: float, surroundings: Surroundings, interrupt: Interrupt
    ) -> None:
        """It knows of nothing that the guard does not."""

    def _search(self, query: Query, interrupt: Interrupt) -> list[Array]:
        size, ends, checks = len(query.start), np.array([query.start, query.goal]), count()
        space, bounds = base.RealVectorStateSpace(size), base.RealVectorBounds(size)
        low = np.minimum(np.maximum(ends.min(axis=0) - ROOM, self._kinematics.low), query.start)
        high = np.maximum(np.minimum(ends.max(axis=0) + ROOM, self._kinematics.high), query.start)
        for joint in range(size):
            bounds.setLow(joint, low[joint])
            bounds.setHigh(joint, high[joint])
        space.setBounds(bounds)
        states = [space.allocState() for _ in ends]
        for state, joints in zip(states, ends, strict=True):
            for index, value in enumerate(joints):
                state[index] = value
        spent = 0

        def values(state: Any) -> Array:
            return np.array([state[index] for index in range(size)])

        def valid(state: Any) -> bool:
            nonlocal spent
            spent = next(checks)
            return query.free(values(state))

        def over() -> bool:
            try:
                interrupt()
            except RequestError:
                return True
            return spent > MAX_CHECKS

        setup = geometric.SimpleSetup(space)
        information = setup.getSpaceInformation()
        # Finer than the guard's own steps, which fall elsewhere along the line.
        information.setStateValidityCheckingResolution(CHECK_STEP / 2 / space.getMaximumExtent())
        setup.setStateValidityChecker(valid)
        setup.setStartAndGoalStates(*states)
        setup.setPlanner(geometric.RRTConnect(information))
        setup.solve(base.PlannerTerminationCondition(over))
        interrupt()
        if not setup.haveExactSolutionPath():
            return []
        path = setup.getSolutionPath()
        geometric.PathSimplifier(information).reduceVertices(path)
        return [values(path.getState(index)) for index in range(path.getStateCount())]
