"""An SO-101 on a serial port, behind a robot's standard interfaces."""

from __future__ import annotations

import time

from sensor_msgs.msg import JointState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from tutee import msg
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.description import read_urdf
from tutee_core.robots.profile import load_profile
from tutee_core.settings import So101Settings
from tutee_core.so101.bus import SERVOS, Bus
from tutee_core.so101.driver import PERIOD, Driver
from tutee_nodes.arm_node import ArmNode
from tutee_nodes.base import HEARTBEAT, LATEST
from tutee_nodes.convert import transform_to_ros

TF_EVERY = 5
"""Steps."""


class So101Node(ArmNode):
    def __init__(self) -> None:
        super().__init__("so101")
        settings = self.settings(So101Settings)
        profile = load_profile(settings.robot)
        self._driver = Driver(profile, settings, Bus(settings.port, settings.patience))
        urdf = read_urdf(profile.urdf, profile.xacro_args)
        self._kinematics = Kinematics(profile, urdf)
        self.create_publisher(String, "robot_description", LATEST).publish(String(data=urdf))
        self._joints = self.create_publisher(JointState, profile.topics.joint_states, 5)
        self._tf = self.create_publisher(TFMessage, profile.topics.tf, 5)
        self.create_subscription(msg.Heartbeat, "heartbeat", self._on_beat, HEARTBEAT)
        self.beat(lambda: self._driver.problem)
        self.serve_arm(self._driver)

    def work(self) -> None:
        steps, last, problem = 0, time.monotonic(), ""

        def spare_time() -> float:
            return max(last + PERIOD - time.monotonic(), 0)

        while True:
            self._run_jobs(spare_time)
            # A late step slows the motion down, rather than making it jump.
            period, last = min(time.monotonic() - last, 2 * PERIOD), time.monotonic()
            self._driver.step(period)
            self._publish(with_links=steps % TF_EVERY == 0)
            self._answer(self._ended_goals())
            if problem != (problem := self._driver.problem) and problem:
                self.get_logger().warning(f"The arm cannot move: {problem}")
            steps += 1

    def _on_beat(self, beat: msg.Heartbeat) -> None:
        if beat.node == "executor":
            self._driver.hear_executor()

    def _publish(self, with_links: bool) -> None:
        driver, stamp = self._driver, self.get_clock().now().to_msg()
        heard = driver.heard
        state = JointState(header=Header(stamp=stamp), name=[SERVOS[index] for index in heard])
        state.position = driver.positions[heard].tolist()
        state.velocity = driver.velocities[heard].tolist()
        self._joints.publish(state)
        if with_links and len(heard) == len(SERVOS):
            gap = driver.profile.gripper.gap(driver.finger_position)
            links = [
                transform_to_ros(Header(stamp=stamp, frame_id=parent), child, xyz, xyzw)
                for parent, child, xyz, xyzw in self._kinematics.links(driver.positions[:-1], gap)
            ]
            self._tf.publish(TFMessage(transforms=links))
