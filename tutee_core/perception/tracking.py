"""Follows objects from picture to picture, so that only what changed is segmented and labelled.

A track remembers its points. While the picture agrees with them, or hides them, the object has not
moved, and they claim their pixels. That is also what tells apart two stacked blocks of one colour.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.messages import LookRequest, Shape
from tutee_core.motion.trajectory import Array
from tutee_core.perception import segmentation
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.labels import Appearance
from tutee_core.perception.shapes import measure

SAME_DEPTH, SAME_COLOUR = 0.004, 60
NUDGED, ROLLED = 0.012, 0.09
"""How far from where it was, or was put, an object is taken for the same one without a model."""
REMEMBERED = 30

Describe = Callable[[Cloud, Sequence[Pixels]], list[Appearance]]


@dataclass
class Track:
    id: str
    points: Array
    colours: NDArray[np.uint8]
    shape: Shape
    appearance: Appearance
    labelled_from: int
    """How many pixels the model was shown."""
    visible: bool = True


class Tracker:
    def __init__(self, describe: Describe) -> None:
        self._describe = describe
        self._ids = (f"o{number}" for number in count(1))
        self._present: list[Track] = []
        self._away: list[Track] = []
        self._depth = np.empty(0, dtype=np.float32)

    def update(self, cloud: Cloud, objects: Pixels, robot: Pixels, hints: LookRequest) -> None:
        """`objects` and `robot` divide the foreground between them."""
        free = np.zeros(cloud.depth.size, dtype=bool)
        free[objects] = True
        claims: dict[str, Pixels] = {}
        lost: set[str] = set()
        for track in self._present.copy():
            claim = None if track.id == hints.held else self._still_there(track, cloud)
            if claim is None:
                self._present.remove(track)
                self._away.append(track)
                lost.add(track.id)
            else:
                claims[track.id] = claim[free[claim]]
                free[claim] = False
        fresh = self._grow(cloud, np.flatnonzero(free), claims)
        for track in self._present:
            track.visible = len(claims[track.id]) >= segmentation.MIN_PIXELS / 2
        self._admit(cloud, segmentation.segment(cloud, fresh), hints, lost)
        self._relabel(cloud, claims)
        depth = cloud.depth.copy()
        if self._depth.shape == depth.shape:
            depth[robot] = self._depth[robot]
        self._depth = depth

    def tracks(self, held: str) -> list[Track]:
        in_hand = [track for track in self._away if track.id == held]
        for track in in_hand:
            track.visible = False
        return self._present + in_hand

    def _still_there(self, track: Track, cloud: Cloud) -> Pixels | None:
        """The pixels that still show the track, or None when the picture contradicts it."""
        pixels, expected = cloud.project(track.points)
        read = (pixels >= 0) & (cloud.depth[pixels] > 0)
        behind = np.where(read, cloud.depth[pixels] - expected, -np.inf)
        repainted = (
            np.abs(cloud.colour[pixels].astype(int) - track.colours).max(axis=1) > SAME_COLOUR
        )
        level = np.abs(behind) <= SAME_DEPTH
        agrees = level & ~repainted
        # Something that was set on it repaints a few pixels along its foot, and that is no move.
        replaced = np.count_nonzero(level & repainted) > max(0.4 * np.count_nonzero(level), 150)
        seen_through = np.count_nonzero(behind > SAME_DEPTH)
        allowed = np.clip(0.04 * np.count_nonzero(agrees), 15, 300)
        return None if replaced or seen_through > allowed else pixels[agrees]

    def _grow(self, cloud: Cloud, free: Pixels, claims: dict[str, Pixels]) -> Pixels:
        """Give newly uncovered pixels to the tracks that they continue, and return the rest."""
        if len(free) < segmentation.MIN_PIXELS / 4 or self._depth.size != cloud.depth.size:
            return free
        uncovered = free[cloud.depth[free] > self._depth[free] + SAME_DEPTH]
        for track in sorted(self._present, key=lambda track: -len(track.points)):
            known = claims[track.id]
            if not len(uncovered) or not len(known):
                continue
            added = segmentation.continuing(cloud, known, uncovered)
            if len(added):
                claims[track.id] = np.r_[known, added]
                track.points = np.vstack([track.points, cloud.points(added)])
                track.colours = np.vstack([track.colours, cloud.colour[added]])
                track.shape = measure(track.points)
                uncovered, free = np.setdiff1d(uncovered, added), np.setdiff1d(free, added)
        return free

    def _admit(
        self, cloud: Cloud, segments: list[Pixels], hints: LookRequest, lost: set[str]
    ) -> None:
        unknown = [(pixels, measure(cloud.points(pixels))) for pixels in segments]
        for track in sorted(self._away, key=lambda track: track.id == hints.placed)[::-1]:
            if (
                track.id != hints.held
                and (found := _expected(track, cloud, unknown, hints, track.id in lost)) is not None
            ):
                self._show(
                    track.id, cloud, *unknown.pop(found), track.appearance, track.labelled_from
                )
        unknown = [
            (pixels, shape) for pixels, shape in unknown if not self._is_stray(cloud, pixels)
        ]
        appearances = self._describe(cloud, [pixels for pixels, _ in unknown])
        for (pixels, shape), appearance in zip(unknown, appearances, strict=True):
            alike = (
                track.id
                for track in reversed(self._away)
                if track.id != hints.held and track.appearance.name == appearance.name
            )
            identity = next(alike, "") or next(self._ids)
            self._show(identity, cloud, pixels, shape, appearance, len(pixels))
        del self._away[:-REMEMBERED]

    def _is_stray(self, cloud: Cloud, pixels: Pixels) -> bool:
        """As the edge that shows when an object shifts by less than would count as moving."""
        return any(
            segmentation.same_paint(cloud.colour[pixels], track.colours)
            and segmentation.is_part(cloud.points(pixels), track.points)
            for track in self._present
        )

    def _show(
        self,
        identity: str,
        cloud: Cloud,
        pixels: Pixels,
        shape: Shape,
        looks: Appearance,
        shown: int,
    ) -> None:
        self._away = [track for track in self._away if track.id != identity]
        self._present.append(
            Track(identity, cloud.points(pixels), cloud.colour[pixels], shape, looks, shown)
        )

    def _relabel(self, cloud: Cloud, claims: dict[str, Pixels]) -> None:
        """Look again at what was largely hidden when it was labelled."""
        due = [t for t in self._present if len(claims.get(t.id, ())) > 1.3 * t.labelled_from]
        appearances = self._describe(cloud, [claims[track.id] for track in due])
        for track, appearance in zip(due, appearances, strict=True):
            track.appearance, track.labelled_from = appearance, len(claims[track.id])


def _expected(
    track: Track,
    cloud: Cloud,
    segments: list[tuple[Pixels, Shape]],
    hints: LookRequest,
    just_lost: bool,
) -> int | None:
    """Which segment lies where a missing track is expected, and resembles it."""
    placed = track.id == hints.placed and len(hints.placed_at) == 2
    place = np.array(hints.placed_at) if placed else geometry.centre(track.shape)
    # What was put down may have jostled its neighbours, and may now half hide them.
    jostled = just_lost and len(hints.placed_at) == 2 and math.dist(place, hints.placed_at) < ROLLED
    size, loose = geometry.width(track.shape), placed or jostled
    distances = {
        index: float(np.linalg.norm(geometry.centre(shape) - place))
        for index, (pixels, shape) in enumerate(segments)
        if segmentation.same_paint(cloud.colour[pixels], track.colours)
        and abs(geometry.width(shape) - size) < (0.6 if loose else 0.1) * size
        and (loose or abs(shape.top - track.shape.top) < SAME_DEPTH)
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    close = nearest is not None and distances[nearest] < (ROLLED if loose else NUDGED)
    return nearest if close else None
