"""The perception node's logic: from the camera and the joints to tracked, labelled objects."""

from __future__ import annotations

import threading
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.clock import Clock
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code, LookRequest, Sighting, Thing
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.profile import EMPTY_GAP, Profile
from tutee_core.motion.trajectory import Array
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.frames import Frames
from tutee_core.perception.images import CameraFeed, Picture
from tutee_core.perception.labels import Labeller
from tutee_core.perception.tracking import SAME_COLOUR, SAME_DEPTH, Tracker

ROBOT_MARGIN, SAG = 0.008, 0.035
CHANGED_PIXELS = 25
AT_REST = 2.0
"""Seconds that the arm must have stood still before it looks of its own accord."""


class Perception:
    """Feed `camera`, `joints` and `frames` from any thread."""

    def __init__(self, profile: Profile, labeller: Labeller, clock: Clock, timeout: float) -> None:
        self.camera, self.joints, self.frames = (
            CameraFeed(profile.camera),
            JointFeed(profile, clock.wall),
            Frames(),
        )
        self._profile, self._labeller, self._clock, self._timeout = (
            profile,
            labeller,
            clock,
            timeout,
        )
        self._kinematics, self._tracker = Kinematics(profile), Tracker(labeller.describe)
        self._lock = threading.Lock()
        self._cloud: Cloud | None = None
        self._held = ""

    def look(self, request: LookRequest) -> Sighting:
        """What a frame taken from now on shows."""
        picture = self._picture_after(self._clock.now())
        if self.joints.gap(picture.stamp) < EMPTY_GAP:
            request = replace(request, held="")
        with self._lock:
            cloud = self._track(picture, request)
            things = tuple(
                Thing(
                    track.id,
                    track.appearance.noun,
                    track.appearance.colour,
                    track.shape,
                    track.visible,
                    tuple(self._labeller.matches(track.appearance, request)),
                )
                for track in self._tracker.tracks(request.held)
            )
        return Sighting(picture.stamp, things, cloud.table, self.joints.gap(picture.stamp))

    def watch(self) -> None:
        """Keep up with the table between commands, so that a command finds it labelled."""
        now = self._clock.now()
        if self._cloud is None or now - self._cloud.picture.stamp < AT_REST / 2:
            return
        moved = (self.joints.arm(now - ago) - self.joints.arm() for ago in (AT_REST / 2, AT_REST))
        if max(np.abs(change).max() for change in moved) > 1e-3:
            return
        with self._lock, suppress(RequestError):  # The next look reports what is wrong.
            if picture := self.camera.picture_after(self._cloud.picture.stamp):
                self._track(picture, LookRequest(held=self._held))

    def _picture_after(self, stamp: float) -> Picture:
        self._clock.wait(lambda: self.camera.has_picture_after(stamp), self._timeout)
        if (picture := self.camera.picture_after(stamp)) is None:
            raise failure(Code.CAMERA, self.camera.why_no_picture(stamp))
        self._clock.wait(lambda: self.joints.stamp >= picture.stamp - 0.05, self._timeout)
        self.joints.require_fresh(self._timeout)
        return picture

    def _track(self, picture: Picture, request: LookRequest) -> Cloud:
        if self._cloud and request.held == self._held and _alike(picture, self._cloud.picture):
            return self._cloud
        base = self._profile.base_frame
        if (pose := self.frames.pose(base, picture.frame, picture.stamp)) is None:
            raise failure(Code.CAMERA, f"tf has no transform from {base} to {picture.frame}")
        cloud = Cloud(picture, pose, self._profile.workspace)
        foreground = cloud.foreground()
        robot = self._is_robot(cloud.points(foreground), picture.stamp, request.held)
        self._tracker.update(cloud, foreground[~robot], foreground[robot], request)
        self._cloud, self._held = cloud, request.held
        return cloud

    def _is_robot(self, points: Array, stamp: float, held: str) -> NDArray[np.bool_]:
        """The arm, and whatever hangs from its fingers."""
        joints = self.joints.arm(stamp)
        robot = self._kinematics.covers(points, joints, self.joints.gap(stamp), ROBOT_MARGIN)
        for shape in (track.shape for track in self._tracker.tracks(held) if track.id == held):
            offset = points - self._kinematics.tool_pose(joints)[:3, 3]
            # Something wider than the gripper is held by its rim.
            by_rim = geometry.width(shape) > self._profile.gripper.stroke
            reach = geometry.radius(shape) * (2 if by_rim else 1) + 2 * ROBOT_MARGIN
            drop = shape.top - shape.bottom + (SAG if by_rim else ROBOT_MARGIN)
            beneath = (offset[:, 2] > -drop) & (offset[:, 2] < 0.06)
            robot |= beneath & (np.linalg.norm(offset[:, :2], axis=1) < reach)
        return robot


def _alike(new: Picture, old: Picture) -> bool:
    if new.depth.shape != old.depth.shape:
        return False
    deeper = np.count_nonzero(cv2.absdiff(new.depth, old.depth) > SAME_DEPTH / 2)
    repainted = np.count_nonzero(cv2.absdiff(new.colour, old.colour) > SAME_COLOUR)
    return bool(deeper + repainted < CHANGED_PIXELS)
