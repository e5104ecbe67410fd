"""The kinds of object that a scene can hold, as MJCF geoms about an origin on the table."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

Geom = dict[str, Any]
"""MJCF attributes. `vertex` and `face` make a mesh; without `rgba` it has the object's paint.

A mesh with `texcoord` may have `art`, which draws its picture from that paint.
"""
Outline = Sequence[tuple[float, float]]
"""Radius and height along the cut through something round."""

Ring = Callable[[float, float, float], tuple[float, float, float]]

VISUAL = {"contype": 0, "conaffinity": 0, "group": 1}
SOLID = {"group": 3}
METAL = (0.78, 0.79, 0.81, 1)
DARK = (0.1, 0.1, 0.1, 1)
SEGMENTS = 32


@dataclass(frozen=True)
class Prop:
    height: float
    radius: float
    """Of a circle about the origin that holds all of it."""
    mass: float
    geoms: tuple[Geom, ...]
    weighted: float = 0.35
    """The share of its height at which its mass is centred."""
    floor: tuple[float, float] = (0, 0)
    """The radius and the height of the flat part inside it."""

    @property
    def balance(self) -> float:
        return self.height * self.weighted

    @property
    def inertia(self) -> float:
        """About any axis."""
        return self.mass * (3 * self.radius**2 + self.height**2) / 12


def _ring(radius: float, height: float, angle: float) -> tuple[float, float, float]:
    return radius * math.cos(angle), radius * math.sin(angle), height


def _rounded_square(half: float, height: float, angle: float) -> tuple[float, float, float]:
    corner = min(0.022, half)
    x, y, _ = _ring(corner, height, angle)
    return x + math.copysign(half - corner, x), y + math.copysign(half - corner, y), height


def _turned(outline: Outline, ring: Ring = _ring, **attributes: Any) -> Geom:
    """The look of something made on a lathe. The outline runs up the outside, down the inside."""
    angles = [math.tau * (i + 0.5) / SEGMENTS for i in range(SEGMENTS)]
    vertex = [ring(max(r, 1e-4), z, angle) for r, z in outline for angle in angles]
    face = []
    for row in range(len(outline) - 1):
        for i in range(SEGMENTS):
            a, b = row * SEGMENTS + i, row * SEGMENTS + (i + 1) % SEGMENTS
            face += [(a, b, b + SEGMENTS), (a, b + SEGMENTS, a + SEGMENTS)]
    return {"vertex": vertex, "face": face, **VISUAL, **attributes}


def _wall(outline: Outline, thickness: float, staves: int = 16) -> Iterator[Geom]:
    """A round wall as convex staves, since MuJoCo collides a mesh by its convex hull."""
    for low, high in pairwise(outline):
        for i in range(staves):
            corners = [
                _ring(r - inset, z, math.tau * side / staves)
                for r, z in (low, high)
                for inset in (0, thickness)
                for side in (i, i + 1)
            ]
            yield {"vertex": corners, **SOLID}


def cylinder(radius: float, low: float, high: float, **attributes: Any) -> Geom:
    size, pos = (radius, (high - low) / 2), (0, 0, (low + high) / 2)
    return {"type": "cylinder", "size": size, "pos": pos, **attributes}


def _vessel(outside: Outline, thickness: float, floor: float) -> tuple[Geom, ...]:
    inside = [(r - thickness, max(z, floor)) for r, z in reversed(outside)]
    look = _turned([(0, 0), *outside, *inside, (0, floor)])
    return look, cylinder(outside[0][0], 0, floor, **SOLID), *_wall(outside, thickness)


def _block() -> Prop:
    return Prop(
        0.04, 0.029, 0.05, ({"type": "box", "size": (0.02,) * 3, "pos": (0, 0, 0.02)},), 0.5
    )


def _ball() -> Prop:
    # Rolling friction as of a soft rubber ball, so that it comes to rest.
    soft = {"condim": 6, "friction": (1, 0.01, 0.004)}
    sphere = {"type": "sphere", "size": (0.025,), "pos": (0, 0, 0.025), **soft}
    return Prop(0.05, 0.025, 0.04, (sphere,), 0.5)


def _can() -> Prop:
    lid = [(0.0215, 0.092), (0.022, 0.095), (0.02, 0.095), (0.019, 0.091)]
    tab = {"type": "box", "size": (0.007, 0.004, 0.0005), "pos": (-0.004, 0, 0.092)}
    mouth = {"type": "ellipsoid", "size": (0.006, 0.007, 0.0005), "pos": (0.011, 0, 0.0912)}
    geoms = (
        cylinder(0.027, 0, 0.094, **SOLID),
        _turned([(0, 0), (0.023, 0), (0.027, 0.005)], rgba=METAL),
        _turned([(0, 0.005), (0.027, 0.005), (0.027, 0.083), (0.0215, 0.092)]),
        _turned([*lid, (0, 0.091)], rgba=METAL),
        {**tab, **VISUAL, "rgba": (0.5, 0.5, 0.52, 1)},
        {**mouth, **VISUAL, "rgba": DARK},
    )
    return Prop(0.095, 0.027, 0.12, geoms)


def _bottle() -> Prop:
    body = [(0.022, 0), (0.025, 0.004), (0.025, 0.075), (0.022, 0.086), (0.014, 0.098)]
    geoms = (
        cylinder(0.025, 0, 0.08, **SOLID),
        cylinder(0.012, 0.08, 0.135, **SOLID),
        _turned([(0, 0), *body, (0.0105, 0.108), (0.0105, 0.123), (0, 0.123)]),
        cylinder(0.012, 0.123, 0.135, rgba=(0.9, 0.9, 0.88, 1), **VISUAL),
    )
    return Prop(0.135, 0.025, 0.1, geoms)


def _mug() -> Prop:
    angles = [math.radians(degrees) for degrees in range(-90, 91, 30)]
    arc = [(0, 0.031 + 0.023 * math.cos(a), 0.038 + 0.021 * math.sin(a)) for a in angles]
    handle = [{"type": "capsule", "size": (0.004,), "fromto": (*a, *b)} for a, b in pairwise(arc)]
    return Prop(0.07, 0.058, 0.12, (*_vessel([(0.032, 0), (0.032, 0.07)], 0.005, 0.006), *handle))


def _bowl() -> Prop:
    outside = [(0.05, 0), (0.066, 0.011), (0.076, 0.027), (0.08, 0.046)]
    inside = [(0.075, 0.046), (0.074, 0.036), (0.071, 0.027), (0.0665, 0.018), (0.061, 0.012)]
    floor = [(0.053, 0.008), (0.044, 0.0062), (0.03, 0.006), (0, 0.006)]
    look = _turned([(0, 0), *outside, (0.0775, 0.0475), *inside, *floor])
    return Prop(0.046, 0.08, 0.15, (look, *_vessel(outside, 0.005, 0.006)[1:]), floor=(0.05, 0.006))


def _plate() -> Prop:
    outside = [(0.066, 0), (0.076, 0.008), (0.09, 0.014)]
    rim = [(0.089, 0.017), (0.086, 0.017), (0.072, 0.0145), (0.069, 0.014)]
    well = [(0.066, 0.0105), (0.062, 0.0075), (0.058, 0.007), (0.05, 0.007), (0, 0.007)]
    geoms = (
        _turned([(0, 0), *outside, *rim, *well]),
        cylinder(0.066, 0, 0.007, **SOLID),
        *_wall([(0.073, 0.006), (0.078, 0.014), (0.09, 0.017)], 0.01),
    )
    return Prop(0.017, 0.09, 0.25, geoms, floor=(0.063, 0.007))


def _tray() -> Prop:
    half, wall, height = 0.085, 0.003, 0.011
    outside = [(0, 0), (0.082, 0), (0.087, 0.018), (0.09, 0.019), (0.09, 0.022)]
    inside = [(0.084, 0.022), (0.082, 0.018), (0.079, 0.008), (0.075, 0.007), (0.06, 0.007)]
    geoms = [_turned([*outside, *inside, (0, 0.007)], _rounded_square)]
    boxes: list[tuple[Sequence[float], Sequence[float]]] = [((half, half, 0.0035), (0, 0, 0.0035))]
    for side in (-half, half):
        boxes += [
            ((wall, half, height), (side, 0, height)),
            ((half, wall, height), (0, side, height)),
        ]
    geoms += [{"type": "box", "size": size, "pos": pos, **SOLID} for size, pos in boxes]
    return Prop(2 * height, 0.122, 0.15, tuple(geoms), floor=(0.08, 0.007))


PROPS = {
    "block": _block(),
    "ball": _ball(),
    "can": _can(),
    "bottle": _bottle(),
    "mug": _mug(),
    "bowl": _bowl(),
    "plate": _plate(),
    "tray": _tray(),
}
