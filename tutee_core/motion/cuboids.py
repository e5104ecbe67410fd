"""The arm's surroundings as plain boxes, for a motion planner outside Tutee."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import TABLE
from tutee_core.motion.collision import Surroundings, corners, fixtures
from tutee_core.robots.profile import Profile

PADDING = 0.01
"""A planner's shortest path grazes what it is shown, and the guard's links are bulkier than its."""
THINNEST = 0.002


@dataclass(frozen=True)
class Cuboid:
    pose: Array
    """Of its centre, 4x4."""
    size: Array


def enclosing(points: Array, padding: float = 0.0) -> Cuboid:
    """The smallest box around them that is turned about z only."""
    middle, sides, heading = geometry.box(points[:, :2])
    bottom, top = points[:, 2].min(), points[:, 2].max()
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_euler("z", heading).as_matrix()
    pose[:3, 3] = *middle, (bottom + top) / 2
    return Cuboid(pose, np.maximum(np.array([*sides, top - bottom]) + 2 * padding, THINNEST))


def standing(profile: Profile, surroundings: Surroundings) -> dict[str, list[Cuboid]]:
    """By a thing's id or an obstacle's name, in the base frame."""
    found = defaultdict[str, list[Cuboid]](list)
    for thing in surroundings.things:
        found[thing.id].append(enclosing(corners(thing.shape), PADDING))
    for box in fixtures(profile, surroundings.table):
        pose, size = np.eye(4), np.subtract(box.high, box.low)
        pose[:3, 3] = np.add(box.low, box.high) / 2
        # Padded, the table would cut into the robot that stands on it.
        padding = 0 if box.name == TABLE else PADDING
        found[box.name].append(Cuboid(pose, np.maximum(size + 2 * padding, THINNEST)))
    return dict(found)


def carried(profile: Profile, load: Array) -> Cuboid:
    """In the frame of the link that the profile's tool is on."""
    box = enclosing(load)
    return Cuboid(profile.tool.matrix @ box.pose, box.size)
