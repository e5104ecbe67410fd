"""The runner's own node: it speaks for the user, and listens to the robot."""

from __future__ import annotations

from collections.abc import Callable

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import Bool, String

from tutee import msg, srv
from tutee_core.clock import Interrupt, never
from tutee_core.messages import OWNER, Event, Utterance
from tutee_core.worlds.edits import SimEdit
from tutee_nodes.base import LATEST, QUEUED, RETAINED
from tutee_nodes.clients import Service, require_server, told
from tutee_nodes.convert import from_ros, to_ros
from tutee_nodes.greeting import answer_greetings
from tutee_nodes.spinner import Spinner

LONGEST_LINE = 10_001
"""Past every limit that intake can be given, so that intake is the one to say it is too long."""


class Link:
    """Joins the ROS domain that this process's environment names."""

    def __init__(self, on_event: Callable[[Event], None], namespace: str = "/") -> None:
        self._context = rclpy.Context()
        quiet = ["--ros-args", "--disable-external-lib-logs"]
        rclpy.init(
            args=quiet, context=self._context, signal_handler_options=SignalHandlerOptions.NO
        )
        self.node = node = Node("user", namespace=namespace, context=self._context)
        self._tell = Service(node, srv.Tell, "tell", 30.0)
        self._edit = Service(node, srv.SimEdit, "sim/edit", 60.0)
        self._truth = Service(node, srv.SimTruth, "sim/truth", 30.0)
        node.create_subscription(
            msg.Event, "events", lambda event: on_event(from_ros(Event, event)), RETAINED
        )
        self.speaking = False
        node.create_subscription(Bool, "speaking", self._on_speaking, LATEST)
        self._spinner = Spinner(node)
        answer_greetings(node)

    def overhear(
        self, on_line: Callable[[Utterance], None], on_halt: Callable[[int], None]
    ) -> None:
        """Follow all lines and stops, since others reach the robot by speech or the console."""
        self.node.create_subscription(
            msg.Utterance, "awaited", lambda line: on_line(from_ros(Utterance, line)), QUEUED
        )
        self.node.create_subscription(
            msg.Halt, "halt", lambda halt: on_halt(halt.utterance), QUEUED
        )

    def watch(self, on_drawing: Callable[[str], None]) -> None:
        """Follow a world that draws itself in text."""
        self.node.create_subscription(
            String, "sim/drawing", lambda drawing: on_drawing(drawing.data), LATEST
        )

    def tell(self, text: str, source: str = OWNER, interrupt: Interrupt = never) -> int:
        clean = text[:LONGEST_LINE].replace("\0", " ").encode(errors="replace").decode()
        return told(self._tell(srv.Tell.Request(text=clean, source=source), interrupt))

    @property
    def sought(self) -> str:
        """How to end a message that says that no robot was found."""
        return f"{self._tell.name}. Is Tutee launched, in this ROS domain and namespace?"

    def require_robot(self) -> None:
        require_server(self._tell.ready, self.sought)

    def stop(self) -> None:
        if self._tell.ready():
            self.tell("stop")

    def edit(self, edit: SimEdit) -> None:
        self._edit(to_ros(edit, srv.SimEdit.Request()))

    def truth(self) -> dict[str, object]:
        """The fields of a `truth` event."""
        found = self._truth(srv.SimTruth.Request())
        centres = ([point.x, point.y, point.z] for point in found.centres)
        places = (
            {"places": dict(zip(found.names, found.places, strict=True))} if found.places else {}
        )
        return {
            "objects": dict(zip(found.names, centres, strict=False)),
            "held": found.held or None,
            **places,
            **({"collisions": found.collisions} if found.collisions else {}),
        }

    def close(self) -> None:
        self._spinner.close()

    def _on_speaking(self, speaking: Bool) -> None:
        self.speaking = speaking.data
