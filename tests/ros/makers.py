"""Five robots as their makers' ROS 2 packages name and describe them. Nothing is from a profile.

The sources are franka_description, franka_ros2, xarm_ros2, ros2_kortex, ros2_robotiq_gripper, and
Universal Robots' description and driver. The Panda's names are those of MoveIt's demo.
"""

from dataclasses import dataclass
from math import inf, pi, tau
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

UP, DOWN = (pi / 2, 0, 0), (-pi / 2, 0, 0)
FLAT = (0, 0, 0)


class Joint(NamedTuple):
    """It turns about its z. Infinite limits make it continuous."""

    name: str
    xyz: tuple
    rpy: tuple
    low: float
    high: float
    speed: float
    start: float


class Hand(NamedTuple):
    link: str
    joint: str
    open: float
    closed: float
    stroke: float
    pads: float
    """How far the middle of the finger pads is along the link's z."""
    across: tuple
    """The direction of the stroke."""


@dataclass(frozen=True)
class Maker:
    base: str
    joints: tuple
    flange: tuple
    """The xyz and rpy of the hand's link, from the last joint."""
    hand: Hand
    controller: str
    gripper: str
    server: str
    """Whose gripper server it is. See hands.py."""
    arm_topic: str = "joint_states"
    hand_topic: str = "joint_states"
    pendant: bool = False

    def pads(self, positions):
        """The point between the finger pads, the way the fingers point, and their stroke's."""
        at, turn = np.zeros(3), Rotation.identity()
        for (xyz, rpy), angle in zip(
            (*((joint.xyz, joint.rpy) for joint in self.joints), self.flange),
            (*positions, 0),
            strict=True,
        ):
            at = at + turn.apply(xyz)
            turn = turn * Rotation.from_euler("xyz", rpy) * Rotation.from_rotvec((0, 0, angle))
        along = turn.apply((0, 0, 1))
        return at + self.hand.pads * along, along, turn.apply(self.hand.across)

    def urdf(self):
        """A ball at each joint, a block for the palm, and two sliding pads."""
        ball, hand = '<sphere radius="0.035"/>', self.hand
        parts, parent = ['<link name="world"/>', _link(self.base, ball)], self.base
        parts.append(_joint("bolts", "fixed", "world", self.base))
        for name, xyz, rpy, low, high, speed, _ in self.joints:
            ends = "" if high == inf else f'lower="{low}" upper="{high}"'
            rest = f'<axis xyz="0 0 1"/><limit {ends} velocity="{speed}" effort="30"/>'
            kind, child = "revolute" if ends else "continuous", f"after_{name}"
            parts += [_link(child, ball), _joint(name, kind, parent, child, xyz, rpy, rest)]
            parent = child
        parts.append(_link(hand.link, '<box size="0.07 0.07 0.06"/>', (0, 0, 0.03)))
        parts.append(_joint("flange", "fixed", parent, hand.link, *self.flange))
        # The driven joint moves nothing itself, so that one shape serves slides and linkages.
        limit = '<limit lower="-1" upper="1" velocity="1" effort="30"/>'
        parts.append('<link name="motor"/>')
        parts.append(_joint(hand.joint, "revolute", hand.link, "motor", rest=limit))
        gearing = hand.stroke / 2 / (hand.open - hand.closed)
        for name, side in (("left_pad", 1), ("right_pad", -1)):
            out = side * np.array(hand.across)
            rest = (
                f'<axis xyz="{_text(out)}"/>{limit}<mimic joint="{hand.joint}"'
                f' multiplier="{gearing}" offset="{-gearing * hand.closed}"/>'
            )
            parts.append(_link(name, '<box size="0.016 0.016 0.018"/>', 0.008 * out))
            parts.append(_joint(name, "prismatic", hand.link, name, (0, 0, hand.pads), rest=rest))
        return f'<robot name="stand_in">{"".join(parts)}</robot>'


def _text(values):
    return " ".join(map(str, values))


def _link(name, shape, xyz=FLAT):
    solid = f'<origin xyz="{_text(xyz)}"/><geometry>{shape}</geometry>'
    return f'<link name="{name}"><collision>{solid}</collision></link>'


def _joint(name, kind, parent, child, xyz=FLAT, rpy=FLAT, rest=""):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{_text(xyz)}" rpy="{_text(rpy)}"/>{rest}</joint>'
    )


def _franka(name, limits, **names):
    places = (
        ((0, 0, 0.333), FLAT),
        (FLAT, DOWN),
        ((0, -0.316, 0), UP),
        ((0.0825, 0, 0), UP),
        ((-0.0825, 0.384, 0), DOWN),
        (FLAT, UP),
        ((0.088, 0, 0), UP),
    )
    ready = (0, -pi / 4, 0, -3 * pi / 4, 0, pi / 2, pi / 4)
    joints = (Joint(f"{name}_joint{i + 1}", *places[i], *limits[i], ready[i]) for i in range(7))
    hand = Hand(f"{name}_hand", f"{name}_finger_joint1", 0.04, 0.0, 0.08, 0.1034, (0, 1, 0))
    return Maker(f"{name}_link0", tuple(joints), ((0, 0, 0.107), (0, 0, -pi / 4)), hand, **names)


