"""Follows objects from picture to picture, so that only what changed is segmented and labelled.

A track remembers its points. While the picture agrees with them, or hides them, the object has not
moved, and they claim their pixels. That is also what tells apart two stacked blocks of one colour.

With several views, each track belongs to the one that showed the most of it, and only that view
can contradict it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import LookRequest, Shape
from tutee_core.perception import evidence, segmentation, surfaces
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.evidence import SAME_DEPTH, Patch, tolerance
from tutee_core.perception.labels import Appearance
from tutee_core.perception.paint import same_paint
from tutee_core.perception.shapes import measure_in, shape_of, with_hidden_handle

NUDGED, ROLLED = 0.012, 0.09
"""How far from where it was, or was put, an object is taken for the same one without a model."""
REMEMBERED = 30

Describe = Callable[[Sequence[tuple[Cloud, Pixels]]], list[Appearance]]
Split = Callable[[Cloud, Pixels], list[Pixels]]


@dataclass(frozen=True)
class Shot:
    """One view's picture. `objects` and `robot` are parts of its foreground."""

    view: int
    cloud: Cloud
    objects: Pixels
    robot: Pixels


@dataclass(eq=False)
class Track:
    id: str
    view: int
    patch: Patch
    shape: Shape
    appearance: Appearance
    labelled_from: int
    """How many pixels the model was shown."""
    visible: bool = True

    @property
    def points(self) -> Array:
        return self.patch.points


@dataclass
class _Earlier:
    """Of one view's last picture."""

    depth: NDArray[np.float32]
    """Not a number where none was read."""
    dismissed: NDArray[np.bool_]
    """The pixels that were split, and found to show no object."""


class _Segment:
    def __init__(self, shot: Shot, pixels: Pixels) -> None:
        self.view, self.cloud, self.pixels = shot.view, shot.cloud, pixels
        self.patch, self.points = Patch.of(shot.cloud, pixels), shot.cloud.surface(pixels)
        self._robot = shot.robot

    @property
    def robot_nearby(self) -> Pixels:
        """The robot's pixels that are no further from it in the picture than it is long."""
        own, robot = (np.array(np.divmod(p, self.cloud.width)) for p in (self.pixels, self._robot))
        low, high = own.min(axis=1, keepdims=True), own.max(axis=1, keepdims=True)
        reach = (high - low).max()
        return self._robot[((low - reach <= robot) & (robot <= high + reach)).all(axis=0)]

    @cached_property
    def shape(self) -> Shape:
        return with_hidden_handle(shape_of(self.cloud, self.pixels), self.cloud.camera)

    @property
    def worth(self) -> tuple[bool, float]:
        """The whole of an object is better than a part that the picture's edge cuts off."""
        area = float((self.cloud.depth[self.pixels] ** 2).sum())
        return not self.cloud.touches_edge(self.pixels), area


