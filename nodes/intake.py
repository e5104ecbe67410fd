"""Text in, from the `command` topic or the `tell` service, and what the robot says out."""

from __future__ import annotations

from std_msgs.msg import String

from tutee import msg, srv
from tutee_core.language.intake import Intake
from tutee_core.messages import EventKind, Utterance
from tutee_core.settings import IntakeSettings
from tutee_nodes.base import QUEUED, RETAINED, TuteeNode
from tutee_nodes.convert import to_ros


class IntakeNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("intake")
        halts = self.create_publisher(msg.Halt, "halt", RETAINED)
        self._utterances = self.create_publisher(msg.Utterance, "utterance", QUEUED)
        self._speech = self.create_publisher(String, "speech", 10)
        self._intake = Intake(
            self.settings(IntakeSettings),
            lambda id_: halts.publish(msg.Halt(utterance=id_)),
            self._forward,
        )
        self._early: list[Utterance] = []
        self._listening = False
        self.create_subscription(
            String, "command", lambda line: self._intake.hear(line.data, "topic"), QUEUED
        )
        self.create_subscription(msg.Event, "events", self._on_event, RETAINED)
        self.create_service(srv.Tell, "tell", self._tell)
        self.beat()
        self._retry = self.create_timer(0.1, self._flush)

    def _tell(self, request: srv.Tell.Request, response: srv.Tell.Response) -> srv.Tell.Response:
        response.utterance = self._intake.hear(request.text, request.source or "service")
        return response

    def _on_event(self, event: msg.Event) -> None:
        self._listening = True
        if event.kind == EventKind.SAID:
            self._speech.publish(String(data=event.text))

    def _forward(self, utterance: Utterance) -> None:
        self._early.append(utterance)
        self._flush()

    def _flush(self) -> None:
        """Lines that come while the graph is starting are kept until it listens."""
        if self._listening and self._utterances.get_subscription_count():
            self._retry.cancel()
            while self._early:
                self._utterances.publish(to_ros(self._early.pop(0)))
        else:
            self._retry.reset()
