"""A mobile base over ROS: its odometry and scanner in, and `cmd_vel` or Nav2's goals out."""

from __future__ import annotations

import math
import threading
import time
from array import array
from contextlib import suppress
from typing import Any

import numpy as np
from geometry_msgs import msg as geometry
from nav2_msgs.action import NavigateToPose
from nav_msgs import msg as nav
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from tutee_core.clock import Interrupt
from tutee_core.control.robot import Goal
from tutee_core.errors import RequestError, refusal
from tutee_core.messages import Code
from tutee_core.mobile.floor import CELL, Floor
from tutee_core.mobile.sensing import BaseFeed, Odometry, Pose, Scan
from tutee_core.robots.base import Base
from tutee_nodes.base import TuteeNode
from tutee_nodes.clients import Action, SentGoal
from tutee_nodes.convert import seconds, time_to_ros
from tutee_nodes.graph import RECORDER

FLOOR, FLOOR_POSE = "floor", "floor/pose"
DISCOVERY = 5.0
_COMMANDS = {
    f"geometry_msgs/msg/{kind.__name__}": kind for kind in (geometry.TwistStamped, geometry.Twist)
}


def pose_to_ros(pose: Pose) -> geometry.Pose:
    return geometry.Pose(
        position=geometry.Point(x=float(pose.x), y=float(pose.y)),
        orientation=geometry.Quaternion(z=math.sin(pose.yaw / 2), w=math.cos(pose.yaw / 2)),
    )


def pose_from_ros(pose: geometry.Pose) -> Pose:
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return Pose(pose.position.x, pose.position.y, yaw)


def odometry_to_ros(odometry: Odometry) -> nav.Odometry:
    message = nav.Odometry(header=_header(odometry), child_frame_id=odometry.child)
    message.pose.pose = pose_to_ros(odometry.pose)
    message.twist.twist.linear.x, message.twist.twist.angular.z = odometry.speed, odometry.turn
    return message


def odometry_from_ros(message: nav.Odometry) -> Odometry:
    header, twist = message.header, message.twist.twist
    frames, pose = (header.frame_id, message.child_frame_id), pose_from_ros(message.pose.pose)
    return Odometry(seconds(header.stamp), *frames, pose, twist.linear.x, twist.angular.z)


def scan_to_ros(scan: Scan) -> LaserScan:
    return LaserScan(
        header=_header(scan),
        angle_min=scan.first,
        angle_max=scan.first + scan.step * (len(scan.ranges) - 1),
        angle_increment=scan.step,
        range_min=scan.nearest,
        range_max=scan.farthest,
        ranges=array("f", scan.ranges.astype(np.float32).tobytes()),
    )


def scan_from_ros(scan: LaserScan) -> Scan:
    limits = scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
    ranges = np.array(scan.ranges, dtype=float)
    return Scan(seconds(scan.header.stamp), scan.header.frame_id, *limits, ranges)


def floor_to_ros(floor: Floor) -> nav.OccupancyGrid:
    (height, width), origin = floor.cells.shape, pose_to_ros(Pose(*floor.origin, 0))
    info = nav.MapMetaData(resolution=CELL, width=width, height=height, origin=origin)
    return nav.OccupancyGrid(
        header=_header(floor), info=info, data=array("b", floor.cells.tobytes())
    )


def floor_from_ros(grid: nav.OccupancyGrid) -> Floor:
    cells = np.frombuffer(grid.data, np.int8).reshape(grid.info.height, grid.info.width)
    corner = grid.info.origin.position
    return Floor((corner.x, corner.y), cells, seconds(grid.header.stamp), grid.header.frame_id)


def _header(value: Odometry | Scan | Floor) -> Header:
    return Header(stamp=time_to_ros(value.stamp), frame_id=value.frame)


def follow_base(node: Node, base: Base, feed: BaseFeed) -> None:
    qos = qos_profile_sensor_data
    node.create_subscription(
        nav.Odometry, base.odom, lambda heard: feed.add_odometry(odometry_from_ros(heard)), qos
    )
    node.create_subscription(
        LaserScan, base.scan, lambda heard: feed.add_scan(scan_from_ros(heard)), qos
    )


def report_pose(node: TuteeNode, feed: BaseFeed) -> None:
    """Where the base is on the floor's grid, for those who are watching."""
    poses = node.create_publisher(geometry.PoseStamped, FLOOR_POSE, 1)

    def report() -> None:
        with suppress(RequestError):
            if poses.get_subscription_count() and not feed.problem():
                header = Header(stamp=time_to_ros(feed.odometry.stamp), frame_id=feed.frame)
                poses.publish(geometry.PoseStamped(header=header, pose=pose_to_ros(feed.pose())))

    node.every(0.2, report)


class RosWheels:
    """It sends whichever kind of command the base subscribes to."""

    def __init__(self, node: TuteeNode, base: Base) -> None:
        self._node, self._topic = node, node.resolve_topic_name(base.cmd_vel)
        self._nav2 = Action(node, NavigateToPose, base.navigate) if base.navigate else None
        self._publisher: Any = None
        self._sent: SentGoal | None = None
        self._finding = threading.Lock()
        node.every(1.0, self._is_heard)

    def connect(self, interrupt: Interrupt) -> None:
        deadline = time.monotonic() + DISCOVERY
        while not self._is_heard():
            interrupt()
            if time.monotonic() > deadline:
                reason = f"no base is listening for a Twist or a TwistStamped on {self._topic}"
                raise refusal(Code.CONTROLLER, reason)
            time.sleep(0.05)

    def send(self, speed: float, turn: float) -> None:
        twist = geometry.Twist()
        twist.linear.x, twist.angular.z = float(speed), float(turn)
        with self._finding:
            if not self._publisher:
                return
            if self._publisher.msg_type is geometry.TwistStamped:
                header = Header(stamp=self._node.get_clock().now().to_msg())
                twist = geometry.TwistStamped(header=header, twist=twist)
            self._publisher.publish(twist)

    def navigate(self, goal: Pose, frame: str) -> Goal | None:
        if not (self._nav2 and self._nav2.ready()):
            return None
        # With no stamp, Nav2 goes by the latest transform.
        pose = geometry.PoseStamped(header=Header(frame_id=frame), pose=pose_to_ros(goal))
        self._sent = self._nav2.send(NavigateToPose.Goal(pose=pose))
        return self._sent

    def close(self) -> None:
        """Nav2 would go on without this node."""
        if self._sent and not self._sent.ended:
            self._sent.cancel()
            self._sent.done.wait(0.5)
        self.send(0.0, 0.0)

    def _is_heard(self) -> bool:
        with self._finding:
            listeners = self._node.get_subscriptions_info_by_topic(self._topic)
            heard = {one.topic_type for one in listeners if one.node_name != RECORDER.name}
            kind = next((kind for name, kind in _COMMANDS.items() if name in heard), None)
            if kind and not (self._publisher and self._publisher.get_subscription_count()):
                self._publish_as(kind)
            return bool(kind and self._publisher and self._publisher.get_subscription_count())

    def _publish_as(self, kind: type) -> None:
        """A process can have only one type under a name, and the last one takes a while to go."""
        if self._publisher and self._publisher.msg_type is not kind:
            self._node.destroy_publisher(self._publisher)
            self._publisher = None
        elif not self._publisher:
            with suppress(RuntimeError):
                self._publisher = self._node.create_publisher(kind, self._topic, 1)