class Tracker:
    def __init__(
        self, describe: Describe, split: Split = segmentation.segment, first_id: int = 1
    ) -> None:
        self._describe, self._split = describe, split
        self._next_id = first_id
        self._present: list[Track] = []
        self._away: list[Track] = []
        self._earlier: dict[int, _Earlier] = {}

    def update(self, shots: Sequence[Shot], hints: LookRequest) -> None:
        before = {track.id for track in self._present}
        unexplained = [self._follow(shot, hints.held) for shot in shots]
        segments = [
            _Segment(shot, pixels)
            for shot, fresh in zip(shots, unexplained, strict=True)
            if len(fresh)
            for pixels in self._split(shot.cloud, self._not_seen_elsewhere(shot, fresh))
        ]
        if len(shots) > 1:
            segments = self._once_each(segments)
        for segment in self._admit(segments, hints, before):
            earlier, hiding = self._earlier[segment.view], segment.robot_nearby
            earlier.dismissed[segment.pixels] = False
            # The hand may hide more of this, where an earlier picture had only the table.
            earlier.depth[hiding] = segment.cloud.depth[hiding]

    def start_over(self, held: str, rise: float) -> None:
        """At another table, which is so much higher. Only what is in the hand has come along."""
        self._away = [track for track in (*self._present, *self._away) if track.id == held]
        self._present, self._earlier = [], {}
        for track in self._away:
            heights = {key: getattr(track.shape, key) + rise for key in ("bottom", "top", "floor")}
            track.shape = replace(track.shape, **heights)

    def tracks(self, held: str) -> list[Track]:
        in_hand = [track for track in (*self._present, *self._away) if track.id == held]
        for track in in_hand:
            track.visible = False
        return [track for track in self._present if track.id != held] + in_hand

    def remembered(self) -> tuple[int, list[Any]]:
        """What `recall` needs, to know the same objects by the same ids after a restart."""
        return self._next_id, [*self._away, *self._present]

    def recall(self, next_id: int, objects: list[Any]) -> None:
        self._next_id, self._away = next_id, objects

    def expect(self, ids: Collection[str]) -> None:
        """Those of the recalled that had been in place are so until a picture says otherwise."""
        self._present = [track for track in self._away if track.id in ids]
        self._away = [track for track in self._away if track.id not in ids]

    def _new_id(self) -> str:
        self._next_id += 1
        return f"o{self._next_id - 1}"

    def _follow(self, shot: Shot, held: str) -> Pixels:
        """Check this view's tracks, and return the pixels that none of them accounts for."""
        cloud, claims = shot.cloud, dict[str, Pixels]()
        free = np.zeros(cloud.depth.size, dtype=bool)
        free[shot.objects] = True
        for track in [track for track in self._present if track.view == shot.view]:
            if (
                claim := None if track.id == held else evidence.still_there(track.patch, cloud)
            ) is None:
                self._present.remove(track)
                self._away.append(track)
            else:
                claims[track.id] = claim[free[claim]]
                free[claim] = False
        own = [track for track in self._present if track.id in claims]
        fresh = self._news(shot, np.flatnonzero(free), own, claims)
        for track in own:
            track.visible = len(claims[track.id]) >= surfaces.MIN_PIXELS / 2
        # Look again at what was largely hidden when it was labelled.
        due = [track for track in own if len(claims[track.id]) > 1.3 * track.labelled_from]
        appearances = self._describe([(cloud, claims[track.id]) for track in due])
        for track, appearance in zip(due, appearances, strict=True):
            track.appearance, track.labelled_from = appearance, len(claims[track.id])
        return fresh

    def _news(
        self, shot: Shot, free: Pixels, own: list[Track], claims: dict[str, Pixels]
    ) -> Pixels:
        """The free pixels worth splitting: no more of a track, and not the same old noise."""
        cloud = shot.cloud
        depth = np.where(cloud.sure, cloud.depth, np.float32(np.nan))
        dismissed, earlier = np.zeros(depth.size, dtype=bool), self._earlier.get(shot.view)
        if earlier and earlier.depth.shape == depth.shape:
            free = _grow(cloud, earlier.depth, free, own, claims)
            dismissed = earlier.dismissed & ~(np.abs(depth - earlier.depth) > tolerance(cloud))
            depth[shot.robot] = earlier.depth[shot.robot]
        telling = ~dismissed  # And higher than the table swells with noise.
        telling[free] &= cloud.points(free)[:, 2] > cloud.table + 5 * cloud.noise
        fresh = evidence.blobs(cloud, free, telling, 2 * surfaces.MIN_PIXELS)
        dismissed[fresh] = True
        self._earlier[shot.view] = _Earlier(depth, dismissed)
        return fresh

    def _not_seen_elsewhere(self, shot: Shot, pixels: Pixels) -> Pixels:
        """Without the other views' solid objects, or what is set on one would merge with it."""
        for track in self._present:
            if track.view != shot.view and not geometry.roomy(track.shape):
                pixels = pixels[~_within(shot.cloud.points(pixels), track.shape, SAME_DEPTH / 2)]
        return pixels

    def _once_each(self, segments: list[_Segment]) -> list[_Segment]:
        """Without those that show again what another view has."""
        kept: list[_Segment] = []
        for segment in sorted(segments, key=lambda segment: segment.worth, reverse=True):
            known: list[Track | _Segment] = [*self._present, *kept]
            if not _repeats(segment, (other for other in known if other.view != segment.view)):
                kept.append(segment)
        return kept

    def _admit(
        self, unknown: list[_Segment], hints: LookRequest, before: set[str]
    ) -> list[_Segment]:
        """Make tracks of the segments, and return those that became one."""
        known = []
        for track in sorted(self._away, key=lambda track: track.id == hints.placed)[::-1]:
            if track.id != hints.held and (
                found := _expected(track, unknown, hints, track.id in before)
            ):
                unknown.remove(found)
                known.append(found)
                self._show(track.id, found, track.appearance, track.labelled_from)
        unknown = [segment for segment in unknown if not self._is_stray(segment)]
        appearances = self._describe([(segment.cloud, segment.pixels) for segment in unknown])
        for segment, appearance in zip(unknown, appearances, strict=True):
            lost = [track for track in reversed(self._away) if track.id != hints.held]
            alike = chain(
                (track for track in lost if track.appearance.name == appearance.name),
                (t for t in lost if t.id in before and _shifted(t, segment, appearance)),
            )
            identity = next((track.id for track in alike), "") or self._new_id()
            self._show(identity, segment, appearance, len(segment.pixels))
        del self._away[:-REMEMBERED]
        return known + unknown

    def _is_stray(self, segment: _Segment) -> bool:
        """As the edge that shows when an object shifts by less than would count as moving."""
        solids = (track for track in self._present if not geometry.hollow(track.shape))
        return (bool(segment.cloud.noise) and _repeats(segment, solids)) or any(
            same_paint(segment.patch.colours, track.patch.colours)
            and segmentation.is_part(segment.points, track.points[track.patch.sure])
            for track in self._present
        )

    def _show(self, identity: str, seen: _Segment, looks: Appearance, shown: int) -> None:
        self._away = [track for track in self._away if track.id != identity]
        self._present.append(Track(identity, seen.view, seen.patch, seen.shape, looks, shown))


