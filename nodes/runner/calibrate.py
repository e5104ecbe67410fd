"""`tutee calibrate`: the robot's sensors in, and a profile out."""

from __future__ import annotations

import argparse
import signal
import time
from functools import partial

from tutee_core.cell.session import Session
from tutee_core.cell.storage import Files
from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.description import read_urdf
from tutee_core.robots.profile import Profile, load_profile
from tutee_nodes.clients import DISCOVERY
from tutee_nodes.runner.visitor import Visitor, visiting
from tutee_nodes.sensors import follow_camera, follow_joints, follow_tf

POLL_PERIOD = 0.1


def run_calibration(options: argparse.Namespace, width: float) -> None:
    profile = load_profile(options.robot)
    files = Files(options.robot, options.output, options.resume)
    with visiting("calibrate", options.namespace, options.use_sim_time) as node:
        kinematics = Kinematics(profile, _urdf(node, profile, min(options.timeout, DISCOVERY)))
        session = Session(kinematics, files, node.robot_clock, partial(print, flush=True))
        follow_camera(node, profile, session.sampler.camera)
        follow_joints(node, profile, session.sampler.joints)
        follow_tf(node, profile, session.frames)
        node.follow_lens(profile, partial(setattr, session.sampler, "lens"))
        session.introduce(options.samples)
        try:
            while session.step(options.samples, options.timeout):
                node.listen(POLL_PERIOD)
        except SystemExit as ending:
            if ending.code != 128 + signal.SIGINT:
                raise
            if session.needless:
                return
    session.finish(width)


def _urdf(node: Visitor, profile: Profile, patience: float) -> str:
    if not (topic := profile.urdf_topic):
        return read_urdf(profile.urdf, profile.xacro_args)
    node.follow_description(topic)
    deadline = time.monotonic() + patience
    while not node.urdf:
        if time.monotonic() > deadline:
            name = node.resolve_topic_name(topic)
            raise failure(Code.TIMEOUT, f"no URDF has arrived on {name}; try tutee doctor")
        node.listen(POLL_PERIOD)
    return node.urdf
