"""Each shipped profile, through the executor node, against a stand-in for its maker's drivers."""

import numpy as np
import pytest
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from control_msgs.msg import JointTolerance
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from tests.ros.cells import Drivers, running_cell
from tests.ros.graphs import PATIENCE
from tests.ros.makers import MAKERS
from tutee_core.robots.profile import shipped
from tutee_nodes.clients import Action


@pytest.mark.parametrize("robot", sorted(shipped().keys() - {"so101", "mobile"}))  # Tested apart.
def test_it_picks_a_block_up_and_puts_it_down(robot):
    with running_cell(robot) as cell:
        picked = cell.do("pick", "o1")
        assert (picked.outcome.reason, picked.held) == ("", "o1")
        assert cell.block[2] > 0.2
        assert cell.gripper.gap == pytest.approx(0.03, abs=0.001)

        placed = cell.do("place", "o1", "table")
        assert (placed.outcome.reason, placed.held) == ("", "")
        assert cell.block == pytest.approx([*placed.placed_at, 0.02], abs=0.006)
        assert cell.arm.refusals == cell.gripper.refusals == []


def error_of(client, goal):
    sent = client.send(goal)
    assert sent.done.wait(PATIENCE)
    return sent.error


def test_the_stand_in_arm_refuses_what_a_real_one_does(graph):
    maker, node = MAKERS["xarm"], graph().node
    arm, client = Drivers(node, maker).arm, Action(node, FollowJointTrajectory, maker.controller)

    def goal(names=arm.names, turn=0.5, times=(1, 2), velocity=0.0):
        positions = (arm.positions + turn * np.eye(6)[0])[: len(names)].tolist()
        points = [
            JointTrajectoryPoint(
                positions=positions,
                velocities=[velocity] * len(names),
                time_from_start=Duration(sec=time),
            )
            for time in times
        ]
        path = JointTrajectory(joint_names=names, points=points)
        return FollowJointTrajectory.Goal(trajectory=path)

    faulty = {
        "partial joints": goal(arm.names[:5]),
        "unknown joint": goal([*arm.names[:5], "joint7"]),
        "missing positions": goal(times=()),
        "final velocity": goal(velocity=0.01),
        "times": goal(times=(2, 2)),
        "range": goal(turn=3.2, times=(5, 6)),
        "speed": goal(turn=3.0),
        "start time": goal(),
    }
    faulty["speed"].trajectory.points[0].time_from_start = Duration(nanosec=500_000_000)
    faulty["start time"].trajectory.header.stamp.sec = 1
    assert {error_of(client, bad) for bad in faulty.values()} == {"it rejected the goal"}
    assert arm.refusals == list(faulty)

    tight = goal()
    tight.path_tolerance = [JointTolerance(name="joint1", position=0.01)]
    assert error_of(client, tight) == "joint1 left its path"
    assert error_of(client, goal()) == ""


def test_the_stand_in_grippers_refuse_what_the_real_ones_do(graph):
    kinova, franka = (Drivers(graph().node, MAKERS[name]) for name in ("gen3", "fr3"))
    parallel = Action(kinova.node, ParallelGripperCommand, kinova.maker.gripper)
    for positions, error in ([], True), ([0.1, 0.1], True), ([0.1], False):
        goal = ParallelGripperCommand.Goal(command=JointState(position=positions))
        assert bool(error_of(parallel, goal)) == error

    hand, goal = Action(franka.node, GripperCommand, franka.maker.gripper), GripperCommand.Goal()
    for goal.command.position, gap in (0.04, 0.0798), (0.02, 0.0):
        assert error_of(hand, goal)
        assert franka.gripper.gap == gap
