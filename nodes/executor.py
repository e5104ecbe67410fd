"""Actions in, and goals out to the robot's controllers."""

from __future__ import annotations

import time

from tutee import action, msg
from tutee_core.control.executor import Executor
from tutee_core.messages import Belief, Cancelled, ExecuteGoal, ExecuteResult, Report
from tutee_core.robots.profile import load_profile
from tutee_core.settings import ExecutorSettings
from tutee_nodes.base import LATEST, TuteeNode
from tutee_nodes.clients import Observer
from tutee_nodes.controllers import RosControllers
from tutee_nodes.convert import from_ros
from tutee_nodes.interlock import InterlockWiring
from tutee_nodes.sensors import await_kinematics, follow_joints


class ExecutorNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("executor")
        settings = self.settings(ExecutorSettings)
        profile = load_profile(settings.robot)
        self._controllers = RosControllers(self, profile)
        kinematics, observer = await_kinematics(self, profile), Observer(self)
        self._core = Executor(
            kinematics, settings, self._controllers, observer.observe, self.robot_clock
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

    def _execute(
        self, goal: action.Execute.Goal, report: Report, cancelled: Cancelled
    ) -> ExecuteResult:
        return self._core.execute(from_ros(ExecuteGoal, goal), report, cancelled)
