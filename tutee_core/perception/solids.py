"""Splits noisy depth into objects by their form, since print says nothing about where one ends.

Each object shows a top from above, or a floor if it is a vessel. Tops with no open air between
them are one object's, and every other point belongs to the top that it is under.
"""

from __future__ import annotations

from itertools import permutations

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array, Mask
from tutee_core.perception import repair, surfaces
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.evidence import around
from tutee_core.perception.paint import alike, two_paints
from tutee_core.perception.plan import CELL, Plan, distance_to
from tutee_core.perception.seams import rejoined, unbroken
from tutee_core.perception.shapes import shape_of
from tutee_core.perception.surfaces import MIN_PIXELS, colour_edges
from tutee_core.perception.tops import CAP, FLANK, ROUGH, UNDER, Top, find_tops

_BULK = 0.026
"""The least height and length of something that is told from its neighbour by paint alone."""


class _Scene:
    def __init__(self, cloud: Cloud, pixels: Pixels) -> None:
        self._cloud, self._pixels, self._colours = cloud, pixels, cloud.colour[pixels]
        points = cloud.points(pixels)
        self._heights = points[:, 2]
        # A dark vessel is mostly holes. Higher up, a hole's height is too wild a guess.
        self._plan = Plan(points, cloud.sure[pixels] | (self._heights < cloud.table + 0.05))
        self._tops = find_tops(cloud, pixels, self._plan)
        self._stacks = [
            (i, j)
            for (i, lower), (j, upper) in permutations(enumerate(self._tops), 2)
            if lower.carries(upper, cloud.camera)
        ]

    def owners(self) -> Pixels:
        """For each pixel, the index of its top, or -1."""
        if not self._tops:
            return np.full(len(self._pixels), -1)
        bases = {lower for lower, _ in self._stacks}
        costs = np.array([self._cost(top, i in bases) for i, top in enumerate(self._tops)])
        for lower, upper in self._stacks:
            below = self._heights < self._tops[lower].surface + 2 * self._cloud.noise
            costs[lower, below] = np.minimum(costs[lower, below], costs[upper, below] + CELL)
            costs[upper, below] = np.inf
        owner = np.where(costs.min(axis=0) < FLANK, costs.argmin(axis=0), -1)
        anchored = np.isin(owner, list(bases))
        for index, top in enumerate(self._tops):
            anchored |= (owner == index) & top.cells[self._plan.cells]
        return surfaces.adopted(self._cloud, self._pixels, owner, anchored)

    def _cost(self, top: Top, carries: bool) -> Array:
        """About how far each point is from being under this top."""
        away = top.distance[self._plan.cells].astype(float)
        above = self._heights > top.height + ROUGH
        if top.floor:
            wall = alike(self._colours, top.paint(self._colours)) & (away < 2 * FLANK)
            under = away + above * FLANK / 2
            return np.where(wall, np.minimum(under, UNDER + away / 10), under)
        if carries:
            away = distance_to(top.hull)[self._plan.cells].astype(float)
        return np.asarray(away / (2 if top.width < CAP else 1) + above * FLANK * 0.6)


def split(cloud: Cloud, pixels: Pixels) -> list[Pixels]:
    formed = _Scene(cloud, pixels).owners()
    edges = colour_edges(cloud.picture.colour).ravel()
    owner = unbroken(cloud, pixels, formed, plain=~edges[pixels])
    doubtful = around(cloud, pixels[owner != formed]) & edges
    found = [pixels[owner == label] for label in np.unique(owner[owner >= 0])]
    found += surfaces.pieces(cloud, pixels[owner < 0])
    solids = [part for part in found if _is_solid(cloud, part)]
    parts = [one for part in rejoined(cloud, solids) for one in _by_paint(cloud, part)]
    return _by_colour(cloud, parts, pixels, doubtful | ~cloud.sure)


def _by_paint(cloud: Cloud, pixels: Pixels) -> list[Pixels]:
    """Plain blocks in a tower or a row have one form, but a paint each.

    So have a banana and a low tin in its crook, which together sprawl.
    """
    if surfaces.busy(cloud, pixels) > surfaces.PLAIN:
        return [pixels]
    if (first := two_paints(cloud.colour[pixels])) is None:
        return [pixels]
    if not ((shape := shape_of(cloud, pixels)).level or geometry.sprawling(shape)):
        return [pixels]
    parts = [
        max(surfaces.pieces(cloud, pixels[side]), key=len, default=pixels[:0])
        for side in (first, ~first)
    ]
    if sum(map(len, parts)) < 0.85 * len(pixels) or not all(
        _has_bulk(cloud, part, stacked=shape.level) for part in parts
    ):
        return [pixels]
    return [one for part in parts for one in _by_paint(cloud, part)]


def _has_bulk(cloud: Cloud, pixels: Pixels, stacked: bool) -> bool:
    if len(pixels) < 2 * MIN_PIXELS:
        return False
    points = cloud.surface(pixels)
    low, high = np.percentile(points[:, 2], (2, 98))
    low = low if stacked else cloud.table
    return bool(min(high - low, geometry.box(points[:, :2])[1][1] - ROUGH) > _BULK)


def _by_colour(cloud: Cloud, found: list[Pixels], pixels: Pixels, doubtful: Mask) -> list[Pixels]:
    """Where the depth is only a guess, colour says better whose pixel it is."""
    marks = np.ones(cloud.depth.size, np.int32)
    for label, part in enumerate(found, 2):
        marks[part] = label
    marks[pixels[doubtful[pixels]]] = 0
    owner = repair.flood(cloud.picture.colour, marks.reshape(cloud.height, -1)).ravel()[pixels]
    return [pixels[owner == label] for label in range(2, len(found) + 2)]


def _is_solid(cloud: Cloud, pixels: Pixels) -> bool:
    """Whether it is more than a swell of noise on the table, or a shred of an edge."""
    if np.count_nonzero(cloud.sure[pixels]) < 2 * MIN_PIXELS:
        return False
    points = cloud.surface(pixels)
    short, long = geometry.box(points[:, :2])[1]
    height = np.percentile(points[:, 2], 90) - cloud.table
    return bool(short > 0.013 and (height > 7 * cloud.noise or long > 0.06))
