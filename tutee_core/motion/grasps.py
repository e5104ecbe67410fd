"""Ways to take hold of a shape from above."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import Shape
from tutee_core.motion.kinematics import UPRIGHT, Tilt, pointing_down
from tutee_core.robots.profile import Gripper

PLAY = 0.008
"""Room for error between each finger and the object."""
SHALLOW = 0.013
"""The least depth below an object's top at which the fingers still hold."""


@dataclass(frozen=True)
class Spot:
    """A pose of the tool, pointing down, and how far the fingers are open there."""

    position: Array
    yaw: float
    gap: float
    tilt: Tilt = UPRIGHT

    @property
    def pose(self) -> Array:
        return pointing_down(self.position, self.yaw, self.tilt)


def turn_from_rest(position: Array, yaw: float) -> float:
    """How far the wrist is turned: at rest the fingers close across the line from the base."""
    return math.remainder(yaw - math.atan2(position[1], position[0]) + math.pi / 2, math.tau)


def by_rim(shape: Shape, gripper: Gripper) -> bool:
    """Whether it is too wide to be taken in any other way."""
    return geometry.width(shape) > gripper.span - PLAY


def grasps(shape: Shape, gripper: Gripper) -> list[Spot]:
    """The best first. None when it is too wide or too flat for this gripper."""
    wide = by_rim(shape, gripper)
    spots = _on_rim(shape, gripper) if wide else _across(shape, gripper)
    # Half a turn gives the same grasp, unless the jaws differ.
    most = 1.6 if gripper.fixed_jaw is None else math.pi
    easy = (spot for spot in spots if abs(turn_from_rest(spot.position, spot.yaw)) <= most)
    body = geometry.polygon(shape.body)

    def rank(spot: Spot) -> tuple[float, int, float, float]:
        """Low, with room for error, and wide: a narrow side may only be half hidden."""
        play = 0 if wide else round((spot.gap - np.ptp(body @ geometry.heading(spot.yaw))) / PLAY)
        turn = abs(turn_from_rest(spot.position, spot.yaw))
        return spot.position[2], -play, -round(spot.gap, 2), turn

    return sorted(easy, key=rank)


def _across(shape: Shape, gripper: Gripper) -> Iterator[Spot]:
    body, outline = geometry.polygon(shape.body), geometry.polygon(shape.outline)
    middle, (short, long), angle = geometry.box(body)
    has_faces = geometry.area(body) > 0.85 * short * long or long > 1.3 * short
    halfway, high = (shape.top + shape.bottom) / 2, shape.top - SHALLOW
    if shape.level or geometry.hollow(shape):
        heights = {max(halfway, shape.top - gripper.depth), max(high, halfway)}
    elif has_faces or halfway > shape.top - gripper.depth - gripper.tip:
        # A ball is held at its equator, and a carton under its roof.
        heights = {max(halfway, shape.top - gripper.depth)}
    else:  # A bottle is held by its neck.
        heights = {high}
    for yaw in angle + np.arange(0, math.tau, math.pi / (2 if has_faces else 8)):
        across = geometry.heading(yaw)
        span, with_handle = (float(np.ptp(part @ across)) for part in (body, outline))
        if long > 1.3 * short and span < short + PLAY / 2:
            # The ends of something long may stick out sideways, far from the fingers.
            span = span if geometry.sprawling(shape) else max(span, _chord(outline, middle, across))
        elif geometry.sprawling(shape) or with_handle > span + PLAY / 2:
            continue
        if span < gripper.span - PLAY:
            gaps = min(span + 2 * PLAY, gripper.span), span + PLAY
            for height, gap in product(heights, gaps):
                yield Spot(np.r_[middle, max(height, shape.bottom + gripper.tip + 0.002)], yaw, gap)


def _chord(outline: Array, middle: Array, across: Array) -> float:
    """How far fingers about the middle must be apart to clear the outline."""
    steps = np.arange(-0.06, 0.06, 0.001)
    inside = geometry.distances(middle + steps[:, None] * across, outline) == 0
    return 2 * float(np.abs(steps[inside]).max(initial=0))


def _on_rim(shape: Shape, gripper: Gripper) -> Iterator[Spot]:
    height = shape.top - SHALLOW / 2
    if not geometry.hollow(shape) or height - gripper.tip < shape.floor + 0.01:
        return
    middle, rim = geometry.centre(shape), geometry.polygon(shape.body)
    for outward in np.arange(0, math.tau, math.pi / 8):
        direction = geometry.heading(outward)
        beyond = middle + direction * (((rim - middle) @ direction).max() + PLAY)
        if geometry.depth_inside(beyond, geometry.polygon(shape.outline)) > 0:
            continue  # A handle is there.
        wall = middle + direction * (((rim - middle) @ direction).max() - 0.6 * geometry.WALL)
        for yaw in (outward, outward + math.pi):
            yield Spot(np.r_[wall, height], yaw, geometry.WALL + 3 * PLAY)
