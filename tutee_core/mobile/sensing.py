"""A base's odometry and laser scanner, and where they put it in the map's frame."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.clock import Clock, Stopwatch, clock_mismatch
from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.perception.frames import Frames
from tutee_core.robots.base import Base

STILL = 0.01
"""In metres or radians a second."""
RANGE = 8.0
"""How far a beam is believed."""


class Pose(NamedTuple):
    """On the floor: metres, and radians anticlockwise."""

    x: float
    y: float
    yaw: float

    @classmethod
    def of(cls, at: Array, yaw: float) -> Pose:
        return cls(float(at[0]), float(at[1]), float(yaw))

    @property
    def at(self) -> Array:
        return np.array(self[:2])

    def outward(self, points: ArrayLike) -> Array:
        """From this pose's own frame to the one that it is given in."""
        return np.asarray(np.asarray(points) @ geometry.axes(self.yaw) + self.at)

    def inward(self, points: ArrayLike) -> Array:
        return np.asarray((np.asarray(points) - self.at) @ geometry.axes(self.yaw).T)

    def then(self, other: Pose) -> Pose:
        return Pose.of(self.outward(other.at), self.yaw + other.yaw)

    def bearing(self, point: ArrayLike) -> float:
        """How far it would have to turn to face a point."""
        x, y = self.inward(point)
        return math.atan2(y, x)


@dataclass(frozen=True)
class Odometry:
    stamp: float
    frame: str
    child: str
    pose: Pose
    speed: float
    turn: float


@dataclass(frozen=True)
class Scan:
    """The fields of a `sensor_msgs/LaserScan`."""

    stamp: float
    frame: str
    first: float
    step: float
    nearest: float
    farthest: float
    ranges: Array


class Beams(NamedTuple):
    """In the base's frame. A beam that gave no reading ends where it starts."""

    origin: Array
    ends: Array
    hit: np.typing.NDArray[np.bool_]
    bearings: Array
    """Of those that gave a reading."""


class BaseFeed:
    """Feed it, and its `frames`, from any thread."""

    def __init__(self, base: Base, clock: Clock, frames: Frames) -> None:
        self._base, self._clock, self.frames = base, clock, frames
        self._heard: dict[str, tuple[float, Stopwatch]] = {}
        self._correction = Pose(0, 0, 0), -math.inf

    def add_odometry(self, odometry: Odometry) -> None:
        if math.isfinite(sum(odometry.pose) + odometry.speed + odometry.turn):
            self.odometry = odometry
            self._hear(self._base.odom, odometry.stamp)

    def add_scan(self, scan: Scan) -> None:
        """One without a single reading is as good as silence."""
        if (scan.ranges >= max(scan.nearest, 1e-3)).any():
            self.scan = scan
            self._hear(self._base.scan, scan.stamp)

    def problem(self) -> str:
        """Why the base should not move."""
        for topic in (self._base.odom, self._base.scan):
            if not (heard := self._heard.get(topic)) or heard[1].elapsed > self._base.silence:
                return f"I hear nothing from the base on {topic}"
            if mixed := clock_mismatch(topic, heard[0], heard[1].started):
                return mixed
        return ""

    def require_fresh(self, patience: float = 0.0) -> None:
        if patience:
            self._clock.wait(lambda: not self.problem(), patience)
        if problem := self.problem():
            raise failure(Code.STALE, problem)

    @property
    def frame(self) -> str:
        """The map's."""
        return self._base.map_frame or self.odometry.frame

    @property
    def still(self) -> bool:
        return max(abs(self.odometry.speed), abs(self.odometry.turn)) < STILL

    def pose(self) -> Pose:
        """In the map's frame. A localiser's last correction stands for a few seconds."""
        odometry = self.odometry
        if self.frame == odometry.frame:
            return odometry.pose
        if (matrix := self.frames.pose(self.frame, odometry.frame, odometry.stamp)) is not None:
            yaw = math.atan2(matrix[1, 0], matrix[0, 0])
            self._correction = Pose(float(matrix[0, 3]), float(matrix[1, 3]), yaw), odometry.stamp
        if odometry.stamp - self._correction[1] > 3.0:
            raise failure(Code.STALE, f"tf has no transform from {self.frame} to {odometry.frame}")
        return self._correction[0].then(odometry.pose)

    def beams(self) -> Beams:
        """The scanner may be mounted any way up. What it sees of the robot itself is no reading."""
        scan, base = self.scan, self.odometry.child
        if (mount := self.frames.pose(base, scan.frame, scan.stamp)) is None:
            raise failure(Code.STALE, f"tf has no transform from {base} to {scan.frame}")
        angles = scan.first + scan.step * np.arange(len(scan.ranges))
        rays, origin = np.c_[np.cos(angles), np.sin(angles)] @ mount[:2, :2].T, mount[:2, 3]
        limit, read = min(scan.farthest, RANGE), scan.ranges >= max(scan.nearest, 1e-3)
        ends = origin + rays * np.where(read, np.minimum(scan.ranges, limit), 0)[:, None]
        read &= np.hypot(*ends.T) > self._base.radius - 0.05
        ends[~read] = origin
        bearings = np.arctan2(rays[read, 1], rays[read, 0])
        return Beams(origin, ends, read & (scan.ranges < limit), bearings)

    def _hear(self, topic: str, stamp: float) -> None:
        """A driver that repeats an old message has nothing new to say."""
        if stamp != self._heard.get(topic, (None,))[0]:
            self._heard[topic] = stamp, Stopwatch(self._clock)
