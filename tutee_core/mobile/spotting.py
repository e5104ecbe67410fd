"""What a picture shows of a room: surfaces that things could stand on, and people."""

from __future__ import annotations

import colorsys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.mobile.floor import CELL
from tutee_core.perception.images import Picture

LOWEST, HIGHEST, FARTHEST = 0.25, 1.0, 4.5
"""Of a surface, in metres. What rises above the highest is a wall or a person."""
BAND, LEAST_POINTS, LEAST_LENGTH = 0.015, 30, 0.25
PERSON_WIDTH, PERSON_DEPTH, STEP = (0.2, 0.75), 0.24, 0.25
"""`STEP` is how far a person has to stand out from what is behind them."""
_STRIDE = 2
_HUES = {
    15: "red",
    45: "orange",
    70: "yellow",
    170: "green",
    255: "blue",
    310: "purple",
    345: "pink",
}


@dataclass(frozen=True, eq=False)
class Surface:
    outline: Array
    top: float
    colour: str


class Glance:
    """Places are in the map's frame, and heights from the floor. `camera` is its 4x4 pose."""

    def __init__(self, picture: Picture, camera: Array, axis: Array, radius: float) -> None:
        """What is within `radius` of the base's `axis` is the robot."""
        self._picture, self._camera, self._axis = picture, camera, axis
        depth = cv2.medianBlur(picture.depth, 3)[::_STRIDE, ::_STRIDE]
        rows, columns = np.indices(depth.shape, dtype=np.float32) * _STRIDE
        rays = (camera[:3, :3] @ np.linalg.inv(picture.intrinsics)).T.astype(np.float32)
        self._points = np.stack([columns * depth, rows * depth, depth], axis=2) @ rays
        self._range = np.hypot(self._points[..., 0], self._points[..., 1])
        self._points += camera[:3, 3].astype(np.float32)
        off_axis = np.hypot(self._points[..., 0] - axis[0], self._points[..., 1] - axis[1])
        self._valid = (depth > 0) & (off_axis > radius)

    def surfaces(self) -> Iterator[Surface]:
        level = self._level()
        points, colours = self._points[level], self._picture.colour[::_STRIDE, ::_STRIDE][level]
        while len(points) >= LEAST_POINTS:
            heights, counts = np.unique(np.rint(points[:, 2] / 0.01), return_counts=True)
            if counts.max() < LEAST_POINTS:
                return
            band = np.abs(points[:, 2] - 0.01 * heights[counts.argmax()]) < BAND
            yield from _patches(points[band], colours[band])
            points, colours = points[~band], colours[~band]

    def people(self) -> Iterator[Array]:
        """The outlines of whatever is tall, as wide as a person, and stands free on both sides."""
        tall = self._valid & (self._points[..., 2] > HIGHEST)
        ranges = np.where(tall, self._range, 99.0)
        rows, nearest = ranges.argmin(axis=0), ranges.min(axis=0)
        cuts = np.flatnonzero(np.abs(np.diff(nearest)) > STEP) + 1
        for start, end in pairwise(cuts):
            if nearest[start - 1] > nearest[start] and nearest[end] > nearest[end - 1]:
                front = self._points[rows[start:end], np.arange(start, end), :2].astype(float)
                if PERSON_WIDTH[0] < np.linalg.norm(front[0] - front[-1]) < PERSON_WIDTH[1]:
                    away = front.mean(axis=0) - self._camera[:2, 3]
                    back = front + away * PERSON_DEPTH / 2 / np.linalg.norm(away)
                    yield geometry.hull(np.vstack([front, back]))

    def sees_past(self, point: ArrayLike) -> bool:
        """Whether the picture shows that nothing is there."""
        local = (np.asarray(point) - self._camera[:3, 3]) @ self._camera[:3, :3]
        if local[2] < 0.3:
            return False
        column, row, _ = np.rint(self._picture.intrinsics @ local / local[2]).astype(int)
        height, width = self._picture.depth.shape
        if not (4 <= column < width - 4 and 4 <= row < height - 4):
            return False
        around = self._picture.depth[row - 4 : row + 5, column - 4 : column + 5]
        return bool(around.min() > local[2] + STEP + 0.1 * local[2])

    def blind(self, height: float) -> float:
        """How far ahead of the base's axis the picture begins, at that height."""
        rows, columns = self._picture.depth.shape
        lowest = np.linalg.inv(self._picture.intrinsics) @ (columns / 2, rows, 1)
        (*ahead, rise), (*at, eye) = self._camera[:3, :3] @ lowest, self._camera[:3, 3]
        way = np.divide(ahead, run := np.hypot(*ahead))
        return float((at - self._axis) @ way + (eye - height) * run / max(-rise, 1e-3))

    def _level(self) -> NDArray[np.bool_]:
        """Where the rows above and below lie at the same height."""
        step, height = np.diff(self._points, axis=0), self._points[..., 2]
        rise, flat = np.abs(step[..., 2]), np.zeros_like(self._valid)
        even = (rise < 0.3 * np.hypot(step[..., 0], step[..., 1])) & (rise < 0.01)
        flat[1:-1] = even[1:] & even[:-1]
        # An upright face that is seen edge on passes that test too, but only in a few columns.
        flat = cv2.morphologyEx(flat.astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 7))) > 0
        near = self._valid & (self._range < FARTHEST)
        return np.asarray(flat & near & (height > LOWEST) & (height < HIGHEST))


def _patches(points: Array, colours: NDArray[np.uint8]) -> Iterator[Surface]:
    cells = ((points[:, :2] - points[:, :2].min(axis=0)) / CELL).astype(np.intp)
    raster = np.zeros(cells.max(axis=0) + 1, np.uint8)
    raster[tuple(cells.T)] = 1
    labels = cv2.connectedComponents(cv2.dilate(raster, np.ones((3, 3))))[1][tuple(cells.T)]
    for label in np.flatnonzero(np.bincount(labels) >= LEAST_POINTS):
        own = points[labels == label]
        outline = geometry.hull(own[:, :2])
        if len(outline) > 2 and geometry.box(outline)[1][1] > LEAST_LENGTH:
            paint = np.median(colours[labels == label][::7], axis=0)
            yield Surface(outline, float(np.median(own[:, 2])), _colour_name(paint))


def _colour_name(paint: Array) -> str:
    """Furniture is too large to be shown whole to the model that names objects."""
    hue, saturation, value = colorsys.rgb_to_hsv(*paint / 255)
    if saturation < 0.2 or value < 0.15:
        return "white" if value > 0.7 else "grey" if value > 0.25 else "black"
    name = next((name for until, name in _HUES.items() if hue * 360 < until), "red")
    return "brown" if name == "orange" and (value < 0.6 or saturation < 0.6) else name
