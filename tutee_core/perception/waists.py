"""Where to take hold of something bent or branched, whose hull is mostly air."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.perception.plan import CELL, Plan, distance_to

_LONG, _FULL = 0.125, 0.8
"""A shorter thing, or one that fills more of its hull, is taken as a whole."""
_PAD, _OPENING = 0.012, 0.05
"""Half a finger's width, and how far to each side the open fingers reach, with room to spare."""
_AXES = np.array([geometry.heading(angle) for angle in np.arange(0, np.pi, np.pi / 24)])


def waist(points: Array) -> Array | None:
    """The outline of a narrow stretch near its middle, with room for a finger on either side."""
    if geometry.box(points[:, :2])[1][1] < _LONG:
        return None
    plan = Plan(points, np.ones(len(points), dtype=bool))
    solid = ndimage.binary_fill_holes(plan.occupied)
    flat = plan.points(solid)[:, :2]
    if len(flat) * CELL**2 > _FULL * geometry.area(geometry.hull(flat)):
        return None
    inside = distance_to(~solid)
    spine = plan.points((inside > 0.005) & (inside >= ndimage.maximum_filter(inside, 3) - CELL / 2))
    best, least = None, np.inf
    for spot in spine[:: len(spine) // 60 + 1, :2]:
        across, along = (flat - spot) @ _AXES.T, (flat - spot) @ (_AXES[:, ::-1] * (1, -1)).T
        swept = (np.abs(along) < _PAD) & (np.abs(across) < _OPENING)
        spans = 2 * np.where(swept, np.abs(across), 0).max(axis=0)
        axis = spans.argmin()
        if (cost := spans[axis] + np.linalg.norm(spot - flat.mean(axis=0)) / 2) < least:
            half = spans[axis] / 2
            stretch = (np.abs(across[:, axis]) <= half) & (np.abs(along[:, axis]) < 1.5 * half)
            best, least = geometry.hull(flat[stretch]), cost
    return best
