"""Drives the arm and the gripper. Measured joints decide what happened, not the controllers."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from tutee_core.clock import Clock, Interrupt
from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.paths import require_within_limits
from tutee_core.motion.trajectory import Trajectory

ARRIVED = 0.02
"""Radians from a goal at which a joint has arrived."""
GRACE, GRIPPER_TIME, SETTLING = 2.0, 3.0, 0.3
SILENCE = 3.0
"""Seconds without joint states after which nothing moves."""


class Goal(Protocol):
    """A goal that was sent to a controller."""

    @property
    def ended(self) -> bool: ...

    @property
    def error(self) -> str:
        """Why it was rejected or aborted, and empty otherwise."""

    def cancel(self) -> None: ...


class Controllers(Protocol):
    def follow(self, trajectory: Trajectory) -> Goal: ...

    def grip(self, position: float, effort: float) -> Goal: ...


class Robot:
    def __init__(
        self, kinematics: Kinematics, controllers: Controllers, joints: JointFeed, clock: Clock
    ) -> None:
        self._kinematics, self._controllers, self._clock = kinematics, controllers, clock
        self._gripper, self.joints = kinematics.profile.gripper, joints

    def move(self, trajectory: Trajectory, interrupt: Interrupt) -> None:
        require_within_limits(trajectory, self._kinematics)
        self._check(interrupt)
        goal, deadline = self._controllers.follow(trajectory), 1.5 * trajectory.duration + GRACE

        def ended() -> bool:
            self._check(interrupt)
            return goal.ended

        try:
            answered = self._clock.wait(ended, deadline)
        finally:
            if not goal.ended:
                goal.cancel()
                self._clock.wait(lambda: goal.ended, SETTLING)

        def errors() -> np.typing.NDArray[np.float64]:
            return np.asarray(np.abs(self.joints.arm() - trajectory.positions[-1]))

        if (
            self._clock.wait(lambda: errors().max() < ARRIVED / 5, SETTLING)
            or errors().max() < ARRIVED
        ):
            return
        short = f"{trajectory.joints[errors().argmax()]} is {errors().max():.2f} rad from its goal"
        if not answered:
            reason = f"the arm's controller did not answer in {deadline:.0f} s, and {short}"
            raise failure(Code.TIMEOUT, reason)
        if goal.error:
            raise failure(
                Code.CONTROLLER, f"the arm's controller gave up ({goal.error}), and {short}"
            )
        raise failure(Code.CONTROLLER, f"the arm's controller reported success, but {short}")

    def grip(self, gap: float, interrupt: Interrupt) -> float:
        """Move the fingers, and return the gap that they end at.

        A stall on an object can arrive as a success, an abort or nothing, so the result only ends
        the wait. A stop lets the fingers finish, since halting them could drop what they hold.
        """
        self._check(interrupt)
        goal = self._controllers.grip(self._gripper.position(gap), self._gripper.effort)
        self._clock.wait(lambda: goal.ended, GRIPPER_TIME)
        ended = self._clock.now()
        self._clock.wait(lambda: self.joints.stamp > ended, SETTLING)
        self.joints.require_fresh(SILENCE)
        return self.joints.gap()

    def _check(self, interrupt: Interrupt) -> None:
        interrupt()
        self.joints.require_fresh(SILENCE)
