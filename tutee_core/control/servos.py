"""Controllers for a simulator or a driver, which behave as ros2_control's do."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.interpolate import CubicHermiteSpline, make_interp_spline

from tutee_core.arrays import Array
from tutee_core.errors import refusal
from tutee_core.messages import Code
from tutee_core.motion.trajectory import Trajectory

GOAL_TOLERANCE, PATH_TOLERANCE, GOAL_TIME = 0.002, 0.1, 1.0
FINGER_SPEED, STALL_SPEED, STALL_TIME = 0.06, 0.002, 0.15


class Progress(Enum):
    ACTIVE = auto()
    REACHED = auto()
    STALLED = auto()
    OFF_PATH = auto()
    CANCELLED = auto()
    ABORTED = auto()


_ERRORS = {
    Progress.STALLED: "it stalled short of its goal",
    Progress.OFF_PATH: "it was pushed off its path",
    Progress.CANCELLED: "the goal was cancelled or replaced",
}


@dataclass
class Command:
    """A goal's progress, which its sender watches."""

    progress: Progress = Progress.ACTIVE
    reason: str = ""

    @property
    def error(self) -> str:
        return _ERRORS.get(self.progress, self.reason)

    def cancel(self) -> None:
        """The servo then holds its present set point."""
        if self.progress is Progress.ACTIVE:
            self.progress = Progress.CANCELLED


class _Servo:
    def __init__(self) -> None:
        self._command = Command(Progress.REACHED)

    @property
    def progress(self) -> Progress:
        return self._command.progress

    @property
    def active(self) -> bool:
        return self.progress is Progress.ACTIVE

    def abort(self, reason: str) -> None:
        """End the goal, if there is one, and hold the set point."""
        if self.active:
            self._command.progress, self._command.reason = Progress.ABORTED, reason

    def _replace(self) -> Command:
        self._command.cancel()
        self._command = Command()
        return self._command


class ArmServo(_Servo):
    """Follows joint trajectories."""

    def __init__(
        self,
        joints: tuple[str, ...],
        start: Array,
        arrived: float = GOAL_TOLERANCE,
        astray: float = PATH_TOLERANCE,
    ) -> None:
        """A joint has `arrived` within so many radians of its goal, and may go so far `astray`."""
        super().__init__()
        self._joints, self._target = joints, start
        self._arrived, self._astray = arrived, astray
        self._elapsed = self._duration = 0.0

    def hold(self, joint: int, position: float) -> None:
        """Move one joint's set point to where that was found."""
        self._target = self._target.copy()
        self._target[joint] = position

    def check(self, trajectory: Trajectory) -> None:
        """Refuse what a joint trajectory controller refuses."""
        times, velocities = trajectory.times, trajectory.velocities
        if sorted(trajectory.joints) != sorted(self._joints):
            raise refusal(Code.INVALID, f"the joints must be {', '.join(self._joints)}")
        if not len(times) or times[0] < 0 or times[-1] <= 0 or np.any(np.diff(times) <= 0):
            raise refusal(Code.INVALID, "the points' times must increase")
        for values in (
            trajectory.positions,
            trajectory.positions if velocities is None else velocities,
        ):
            if values.shape != (len(times), len(self._joints)) or not np.isfinite(values).all():
                raise refusal(Code.INVALID, "each point needs a finite value for each joint")
        if velocities is not None and np.abs(velocities[-1]).max() > 1e-6:
            raise refusal(Code.INVALID, "the last point's velocity must be zero")

    def follow(self, trajectory: Trajectory) -> Command:
        self.check(trajectory)
        order = [trajectory.joints.index(joint) for joint in self._joints]
        later = trajectory.times > 0
        times = np.r_[0, trajectory.times[later]]
        positions = np.vstack([self._target, trajectory.positions[later][:, order]])
        if trajectory.velocities is None:
            self._spline = make_interp_spline(times, positions, k=1)
        else:
            velocities = np.vstack([0 * self._target, trajectory.velocities[later][:, order]])
            self._spline = CubicHermiteSpline(times, positions, velocities)
        self._elapsed, self._duration = 0.0, trajectory.duration
        return self._replace()

    def update(self, period: float, measured: Array) -> tuple[Array, Array]:
        """The position and velocity to drive at for the next period."""
        if not self.active:
            return self._target, 0 * self._target
        error = np.abs(measured - self._target).max()
        if error > self._astray or self._elapsed > self._duration + GOAL_TIME:
            self._command.progress = Progress.OFF_PATH if error > self._astray else Progress.STALLED
            self._target = measured.copy()
        elif self._elapsed >= self._duration and error < self._arrived:
            self._command.progress = Progress.REACHED
        else:
            self._elapsed += period
            before, self._target = self._target, self._spline(min(self._elapsed, self._duration))
            return (before + self._target) / 2, (self._target - before) / period
        return self._target, 0 * self._target


class GripperServo(_Servo):
    """Moves the fingers at a set speed, and keeps squeezing what it stalls on.

    Positions are half the gap.
    """

    def __init__(self, start: float) -> None:
        super().__init__()
        self._target = self._goal = start
        self._still = 0.0

    def hold(self, position: float) -> None:
        self._target = position

    def move(self, position: float, measured: float) -> Command:
        if position > measured:  # Let go at once, rather than first unwinding the squeeze.
            self._target = max(self._target, measured)
        self._goal, self._still = position, 0.0
        return self._replace()

    def update(self, period: float, measured: float, speed: float) -> float:
        if self.active:
            reach = FINGER_SPEED * period
            self._target += min(max(self._goal - self._target, -reach), reach)
            self._still = self._still + period if abs(speed) < STALL_SPEED else 0.0
            if abs(measured - self._goal) < 2e-4:
                self._command.progress, self._target = Progress.REACHED, self._goal
            elif self._still > STALL_TIME:
                self._command.progress, self._target = Progress.STALLED, self._goal
        return self._target
