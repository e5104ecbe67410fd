"""Collision-free paths for the arm, timed inside its limits."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.clock import Interrupt
from tutee_core.errors import failure, refusal
from tutee_core.messages import TABLE, Code
from tutee_core.motion.collision import ITSELF, Collisions
from tutee_core.motion.kinematics import UPRIGHT, Kinematics, Tilt, pointing_down, tilted
from tutee_core.motion.routes import Objection, Query, Router, densified, split_at_corners
from tutee_core.motion.trajectory import Trajectory

LINE_STEP = 0.02
"""Metres between the checked poses of a straight line."""
OUTSIDE = "edge of my workspace"
LEAN_STEP, MAX_LEAN = 0.04, 1.1
"""Radians by which five joints lean the tool to get higher: at a time, and in all."""
UNFOLDING = 8
"""Within so many checked poses a folded arm must have come free."""
SAMPLES = 31
SLACK = 1e-3
TRIES = 3
"""Planners are random, so one whose path is unsafe is asked again."""
NEAR_THINGS = 0.4
"""The share of the tool's speed at which it goes straight up or down."""


class Paths:
    """A path is rows of joint positions. One that is blocked or out of reach raises an error."""

    def __init__(
        self, kinematics: Kinematics, collisions: Collisions, router: Router, speed: float
    ) -> None:
        self._kinematics, self._collisions, self._router = kinematics, collisions, router
        self._profile, self._speed = kinematics.profile, speed

    def reach(self, position: Array, yaw: float, tilt: Tilt = UPRIGHT) -> Array:
        """Joints that point the tool down there."""
        seed = self._kinematics.facing(position, yaw)
        joints = self._kinematics.solve(pointing_down(position, yaw, tilt), seed)
        if joints is None or not self._profile.workspace.contains(position):
            raise failure(Code.OUT_OF_REACH, "that is out of my reach")
        return joints

    def vertical(self, start: Array, height: float) -> Array:
        """Straight up or down. Not checked for collisions."""
        if self._kinematics.leans:
            return self._leaning_up(start, height)
        pose = self._kinematics.tool_pose(start)
        steps = max(math.ceil(abs(height - pose[2, 3]) / LINE_STEP), 2)
        path = [start]
        for level in np.linspace(pose[2, 3], height, steps + 1)[1:]:
            pose[2, 3] = level
            if (joints := self._kinematics.solve(pose, path[-1])) is None:
                raise failure(Code.OUT_OF_REACH, "that is out of my reach")
            path.append(joints)
        return np.array(path)

    def unfolding(self, start: Array, gap: float) -> Array | None:
        """Toward home, for an arm that lies on itself or the table. None when it does not."""
        lying = {ITSELF, TABLE}
        if not lying & self._collisions.of_arm(start, gap):
            return None
        path = densified(np.array([start, np.r_[self._kinematics.home[:-1], start[-1]]]))
        if hits := self.hits(path[:UNFOLDING], gap, lying) or self.hits(path[UNFOLDING:], gap):
            raise failure(Code.BLOCKED, "there is no room to unfold my arm", hits)
        return path

    def aside(self, start: Array, distance: float) -> Array:
        """A few millimetres along the line between the jaws. No way at all if that is too far."""
        kinematics = self._kinematics
        pose = kinematics.tool_pose(start)
        before = kinematics.bearing(pose[:3, 3])
        pose[:3, 3] += distance * pose[:3, 1]
        turn = Rotation.from_euler("z", kinematics.bearing(pose[:3, 3]) - before)
        pose[:3, :3] = turn.as_matrix() @ pose[:3, :3]  # Five joints can only swing sideways.
        end = kinematics.solve(pose, start)
        return np.array([start, start if end is None else end])

    def _leaning_up(self, start: Array, height: float) -> Array:
        """As upright as it can stay, and no higher than it can get."""
        kinematics, path = self._kinematics, [start]
        pose = kinematics.tool_pose(start)
        step = kinematics.tilt(pose[:3, 3], LEAN_STEP)
        height = min(height, self._profile.workspace.high[2] - LINE_STEP)
        steps = max(math.ceil(abs(height - pose[2, 3]) / LINE_STEP), 2)
        for level in np.linspace(pose[2, 3], height, steps + 1)[1:]:
            pose[2, 3] = level
            while (joints := kinematics.solve(pose, path[-1])) is None:
                pose = tilted(pose, step)
                if -pose[2, 2] < math.cos(MAX_LEAN):
                    return np.array(path)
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
        for _ in range(TRIES):
            if not (routed := self._router.route(query, interrupt)):
                require_free(densified(np.array([start, goal])), "I see no free way there")
                raise failure(Code.BLOCKED, "the motion planner found no way there")
            if flaw := self._misfit(routed, start, goal):
                continue
            legs = [densified(part) for leg in routed for part in split_at_corners(leg)]
            if not (flaw := self._danger(np.vstack(legs), faults)):
                return legs
        raise Objection(f"I will not follow the motion planner's path, which {flaw}")

    def vet(self, path: Array, gap: float, interrupt: Interrupt) -> None:
        """Give the router a say in a vertical path, which it did not plan."""
        self._router.vet(path, gap, self._collisions.surroundings, interrupt)

    def _misfit(self, legs: list[Array], start: Array, goal: Array) -> str:
        rows, kinematics = np.vstack(legs), self._kinematics
        low, high = np.minimum(kinematics.low, start), np.maximum(kinematics.high, start)
        if (beyond := ~((rows >= low - SLACK) & (rows <= high + SLACK))).any():
            return f"would take {self._profile.joints[np.argwhere(beyond)[0, 1]]} past its range"
        joins = np.array([start, *(end for leg in legs for end in leg[[0, -1]]), goal])
        apart = np.abs(joins[::2] - joins[1::2]).max() > 0.01
        return "does not lead from here to there" if apart else ""

    def _danger(self, path: Array, faults: Callable[[Array], set[str]]) -> str:
        if not (hits := next(filter(None, map(faults, path)), None)):
            return ""
        verb = "cross" if OUTSIDE in hits else "hit"
        return f"would {verb} the {self._collisions.surroundings.name(min(hits))}"

    def hits(self, path: Array, gap: float, ignore: Collection[str] = ()) -> set[str]:
        """What is hit first along a path."""
        for joints in path:
            if hit := self._collisions.of_arm(joints, gap).difference(ignore):
                return hit
        return set()

    def timed(self, path: Array, careful: bool = False) -> Trajectory:
        """From rest to rest with minimum jerk, as fast as the limits allow."""
        curve = CubicSpline(np.linspace(0, 1, len(path)), path)
        # Midway the arm moves at nearly twice its mean pace, and no point of the path is skipped.
        phase = np.linspace(0, 1, max(SAMPLES, 2 * len(path)))
        positions, velocities, _ = _minimum_jerk(curve, phase)
        # A bend's peaks fall between the points that are sent.
        _, speeds, accelerations = _minimum_jerk(curve, np.linspace(0, 1, 8 * len(phase)))
        tool = np.array([self._kinematics.tool_pose(joints)[:3, 3] for joints in positions])
        tool_speed = np.linalg.norm(np.diff(tool, axis=0), axis=1).max() * (len(phase) - 1)
        duration = 1.02 * max(
            (np.abs(speeds) / self._kinematics.max_speed).max(),
            math.sqrt(np.abs(accelerations).max() / self._profile.acceleration),
            tool_speed / self._profile.tool_speed / (NEAR_THINGS if careful else 1),
            0.2,
        )
        duration /= self._speed
        return Trajectory(self._profile.joints, phase * duration, positions, velocities / duration)


