"""A stand-in for MoveIt's move_group, which behaves as Jazzy's sources say that it does.

It reads the URDF itself, and shares no code with Tutee's guard. It differs from the real one in
that it knows only boxes, checks no link against another, and does not search: it tries one path.
"""

import math
from itertools import pairwise
from xml.etree import ElementTree

import coal
import numpy as np
import pinocchio as pin
from moveit_msgs import msg, srv
from shape_msgs.msg import SolidPrimitive
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from tutee_core.robots.description import resolve, simulated_urdf

Error, Parts = msg.MoveItErrorCodes, msg.PlanningSceneComponents
ADD, REMOVE = msg.CollisionObject.ADD, msg.CollisionObject.REMOVE


def placement(pose):
    at, turn = pose.position, pose.orientation
    return pin.XYZQUATToSE3([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w])


def sampled(stops, step=0.03):
    """Close points that bunch up at each stop, as those of a time-optimal trajectory do."""
    rows = [stops[0]]
    for start, end in pairwise(stops):
        angles = np.linspace(0, math.pi, 2 + int(1.6 * np.abs(end - start).max() / step))[1:]
        rows += [start + (end - start) * (1 - math.cos(angle)) / 2 for angle in angles]
    return np.array(rows)


def with_a_twist(start, goal):
    """A corner that no straight path has: the last joint swings out and back."""
    middle = (start + goal) / 2
    middle[-1] += -0.5 if middle[-1] > 0 else 0.5
    return [start, middle, goal]


