"""What a new picture says of objects that were seen before, allowing for the camera's noise."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tutee_core.arrays import Array, Mask
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.paint import alike
from tutee_core.perception.surfaces import MIN_PIXELS, as_mask

SAME_DEPTH, SAME_COLOUR = 0.004, 60
_FRINGE = np.ones((5, 5), np.uint8)
"""A noisy outline wanders within this from frame to frame."""


@dataclass(frozen=True)
class Patch:
    """What some pixels showed, kept in space so that it outlasts their picture."""

    points: Array
    colours: NDArray[np.uint8]
    sure: Mask
    """Which points were read, and not filled in."""

    @classmethod
    def of(cls, cloud: Cloud, pixels: Pixels) -> Patch:
        return cls(cloud.points(pixels), cloud.colour[pixels], cloud.sure[pixels])

    def __add__(self, other: Patch) -> Patch:
        return Patch(
            np.vstack([self.points, other.points]),
            np.vstack([self.colours, other.colours]),
            np.r_[self.sure, other.sure],
        )


def tolerance(cloud: Cloud) -> float:
    """The most by which two readings of one spot differ."""
    return max(SAME_DEPTH, 4 * cloud.noise)


def still_there(known: Patch, cloud: Cloud) -> Pixels | None:
    """The pixels that still show it, or None when the picture contradicts it."""
    pixels, expected = cloud.project(known.points)
    shown = (pixels >= 0) & (cloud.depth[pixels] > 0)
    read = shown & known.sure & cloud.sure[pixels]
    repainted = _repainted(known.colours, cloud.colour[pixels], shadows=bool(cloud.noise))
    level = read & (np.abs(cloud.depth[pixels] - expected) <= tolerance(cloud))
    agrees = (level | (shown & ~read)) & ~repainted
    # Something that was set on it repaints a few pixels along its foot, and that is no move.
    replaced = np.count_nonzero(level & repainted) > max(0.4 * np.count_nonzero(level), 150)
    # An arm comes back to a view only to within a pixel or so.
    seen_through = np.count_nonzero(read & (cloud.nearest[pixels] - expected > tolerance(cloud)))
    allowed = np.clip(0.02 * np.count_nonzero(agrees), 40 if cloud.noise else 15, 150)
    return None if replaced or seen_through > allowed else pixels[agrees]


def _repainted(then: NDArray[np.uint8], now: NDArray[np.uint8], shadows: bool) -> Mask:
    changed = np.abs(now.astype(int) - then).max(axis=1) > SAME_COLOUR
    if shadows:  # The arm's own dims a colour, but leaves its hue.
        changed &= ~alike(now, then)
    return np.asarray(changed)


def around(cloud: Cloud, pixels: Pixels) -> Mask:
    """For each pixel of the picture, whether it is one of these or on their fringe."""
    return np.asarray(cv2.dilate(as_mask(cloud, pixels), _FRINGE).ravel() > 0)


def uncovered(cloud: Cloud, earlier: NDArray[np.float32], pixels: Pixels) -> Pixels:
    """Those of the pixels that something hid in the earlier depth."""
    rise = cloud.depth - earlier
    if not cloud.noise:
        return pixels[rise[pixels] > SAME_DEPTH]
    # Walls are noisier than tops. What joins on to a clear change counts too, unless it is nearer.
    deeper = (rise > 3 * tolerance(cloud)).view(np.uint8).reshape(cloud.height, cloud.width)
    clear = cv2.morphologyEx(deeper, cv2.MORPH_OPEN, _FRINGE).ravel() > 0
    return blobs(cloud, pixels[~(rise[pixels] < -tolerance(cloud))], clear, _FRINGE.size)


def blobs(cloud: Cloud, pixels: Pixels, telling: Mask, least: int = MIN_PIXELS) -> Pixels:
    """Those of the pixels that form a patch with enough telling ones, and no mere fringe."""
    if not cloud.noise:
        return pixels
    core = cv2.morphologyEx(as_mask(cloud, pixels), cv2.MORPH_OPEN, _FRINGE)
    labels = cv2.connectedComponents(cv2.dilate(core, _FRINGE))[1].ravel()[pixels].astype(np.intp)
    large = np.bincount(labels, (telling & cloud.sure)[pixels], minlength=1) >= least
    return pixels[large[labels] & (labels > 0)]
