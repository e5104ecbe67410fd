"""Actions in, and goals out to the arm's and the gripper's controllers."""

from __future__ import annotations

import time

from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, GripperCommand
from control_msgs.msg import JointTolerance

from tutee import action, msg
from tutee_core.control.executor import Executor
from tutee_core.control.robot import ARRIVED
from tutee_core.messages import Belief, Cancelled, ExecuteGoal, ExecuteResult, Report
from tutee_core.motion.profile import panda
from tutee_core.motion.trajectory import Trajectory
from tutee_core.planning.domain import tabletop
from tutee_core.planning.planner import Planner
from tutee_nodes.base import LATEST, TuteeNode
from tutee_nodes.clients import Action, Observer, SentGoal
from tutee_nodes.convert import from_ros, trajectory_to_ros
from tutee_nodes.sensors import follow_joints

PATH_TOLERANCE = 0.1


class ExecutorNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("executor")
        profile = panda()
        self._arm = Action(self, FollowJointTrajectory, profile.controller)
        self._gripper = Action(self, GripperCommand, profile.gripper.action)
        self._motion: SentGoal | None = None
        self._core = Executor(
            profile, Planner(tabletop()), self, Observer(self).observe, self.robot_clock
        )
        follow_joints(self, self._core.joints)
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
        if self._motion:
            self._motion.done.wait(0.5)

    def follow(self, trajectory: Trajectory) -> SentGoal:
        # Without tolerances a controller checks nothing, and may wait for ever.
        goal = FollowJointTrajectory.Goal(trajectory=trajectory_to_ros(trajectory))
        goal.path_tolerance = [
            JointTolerance(name=name, position=PATH_TOLERANCE) for name in trajectory.joints
        ]
        goal.goal_tolerance = [
            JointTolerance(name=name, position=ARRIVED) for name in trajectory.joints
        ]
        goal.goal_time_tolerance = Duration(sec=1)
        self._motion = self._arm.send(goal)
        return self._motion

    def grip(self, position: float, effort: float) -> SentGoal:
        goal = GripperCommand.Goal()
        goal.command.position, goal.command.max_effort = float(position), effort
        return self._gripper.send(goal)

    def _execute(
        self,
        goal: action.Execute.Goal,
        report: Report,
        cancelled: Cancelled,
    ) -> ExecuteResult:
        return self._core.execute(from_ros(ExecuteGoal, goal), report, cancelled)
