"""Intake alone, so that no line is ever answered."""

from queue import SimpleQueue

import pytest
from std_msgs.msg import String

from tests.ros.graphs import PATIENCE, eventually
from tutee import msg
from tutee_client._conversation import Conversation
from tutee_core.clock import never
from tutee_core.errors import RequestError
from tutee_core.language.intake import MOST_UNANSWERED
from tutee_core.messages import Event, EventKind
from tutee_nodes.base import RETAINED
from tutee_nodes.graph import NodeSpec


def test_a_flood_is_refused_on_the_service_and_the_topic_but_a_stop_is_not(graph):
    robot, said, halts = graph(NodeSpec("intake")), SimpleQueue(), SimpleQueue()
    robot.node.create_subscription(String, "speech", said.put, 10)
    robot.node.create_subscription(msg.Halt, "halt", halts.put, RETAINED)
    commands = robot.node.create_publisher(String, "command", 10)
    for _ in range(MOST_UNANSWERED):
        robot.link.tell("wave")

    with pytest.raises(RequestError, match="too fast: 50 await my answer"):
        robot.link.tell("wave")
    program = Conversation()
    program.connect(robot.link, tuple)
    program.heard(Event(EventKind.WAITING, name="command"))
    with pytest.raises(RequestError, match="too fast"):
        program.say(1, "wave", never, is_answer=False)
    eventually(lambda: commands.publish(String(data="wave")) or not said.empty())
    assert "too fast" in said.get().data
    assert robot.link.tell("stop") == halts.get(timeout=PATIENCE).utterance
