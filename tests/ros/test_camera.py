"""The USB camera's node, playing a video, and the compressor behind it."""

from queue import SimpleQueue

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, CompressedImage

from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_restarts import healthy
from tests.test_colour_camera import write_video
from tutee_core.perception.images import decode_colour
from tutee_core.robots.profile import load_profile
from tutee_nodes.convert import image_from_ros
from tutee_nodes.graph import NodeSpec
from tutee_nodes.notices import follow_notices


def test_pictures_come_again_after_unplugging_and_yield_to_a_drivers_own(
    graph, robot_file, tmp_path
):
    def plug_in(blue_green_red):
        write_video(tmp_path / "new.avi", np.full((240, 320, 3), blue_green_red, np.uint8))
        (tmp_path / "new.avi").rename(tmp_path / "camera.avi")

    def colour():
        return decode_colour(image_from_ros(pictures.get(timeout=PATIENCE)))[0, 0]

    plug_in((0, 0, 250))
    robot = robot_file("extends: panda\ncamera: {usb: {device: camera.avi, fov: 90}}")
    nodes = {name: {"robot": robot} for name in ("camera", "compressor", "watchdog")}
    topics = load_profile(robot).camera
    started = graph(*map(NodeSpec, nodes), **nodes)
    node, children = started.node, started.processes.children
    pictures, lenses, packed = SimpleQueue(), SimpleQueue(), f"{topics.color}/compressed"
    node.create_subscription(CompressedImage, packed, pictures.put, 2)
    node.create_subscription(CameraInfo, topics.info, lenses.put, 2)
    assert colour() == pytest.approx([250, 0, 0], abs=8)
    assert lenses.get(timeout=PATIENCE).k[0] == pytest.approx(200)

    follow_notices(node, (notices := SimpleQueue()).put)
    assert healthy(node, "camera")
    (tmp_path / "camera.avi").unlink()
    assert "Is it plugged in?" in notices.get(timeout=PATIENCE).text
    plug_in((250, 0, 0))
    assert notices.get(timeout=PATIENCE).text == "The camera node is well again."
    eventually(lambda: colour()[2] > 200)

    def compressor_keeps_quiet():
        for queue in (pictures, lenses):
            while not queue.empty():
                queue.get()
        for _ in range(5):
            lenses.get(timeout=PATIENCE)
        return pictures.empty()

    node.create_publisher(CompressedImage, packed, 2)
    eventually(compressor_keeps_quiet)

    started.processes.close()
    assert [children.pop(name).returncode for name in nodes] == [0, 0, 0]
