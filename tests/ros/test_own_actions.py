"""A profile's own actions, served by a real ROS service and a real ROS action."""

import re

import pytest
from control_msgs.action import FollowJointTrajectory
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import CameraInfo
from std_srvs.srv import SetBool

from tests.ros.cells import running_cell
from tests.ros.graphs import eventually
from tests.ros.servers import Server
from tutee_nodes.filling import filled
from tutee_nodes.graph import NodeSpec

PROFILE = """
extends: xarm
actions:
  light:
    says: switching the lamp on
    server: lamp/switch
    type: std_srvs/srv/SetBool
    request: {data: true}
    timeout: 3
  point:
    parameters: {X: thing}
    says: pointing the laser at the {X}
    server: laser/aim
    type: control_msgs/action/FollowJointTrajectory
    request:
      trajectory:
        header: {frame_id: "the {X.name}"}
        points: [{positions: ["{X.x}", "{X.y}", 1]}]
    timeout: 3
"""


class Lamp:
    def __init__(self, node):
        self.node, self.requests, self.answer = node, [], None
        group = ReentrantCallbackGroup()
        node.create_service(SetBool, "lamp/switch", self._switch, callback_group=group)

    async def _switch(self, request, _):
        self.requests.append(request.data)
        return self.answer or await Future(executor=self.node.executor)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    def serve(node):
        servers.extend((Lamp(node), Server(node, FollowJointTrajectory, "laser/aim")))

    (file := tmp_path_factory.mktemp("cell") / "robot.yaml").write_text(PROFILE)
    servers = []
    with running_cell("xarm", serve, robot=str(file)) as cell:
        cell.lamp, cell.laser = servers
        cell.servers.append(cell.laser)
        yield cell


@pytest.fixture
def cell(shared):
    shared.reset()
    return shared


def aiming(cell):
    result = cell.start("point", "o1")
    eventually(lambda: cell.laser.goals or result.done())
    return result


def test_a_service_says_whether_it_worked(cell):
    cell.lamp.answer = SetBool.Response(success=True)
    assert cell.do("light").outcome.status == "done"
    assert cell.lamp.requests[-1] is True
    assert [event.text for event in cell.events] == ["switching the lamp on"] * 2

    cell.lamp.answer = SetBool.Response(success=False, message="the bulb is gone")
    assert cell.do("light").outcome.reason == "the server for light failed: the bulb is gone"


def test_a_service_that_never_answers_times_out_and_sets_the_latch(cell):
    cell.lamp.answer, cell.pace = None, 2.0

    assert cell.do("light").outcome.reason == "the server for light did not answer in 3 s"
    assert cell.do("light").outcome.code == "latched"


def test_an_action_gets_the_object_and_may_fail(cell):
    result = aiming(cell)
    path = cell.laser.goals[0].trajectory
    assert path.header.frame_id == "the red block"
    assert path.points[0].positions == pytest.approx([0.5, 0.1, 1.0])
    cell.laser.end("succeed")
    assert result.result().outcome.status == "done"

    cell.laser.reset()
    result = aiming(cell)
    cell.laser.end("abort", error_string="the shutter is closed")
    assert result.result().outcome.reason == "the server for point failed: the shutter is closed"


def test_an_action_is_cancelled_by_a_stop_and_by_its_timeout(cell):
    result = aiming(cell)
    cell.stop()
    assert (result.result().outcome.code, cell.laser.cancels) == ("halted", 1)

    cell.resume()
    cell.pace = 1.0
    assert (cell.do("point", "o1").outcome.code, cell.laser.cancels) == ("timeout", 2)
    cell.reports("ready")


def test_a_request_that_does_not_fit_ends_the_node_as_it_starts(graph, robot_file, capfd):
    robot = robot_file(PROFILE.replace("{data: true}", "{date: true}"))
    processes = graph(NodeSpec("executor"), executor={"robot": robot}).processes

    assert eventually(processes.ended) == {"executor": 2}
    assert (
        "the action 'light' does not fit std_srvs/srv/SetBool: it has no field 'date';"
        " did you mean 'data'?" in capfd.readouterr().err
    )
    processes.children.clear()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"width": 0.5}, "'width' is of the type uint32"),
        ({"width": -1}, "'width' is of the type uint32"),
        ({"k": [1, 2]}, "'k' is of the type double[9]"),
        ({"d": ["near"]}, "'d' is of the type double"),
        ({"d": 1.0}, "'d' is of the type sequence<double>"),
        ({"header": "map"}, "'header' is of the type std_msgs/Header"),
        ({"roi": {"do_rectify": "yes"}}, "'do_rectify' is of the type boolean"),
    ],
)
def test_a_value_that_does_not_fit_its_field_is_named(fields, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        filled(CameraInfo(), fields)
