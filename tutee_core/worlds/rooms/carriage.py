"""The simulated base, apart from its physics: its controller and its laser scanner."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.errors import InputError, refusal
from tutee_core.messages import YOU, Code
from tutee_core.mobile.sensing import Odometry, Pose, Scan
from tutee_core.robots.base import Base
from tutee_core.robots.description import Link
from tutee_core.robots.profile import Profile
from tutee_core.worlds.props import Geom
from tutee_core.worlds.rooms.scene import ROBOT, Person, Rooms, Solid, clearance
from tutee_core.worlds.scene import rgb

ODOM, FOOTPRINT, LASER = "odom", "base_footprint", "laser"
JOINTS = ("base_x", "base_y", "base_yaw")
"""The base has no wheels. Motors slide and turn it, as its wheels would."""
MASS, FORCE, HEIGHT = 60.0, 400.0, 0.25
BEAM_HEIGHT, BEAMS, NEAREST, FARTHEST = 0.2, 720, 0.05, 10.0
ODOM_PERIOD, SCAN_PERIOD = 0.049, 0.099
"""Just short of whole steps."""
TIMEOUT = 0.5
"""Seconds without a command after which it brakes, as ros2_control's drive controller does."""
_ACCELERATION = np.array([2.0, 6.0])
_BEARINGS = np.arange(BEAMS) * math.tau / BEAMS - math.pi


def base_of(profile: Profile) -> Base:
    if profile.base is None:
        raise InputError("this robot's profile has no base section; try the robot mobile")
    return profile.base


def box(solid: Solid) -> Geom:
    half = (solid.top - solid.bottom) / 2
    return {
        "type": "box",
        "size": (solid.size[0] / 2, solid.size[1] / 2, half),
        "pos": (*solid.at, solid.bottom + half),
        "quat": (math.cos(solid.yaw / 2), 0, 0, math.sin(solid.yaw / 2)),
        "rgba": (*rgb(solid.color), 1),
    }


def chassis(base: Base) -> Geom:
    size, pos = (base.radius, HEIGHT / 2), (0, 0, HEIGHT / 2 + 0.02)
    return {"type": "cylinder", "size": size, "pos": pos, "rgba": (0.25, 0.27, 0.3, 1)}


def floor(scene: Rooms) -> Solid:
    corners = np.array([corner for room in scene.rooms for corner in (room.low, room.high)])
    (x, y), (width, depth) = (corners.min(0) + corners.max(0)) / 2, np.ptp(corners, axis=0) + 4
    return Solid((x, y), (width, depth), -0.1, 0.0, "#9a9a94")


