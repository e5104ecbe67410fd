"""Drives the arm and the gripper. Measured joints decide what happened, not the controllers."""

from __future__ import annotations

import math
from functools import partial
from typing import Any, Protocol

import numpy as np

from tutee_core.arrays import Array
from tutee_core.clock import Clock, Interrupt, Stopwatch, never
from tutee_core.control.interlock import Interlock
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.paths import require_within_limits
from tutee_core.motion.trajectory import Trajectory

GRACE, GRIPPER_TIME, SETTLING = 2.0, 3.0, 0.3
LAG = 1.0
"""Seconds by which a driver's measurements may trail its controller's answer."""
NEAR = 0.001
"""Metres within which two gaps are the same."""
BRAKING = 1.5
"""Seconds in which a cancelled goal must have ended, and the arm have come to rest."""
UNCONFIRMED = "my last stop was not confirmed"


class Goal(Protocol):
    """A goal that was sent to a controller."""

    @property
    def ended(self) -> bool: ...

    @property
    def error(self) -> str:
        """Why it was rejected or aborted, and empty otherwise."""

    def cancel(self) -> None: ...


class Controllers(Protocol):
    """`interrupt` is for the wait until a server is there."""

    def follow(self, trajectory: Trajectory, interrupt: Interrupt) -> Goal: ...

    def grip(self, position: float, effort: float, interrupt: Interrupt) -> Goal: ...

    def call(self, action: str, fields: dict[str, Any], interrupt: Interrupt) -> Goal:
        """Start one of the profile's own actions."""


class Robot:
    """Everything that is sent to the robot passes through here."""

    def __init__(
        self,
        kinematics: Kinematics,
        controllers: Controllers,
        joints: JointFeed,
        interlock: Interlock,
        clock: Clock,
    ) -> None:
        self._kinematics, self._controllers, self._clock = kinematics, controllers, clock
        self._gripper, self.joints, self._interlock = kinematics.profile.gripper, joints, interlock

    def move(self, trajectory: Trajectory, interrupt: Interrupt) -> None:
        require_within_limits(trajectory, self._kinematics)
        self._check(interrupt)
        goal = self._controllers.follow(trajectory, partial(self._check, interrupt))
        deadline = 1.5 * trajectory.duration + GRACE
        answered = self._await(goal, deadline, interrupt)

        def errors() -> Array:
            return np.asarray(np.abs(self.joints.arm() - trajectory.positions[-1]))

        tolerance = self._kinematics.profile.tolerance
        if answered:
            self._clock.wait(lambda: errors().max() < tolerance / 5, SETTLING)
            self._clock.wait(lambda: errors().max() < tolerance, LAG)
        halted = answered or self._halt(goal)
        if halted and errors().max() < tolerance:
            return
        short = f"{trajectory.joints[errors().argmax()]} is {errors().max():.2f} rad from its goal"
        if not answered:
            code, what = Code.TIMEOUT, f"did not answer in {deadline:.0f} s, and"
        else:
            code = Code.CONTROLLER
            what = f"gave up ({goal.error}), and" if goal.error else "reported success, but"
        # A protective stop looks like this, on an arm that has no other way to tell.
        self._interlock.latch("the arm did not finish its last motion" if halted else UNCONFIRMED)
        raise failure(code, f"the arm's controller {what} {short}")

    def grip(self, gap: float, interrupt: Interrupt) -> float:
        """Move the fingers, and return the gap that they end at.

        A stall on an object can arrive as a success, an abort or nothing, so the result only ends
        the wait. A stop lets the fingers finish, since halting them could drop what they hold.
        """
        gripper, before = self._gripper, self.joints.gap()
        reached = self._move_fingers(gap, interrupt)
        if reached < gap - 2 * NEAR < before:
            # To a Franka Hand every narrowing is a grasp, which goes on until the fingers meet.
            return self._move_fingers(gap, interrupt)
        if gripper.squeeze and not gap and reached > max(gripper.empty, gripper.squeeze):
            # It only presses harder, so it is part of the closing that a stop lets finish.
            self._command_fingers(reached - gripper.squeeze, never)
            return self.joints.gap()
        return reached

    def call(
        self, action: str, fields: dict[str, Any], timeout: float, interrupt: Interrupt
    ) -> None:
        self._check(interrupt)
        goal = self._controllers.call(action, fields, partial(self._check, interrupt))
        if not self._await(goal, timeout, interrupt):
            self._halt(goal)
            raise failure(Code.TIMEOUT, f"the server for {action} did not answer in {timeout:g} s")
        if goal.error:
            raise failure(Code.CONTROLLER, f"the server for {action} failed: {goal.error}")

    def _move_fingers(self, gap: float, interrupt: Interrupt) -> float:
        def near(other: float) -> bool:
            return abs(self.joints.gap() - other) < NEAR

        self._check(interrupt)
        before = self.joints.gap()
        self._command_fingers(gap, partial(self._check, interrupt))
        # A Robotiq's controller can report a stall before the fingers have begun to move.
        self._clock.wait(lambda: near(gap) or not near(before), LAG)
        self._clock.wait(lambda: near(gap) or self.joints.fingers_still(), GRIPPER_TIME)
        self.joints.require_fresh(self._interlock.silence)
        return self.joints.gap()

    def _command_fingers(self, gap: float, interrupt: Interrupt) -> None:
        goal = self._controllers.grip(self._gripper.position(gap), self._gripper.effort, interrupt)
        self._clock.wait(lambda: goal.ended, GRIPPER_TIME)
        ended = self._clock.now()
        self._clock.wait(lambda: self.joints.stamp > ended, SETTLING)

    def _await(self, goal: Goal, seconds: float, interrupt: Interrupt) -> bool:
        """Whether it ended in time. Time passes as slowly as the pendant makes the arm move."""
        left, last = seconds, self._clock.now()

        def over() -> bool:
            nonlocal left, last
            self._check(interrupt)
            now = self._clock.now()
            left, last = left - max(now - last, 0) * self._interlock.scale, now
            return goal.ended or left <= 0

        try:
            self._clock.wait(over, math.inf)
        except RequestError:
            if not self._halt(goal):
                reason = "the stop is unconfirmed, and the robot may still be moving"
                raise failure(Code.UNCONFIRMED, reason) from None
            raise
        return goal.ended

    def _halt(self, goal: Goal) -> bool:
        """Cancel it, and return whether that was seen to work."""
        if not goal.ended:
            goal.cancel()
        since = Stopwatch(self._clock)

        def halted() -> bool:
            return goal.ended and self.joints.arm_still()

        try:
            self._clock.wait(lambda: halted() or since.elapsed > BRAKING, math.inf)
        finally:
            if not (confirmed := halted()):
                self._interlock.latch(UNCONFIRMED)
        return confirmed

    def _check(self, interrupt: Interrupt) -> None:
        interrupt()
        self._interlock.check(moving=True)
        self.joints.require_fresh(self._interlock.silence)
