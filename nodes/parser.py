"""An intent for each utterance. The grammar runs as lines come, and a model on the main thread."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from tutee import msg
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.messages import Utterance
from tutee_core.settings import ParserSettings
from tutee_core.understanding.ordering import Ordering
from tutee_core.understanding.tiers import load_understanding
from tutee_nodes.base import QUEUED, TuteeNode
from tutee_nodes.clients import MemoryClient
from tutee_nodes.convert import from_ros, intent_to_ros
from tutee_nodes.uplink import keep_link


class ParserNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("parser")
        if (settings := self.settings(ParserSettings)).remote:
            keep_link(self)
        self._understanding = load_understanding(settings, MemoryClient(self))
        self._ordering = Ordering(self._understanding, self._publish)
        self._intents = self.create_publisher(msg.Intent, "intent", QUEUED)
        reader = ThreadPoolExecutor(1)  # A slow line must not hold up the heartbeat.
        self.create_subscription(
            msg.Utterance, "utterance", lambda line: reader.submit(self._on_utterance, line), QUEUED
        )
        self.beat()

    def work(self) -> None:
        self._understanding.warm()
        while True:
            self.guarded(self._ordering.work)

    def _on_utterance(self, message: msg.Utterance) -> None:
        heard = from_ros(Utterance, message)
        if reason := self.guarded(
            lambda: self._ordering.add(self._understanding.first(heard))
        ).reason:
            self._ordering.add(Intent(heard, IntentKind.UNKNOWN, reason=reason))

    def _publish(self, intent: Intent) -> None:
        if reason := self.guarded(lambda: self._intents.publish(intent_to_ros(intent))).reason:
            unknown = Intent(intent.utterance, IntentKind.UNKNOWN, reason=reason)
            self._intents.publish(intent_to_ros(unknown))
