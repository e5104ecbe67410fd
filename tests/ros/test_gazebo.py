"""The whole graph in Gazebo."""

import math
import os
import shutil
import signal
from contextlib import ExitStack

import psutil
import pytest

from tests.gazebos import WORLDS, needs_gazebo
from tests.ros.graphs import PATIENCE
from tests.ros.test_launch import launched
from tests.ros.test_run import Run, gone, piped
from tutee_nodes.graph import GAZEBO_GRAPH

needs_ros2 = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 on PATH")


@pytest.fixture
def run(tmp_path):
    with ExitStack() as stack:
        yield lambda *more: Run(stack, "--home", str(tmp_path), "--world", "gazebo", *more)


@needs_gazebo
def test_it_picks_from_a_lower_bench_in_a_world_of_ones_own_and_ctrl_c_leaves_nothing(run):
    world, profile = str(WORLDS / "workshop.sdf"), str(WORLDS / "on_a_pedestal.yaml")
    robot = run("--fast", "--sdf", world, "--robot", profile)
    before = robot.until("waiting")[-2]["objects"]
    robot.type("pick up the green block")
    *events, truth, _ = robot.until("waiting")

    assert [event["status"] for event in events if event["event"] == "result"] == ["done"]
    assert truth["held"] == "green_cube"
    assert truth["objects"]["green_cube"][2] > before["green_cube"][2] + 0.1
    assert truth["objects"]["blue_cube"] == pytest.approx(before["blue_cube"], abs=0.002)

    nodes = robot.nodes()
    assert {link.laddr.ip for node in nodes for link in node.net_connections("tcp")} == {
        "127.0.0.1"
    }
    os.killpg(robot.process.pid, signal.SIGINT)
    assert robot.process.wait(PATIENCE) == 130
    assert gone(nodes)
    assert [line for line in robot.process.stderr if "Still waiting" not in line] == []


@needs_gazebo
def test_gazebo_does_not_outlive_a_node_that_is_killed(graph):
    user = graph(GAZEBO_GRAPH[-1])
    assert "red" in user.link.truth()["objects"]
    node = user.processes.children.pop("gazebo")
    children = psutil.Process(node.pid).children(recursive=True)

    node.kill()
    node.wait()
    assert children
    assert gone(children)


def test_a_missing_world_is_named_before_anything_is_fetched_or_started(tmp_path):
    done = piped(tmp_path, b"", "--world", "gazebo", "--sdf", "/no/such.sdf")

    assert done.returncode == 2
    assert done.stderr == b"tutee: the world file /no/such.sdf does not exist\n"


@needs_gazebo
@needs_ros2
def test_the_launch_file_puts_a_block_in_the_bowl(graph, tmp_path):
    user = graph(namespace="/cell")
    arguments = "namespace:=cell", "window:=false", "fast:=true", f"home:={tmp_path}"
    with launched(tmp_path, "tutee", "gazebo.launch.py", *arguments):
        user.reply()
        user.link.tell("put the red block in the bowl")
        assert user.reply().status == "done"
        centres, held = user.link.truth().values()
        assert (centres["red"], held) == (pytest.approx(centres["bowl"], abs=0.05), None)


@needs_gazebo
@needs_ros2
def test_the_robots_launch_file_attaches_to_a_simulation_that_is_running(graph, tmp_path):
    user = graph(GAZEBO_GRAPH[-1], namespace="/")
    assert user.link.truth()["held"] is None
    arguments = "use_sim_time:=true", "speed:=1", f"home:={tmp_path}"
    with launched(tmp_path, "tutee", "robot.launch.py", *arguments):
        user.reply()
        user.link.tell("pick up the red block")
        assert user.reply().waits_for == "confirmation"
        user.link.tell("yes")
        reply = user.reply()
        assert reply.status == "done", reply.text
    assert user.link.truth()["held"] == "red"


@needs_gazebo
@pytest.mark.slow_robot
def test_a_task_taught_in_mujoco_runs_in_gazebo(run, tmp_path):
    with ExitStack() as stack:
        pupil = Run(stack, "--home", str(tmp_path), "--fast")
        for line in ("stow the red block", "put it in the bowl", "that's all"):
            pupil.until("waiting")
            pupil.type(line)
        assert pupil.until("waiting")[-1]["for"] == "command"

    robot = run("--fast")
    robot.until("waiting")
    robot.type("stow the yellow block")
    *events, truth, _ = robot.until("waiting")
    assert [event["status"] for event in events if event["event"] == "result"] == ["done"]
    assert math.dist(truth["objects"]["yellow"][:2], truth["objects"]["bowl"][:2]) < 0.07
