"""The perception node's logic: from the camera and the joints to tracked, labelled objects."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.clock import Clock, Stopwatch, clock_mismatch
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code, LookRequest, Shape, Sighting, Thing, View, Viewfinder, Words
from tutee_core.motion import grasps
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.annotating import Annotated, Tracked, annotate
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.evidence import SAME_COLOUR, SAME_DEPTH
from tutee_core.perception.frames import Frames
from tutee_core.perception.gallery import Gallery, ReadViews
from tutee_core.perception.images import CameraFeed, Picture
from tutee_core.perception.labels import Labeller, scene_embedding
from tutee_core.perception.monocular.tracker import ColourTracker
from tutee_core.perception.numbering import SHOWN, Candidate, Numbered, draw_numbers, showing
from tutee_core.perception.renaming import as_shown
from tutee_core.perception.segmentation import segment
from tutee_core.perception.tracking import Shot, Split, Track, Tracker
from tutee_core.perception.viewfinder import Outlines
from tutee_core.recovery.keepsakes import keep, kept
from tutee_core.settings import PerceptionSettings

ROBOT_MARGIN, SAG = 0.008, 0.035
CHANGED_PIXELS = 25
AT_REST = 2.0
"""Seconds that the arm must have stood still before it looks of its own accord."""


class Perception:
    """Feed `camera`, `joints` and `frames` from any thread."""

    def __init__(
        self,
        kinematics: Kinematics,
        labeller: Labeller,
        clock: Clock,
        settings: PerceptionSettings,
        read_views: ReadViews = lambda keys: (),
        split: Split = segment,
        first_id: int = 1,
    ) -> None:
        self._kinematics, self._profile = kinematics, kinematics.profile
        self.camera, self.frames = CameraFeed(self._profile.camera), Frames()
        self.joints = JointFeed(self._profile, clock)
        self._labeller, self._clock, self._settings = labeller, clock, settings
        self._tracker, self._lock = Tracker(labeller.describe, split, first_id), threading.Lock()
        if not self._profile.camera.depth:
            self._tracker = ColourTracker(kinematics, labeller, first_id)
        self._tracker.recall(*kept("tracks", self._tracker.remembered()))
        camera = self._profile.camera
        if camera.depth and not (camera.mount or camera.views or self._profile.base):
            self._tracker.expect(kept("present", set[str]()))  # The arm may have stopped over one.
        self._kept: list[tuple[str, Shape]] = []
        self._cloud: Cloud | None = None
        self._scan: dict[int, Shot] = {}
        self._views: dict[int, Cloud] = {}
        """What the tracks were last updated from."""
        self._held = ""
        self._gallery = Gallery(labeller, read_views)
        self._latest = -np.inf, Stopwatch(clock)
        self._outlines = Outlines({}, ())

    def look(self, request: LookRequest) -> Sighting:
        """What a frame taken from now on shows.

        A wrist camera's views are taken in together, when the last has been shot. Asked for no
        view, it only checks that the camera works, and tells what it saw before.
        """
        picture = self._picture_after(self._clock.now())
        if self.joints.empty(picture.stamp):
            request = replace(request, held="")
        with self._lock:
            self._gallery.follow(request.tags)
            if not self._profile.camera.views:
                self._track(picture, request)
            elif request.view >= 0:
                self._add_view(picture, request)
            tracks = self._tracker.tracks(request.held)
            scene = scene_embedding([track.appearance for track in tracks])
            things = self._things(tracks, request)
            cloud, gap = self._cloud, self.joints.gap(picture.stamp)
        if cloud is None:
            return Sighting(0.0, (), self._profile.assumed_table, gap)
        stamp = cloud.picture.stamp if self._profile.camera.views else picture.stamp
        return Sighting(stamp, things, cloud.table, gap, scene)

    def numbered(self, ids: Sequence[str]) -> Numbered | None:
        """The last picture that it took in, with 1, 2 and so on drawn on these objects.

        None if it shows none of them. What is in the hand is out of the picture.
        """
        with self._lock:
            candidates = [
                Candidate(ids.index(id_) + 1, track.view, track.points)
                for track in self._tracker.tracks("")
                if (id_ := self._known_as(track.id)) in ids
            ]
            return draw_numbers(self._views, candidates)

    def things(self) -> list[Thing]:
        """As of the last picture that it took in, without what is in the hand."""
        with self._lock:
            return [one.thing for one in self._standing()]

    def annotated(self) -> Annotated | None:
        """That picture, with their outlines, names and ids."""
        with self._lock:
            views, standing = self._views, self._standing()
        return annotate(views, standing)

    def outline(self) -> None:
        """Bring the viewfinder's outlines up to date. It waits for a look that is under way."""
        with self._lock:
            views, standing = self._views, self._standing()
        self._outlines = Outlines(views, standing)

    def viewfinder(self) -> Viewfinder | None:
        """It never waits. At rest, a wrist camera shows its last scan, which has every object."""
        resting = self._profile.camera.views and self.joints.arm_still()
        if resting and (scan := self._outlines.as_taken()):
            return scan
        return self._outlines.over(*new) if (new := self.camera.newest_colour()) else None

    def portray(self, thing: str) -> list[View]:
        """As it looked when it was labelled, and as it looks now, if it shows."""
        with self._lock:
            track = next((t for t in self._tracker.tracks(self._held) if t.id == thing), None)
            if track is None:
                raise failure(Code.NOT_FOUND, "I no longer see that thing")
            looks = [track.appearance]
            if track.visible and (cloud := self._views.get(track.view)):
                pixels = np.unique(showing(cloud, track.points))
                if len(pixels) >= SHOWN * len(track.points):
                    looks += self._labeller.describe([(cloud, pixels)])
            return self._gallery.views_of([one.likeness for one in looks])

    def watch(self) -> None:
        """Keep up with the table between commands, so that a command finds it labelled."""
        now = self._clock.now()
        if (
            self._profile.camera.views
            or not self._cloud
            or now - self._cloud.picture.stamp < AT_REST / 2
        ):
            return
        moved = (self.joints.arm(now - ago) - self.joints.arm() for ago in (AT_REST / 2, AT_REST))
        if max(np.abs(change).max() for change in moved) > 1e-3:
            return
        with self._lock, suppress(RequestError):  # The next look reports what is wrong.
            if picture := self.camera.picture_after(self._cloud.picture.stamp):
                self._track(picture, LookRequest(held=self._held))

    def problem(self) -> str:
        """Why the arm should not move, if the camera has gone quiet. Call it often."""
        if (stamp := self.camera.stamp) != self._latest[0]:
            self._latest = stamp, Stopwatch(self._clock)
        stale = self._latest[1].elapsed > self._settings.silence
        return self.camera.why_no_picture(stamp) if stale else ""

    def _standing(self) -> list[Tracked]:
        tracks = self._tracker.tracks(self._held)
        named = zip(self._things(tracks, Words()), tracks, strict=True)
        return [
            Tracked(replace(thing, id=self._known_as(thing.id)), track.points)
            for thing, track in named
            if thing.id != self._held
        ]

    def _known_as(self, track: str) -> str:
        """The id that belief has for a track."""
        return track

    def _things(self, tracks: Sequence[Track], words: Words) -> tuple[Thing, ...]:
        """As the model labels them, and then as they were shown."""
        labeller, things = self._labeller, []
        known = self._gallery.recognise([track.appearance.likeness for track in tracks])
        for track, tags in zip(tracks, known, strict=True):
            looks = track.appearance
            matches = tuple(labeller.matches(looks, words))
            thing = Thing(track.id, looks.noun, looks.colour, track.shape, track.visible, matches)
            things.append(as_shown(thing, tags, self._gallery.tags, labeller.vocabulary))
        return tuple(things)

    def _picture_after(self, stamp: float) -> Picture:
        timeout = self._settings.camera_timeout

        def mixed() -> str:
            latest, topic = self.camera.stamp, self._profile.camera.color
            return clock_mismatch(topic, latest, stamp) if latest != before else ""

        before = self.camera.stamp
        self._clock.wait(lambda: self.camera.has_picture_after(stamp) or bool(mixed()), timeout)
        if (picture := self.camera.picture_after(stamp)) is None:
            problem = mixed()
            raise failure(
                Code.CLOCK if problem else Code.CAMERA, problem or self.camera.why_no_picture(stamp)
            )
        if problem := clock_mismatch(self._profile.camera.color, picture.stamp, stamp):
            raise failure(Code.CLOCK, problem)
        self._clock.wait(lambda: self.joints.stamp >= picture.stamp - 0.05, timeout)
        self.joints.require_fresh(timeout)
        return picture

    def _track(self, picture: Picture, request: LookRequest) -> None:
        if self._cloud and request.held == self._held and _alike(picture, self._cloud.picture):
            return
        if isinstance(self._tracker, ColourTracker):
            arm = self.joints.arm(picture.stamp), self.joints.gap(picture.stamp)
            cloud = self._tracker.see(picture, self._camera_pose(picture), *arm, request)
            self._views, self._cloud, self._held = {0: cloud}, cloud, request.held
            self._keep_tracks()
        else:
            self._take_in([self._shoot(picture, request)], request)

    def _add_view(self, picture: Picture, request: LookRequest) -> None:
        self._scan = {view: shot for view, shot in self._scan.items() if view < request.view}
        self._scan[request.view] = self._shoot(picture, request)
        if request.view == len(self._profile.camera.views) - 1:
            self._take_in(list(self._scan.values()), request)

    def _take_in(self, shots: Sequence[Shot], request: LookRequest) -> None:
        self._tracker.update(shots, request)
        self._views = {shot.view: shot.cloud for shot in shots}
        self._cloud, self._held = shots[-1].cloud, request.held
        self._keep_tracks()

    def _keep_tracks(self) -> None:
        """They take megabytes, so not for a picture that differs only by its noise."""
        shapes = [(track.id, track.shape) for track in self._tracker.tracks("")]
        if shapes != self._kept:
            self._kept = shapes
            keep("tracks", self._tracker.remembered())
            keep("present", {id_ for id_, _ in shapes})

    def _shoot(self, picture: Picture, request: LookRequest) -> Shot:
        cloud = Cloud(picture, self._camera_pose(picture), self._profile.workspace)
        foreground = cloud.foreground()
        points = cloud.points(foreground)
        robot = self._is_robot(points, picture.stamp, request.held)
        fixed = np.zeros(len(points), dtype=bool)
        for box in self._profile.obstacles:
            fixed |= (
                (points > np.subtract(box.low, ROBOT_MARGIN))
                & (points < np.add(box.high, ROBOT_MARGIN))
            ).all(axis=1)
        return Shot(max(request.view, 0), cloud, foreground[~robot & ~fixed], foreground[robot])

    def _camera_pose(self, picture: Picture) -> Array:
        if mount := self._profile.camera.mount:
            return (
                self._kinematics.link_pose(self.joints.arm(picture.stamp), mount.frame)
                @ mount.matrix
            )
        base, frames = self._profile.base_frame, self.frames
        self._clock.wait(lambda: frames.reaches(picture.frame, picture.stamp), 1.0)
        if (pose := frames.pose(base, picture.frame, picture.stamp)) is None:
            raise failure(
                Code.CAMERA,
                f"tf has no transform from {base} to {picture.frame};"
                " publish one, or run tutee calibrate",
            )
        return pose

    def _is_robot(self, points: Array, stamp: float, held: str) -> NDArray[np.bool_]:
        """The arm, and whatever hangs from its fingers."""
        joints = self.joints.arm(stamp)
        robot = self._kinematics.covers(points, joints, self.joints.gap(stamp), ROBOT_MARGIN)
        for shape in (track.shape for track in self._tracker.tracks(held) if track.id == held):
            tool = self._kinematics.tool_pose(joints)
            offset = (points - tool[:3, 3]) @ tool[:3, :3]
            # Something wider than the gripper is held by its rim.
            by_rim = grasps.by_rim(shape, self._profile.gripper)
            reach = geometry.radius(shape) * (2 if by_rim else 1) + 2 * ROBOT_MARGIN
            # Its foot may have been hidden, so it may reach as far down as the table was.
            drop = (
                shape.top
                - (self._cloud.table if self._cloud else shape.bottom)
                + (SAG if by_rim else ROBOT_MARGIN)
            )
            # It stands off a fixed jaw, and off the axis of a hand that leaned to take it.
            reach += abs(self._profile.gripper.middle(self.joints.gap(stamp)))
            reach += self._kinematics.leans * drop / 2
            beneath = (offset[:, 2] < drop) & (offset[:, 2] > -0.06)
            robot |= beneath & (np.linalg.norm(offset[:, :2], axis=1) < reach)
        return robot


def _alike(new: Picture, old: Picture) -> bool:
    if new.depth.shape != old.depth.shape:
        return False
    deeper = np.count_nonzero(cv2.absdiff(new.depth, old.depth) > SAME_DEPTH / 2)
    repainted = np.count_nonzero(cv2.absdiff(new.colour, old.colour) > SAME_COLOUR)
    return bool(deeper + repainted < CHANGED_PIXELS)