class Carriage:
    """Its simulator calls `drive` before each step, and `moved` after it."""

    def __init__(self, base: Base, scene: Rooms) -> None:
        self.base, self.start = base, Pose(*scene.robot.at, math.radians(scene.robot.yaw))
        self.odometry = Odometry(0.0, ODOM, FOOTPRINT, Pose(0, 0, 0), 0.0, 0.0)
        self.collisions, self._touching = 0, False
        self._wanted, self._velocity, self.unheard = np.zeros(2), np.zeros(2), math.inf
        """Simulated seconds since the last command."""
        self._furnish(scene)

    @property
    def pose(self) -> Pose:
        """In the scene. Odometry starts from zero."""
        return self.start.then(self.odometry.pose)

    @property
    def moving(self) -> bool:
        return bool(self._velocity.any() or self._wanted.any())

    @property
    def is_waiting(self) -> bool:
        """Whether it is under way on a command that should have been followed by another."""
        return bool(self._wanted.any()) and self.unheard > SCAN_PERIOD

    def command(self, speed: float, turn: float) -> None:
        if math.isfinite(speed + turn):
            self._wanted, self.unheard = np.clip((speed, turn), (-1.5, -3), (1.5, 3)), 0.0

    def drive(self, period: float) -> tuple[float, float, float]:
        """The speeds of `JOINTS` for the next period."""
        self.unheard += period
        if self.unheard > TIMEOUT:
            self._wanted = np.zeros(2)
        if not self.moving:
            return 0.0, 0.0, 0.0
        most = _ACCELERATION * period
        self._velocity = np.clip(self._wanted, self._velocity - most, self._velocity + most)
        (speed, turn), yaw = self._velocity.tolist(), self.odometry.pose.yaw
        return speed * math.cos(yaw), speed * math.sin(yaw), turn

    def moved(self, time: float, positions: Array, speeds: Array, touching: bool) -> None:
        pose = Pose(*map(float, positions))
        ahead = float(speeds[:2] @ geometry.heading(pose.yaw))
        self.odometry = Odometry(time, ODOM, FOOTPRINT, pose, ahead, float(speeds[2]))
        self.collisions += touching and not self._touching
        self._touching = touching

    def scan(self) -> Scan:
        pose = self.pose
        rays = np.c_[np.cos(_BEARINGS + pose.yaw), np.sin(_BEARINGS + pose.yaw)]
        starts, edges = self._corners - pose.at, self._edges
        with np.errstate(divide="ignore", invalid="ignore"):
            slant = rays[:, :1] * edges[:, 1] - rays[:, 1:] * edges[:, 0]
            reach = (starts[:, 0] * edges[:, 1] - starts[:, 1] * edges[:, 0]) / slant
            along = (starts[:, 0] * rays[:, 1:] - starts[:, 1] * rays[:, :1]) / slant
        hit = (reach > 0) & (reach < FARTHEST) & (along >= 0) & (along <= 1)
        ranges = np.where(hit, reach, np.inf).min(axis=1)
        stamp, step = self.odometry.stamp, math.tau / BEAMS
        return Scan(stamp, LASER, -math.pi, step, NEAREST, FARTHEST, ranges)

    def walk(self, at: tuple[float, float]) -> tuple[Person, Person]:
        """Have the person stand there, facing the robot. Return them as they were and are."""
        if (before := self.scene.person) is None:
            raise refusal(Code.NOT_FOUND, "the scene has no person")
        self.require_inside(at)
        after = Person(at=at, yaw=math.degrees(self.pose.bearing(at) + self.pose.yaw) + 180)
        if clearance(self.pose[:2], list(after.solids())) < self.base.radius:
            raise refusal(Code.INVALID, "the robot is in the way")
        self._furnish(self.scene.model_copy(update={"person": after}))
        return before, after

    def links(self) -> Iterator[Link]:
        x, y, yaw = self.odometry.pose
        yield ODOM, FOOTPRINT, (x, y, 0.0), (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))

    def mounts(self, arm: str) -> Iterator[Link]:
        """The fixed transforms to the scanner, and to the arm's base frame."""
        for child, at in ((LASER, (0.0, 0.0, BEAM_HEIGHT)), (arm, self.base.arm)):
            yield FOOTPRINT, child, at, (0.0, 0.0, 0.0, 1.0)

    def require_inside(self, at: tuple[float, float]) -> None:
        if not self.scene.is_inside(at):
            raise refusal(Code.INVALID, f"({at[0]:g}, {at[1]:g}) is in none of the rooms")

    def landmarks(self) -> Iterator[tuple[str, tuple[float, ...]]]:
        """For whoever judges a run: the robot, and the middle of the person's tray."""
        yield ROBOT, (round(self.pose.x, 4), round(self.pose.y, 4), 0.0)
        if person := self.scene.person:
            yield YOU, (*(round(value, 4) for value in person.tray.at), person.tray.top)

    def _furnish(self, scene: Rooms) -> None:
        self.scene = scene
        outlines = np.array([s.outline for s in scene.solids() if s.bottom < BEAM_HEIGHT < s.top])
        self._corners = outlines.reshape(-1, 2)
        self._edges = np.roll(outlines, -1, axis=1).reshape(-1, 2) - self._corners
