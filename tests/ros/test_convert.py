import pytest
from hypothesis import given, settings
from rclpy.serialization import deserialize_message, serialize_message

from tests import shelves
from tutee import msg
from tutee_core import tasks
from tutee_core.errors import RequestError
from tutee_core.language.parser import Parser
from tutee_core.messages import Utterance, fact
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


@settings(max_examples=30)
@given(shelves.routines)
def test_a_learned_task_survives_the_wire(routine):
    assert convert.routine_from_ros(wire(convert.routine_to_ros(routine))) == routine


@pytest.mark.parametrize(
    ("steps", "used", "message"),
    [
        ([("goal", [])], [1], "step 1 is missing"),
        ([("goal", [])], [0, 0], "used twice"),
        ([("if", [0])], [0], "step 0 is missing"),
        ([("goal", []), ("goal", [])], [1], "nothing uses step 0"),
        ([("dance", [])], [0], "'dance' is not one of"),
        ([("goal", []), ("goal", [0])], [1], "has no 'steps'"),
        ([("goal", []), *(("if", [n]) for n in range(2000))], [2000], "50 deep"),
    ],
)
def test_a_learned_task_that_is_no_tree_is_refused(steps, used, message):
    flat = [msg.Step(kind=kind, words="wave", steps=inner) for kind, inner in steps]
    sent = msg.Routine(heading="greet", methods=[msg.Method(steps=used)], steps=flat)
    with pytest.raises(RequestError, match=message):
        convert.routine_from_ros(sent)
