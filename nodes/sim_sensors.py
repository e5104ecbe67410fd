"""Publishes the simulator as a robot's drivers would: its clock, joints, `tf` and camera."""

from __future__ import annotations

from collections.abc import Sequence

from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from tutee_core.robots.description import Link, simulated_urdf
from tutee_core.worlds.optics import FRAME, HEIGHT, WIDTH, Pictures, optics
from tutee_core.worlds.simulation import Simulation
from tutee_nodes.base import LATEST
from tutee_nodes.convert import image_to_ros, lens_to_ros, time_to_ros, transform_to_ros


class SimSensors:
    def __init__(self, node: Node, simulator: Simulation) -> None:
        self._simulator, profile, lens = simulator, simulator.profile, optics(simulator.profile)
        self._clock = node.create_publisher(Clock, "/clock", 1)
        self._joints = node.create_publisher(JointState, profile.topics.joint_states, 5)
        self._tf = node.create_publisher(TFMessage, profile.topics.tf, 5)
        topics = filter(None, (profile.camera.color, profile.camera.depth))
        self._cameras = [node.create_publisher(Image, topic, 2) for topic in topics]
        self._info = node.create_publisher(CameraInfo, profile.camera.info, 2)
        mount, carriage = lens.mount, simulator.carriage
        mounts = carriage.mounts(profile.base_frame) if carriage else ()
        fixed = self._transforms([(mount.frame, FRAME, mount.xyz, mount.xyzw), *mounts])
        node.create_publisher(TFMessage, profile.topics.tf_static, LATEST).publish(fixed)
        urdf = String(data=simulated_urdf(profile))
        node.create_publisher(String, profile.urdf_topic or "robot_description", LATEST).publish(
            urdf
        )
        self._calibration = lens_to_ros(lens.intrinsics, WIDTH, HEIGHT)
        self._pictures: Pictures | None = None
        self._images: list[Image] = []

    def publish_state(self) -> None:
        positions, velocities = self._simulator.joint_states()
        state = JointState(header=self._header(""), name=self._simulator.joint_names)
        state.position, state.velocity = positions.tolist(), velocities.tolist()
        self._clock.publish(Clock(clock=state.header.stamp))
        self._joints.publish(state)

    def publish_links(self) -> None:
        base = self._simulator.carriage.links() if self._simulator.carriage else ()
        self._tf.publish(self._transforms([*base, *self._simulator.links()]))

    def publish_pictures(self, pictures: Pictures) -> None:
        """A camera hands over the same object for as long as nothing has moved."""
        if pictures is not self._pictures:
            colour, depth = self._pictures = pictures
            self._images = [image_to_ros(colour, "rgb8"), image_to_ros(depth, "16UC1")]
        header = self._header(FRAME)
        offered = zip(self._cameras, self._images, strict=False)  # The profile may have no depth.
        for publisher, message in (*offered, (self._info, self._calibration)):
            message.header = header
            publisher.publish(message)

    def _transforms(self, links: Sequence[Link]) -> TFMessage:
        return TFMessage(
            transforms=[transform_to_ros(self._header(one[0]), *one[1:]) for one in links]
        )

    def _header(self, frame: str) -> Header:
        return Header(stamp=time_to_ros(self._simulator.time), frame_id=frame)
