"""A picture as points in the arm's base frame."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.errors import failure
from tutee_core.messages import Code, Shape
from tutee_core.perception import repair
from tutee_core.perception.images import Depth, Picture
from tutee_core.robots.profile import Box

Pixels = NDArray[np.intp]
"""Indices into a flattened image."""

ABOVE_TABLE = 0.003
LEVEL, MAX_TILT = np.radians((0.05, 4))
CLEAN = 0.0006
"""Depth with no more noise than this, in metres, is used as it is."""
SMOOTHED = 0.7
"""The share of a stereo camera's noise that smoothing leaves, since neighbours err alike."""
BEYOND_REACH = 0.4
"""How far outside the workspace objects are still noticed, so that it can say they are too far."""


def trusted(points: Array, sure: NDArray[np.bool_]) -> Array:
    """An object's points that were read. So dark a thing that it is mostly holes needs more."""
    if sure.mean() > 0.6:
        return points[sure]
    return points[points[:, 2] <= np.percentile(points[sure, 2], 99)] if sure.any() else points


class Cloud:
    def __init__(self, picture: Picture, camera_pose: Array, workspace: Box) -> None:
        self.picture, self._workspace = picture, workspace
        self.height, self.width = picture.depth.shape
        self.depth = picture.depth.ravel()
        self.colour = picture.colour.reshape(-1, 3)
        self._place(camera_pose)
        middle, normal, noise = self._find_table()
        self.table = float(middle[2])
        # A calibration that is a degree out would lift one end of the table over ABOVE_TABLE.
        turn = Rotation.align_vectors([(0, 0, 1)], [normal])[0]
        self.tilt = float(turn.magnitude())
        if self.tilt > MAX_TILT:
            reason = f"the table looks tilted by {np.degrees(self.tilt):.0f} degrees"
            raise failure(Code.CAMERA, f"{reason}, so the camera's pose is probably wrong")
        if self.tilt > LEVEL:
            level = np.eye(4)
            level[:3, :3], level[:3, 3] = turn.as_matrix(), middle - turn.apply(middle)
            self._place(level @ camera_pose)
        self.sure = self.depth > 0
        """Where the depth was read, and not filled in."""
        self.shapes: dict[bytes, Shape] = {}
        """Those that `shapes.shape_of` has measured, by their pixels."""
        self.noise = 0.0
        """The sigma that is left in heights after smoothing, in metres. 0 for clean depth."""
        if noise > CLEAN:
            self._mend(noise, float(self.project(middle[None])[1][0]))

    def points(self, pixels: Pixels) -> Array:
        """One point for each pixel. The pixels must have a depth."""
        row, column = np.divmod(pixels, self.width)
        depth = self.depth[pixels].astype(float)
        scaled = np.stack([column * depth, row * depth, depth], axis=1)
        return np.asarray(scaled @ self._to_base.T + self._pose[:3, 3])

    def surface(self, pixels: Pixels) -> Array:
        """The points to measure by."""
        return trusted(self.points(pixels), self.sure[pixels])

    def project(self, points: Array) -> tuple[Pixels, Array]:
        """Each point's pixel, which is -1 out of view, and the depth it would have there."""
        scaled = (points - self._pose[:3, 3]) @ np.linalg.inv(self._to_base).T
        depth = scaled[:, 2]
        column, row = np.rint(scaled[:, :2] / np.maximum(depth, 1e-6)[:, None]).astype(np.intp).T
        seen = (
            (depth > 0) & (column >= 0) & (column < self.width) & (row >= 0) & (row < self.height)
        )
        return np.where(seen, row * self.width + column, -1), depth

    @property
    def camera(self) -> Array:
        return self._pose[:3, 3]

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
        window = np.ones((5, 5) if self.noise else (3, 3), np.uint8)
        return np.asarray(cv2.erode(read, window), dtype=np.float32).ravel()

    @cached_property
    def raised(self) -> NDArray[np.bool_]:
        """For each pixel, whether it shows something above the table."""
        heights, depth = self._heights(), self.picture.depth
        if self.noise:
            spread = np.maximum(self.noise * (depth / self._range) ** 2, ABOVE_TABLE / 4)
            above = repair.raised(heights, spread, self.picture.colour)
        else:
            above = heights > ABOVE_TABLE
        return np.asarray(above & (depth > 0)).ravel()

    @cached_property
    def table_colour(self) -> NDArray[np.uint8]:
        bare = self.colour[::97][~self.raised[::97]]
        return np.asarray(np.median(bare, axis=0)).astype(np.uint8)

    def foreground(self) -> Pixels:
        """What stands above the table, the robot included."""
        pixels = np.flatnonzero(self.raised)
        return pixels[self._near_workspace(self.points(pixels), BEYOND_REACH)]

    def _rise(self) -> Depth:
        """How far each pixel's ray climbs for a metre of depth."""
        across, down, ahead = self._to_base[2].astype(np.float32)
        columns, rows = (np.arange(size, dtype=np.float32) for size in (self.width, self.height))
        return np.asarray(across * columns + (down * rows + ahead)[:, None])

    def _heights(self) -> Depth:
        return self._rise() * self.picture.depth + np.float32(self._pose[2, 3] - self.table)

    def _mend(self, noise: float, at_range: float) -> None:
        read, rise = repair.readings(self.picture.depth), self._rise()
        heights, sure = repair.mend(self._heights(), read, self.picture.colour, noise)
        # A height says little about the depth along a ray that is nearly level.
        steep = rise < -0.2
        along = (heights - np.float32(self._pose[2, 3] - self.table)) / np.minimum(rise, -0.2)
        depth = np.where(steep, np.maximum(along, 0), self.picture.depth * read)
        self.picture, self.depth = replace(self.picture, depth=depth), depth.ravel()
        self.sure = np.where(steep, sure, read).ravel()
        self.noise, self._range = SMOOTHED * noise, at_range

    def _place(self, pose: Array) -> None:
        self._pose, self._to_base = pose, pose[:3, :3] @ np.linalg.inv(self.picture.intrinsics)

    def _find_table(self) -> tuple[Array, Array, float]:
        """The plane that grows out of the commonest height: a point, a normal, and its noise."""
        points = self.points(np.flatnonzero(self.depth)[::97])
        points = points[self._near_workspace(points, 0.1)]
        if len(points) < 20:
            raise failure(Code.CAMERA, "the depth picture does not show the table")
        levels, counts = np.unique(np.rint(points[:, 2] / 0.01), return_counts=True)
        middle, normal = np.array([0, 0, 0.01 * levels[counts.argmax()]]), np.array([0, 0, 1.0])
        off, noise = np.abs((points - middle) @ normal), 0.0
        for band in (0.015, 0.01, 0.005, 0.003, 0.002):
            if len(near := points[off < max(band, 2 * noise)]) >= 20:
                middle, normal = near.mean(axis=0), np.linalg.eigh(np.cov(near.T))[1][:, 0]
            off = np.abs((points - middle) @ normal)
            noise = 1.5 * float(np.median(off[off <= max(0.01, off.min())]))
        return middle, normal * np.sign(normal[2]), noise

    def _near_workspace(self, points: Array, margin: float) -> NDArray[np.bool_]:
        low, high = np.array(self._workspace.low[:2]), np.array(self._workspace.high[:2])
        flat = points[:, :2]
        return np.asarray(((flat > low - margin) & (flat < high + margin)).all(axis=1))
