"""Routes from a running `move_group`. It only plans: Tutee checks, times and sends its paths."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from itertools import pairwise

import numpy as np
from moveit_msgs import msg, srv
from rclpy.node import Node
from sensor_msgs.msg import JointState

from tutee_core.arrays import Array
from tutee_core.clock import STOPPED, Interrupt
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code
from tutee_core.motion.collision import Surroundings
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.routes import Objection, Query
from tutee_nodes.moveit_scene import MoveGroupService, MoveItScene

PLANNING_TIME, TIDYING_TIME = 5.0, 4.0
GOAL_TOLERANCE = 1e-4
RESTING = 0.015
"""Metres above its lowest point within which a load may touch what it is put on or taken off."""

_Error = msg.MoveItErrorCodes
_REASONS = {
    _Error.TIMED_OUT: f"it ran out of its {PLANNING_TIME:g} seconds",
    _Error.INVALID_MOTION_PLAN: "the path that it found was not valid",
    _Error.INVALID_GROUP_NAME: "it has no such group",
    _Error.INVALID_GOAL_CONSTRAINTS: "the group cannot take a goal for my joints",
    _Error.START_STATE_INVALID: "the arm starts outside its limits",
    _Error.GOAL_STATE_INVALID: "the goal is outside its limits",
    _Error.ROBOT_STATE_STALE: "it hears no joint states",
    _Error.CRASH: "its planner crashed",
}


class MoveItRouter:
    def __init__(self, node: Node, kinematics: Kinematics) -> None:
        self._kinematics, self._profile = kinematics, kinematics.profile
        moveit, self._scene = self._profile.moveit, MoveItScene(node, kinematics)
        self._planner = MoveGroupService(node, srv.GetMotionPlan, "plan_kinematic_path", moveit)
        self._judge = MoveGroupService(node, srv.GetStateValidity, "check_state_validity", moveit)
        self._group = moveit.group
        self._one_turn = np.array([name in kinematics.endless for name in self._profile.joints])

    def route(self, query: Query, interrupt: Interrupt) -> list[Array]:
        self._scene.show(query.surroundings, interrupt)
        return [self._plan(*ends, query, interrupt) for ends in pairwise(self._stops(query))]

    def vet(
        self, path: Array, gap: float, surroundings: Surroundings, interrupt: Interrupt
    ) -> None:
        """The arm may touch Tutee's objects: they are padded there, and the guard knows them."""
        fitted = self._scene.show(surroundings, interrupt)
        heights = [self._kinematics.tool_pose(joints)[2, 3] for joints in path]
        for joints, height in zip(path, heights, strict=True):
            resting = height < min(heights) + RESTING
            for pair in self._contacts(joints, gap, interrupt):
                ours = {body for body in pair if body.startswith(self._scene.prefix)}
                excused = ours if resting else ours - {self._scene.held}
                if not excused or fitted.intersection(pair):
                    raise self._collision(pair, surroundings, "on the way up or down")

    def close(self) -> None:
        """Take Tutee's objects out of the scene, if move_group answers soon."""
        deadline = time.monotonic() + TIDYING_TIME

        def overdue() -> None:
            if time.monotonic() > deadline:
                raise RequestError(STOPPED)

        with suppress(RequestError):
            self._scene.clear(overdue)

    def _stops(self, query: Query) -> list[Array]:
        """MoveIt turns an endless joint the short way, and Tutee keeps to the turn around home."""
        start, goal = query.start, query.goal
        for stops in (
            [start, goal],
            [start, (start + goal) / 2, goal],
            [start, self._kinematics.home, goal],
        ):
            short = (np.abs(np.diff(stops, axis=0))[:, self._one_turn] < math.pi).all()
            if short and all(map(query.free, stops[1:-1])):
                return stops
        return [start, goal]

    def _plan(self, start: Array, goal: Array, query: Query, interrupt: Interrupt) -> Array:
        names = self._profile.joints
        margins = {"tolerance_above": GOAL_TOLERANCE, "tolerance_below": GOAL_TOLERANCE}
        targets = [
            msg.JointConstraint(joint_name=name, position=position, weight=1.0, **margins)
            for name, position in zip(names, goal.tolist(), strict=True)
        ]
        request = msg.MotionPlanRequest(
            group_name=self._group,
            start_state=self._state(start, query.gap),
            goal_constraints=[msg.Constraints(joint_constraints=targets)],
            num_planning_attempts=1,
            allowed_planning_time=PLANNING_TIME,
            # Its timing is not used, but a slow path comes back in closer points.
            max_velocity_scaling_factor=0.2,
            max_acceleration_scaling_factor=0.2,
        )
        call = srv.GetMotionPlan.Request(motion_plan_request=request)
        answer = self._planner.ask(call, interrupt).motion_plan_response
        if answer.error_code.val != _Error.SUCCESS:
            # Jazzy answers FAILURE whatever the cause, so the likeliest ones are asked about.
            for joints, where in ((start, "where the arm starts"), (goal, "where the arm must go")):
                if contacts := self._contacts(joints, query.gap, interrupt):
                    raise self._collision(contacts[0], query.surroundings, where)
            why = _explained(answer.error_code.val)
            raise Objection(f"MoveIt found no path for the group {self._group}: {why}")
        path = answer.trajectory.joint_trajectory
        if not path.points or any(len(p.positions) != len(path.joint_names) for p in path.points):
            raise failure(Code.INVALID, "MoveIt answered with an empty or malformed path")
        if odd := set(path.joint_names) ^ set(names):
            reason = f"MoveIt's group {self._group} and my profile differ in the joint {min(odd)}"
            raise failure(Code.INVALID, reason)
        columns = [path.joint_names.index(name) for name in names]
        rows = np.array([point.positions for point in path.points])[:, columns]
        # A step across ±π must not be taken for a whole turn back, which nobody planned.
        rows[:, self._one_turn] = np.unwrap(np.vstack([start, rows])[:, self._one_turn], axis=0)[1:]
        return rows

    def _state(self, joints: Array, gap: float) -> msg.RobotState:
        """As a difference, so that attached objects stay. MoveIt moves the mimic joints itself."""
        gripper = self._profile.gripper
        named = JointState(
            name=[*self._profile.joints, gripper.joint],
            position=[*joints.tolist(), float(gripper.position(gap))],
        )
        return msg.RobotState(joint_state=named, is_diff=True)

    def _contacts(self, joints: Array, gap: float, interrupt: Interrupt) -> list[list[str]]:
        request = srv.GetStateValidity.Request(
            robot_state=self._state(joints, gap), group_name=self._group
        )
        contacts = self._judge.ask(request, interrupt).contacts
        return sorted(sorted([each.contact_body_1, each.contact_body_2]) for each in contacts)

    def _collision(self, pair: list[str], surroundings: Surroundings, where: str) -> Objection:
        def spoken(body: str) -> str:
            if body == self._scene.held:
                return "what I hold"
            if body.startswith(self._scene.prefix):
                return f"the {surroundings.name(body.removeprefix(self._scene.prefix))}"
            return f"'{body}'"

        return Objection(f"in MoveIt's scene, {' touches '.join(map(spoken, pair))} {where}")


def _explained(code: int) -> str:
    if code in (_Error.FAILURE, _Error.PLANNING_FAILED):
        return "there is no way through, or no such group. The log of move_group says which"
    names = (name for name, value in vars(_Error).items() if name.isupper() and value == code)
    return _REASONS.get(code) or next(names, f"error {code}").lower().replace("_", " ")