ROBOTIQ = Hand(
    "robotiq_85_base_link", "robotiq_85_left_knuckle_joint", 0.0, 0.7929, 0.085, 0.15, (1, 0, 0)
)

MAKERS = {
    "panda": _franka(
        "panda",
        (
            (-2.8973, 2.8973, 2.175),
            (-1.7628, 1.7628, 2.175),
            (-2.8973, 2.8973, 2.175),
            (-3.0718, -0.0698, 2.175),
            (-2.8973, 2.8973, 2.61),
            (-0.0175, 3.7525, 2.61),
            (-2.8973, 2.8973, 2.61),
        ),
        controller="panda_arm_controller/follow_joint_trajectory",
        gripper="panda_hand_controller/gripper_cmd",
        server="stock",
    ),
    "fr3": _franka(
        "fr3",
        (
            (-2.7437, 2.7437, 2.62),
            (-1.7837, 1.7837, 2.62),
            (-2.9007, 2.9007, 2.62),
            (-3.0421, -0.1518, 2.62),
            (-2.8065, 2.8065, 5.26),
            (0.5445, 4.5169, 4.18),
            (-3.0159, 3.0159, 5.26),
        ),
        controller="fr3_arm_controller/follow_joint_trajectory",
        gripper="franka_gripper/gripper_action",
        server="franka",
        arm_topic="franka/joint_states",
        hand_topic="franka_gripper/joint_states",
    ),
    "ur5e": Maker(
        "base_link",
        (
            Joint("shoulder_pan_joint", (0, 0, 0.1625), (0, 0, pi), -tau, tau, pi, 0),
            Joint("shoulder_lift_joint", FLAT, UP, -tau, tau, pi, -1.57),
            Joint("elbow_joint", (-0.425, 0, 0), FLAT, -pi, pi, pi, 1.57),
            Joint("wrist_1_joint", (-0.3922, 0, 0.1333), FLAT, -tau, tau, pi, -1.57),
            Joint("wrist_2_joint", (0, -0.0997, 0), UP, -tau, tau, pi, -1.57),
            Joint("wrist_3_joint", (0, 0.0996, 0), DOWN, -tau, tau, pi, 0),
        ),
        ((0, 0, 0.011), FLAT),
        ROBOTIQ,
        controller="scaled_joint_trajectory_controller/follow_joint_trajectory",
        gripper="robotiq_gripper_controller/gripper_cmd",
        server="robotiq",
        pendant=True,
    ),
    "xarm": Maker(
        "link_base",
        (
            Joint("joint1", (0, 0, 0.267), FLAT, -3.11, 3.11, 3.14, 0),
            Joint("joint2", FLAT, DOWN, -2.059, 2.0944, 3.14, -0.5),
            Joint("joint3", (0.0535, -0.2845, 0), FLAT, -3.11, 0.19198, 3.14, -0.6),
            Joint("joint4", (0.0775, 0.3425, 0), DOWN, -3.11, 3.11, 3.14, 0),
            Joint("joint5", FLAT, UP, -1.69297, 3.11, 3.14, 1.1),
            Joint("joint6", (0.076, 0.097, 0), DOWN, -3.11, 3.11, 3.14, 0),
        ),
        (FLAT, FLAT),
        Hand("xarm_gripper_base_link", "drive_joint", 0.0, 0.85, 0.085, 0.16, (0, 1, 0)),
        controller="xarm6_traj_controller/follow_joint_trajectory",
        gripper="xarm_gripper/gripper_action",
        server="xarm",
        arm_topic="xarm/joint_states",
        hand_topic="xarm/joint_states",
    ),
    # It starts in Kinova's Home, where joint_3 reads now pi and now minus pi.
    "gen3": Maker(
        "base_link",
        (
            Joint("joint_1", (0, 0, 0.15643), (pi, 0, 0), -inf, inf, 1.3963, 0),
            Joint("joint_2", (0, 0.005375, -0.12838), UP, -2.24, 2.24, 1.3963, 0.26),
            Joint("joint_3", (0, -0.21038, -0.006375), DOWN, -inf, inf, 1.3963, -3.14),
            Joint("joint_4", (0, 0.006375, -0.21038), UP, -2.57, 2.57, 1.3963, -2.27),
            Joint("joint_5", (0, -0.20843, -0.006375), DOWN, -inf, inf, 1.2218, 0),
            Joint("joint_6", (0, 0.000175, -0.10593), UP, -2.09, 2.09, 1.2218, 0.96),
            Joint("joint_7", (0, -0.10593, -0.000175), DOWN, -inf, inf, 1.2218, 1.57),
        ),
        ((0, 0, -0.061525), (pi, 0, 0)),
        ROBOTIQ._replace(closed=0.8),
        controller="joint_trajectory_controller/follow_joint_trajectory",
        gripper="robotiq_gripper_controller/gripper_cmd",
        server="parallel",
    ),
}
