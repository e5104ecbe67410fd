"""The camera, the joints and `tf` in; tracked objects out, on request."""

from __future__ import annotations

import time
from functools import partial

import numpy as np
from rclpy.clock import Clock, ClockType
from sensor_msgs.msg import CameraInfo, Image
from tf2_msgs.msg import TFMessage

from tutee import srv
from tutee_core.messages import LookRequest
from tutee_core.motion.profile import panda
from tutee_core.perception.labels import load_labeller
from tutee_core.perception.perception import Perception
from tutee_core.settings import PerceptionSettings
from tutee_nodes.base import RETAINED, TuteeNode
from tutee_nodes.convert import from_ros, image_from_ros, seconds, to_ros
from tutee_nodes.sensors import MatchedSubscription, follow_joints

WATCH_PERIOD = 0.5


class PerceptionNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("perception")
        settings, profile = self.settings(PerceptionSettings), panda()
        self._perception = Perception(
            profile, load_labeller(settings), self.robot_clock, settings.camera_timeout
        )
        feed, topics = self._perception.camera, profile.camera
        self._cameras = [
            MatchedSubscription(
                self, Image, topics.color, lambda image: feed.add_colour(image_from_ros(image))
            ),
            MatchedSubscription(
                self, Image, topics.depth, lambda image: feed.add_depth(image_from_ros(image))
            ),
            MatchedSubscription(
                self,
                CameraInfo,
                topics.info,
                lambda info: feed.set_intrinsics(np.reshape(info.k, (3, 3))),
            ),
        ]
        # On the wall clock, so that it runs before a simulator's clock does.
        self.create_timer(0.5, self._rematch, clock=Clock(clock_type=ClockType.STEADY_TIME))
        follow_joints(self, self._perception.joints)
        self.create_subscription(TFMessage, "tf", partial(self._on_tf, static=False), 20)
        self.create_subscription(
            TFMessage, "tf_static", partial(self._on_tf, static=True), RETAINED
        )
        self.serve(srv.Look, "look", self._look)

    def work(self) -> None:
        while True:
            time.sleep(WATCH_PERIOD)
            self.guarded(self._perception.watch)

    def _look(self, request: srv.Look.Request, response: srv.Look.Response) -> None:
        response.sighting = to_ros(self._perception.look(from_ros(LookRequest, request)))

    def _rematch(self) -> None:
        for subscription in self._cameras:
            subscription.rematch()

    def _on_tf(self, message: TFMessage, static: bool) -> None:
        for link in message.transforms:
            at, turn = link.transform.translation, link.transform.rotation
            pose = (at.x, at.y, at.z), (turn.x, turn.y, turn.z, turn.w)
            stamp = None if static else seconds(link.header.stamp)
            self._perception.frames.add(link.header.frame_id, link.child_frame_id, *pose, stamp)
