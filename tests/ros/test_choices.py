"""The numbered picture, from the perception node to a file."""

from queue import SimpleQueue

import numpy as np
from PIL import Image as Pillow
from rclpy.qos import ReliabilityPolicy
from sensor_msgs.msg import Image

from tests.ros.graphs import PATIENCE, eventually
from tests.ros.test_graph import Camera
from tests.test_numbering import paint_at
from tutee import msg, srv
from tutee_nodes.base import LATEST
from tutee_nodes.clients import Service
from tutee_nodes.graph import NodeSpec
from tutee_nodes.runner.pictures import save_choice_pictures


def test_choices_become_a_retained_picture_that_is_saved_and_later_withdrawn(graph):
    robot, images, saved = graph(NodeSpec("perception")), [], SimpleQueue()
    camera, look = Camera(robot.node), Service(robot.node, srv.Look, "look", PATIENCE)
    camera.offer(ReliabilityPolicy.RELIABLE)
    choices = robot.node.create_publisher(msg.Choices, "choices", LATEST)
    robot.node.create_subscription(Image, "choices/image", images.append, LATEST)
    eventually(look.ready)
    (block,) = look(srv.Look.Request()).sighting.things

    choices.publish(msg.Choices(things=[block.id]))
    eventually(lambda: images)
    with save_choice_pictures(robot.node, saved.put):
        path = saved.get(timeout=PATIENCE)
        with Pillow.open(path) as file:
            picture = np.array(file)
        assert path.parent.stat().st_mode & 0o077 == 0
        choices.publish(msg.Choices())
        eventually(lambda: not images[-1].width)

    assert saved.empty()
    plain = next(m for m in camera.messages.values() if getattr(m, "encoding", "") == "rgb8")
    rows, columns = np.nonzero((picture != np.reshape(plain.data, picture.shape)).any(axis=2))
    assert 24 < np.ptp(rows) < 48
    assert paint_at(picture, (int(columns.mean()), int(rows.mean()))) == "red"
