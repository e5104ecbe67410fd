"""The upper surfaces of a scene, one for each object: a top, or a vessel's floor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.masks import convex
from tutee_core.perception.paint import alike
from tutee_core.perception.plan import CELL, Cells, Plan, distance_to

UNDER, FLANK = 0.007, 0.022
"""How far from its top an object's wall is, and how far it can bulge."""
CAP = 0.038
"""The widest top that is taken for a cap."""
ROUGH = 0.008
"""How far an object's points may rise above its top."""
_LOW = 0.015
"""A top that comes this near to the table is a floor, or something flat."""
_HIDDEN, _VESSEL, _DEEPEST = 0.09, 0.3, 0.12
"""The widest gap between two parts of a top, and the widest and the deepest vessel."""
_OPEN_AIR, _STOPS, _SUNK = 0.12, 24, 0.004
"""The share of the lines just under two tops that may be seen through, if they are one."""
_SLOPE, _SCRAP = 0.45, 0.0002


@dataclass(eq=False)
class Top:
    plan: Plan
    cells: Cells
    floor: bool

    @cached_property
    def points(self) -> Array:
        return self.plan.points(self.cells)

    @cached_property
    def height(self) -> float:
        return float(np.percentile(self.points[:, 2], 90))

    @cached_property
    def surface(self) -> float:
        """The height at which something would rest on it."""
        return float(np.percentile(self.points[:, 2], 25 if self.floor else 50))

    @cached_property
    def width(self) -> float:
        return geometry.box(self.points[:, :2])[1][1]

    @cached_property
    def distance(self) -> NDArray[np.float32]:
        return distance_to(self.cells)

    @cached_property
    def hull(self) -> Cells:
        return convex(self.cells)

    @cached_property
    def slopes(self) -> bool:
        """As a piece of a bowl's wall does, or a bottle's shoulder."""
        offsets = self.points - self.points.mean(axis=0)
        slope = np.linalg.lstsq(offsets[:, :2], offsets[:, 2], rcond=None)[0]
        return bool(np.linalg.norm(slope) > _SLOPE)

    def paint(self, colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Given the colour of each of the plan's points."""
        on_it = colours[self.cells[self.plan.cells]]
        return np.asarray(np.median(on_it if len(on_it) else colours, axis=0)).astype(np.uint8)

    def carries(self, other: Top, camera: Array) -> bool:
        if other.height < self.surface + _LOW:
            return False
        if self.hull[other.cells].mean() > (0.5 if self.floor else 0.05):
            return True
        if self.floor or self.slopes or self.distance[other.cells].min() > 2 * UNDER:
            return False
        # A strip too thin to stand alone, which the other does not hide, goes on under it.
        (here, (short, _), _), (there, *_) = (geometry.box(t.points[:, :2]) for t in (self, other))
        sight = there - camera[:2]
        return bool(short < FLANK and (here - there) @ sight < FLANK * np.linalg.norm(sight))


def find_tops(cloud: Cloud, pixels: Pixels, plan: Plan) -> list[Top]:
    tops = [
        Top(plan, cells, np.percentile(plan.heights[cells], 10) < cloud.table + _LOW)
        for cells in plan.tops(cloud.table)
    ]
    colours, apart = cloud.colour[pixels], set[tuple[Top, Top]]()
    while True:
        tops.sort(key=lambda top: -len(top.points))
        for pair in combinations(tops, 2):
            if pair not in apart and _are_one(cloud, colours, *pair):
                whole = Top(plan, pair[0].cells | pair[1].cells, pair[0].floor or pair[1].floor)
                tops = [whole, *(top for top in tops if top not in pair)]
                break
            apart.add(pair)
        else:
            return tops


def _are_one(cloud: Cloud, colours: NDArray[np.uint8], large: Top, small: Top) -> bool:
    if (gap := large.distance[small.cells].min()) > _HIDDEN:
        return False
    span = geometry.box(np.vstack([large.points, small.points])[:, :2])[1][1]
    if large.floor or small.floor:
        painted = alike(paint := large.paint(colours), small.paint(colours))
        return bool(span < _VESSEL and painted and _one_vessel(cloud, paint, large, small))
    low, high = sorted((large, small), key=lambda top: top.height)
    if high.width < CAP and gap < FLANK and span < (2 if low.slopes else 1.7) * CAP:
        return True
    if high.height - low.height > _LOW and gap > FLANK:
        return False
    pixels, depth = cloud.project(_lines(large, small) - (0, 0, _SUNK))
    return _mostly_clear((pixels >= 0) & (cloud.depth[pixels] > depth + 2 * cloud.noise))


def _one_vessel(cloud: Cloud, paint: NDArray[np.uint8], *parts: Top) -> bool:
    """Whether they are floors or walls, with no table showing between them."""
    if not all(top.floor or top.slopes or len(top.points) * CELL**2 < _SCRAP for top in parts):
        return False
    if max(top.height for top in parts) > cloud.table + _DEEPEST:
        return False
    pixels, _ = cloud.project(_lines(*parts))
    painted, bare = alike(cloud.colour[pixels], paint), (pixels >= 0) & ~cloud.raised[pixels]
    # Noise can sink a thin floor into the table, but does not give it the table's colour.
    return _mostly_clear(bare if alike(cloud.table_colour, paint) else bare & ~painted)


def _lines(*ends: Top) -> Array:
    """Points along lines from all over one top to all over another."""
    rng = np.random.default_rng(0)
    start, end = (rng.choice(top.points, 100)[:, None] for top in ends)
    return np.asarray(start + (end - start) * np.linspace(0, 1, _STOPS)[:, None]).reshape(-1, 3)


def _mostly_clear(faults: NDArray[np.bool_]) -> bool:
    return bool(faults.reshape(-1, _STOPS).any(axis=1).mean() < _OPEN_AIR)
