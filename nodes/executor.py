"""Actions in, and goals out to the robot's controllers."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from tutee import action, msg
from tutee_core.control.executor import Executor
from tutee_core.errors import InputError
from tutee_core.messages import Belief, Cancelled, ExecuteGoal, ExecuteResult, Report
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.profile import load_profile
from tutee_core.settings import ExecutorSettings
from tutee_nodes.base import LATEST, TuteeNode
from tutee_nodes.clients import Observer
from tutee_nodes.controllers import RosControllers
from tutee_nodes.convert import from_ros
from tutee_nodes.interlock import InterlockWiring
from tutee_nodes.sensors import await_kinematics, follow_joints

if TYPE_CHECKING:
    from tutee_nodes.moveit import MoveItRouter


class ExecutorNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("executor")
        settings = self.settings(ExecutorSettings)
        profile = load_profile(settings.robot)
        self._controllers = RosControllers(self, profile)
        kinematics, observer = await_kinematics(self, profile), Observer(self)
        self._moveit = moveit_router(self, kinematics) if profile.motion == "moveit" else None
        self._core = Executor(
            kinematics,
            settings,
            self._controllers,
            observer.observe,
            self.robot_clock,
            self._moveit,
        )
        InterlockWiring(self, self._core, profile.pendant)
        follow_joints(self, profile, self._core.joints)
        self.obey(self._core.halts)
        self.create_subscription(
            msg.Belief,
            "belief",
            lambda belief: self._core.believe(from_ros(Belief, belief)),
            LATEST,
        )
        self._server = self.serve_action(action.Execute, "execute", self._execute)

    def close(self) -> None:
        """Do not leave the arm moving."""
        self._core.halts.halt(time.time_ns())
        if self._controllers.motion:
            self._controllers.motion.done.wait(0.5)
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
