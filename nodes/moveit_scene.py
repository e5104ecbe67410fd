"""Tutee's part of the planning scene of a running `move_group`."""

from __future__ import annotations

import posixpath
from typing import Any

from geometry_msgs.msg import Pose
from moveit_msgs import msg, srv
from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from scipy.spatial.transform import Rotation
from shape_msgs.msg import SolidPrimitive

from tutee_core.clock import Interrupt
from tutee_core.errors import InputError, RequestError, failure
from tutee_core.messages import Code
from tutee_core.motion.collision import Surroundings
from tutee_core.motion.cuboids import Cuboid, carried, standing
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.profile import MoveIt
from tutee_nodes.clients import Service

PATIENCE = 20.0
"""Seconds for any answer. move_group serves one call at a time, so one may wait behind a plan."""


class MoveGroupService(Service):
    def __init__(self, node: Node, kind: Any, name: str, moveit: MoveIt) -> None:
        try:
            super().__init__(node, kind, posixpath.join(moveit.namespace, name), PATIENCE)
        except NameValidationException:
            raise InputError(f"moveit.namespace '{moveit.namespace}' is not a ROS name") from None

    def ask(self, request: Any, interrupt: Interrupt) -> Any:
        interrupt()
        try:
            return self(request, interrupt)
        except RequestError as error:
            if error.outcome.code != Code.TIMEOUT:
                raise
            raise failure(Code.TIMEOUT, f"I cannot reach MoveIt's move_group: {error}") from None


class MoveItScene:
    """Keeps no copy of the scene, so either side may restart, and the user may edit it."""

    def __init__(self, node: Node, kinematics: Kinematics) -> None:
        self._profile, moveit = kinematics.profile, kinematics.profile.moveit
        self._get = MoveGroupService(node, srv.GetPlanningScene, "get_planning_scene", moveit)
        self._apply = MoveGroupService(node, srv.ApplyPlanningScene, "apply_planning_scene", moveit)
        self.prefix = f"tutee:{moveit.group}:"
        """Of Tutee's ids. With the group in it, two arms can share a move_group."""
        self.held = f"{self.prefix}held"
        links = kinematics.shapes.geometryObjects
        hand = (link.parentFrame for link in links if link.parentJoint >= kinematics.wrist)
        self._touch_links = sorted({kinematics.model.frames[frame].name for frame in hand})

    def show(self, surroundings: Surroundings, interrupt: Interrupt) -> set[str]:
        """Replace Tutee's objects, and leave all others. Return those attached by the user."""
        profile, present = self._profile, self._read(interrupt)
        # move_group does not survive a validity check that names a joint it lacks.
        for joint in (*profile.joints, profile.gripper.joint):
            if joint not in present.robot_state.joint_state.name:
                reason = f"MoveIt's robot has no joint {joint}; give move_group the same URDF as me"
                raise failure(Code.INVALID, reason)
        world = [
            _object(self.prefix + name, profile.base_frame, boxes)
            for name, boxes in standing(profile, surroundings).items()
        ]
        link, attached = profile.tool.frame, []
        if surroundings.load is not None:
            load = _object(self.held, link, [carried(profile, surroundings.load)])
            attached.append(
                msg.AttachedCollisionObject(
                    link_name=link, object=load, touch_links=self._touch_links
                )
            )
        if not self._replace(present, world, attached, interrupt):
            reason = (
                f"MoveIt would not take what I see; does it know the link {profile.base_frame}?"
            )
            raise failure(Code.INVALID, reason)
        # A failure to attach is only logged there, and the call still reports success.
        if attached and self.held not in _attached_ids(self._read(interrupt)):
            reason = f"MoveIt would not take what I hold; does it know the link {link}?"
            raise failure(Code.INVALID, reason)
        return {name for name in _attached_ids(present) if not name.startswith(self.prefix)}

    def clear(self, interrupt: Interrupt) -> None:
        if self._get.ready():
            self._replace(self._read(interrupt), [], [], interrupt)

    def _read(self, interrupt: Interrupt) -> msg.PlanningScene:
        parts = msg.PlanningSceneComponents
        wanted = parts(components=parts.WORLD_OBJECT_NAMES | parts.ROBOT_STATE_ATTACHED_OBJECTS)
        return self._get.ask(srv.GetPlanningScene.Request(components=wanted), interrupt).scene

    def _replace(
        self,
        present: msg.PlanningScene,
        world: list[msg.CollisionObject],
        attached: list[msg.AttachedCollisionObject],
        interrupt: Interrupt,
    ) -> bool:
        """Only what is there may be removed, and what is detached lands in the world first."""
        kept = {item.id for item in (*world, *(body.object for body in attached))}

        def removals(ids: set[str]) -> list[msg.CollisionObject]:
            stale = sorted(name for name in ids - kept if name.startswith(self.prefix))
            return [msg.CollisionObject(id=n, operation=msg.CollisionObject.REMOVE) for n in stale]

        on_robot = _attached_ids(present)
        in_world = {item.id for item in present.world.collision_objects}
        detached = [msg.AttachedCollisionObject(object=item) for item in removals(on_robot)]
        change = msg.PlanningScene(
            is_diff=True,
            robot_state=msg.RobotState(
                is_diff=True, attached_collision_objects=detached + attached
            ),
            world=msg.PlanningSceneWorld(collision_objects=removals(on_robot | in_world) + world),
        )
        return self._apply.ask(srv.ApplyPlanningScene.Request(scene=change), interrupt).success


def _attached_ids(scene: msg.PlanningScene) -> set[str]:
    return {body.object.id for body in scene.robot_state.attached_collision_objects}


def _object(name: str, frame: str, boxes: list[Cuboid]) -> msg.CollisionObject:
    item = msg.CollisionObject(id=name, operation=msg.CollisionObject.ADD)
    item.header.frame_id = frame
    for box in boxes:
        pose = Pose()
        at, turn = pose.position, pose.orientation
        at.x, at.y, at.z = box.pose[:3, 3].tolist()
        turn.x, turn.y, turn.z, turn.w = Rotation.from_matrix(box.pose[:3, :3]).as_quat().tolist()
        item.primitive_poses.append(pose)
        item.primitives.append(
            SolidPrimitive(type=SolidPrimitive.BOX, dimensions=box.size.tolist())
        )
    return item
