"""The camera, the joints and `tf` in; tracked objects out, on request, and numbered pictures."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import partial
from queue import Empty, SimpleQueue

from sensor_msgs.msg import Image

from tutee import msg, srv
from tutee_core.messages import LookRequest
from tutee_core.perception.labels import load_labeller
from tutee_core.perception.perception import Perception
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_nodes.base import LATEST, TuteeNode
from tutee_nodes.convert import from_ros, time_to_ros, to_ros
from tutee_nodes.sensors import await_kinematics, follow_camera, follow_joints, follow_tf

WATCH_PERIOD = 0.5


class PerceptionNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("perception")
        settings = self.settings(PerceptionSettings)
        profile = load_profile(settings.robot)
        labeller, kinematics = load_labeller(settings), await_kinematics(self, profile)
        self._perception = Perception(kinematics, labeller, self.robot_clock, settings)
        follow_camera(self, profile, self._perception.camera)
        follow_joints(self, profile, self._perception.joints)
        follow_tf(self, profile, self._perception.frames)
        self._choices: SimpleQueue[msg.Choices] = SimpleQueue()
        self._pictures = self.create_publisher(Image, "choices/image", LATEST)
        self.create_subscription(msg.Choices, "choices", lambda new: self._choices.put(new), LATEST)
        self.beat(self._perception.problem)
        self.serve(srv.Look, "look", self._look)

    def work(self) -> None:
        while True:
            try:
                choices = self._choices.get(timeout=WATCH_PERIOD)
            except Empty:
                self.guarded(self._perception.watch)
            else:
                self.guarded(partial(self._show, choices.things))

    def _show(self, ids: Sequence[str]) -> None:
        """With nothing to number, an image of no size takes the place of the retained one."""
        image = Image(encoding="rgb8")
        if picture := self._perception.numbered(ids):
            image.header.stamp, image.header.frame_id = time_to_ros(picture.stamp), picture.frame
            image.height, image.width = picture.colour.shape[:2]
            image.step, image.data = 3 * image.width, array("B", picture.colour.tobytes())
        self._pictures.publish(image)

    def _look(self, request: srv.Look.Request, response: srv.Look.Response) -> None:
        response.sighting = to_ros(self._perception.look(from_ros(LookRequest, request)))
