"""How a hand gets to a spot, when it has a fixed jaw or its arm has only five joints.

Such an arm points its tool only within the upright plane through its first joint, and straight
down only low and near. Elsewhere it leans outward, and what it holds leans with it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from tutee_core.arrays import Array
from tutee_core.motion.grasps import Spot
from tutee_core.motion.kinematics import Kinematics, pointing_down
from tutee_core.motion.placements import Hold

LEANS = (0.0, 0.15, 0.3, 0.45, 0.6)
"""Radians from the vertical at which a grasp is tried."""
SLOPE = 0.15
"""How far from level the line between the jaws may be."""
TIPS = (0.0, 0.1, -0.1, 0.2, -0.2)
"""Radians from upright at which a thing may be let go, and still fall back on its foot."""


class Hand:
    """Turns spots for two fingers that point down into poses of this arm's tool."""

    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics, self._gripper = kinematics, kinematics.profile.gripper

    def to_take(self, grasps: Iterable[Spot]) -> Iterable[Spot]:
        """The most upright first."""
        if not self._kinematics.leans:
            return (self._around(spot, 0.0) for spot in grasps)
        spots = list(grasps)
        leaning = (self._around(spot, lean) for lean in LEANS for spot in spots)
        return self._reachable([spot] for spot in leaning if abs(spot.pose[2, 1]) <= SLOPE)

    def closed(self, grasp: Spot, gap: float) -> Spot:
        """The grasp as the object has it, once a single jaw has pushed that against the other."""
        pushed = self._gripper.middle(grasp.gap - self._gripper.overhang) - self._gripper.middle(
            gap
        )
        return replace(grasp, position=grasp.position + pushed * grasp.pose[:3, 1])

    def to_put(self, places: Iterable[Spot], hold: Hold) -> Iterable[Spot]:
        """Each place with the thing as upright as it can be there."""
        if not self._kinematics.leans:
            return places
        return self._reachable(self._tipped(spot, hold) for spot in _distinct(places, hold))

    def _around(self, spot: Spot, lean: float) -> Spot:
        between = np.array([0, self._gripper.middle(spot.gap), 0])
        wider = replace(spot, gap=spot.gap + self._gripper.overhang)
        return self._aim(wider, between, spot.position, lean, lambda _: spot.yaw)

    def _tipped(self, place: Spot, hold: Hold) -> Iterator[Spot]:
        grasp = hold.grasp
        lean, turn = math.hypot(*grasp.tilt), grasp.yaw - self._kinematics.bearing(grasp.position)

        def yaw(bearing: float) -> float:
            """What was taken at a lean is upright only while the wrist is turned as it was."""
            return bearing + turn if lean else place.yaw

        for tip in TIPS:
            foot = np.r_[hold.centre_at(place.position, place.yaw), place.position[2] - hold.below]
            foot[2] += hold.radius * abs(tip)
            yield self._aim(place, hold.foot, foot, lean + tip, yaw)

    def _aim(
        self, spot: Spot, point: Array, at: Array, lean: float, yaw: Callable[[float], float]
    ) -> Spot:
        """Bring a point of the tool's frame to a place. The arm's plane moves with the answer."""
        position = at
        for _ in range(6):
            heading, tilt = (
                yaw(self._kinematics.bearing(position)),
                self._kinematics.tilt(position, lean),
            )
            position = at - pointing_down(at, heading, tilt)[:3, :3] @ point
        return Spot(position, heading, spot.gap, tilt)

    def _reachable(self, choices: Iterable[Iterable[Spot]]) -> Iterator[Spot]:
        """The first of each choice that is in reach. With none at all, one that shows why."""
        found, spot = False, None
        for choice in choices:
            for spot in choice:
                seed = self._kinematics.facing(spot.position, spot.yaw)
                if self._kinematics.solve(spot.pose, seed) is not None:
                    found = True
                    yield spot
                    break
        if spot and not found:
            yield spot


def _distinct(places: Iterable[Spot], hold: Hold) -> Iterator[Spot]:
    """Without those that differ only in a yaw that a leaning hand cannot choose."""
    seen = set()
    for spot in places:
        key = tuple(np.r_[hold.centre_at(spot.position, spot.yaw), spot.position[2]].round(4))
        if key not in seen or not any(hold.grasp.tilt):
            seen.add(key)
            yield spot
