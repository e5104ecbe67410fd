"""How places travel as things. In belief, shapes are in the map's frame, with the floor at 0.

| Thing | `outline` | `body` |
| --- | --- | --- |
| A room | Its floor, which need not be convex | The most open place in it |
| Furniture | Its top | The same |
| A spot | Where to stand | A point to face |
| The person | What they hold out, if `level`, and else their body | Their body |
"""

from __future__ import annotations

from dataclasses import replace

from tutee_core import geometry
from tutee_core.messages import Shape, Thing
from tutee_core.mobile.sensing import Pose
from tutee_core.motion.trajectory import Array
from tutee_core.robots.base import Base

SPOT = "spot"
"""How the id of one begins."""
MAPPED = "mapped"
"""Holds of a room that the camera has seen nearly all of."""


def place(outline: Array, body: Array, top: float = 0.0, level: bool = False) -> Shape:
    return Shape(geometry.flatten(outline), geometry.flatten(body), 0.0, top, top, level)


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