def _minimum_jerk(curve: CubicSpline, phase: Array) -> tuple[Array, Array, Array]:
    """Positions, velocities and accelerations along a curve that is run in one second."""
    along = phase**3 * (10 - 15 * phase + 6 * phase**2)
    rate = (30 * phase**2 * (1 - phase) ** 2)[:, None]
    change = (60 * phase * (1 - phase) * (1 - 2 * phase))[:, None]
    slope = curve(along, 1)
    return curve(along), slope * rate, curve(along, 2) * rate**2 + slope * change


def require_within_limits(trajectory: Trajectory, kinematics: Kinematics) -> None:
    """The last check before a trajectory is sent. An arm that starts outside may come back in."""
    positions = trajectory.positions
    low, high = np.minimum(kinematics.low, positions[0]), np.maximum(kinematics.high, positions[0])
    speeds = np.abs(np.diff(positions, axis=0)) / np.diff(trajectory.times)[:, None]
    for what, beyond in (
        ("range", (positions < low - SLACK) | (positions > high + SLACK)),
        ("speed limit", speeds > kinematics.max_speed + SLACK),
    ):
        if beyond.any():
            joint = trajectory.joints[np.argwhere(beyond)[0, 1]]
            raise refusal(Code.INVALID, f"that motion would take {joint} past its {what}")
    tool = np.array([kinematics.tool_pose(joints)[:3, 3] for joints in positions])
    workspace = kinematics.profile.workspace
    low, high = np.minimum(workspace.low, tool[0]), np.maximum(workspace.high, tool[0])
    if ((tool < low - SLACK) | (tool > high + SLACK)).any():
        raise refusal(Code.OUT_OF_REACH, "that motion would leave my workspace")
