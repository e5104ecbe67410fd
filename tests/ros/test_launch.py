"""The launch file under the real `ros2` command."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from tests.ros.graphs import PATIENCE
from tests.ros.test_run import gone
from tutee_nodes.graph import SIM_GRAPH

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 on PATH")

INCLUDER = """
from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource


def generate_launch_description():
    file = get_package_share_directory("tutee") + "/launch/sim.launch.py"
    source, arguments = PythonLaunchDescriptionSource(file), {arguments!r}.items()
    return LaunchDescription([IncludeLaunchDescription(source, launch_arguments=arguments)])
"""


@contextmanager
def launched(tmp_path, *arguments, shell=()):
    environment = os.environ | {"ROS_LOG_DIR": str(tmp_path / "log")}
    with subprocess.Popen(
        [*shell, "ros2", "launch", *arguments],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as launch:
        try:
            yield launch
        finally:
            if launch.poll() is None:
                nodes = psutil.Process(launch.pid).children(recursive=True)
                os.killpg(launch.pid, signal.SIGINT)
                output = launch.communicate(timeout=PATIENCE)[0]
                assert "Traceback" not in output, output
                assert gone(nodes)


def publish(topic, text):
    command = ["ros2", "topic", "pub", "--once", topic, "std_msgs/msg/String", f"data: {text}"]
    subprocess.run(command, check=True, timeout=PATIENCE)


def test_a_published_command_moves_the_arm(graph, tmp_path):
    user = graph(namespace="/")
    with launched(
        tmp_path, "tutee", "sim.launch.py", "window:=false", "fast:=true", f"home:={tmp_path}"
    ):
        user.reply()
        assert {node.name for node in SIM_GRAPH} <= set(user.node.get_node_names())
        publish("/command", "pick up the red block")
        assert user.reply().status == "done"
        assert user.link.truth()["held"] == "red"


def test_it_can_be_included_with_a_namespace_a_scene_and_parameters(graph, tmp_path):
    (scene := tmp_path / "my: scene.yaml").write_text(
        "objects: [{name: b, kind: ball, color: blue, at: [0.5, 0]}]"
    )
    (parameters := tmp_path / "parameters.yaml").write_text(
        "/**/intake: {ros__parameters: {max_length: 20}}"
    )
    arguments = {
        "namespace": "cell",
        "scene": str(scene),
        "params_file": str(parameters),
        "home": str(tmp_path),
        "window": "false",
    }
    (includer := tmp_path / "cell.launch.py").write_text(INCLUDER.format(arguments=arguments))
    user = graph(namespace="/cell")

    with launched(tmp_path, str(includer)):
        user.reply()
        publish("/cell/command", "what do you see")
        assert user.reply().text == "I see a blue ball."
        user.link.tell("a line of more than twenty characters")
        assert "my limit is 20" in user.reply().text


@pytest.mark.parametrize("argument", ["scene", "params_file"])
def test_a_missing_file_ends_the_launch_with_its_name(tmp_path, argument):
    with launched(
        tmp_path, "tutee", "sim.launch.py", f"{argument}:=/no/such.yaml", f"home:={tmp_path}"
    ) as launch:
        assert "/no/such.yaml does not exist" in launch.communicate(timeout=PATIENCE)[0]
