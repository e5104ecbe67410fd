"""An arm's and a gripper's standard actions, for a simulator or a driver on the main thread."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future as Answer
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Protocol, TypeVar

from control_msgs.action import FollowJointTrajectory, GripperCommand
from rclpy.action import ActionServer, GoalResponse
from rclpy.task import Future

from tutee_core.control.servos import ArmServo, Command, Progress
from tutee_core.errors import RequestError
from tutee_core.robots.profile import Profile
from tutee_nodes.base import TuteeNode, accept_cancel, conclude
from tutee_nodes.convert import trajectory_from_ros

T = TypeVar("T")
_Goal = tuple[Any, Command, Future]


class Servoed(Protocol):
    profile: Profile
    arm: ArmServo

    @property
    def finger_position(self) -> float: ...

    def grip(self, position: float, effort: float) -> Command: ...


class ArmNode(TuteeNode):
    """A subclass's loop runs the jobs, takes a step, and answers the goals that have ended."""

    def serve_arm(self, servoed: Servoed) -> None:
        self._servoed, profile = servoed, servoed.profile
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._goals: list[_Goal] = []
        options = {"callback_group": self.concurrent, "cancel_callback": accept_cancel}
        self._servers = (
            ActionServer(
                self,
                FollowJointTrajectory,
                profile.controller,
                self._follow,
                goal_callback=self._vet,
                **options,
            ),
            ActionServer(self, GripperCommand, profile.gripper.action, self._grip, **options),
        )

    def _run_jobs(self, spare_time: Callable[[], float]) -> None:
        """Serve requests until the next step is due."""
        with suppress(Empty):
            while True:
                self._jobs.get(timeout=spare_time())()

    def _ended_goals(self) -> list[_Goal]:
        return [goal for goal in self._goals if _has_ended(*goal[:2])]

    def _answer(self, ended: list[_Goal]) -> None:
        """Publish the joints first, since a client judges by those."""
        for goal in ended:
            self._goals.remove(goal)
            self.settle(goal[2], None)

    def _soon(self, job: Callable[[], T]) -> Answer[T]:
        answer: Answer[T] = Answer()

        def run() -> None:
            try:
                answer.set_result(job())
            except RequestError as error:
                answer.set_exception(error)

        self._jobs.put(run)
        return answer

    async def _drive(self, handle: Any, start: Callable[[], Command]) -> Command:
        ended = Future(executor=self.executor)

        def begin() -> Command:
            try:
                command = start()
            except RequestError as error:  # The arm has moved since the goal was accepted.
                command = Command(Progress.ABORTED, str(error))
            self._goals.append((handle, command, ended))
            return command

        answer = self._soon(begin)
        await ended
        return answer.result()

    def _vet(self, goal: FollowJointTrajectory.Goal) -> GoalResponse:
        try:
            self._servoed.arm.check(trajectory_from_ros(goal.trajectory))
        except RequestError as error:
            self.get_logger().error(f"Rejected a trajectory: {error}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    async def _follow(self, handle: Any) -> FollowJointTrajectory.Result:
        trajectory, result = (
            trajectory_from_ros(handle.request.trajectory),
            FollowJointTrajectory.Result(),
        )
        command = await self._drive(handle, lambda: self._servoed.arm.follow(trajectory))
        codes = {
            Progress.OFF_PATH: result.PATH_TOLERANCE_VIOLATED,
            Progress.ABORTED: result.PATH_TOLERANCE_VIOLATED,
            Progress.STALLED: result.GOAL_TOLERANCE_VIOLATED,
        }
        result.error_code, result.error_string = (
            codes.get(command.progress, result.SUCCESSFUL),
            command.error,
        )
        conclude(handle, command.progress is Progress.REACHED)
        return result

    async def _grip(self, handle: Any) -> GripperCommand.Result:
        wish = handle.request.command
        progress = (
            await self._drive(handle, lambda: self._servoed.grip(wish.position, wish.max_effort))
        ).progress
        reached, stalled = progress is Progress.REACHED, progress is Progress.STALLED
        conclude(handle, reached or stalled)
        return GripperCommand.Result(
            position=self._servoed.finger_position, stalled=stalled, reached_goal=reached
        )


def _has_ended(handle: Any, command: Command) -> bool:
    if handle.is_cancel_requested:
        command.cancel()
    return command.progress is not Progress.ACTIVE
