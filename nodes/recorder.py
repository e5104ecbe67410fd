"""The graph's topics in, and an MCAP file out."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rclpy.node import NodeNameNonExistentError
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from tutee_core.records.recording import Recording
from tutee_core.settings import RecorderSettings
from tutee_nodes.base import TuteeNode
from tutee_nodes.definitions import describe, message_class
from tutee_nodes.notices import storage_notifier

DISCOVERY_PERIOD = 0.5
_PICTURES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage", "tutee/msg/Viewfinder")
_LEFT_OUT = ("utterance", "speech", "/parameter_events")
"""Intake takes a subscriber for the parser or for a voice. `awaited` and `events` say the same."""


class RecorderNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        settings = self.settings(RecorderSettings)
        self._gap = 1 / settings.picture_rate
        self._recording = Recording(settings.bag, storage_notifier(self))
        self._known = {self.resolve_topic_name(name) for name in _LEFT_OUT}
        self._taps: list[Any] = []
        self.every(DISCOVERY_PERIOD, self._discover)

    def close(self) -> None:
        self._recording.close()

    def _discover(self) -> None:
        if self._recording.has_ended:
            while self._taps:
                self.destroy_subscription(self._taps.pop())
            return
        for name in self._topics() - self._known:
            if "/_" not in name and (publishers := self.get_publishers_info_by_topic(name)):
                self._known.add(name)
                self.guarded(partial(self._tap, name, publishers))

    def _topics(self) -> set[str]:
        """Those in its namespace, and those elsewhere that the nodes beside it use."""
        own = self.get_namespace()
        everything = (name for name, _ in self.get_topic_names_and_types())
        found = {name for name in everything if name.startswith(own.rstrip("/") + "/")}
        for node in (one for one in self.get_node_names_and_namespaces() if one[1] == own):
            with suppress(NodeNameNonExistentError):  # It has just left.
                found.update(name for name, _ in self.get_subscriber_names_and_types_by_node(*node))
                found.update(name for name, _ in self.get_publisher_names_and_types_by_node(*node))
        return found

    def _tap(self, name: str, publishers: Sequence[Any]) -> None:
        if not (kind := message_class(type_name := publishers[0].topic_type)):
            self.get_logger().warning(f"Not recording {name}, as {type_name} is not sourced")
            return
        topic, qos = describe(name, publishers), _hearing_all(publishers)
        is_stream = type_name in _PICTURES and qos.durability == DurabilityPolicy.VOLATILE
        qos.depth, last = 2 if is_stream else qos.depth, -math.inf

        def take(data: bytes, info: dict[str, int]) -> None:
            nonlocal last
            if not is_stream or time.monotonic() - last >= self._gap:
                last = time.monotonic()
                self._recording.add(topic, data, info["source_timestamp"])

        self._taps.append(self.create_subscription(kind, name, take, qos, raw=True))


def _hearing_all(publishers: Sequence[Any]) -> QoSProfile:
    offers = [publisher.qos_profile for publisher in publishers]
    reliable = all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers)
    retained = all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
    return QoSProfile(
        depth=1000,
        reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if retained else DurabilityPolicy.VOLATILE,
    )
