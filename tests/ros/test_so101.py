"""The whole graph on the SO-101's driver and the maker's SDK, with emulated servos on a pty."""

import shutil
import subprocess
import threading
from contextlib import closing, contextmanager

import psutil
import pytest
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from tests.feetech import FOLDED, SO101, Arm
from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_launch import launched
from tests.ros.test_run import TUTEE
from tests.stories import scene
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.engine import mujoco
from tutee_core.worlds.optics import FRAME, HEIGHT, WIDTH
from tutee_core.worlds.simulator import Simulator
from tutee_nodes.base import LATEST
from tutee_nodes.convert import image_to_ros, lens_to_ros, transform_to_ros

SCENE = scene({"red": "red block 0.22 0.12", "blue": "blue block 0.24 -0.12"})


@pytest.fixture
def arm():
    with closing(Arm(SCENE.objects, FOLDED, calibrated=False, timed=True)) as arm:
        arm.corrupt_every = 50
        yield arm


@contextmanager
def filming(node, arm):
    """An RGB-D camera. It draws a copy of the scene, so that the servos need not wait for it."""
    ending, topics, mount = threading.Event(), SO101.camera, SO101.simulation.camera
    publishers = [node.create_publisher(Image, name, 2) for name in (topics.color, topics.depth)]
    publishers.append(node.create_publisher(CameraInfo, topics.info, 2))
    pose = transform_to_ros(Header(frame_id=mount.frame), FRAME, mount.xyz, mount.xyzw)
    node.create_publisher(TFMessage, "tf_static", LATEST).publish(TFMessage(transforms=[pose]))

    def film():
        with closing(RgbdCamera(copy := Simulator(SO101, SCENE))) as camera:
            lens = lens_to_ros(camera.optics.intrinsics, WIDTH, HEIGHT)
            while not ending.wait(0.25):
                with arm.lock:
                    header = Header(stamp=node.get_clock().now().to_msg(), frame_id=FRAME)
                    copy.data.qpos[:] = arm.data.qpos
                mujoco.mj_forward(copy.model, copy.data)
                images = map(image_to_ros, camera.render(), ("rgb8", "16UC1"))
                for publisher, message in zip(publishers, (*images, lens), strict=True):
                    message.header = header
                    publisher.publish(message)

    (thread := threading.Thread(target=film)).start()
    try:
        yield
    finally:
        ending.set()
        thread.join()


def say(user, line):
    user.link.tell(line)
    return user.reply()


def held(arm):
    with arm.lock:
        return arm.simulator.truth().held


@contextmanager
def started(step, arm, tmp_path, *arguments):
    """`tutee so101 STEP`. A busy machine leaves longer gaps than a camera or a servo does."""
    (parameters := tmp_path / "parameters.yaml").write_text(
        "/**: {ros__parameters: {silence: 10.0, camera_timeout: 30.0, patience: 2.0}}"
    )
    command = [TUTEE, "so101", step, "--port", arm.port, "--params", parameters, *arguments]
    command += ["--calibration", arm.lerobot_file(tmp_path / "arm.json")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, bufsize=1) as process:
        try:
            yield process
        finally:
            process.terminate()


def once_turning(arm):
    before = arm.angles[0]
    eventually(lambda: abs(arm.angles[0] - before) > 0.1)


@pytest.mark.slow_robot
def test_it_picks_through_its_driver_and_names_a_servo_that_goes_silent(graph, arm, tmp_path):
    user, descriptions, frames = graph(namespace="/"), [], set()
    user.node.create_subscription(String, "robot_description", descriptions.append, LATEST)
    user.node.create_subscription(
        TFMessage, "tf", lambda tf: frames.update(link.child_frame_id for link in tf.transforms), 1
    )
    arguments = "--speed", "1", "--home", tmp_path
    with filming(user.node, arm), started("run", arm, tmp_path, *arguments) as terminal:
        user.reply()
        eventually(lambda: descriptions and "gripper_link" in frames)
        print("pick up the red block", file=terminal.stdin)
        assert "may I move?" in user.reply().text
        assert "I am holding the red block" in say(user, "yes").text
        assert held(arm) == "red"

        user.link.tell("put it on the blue block")
        once_turning(arm)
        arm.servos[2].silent = True
        reply, goals = user.reply(), arm.goals
        assert reply.status == "failed"
        assert "servo 3 (elbow_flex) does not answer" in reply.text
        asked = arm.sent
        eventually(lambda: arm.sent > asked + 4)
        assert arm.goals == goals
        assert held(arm) == "red"

        terminal.stdin.close()
        assert terminal.wait(PATIENCE) == 0
        assert all(servo.memory[40] for servo in arm.servos)


@pytest.mark.slow_robot
def test_its_drivers_alone_report_an_arm_that_is_moved_by_hand(graph, arm, tmp_path):
    node, states = graph(namespace="/").node, []
    node.create_subscription(JointState, "joint_states", states.append, 1)
    arm.put(FOLDED)
    with started("drivers", arm, tmp_path, "--limp") as terminal:
        eventually(lambda: states)
        arm.put(pose := (*SO101.home, 0.5))
        eventually(lambda: list(states[-1].position) == pytest.approx(pose, abs=0.004))
        assert terminal.poll() is None
    assert not any(servo.memory[40] for servo in arm.servos)


@pytest.mark.slow_robot
@pytest.mark.skipif(not shutil.which("ros2"), reason="needs ros2 on PATH")
def test_one_launch_starts_it_and_it_holds_when_the_executor_freezes(graph, arm, tmp_path):
    (parameters := tmp_path / "parameters.yaml").write_text(
        "/**/perception: {ros__parameters: {silence: 10.0, camera_timeout: 30.0}}\n"
        "/**/executor: {ros__parameters: {silence: 10.0}}\n"
        "/**/so101: {ros__parameters: {patience: 2.0, offsets: [0.0, 0.0, 0.0, 0.0, 0.01]}}"
    )
    user, file = graph(namespace="/"), arm.lerobot_file(tmp_path / "arm.json")
    arguments = [f"port:={arm.port}", f"calibration:={file}", "torque:=0.8", "confirm:=false"]
    arguments += [f"params_file:={parameters}", f"home:={tmp_path}"]
    with (
        filming(user.node, arm),
        launched(tmp_path, "tutee", "so101.launch.py", *arguments) as launch,
    ):
        user.reply()
        eventually(lambda: user.node.count_publishers("joint_states"))
        assert say(user, "pick up the red block").status == "done"
        assert (held(arm), arm.servos[0].get(48)) == ("red", 800)

        nodes = psutil.Process(launch.pid).children(recursive=True)
        names = {"__node:=executor", "__node:=watchdog"}  # Or the watchdog would halt it first.
        frozen = [node for node in nodes if names.intersection(node.cmdline())]
        user.link.tell("put it on the blue block")
        eventually(lambda: arm.angles[0] > 0.03)
        for node in frozen:
            node.suspend()
        try:
            assert any("executor node has stopped" in line for line in launch.stdout)
        finally:
            for node in frozen:
                node.resume()
        assert user.reply().status == "failed"
        assert arm.angles[0] < 0.45  # The blue block is at 0.54.
