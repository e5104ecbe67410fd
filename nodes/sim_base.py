"""Publishes a simulated base as its drivers would, and takes its commands."""

from __future__ import annotations

from collections.abc import Callable

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import LaserScan

from tutee_core.worlds.rooms.carriage import ODOM_PERIOD, SCAN_PERIOD, Carriage
from tutee_nodes.wheels import odometry_to_ros, scan_to_ros


class SimBase:
    def __init__(
        self, node: Node, carriage: Carriage, soon: Callable[[Callable[[], None]], object]
    ) -> None:
        """`soon` has the simulator's own thread do something."""
        self._carriage, base = carriage, carriage.base
        self._odometry = node.create_publisher(Odometry, base.odom, 5)
        self._scans = node.create_publisher(LaserScan, base.scan, 5)
        self._told = self._scanned = -1.0

        def on_command(twist: Twist) -> None:
            soon(lambda: carriage.command(twist.linear.x, twist.angular.z))

        node.create_subscription(Twist, base.cmd_vel, on_command, 1)

    @property
    def due(self) -> bool:
        """By simulated time, since the base is steered by what is published."""
        return self._carriage.odometry.stamp >= self._told + ODOM_PERIOD

    def publish(self) -> None:
        self._told = self._carriage.odometry.stamp
        if self._told >= self._scanned + SCAN_PERIOD:
            self._scanned = self._told
            self._scans.publish(scan_to_ros(self._carriage.scan()))
        self._odometry.publish(odometry_to_ros(self._carriage.odometry))
