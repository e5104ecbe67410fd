"""The doctor's checks of where things are: the camera, the table, and the arm's poses."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tutee_core.arrays import Array
from tutee_core.cell.survey import Finding, Survey, fault, of_type, ok, skipped, warning
from tutee_core.cell.topics import TF
from tutee_core.errors import RequestError
from tutee_core.motion.collision import ITSELF, Collisions, Surroundings
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.images import Picture
from tutee_core.perception.monocular.sight import Sight

LEVEL, UPRIGHT = 1.0, 10.0
"""Degrees by which the table may seem to slope, and the tool to lean at home."""
REACH_DOWN, HEADROOM = 0.02, 0.15
"""Metres above the table that the workspace must reach down to, and up to."""
COVERED, HALF_BLIND = 0.9, 0.5
SLANTED, BUSY = 15.0, 0.4
"""Without depth: the least degrees from overhead, and the most of the picture that is no table."""
AT_VIEW = 0.1
"""Radians from a view within which the camera should see the table."""


def check_frames(survey: Survey) -> Iterator[Finding]:
    profile, frames = survey.profile, survey.frames
    base, image = profile.base_frame, survey.images.get(profile.camera.color)
    if profile.camera.mount:
        yield ok(f"the profile mounts the camera on {profile.camera.mount.frame}")
    elif image is None:
        yield skipped("a colour picture, which names the camera's frame")
    elif not image.frame:
        yield fault("the pictures name no frame", "Run tutee calibrate, which needs none.")
    elif any(
        frames.pose(base, image.frame, arrival.stamp) is not None
        for arrival in survey.arrivals[profile.camera.color][::-1][:30]
    ):
        yield ok(f"tf connects {base} and {image.frame}")
    elif (root := frames.lineage(image.frame)[-1]) == frames.lineage(base)[-1]:
        yield fault(
            f"tf connects {base} and {image.frame}, but not at the time of the pictures",
            "Check that robot_state_publisher gets joint states, and shares the camera's clock.",
        )
    else:
        fix = "Run tutee calibrate, or publish a transform that you already have."
        for key in ("tf", "tf_static"):
            if not survey.topics.get(survey.full(name := getattr(profile.topics, key))):
                alike = (other for other in of_type(survey.topics, [TF]) if other.endswith(key))
                fix = survey.near_miss(name, alike, f"topics.{key}") or fix
        ends = f", whose frames end at {root}" if root != image.frame.lstrip("/") else ""
        yield fault(f"tf has no transform from {base} to {image.frame}{ends}", fix)


class Layout:
    def __init__(self, survey: Survey, kinematics: Kinematics) -> None:
        self._survey, self._kinematics, self._profile = survey, kinematics, survey.profile

    @cached_property
    def _mount(self) -> tuple[str, Array] | None:
        """The link that the camera rides on, and its pose there."""
        if mount := self._profile.camera.mount:
            return mount.frame, mount.matrix
        if (picture := self._survey.picture) is None:
            return None
        frames, model = self._survey.frames, self._kinematics.model
        links = (frame for frame in frames.lineage(picture.frame) if model.existBodyName(frame))
        link = next(links, self._profile.base_frame)
        pose = frames.pose(link, picture.frame, picture.stamp)
        return None if pose is None else (link, pose)

    def _camera_at(self, joints: Array) -> Array:
        assert self._mount is not None
        return self._kinematics.link_pose(joints, self._mount[0]) @ self._mount[1]

    @cached_property
    def _cloud(self) -> Cloud | Sight | RequestError | None:
        """What perception would make of the picture, or why it would refuse it."""
        joints, picture = self._survey.joints, self._survey.picture
        if not (picture and self._mount and joints.stamp >= 0):
            return None
        arm = joints.arm(picture.stamp)
        try:
            if self._profile.camera.depth:
                return Cloud(picture, self._camera_at(arm), self._profile.workspace)
            robot = self._kinematics.corners(arm, joints.gap(), 0.0)
            return Sight(picture, self._camera_at(arm), self._profile, robot)
        except RequestError as error:
            return error

    @property
    def _height(self) -> float:
        """Of the table: as measured, or as perception assumes before it has looked."""
        cloud = self._cloud
        return cloud.table if isinstance(cloud, Cloud) else self._profile.assumed_table

    def check_table(self) -> Iterator[Finding]:
        low, high = self._profile.workspace.low[2], self._profile.workspace.high[2]
        views, table = self._profile.camera.views, self._height
        if (cloud := self._cloud) is None:
            yield skipped("pictures, joint states and the camera's pose")
        elif isinstance(cloud, RequestError):
            if views and np.abs(self._survey.joints.arm() - views).max(axis=1).min() > AT_VIEW:
                yield warning(
                    str(cloud), "Move the arm to one of camera.views, and run this again."
                )
            else:
                yield fault(str(cloud), "Aim the camera at a clear table, and run tutee calibrate.")
        elif isinstance(cloud, Sight):
            yield from self._check_without_depth(cloud)
        elif (tilt := math.degrees(cloud.tilt)) > LEVEL:
            yield warning(
                f"the table looks tilted by {tilt:.1f} degrees, so grasps may be off",
                "If it is level with the arm's base, run tutee calibrate.",
            )
        else:
            text = f"the table is at z = {table:z.3f}"
            fix = f"If that is its height, set the z of workspace.low to {table + 0.005:.3f}."
            if table + HEADROOM > high:
                fix = f"{fix} Raise that of workspace.high to {table + 0.5:.2f}."
                yield fault(f"{text}, and the workspace ends at {high:g}", fix)
            elif low > table + REACH_DOWN:
                yield fault(f"{text}, and the tool goes no lower than {low:g}", fix)
            elif low < table - 0.005:
                yield warning(f"{text}, and the workspace goes below it, to {low:g}", fix)
            else:
                yield ok(text)

    def _check_without_depth(self, sight: Sight) -> Iterator[Finding]:
        middle = np.mean([self._profile.placing.low, self._profile.placing.high], axis=0)[:2]
        above = sight.pose[2, 3] - sight.table
        if (slant := math.degrees(math.atan2(math.dist(middle, sight.nadir), above))) < SLANTED:
            yield warning(
                f"the camera is {slant:.0f} degrees from overhead, where heights do not show",
                "Move it aside, to look down at about 30 degrees from the vertical.",
            )
        if (share := sight.things[~sight.hidden].mean()) > BUSY:
            yield warning(
                f"{share:.0%} of what it sees around the workspace has not the table's colour",
                "Clear the table, or cover it with a plain mat.",
            )
        yield ok(f"without depth, the table is taken to be at z = {sight.table:z.3f}")

    def check_poses(self) -> Iterator[Finding]:
        profile, collisions, problems = self._profile, Collisions(self._kinematics), []
        collisions.update(Surroundings(table=self._height))
        views = {f"camera.views[{index}]": view for index, view in enumerate(profile.camera.views)}
        for key, joints in {"home": profile.home, **views}.items():
            tool = self._kinematics.tool_pose(np.array(joints))
            choose = f"Jog the arm to a better pose, and copy its joints to {key}."
            if not profile.workspace.contains(tool[:3, 3]):
                place = ", ".join(f"{value:.2f}" for value in tool[:3, 3])
                text = f"at {key} the tool is at ({place}), outside the workspace"
                problems.append(fault(text, f"{choose} Or widen workspace."))
            if hits := collisions.of_arm(np.array(joints), profile.gripper.stroke):
                names = ("itself" if hit == ITSELF else f"the {hit}" for hit in sorted(hits))
                problems.append(fault(f"at {key} the arm hits {' and '.join(names)}", choose))
            lean = math.degrees(math.acos(np.clip(-tool[2, 2], -1, 1)))
            if key == "home" and lean > UPRIGHT and not self._kinematics.leans:
                text = f"at home the tool points {lean:.0f} degrees away from straight down"
                problems.append(warning(text, f"{choose} If it does point down, correct tool."))
        poses = "home and the views are" if views else "home is"
        yield from problems or [ok(f"{poses} in the workspace, and free of collisions")]

    def check_coverage(self) -> Iterator[Finding]:
        profile, model, views = self._profile, self._kinematics.model, self._profile.camera.views
        if not (self._mount and self._survey.picture):
            yield skipped("pictures and the camera's pose")
            return
        rides = bool(model.frames[model.getBodyId(link := self._mount[0])].parentJoint)
        if rides and not views:
            text = f"the camera moves with {link}, but the profile has no views"
            yield fault(text, "Set camera.views to joint poses from which it sees the table.")
            return
        if views and not rides:
            yield fault("the camera is fixed, but the profile has views", "Set camera.views to [].")
            return
        (x0, y0, _), (x1, y1, _) = profile.placing.low, profile.placing.high
        x, y = np.meshgrid(np.linspace(x0, x1, 20), np.linspace(y0, y1, 20))
        points = np.column_stack([x.ravel(), y.ravel(), np.full(x.size, self._height)])
        cameras = (self._camera_at(np.array(joints)) for joints in views or [profile.home])
        seen = np.any([_in_view(points, pose, self._survey.picture) for pose in cameras], axis=0)
        text = f"the {'views cover' if views else 'camera covers'} {seen.mean():.0%} of placing"
        if seen.mean() >= COVERED:
            yield ok(text)
            return
        missed = points[~seen]
        example = missed[np.linalg.norm(missed - missed.mean(axis=0), axis=1).argmin()]
        yield (fault if seen.mean() < HALF_BLIND else warning)(
            f"{text}, and not ({example[0]:.2f}, {example[1]:.2f})",
            f"{'Add to camera.views' if views else 'Move the camera back'}, or shrink placing.",
        )


def _in_view(points: Array, camera: Array, picture: Picture) -> NDArray[np.bool_]:
    rays = (points - camera[:3, 3]) @ camera[:3, :3] @ picture.intrinsics.T
    edges = rays[:, 2:] * picture.depth.shape[::-1]
    return np.asarray(((rays[:, :2] > 0) & (rays[:, :2] < edges)).all(axis=1))
