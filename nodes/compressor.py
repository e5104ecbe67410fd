"""The camera's raw pictures in, and compressed ones out, unless its driver offers those itself."""

from __future__ import annotations

import math
import time
from array import array

from rclpy.publisher import Publisher
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header

from tutee_core.perception.compression import compressed, pack_colour, pack_depth
from tutee_core.perception.images import CameraFeed, Picture
from tutee_core.robots.profile import load_profile
from tutee_core.settings import CompressorSettings
from tutee_nodes.base import TuteeNode
from tutee_nodes.convert import time_to_ros
from tutee_nodes.sensors import follow_camera

POLL_PERIOD = 0.01


class CompressorNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("compressor")
        settings = self.settings(CompressorSettings)
        self._profile, self._period = load_profile(settings.robot), 1 / settings.rate
        raw, packed = self._profile.camera, compressed(self._profile.camera)
        self._feed = CameraFeed(raw)
        self._outlets = {
            key: self.create_publisher(CompressedImage, getattr(packed, key), 2)
            for key in ("color", "depth")
            if getattr(packed, key) != getattr(raw, key)
        }

    def work(self) -> None:
        while not self._wanted():  # Even taking raw pictures in is work for a small computer.
            time.sleep(0.2)
        follow_camera(self, self._profile, self._feed)
        sent = -math.inf
        while True:
            began, wanted = time.monotonic(), self._wanted()
            sent = sent if sent <= self._feed.stamp else -math.inf  # Its clock was set back.
            if wanted and (picture := self._feed.picture_after(sent)):
                self._send(picture, wanted)
                sent = picture.stamp
                time.sleep(max(began + self._period - time.monotonic(), 0))
            else:
                time.sleep(POLL_PERIOD if wanted else self._period)

    def _wanted(self) -> dict[str, Publisher]:
        return {
            key: out
            for key, out in self._outlets.items()
            if out.get_subscription_count() and self.count_publishers(out.topic_name) < 2
        }

    def _send(self, picture: Picture, publishers: dict[str, Publisher]) -> None:
        header = Header(stamp=time_to_ros(picture.stamp), frame_id=picture.frame)
        for key, publisher in publishers.items():
            kind, data = (
                pack_depth(picture.depth) if key == "depth" else pack_colour(picture.colour)
            )
            publisher.publish(CompressedImage(header=header, format=kind, data=array("B", data)))
