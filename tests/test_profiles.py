"""Robot profiles, and the descriptions that they name."""

import numpy as np
import pytest

from tests.stories import PANDA, kinematics
from tutee_core.errors import InputError
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.description import read_urdf, simulated_urdf
from tutee_core.robots.profile import load_profile

BEEP = "says: beeping, server: beep, type: std_srvs/srv/Trigger"


def test_a_profile_changes_only_what_it_names(robot_file):
    profile = load_profile(robot_file("extends: UR5e\nGripper: {Effort: 12}\ncamera: {views: []}"))

    assert (profile.gripper.effort, profile.gripper.stroke) == (12, 0.085)
    assert profile.camera.views == ()
    assert kinematics(profile).tool_pose(np.array(profile.home))[2, 2] < -0.99


def test_a_pose_is_replaced_whole(robot_file):
    assert load_profile(robot_file("extends: ur5e\ntool: {frame: tool0}")).tool.xyz == (0, 0, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: ur5", "unknown robot 'ur5'; did you mean 'ur5e'"),
        ("extends: robot.yaml", "extend each other"),
        ("extends: panda\nobstacle: []", "did you mean 'obstacles'"),
        ("extends: panda\nhome: [0, 0]", "home has 2 values for 7 joints"),
        ("extends: panda\n\nspeed: 50", "line 3: speed"),
        ("extends: panda\nmoveit: {group: ''}\nmotion: moveit", "moveit.group"),
        ("extends: panda\nobstacles: [{name: a, low: [1, 0, 0], high: [0, 1, 1]}]", "at most"),
        ("base_frame: base", "tool: is missing"),
        (f"extends: panda\nactions:\n  pick: {{{BEEP}}}", "line 3.*uses this name"),
        (f"extends: panda\nactions:\n  beep: {{{BEEP}, causes: [loud]}}", "line 3.*'loud'"),
        (f"extends: panda\nactions:\n  beep: {{{BEEP}, request: {{a: '{{X}}'}}}}", "parameter 'X'"),
    ],
)
def test_a_bad_profile_gets_its_cause(robot_file, text, message):
    with pytest.raises(InputError, match=message):
        load_profile(robot_file(text))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("gripper: {joint: panda_finger_joint}", "did you mean 'panda_finger_joint"),
        ("tool: {frame: hand}", "the link 'hand'"),
        ("base_frame: panda_link3", "moves with the arm"),
        ("home: [0, 0, 0, 1, 0, 1, 0]", "panda_joint4 at 1"),
        ("urdf: package://my_cell/cell.urdf", "install my_cell"),
        ("urdf: robot.yaml.xacro", "does not exist"),
    ],
)
def test_a_profile_that_does_not_fit_its_urdf_gets_its_cause(robot_file, change, message):
    with pytest.raises(InputError, match=message):
        kinematics(load_profile(robot_file(f"extends: panda\n{change}")))


def test_a_xacro_with_arguments_may_stand_the_arm_anywhere(robot_file, tmp_path):
    stand = """
      <xacro:arg name="height" default="0"/><link name="world"/>
      <joint name="stand" type="fixed">
        <parent link="world"/><child link="panda_link0"/>
        <origin xyz="1 2 $(arg height)" rpy="0 0 1"/>
      </joint></robot>"""
    text = simulated_urdf(PANDA).replace("</robot>", stand)
    namespace = '<robot xmlns:xacro="http://www.ros.org/wiki/xacro" '
    (tmp_path / "cell.xacro").write_text(text.replace("<robot ", namespace))
    profile = load_profile(
        robot_file("extends: panda\nurdf: cell.xacro\nxacro_args: {height: 0.7}")
    )

    assert "1 2 0.7" in (urdf := read_urdf(profile.urdf, profile.xacro_args))
    home = np.array(PANDA.home)
    assert Kinematics(profile, urdf).tool_pose(home) == pytest.approx(kinematics().tool_pose(home))
