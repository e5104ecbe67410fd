"""A picture as points in the arm's base frame."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.motion.trajectory import Array
from tutee_core.perception.images import Picture
from tutee_core.robots.profile import Box

Pixels = NDArray[np.intp]
"""Indices into a flattened image."""

ABOVE_TABLE = 0.003
BEYOND_REACH = 0.4
"""How far outside the workspace objects are still noticed, so that it can say they are too far."""


class Cloud:
    def __init__(self, picture: Picture, camera_pose: Array, workspace: Box) -> None:
        self.picture, self._pose, self._workspace = picture, camera_pose, workspace
        self.height, self.width = picture.depth.shape
        self.depth = picture.depth.ravel()
        self.colour = picture.colour.reshape(-1, 3)
        self._to_base = camera_pose[:3, :3] @ np.linalg.inv(picture.intrinsics)

    def points(self, pixels: Pixels) -> Array:
        """One point for each pixel. The pixels must have a depth."""
        row, column = np.divmod(pixels, self.width)
        depth = self.depth[pixels].astype(float)
        scaled = np.stack([column * depth, row * depth, depth], axis=1)
        return np.asarray(scaled @ self._to_base.T + self._pose[:3, 3])

    def project(self, points: Array) -> tuple[Pixels, Array]:
        """Each point's pixel, which is -1 out of view, and the depth it would have there."""
        scaled = (points - self._pose[:3, 3]) @ np.linalg.inv(self._to_base).T
        depth = scaled[:, 2]
        column, row = np.rint(scaled[:, :2] / np.maximum(depth, 1e-6)[:, None]).astype(np.intp).T
        seen = (
            (depth > 0) & (column >= 0) & (column < self.width) & (row >= 0) & (row < self.height)
        )
        return np.where(seen, row * self.width + column, -1), depth

    def touches_edge(self, pixels: Pixels) -> bool:
        row, column = np.divmod(pixels, self.width)
        return bool(
            min(row.min(), column.min(), self.height - 1 - row.max(), self.width - 1 - column.max())
            == 0
        )

    @property
    def quarter_turns(self) -> int:
        """How often to turn the picture anticlockwise for things in it to stand upright."""
        right, down = self._pose[2, :2]
        if np.hypot(right, down) < 0.1:  # It looks straight down.
            return 0
        return round(np.arctan2(right, -down) / (np.pi / 2))

    @cached_property
    def nearest(self) -> NDArray[np.float32]:
        """For each pixel, the least depth among it and its neighbours."""
        read = np.where(self.picture.depth > 0, self.picture.depth, np.float32(1e3))
        return np.asarray(cv2.erode(read, np.ones((3, 3), np.uint8)), dtype=np.float32).ravel()

    @cached_property
    def table(self) -> float:
        """The commonest height under the workspace."""
        points = self.points(np.flatnonzero(self.depth)[::37])
        heights = points[self._near_workspace(points, 0.1), 2]
        if len(heights) < 20:
            raise failure(Code.CAMERA, "the depth picture does not show the table")
        levels, counts = np.unique(np.rint(heights / 0.004), return_counts=True)
        return float(np.median(heights[np.abs(heights - 0.004 * levels[counts.argmax()]) < 0.004]))

    def foreground(self) -> Pixels:
        """What stands above the table, the robot included."""
        across, down, ahead = self._to_base[2].astype(np.float32)
        columns, rows = (np.arange(size, dtype=np.float32) for size in (self.width, self.height))
        rise = (across * columns + (down * rows + ahead)[:, None]).ravel() * self.depth
        above = rise > self.table + ABOVE_TABLE - self._pose[2, 3]
        pixels = np.flatnonzero(above & (self.depth > 0))
        return pixels[self._near_workspace(self.points(pixels), BEYOND_REACH)]

    def _near_workspace(self, points: Array, margin: float) -> NDArray[np.bool_]:
        low, high = np.array(self._workspace.low[:2]), np.array(self._workspace.high[:2])
        flat = points[:, :2]
        return np.asarray(((flat > low - margin) & (flat < high + margin)).all(axis=1))
