"""Judges a set of samples: either the camera's pose with its error, or what is wrong with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tutee_core.arrays import Array
from tutee_core.cell.handeye import Accuracy, Fit, HandEye, turning
from tutee_core.cell.poses import as_pose, inverse
from tutee_core.cell.storage import Sample
from tutee_core.errors import InputError, RequestError, failure
from tutee_core.messages import Code
from tutee_core.motion.kinematics import Kinematics
from tutee_core.robots.profile import Pose, Profile

MIN_SAMPLES, MIN_TURNING = 8, 6.0
"""The second is the spread, in degrees, that is needed about each of two axes."""
MISPRINT = 0.01
USELESS_MILLIMETRES, USELESS_DEGREES = 10.0, 2.0


@dataclass(frozen=True)
class Calibration:
    mount: Pose
    accuracy: Accuracy
    used: int
    outliers: dict[int, float]
    """By its number from 1, the pixels by which each missed."""

    def describe(self) -> str:
        error = self.accuracy
        lines = [
            f"Calibrated from {self.used} samples. Each was predicted from the others to"
            f" {error.millimetres:.1f} mm, {error.degrees:.2f} degrees and {error.pixels:.2f} px.",
            f"The camera's pose has a standard error of {error.camera_millimetres:.2f} mm"
            f" and {error.camera_degrees:.2f} degrees.",
        ]
        lines += [
            f"Sample {number} was left out: it is {pixels:.1f} px from what the others say."
            " The marker may have slipped or bent."
            for number, pixels in self.outliers.items()
        ]
        return "\n".join(lines)


def camera_carrier(profile: Profile) -> str:
    """The link that the camera's pose is given in."""
    return profile.tool.frame if profile.camera.views else profile.base_frame


def hand_poses(kinematics: Kinematics, samples: Sequence[Sample]) -> list[Array]:
    profile = kinematics.profile
    if any(set(sample.joints) != set(profile.joints) for sample in samples):
        raise InputError("the saved samples are of an arm with other joints; delete them")
    joints = (np.array([sample.joints[name] for name in profile.joints]) for sample in samples)
    return [kinematics.link_pose(each, profile.tool.frame) for each in joints]


def lacking(hands: Sequence[Array]) -> str:
    """What keeps these poses from fixing the camera's, if anything."""
    if len(hands) < MIN_SAMPLES:
        return f"there are too few samples: {len(hands)}, of at least {MIN_SAMPLES}"
    most, second, _ = turning(hands)
    if most < MIN_TURNING:
        return "the poses are too alike: turn and tilt the hand by 20 to 30 degrees between them"
    if second < MIN_TURNING:
        return "the poses are too alike: the hand turned about one axis only; tilt it about another"
    return ""


def calibrate(kinematics: Kinematics, samples: Sequence[Sample], width: float) -> Calibration:
    """`width` is that of the marker's squares, in metres."""
    profile, hands = kinematics.profile, hand_poses(kinematics, samples)
    if problem := lacking(hands):
        raise _unusable(problem)
    on_wrist, bases = bool(profile.camera.views), [inverse(hand) for hand in hands]
    solver = HandEye(samples, bases if on_wrist else hands, width)
    free, kept = solver.solve()
    errors = solver.errors(free)
    _require_arrangement(HandEye(samples, hands if on_wrist else bases, width), errors, on_wrist)
    if len(kept) < len(samples) and (problem := lacking([hands[index] for index in kept])):
        dropped = len(samples) - len(kept)
        raise _unusable(f"without the {dropped} that disagree with the rest, {problem}")
    _require_scale(solver, free, kept, width)
    fit = solver.refine(free, kept)
    _require_accuracy(accuracy := solver.accuracy(fit, kept))
    outliers = {i + 1: float(error) for i, error in enumerate(errors) if i not in kept}
    return Calibration(as_pose(camera_carrier(profile), fit.camera), accuracy, len(kept), outliers)


def _unusable(reason: str) -> RequestError:
    return failure(Code.CAMERA, reason)


def _require_arrangement(other: HandEye, errors: Array, on_wrist: bool) -> None:
    if np.median(errors) < 3 or np.median(other.errors(other.solve()[0])) > np.median(errors) / 4:
        return
    raise _unusable(
        "the samples are those of a fixed camera; set camera.views to [] in the profile"
        if on_wrist
        else "the samples are those of a camera on the wrist; give the profile camera.views"
    )


def _require_scale(solver: HandEye, free: Fit, kept: Sequence[int], width: float) -> None:
    """The arm's own travel is a ruler against which the print is measured."""
    off = abs(free.scale - 1)
    if off > MISPRINT and off > 4 * solver.scale_error(free, kept):
        raise _unusable(
            f"the marker seems to be {1000 * width * free.scale:.1f} mm wide, not"
            f" {1000 * width:g}. Measure across its squares and give that as --width. If the print"
            " is right, the focal length in camera_info is not"
        )


def _require_accuracy(error: Accuracy) -> None:
    if error.millimetres > USELESS_MILLIMETRES:
        raise _unusable(
            f"the samples disagree by {error.millimetres:.0f} mm and {error.pixels:.1f} px. Check"
            " that the marker is flat, that neither it nor the camera can shift, and that the URDF"
            " is this arm's"
        )
    if error.camera_millimetres > USELESS_MILLIMETRES or error.camera_degrees > USELESS_DEGREES:
        raise _unusable(
            f"the camera's pose is uncertain by {error.camera_millimetres:.0f} mm and"
            f" {error.camera_degrees:.1f} degrees. Take more --samples, nearer and more tilted"
        )
