"""The executor node against a stand-in arm that misbehaves as real drivers do."""

import math
import time

import pytest
from control_msgs.action import FollowJointTrajectory, GripperCommand
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from tests.ros.graphs import PATIENCE, eventually
from tests.stories import PANDA
from tutee import action, msg, srv
from tutee_core.messages import Outcome, Shape, Sighting, Thing, fact
from tutee_core.planning.belief import believe
from tutee_nodes.base import LATEST
from tutee_nodes.clients import Action
from tutee_nodes.convert import time_to_ros, to_ros
from tutee_nodes.graph import NodeSpec

PROFILE = PANDA
SQUARE = (0.485, -0.015, 0.515, -0.015, 0.515, 0.015, 0.485, 0.015)
BLOCK = Thing("o1", "block", "red", Shape(SQUARE, SQUARE, 0, 0.04, 0.04))


class Arm:
    """It jumps to each goal. Its joint states come in reverse order with NaN velocities, and the
    gripper's in a message of their own."""

    def __init__(self, node):
        self.node, self.joints, self.finger = (
            node,
            dict(zip(PROFILE.joints, PROFILE.home, strict=True)),
            0.04,
        )
        self.short, self.arm_ends, self.gap, self.gripper_ends = 0.0, "succeed", 0.03, "succeed"
        self.silent, self.goals, self.cancels = False, [], []
        options = {"callback_group": ReentrantCallbackGroup(), "cancel_callback": self.cancel}
        self.servers = [
            ActionServer(node, FollowJointTrajectory, PROFILE.controller, self.follow, **options),
            ActionServer(node, GripperCommand, PROFILE.gripper.action, self.grip, **options),
        ]
        self.states = node.create_publisher(JointState, "joint_states", 10)
        self.beliefs = node.create_publisher(msg.Belief, "belief", LATEST)
        node.create_timer(0.02, self.publish)
        node.create_service(srv.Observe, "observe", self.observe)
        self.execute = Action(node, action.Execute, "execute")
        node.executor.wake()

    def pick(self):
        eventually(lambda: self.execute.ready() and self.states.get_subscription_count())
        time.sleep(0.5)
        self.beliefs.publish(belief := self.belief())
        goal = action.Execute.Goal(step=to_ros(fact("pick", "o1")), belief=belief.version)
        return self.execute.run(goal, lambda _: None, bool, PATIENCE)

    def belief(self):
        return to_ros(
            believe(Sighting(time.time(), (BLOCK,), 0.0, 0.08), "", time.time_ns(), PROFILE)
        )

    def observe(self, _, response):
        response.outcome, response.belief = to_ros(Outcome()), self.belief()
        return response

    def publish(self):
        arm = dict(reversed(self.joints.items()))
        for part in () if self.silent else (arm, {PROFILE.gripper.joint: self.finger}):
            state = JointState(
                name=list(part), position=list(part.values()), velocity=[math.nan] * len(part)
            )
            state.header = Header(stamp=time_to_ros(time.time()))
            self.states.publish(state)

    def cancel(self, handle):
        self.cancels.append(handle)
        return CancelResponse.ACCEPT

    async def end(self, handle, how):
        if how == "never":
            await Future(executor=self.node.executor)
        getattr(handle, how)()

    async def follow(self, handle):
        self.goals.append(goal := handle.request)
        self.joints = dict(
            zip(goal.trajectory.joint_names, goal.trajectory.points[-1].positions, strict=True)
        )
        self.joints["panda_joint4"] += self.short
        await self.end(handle, self.arm_ends)
        return FollowJointTrajectory.Result(error_string="overheated" * (self.arm_ends == "abort"))

    async def grip(self, handle):
        closing = handle.request.command.position == 0
        self.finger = self.gap / 2 if closing else handle.request.command.position
        await self.end(handle, self.gripper_ends if closing else "succeed")
        return GripperCommand.Result()


@pytest.fixture
def arm(graph):
    return Arm(
        graph(NodeSpec("executor"), executor={"speed": 1.0, "confirm": False, "silence": 5.0}).node
    )


def test_joint_states_are_matched_by_name_and_merged(arm):
    result = arm.pick()

    assert (result.outcome.status, result.held) == ("done", "o1")
    assert arm.goals[0].trajectory.points[0].positions == pytest.approx(PROFILE.home, abs=0.001)
    for goal in arm.goals:
        assert len(goal.goal_tolerance) == len(goal.path_tolerance) == 7
        assert goal.goal_time_tolerance.sec > 0
        assert not any(goal.trajectory.points[-1].velocities)


@pytest.mark.parametrize(
    ("ends", "code", "cause"),
    [
        ("succeed", "controller", "reported success"),
        ("abort", "controller", "overheated"),
        ("never", "timeout", "did not answer"),
    ],
)
def test_an_arm_that_falls_short_has_failed_whatever_its_controller_says(arm, ends, code, cause):
    arm.short, arm.arm_ends = 0.3, ends
    outcome = arm.pick().outcome

    assert (outcome.status, outcome.code, len(arm.goals)) == ("failed", code, 1)
    assert cause in outcome.reason
    assert "panda_joint4 is 0.30 rad from its goal" in outcome.reason
    assert len(arm.cancels) == (ends == "never")


@pytest.mark.parametrize(
    ("ends", "gap", "held", "code"),
    [
        ("abort", 0.03, "o1", ""),
        ("succeed", 0.0, "", "missed"),
        ("never", 0.03, "o1", ""),
        ("never", 0.0, "", "missed"),
    ],
)
def test_a_grasp_is_judged_by_the_measured_gap(arm, ends, gap, held, code):
    arm.gripper_ends, arm.gap = ends, gap
    result = arm.pick()

    assert (result.held, result.outcome.code) == (held, code)


def test_nothing_moves_without_joint_states(arm):
    arm.silent = True

    assert "joint_states" in arm.pick().outcome.reason
    assert arm.goals == []
