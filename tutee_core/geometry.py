"""Footprints on the table: convex polygons, as rows of x, y in metres."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tutee_core.arrays import Array
from tutee_core.messages import Shape

HOLLOW_DEPTH, DEEP = 0.006, 0.025
ROOMY_WIDTH = 0.1
WALL, LEAN = 0.006, 0.4
BESIDE = 0.045
"""Two things with a smaller gap than this are beside each other."""
SIDES = {"left": (0, 1), "right": (0, -1), "front": (-1, 0), "behind": (1, 0)}
"""As the robot sees them: "in front of" something is nearer to the robot."""


def polygon(flat: Sequence[float]) -> Array:
    return np.array(flat, dtype=float).reshape(-1, 2)


def flatten(points: Array) -> tuple[float, ...]:
    return tuple(float(value) for value in points.ravel())


def _millimetres(points: ArrayLike) -> np.typing.NDArray[np.float32]:
    return (np.asarray(points) * 1000).astype(np.float32)


def hull(points: Array) -> Array:
    """The convex hull, simplified to within half a millimetre."""
    corners = cv2.approxPolyDP(cv2.convexHull(_millimetres(points)), 0.5, True)
    return corners.reshape(-1, 2).astype(float) / 1000


def box(points: Array) -> tuple[Array, tuple[float, float], float]:
    """The smallest rectangle: its centre, short and long sides, and the short side's heading."""
    middle, (width, length), degrees = cv2.minAreaRect(_millimetres(points))
    if width > length:
        width, length, degrees = length, width, degrees + 90
    return np.array(middle) / 1000, (width / 1000, length / 1000), math.radians(degrees)


def area(outline: Array) -> float:
    return float(cv2.contourArea(_millimetres(outline))) / 1e6


def depth_inside(point: ArrayLike, outline: Array) -> float:
    """The distance from the outline's edge: positive inside, negative outside."""
    x, y = _millimetres(point)
    return float(cv2.pointPolygonTest(_millimetres(outline), (float(x), float(y)), True)) / 1000


def heading(angle: float) -> Array:
    return np.array([math.cos(angle), math.sin(angle)])


def axes(yaw: float) -> Array:
    """The x and y of a frame that is turned by so much, as rows."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, sin], [-sin, cos]])


@lru_cache(maxsize=256)
def _body_box(shape: Shape) -> tuple[Array, tuple[float, float], float]:
    return box(polygon(shape.body))


def centre(shape: Shape) -> Array:
    return _body_box(shape)[0]


def width(shape: Shape) -> float:
    """Across the body, at its narrowest."""
    return _body_box(shape)[1][0]


def radius(shape: Shape) -> float:
    """Of the circle about the centre that holds all of it."""
    return float(np.linalg.norm(polygon(shape.outline) - centre(shape), axis=1).max())


def hollow(shape: Shape) -> bool:
    return shape.top - shape.floor > HOLLOW_DEPTH


def boxy(shape: Shape) -> bool:
    """Whether its body fills its rectangle, of which a circle fills 79%."""
    short, long = _body_box(shape)[1]
    return area(polygon(shape.body)) > 0.9 * short * long


def disc(shape: Shape) -> bool:
    short, long = _body_box(shape)[1]
    return long < 1.12 * short and area(polygon(shape.body)) < 0.84 * short * long


def sprawling(shape: Shape) -> bool:
    """Whether its body is only the stretch to hold it by, and its outline spans air as well."""
    return not hollow(shape) and area(polygon(shape.body)) < 0.55 * area(polygon(shape.outline))


def length(shape: Shape) -> float:
    """Along it, less any handle."""
    return box(polygon(shape.outline if sprawling(shape) else shape.body))[1][1]


def preposition(shape: Shape) -> str:
    """Things are in a bowl, but on a plate."""
    return "in" if shape.top - shape.floor > DEEP else "on"


def roomy(shape: Shape) -> bool:
    """Whether several things fit on it."""
    return shape.level and width(shape) > ROOMY_WIDTH


def surface(shape: Shape) -> float:
    """The height at which something would rest on it or in it."""
    return shape.floor if hollow(shape) else shape.top


def inset(outline: Array, distance: float) -> Array:
    """The outline shrunk about its middle, by `distance` at its nearest sides."""
    middle, (short, _), _ = box(outline)
    return np.asarray(middle + (outline - middle) * max(1 - 2 * distance / max(short, 1e-6), 0.05))


def footing(shape: Shape) -> Array:
    """Its outline at the bottom. The walls of a wide vessel are taken to lean out."""
    outline = polygon(shape.outline)
    if not (hollow(shape) and roomy(shape)):
        return outline
    return inset(outline, WALL + LEAN * (shape.top - shape.floor))


def distances(points: Array, outline: Array) -> Array:
    """From each point to the outline, and 0 inside it."""
    edges = np.roll(outline, -1, axis=0) - outline
    offsets = points[:, None] - outline
    along = (offsets * edges).sum(axis=2) / np.maximum((edges**2).sum(axis=1), 1e-12)
    nearest = np.linalg.norm(offsets - np.clip(along, 0, 1)[..., None] * edges, axis=2).min(axis=1)
    sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    return np.where((sides > 0).all(axis=1) | (sides < 0).all(axis=1), 0.0, nearest)


def gap(first: Array, second: Array) -> float:
    """Between two outlines."""
    return float(min(distances(first, second).min(), distances(second, first).min()))
