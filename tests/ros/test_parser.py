"""The parser node with a model that hangs, and with the memory node."""

from contextlib import closing
from queue import SimpleQueue

from tests.models import HANG, OTHER, StandIn, steps
from tests.ros.graphs import PATIENCE, eventually
from tests.test_tiers import HOUSED, PUT, WANTED
from tutee import msg
from tutee_core.language.tokens import words
from tutee_core.messages import Note, NoteKind
from tutee_nodes.base import QUEUED
from tutee_nodes.clients import MemoryClient
from tutee_nodes.graph import NodeSpec


def test_a_stop_is_not_held_up_by_a_model_that_hangs(graph):
    with closing(StandIn()) as server:
        server.answers = [
            lambda request: {WANTED: HANG, HOUSED: steps(PUT)}.get(
                request["messages"][-1]["content"], OTHER
            )
        ]
        model = {"llm_url": server.url, "llm_model": "stand-in", "llm_timeout": 3600.0}
        node, intents = (
            graph(NodeSpec("parser"), NodeSpec("memory"), parser=model).node,
            SimpleQueue(),
        )
        heard = node.create_subscription(msg.Intent, "intent", intents.put, QUEUED)
        lines = node.create_publisher(msg.Utterance, "utterance", QUEUED)
        eventually(lambda: lines.get_subscription_count() and heard.get_publisher_count())
        eventually(lambda: "hello" in server.lines)  # It warms the model unasked.

        lines.publish(msg.Utterance(id=1, text=WANTED))
        assert server.hanging.wait(PATIENCE)
        lines.publish(msg.Utterance(id=2, text="stop"))
        dropped, stop = (intents.get(timeout=PATIENCE) for _ in range(2))
        assert (dropped.utterance.id, dropped.guess, stop.kind) == (1, "", "stop")

        confirmed = Note(NoteKind.PARAPHRASE, " ".join(words(WANTED)), "pick up the cup")
        MemoryClient(node).write_notes([confirmed])
        lines.publish(msg.Utterance(id=3, text=HOUSED))
        lines.publish(msg.Utterance(id=4, text=WANTED))
        guessed, recalled = (intents.get(timeout=PATIENCE) for _ in range(2))
        assert guessed.guess == "put the red block in the bowl"
        assert (recalled.guess, recalled.frames[0].verb) == ("", "pick")
