"""A node that joins the user's own ROS domain to listen, and commands nothing."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import rclpy
from rclpy.exceptions import NameValidationException
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import String

from tutee_core.clock import PollingClock
from tutee_core.errors import InputError
from tutee_core.perception.lens import Lens
from tutee_core.robots.profile import Profile
from tutee_nodes.base import LATEST, TuteeNode
from tutee_nodes.convert import seconds
from tutee_nodes.sensors import MatchedSubscription

CLOCKS = "clock", "/clock"
"""Tutee's simulators keep their clock in the namespace, and others at the root."""
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Visitor(TuteeNode):
    """It spins only in `listen`, so what it has heard holds still in between."""

    def __init__(self, name: str, use_sim_time: bool) -> None:
        super().__init__(name, watched=False)
        self.urdf = ""
        self._simulated: dict[str, float] = {}
        for topic in CLOCKS:
            self.create_subscription(Clock, topic, partial(self._tick, topic), _NEWEST)
        if use_sim_time:
            self.robot_clock = PollingClock(lambda: self.simulated_time or 0.0)
        self._listener = SingleThreadedExecutor()
        self._listener.add_node(self)

    @property
    def simulated_time(self) -> float | None:
        return next((self._simulated[topic] for topic in CLOCKS if topic in self._simulated), None)

    def _tick(self, topic: str, tick: Clock) -> None:
        self._simulated[topic] = seconds(tick.clock)

    def listen(self, duration: float) -> None:
        deadline = time.monotonic() + duration
        while (left := deadline - time.monotonic()) > 0:
            self._listener.spin_once(left)

    def follow_description(self, topic: str) -> None:
        self.create_subscription(
            String, topic, lambda urdf: setattr(self, "urdf", urdf.data), LATEST
        )

    def follow_lens(self, profile: Profile, take: Callable[[Lens], None]) -> None:
        def add(info: CameraInfo) -> None:
            matrix = np.reshape(info.k, (3, 3))
            take(Lens(info.width, info.height, matrix, info.distortion_model, tuple(info.d)))

        self.every(0.5, MatchedSubscription(self, CameraInfo, profile.camera.info, add).rematch)

    def close(self) -> None:
        self._listener.shutdown(0)
        self.destroy_node()


@contextmanager
def visiting(name: str, namespace: str, use_sim_time: bool) -> Iterator[Visitor]:
    namespace = "/" + namespace.strip("/")
    arguments = ["--ros-args", "--disable-external-lib-logs", "--disable-rosout-logs"]
    # A publisher whose QoS does not fit is for the doctor to explain, and not for ROS to log.
    arguments += ["--log-level", "error", "-r", f"__ns:={namespace}"]
    try:
        validate_namespace(namespace)
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
        node = Visitor(f"tutee_{name}_{os.getpid()}", use_sim_time)
        try:
            yield node
        finally:
            node.close()
    except NameValidationException as error:
        raise InputError(str(error)) from None
    finally:
        rclpy.try_shutdown()
