"""A simulator behind a robot's standard interfaces. Only the main thread touches it."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future as Answer
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from control_msgs.action import FollowJointTrajectory, GripperCommand
from geometry_msgs.msg import Point
from rclpy.action import ActionServer, GoalResponse
from rclpy.task import Future

from tutee import msg, srv
from tutee_core.errors import RequestError
from tutee_core.messages import EventKind
from tutee_core.worlds.edits import SimEdit, apply_edit
from tutee_core.worlds.optics import Pictures
from tutee_core.worlds.pacing import Pacer, Rate
from tutee_core.worlds.servos import Command, Progress
from tutee_core.worlds.simulation import Simulation
from tutee_nodes.base import TuteeNode, accept_cancel, conclude
from tutee_nodes.convert import from_ros, trajectory_from_ros
from tutee_nodes.sim_sensors import SimSensors

T = TypeVar("T")
STATE_RATE, TF_RATE = 50.0, 10.0
"""In hertz of wall time."""


class SimulationNode(TuteeNode):
    """A subclass builds its simulator, hands it to `offer`, and says how to `advance` it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.cleanup = ExitStack()

    def advance(self) -> Callable[[], Pictures] | None:
        """Take one step. If pictures of its end are due, return what gives them."""
        raise NotImplementedError

    def show(self) -> None:
        """Called after each step, for whoever watches."""

    def offer(self, simulator: Simulation, fast: bool) -> None:
        self._sim, profile = simulator, simulator.profile
        self._sensors, self._pacer = SimSensors(self, simulator), Pacer(simulator, fast)
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._goals: list[tuple[Any, Command, Future]] = []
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
        self.serve(srv.SimEdit, "sim/edit", self._edit)
        self.create_service(srv.SimTruth, "sim/truth", self._truth, callback_group=self.concurrent)
        self.create_subscription(msg.Event, "events", self._on_event, 100)

    def work(self) -> None:
        state, links = Rate(), Rate()
        while True:
            self._run_jobs()
            shoot = self.advance()
            ended = [goal for goal in self._goals if _has_ended(*goal[:2])]
            if shoot or ended or (self._sim.busy and state.due(STATE_RATE)):
                self._sensors.publish_state()
            for goal in ended:
                self._goals.remove(goal)
                self.settle(goal[2], None)
            if shoot:
                self._sensors.publish_pictures(shoot())
            if links.due(TF_RATE):
                self._sensors.publish_links()
            self.show()

    def close(self) -> None:
        self.cleanup.close()

    def _run_jobs(self) -> None:
        """Serve requests until the next step is due."""
        with suppress(Empty):
            while True:
                self._jobs.get(timeout=self._pacer.spare_time())()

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
            self._goals.append((handle, command := start(), ended))
            return command

        answer = self._soon(begin)
        await ended
        return answer.result()

    def _vet(self, goal: FollowJointTrajectory.Goal) -> GoalResponse:
        try:
            self._sim.arm.check(trajectory_from_ros(goal.trajectory))
        except RequestError as error:
            self.get_logger().error(f"Rejected a trajectory: {error}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    async def _follow(self, handle: Any) -> FollowJointTrajectory.Result:
        trajectory, result = (
            trajectory_from_ros(handle.request.trajectory),
            FollowJointTrajectory.Result(),
        )
        command = await self._drive(handle, lambda: self._sim.arm.follow(trajectory))
        codes = {
            Progress.OFF_PATH: result.PATH_TOLERANCE_VIOLATED,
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
            await self._drive(handle, lambda: self._sim.grip(wish.position, wish.max_effort))
        ).progress
        reached, stalled = progress is Progress.REACHED, progress is Progress.STALLED
        conclude(handle, reached or stalled)
        return GripperCommand.Result(
            position=self._sim.finger_position, stalled=stalled, reached_goal=reached
        )

    def _edit(self, request: srv.SimEdit.Request, _: srv.SimEdit.Response) -> None:
        def edit() -> None:
            apply_edit(from_ros(SimEdit, request), self._sim)
            self._sensors.publish_state()  # So that any later look asks for a later frame.

        self._soon(edit).result()

    async def _truth(
        self, _: srv.SimTruth.Request, response: srv.SimTruth.Response
    ) -> srv.SimTruth.Response:
        answer = self._soon(self._sim.truth)
        await self.offload(answer.result)
        truth = answer.result()
        response.names, response.held = list(truth.centres), truth.held
        response.centres = [Point(x=x, y=y, z=z) for x, y, z in truth.centres.values()]
        return response

    def _on_event(self, event: msg.Event) -> None:
        if event.kind == EventKind.WAITING:
            self._pacer.expect_request()


def _has_ended(handle: Any, command: Command) -> bool:
    if handle.is_cancel_requested:
        command.cancel()
    return command.progress is not Progress.ACTIVE
