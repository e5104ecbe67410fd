"""Five joints and one fixed jaw, in simulation."""

import math

import numpy as np
import pytest

from tests.feetech import FOLDED, SHOULDER_STOP, SO101
from tests.stories import kinematics
from tutee_core.bench.trials import DESK, random_trial
from tutee_core.errors import InputError
from tutee_core.motion.kinematics import pointing_down
from tutee_core.robots.profile import load_profile
from tutee_core.worlds.scene import load_scene
from tutee_core.worlds.simulator import Simulator

ARM = {"robot": "so101"}


def lean(rotation):
    return math.acos(abs(np.reshape(rotation, (3, 3))[2, 2]))


def test_it_reaches_high_only_by_leaning_outward_and_never_sideways():
    arm, place = kinematics(SO101), np.array([0.2, 0.12, 0.12])
    seed, (x, y) = arm.facing(place, 0), arm.tilt(place, 0.5)

    assert arm.solve(pointing_down(place, 0), seed) is None
    assert arm.solve(pointing_down(place, 0, (y, -x)), seed) is None
    joints = arm.solve(pose := pointing_down(place, 0, (x, y)), seed)
    assert arm.tool_pose(joints) == pytest.approx(pose, abs=0.001)


def test_it_takes_a_bottle_at_a_lean_and_stands_it_upright(table):
    robot = table(ARM, a="green bottle 0.24 0.13", b="grey plate 0.22 -0.13")
    data = robot.simulator.data

    assert robot.user_says("put the bottle on the plate").status == "done"
    assert robot.is_("a", "inside", "b")
    assert lean(data.body("object0").xmat) < 0.03
    assert robot.moved == {"a"}


def test_it_unfolds_from_where_it_lay_and_stacks_blocks(table):
    robot = table(ARM, a="red block 0.2 0.14", b="blue block 0.25 -0.1")
    robot.simulator.data.qpos[:5] = FOLDED[:5]
    robot.simulator.model.jnt_range[1, 0] = -SHOULDER_STOP
    for joint, angle in enumerate(FOLDED[:5]):
        robot.simulator.arm.hold(joint, angle)

    assert robot.user_says("stack the red block on the blue block").status == "done"
    assert robot.is_("a", "stacked", "b")


def test_it_takes_a_mug_by_its_rim_and_says_what_is_too_far(table):
    robot = table(ARM, a="red mug 0.25 0.05", b="blue block 0.38 -0.25")

    assert "reach" in robot.user_says("pick up the block").text
    assert robot.moved == set()
    assert robot.user_says("pick up the mug").status == "done"
    assert robot.held == "a"


def test_its_own_scene_and_the_benchmarks_are_within_its_reach():
    arm, scenes = kinematics(SO101), [random_trial(seed, DESK).scene for seed in range(30)]
    for item in (item for scene in (load_scene(SO101.scene), *scenes) for item in scene.objects):
        place = np.array([*item.at, 0.02])
        pose = pointing_down(place, yaw := arm.bearing(place), arm.tilt(place, 0.15))
        assert arm.solve(pose, arm.facing(place, yaw)) is not None


def test_the_links_that_its_driver_publishes_are_the_simulators():
    simulator = Simulator(SO101, load_scene(SO101.scene))
    links = kinematics(SO101).links(np.array(SO101.home), SO101.gripper.stroke)
    theirs = {link[:2]: link[2:] for link in simulator.links()}

    for parent, child, xyz, xyzw in links:
        at, turn = theirs.pop((parent, child))
        assert xyz == pytest.approx(at, abs=1e-4)
        assert abs(np.dot(xyzw, turn)) == pytest.approx(1, abs=1e-4)
    assert theirs == {}


def test_a_mesh_to_slice_must_be_in_the_urdf(robot_file):
    with pytest.raises(InputError, match="did you mean 'moving_jaw_so101_v1"):
        kinematics(load_profile(robot_file("extends: so101\nslices: {moving_jaw_so101.stl: 3}")))
