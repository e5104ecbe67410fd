"""Takes a sample whenever the arm has come to rest at a new pose with the marker in view."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tutee_core.cell.calibration import hand_poses
from tutee_core.cell.marker import find_corners
from tutee_core.cell.poses import apart
from tutee_core.cell.storage import MIN_CORNERS, Sample
from tutee_core.clock import Clock
from tutee_core.errors import RequestError
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.images import CameraFeed, Picture
from tutee_core.perception.lens import Lens

STILL, REST, AFTER = 0.001, 0.7, 0.1
"""No joint strays by so many radians for so many seconds before a picture, and so many after."""
NEW_MILLIMETRES, NEW_DEGREES = 50.0, 8.0
SILENCE = 2.0


class Sampler:
    """Feed `camera`, `joints` and `lens`, and call `poll` often.

    A picture is placed among the joint states by when it arrived, never by comparing their stamps,
    so the camera's machine and the arm's need not agree on the time.
    """

    def __init__(self, kinematics: Kinematics, clock: Clock) -> None:
        self._kinematics, self._profile = kinematics, kinematics.profile
        self.camera, self.joints = CameraFeed(self._profile.camera), JointFeed(self._profile, clock)
        self.lens: Lens | None = None
        self.hint = ""
        """What the user should know, if no sample comes."""
        self.frame, self.marker_seen = "", False
        self.resting = False
        self._anchor, self._since = np.full(len(self._profile.joints), math.inf), 0.0
        self._looked, self._counted = -math.inf, (-math.inf, 0.0)
        self._pending: tuple[Sample, float] | None = None

    def poll(self, taken: Sequence[Sample]) -> Sample | None:
        if not self._at_rest():
            self._looked, self._pending = self.camera.stamp, None
        elif self._pending:
            sample, stamp = self._pending
            if self.joints.stamp >= stamp + AFTER:
                self._pending = None
                return sample
        elif (picture := self.camera.picture_after(self._looked)) and self.lens:
            self._looked, self.frame = picture.stamp, picture.frame
            if self._is_new(taken) and (found := self._read(picture, self.lens)):
                self._pending, self.hint = (found, self.joints.stamp), ""
        elif self.joints.stamp - self._since > SILENCE and not self._pictures_come():
            self.hint = f"{self.camera.why_no_picture(self._looked)}; try tutee doctor"
        return None

    def _pictures_come(self) -> bool:
        """Whether the last one that was looked at is recent."""
        if self._looked != self._counted[0]:
            self._counted = self._looked, self.joints.stamp
        return bool(self.frame) and self.joints.stamp - self._counted[1] < SILENCE

    def _at_rest(self) -> bool:
        self.resting = False
        try:
            self.joints.require_fresh(SILENCE)
        except RequestError as error:
            self.hint, self._since = f"{error}; try tutee doctor", math.inf
            return False
        if (
            np.abs(self.joints.arm() - self._anchor).max() > STILL
            or self._since > self.joints.stamp
        ):
            self._anchor, self._since = self.joints.arm(), self.joints.stamp
            self.hint = "waiting for the arm to come to rest"
        self.resting = self.joints.stamp - self._since >= REST
        return self.resting

    def _is_new(self, taken: Sequence[Sample]) -> bool:
        hand = self._kinematics.link_pose(self._anchor, self._profile.tool.frame)
        for number, earlier in enumerate(hand_poses(self._kinematics, taken), 1):
            millimetres, degrees = apart(hand, earlier)
            if millimetres < NEW_MILLIMETRES and degrees < NEW_DEGREES:
                self.hint = f"this is the pose of sample {number}; move on, and tilt the hand"
                return False
        return True

    def _read(self, picture: Picture, lens: Lens) -> Sample | None:
        height, width = picture.depth.shape
        if (lens.width, lens.height) != (width, height):
            self.hint = f"{self._profile.camera.info} is for another size than {width}x{height}"
            return None
        ids, pixels = find_corners(picture.colour)
        self.marker_seen |= bool(len(ids))
        if len(ids) < MIN_CORNERS:
            self.hint = (
                "too little of the marker shows; bring all of it into view"
                if len(ids)
                else "no marker shows; face it to the camera, 30 to 70 cm away, without glare"
            )
            return None
        return Sample(
            joints=dict(zip(self._profile.joints, self.joints.arm().tolist(), strict=True)),
            intrinsics=lens.matrix.tolist(),
            ids=ids.tolist(),
            pixels=lens.straighten(pixels).round(3).tolist(),
        )
