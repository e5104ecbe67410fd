"""The robot's own servers: the arm's and the gripper's controllers, and the profile's actions."""

from __future__ import annotations

import importlib
import threading
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from control_msgs.msg import JointTolerance
from rclpy.node import Node

from tutee_core.clock import Interrupt
from tutee_core.control.robot import Goal
from tutee_core.errors import InputError, refusal
from tutee_core.messages import Code, Shape, Thing
from tutee_core.motion.trajectory import Trajectory
from tutee_core.robots.primitives import Primitive
from tutee_core.robots.profile import Profile
from tutee_nodes.base import TuteeNode
from tutee_nodes.clients import Action, SentGoal, Service, action_type, require_server
from tutee_nodes.convert import trajectory_to_ros
from tutee_nodes.filling import filled

PATH_TOLERANCE, TRAILING = 0.1, 0.25
"""Radians that a joint may stray, or seconds that it may trail by if that is more: servos lag."""
GRIPPERS = {
    f"control_msgs/action/{kind.__name__}": kind
    for kind in (GripperCommand, ParallelGripperCommand)
}
_SQUARE = (0.0, 0.0, 0.1, 0.0, 0.1, 0.1, 0.0, 0.1)
_ANYTHING = Thing("o1", "block", "red", Shape(_SQUARE, _SQUARE, 0.0, 0.1, 0.1))


class RosControllers:
    def __init__(self, node: TuteeNode, profile: Profile) -> None:
        self._node, self._profile = node, profile
        self._arm = Action(node, FollowJointTrajectory, profile.controller)
        self._gripper_name = node.resolve_topic_name(profile.gripper.action)
        self._grippers: dict[str, Action] = {}
        self._finding = threading.Lock()
        # Ahead of need, since a server's answer is lost on a client that it has not yet discovered.
        node.every(1.0, self._find_gripper)
        self._own = {
            name: _OwnServer(node, name, action) for name, action in profile.actions.items()
        }
        self.motion: SentGoal | None = None

    def follow(self, trajectory: Trajectory, interrupt: Interrupt) -> Goal:
        # Without tolerances a controller checks nothing, and may wait for ever.
        goal, joints = (
            FollowJointTrajectory.Goal(trajectory=trajectory_to_ros(trajectory)),
            trajectory.joints,
        )
        speeds = np.abs(np.diff(trajectory.positions, axis=0)).T / np.diff(trajectory.times)
        goal.path_tolerance = [
            JointTolerance(name=name, position=max(PATH_TOLERANCE, TRAILING * float(speed)))
            for name, speed in zip(joints, speeds.max(axis=1), strict=True)
        ]
        arrived = self._profile.tolerance
        goal.goal_tolerance = [JointTolerance(name=name, position=arrived) for name in joints]
        goal.goal_time_tolerance = Duration(sec=1)
        self.motion = self._arm.send(goal, interrupt=interrupt)
        return self.motion

    def grip(self, position: float, effort: float, interrupt: Interrupt) -> Goal:
        gripper, name = self._profile.gripper, self._gripper_name
        require_server(lambda: bool(self._find_gripper()), name, interrupt)
        if (kind := self._find_gripper()) not in GRIPPERS:
            raise refusal(Code.CONTROLLER, f"{name} is a {kind}, and not {' or '.join(GRIPPERS)}")
        goal = GRIPPERS[kind].Goal()
        if GRIPPERS[kind] is GripperCommand:
            goal.command.position, goal.command.max_effort = float(position), effort
        else:
            goal.command.name, goal.command.position = [gripper.joint], [float(position)]
            goal.command.effort = [effort] if effort else []
        return self._grippers[kind].send(goal, interrupt=interrupt)

    def call(self, action: str, fields: dict[str, Any], interrupt: Interrupt) -> Goal:
        return self._own[action].send(fields, interrupt)

    def _find_gripper(self) -> str:
        """Connect to it, and return its action's type. Empty until it has been seen."""
        with self._finding:
            # A process can have only one type under a name, so the first that fits is kept.
            kind = next(iter(self._grippers), "") or action_type(self._node, self._gripper_name)
            if kind in GRIPPERS and not self._grippers:
                self._grippers[kind] = Action(self._node, GRIPPERS[kind], self._gripper_name)
            return kind


class _OwnServer:
    def __init__(self, node: Node, name: str, action: Primitive) -> None:
        module, _, interface = action.type.replace("/", ".").rpartition(".")
        try:
            kind = getattr(importlib.import_module(module), interface)
        except (ImportError, AttributeError):
            raise InputError(
                f"the action '{name}' needs {action.type}; source its package"
            ) from None
        self._client: Service | Action
        if module.endswith(".srv"):
            self._client, self._request = (
                Service(node, kind, action.server, action.timeout),
                kind.Request,
            )
        else:
            self._client, self._request = Action(node, kind, action.server), kind.Goal
        try:
            filled(self._request(), action.fields([_ANYTHING] * len(action.parameters)))
        except ValueError as error:
            raise InputError(
                f"the request of the action '{name}' does not fit {action.type}: {error}"
            ) from None

    def send(self, fields: dict[str, Any], interrupt: Interrupt) -> Goal:
        return self._client.send(filled(self._request(), fields), interrupt=interrupt)
