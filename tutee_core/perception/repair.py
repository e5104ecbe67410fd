"""Mends a real camera's depth with the help of its colour picture, whose edges are sharper."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from tutee_core.arrays import Mask
from tutee_core.perception.images import Colour
from tutee_core.perception.paint import HUE_STEP, hue

Field = NDArray[np.float32]

_STEP = 0.0075
"""Between neighbouring pixels, a change of depth by this share of it is an edge."""
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_SQUARE = np.ones((3, 3), np.uint8)
_SPECK = 250
_TRUSTED = 2
"""How many pixels into a hole a neighbour's height is as good as a reading."""


def readings(depth: Field) -> Mask:
    """The pixels with a depth, less those that fly between an edge and what is behind it."""
    read = depth > 0
    before = depth - cv2.erode(np.where(read, depth, np.float32(1e3)), _CROSS) > _STEP * depth
    behind = cv2.dilate(depth, _CROSS) - depth > _STEP * depth
    by_a_hole = cv2.erode(read.astype(np.uint8), _CROSS) == 0
    kept = read & ~(before & behind) & ~(by_a_hole & (before | behind))
    return np.asarray(
        kept & (cv2.boxFilter(kept.astype(np.uint8), -1, (3, 3), normalize=False) > 3)
    )


def mend(heights: Field, read: Mask, colour: Colour, noise: float) -> tuple[Field, Mask]:
    """Smooth heights without holes, and where they rest on a reading.

    A hole takes the height of the reading that the least change of colour leads to.
    """
    numbers = np.arange(1, read.size + 1, dtype=np.int32).reshape(read.shape)
    source = np.maximum(flood(colour, np.where(read, numbers, 0)), 1) - 1
    filled = cv2.medianBlur(np.where(read, heights, 0).ravel()[source], 3)
    smooth = cv2.bilateralFilter(filled, 9, 2.5 * noise, 3)
    (rows, columns), (to_row, to_column) = np.indices(read.shape), np.divmod(source, read.shape[1])
    near = np.maximum(np.abs(rows - to_row), np.abs(columns - to_column)) <= _TRUSTED
    return np.asarray(smooth, dtype=np.float32), near


def raised(heights: Field, noise: Field, colour: Colour) -> Mask:
    """What is above the table. Where the noise leaves that open, colour decides."""
    high, low = heights > 4 * noise, heights < noise
    usual = hue(np.median(colour[::8, ::8][low[::8, ::8]], axis=0))
    foreign = (
        np.abs(hue(cv2.blur(colour, (3, 3)).astype(np.uint8)) - usual).sum(axis=2) > HUE_STEP / 2
    )
    # Noise sinks patches of a tray's floor to the table, and lifts patches of the table.
    marks = np.select([high & ~(_specks(high) & ~foreign), low & ~(_specks(low) & foreign)], [2, 1])
    return flood(colour, marks.astype(np.int32)) == 2


def _specks(mask: Mask) -> Mask:
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    return np.asarray((sizes[:, cv2.CC_STAT_AREA] < _SPECK)[labels.astype(np.intp)])


def flood(colour: Colour, marks: NDArray[np.int32]) -> NDArray[np.int32]:
    """Spread the marks over the pixels marked 0, crossing edges of colour last."""
    padded = cv2.copyMakeBorder(colour, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    spread = np.asarray(cv2.watershed(padded, np.pad(marks, 1))[1:-1, 1:-1], dtype=np.int32)
    # OpenCV leaves a line where two marks meet. Its pixels go to the neighbour most like them.
    while len(open_ := np.argwhere(spread <= 0)) and spread.max() > 0:
        around = open_[:, None] + np.argwhere(_SQUARE) - 1
        rows, columns = np.clip(around, 0, np.subtract(marks.shape, 1)).transpose(2, 0, 1)
        own = colour[open_[:, 0], open_[:, 1], None].astype(np.int16)
        unlike = np.abs(colour[rows, columns] - own).sum(axis=2) + 1e3 * (
            spread[rows, columns] <= 0
        )
        spread[*open_.T] = spread[rows, columns][np.arange(len(open_)), unlike.argmin(axis=1)]
    return spread
