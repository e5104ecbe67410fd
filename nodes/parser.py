"""An intent for each utterance."""

from __future__ import annotations

from tutee import msg
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.parser import Parser
from tutee_core.messages import Utterance
from tutee_core.robots.profile import load_profile
from tutee_core.settings import ParserSettings
from tutee_core.vocabulary import load_vocabulary
from tutee_nodes.base import QUEUED, TuteeNode
from tutee_nodes.convert import from_ros, intent_to_ros


class ParserNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("parser")
        settings = self.settings(ParserSettings)
        self._parser = Parser(
            load_vocabulary(settings.vocabulary), load_profile(settings.robot).actions
        )
        self._intents = self.create_publisher(msg.Intent, "intent", QUEUED)
        self.create_subscription(msg.Utterance, "utterance", self._on_utterance, QUEUED)

    def _on_utterance(self, message: msg.Utterance) -> None:
        heard = from_ros(Utterance, message)
        outcome = self.guarded(
            lambda: self._intents.publish(intent_to_ros(self._parser.parse(heard)))
        )
        if outcome.reason:
            self._intents.publish(
                intent_to_ros(Intent(heard, IntentKind.UNKNOWN, reason=outcome.reason))
            )