class MoveGroup:
    def __init__(self, node, profile, namespace="", edit=str):
        root = ElementTree.fromstring(edit(simulated_urdf(profile)))
        for mesh in root.findall("link/collision/geometry/mesh"):
            mesh.set("filename", str(resolve(mesh.get("filename"))))
        urdf = ElementTree.tostring(root, encoding="unicode")
        self.model = pin.buildModelFromXML(urdf)
        self.links = pin.buildGeomFromUrdfString(self.model, urdf, pin.COLLISION).geometryObjects
        self.data = self.model.createData()
        self.mimics = {
            j.get("name"): m.attrib for j in root.findall("joint") for m in j.iter("mimic")
        }
        self.groups, self.endless = {profile.moveit.group: list(profile.joints)}, set()
        self.world, self.attached = {}, {}
        self.stops, self.validates, self.error = with_a_twist, True, Error.FAILURE
        self.requests, self.scenes, self.paths = [], [], []
        for kind, name, answer in (
            (srv.GetPlanningScene, "get_planning_scene", self.get_scene),
            (srv.ApplyPlanningScene, "apply_planning_scene", self.apply_scene),
            (srv.GetStateValidity, "check_state_validity", self.check_state),
            (srv.GetMotionPlan, "plan_kinematic_path", self.plan),
        ):
            node.create_service(kind, namespace + name, answer)
        node.executor.wake()

    def add_box(self, name, frame, centre, size):
        """As the user would."""
        item = msg.CollisionObject(id=name)
        item.header.frame_id = frame
        item.pose.position.x, item.pose.position.y, item.pose.position.z = map(float, centre)
        item.primitives = [SolidPrimitive(type=SolidPrimitive.BOX, dimensions=map(float, size))]
        item.primitive_poses = [type(item.pose)()]
        self.world[name] = item
        return item

    def get_scene(self, request, response):
        parts, scene = request.components.components or ~0, response.scene
        if parts & (Parts.ROBOT_STATE | Parts.ROBOT_STATE_ATTACHED_OBJECTS):
            scene.robot_state.joint_state.name = list(self.model.names)[1:]
        if parts & Parts.ROBOT_STATE_ATTACHED_OBJECTS:
            scene.robot_state.attached_collision_objects = list(self.attached.values())
        if parts & (Parts.WORLD_OBJECT_NAMES | Parts.WORLD_OBJECT_GEOMETRY):
            scene.world.collision_objects = [msg.CollisionObject(id=name) for name in self.world]
        return response

    def apply_scene(self, request, response):
        scene, state = request.scene, request.scene.robot_state
        if not scene.is_diff:
            self.world, self.attached = {}, {}
        for body in state.attached_collision_objects:  # Failures here do not reach the caller.
            if state.is_diff or body.object.operation == ADD:
                self.change_attached(body)
        results = [self.change_world(item) for item in scene.world.collision_objects]
        response.success = all(results)
        return response

    def change_attached(self, body):
        name = body.object.id
        if body.object.operation == REMOVE:
            for each in [each for each in self.attached if name in ("", each)]:
                self.world.setdefault(each, self.attached.pop(each).object)
        elif self.model.existBodyName(body.link_name) and self.well_formed(body.object):
            self.world.pop(name, None)
            self.attached[name] = body

    def change_world(self, item):
        if item.operation == REMOVE and not item.id:
            self.world = {}
            return True
        if item.operation == REMOVE:
            return self.world.pop(item.id, None) is not None
        if accepted := self.well_formed(item):
            self.world[item.id] = item
        return accepted

    def well_formed(self, item):
        return (
            item.operation == ADD
            and item.id != "<octomap>"
            and self.model.existBodyName(item.header.frame_id)
            and 0 < len(item.primitives) == len(item.primitive_poses)
            and all(box.type == box.BOX and len(box.dimensions) == 3 for box in item.primitives)
            and all(min(box.dimensions) > 0 for box in item.primitives)
        )

    def check_state(self, request, response):
        """An unknown joint raises, which ends the process, as it does the real one."""
        state = request.robot_state
        response.contacts = [
            msg.ContactInformation(contact_body_1=first, contact_body_2=second)
            for first, second in self.contacts(self.positions(state), state.is_diff)
        ]
        response.valid = not response.contacts
        return response

    def positions(self, state):
        return dict(zip(state.joint_state.name, state.joint_state.position, strict=True))

    def pose_robot(self, positions):
        full, names = np.zeros(self.model.nq), list(self.model.names)
        for name, position in positions.items():
            full[names.index(name) - 1] = position
        for name, mimic in self.mimics.items():
            leader = positions.get(mimic["joint"], 0)
            full[names.index(name) - 1] = leader * float(mimic.get("multiplier", 1))
        pin.framesForwardKinematics(self.model, self.data, full)

    def boxes(self, item):
        """Each shape and its pose, with the robot as it was last posed."""
        frame = self.data.oMf[self.model.getFrameId(item.header.frame_id, pin.BODY)]
        return [
            (coal.Box(*box.dimensions), frame * placement(item.pose) * placement(pose))
            for box, pose in zip(item.primitives, item.primitive_poses, strict=True)
        ]

    def contacts(self, positions, keep_attached=True):
        """Links that the group does not move, such as the base, are not checked."""
        self.pose_robot(positions)
        links = [
            (
                self.model.frames[k.parentFrame].name,
                k.geometry,
                self.data.oMi[k.parentJoint] * k.placement,
            )
            for k in self.links
            if k.parentJoint
        ]
        world = [(name, *box) for name, item in self.world.items() for box in self.boxes(item)]
        pairs = [(link, item) for link in links for item in world]
        for name, body in self.attached.items() if keep_attached else ():
            others = world + [link for link in links if link[0] not in body.touch_links]
            pairs += [((name, *box), other) for box in self.boxes(body.object) for other in others]
        return {(a[0], b[0]) for a, b in pairs if collide(*a[1:], *b[1:])}

    def plan(self, request, response):
        """Jazzy's service answers every kind of failure with the same code."""
        self.requests.append(query := request.motion_plan_request)
        self.scenes.append((dict(self.world), dict(self.attached)))
        answer, rows = response.motion_plan_response, self.solve(query)
        answer.error_code.val = self.error if rows is None else Error.SUCCESS
        if rows is not None:
            self.paths.append(rows)
            answer.trajectory.joint_trajectory = JointTrajectory(  # In an order of its own.
                joint_names=self.groups[query.group_name][::-1],
                points=[JointTrajectoryPoint(positions=row[::-1].tolist()) for row in rows],
            )
        return response

    def solve(self, query):
        names, state = self.groups.get(query.group_name), self.positions(query.start_state)
        wanted = {
            target.joint_name: target.position
            for goal in query.goal_constraints[:1]
            for target in goal.joint_constraints
        }
        if not names or not wanted or not all(map(self.model.existJointName, [*state, *wanted])):
            return None
        start = np.array([state.get(name, 0.0) for name in names])
        goal = np.array([wanted.get(name, state.get(name, 0.0)) for name in names])
        for index in (names.index(name) for name in self.endless):
            goal[index] = start[index] + math.remainder(goal[index] - start[index], math.tau)
        rows = sampled(self.stops(start, goal))
        bounded = [name not in self.endless for name in names]
        at = [self.model.getJointId(name) - 1 for name in names]
        low, high = self.model.lowerPositionLimit[at], self.model.upperPositionLimit[at]
        if self.validates and ((rows < low) | (rows > high))[:, bounded].any():
            return None
        for row in (rows[0], *rows[1:-1:4], rows[-1]) if self.validates else ():
            if self.contacts(state | dict(zip(names, row, strict=True)), query.start_state.is_diff):
                return None
        return rows


def collide(first, first_pose, second, second_pose):
    here, there = (coal.Transform3s(p.rotation, p.translation) for p in (first_pose, second_pose))
    return coal.collide(first, here, second, there, coal.CollisionRequest(), coal.CollisionResult())
