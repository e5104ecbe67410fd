"""Text and speech in, and what the robot says out."""

from __future__ import annotations

import math
import threading
import time
from typing import TYPE_CHECKING

from std_msgs.msg import String

from tutee import msg, srv
from tutee_core.language.intake import FLOODED, Intake
from tutee_core.messages import Event, EventKind, Utterance
from tutee_core.recovery.keepsakes import was_restarted
from tutee_core.recovery.outages import News, Notice
from tutee_core.settings import IntakeSettings
from tutee_nodes.base import QUEUED, RETAINED, TuteeNode
from tutee_nodes.convert import from_ros, to_ros
from tutee_nodes.notices import follow_notices

if TYPE_CHECKING:
    from tutee_nodes.speech import SpeechWiring

UNSURE, RESEND_PERIOD = 20, 3
"""Seconds after a restart for which unanswered lines are sent again, and how often."""


class IntakeNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("intake")
        halts = self.create_publisher(msg.Halt, "halt", RETAINED)
        self._utterances = self.create_publisher(msg.Utterance, "utterance", QUEUED)
        self._awaited = self.create_publisher(msg.Utterance, "awaited", RETAINED)
        self._replies = self.create_publisher(String, "speech", 10)
        self._settings = settings = self.settings(IntakeSettings)
        self._intake = Intake(
            settings, lambda id_: halts.publish(msg.Halt(utterance=id_)), self._forward
        )
        self._early: list[Utterance] = []
        self._complained = -math.inf
        self._born = time.time_ns() * was_restarted()
        """What is retained from before this has been said already."""
        self._listening, self._lock = False, threading.Lock()
        self._retry = self.create_timer(0.1, self._flush)
        self._speech: SpeechWiring | None = None
        if settings.audio or settings.voice or settings.hri_voices:
            from tutee_nodes import speech  # Slow to import, and most robots go without.

            self._speech = speech.SpeechWiring(self, settings, self._intake)
        self.create_subscription(String, "command", self._on_command, QUEUED)
        self.create_subscription(msg.Event, "events", self._on_event, RETAINED)
        self._unsure_until = 0
        follow_notices(self, self._on_notice)
        self.every(RESEND_PERIOD, self._send_again)
        self.create_service(srv.Tell, "tell", self._tell)
        self.serve(srv.Transcribe, "transcribe", self._transcribe)
        self.beat(self._speech.problem if self._speech else str)

    def close(self) -> None:
        if self._speech:
            self._speech.close()

    def _on_command(self, line: String) -> None:
        """A topic has no response to carry a refusal."""
        if not self._intake.hear(line.data, "topic") and time.monotonic() - self._complained > 1:
            self._complained = time.monotonic()
            self.get_logger().warning(said := f"I can't do that: {FLOODED.reason}.")
            self._replies.publish(String(data=said))

    def _tell(self, request: srv.Tell.Request, response: srv.Tell.Response) -> srv.Tell.Response:
        response.utterance = self._intake.hear(request.text, request.source or "service")
        return response

    def _transcribe(
        self, request: srv.Transcribe.Request, response: srv.Transcribe.Response
    ) -> None:
        from tutee_core.speech.dictation import transcribe

        response.text = transcribe(request.samples, request.rate, self._settings)

    def _on_event(self, message: msg.Event) -> None:
        self._listening = True
        self._intake.notice(event := from_ros(Event, message))
        if event.utterance >= self._born:
            self._pass_on(event)

    def _on_notice(self, notice: Notice) -> None:
        if (notice.node, notice.code) == ("dialogue", News.BACK):  # It owes these an answer.
            for line in self._intake.unanswered:
                self._awaited.publish(to_ros(line))
        if notice.code == News.BACK and notice.node in ("intake", "parser", "dialogue"):
            self._unsure_until = notice.time_ns + UNSURE * 10**9
        if notice.time_ns >= self._born:
            self._pass_on(Event(EventKind.SAID, notice.text))

    def _send_again(self) -> None:
        """A node that is back may miss a line before the middleware has matched all its topics."""
        if (now := time.time_ns()) < self._unsure_until:
            for line in self._intake.unanswered:
                if now - line.id > RESEND_PERIOD * 10**9:
                    self._utterances.publish(to_ros(line))

    def _pass_on(self, event: Event) -> None:
        if self._speech:
            self._speech.notice(event, self._replies.get_subscription_count() > 0)
        if event.kind == EventKind.SAID:
            self._replies.publish(String(data=event.text))

    def _forward(self, utterance: Utterance) -> None:
        if self._speech:
            self._speech.taken(utterance)
        self._awaited.publish(to_ros(utterance))
        self._early.append(utterance)
        self._flush()

    def _flush(self) -> None:
        """Lines that come while the graph is starting are kept until it listens."""
        with self._lock:
            if self._listening and self._utterances.get_subscription_count():
                self._retry.cancel()
                while self._early:
                    self._utterances.publish(to_ros(self._early.pop(0)))
            else:
                self._retry.reset()
