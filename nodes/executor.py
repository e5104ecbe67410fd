"""Actions in, and goals out to the robot's controllers or to a world without physics."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import String

from tutee import action, msg, srv
from tutee_core.control.executor import ArmGuard, Executor
from tutee_core.control.guard import Guard
from tutee_core.errors import InputError
from tutee_core.house.world import WorldExecutor
from tutee_core.messages import (
    Belief,
    Cancelled,
    ExecuteGoal,
    ExecuteResult,
    Literal,
    Outcome,
    Report,
)
from tutee_core.mobile.executor import MobileExecutor
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.profile import Pendant, load_profile
from tutee_core.settings import ExecutorSettings
from tutee_nodes.base import BEAT_PERIOD, LATEST, TuteeNode
from tutee_nodes.clients import MemoryClient, Observer, Service
from tutee_nodes.controllers import RosControllers
from tutee_nodes.convert import from_ros, to_ros
from tutee_nodes.interlock import InterlockWiring
from tutee_nodes.notices import outages_of
from tutee_nodes.sensors import await_kinematics, follow_joints, follow_tf
from tutee_nodes.uplink import watch_link
from tutee_nodes.watching import keep_watch
from tutee_nodes.wheels import FLOOR, RosWheels, floor_from_ros, follow_base

if TYPE_CHECKING:
    from tutee_nodes.moveit import MoveItRouter

LONGEST_ACT = 60.0


class ExecutorNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("executor")
        settings = self.settings(ExecutorSettings)
        self._controllers: RosControllers | None = None
        self._moveit: MoveItRouter | None = None
        self._wheels: RosWheels | None = None
        has_a_body = not settings.domain or load_profile(settings.robot).base
        self._core = (self._before_an_arm if has_a_body else self._before_a_world)(settings)
        self.obey(self._core.halts)
        self._core.interlock.require(watch_link(self, settings.link_timeout).check)
        self._core.interlock.require(outages_of(self).check)
        keep_watch(self, lambda name: name == "watchdog")
        self.beat()  # For the watchdog, and a driver that can halt the arm by itself.
        self.create_subscription(
            msg.Belief,
            "belief",
            lambda belief: self._core.believe(from_ros(Belief, belief)),
            LATEST,
        )
        self._server = self.serve_action(action.Execute, "execute", self._execute)

    def _before_a_world(self, settings: ExecutorSettings) -> Guard:
        acts = Service(self, srv.Act, "act", LONGEST_ACT)

        def act(step: Literal) -> Outcome:
            return self.guarded(lambda: acts(srv.Act.Request(step=to_ros(step))))

        InterlockWiring(
            self,
            core := WorldExecutor(settings, MemoryClient(self), act, self.robot_clock),
            Pendant(),
        )
        return core

    def _before_an_arm(self, settings: ExecutorSettings) -> Guard:
        profile = load_profile(settings.robot)
        self._controllers = RosControllers(self, profile)
        kinematics, observer = await_kinematics(self, profile), Observer(self)
        self._moveit = moveit_router(self, kinematics) if profile.motion == "moveit" else None
        parts = settings, MemoryClient(self), self._controllers
        rest = observer.observe, self.robot_clock, self._moveit
        core: ArmGuard
        if base := profile.base:
            self._wheels = RosWheels(self, base)
            core = mobile = MobileExecutor(kinematics, base, *parts, self._wheels, *rest)
            follow_base(self, base, mobile.wheels)
            follow_tf(self, profile, mobile.wheels.frames)
            self.create_subscription(
                OccupancyGrid, FLOOR, lambda grid: mobile.map(floor_from_ros(grid)), LATEST
            )
        else:
            core = Executor(kinematics, *parts, *rest)
        InterlockWiring(self, core, profile.pendant)
        follow_joints(self, profile, core.joints)
        self._tell_what_is_held(core)
        return core

    def _tell_what_is_held(self, core: ArmGuard) -> None:
        publisher, told = self.create_publisher(String, "held", LATEST), None

        def tell() -> None:
            nonlocal told
            if told != (told := core.held()):
                publisher.publish(String(data=told))

        self.every(BEAT_PERIOD, tell)

    def close(self) -> None:
        """Do not leave the arm moving."""
        self._core.halts.halt(time.time_ns())
        if self._controllers and self._controllers.motion:
            self._controllers.motion.done.wait(0.5)
        if self._wheels:
            self._wheels.close()
        if self._moveit:
            self._moveit.close()

    def _execute(
        self, goal: action.Execute.Goal, report: Report, cancelled: Cancelled
    ) -> ExecuteResult:
        return self._core.execute(from_ros(ExecuteGoal, goal), report, cancelled)


def moveit_router(node: TuteeNode, kinematics: Kinematics) -> MoveItRouter:
    """Imported only here, so that other robots need none of MoveIt's packages."""
    try:
        from tutee_nodes.moveit import MoveItRouter
    except ModuleNotFoundError as error:
        package = (error.name or "moveit_msgs").partition(".")[0]
        raise InputError(
            f"the profile says motion: moveit, and the package {package} is missing."
            " Source the ROS that has MoveIt, or set motion: builtin"
        ) from None
    return MoveItRouter(node, kinematics)
