"""Nodes that are killed or frozen, in graphs of real processes."""

import re
import shutil
import signal
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue

import psutil
import pytest
from action_msgs.srv import CancelGoal
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Twist
from rclpy.node import Node
from std_srvs import srv

from tests.ros.cells import running_cell
from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_launch import launched
from tests.ros.test_run import Run, gone
from tutee import msg
from tutee_nodes.base import HEARTBEAT
from tutee_nodes.clients import MemoryClient
from tutee_nodes.graph import NodeSpec
from tutee_nodes.notices import follow_notices


def node_of(pid, name):
    def is_it(child):
        return child.status() != "zombie" and name in re.findall(r"\w+", str(child.cmdline()[3:5]))

    return next(filter(is_it, psutil.Process(pid).children()))


def of_kind(events, kind, field):
    return [event[field] for event in events if event["event"] == kind]


def healthy(node, *names):
    reports, wanted = SimpleQueue(), {f"tutee: node {name}" for name in names}
    node.create_subscription(DiagnosticArray, "diagnostics", reports.put, 10)
    node.executor.wake()

    def well():
        statuses = reports.get(timeout=PATIENCE).status
        return wanted <= {one.name for one in statuses if one.level == DiagnosticStatus.OK}

    return eventually(well)


def test_a_run_outlives_its_nodes_but_not_its_world(tmp_path):
    def strike(name, how):
        node_of(robot.process.pid, name).send_signal(how)

    with ExitStack() as stack:
        robot = Run(stack, "--world", "home", "--home", str(tmp_path))
        robot.type("to freshen up, open the drawer")
        robot.until("result")
        robot.until("waiting")

        robot.type("put the apple on the desk")
        robot.type("switch on the lamp")
        robot.until("action")
        strike("decision", signal.SIGKILL)
        events = robot.until("waiting")
        assert of_kind(events, "notice", "code") == ["died", "back"]
        assert of_kind(events, "result", "reason") == ["the decision node stopped working"]
        assert 'I have dropped "switch on the lamp".' in of_kind(events, "said", "text")

        for name in ("dialogue", "intake"):  # With a line on its way.
            strike(name, signal.SIGSTOP)
            robot.type("switch on the lamp")
            events = robot.until("waiting")
            assert of_kind(events, "notice", "code") == ["froze", "back"]
            assert f"The {name} node froze" in of_kind(events, "notice", "text")[0]
            if not of_kind(events, "action", "name"):  # Or the notice came first, and it waited.
                assert of_kind(events, "result", "code") == ["stale"]
            else:
                assert events[1]["code"] == "back"

        strike("watchdog", signal.SIGSTOP)
        assert robot.until("notice")[-1]["node"] == "watchdog"
        robot.type("freshen up")
        events = robot.until("result")
        assert (events[0]["code"], events[-1]["status"]) == ("back", "done")

        nodes = robot.nodes()
        strike("apartment", signal.SIGKILL)
        assert robot.process.wait(PATIENCE) == 1
        assert gone(nodes)
        assert "the apartment node was killed by SIGKILL" in robot.process.stderr.read()


def test_the_watchdog_halts_the_arm_and_the_next_executor_has_the_grasp_and_the_latch():
    def lose_the_executor():
        cell.processes.children["executor"].kill()
        assert notices.get(timeout=PATIENCE).code == "died"
        eventually(lambda: not cell.arm.handle)
        eventually(lambda: cell.processes.keep_alive() or not notices.empty())
        assert notices.get().code == "back"

    with running_cell("ur5e", watched=True, speed=0.1, silence=60.0) as cell:
        follow_notices(cell.node, (notices := SimpleQueue()).put)
        assert healthy(cell.node, "executor", "memory", "watchdog")
        assert cell.do("pick", "o1").held == "o1"
        motion = cell.set_off("place", "o1", "table")
        cell.pace, legs = 0.01, len(cell.arm.goals)
        lose_the_executor()
        assert cell.arm.cancels >= 1
        assert (len(cell.arm.goals), cell.gripper.cancels, cell.gripper.pressing) == (legs, 0, True)
        assert "the executor node stopped working" in str(motion.exception())

        cell.pace, cell.hurry = 0.5, True
        assert cell.stop().success
        lose_the_executor()
        cell.reports("I was halted through the stop service")
        assert cell.resume().success
        result = cell.do("place", "o1", "table")
        assert (result.outcome.reason, result.held, cell.gripper.pressing) == ("", "", False)


def test_a_node_is_not_back_until_it_has_reached_the_others(graph):
    robot, news = graph(NodeSpec("memory"), NodeSpec("watchdog")), SimpleQueue()
    other = Node("other", namespace=robot.node.get_namespace(), context=robot.node.context)
    other.create_service(srv.Empty, "~/_greet", lambda _, done: news.put("greeted") or done)
    robot.node.executor.add_node(other)
    robot.processes.own_nodes.append("other")
    follow_notices(robot.node, lambda notice: news.put(notice.code))
    assert healthy(robot.node, "memory")

    robot.processes.children["memory"].kill()
    assert news.get(timeout=PATIENCE) == "died"
    eventually(robot.processes.ended)
    robot.processes.keep_alive()

    assert set(iter(lambda: news.get(timeout=PATIENCE), "back")) == {"greeted"}
    assert MemoryClient(robot.node).read_tasks().routines == ()


@pytest.mark.slow_robot
@pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 on PATH")
def test_a_launch_starts_a_node_again_and_gives_up_on_a_crash_loop(graph, tmp_path):
    user = graph(namespace="/again")
    follow_notices(user.node, (notices := SimpleQueue()).put)
    with launched(
        tmp_path, "tutee", "home.launch.py", "namespace:=again", f"home:={tmp_path}"
    ) as launch:
        user.reply()
        assert healthy(user.node, "memory")
        node_of(launch.pid, "memory").suspend()
        assert [notices.get(timeout=PATIENCE).code for _ in range(2)] == ["froze", "back"]
        user.link.tell("switch on the lamp")
        assert user.reply().status == "done"

        def has_given_up():
            with suppress(StopIteration, psutil.Error):
                node_of(launch.pid, "memory").kill()
            return launch.poll() is not None

        eventually(has_given_up)
        assert "It has ended 5 times in a row" in launch.communicate()[0]


def test_the_watchdog_stops_a_base_and_nav2_when_the_executor_goes_silent(graph):
    node = graph(NodeSpec("watchdog"), watchdog={"robot": "mobile"}).node
    speeds, cancels = SimpleQueue(), SimpleQueue()
    node.create_subscription(Twist, "cmd_vel", speeds.put, 10)
    node.create_service(
        CancelGoal, "navigate_to_pose/_action/cancel_goal", lambda _, done: cancels.put(1) or done
    )
    beats = node.create_publisher(msg.Heartbeat, "heartbeat", HEARTBEAT)
    assert healthy(node, "watchdog")
    assert speeds.empty() and cancels.empty()

    def fall_silent():
        beats.publish(msg.Heartbeat(node="executor"))
        with suppress(Empty):
            return [speeds.get(timeout=3), cancels.get(timeout=3)]

    assert eventually(fall_silent)[0] == Twist()