def _grow(
    cloud: Cloud,
    earlier: NDArray[np.float32],
    free: Pixels,
    tracks: list[Track],
    claims: dict[str, Pixels],
) -> Pixels:
    """Give newly uncovered pixels to the tracks that they continue, and return the rest."""
    if len(free) < surfaces.MIN_PIXELS / 4:
        return free
    uncovered = evidence.uncovered(cloud, earlier, free)
    for track in sorted(tracks, key=lambda track: -len(track.points)):
        known = claims[track.id]
        if not len(uncovered) or not len(known):
            continue
        added = segmentation.continuing(cloud, known, uncovered)
        if len(added):
            claims[track.id] = np.r_[known, added]
            track.patch += Patch.of(cloud, added)
            track.shape = measure_in(cloud, track.points, track.patch.sure)
            uncovered, free = np.setdiff1d(uncovered, added), np.setdiff1d(free, added)
    return free


def _within(points: Array, shape: Shape, headroom: float) -> NDArray[np.bool_]:
    inside = (points[:, 2] < shape.top + headroom) & (points[:, 2] > shape.bottom - SAME_DEPTH)
    inside &= (
        np.abs(points[:, :2] - geometry.centre(shape)).max(axis=1) < geometry.radius(shape) + NUDGED
    )
    inside[inside] = (
        geometry.distances(points[inside, :2], geometry.polygon(shape.outline)) < NUDGED / 2
    )
    return np.asarray(inside)


def _repeats(segment: _Segment, others: Iterable[Track | _Segment]) -> bool:
    """Whether most of it lies within objects that are known already."""
    points = segment.points[:: max(len(segment.points) // 200, 1)]
    covered = np.zeros(len(points), dtype=bool)
    for other in others:
        shape = other.shape
        inside = _within(points, shape, SAME_DEPTH)
        # What lies in a vessel is within it too, but is another colour.
        if inside.any() and not (
            geometry.roomy(shape) and not same_paint(segment.patch.colours, other.patch.colours)
        ):
            covered |= inside
    return bool(covered.mean() > 0.5)


def _shifted(track: Track, segment: _Segment, looks: Appearance) -> bool:
    """Whether it is a track that was nudged or uncovered, and has come out under a near name."""
    outlines = (geometry.polygon(one.shape.outline) for one in (track, segment))
    return geometry.gap(*outlines) < NUDGED and looks.could_be(track.appearance)


def _expected(
    track: Track, segments: list[_Segment], hints: LookRequest, just_lost: bool
) -> _Segment | None:
    """The segment that lies where a missing track is expected, and resembles it."""
    placed = track.id == hints.placed and len(hints.placed_at) == 2
    place = np.array(hints.placed_at) if placed else geometry.centre(track.shape)
    # What was put down may have jostled its neighbours, and may now half hide them.
    jostled = just_lost and len(hints.placed_at) == 2 and math.dist(place, hints.placed_at) < ROLLED
    size, loose = geometry.width(track.shape), placed or jostled

    def recognisable(segment: _Segment) -> bool:
        """Right where it was put, it may show a side that is lit quite otherwise."""
        exactly_there = placed and math.dist(geometry.centre(segment.shape), place) < 2 * NUDGED
        return exactly_there or same_paint(segment.patch.colours, track.patch.colours)

    distances = {
        segment: math.dist(geometry.centre(segment.shape), place)
        for segment in segments
        if recognisable(segment)
        and abs(geometry.width(segment.shape) - size)
        < (0.6 if loose else 0.1) * size + 4 * segment.cloud.noise
        and (loose or abs(segment.shape.top - track.shape.top) < tolerance(segment.cloud))
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest and distances[nearest] < (ROLLED if loose else NUDGED) else None
