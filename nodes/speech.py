"""Connects intake's ears to a microphone or a topic, and tells the graph what they heard."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name
from std_msgs.msg import Bool

from tutee import msg
from tutee_core.errors import InputError
from tutee_core.language.intake import Intake
from tutee_core.messages import Event, Utterance
from tutee_core.settings import IntakeSettings
from tutee_core.speech.decoding import Format, Sink
from tutee_core.speech.listener import DEAF, SOURCE
from tutee_core.speech.station import Station
from tutee_core.speech.topics import AudioMessages
from tutee_nodes.base import LATEST, QUEUED, TuteeNode
from tutee_nodes.convert import to_ros
from tutee_nodes.definitions import message_class
from tutee_nodes.graph import is_microphone


class SpeechWiring:
    def __init__(self, node: TuteeNode, settings: IntakeSettings, intake: Intake) -> None:
        self._node, self._closing, self._source = node, ExitStack(), settings.audio
        self._heard = node.create_publisher(msg.Utterance, "heard", QUEUED)
        speaking = node.create_publisher(Bool, "speaking", LATEST)
        self._topic: AudioTopic | None = None
        if settings.audio and not is_microphone(settings.audio):
            self._topic = AudioTopic(node, settings.audio, Format.parse(settings.audio_format))
        self._station = Station(settings, intake, lambda on: speaking.publish(Bool(data=on)))
        self._closing.callback(self._station.close)
        if listener := self._station.listener:
            self._listen(listener.feed)
            node.every(0.2, listener.tick)
        if settings.hri_voices:
            from tutee_nodes.voices import Voices

            Voices(node, settings.hri_voices, self._station.transcripts.take)

    def notice(self, event: Event, voiced_elsewhere: bool) -> None:
        self._station.notice(event, voiced_elsewhere)

    def taken(self, utterance: Utterance) -> None:
        """Any new line, typed or spoken, cuts the reply short."""
        self._station.hush()
        if utterance.source == SOURCE:
            self._heard.publish(to_ros(utterance))

    def problem(self) -> str:
        """Whoever counts on a spoken stop must not have a deaf robot moving."""
        if not (self._station.listener and self._station.listener.deaf):
            return ""
        source = self._topic.name if self._topic else "the microphone"
        cause = f" ({self._topic.fault})" if self._topic and self._topic.fault else ""
        problem = f"no sound has come from {source} for {DEAF:g} s{cause}, so I would miss a stop"
        self._node.get_logger().warning(problem, throttle_duration_sec=30)
        return problem

    def close(self) -> None:
        self._closing.close()

    def _listen(self, sink: Sink) -> None:
        if self._topic:
            self._closing.callback(self._topic.follow(sink).close)
        else:
            from tutee_core.speech.devices import Microphone

            self._closing.callback(Microphone(self._source.partition(":")[2], sink).close)


class AudioTopic:
    """Subscribes with whatever type and reliability its publisher turns out to have."""

    def __init__(self, node: TuteeNode, topic: str, assumed: Format) -> None:
        try:
            validate_topic_name(topic)
        except InvalidTopicNameException:
            raise InputError(
                f"parameter audio: '{topic}' is not microphone, microphone:NAME or a topic's name"
            ) from None
        self._node, self._topic, self._assumed = node, topic, assumed
        self.name, self.fault = node.resolve_topic_name(topic), ""
        self._offer: tuple[str, bool] | None = None
        self._subscription: Any = None

    def follow(self, sink: Sink) -> AudioMessages:
        self._messages = AudioMessages(self._assumed, sink)
        self._node.every(0.5, self._rematch)
        return self._messages

    def _rematch(self) -> None:
        if not (publishers := self._node.get_publishers_info_by_topic(self.name)):
            return
        reliable = all(p.qos_profile.reliability == ReliabilityPolicy.RELIABLE for p in publishers)
        if (offer := (publishers[0].topic_type, reliable)) == self._offer:
            return
        self._offer, self.fault = offer, ""
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        if not (kind := message_class(offer[0])):
            self._subscription, self.fault = None, f"it carries {offer[0]}; source that package"
            return
        qos = QoSProfile(depth=500, reliability=policy)
        self._subscription = self._node.create_subscription(kind, self._topic, self._take, qos)

    def _take(self, message: Any) -> None:
        try:
            self._messages.take(message)
        except InputError as error:
            self.fault = str(error)
