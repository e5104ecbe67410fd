"""Subscriptions to a robot's sensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import JointState

from tutee_core.motion.joints import JointFeed
from tutee_nodes.convert import seconds


def follow_joints(node: Node, joints: JointFeed) -> None:
    def add(state: JointState) -> None:
        joints.add(seconds(state.header.stamp), state.name, state.position)

    node.create_subscription(JointState, "joint_states", add, qos_profile_sensor_data)


class MatchedSubscription:
    """Subscribes as reliably as the topic is published.

    A reliable subscription hears nothing from a best-effort camera, and a best-effort one loses
    most large frames that a reliable camera would have sent again.
    """

    def __init__(self, node: Node, kind: Any, topic: str, callback: Callable[[Any], None]) -> None:
        self._node, self._kind, self._topic, self._callback = node, kind, topic, callback
        self._subscribe(ReliabilityPolicy.RELIABLE)

    def rematch(self) -> None:
        """Call now and then as the node spins, since publishers come and go."""
        publishers = self._node.get_publishers_info_by_topic(self._subscription.topic_name)
        offered = {publisher.qos_profile.reliability for publisher in publishers}
        lossy = ReliabilityPolicy.BEST_EFFORT in offered
        wanted = ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE
        if offered and wanted != self._subscription.qos_profile.reliability:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(wanted)

    def _subscribe(self, reliability: ReliabilityPolicy) -> None:
        qos = QoSProfile(depth=2, reliability=reliability)
        self._subscription = self._node.create_subscription(
            self._kind, self._topic, self._callback, qos
        )
