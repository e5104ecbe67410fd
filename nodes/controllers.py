"""The robot's own servers: the arm's and the gripper's controllers, and the profile's actions."""

from __future__ import annotations

import importlib
from typing import Any

from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from control_msgs.msg import JointTolerance
from rclpy.node import Node

from tutee_core.clock import Interrupt
from tutee_core.control.robot import ARRIVED, Goal
from tutee_core.errors import InputError, refusal, suggest
from tutee_core.messages import Code, Shape, Thing
from tutee_core.motion.trajectory import Trajectory
from tutee_core.robots.primitives import Primitive
from tutee_core.robots.profile import Profile
from tutee_nodes.clients import Action, SentGoal, Service, action_type, require_server
from tutee_nodes.convert import trajectory_to_ros

PATH_TOLERANCE = 0.1
GRIPPERS = {
    f"control_msgs/action/{kind.__name__}": kind
    for kind in (GripperCommand, ParallelGripperCommand)
}
_SQUARE = (0.0, 0.0, 0.1, 0.0, 0.1, 0.1, 0.0, 0.1)
_ANYTHING = Thing("o1", "block", "red", Shape(_SQUARE, _SQUARE, 0.0, 0.1, 0.1))


class RosControllers:
    def __init__(self, node: Node, profile: Profile) -> None:
        self._node, self._profile = node, profile
        self._arm = Action(node, FollowJointTrajectory, profile.controller)
        self._grippers: dict[str, Action] = {}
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
        goal.path_tolerance = [
            JointTolerance(name=name, position=PATH_TOLERANCE) for name in joints
        ]
        goal.goal_tolerance = [JointTolerance(name=name, position=ARRIVED) for name in joints]
        goal.goal_time_tolerance = Duration(sec=1)
        self.motion = self._arm.send(goal, interrupt=interrupt)
        return self.motion

    def grip(self, position: float, effort: float, interrupt: Interrupt) -> Goal:
        gripper = self._profile.gripper
        name = self._node.resolve_topic_name(gripper.action)
        require_server(lambda: bool(action_type(self._node, name)), name, interrupt)
        if (kind := action_type(self._node, name)) not in GRIPPERS:
            raise refusal(Code.CONTROLLER, f"{name} is a {kind}, and not {' or '.join(GRIPPERS)}")
        if kind not in self._grippers:
            self._grippers[kind] = Action(self._node, GRIPPERS[kind], name)
        goal = GRIPPERS[kind].Goal()
        if GRIPPERS[kind] is GripperCommand:
            goal.command.position, goal.command.max_effort = float(position), effort
        else:
            goal.command.name, goal.command.position = [gripper.joint], [float(position)]
            goal.command.effort = [effort] if effort else []
        return self._grippers[kind].send(goal, interrupt=interrupt)

    def call(self, action: str, fields: dict[str, Any], interrupt: Interrupt) -> Goal:
        return self._own[action].send(fields, interrupt)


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
            _fill(self._request(), action.fields([_ANYTHING] * len(action.parameters)))
        except (ValueError, TypeError, AssertionError, OverflowError) as error:
            raise InputError(
                f"the request of the action '{name}' does not fit {action.type}: {error}"
            ) from None

    def send(self, fields: dict[str, Any], interrupt: Interrupt) -> Goal:
        return self._client.send(_fill(self._request(), fields), interrupt=interrupt)


def _fill(message: Any, fields: dict[str, Any]) -> Any:
    known = message.get_fields_and_field_types()
    for name, value in fields.items():
        if name not in known:
            raise ValueError(f"it has no field '{name}'; {suggest(str(name), known)}")
        present = getattr(message, name)
        if hasattr(present, "get_fields_and_field_types") != isinstance(value, dict):
            raise ValueError(f"'{name}' is of the type {known[name]}")
        if isinstance(value, dict):
            _fill(present, value)
        elif isinstance(present, bool) and not isinstance(value, bool):
            raise ValueError(f"'{name}' must be true or false")
        else:
            setattr(
                message,
                name,
                type(present)(value) if isinstance(present, float | int | str) else value,
            )
    return message
