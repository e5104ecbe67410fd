"""What the arm, and what it carries, would hit: itself, the table, or an object."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

import coal
import numpy as np
import pinocchio as pin

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import TABLE, Shape, Thing
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.profile import Obstacle, Profile

ITSELF = "arm"
MARGIN = 0.0015
Solid = tuple[Any, Array]
"""A convex shape for coal, and its corners."""


@dataclass(frozen=True)
class Surroundings:
    """What stands around the arm, beside the profile's fixed obstacles."""

    things: tuple[Thing, ...] = ()
    table: float = 0.0
    load: Array | None = None
    """The corners of what the hand carries, in the tool's frame."""

    def name(self, obstacle: str) -> str:
        """What people call a thing with this id. Other obstacles go by their names already."""
        return next((thing.name for thing in self.things if thing.id == obstacle), obstacle)


def _solid(corners: Array) -> Solid:
    points = coal.StdVec_Vec3s()
    points.extend(list(corners))
    return coal.Convex.convexHull(points, False, "QJ"), corners


def _lifted(outline: Array, height: float) -> Array:
    return np.column_stack([outline, np.full(len(outline), height)])


def corners(shape: Shape) -> Array:
    """Of the convex solid around a shape."""
    foot, outline = geometry.footing(shape), geometry.polygon(shape.outline)
    return np.vstack([_lifted(foot, shape.bottom), _lifted(outline, shape.top)])


@lru_cache(maxsize=64)
def _solids(shape: Shape) -> list[Solid]:
    """A wide vessel is a floor and pieces of wall, so that the hand can reach into it."""
    outline = geometry.polygon(shape.outline)
    if len(outline) < 3:  # One face is all that shows of it.
        outline = np.vstack(
            [outline + 0.002, outline[::-1] - 0.002, np.add(outline[0], (0.002, -0.002))]
        )
    if not (geometry.hollow(shape) and geometry.roomy(shape)):
        return [_solid(np.vstack([_lifted(outline, shape.bottom), _lifted(outline, shape.top)]))]
    foot, lip = geometry.footing(shape), geometry.inset(outline, geometry.WALL)
    rings = [(foot, shape.floor), (outline, shape.floor), (lip, shape.top), (outline, shape.top)]
    edges = np.stack([_lifted(*ring) for ring in rings], axis=1)
    walls = [_solid(np.vstack([edges[i - 1], edges[i]])) for i in range(len(edges))]
    floor = np.vstack([_lifted(outline, shape.floor - 0.005), _lifted(outline, shape.floor)])
    return [_solid(floor), *walls]


def fixtures(profile: Profile, table: float) -> list[Obstacle]:
    """The profile's obstacles and the table. A table above the base spans only the workspace."""
    (x0, y0, _), (x1, y1, _), top = profile.workspace.low, profile.workspace.high, table - MARGIN
    slabs = [Obstacle(name=TABLE, low=(-2, -2, min(top, 0) - 1), high=(2, 2, min(top, 0)))]
    if top > 0:
        slabs.append(Obstacle(name=TABLE, low=(x0, y0, 0), high=(x1, y1, top)))
    return [*profile.obstacles, *slabs]


