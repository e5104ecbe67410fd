"""Publishes the simulator as a robot's drivers would: its clock, joints, `tf` and camera."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from tutee_core.robots.description import simulated_urdf
from tutee_core.worlds.optics import FRAME, HEIGHT, WIDTH, Pictures, optics
from tutee_core.worlds.simulation import Simulation
from tutee_nodes.base import LATEST
from tutee_nodes.convert import time_to_ros


class SimSensors:
    def __init__(self, node: Node, simulator: Simulation) -> None:
        self._simulator, profile, lens = simulator, simulator.profile, optics(simulator.profile)
        self._clock = node.create_publisher(Clock, "/clock", 1)
        self._joints = node.create_publisher(JointState, profile.topics.joint_states, 5)
        self._tf = node.create_publisher(TFMessage, profile.topics.tf, 5)
        self._colour = node.create_publisher(Image, profile.camera.color, 2)
        self._depth = node.create_publisher(Image, profile.camera.depth, 2)
        self._info = node.create_publisher(CameraInfo, profile.camera.info, 2)
        mount = lens.mount
        fixed = TFMessage(
            transforms=[_transform(self._header(mount.frame), FRAME, mount.xyz, mount.xyzw)]
        )
        node.create_publisher(TFMessage, profile.topics.tf_static, LATEST).publish(fixed)
        urdf = String(data=simulated_urdf(profile))
        node.create_publisher(String, profile.urdf_topic or "robot_description", LATEST).publish(
            urdf
        )
        matrix = lens.intrinsics.tolist()
        self._calibration = CameraInfo(
            width=WIDTH,
            height=HEIGHT,
            distortion_model="plumb_bob",
            d=[0.0] * 5,
            k=[value for row in matrix for value in row],
            r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
            p=[value for row in matrix for value in (*row, 0.0)],
        )
        self._pictures: Pictures | None = None
        self._images: list[Image] = []

    def publish_state(self) -> None:
        positions, velocities = self._simulator.joint_states()
        state = JointState(header=self._header(""), name=self._simulator.joint_names)
        state.position, state.velocity = positions.tolist(), velocities.tolist()
        self._clock.publish(Clock(clock=state.header.stamp))
        self._joints.publish(state)

    def publish_links(self) -> None:
        links = [
            _transform(self._header(parent), child, xyz, xyzw)
            for parent, child, xyz, xyzw in self._simulator.links()
        ]
        self._tf.publish(TFMessage(transforms=links))

    def publish_pictures(self, pictures: Pictures) -> None:
        """A camera hands over the same object for as long as nothing has moved."""
        if pictures is not self._pictures:
            colour, depth = self._pictures = pictures
            self._images = [_image(colour, "rgb8"), _image(depth, "16UC1")]
        header = self._header(FRAME)
        for publisher, message in zip(
            (self._colour, self._depth, self._info), (*self._images, self._calibration), strict=True
        ):
            message.header = header
            publisher.publish(message)

    def _header(self, frame: str) -> Header:
        return Header(stamp=time_to_ros(self._simulator.time), frame_id=frame)


def _transform(
    header: Header, child: str, xyz: Sequence[float], xyzw: Sequence[float]
) -> TransformStamped:
    link = TransformStamped(header=header, child_frame_id=child)
    link.transform.translation = Vector3(**dict(zip("xyz", map(float, xyz), strict=True)))
    link.transform.rotation = Quaternion(**dict(zip("xyzw", xyzw, strict=True)))
    return link


def _image(pixels: Any, encoding: str) -> Image:
    image = Image(
        height=pixels.shape[0], width=pixels.shape[1], encoding=encoding, step=pixels.strides[0]
    )
    image.data = array("B", pixels.tobytes())
    return image
