import pytest
from rclpy.serialization import deserialize_message, serialize_message

from tutee import msg
from tutee_core.language.parser import Parser
from tutee_core.messages import Utterance, fact
from tutee_core.planning import tasks
from tutee_core.vocabulary import load_vocabulary
from tutee_nodes import convert


def wire(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.mark.parametrize(
    "text", ["put every block except the red one in the bowl by the mug", "the left one", "é🤖"]
)
def test_an_intent_survives_the_wire(text):
    intent = Parser(load_vocabulary(), {}).parse(Utterance(3, text))
    assert convert.intent_from_ros(wire(convert.intent_to_ros(intent))) == intent


def test_an_intent_that_points_at_itself_is_not_understood():
    assert (
        convert.intent_from_ros(msg.Intent(kind="command", phrases=[msg.Phrase(anchors=[0])])).kind
        == "unknown"
    )


def test_a_task_survives_the_wire():
    red = (fact("is", "?x", "red"),)
    task = tasks.sequence(
        tasks.for_each("?x", red, tasks.goal(fact("holding", "?x"))),
        tasks.when(red, tasks.go_to("a")),
        label="a",
    )
    assert convert.task_from_ros(wire(convert.task_to_ros(task))) == task
