"""One run of `tutee calibrate`: what it tells the user, and what it writes."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from functools import partial

import numpy as np

from tutee_core.arrays import Array
from tutee_core.cell.calibration import calibrate, camera_carrier, hand_poses, lacking
from tutee_core.cell.poses import apart, as_pose, inverse
from tutee_core.cell.sampler import Sampler
from tutee_core.cell.storage import Files
from tutee_core.clock import Clock
from tutee_core.errors import InputError, RequestError, failure
from tutee_core.messages import Code
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.frames import Frames
from tutee_core.robots.profile import Pose

HINT_AFTER = 3.0
"""Seconds that a hint must hold before it is worth a line."""


class Session:
    """Feed `sampler` and `frames`, call `step` until it is false, and then `finish`."""

    def __init__(
        self, kinematics: Kinematics, files: Files, clock: Clock, say: Callable[[str], None]
    ) -> None:
        self.sampler, self.frames = Sampler(kinematics, clock), Frames()
        self._kinematics, self._profile = kinematics, kinematics.profile
        self._files, self._clock, self._say = files, clock, say
        self._by_tf: Array | None = None
        self._progressed = clock.wall()
        self._hint, self._hint_due = "", np.inf

    def introduce(self, wanted: int) -> None:
        self._say(
            "The camera is on the wrist, so fix the marker flat on the table."
            if self._profile.camera.views
            else "The camera is fixed, so fasten the marker to the hand, on something stiff."
        )
        self._say(
            f"Move the arm to {wanted} poses, tilted differently, and let it rest for a second at"
            " each. Tutee moves nothing. Ctrl-C ends early, with the samples so far."
        )
        if self._files.samples:
            self._say(f"Going on from the {len(self._files.samples)} samples in {self._files.log}.")

    def step(self, wanted: int, patience: float) -> bool:
        """Whether to go on. It gives up after `patience` seconds without a sample."""
        samples = self._files.samples
        if sample := self.sampler.poll(samples):
            self._files.add(sample)
            self._progressed = self._clock.wall()
            self._say(f"Sample {len(samples)} of {wanted}: {len(sample.ids)} corners.")
        self._consult_tf()
        self._pass_on_hint()
        if len(samples) >= wanted and self.sampler.frame:
            if not (problem := lacking(hand_poses(self._kinematics, samples))):
                return False
            if sample:
                self._say(f"More are needed, as {problem}.")
        if self._clock.wall() - self._progressed > patience:
            self._say(f"No new sample has come in {patience:g} s.")
            return False
        return True

    def finish(self, width: float) -> None:
        files = self._files
        if not files.samples:
            unseen = self.sampler.frame and not self.sampler.marker_seen
            what = "the marker was never seen" if unseen else "no sample was taken"
            raise failure(Code.CAMERA, f"{what}: {self.sampler.hint or 'it ended too soon'}")
        try:
            result = calibrate(self._kinematics, files.samples, width)
            self._say(result.describe())
            self._compare(result.mount)
            files.write_profile(result.mount, result.describe())
        except (RequestError, InputError) as error:
            kept = f"The samples are kept in {files.log}; --resume goes on from them."
            raise failure(Code.CAMERA, f"{error}. {kept}") from None
        self._say(f"Wrote {files.profile}. Give it as robot:= or --robot.")
        self._offer_tf(result.mount)

    def _pass_on_hint(self) -> None:
        if (hint := self.sampler.hint) != self._hint:
            self._hint, self._hint_due = hint, self._clock.wall() + HINT_AFTER
        if hint and self._clock.wall() >= self._hint_due:
            self._say(f"  ({hint})")
            self._hint_due = np.inf

    def _consult_tf(self) -> None:
        sampler, base = self.sampler, self._profile.base_frame
        if self._by_tf is not None or not (sampler.frame and sampler.resting):
            return
        if (pose := self.frames.pose(base, sampler.frame, sampler.joints.stamp)) is not None:
            carrier = self._kinematics.link_pose(
                sampler.joints.arm(), camera_carrier(self._profile)
            )
            self._by_tf = inverse(carrier) @ pose
            self._say(
                f"tf already connects {base} and {sampler.frame}, so no calibration is needed."
                " Go on to check it, or press Ctrl-C."
            )

    @property
    def needless(self) -> bool:
        """Whether a user who leaves now has what they came for."""
        return self._by_tf is not None and bool(
            lacking(hand_poses(self._kinematics, self._files.samples))
        )

    def _compare(self, mount: Pose) -> None:
        earlier = {"tf's": self._by_tf}
        if (old := self._profile.camera.mount) is not None:
            at_home = partial(self._kinematics.link_pose, self._kinematics.home)
            earlier["the profile's"] = (
                inverse(at_home(mount.frame)) @ at_home(old.frame) @ old.matrix
            )
        for whose, pose in earlier.items():
            if pose is not None:
                millimetres, degrees = apart(mount.matrix, pose)
                self._say(
                    f"It differs from {whose} by {millimetres:.1f} mm and {degrees:.2f} degrees."
                )

    def _offer_tf(self, mount: Pose) -> None:
        """A frame has one parent, so the root of the camera driver's own frames is placed."""
        if not (optical := self.sampler.frame.lstrip("/")):
            return
        root, robots = optical, self.frames.lineage(self._profile.base_frame)
        for frame in self.frames.lineage(optical):
            if frame in robots or self._kinematics.model.existFrame(frame):
                break
            root = frame
        inner = self.frames.pose(optical, root, self.sampler.joints.stamp)
        if inner is None:
            root, inner = optical, np.eye(4)
        pose = as_pose(mount.frame, mount.matrix @ inner)
        values = zip(("x", "y", "z", "roll", "pitch", "yaw"), (*pose.xyz, *pose.rpy), strict=True)
        flags = " ".join(f"--{name} {value:.5f}" for name, value in values)
        frames = shlex.join(["--frame-id", mount.frame, "--child-frame-id", root])
        instead = f", in place of what now places {root}" if self._by_tf is not None else ""
        self._say(f"Or publish the same on tf{instead}:")
        self._say(f"  ros2 run tf2_ros static_transform_publisher {flags} {frames}")
