"""Mends the borders that form alone draws between objects in noisy depth.

It gives a bottle's shoulder to the box beside it, whose top is nearer than the cap, and may take
the cap, a bowl's far wall, or each end of a banana behind it, for a thing of its own.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.perception import surfaces
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.paint import same_paint
from tutee_core.perception.tops import CAP, FLANK, ROUGH

_MAINLY, _LEAD = 0.25, 1.5
"""The share of an object that a patch must be, and how many times its share of the other."""
_REACH = 0.03
"""How far an object may turn out to go on, seen from above."""


def unbroken(cloud: Cloud, pixels: Pixels, owner: Pixels, plain: NDArray[np.bool_]) -> Pixels:
    """The owners, once each patch of one plain colour has gone to the object that it is most of."""
    touching = surfaces.links(cloud, pixels)
    joined = plain[touching.first] & plain[touching.second]
    patch = surfaces.components(len(pixels), touching.first[joined], touching.second[joined])
    points, sizes = cloud.points(pixels), np.bincount(owner + 1)[1:]
    taken = owner.copy()
    for label in np.flatnonzero(np.bincount(patch) >= surfaces.MIN_PIXELS):
        inside = np.flatnonzero(patch == label)
        shares = np.bincount(owner[inside] + 1, minlength=len(sizes) + 1)[1:] / np.maximum(sizes, 1)
        if not len(shares) or shares[main := shares.argmax()] < _MAINLY:
            continue
        others = inside[np.r_[_LEAD * shares, 0][owner[inside]] < shares[main]]
        own, more = points[owner == main], points[others]
        near = geometry.distances(more[:, :2], geometry.hull(own[:, :2])) < _REACH
        if np.mean(owner[inside] == main) > _MAINLY:
            taken[others[near & (more[:, 2] < own[:, 2].max())]] = main
    return taken


def rejoined(cloud: Cloud, found: list[Pixels]) -> list[Pixels]:
    kept: list[_Part] = []
    for part in (_Part(cloud, pixels) for pixels in sorted(found, key=len, reverse=True)):
        for index, whole in enumerate(kept):
            capped = part.is_cap_of(whole) or whole.is_cap_of(part)
            if capped or part.is_wall_of(whole) or part.is_other_end_of(whole):
                kept[index] = _Part(cloud, np.r_[whole.pixels, part.pixels])
                break
        else:
            kept.append(part)
    return [part.pixels for part in kept]


class _Part:
    def __init__(self, cloud: Cloud, pixels: Pixels) -> None:
        self.pixels, self._colours, points = pixels, cloud.colour[pixels], cloud.surface(pixels)
        self._cloud, self._outline = cloud, geometry.hull(points[:, :2])
        self._middle, (self._short, self._long), _ = geometry.box(self._outline)
        self._bottom, self._top = np.percentile(points[:, 2], (2, 98))
        self._crown = geometry.box(points[points[:, 2] > self._top - ROUGH, :2])[1][1]

    def is_wall_of(self, whole: _Part) -> bool:
        if self._short > FLANK or self._top > whole._top + ROUGH:
            return False
        if whole._long < geometry.ROOMY_WIDTH:
            return self._is_over(whole)
        at_edge = abs(geometry.depth_inside(self._middle, whole._outline)) < FLANK / 2
        is_vessel = whole._short > geometry.ROOMY_WIDTH
        return is_vessel and at_edge and same_paint(self._colours, whole._colours)

    def is_cap_of(self, whole: _Part) -> bool:
        narrow = max(self._long, whole._crown) < 1.2 * CAP and whole._crown < 0.85 * whole._long
        return bool(
            narrow and self._bottom < whole._top + ROUGH < self._top and self._is_over(whole)
        )

    def is_other_end_of(self, whole: _Part) -> bool:
        """Of something long and plain, whose middle is behind something else."""
        both, cloud = (self, whole), self._cloud
        if abs(self._top - whole._top) > ROUGH or any(p._long < 2 * p._short for p in both):
            return False
        apart = np.linalg.norm(self._outline[:, None] - whole._outline, axis=2)
        if apart.min() > 2 * _REACH or not same_paint(self._colours, whole._colours):
            return False
        length = geometry.box(np.vstack([self._outline, whole._outline]))[1][1]
        here, there = np.unravel_index(apart.argmin(), apart.shape)
        between = np.r_[(self._outline[here] + whole._outline[there]) / 2, self._top - ROUGH]
        (pixel,), (depth,) = cloud.project(between[None])
        hidden = pixel >= 0 and cloud.depth[pixel] < depth - _REACH
        plain = all(surfaces.busy(cloud, part.pixels) < surfaces.PLAIN for part in both)
        return bool(hidden and plain and length > self._long + whole._long)

    def _is_over(self, whole: _Part) -> bool:
        return math.dist(self._middle, whole._middle) < whole._long / 2
