"""robot.launch.py under the real `ros2` command, on a simulator that stands in for a cell."""

import shutil
import subprocess

import pytest
from sensor_msgs.msg import JointState

from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_launch import launched
from tests.ros.test_run import TUTEE
from tutee_nodes.graph import NodeSpec

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 on PATH")


def chat(*lines):
    typed = "".join(f"{line}\n" for line in lines)
    return subprocess.run(
        [TUTEE, "chat"], input=typed, capture_output=True, text=True, timeout=2 * PATIENCE
    ).stdout


def test_it_asks_before_its_first_motion_and_picks_after_a_yes(graph, tmp_path):
    (scene := tmp_path / "scene.yaml").write_text(
        "objects: [{name: red, kind: block, color: red, at: [0.5, 0]}]"
    )
    # Software rendering on a busy machine leaves longer gaps than a camera does.
    (parameters := tmp_path / "parameters.yaml").write_text(
        "/**: {ros__parameters: {silence: 10.0}}"
    )
    simulator = {"robot": "ur5e", "scene": str(scene), "fast": True, "camera_rate": 5.0}
    cell = graph(NodeSpec("simulator"), namespace="/", simulator=simulator)
    arguments = (
        "robot:=ur5e",
        "use_sim_time:=true",
        f"params_file:={parameters}",
        f"home:={tmp_path}",
    )

    with launched(tmp_path, "tutee", "robot.launch.py", *arguments):
        cell.reply()
        pans = []
        cell.node.create_subscription(
            JointState, "joint_states", lambda state: pans.append(state.position[0]), 10
        )
        eventually(lambda: pans)
        assert "may I move?" in chat("pick up the red block")
        assert max(pans) - min(pans) < 0.001

        assert "I am holding the red block" in chat("pick up the red block", "yes")
        assert cell.link.truth()["held"] == "red"
