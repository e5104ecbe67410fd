"""Collision-free paths for the arm, timed inside its limits."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np
from scipy.interpolate import CubicSpline

from tutee_core.clock import Interrupt
from tutee_core.errors import failure, refusal
from tutee_core.messages import Code
from tutee_core.motion.collision import Collisions
from tutee_core.motion.kinematics import Kinematics, pointing_down
from tutee_core.motion.routes import Query, Router, densified
from tutee_core.motion.trajectory import Array, Trajectory

LINE_STEP = 0.02
"""Metres between the checked poses of a straight line."""
OUTSIDE = "edge of my workspace"
SAMPLES = 31
NEAR_THINGS = 0.4
"""The share of the tool's speed at which it goes straight up or down."""


class Paths:
    """A path is rows of joint positions. One that is blocked or out of reach raises an error."""

    def __init__(
        self, kinematics: Kinematics, collisions: Collisions, router: Router, speed: float
    ) -> None:
        self._kinematics, self._collisions, self._router = kinematics, collisions, router
        self._profile, self._speed = kinematics.profile, speed

    def reach(self, position: Array, yaw: float) -> Array:
        """Joints that point the tool down there."""
        seed = self._kinematics.facing(position, yaw)
        joints = self._kinematics.solve(pointing_down(position, yaw), seed)
        if joints is None or not self._profile.workspace.contains(position):
            raise failure(Code.OUT_OF_REACH, "that is out of my reach")
        return joints

    def vertical(self, start: Array, height: float) -> Array:
        """Straight up or down. Not checked for collisions."""
        pose = self._kinematics.tool_pose(start)
        steps = max(math.ceil(abs(height - pose[2, 3]) / LINE_STEP), 2)
        path = [start]
        for level in np.linspace(pose[2, 3], height, steps + 1)[1:]:
            pose[2, 3] = level
            if (joints := self._kinematics.solve(pose, path[-1])) is None:
                raise failure(Code.OUT_OF_REACH, "that is out of my reach")
            path.append(joints)
        return np.array(path)

    def sweep(self, start: Array, goal: Array, gap: float, interrupt: Interrupt) -> list[Array]:
        """The router's legs, each checked here whoever the router is."""
        if np.abs(goal - start).max() < 1e-3:
            return []
        began, box = self._kinematics.tool_pose(start)[:3, 3], self._profile.workspace
        low, high = np.minimum(box.low, began), np.maximum(box.high, began)

        def faults(joints: Array) -> set[str]:
            tool = self._kinematics.tool_pose(joints)[:3, 3]
            outside = (tool < low).any() or (tool > high).any()
            return {OUTSIDE} if outside else self._collisions.of_arm(joints, gap)

        def require_free(path: Array, problem: str) -> None:
            if hits := next(filter(None, map(faults, path)), None):
                raise failure(Code.BLOCKED, problem, sorted(hits))

        require_free(np.array([start, goal]), "I see no free way there")
        query = Query(start, goal, gap, self._collisions.surroundings, lambda at: not faults(at))
        if not (legs := [densified(leg) for leg in self._router.route(query, interrupt)]):
            require_free(densified(np.array([start, goal])), "I see no free way there")
            raise failure(Code.BLOCKED, "the motion planner found no way there")
        joins = np.array([start, *(end for leg in legs for end in leg[[0, -1]]), goal])
        if np.abs(joins[::2] - joins[1::2]).max() > 0.01:
            raise refusal(
                Code.INVALID, "the motion planner's path does not lead from here to there"
            )
        require_free(np.vstack(legs), "the motion planner's path is not safe")
        return legs

    def hits(self, path: Array, gap: float, ignore: Collection[str] = ()) -> set[str]:
        """What is hit first along a path."""
        for joints in path:
            if hit := self._collisions.of_arm(joints, gap).difference(ignore):
                return hit
        return set()

    def timed(self, path: Array, careful: bool = False) -> Trajectory:
        """From rest to rest with minimum jerk, as fast as the limits allow."""
        phase = np.linspace(0, 1, max(SAMPLES, len(path)))
        along = phase**3 * (10 - 15 * phase + 6 * phase**2)
        rate = 30 * phase**2 * (1 - phase) ** 2
        change = 60 * phase * (1 - phase) * (1 - 2 * phase)
        curve = CubicSpline(np.linspace(0, 1, len(path)), path)
        positions, slope = curve(along), curve(along, 1)
        velocities = slope * rate[:, None]
        accelerations = curve(along, 2) * rate[:, None] ** 2 + slope * change[:, None]
        tool = np.array([self._kinematics.tool_pose(joints)[:3, 3] for joints in positions])
        tool_speed = np.linalg.norm(np.diff(tool, axis=0), axis=1).max() * (len(phase) - 1)
        duration = 1.02 * max(
            (np.abs(velocities) / self._kinematics.max_speed).max(),
            math.sqrt(np.abs(accelerations).max() / self._profile.acceleration),
            tool_speed / self._profile.tool_speed / (NEAR_THINGS if careful else 1),
            0.2,
        )
        duration /= self._speed
        return Trajectory(self._profile.joints, phase * duration, positions, velocities / duration)


def require_within_limits(trajectory: Trajectory, kinematics: Kinematics) -> None:
    """The last check before a trajectory is sent. An arm that starts outside may come back in."""
    positions, slack = trajectory.positions, 1e-3
    low, high = np.minimum(kinematics.low, positions[0]), np.maximum(kinematics.high, positions[0])
    speeds = np.abs(np.diff(positions, axis=0)) / np.diff(trajectory.times)[:, None]
    for what, beyond in (
        ("range", (positions < low - slack) | (positions > high + slack)),
        ("speed limit", speeds > kinematics.max_speed + slack),
    ):
        if beyond.any():
            joint = trajectory.joints[np.argwhere(beyond)[0, 1]]
            raise refusal(Code.INVALID, f"that motion would take {joint} past its {what}")
    tool = np.array([kinematics.tool_pose(joints)[:3, 3] for joints in positions])
    workspace = kinematics.profile.workspace
    low, high = np.minimum(workspace.low, tool[0]), np.maximum(workspace.high, tool[0])
    if ((tool < low - slack) | (tool > high + slack)).any():
        raise refusal(Code.OUT_OF_REACH, "that motion would leave my workspace")
