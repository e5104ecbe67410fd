"""The whole graph with an arm on a base, which is driven by `cmd_vel` or by Nav2."""

import math
from contextlib import ExitStack, closing

import pytest
from geometry_msgs.msg import Twist, TwistStamped

from tests.gazebos import needs_gazebo
from tests.ros.bases import DRIVE, Drive, Localiser, Nav2
from tests.ros.graphs import NAMESPACES, Graph, eventually
from tests.ros.test_run import Run
from tests.rovers import SHIPPED, WALL
from tutee_nodes.graph import SIM_GRAPH
from tutee_nodes.runner.processes import for_nodes


class Flat(Graph):
    def __init__(self, folder):
        profile = folder / "robot.yaml"
        profile.write_text(f"extends: mobile\nbase: {{cmd_vel: {DRIVE}, map_frame: map}}")
        parameters = for_nodes(SIM_GRAPH, robot=str(profile), fast=True, home=str(folder))
        parameters["simulator"]["robot"] = "mobile"
        super().__init__(SIM_GRAPH, next(NAMESPACES), parameters)
        self.drive, self.localiser = Drive(self.node), Localiser(self.node, SHIPPED)
        self.reply()

    def says(self, line):
        self.link.tell(line)
        return self.reply()

    def with_nav2(self):
        """The executor's client has found it once it has two-way contact with the server."""
        self.drive.take(Twist)
        nav2 = Nav2(self.node, SHIPPED, self.localiser, self.drive)
        eventually(lambda: self.node.count_subscribers("navigate_to_pose/_action/status"))
        return closing(nav2)


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    with closing(Flat(tmp_path_factory.mktemp("base"))) as flat:
        yield flat


def test_with_no_base_it_says_so(robot):
    robot.drive.take(None)
    reply = robot.says("move forward 30 cm")

    assert (reply.code, reply.actions) == ("controller", [])
    assert "no base is listening" in reply.text
    assert f"/{DRIVE}" in reply.text


@pytest.mark.parametrize("kind", [TwistStamped, Twist])
def test_a_base_of_either_kind_moves_and_then_stops(robot, kind):
    robot.drive.take(kind)
    start = robot.localiser.pose
    reply = robot.says("move back 30 cm")

    assert reply.status == "done", reply.text
    eventually(lambda: getattr(last := robot.drive.commands[-1], "twist", last) == Twist())
    eventually(lambda: robot.localiser.speed < 0.01)
    assert start.inward(robot.localiser.pose.at) == pytest.approx((-0.3, 0), abs=0.05)
    if kind is TwistStamped:  # A drive controller drops a command that looks old.
        stamps = [(c.header.stamp.sec, c.header.stamp.nanosec) for c in robot.drive.commands]
        assert stamps == sorted(stamps)
        assert (0, 0) < stamps[0] < stamps[-1]


def test_nav2_gives_its_reason_is_cancelled_by_a_stop_and_takes_it_to_the_next_room(robot):
    with robot.with_nav2() as nav2:
        assert robot.says("look around").status == "done"
        nav2.complaint = "Failed to create plan"
        reply = robot.says("go to the other room")
        assert reply.status == "failed"
        assert "Failed to create plan" in reply.text

        nav2.reset()
        robot.link.tell("go to the other room")
        eventually(lambda: nav2.handle and robot.localiser.speed > 0.2)
        assert robot.says("stop").status == "stopped"
        robot.reply()  # The stop has a turn of its own.
        assert (nav2.cancels, nav2.handle) == (1, None)
        eventually(lambda: robot.localiser.speed < 0.01)

        reply = robot.says("go to the second room")
        assert reply.status == "done", reply.text
    assert robot.localiser.pose.x > WALL
    assert "collisions" not in robot.link.truth()


def is_handed_over(truth):
    apart = math.dist(truth["objects"]["can"], truth["objects"]["you"])
    return apart < 0.2 and not truth["held"] and "collisions" not in truth


@pytest.mark.slow_robot
def test_it_fetches_the_can_with_nav2(tmp_path):
    with closing(Flat(tmp_path)) as robot, robot.with_nav2() as nav2:
        reply = robot.says("bring me the can")

        assert reply.status == "done", reply.text
        assert is_handed_over(robot.link.truth())
        goals = [goal.pose.pose.position.x for goal in nav2.goals]
        assert max(goals) > WALL > goals[-1]


@pytest.mark.slow_robot
@needs_gazebo
def test_it_fetches_the_can_in_gazebo(tmp_path):
    with ExitStack() as stack:
        flags = "--world", "gazebo", "--robot", "mobile", "--fast"
        robot = Run(stack, "--home", str(tmp_path), *flags)
        assert robot.until("waiting")[-2]["objects"]["can"][0] > WALL
        robot.type("bring me the can")
        *events, truth, _ = robot.until("waiting")

    assert [event["status"] for event in events if event["event"] == "result"] == ["done"], events
    assert is_handed_over(truth)
