"""Subscriptions to a robot's sensors."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from rclpy.wait_for_message import wait_for_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.compression import is_compressed
from tutee_core.perception.frames import Frames
from tutee_core.perception.images import CameraFeed, ImageError, RawImage
from tutee_core.robots.description import read_urdf
from tutee_core.robots.profile import Profile
from tutee_nodes.base import LATEST, RETAINED, TuteeNode
from tutee_nodes.convert import image_from_ros, seconds


def await_kinematics(node: Node, profile: Profile) -> Kinematics:
    """Call before the node spins. There is no deadline, as the robot's driver may start later."""
    if not (topic := profile.urdf_topic):
        return Kinematics(profile, read_urdf(profile.urdf, profile.xacro_args))
    while not (heard := wait_for_message(String, node, topic, qos_profile=LATEST, time_to_wait=15))[
        0
    ]:
        node.get_logger().warning(
            f"Still waiting for the robot's description on {node.resolve_topic_name(topic)}"
        )
    return Kinematics(profile, heard[1].data)


def follow_tf(node: Node, profile: Profile, frames: Frames) -> None:
    def add(message: TFMessage, static: bool) -> None:
        for link in message.transforms:
            at, turn = link.transform.translation, link.transform.rotation
            pose = (at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w)
            stamp = None if static else seconds(link.header.stamp)
            frames.add(link.header.frame_id, link.child_frame_id, *pose, stamp)

    node.create_subscription(TFMessage, profile.topics.tf, partial(add, static=False), 20)
    node.create_subscription(
        TFMessage, profile.topics.tf_static, partial(add, static=True), RETAINED
    )


def follow_camera(node: TuteeNode, profile: Profile, feed: CameraFeed) -> None:
    camera = profile.camera

    def follow(kind: Any, topic: str, take: Callable[[Any], None]) -> None:
        node.every(0.5, MatchedSubscription(node, kind, topic, take).rematch)

    def take(topic: str, add: Callable[[RawImage], None], image: Image | CompressedImage) -> None:
        try:
            add(image_from_ros(image))
        except ImageError as error:
            feed.drop(topic, error)

    for topic, add in ((camera.color, feed.add_colour), (camera.depth, feed.add_depth)):
        if topic:
            follow(
                CompressedImage if is_compressed(topic) else Image, topic, partial(take, topic, add)
            )
    follow(CameraInfo, camera.info, lambda info: feed.set_intrinsics(np.reshape(info.k, (3, 3))))


def follow_joints(
    node: Node, profile: Profile, joints: JointFeed, on_stamp: Callable[[float], object] = float
) -> None:
    """`on_stamp` hears of each of the arm's messages before `joints` does."""

    def add(topic: str, state: JointState) -> None:
        if topic == profile.topics.joint_states:
            on_stamp(seconds(state.header.stamp))
        joints.add(seconds(state.header.stamp), state.name, state.position, topic)

    for topic in set(profile.joint_topics.values()):
        node.create_subscription(JointState, topic, partial(add, topic), qos_profile_sensor_data)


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