class Collisions:
    """Checks poses against the objects of the last `update`."""

    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics, self._model = kinematics, kinematics.model
        self._links, self._data = kinematics.shapes.copy(), self._model.createData()
        links = self._links.geometryObjects
        self._shapes = [_convex(link.geometry) for link in links]
        for link, shape in zip(links, self._shapes, strict=True):
            link.geometry = shape
        self._moving = [i for i, link in enumerate(links) if link.parentJoint > 0]
        self._hand = [i for i, link in enumerate(links) if link.parentJoint >= kinematics.wrist]
        self._corners = [_box_corners(*box) for box in kinematics.boxes]
        self._pair_links()
        self._request, self._origin = coal.CollisionRequest(), coal.Transform3s()
        self._request.security_margin = MARGIN
        self._hand_poses: dict[float, list[Array]] = {}
        self.update(Surroundings())

    def update(self, surroundings: Surroundings) -> None:
        self.surroundings, load = surroundings, surroundings.load
        self._obstacles = [
            (thing.id, *solid) for thing in surroundings.things for solid in _solids(thing.shape)
        ]
        for box in fixtures(self._kinematics.profile, surroundings.table):
            self._obstacles.append(
                (box.name, *_solid(_box_corners(np.array(box.low), np.array(box.high))))
            )
        self._low = np.array([points.min(axis=0) for *_, points in self._obstacles]) - MARGIN
        self._high = np.array([points.max(axis=0) for *_, points in self._obstacles]) + MARGIN
        self._load = None if load is None else _solid(load)

    def of_arm(self, joints: Array, gap: float) -> set[str]:
        full = self._kinematics.configuration(joints, gap)
        itself = pin.computeCollisions(
            self._model, self._data, self._links, self._placed, full, True
        )
        parts = [(i, self._placed.oMg[i].homogeneous) for i in self._moving]
        return set(self._hits(parts, self._kinematics.tool_pose(joints))) | (
            {ITSELF} if itself else set()
        )

    def of_hand(self, tool: Array, gap: float) -> set[str]:
        """For the hand and its load alone, which needs no inverse kinematics."""
        if (key := round(gap, 3)) not in self._hand_poses:
            home = self._kinematics.home
            full = self._kinematics.configuration(home, key)
            pin.updateGeometryPlacements(self._model, self._data, self._links, self._placed, full)
            to_tool = np.linalg.inv(self._kinematics.tool_pose(home))
            self._hand_poses[key] = [to_tool @ self._placed.oMg[i].homogeneous for i in self._hand]
        poses = (tool @ pose for pose in self._hand_poses[key])
        return set(self._hits(list(zip(self._hand, poses, strict=True)), tool))

    def _hits(self, links: list[tuple[int, Array]], tool: Array) -> Iterator[str]:
        shapes = [self._shapes[index] for index, _ in links]
        boxes, poses = [self._corners[index] for index, _ in links], [pose for _, pose in links]
        if self._load:
            shapes.append(self._load[0])
            boxes.append(_box_corners(self._load[1].min(axis=0), self._load[1].max(axis=0)))
            poses.append(tool)
        placed = np.array(poses)
        points = np.array(boxes) @ placed[:, :3, :3].transpose(0, 2, 1) + placed[:, None, :3, 3]
        near = (points.min(axis=1)[:, None] < self._high) & (
            points.max(axis=1)[:, None] > self._low
        )
        for part, obstacle in np.argwhere(near.all(axis=2)):
            name, solid, _ = self._obstacles[obstacle]
            where = coal.Transform3s(placed[part, :3, :3].copy(), placed[part, :3, 3].copy())
            result = coal.CollisionResult()
            if coal.collide(shapes[part], where, solid, self._origin, self._request, result):
                yield name

    def _pair_links(self) -> None:
        """Check every two links, but for neighbours and those that touch even at home."""
        joints = [
            min(link.parentJoint, self._kinematics.wrist) for link in self._links.geometryObjects
        ]
        for first, second in combinations(range(len(joints)), 2):
            if abs(joints[first] - joints[second]) > 1:
                self._links.addCollisionPair(pin.CollisionPair(first, second))
        self._placed = self._links.createData()
        home = self._kinematics.configuration(self._kinematics.home)
        pin.computeCollisions(self._model, self._data, self._links, self._placed, home, False)
        for index, result in enumerate(self._placed.collisionResults):
            if result.isCollision():
                self._placed.deactivateCollisionPair(index)


def _convex(shape: Any) -> Any:
    return _solid(np.array(shape.vertices()))[0] if isinstance(shape, coal.BVHModelBase) else shape


_UNIT_CUBE = np.array(list(np.ndindex(2, 2, 2)))


def _box_corners(low: Array, high: Array) -> Array:
    return np.asarray(low + _UNIT_CUBE * (high - low))
