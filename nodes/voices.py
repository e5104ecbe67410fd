"""Follows the voices that a ROS4HRI pipeline tracks (REP-155), and what each of them says."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hri_msgs.msg import IdsList, LiveSpeech
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.validate_topic_name import validate_topic_name

from tutee_core.errors import InputError
from tutee_nodes.base import LATEST, QUEUED

MOST_VOICES = 32


class Voices:
    """A voice is followed until newer ones crowd it out, as its last words may outlast its id."""

    def __init__(self, node: Node, prefix: str, take: Callable[[str, str, str], None]) -> None:
        self._node, self._prefix, self._take = node, prefix.rstrip("/"), take
        self._followed: dict[str, Any] = {}
        if not _is_valid(tracked := f"{self._prefix}/tracked"):
            raise InputError(f"parameter hri_voices: '{prefix}' is not like /humans/voices")
        # Some recognisers announce their one voice just once, and retain that.
        for qos in (QUEUED, LATEST):
            quietly = SubscriptionEventCallbacks(use_default_callbacks=qos is QUEUED)
            node.create_subscription(IdsList, tracked, self._track, qos, event_callbacks=quietly)

    def _track(self, tracked: IdsList) -> None:
        for voice in tracked.ids[:MOST_VOICES]:
            known = voice in self._followed
            self._followed[voice] = self._followed.pop(voice) if known else self._follow(voice)
        for voice in list(self._followed)[:-MOST_VOICES]:
            if subscription := self._followed.pop(voice):
                self._node.destroy_subscription(subscription)

    def _follow(self, voice: str) -> Any:
        if not _is_valid(topic := f"{self._prefix}/{voice}/speech"):
            self._node.get_logger().warning(f"The voice {voice!r:.80} cannot name a ROS 2 topic")
            return None
        return self._node.create_subscription(
            LiveSpeech, topic, lambda said: self._take(voice, said.incremental, said.final), QUEUED
        )


def _is_valid(topic: str) -> bool:
    try:
        validate_topic_name(topic)
    except InvalidTopicNameException:
        return False
    return "//" not in topic and "{" not in topic and len(topic) < 200
