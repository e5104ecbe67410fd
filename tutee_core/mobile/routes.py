"""The ways over the floor from one place, for a round robot."""

from __future__ import annotations

import math

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from tutee_core.arrays import Array, Mask
from tutee_core.mobile.floor import CELL, TAKEN, Floor, clearance
from tutee_core.perception.masks import grown

MARGIN, COMFORT = 0.05, 0.45
"""Beyond the robot's radius: the room that it needs, and the room that it likes."""
_SHADOW, _BLIND = 8, 4.0
"""How many cells a route may lead into the unknown, and what each costs more."""


class Routes:
    def __init__(self, floor: Floor, radius: float, start: Array, barred: Mask) -> None:
        self.floor, self.room = floor, clearance(np.asarray(floor.cells == TAKEN))
        """Metres from each cell to the nearest obstacle."""
        first, free = floor.index(start), floor.free
        # Parked, it is nearer to something than any route would take it.
        leaving = grown(floor.within(start[None]), 6) & (self.room >= self.room[first] - 0.01)
        self._open = ((self.room >= radius + MARGIN) & grown(free, _SHADOW) & ~barred) | leaving
        squeeze = np.maximum(1 - (self.room - radius) / COMFORT, 0)
        costs, before = dijkstra(
            self._graph(1 + 8 * squeeze**2 + _BLIND * ~free),
            directed=False,
            indices=np.ravel_multi_index(first, free.shape),
            return_predecessors=True,
        )
        self.costs: Array = costs.reshape(free.shape) * CELL
        """Of the way to each cell, in metres of open floor. Infinite where there is none."""
        self._before = before

    def nearest(self, goal: Array, within: float) -> Array | None:
        """The place nearest to a goal that there is a way to."""
        places = self.floor.points(*np.nonzero(np.isfinite(self.costs)))
        away = np.linalg.norm(places - goal, axis=1)
        return places[away.argmin()] if away.min() <= within else None

    def to(self, goal: Array) -> Array:
        """Points a cell apart. There has to be a way."""
        cells = [int(np.ravel_multi_index(self.floor.index(goal), self.costs.shape))]
        while (cell := self._before[cells[-1]]) >= 0:
            cells.append(cell)
        path = self.floor.points(*np.unravel_index(cells[::-1], self.costs.shape))
        return np.vstack([uniform_filter1d(path, 5, axis=0, mode="nearest"), path[-1]])

    def _graph(self, cost: Array) -> coo_array:
        """The grid's rim is never open, so no step wraps round it."""
        self._open[[0, -1]] = self._open[:, [0, -1]] = False
        cells, width, flat = np.flatnonzero(self._open), cost.shape[1], cost.ravel()
        steps = {1: 1.0, width: 1.0, width - 1: math.sqrt(2), width + 1: math.sqrt(2)}
        edges = [
            (starts, starts + step, length * (flat[starts] + flat[starts + step]) / 2)
            for step, length in steps.items()
            for starts in [cells[self._open.ravel()[cells + step]]]
        ]
        starts, ends, weights = (np.concatenate(part) for part in zip(*edges, strict=True))
        return coo_array((weights, (starts, ends)), shape=(flat.size,) * 2)
