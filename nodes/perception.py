"""The camera, the joints and `tf` in; tracked objects out, on request, and pictures of them."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from queue import Empty, SimpleQueue

from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from tutee import msg, srv
from tutee_core.clock import PollingClock
from tutee_core.messages import LookRequest
from tutee_core.mobile.perception import MobilePerception
from tutee_core.perception.annotating import Annotated
from tutee_core.perception.compression import compressed
from tutee_core.perception.labels import load_labeller
from tutee_core.perception.numbering import Numbered
from tutee_core.perception.outlines import load_split
from tutee_core.perception.perception import Perception
from tutee_core.recovery.keepsakes import was_restarted
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_core.uplink import FollowedTime
from tutee_nodes.base import LATEST, TuteeNode
from tutee_nodes.clients import MemoryClient
from tutee_nodes.convert import from_ros, image_to_ros, time_to_ros, to_ros
from tutee_nodes.markers import markers_for
from tutee_nodes.sensors import await_kinematics, follow_camera, follow_joints, follow_tf
from tutee_nodes.uplink import keep_link
from tutee_nodes.wheels import FLOOR, floor_to_ros, follow_base, report_pose

WATCH_PERIOD, FRAME_PERIOD = 0.5, 0.1


class PerceptionNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("perception")
        settings = self.settings(PerceptionSettings)
        profile, robots_time = load_profile(settings.robot), FollowedTime()
        self._await_time: Callable[[], object] = bool
        if settings.remote:
            profile = profile.model_copy(update={"camera": compressed(profile.camera)})
            keep_link(self)
            if not settings.use_sim_time:
                self.robot_clock = PollingClock(robots_time.now)
                self._await_time = partial(
                    robots_time.require, profile.topics.joint_states, settings.camera_timeout
                )
        labeller, split = load_labeller(settings), load_split(settings)
        kinematics = await_kinematics(self, profile)
        memory, self._frame = MemoryClient(self), profile.base_frame
        # Decision may outlive this node, and must not take a new object for one that it knew.
        first_id = 100 * (int(time.time()) % 10**6) if settings.remote or was_restarted() else 1
        parts = kinematics, labeller, self.robot_clock, settings
        self._perception: Perception
        if base := profile.base:
            floors = self.create_publisher(OccupancyGrid, FLOOR, LATEST)
            self._perception = mobile = MobilePerception(
                *parts,
                memory,
                lambda floor: floors.publish(floor_to_ros(floor)),
                base,
                split,
                first_id,
            )
            follow_base(self, base, mobile.wheels)
            report_pose(self, mobile.wheels)
        else:
            self._perception = Perception(*parts, memory.read_views, split, first_id)
        follow_camera(self, profile, self._perception.camera)
        follow_joints(self, profile, self._perception.joints, robots_time.heard)
        follow_tf(self, profile, self._perception.frames)
        self._choices: SimpleQueue[msg.Choices] = SimpleQueue()
        self._pictures = self.create_publisher(Image, "choices/image", LATEST)
        self.create_subscription(msg.Choices, "choices", lambda new: self._choices.put(new), LATEST)
        self._annotated = self.create_publisher(Image, "objects/image", 1)
        self._markers = self.create_publisher(MarkerArray, "objects/markers", 1)
        self._viewfinder = self.create_publisher(msg.Viewfinder, "viewfinder", 1)
        self.beat(self._perception.problem)
        self.serve(srv.Look, "look", self._look)
        self.serve(srv.Portray, "portray", self._portray)

    def work(self) -> None:
        threading.Thread(target=self.guarded, args=(self._stream,), daemon=True).start()
        while True:
            try:
                choices = self._choices.get(timeout=WATCH_PERIOD)
            except Empty:
                self.guarded(self._perception.watch)
                self.guarded(self._draw)
            else:
                self.guarded(partial(self._show, choices.things))

    def _show(self, ids: Sequence[str]) -> None:
        """With nothing to number, an image of no size takes the place of the retained one."""
        picture = self._perception.numbered(ids)
        self._pictures.publish(_image(picture) if picture else Image(encoding="rgb8"))

    def _draw(self) -> None:
        """Only for those who are watching."""
        if self._annotated.get_subscription_count() and (picture := self._perception.annotated()):
            self._annotated.publish(_image(picture))
        if self._markers.get_subscription_count():
            self._markers.publish(markers_for(self._perception.things(), self._frame))
        if self._viewfinder.get_subscription_count():
            self._perception.outline()

    def _stream(self) -> None:
        """On a thread of its own, so that the picture goes on moving while a model works."""
        while True:
            time.sleep(FRAME_PERIOD)
            watched = self._viewfinder.get_subscription_count()
            if watched and (view := self._perception.viewfinder()):
                self._viewfinder.publish(to_ros(view))

    def _portray(self, request: srv.Portray.Request, response: srv.Portray.Response) -> None:
        response.views = to_ros(self._perception.portray(request.thing))

    def _look(self, request: srv.Look.Request, response: srv.Look.Response) -> None:
        self._await_time()
        response.sighting = to_ros(self._perception.look(from_ros(LookRequest, request)))


def _image(picture: Numbered | Annotated) -> Image:
    image = image_to_ros(picture.colour, "rgb8")
    image.header.stamp, image.header.frame_id = time_to_ros(picture.stamp), picture.frame
    return image
