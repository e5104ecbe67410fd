"""A healthy simulated robot as the doctor would find it, for tests to break."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import yaml

from tests.markers import raw
from tests.stories import kinematics
from tutee_core.cell.doctor import diagnose, lines
from tutee_core.cell.drivers import ARM, GRIPPERS
from tutee_core.cell.poses import as_pose
from tutee_core.cell.survey import Level, Offer, Survey
from tutee_core.cell.topics import IMAGE, TF
from tutee_core.perception.lens import Lens
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import load_profile
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.optics import FRAME, HEIGHT, WIDTH, optics
from tutee_core.worlds.scene import load_scene
from tutee_core.worlds.simulator import Simulator

COLOUR, DEPTH, INFO = (
    f"/camera/camera/{name}"
    for name in ("color/image_raw", "aligned_depth_to_color/image_raw", "color/camera_info")
)
SCALING = "/speed_scaling_state_broadcaster/speed_scaling"
CONTROLLER = "/scaled_joint_trajectory_controller/follow_joint_trajectory"
GRIPPER = "/robotiq_gripper_controller/gripper_cmd"
WALL = 1.8e9


@cache
def seen_by(robot):
    profile = load_profile(robot)
    with closing(RgbdCamera(Simulator(profile, load_scene("")))) as camera:
        pose = kinematics(profile).link_pose(np.array(profile.home), camera.optics.mount.frame)
        return *camera.render(), simulated_urdf(profile), pose


class Robot:
    """What a healthy robot's drivers offer and send. It is the doctor's clock too."""

    def __init__(self, name, folder):
        self.name, self.folder, self.real = name, folder, load_profile(name)
        colour, depth, self.urdf, carrier = seen_by(name)
        self.colour, self.depth = raw(colour, 0), raw(depth, 0)
        self.mount = optics(self.real).mount
        self.links = {FRAME: self.mount}
        if self.mount.frame != self.real.base_frame:
            self.links[self.mount.frame] = as_pose(self.real.base_frame, carrier)
        self.lens = Lens(WIDTH, HEIGHT, optics(self.real).intrinsics)
        self.joints = dict(zip(self.real.joints, self.real.home, strict=True))
        self.joints[self.real.gripper.joint] = self.real.gripper.open
        self.topics = {
            "/joint_states": [Offer("sensor_msgs/msg/JointState")],
            COLOUR: [Offer(IMAGE)],
            DEPTH: [Offer(IMAGE)],
            INFO: [Offer("sensor_msgs/msg/CameraInfo")],
            "/tf": [Offer(TF)],
            "/tf_static": [Offer(TF, latched=True)],
            "/robot_description": [Offer("std_msgs/msg/String", latched=True)],
            SCALING: [Offer("std_msgs/msg/Float64")],
            "/io_and_status_controller/robot_program_running": [Offer("std_msgs/msg/Bool")],
        }
        self.actions = {
            f"/{self.real.controller}": [Offer(ARM)],
            f"/{self.real.gripper.action}": [Offer(GRIPPERS[0])],
        }
        self.services, self.profile, self.namespace = {}, {}, "/"
        self.speed_scaling, self.running, self.simulated_time = 100.0, True, None
        self.time, self.period, self.use_sim_time, self.tf_stamp = WALL, 0.03, False, None
        self.arm_ahead = self.camera_ahead = self.depth_ahead = 0.0

    def now(self):
        return self.time

    wall = now

    def survey(self):
        (file := self.folder / "robot.yaml").write_text(
            yaml.dump({"extends": self.name} | self.profile)
        )
        survey = Survey(load_profile(str(file)), self, self.namespace, self.use_sim_time)
        for (
            field
        ) in "topics services actions lens urdf speed_scaling running simulated_time".split():
            setattr(survey, field, getattr(self, field))
        survey.camera.set_intrinsics(self.lens.matrix)
        for child, pose in self.links.items():
            survey.frames.add(pose.frame, child, pose.xyz, pose.xyzw, self.tf_stamp)
        for _ in range(3):
            self.time += self.period
            stamp = self.time + self.camera_ahead
            survey.joints.add(self.time + self.arm_ahead, list(self.joints), self.joints.values())
            if self.colour:
                survey.camera.add_colour(replace(self.colour, stamp=stamp))
            if self.depth:
                survey.camera.add_depth(replace(self.depth, stamp=stamp + self.depth_ahead))
        return survey

    def complaints(self):
        """The printed lines of every fault and warning, with their fixes."""
        report = diagnose(self.survey(), "absent/model")
        del report["model"]
        bad = Level.FAULT, Level.WARNING
        kept = {area: [f for f in found if f.level in bad] for area, found in report.items()}
        assert all(finding.fix for found in kept.values() for finding in found)
        return " ".join(" ".join(lines(kept)).split())
