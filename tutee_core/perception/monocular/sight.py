"""A colour picture of a table whose height is known: where its pixels lie, and which show it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from tutee_core import geometry
from tutee_core.arrays import Array, Mask
from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.images import Picture
from tutee_core.perception.masks import grown
from tutee_core.perception.monocular.forms import Solid
from tutee_core.perception.paint import hue
from tutee_core.robots.profile import Profile

T = TypeVar("T", bound=np.generic)
Pixels = Array | NDArray[np.intp]
Heights = NDArray[np.float32]
"""For each pixel, how far above the table lies what it shows."""

_TINT, _SHADOW, _GLARE = (0.05, 0.15), 0.35, 1.6
"""How far the table's hue may vary, from plain to grained, and the range of its brightness."""
_BEYOND = 0.15
"""How far outside the workspace it looks, since the top of something tall appears to lie there."""
_SLICE, _NEAREST = 0.001, 0.02
_SUM = np.ones((1, 3), np.float32)


def opened(mask: Mask, pixels: float) -> Mask:
    """Without the parts that a disc of that radius does not fit into."""
    return grown(grown(mask, -pixels), pixels) & mask


def window_of(mask: Mask, margin: int = 0) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.s_[
        max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
    ]


def filled(values: NDArray[T]) -> NDArray[T]:
    """With the nearest other value in place of each 0."""
    nearest = distance_transform_edt(values == 0, return_distances=False, return_indices=True)
    return np.asarray(values[tuple(nearest)])


class Sight:
    """`robot` gives convex sets of points that hold the arm."""

    def __init__(
        self, picture: Picture, pose: Array, profile: Profile, robot: Iterable[Array] = ()
    ) -> None:
        self.picture, self.pose, self._workspace = picture, pose, profile.workspace
        self.table, self.size = profile.assumed_table, picture.colour.shape[:2]
        self.nadir, self._above = pose[:2, 3], float(pose[2, 3] - self.table)
        self._rays = pose[:3, :3] @ np.linalg.inv(picture.intrinsics)
        area = self.flat(self._workspace_corners(), self.table)
        if self._above < 0.1 or area.mean() < 0.01:
            raise failure(Code.CAMERA, "by its pose, the camera does not look down at the table")
        self.hidden = self.hiding(robot) | ~area
        """Where nothing can be made out, which takes in the picture's edge."""
        self.hidden[[0, -1]] = self.hidden[:, [0, -1]] = True

    def magnified(self, z: Array) -> Array:
        """What is at these heights hides a spot of the table so many times as far from `nadir`."""
        return self._above / np.maximum(self._above - (z - self.table), _NEAREST)

    def in_plan(self, pixels: Pixels, z: float | None = None) -> Array:
        """Where the rays of these columns and rows come down to a height, or to the table."""
        rays = np.column_stack([pixels, np.ones(len(pixels))]) @ self._rays.T
        drop = self.pose[2, 3] - (self.table if z is None else z)
        return np.asarray(self.nadir + rays[:, :2] * drop / np.maximum(-rays[:, 2:], 1e-3))

    def pixel_size(self, pixel: Pixels) -> float:
        """In metres on the table."""
        here, *beside = self.in_plan(pixel + np.array([(0, 0), (1, 0), (0, 1)]))
        return float(np.linalg.norm(beside - here, axis=1).mean())

    def hiding(self, hulls: Iterable[Array]) -> Mask:
        """The pixels that these convex sets of points cover."""
        mask = np.zeros(self.size, np.uint8)
        for points in hulls:
            if ((points - self.pose[:3, 3]) @ self.pose[:3, 2] > _NEAREST).any():
                cv2.fillConvexPoly(mask, cv2.convexHull(self._projected(points)), (1,), shift=4)
        return mask > 0

    def flat(self, outline: Array, z: float) -> Mask:
        return self.hiding([_at(outline, z)])

    def heights(self, solid: Solid, shown: Mask | None = None) -> Heights:
        """Pixels that have `shown` it, but that the solid misses, are as high as the nearest."""
        heights, rim = np.zeros(self.size, np.float32), solid.rim()
        wall = geometry.WALL / (min(solid.length, solid.width) / 2)
        shares = np.linspace(0, 1, max(round(solid.height / _SLICE), 2) + 1)[1:]
        side = np.interp(shares, *np.array(solid.form.side).T)
        # From the bottom up, as the higher on a ray is the nearer.
        for z, scale in zip(solid.base + shares * solid.height, side, strict=True):
            scales = (scale, scale - wall) if solid.form.hollow and z > solid.surface else (scale,)
            rings = [self._projected(_at(solid.centre + s * rim, z)) for s in scales]
            cv2.fillPoly(heights, rings, (z - self.table,), shift=4)
        if shown is not None:
            window = window_of(shown | (heights > 0))
            heights[window] = np.where(shown[window], filled(heights[window]), heights[window])
        return heights

    def cloud(self, heights: Heights) -> Cloud:
        """As a depth camera would have seen it."""
        across, down, ahead = self._rays[2].astype(np.float32)
        rows, columns = np.ogrid[: self.size[0], : self.size[1]]
        fall = -(across * columns.astype(np.float32) + (down * rows + ahead).astype(np.float32))
        depth = np.where(
            fall > 0.05, (np.float32(self._above) - heights) / np.maximum(fall, 0.05), 0
        )
        return Cloud(replace(self.picture, depth=depth), self.pose, self._workspace)

    @cached_property
    def hues(self) -> NDArray[np.float32]:
        return hue(self.picture.colour)

    @cached_property
    def light(self) -> NDArray[np.float32]:
        return np.asarray(
            cv2.transform(self.picture.colour.astype(np.float32), _SUM) + 30, np.float32
        )

    @cached_property
    def things(self) -> Mask:
        """What has not the commonest colour of the workspace, in light or in shadow."""
        if not len(sample := np.flatnonzero(~self.hidden)[::53]):
            return ~self.hidden
        hues = self.hues.reshape(-1, 3)[sample]
        table = np.median(hues, axis=0)
        grain = float(np.median(np.abs(hues - table).sum(axis=1)))
        tint = cv2.transform(np.abs(self.hues - table), _SUM)
        light = self.light / np.median(self.light.ravel()[sample])
        other = (tint > np.clip(3 * grain, *_TINT)) | (light < _SHADOW) | (light > _GLARE)
        return np.asarray((cv2.medianBlur(other.view(np.uint8), 3) > 0) & ~self.hidden)

    def _workspace_corners(self) -> Array:
        (x0, y0, _), (x1, y1, _) = self._workspace.low, self._workspace.high
        xs, ys = (x0 - _BEYOND, x1 + _BEYOND), (y0 - _BEYOND, y1 + _BEYOND)
        return np.array([(x, y) for x in xs for y in ys])

    def _projected(self, points: Array) -> NDArray[np.int32]:
        """In sixteenths of a pixel. What is behind the camera lands far outside the picture."""
        local = (points - self.pose[:3, 3]) @ self.pose[:3, :3]
        local[:, 2] = np.maximum(local[:, 2], _NEAREST)
        pixels = (local / local[:, 2:]) @ self.picture.intrinsics[:2].T
        return np.asarray(np.rint(16 * pixels.clip(-20_000, 20_000)), dtype=np.int32)


def _at(outline: Array, z: float) -> Array:
    return np.column_stack([outline, np.full(len(outline), z)])
