"""The camera, the joints and `tf` in; tracked objects out, on request."""

from __future__ import annotations

import time

from tutee import srv
from tutee_core.messages import LookRequest
from tutee_core.perception.labels import load_labeller
from tutee_core.perception.perception import Perception
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_nodes.base import TuteeNode
from tutee_nodes.convert import from_ros, to_ros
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
        self.beat(self._perception.problem)
        self.serve(srv.Look, "look", self._look)

    def work(self) -> None:
        while True:
            time.sleep(WATCH_PERIOD)
            self.guarded(self._perception.watch)

    def _look(self, request: srv.Look.Request, response: srv.Look.Response) -> None:
        response.sighting = to_ros(self._perception.look(from_ros(LookRequest, request)))
