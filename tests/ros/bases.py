"""Stand-ins for a base's drive controller and for Nav2, in front of the simulated base."""

import math
from collections import deque

import numpy as np
from geometry_msgs.msg import Twist
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry
from tf2_msgs.msg import TFMessage

from tests.ros.graphs import eventually
from tests.ros.servers import Server
from tutee_core.mobile.sensing import Pose
from tutee_core.worlds.rooms.scene import clearance
from tutee_nodes.convert import transform_to_ros
from tutee_nodes.wheels import pose_from_ros

DRIVE = "drive"
"""The robot's profile has this for `cmd_vel`, so nothing reaches the simulator but by these."""
CELL, TOLERANCE = 0.1, 0.25
"""The tolerance is Nav2's default, in metres and in radians."""


class Drive:
    """Takes one kind of command at a time, or none."""

    def __init__(self, node):
        self._node, self._subscription, self.commands = node, None, []
        self.motors = node.create_publisher(Twist, "cmd_vel", 1)

    def take(self, kind):
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
            eventually(lambda: not self._node.count_subscribers(DRIVE))
        self.commands = []
        self._subscription = kind and self._node.create_subscription(kind, DRIVE, self._obey, 1)

    def _obey(self, command):
        self.commands.append(command)
        self.motors.publish(getattr(command, "twist", command))


class Localiser:
    """As AMCL does, it tells where odometry began in its own map, which is the scene."""

    def __init__(self, node, scene):
        self._start = Pose(*scene.robot.at, math.radians(scene.robot.yaw))
        self._tf, self.pose, self.speed = node.create_publisher(TFMessage, "tf", 10), None, 0.0
        self.on_pose = lambda: None
        node.create_subscription(Odometry, "odom", self._on_odometry, 5)

    def _on_odometry(self, odometry):
        (x, y, yaw), header = self._start, odometry.header
        header.frame_id, twist = "map", odometry.twist.twist
        link = transform_to_ros(
            header, "odom", (x, y, 0), (0, 0, math.sin(yaw / 2), math.cos(yaw / 2))
        )
        self._tf.publish(TFMessage(transforms=[link]))
        self.pose = self._start.then(pose_from_ros(odometry.pose.pose))
        self.speed = max(abs(twist.linear.x), abs(twist.angular.z))
        self.on_pose()


class Nav2(Server):
    """It has the scene for a map, and shares none of the robot's planning or steering."""

    def __init__(self, node, scene, localiser, drive):
        super().__init__(node, NavigateToPose, "navigate_to_pose")
        self._localiser, self._motors, solids = localiser, drive.motors, scene.solids()
        cells = np.ndindex(*(math.ceil(max(r.high[i] for r in scene.rooms) / CELL) for i in (0, 1)))
        self._open = {c for c in cells if clearance(np.multiply(c, CELL), solids) > 0.44}
        localiser.on_pose = self._steer

    def reset(self):
        super().reset()
        self.complaint = ""

    def close(self):
        self._localiser.on_pose = lambda: None
        self._server.destroy()

    def fault(self, goal):
        return goal.pose.header.frame_id != "map" and "the goal is in no frame that I know"

    def begin(self, goal):
        self._goal, self._there = pose_from_ros(goal.pose.pose), False
        start, end = (self._nearest(pose.at) for pose in (self._localiser.pose, self._goal))
        onward, edge = {end: None}, deque([end])
        while edge:
            x, y = cell = edge.popleft()
            for near in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & self._open:
                if near not in onward:
                    onward[near] = cell
                    edge.append(near)
        self._path = deque([start])
        while cell := onward[self._path[-1]]:
            self._path.append(cell)

    def _nearest(self, at):
        return min(self._open, key=lambda cell: math.dist(cell, at / CELL))

    def _steer(self):
        if not self.handle:
            return
        self.step(0)
        if self.complaint:
            self.end("abort", error_code=208, error_msg=self.complaint)
        self._motors.publish(self._command(self._localiser.pose) if self.handle else Twist())

    def _command(self, pose):
        command = Twist()
        self._there = self._there or math.dist(pose.at, self._goal.at) < TOLERANCE
        while len(self._path) > 1 and math.dist(pose.at / CELL, self._path[0]) < 2.5:
            self._path.popleft()
        off = pose.bearing(np.multiply(self._path[0], CELL))
        if (
            self._there
            and abs(off := math.remainder(self._goal.yaw - pose.yaw, math.tau)) < TOLERANCE
        ):
            self.end("succeed")
            return command
        command.linear.x = 0.0 if self._there else 0.45 * max(1 - abs(off) / 0.6, 0.0)
        command.angular.z = float(np.clip(2.5 * off, -1.2, 1.2))
        return command
