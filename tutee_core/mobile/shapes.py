"""How places travel as things. In belief, shapes are in the map's frame, with the floor at 0.

| Thing | `outline` | `body` |
| --- | --- | --- |
| A room | Its floor, which need not be convex | The most open place in it |
| Furniture | Its top | Where the base would be too near for the camera to show its edge |
| A spot | Where to stand | A point to face |
| The person | What they hold out, if `level`, and else their body | Their body |
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import YOU, Shape, Thing
from tutee_core.mobile.sensing import Pose
from tutee_core.robots.base import Base

SPOT = "spot"
"""How the id of one begins."""
MAPPED = "mapped"
"""Holds of a room that the camera has seen nearly all of."""


def place(outline: Array, body: Array, top: float = 0.0, level: bool = False) -> Shape:
    return Shape(geometry.flatten(outline), geometry.flatten(body), 0.0, top, top, level)


def furniture(outline: Array, top: float, blind: float) -> Shape:
    around = max(blind, 0) * np.array([geometry.heading(turn * math.pi / 8) for turn in range(16)])
    return place(outline, geometry.hull((outline[:, None] + around).reshape(-1, 2)), top, True)


def rim(outline: Array) -> Array:
    """Points all round it, 3 cm apart."""
    sides = zip(outline, np.roll(outline, 1, axis=0), strict=True)
    return np.vstack([np.linspace(a, b, 2 + int(math.dist(a, b) / 0.03)) for a, b in sides])


def blind_at(surface: Thing) -> float:
    """How far ahead of the base's axis the camera's view of it begins."""
    outline, body = _polygons(surface)
    return 0.0 if surface.id == YOU else geometry.depth_inside(outline[0], body)


class Mount:
    """Where the arm's base frame is in the map."""

    def __init__(self, base: Base, pose: Pose) -> None:
        self.pose, self.height = pose.then(Pose(*base.arm[:2], 0.0)), base.arm[2]

    def outward(self, thing: Thing) -> Thing:
        outline, body = map(self.pose.outward, _polygons(thing))
        return _moved(thing, outline, body, self.height)

    def inward(self, thing: Thing) -> Thing:
        outline, body = map(self.pose.inward, _polygons(thing))
        return _moved(thing, outline, body, -self.height)


def _polygons(thing: Thing) -> tuple[Array, Array]:
    return geometry.polygon(thing.shape.outline), geometry.polygon(thing.shape.body)


def _moved(thing: Thing, outline: Array, body: Array, rise: float) -> Thing:
    old, flat = thing.shape, (geometry.flatten(outline), geometry.flatten(body))
    heights = old.bottom + rise, old.top + rise, old.floor + rise
    return replace(thing, shape=Shape(*flat, *heights, old.level))
