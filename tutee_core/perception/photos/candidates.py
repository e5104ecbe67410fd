"""From a detector's many overlapping regions to a few candidates for each phrase."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tutee_core.perception.images import Colour
from tutee_core.perception.models.boxes import as_boxes, overlaps
from tutee_core.perception.models.interface import Detector, Floats, Regions

SAME = 0.5
"""The overlap from which two boxes are taken for one object."""
_TILE, _CUT = 0.6, 0.015
"""As shares of the picture's sides: a tile, and how near its edge a box was cut off by it."""
_SMALLEST_TILED = 200


class Candidate(NamedTuple):
    box: Floats
    score: float


def detect_closely(detector: Detector, picture: Colour, phrases: Sequence[str]) -> Regions:
    """In the whole picture and in four tiles, where what is small is larger."""
    found = [detector.detect(picture, phrases)]
    size = np.array(picture.shape[1::-1])
    for corner in product((0, 1), repeat=2) if size.min() >= _SMALLEST_TILED else ():
        side = (_TILE * size).astype(int)
        low = corner * (size - side)
        high = low + side
        tile = np.ascontiguousarray(picture[low[1] : high[1], low[0] : high[0]])
        regions = detector.detect(tile, phrases)
        boxes = regions.boxes + as_boxes([*low, *low])
        whole = (boxes[:, :2] > low + _CUT * size) | (low == 0)
        whole &= (boxes[:, 2:] < high - _CUT * size) | (high == size)
        found.append(Regions(boxes[whole.all(axis=1)], regions.scores[whole.all(axis=1)]))
    return Regions(np.vstack([r.boxes for r in found]), np.vstack([r.scores for r in found]))


def distinct(boxes: Floats, scores: Floats) -> Iterator[Candidate]:
    """The best first. Each box is the weighted mean of those that show the same object."""
    left = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    while len(left):
        same = overlaps(boxes[left[0]], boxes[left])[0] > SAME
        same[0] = True
        weights = (scores[left[same]] / scores[left[0]]) ** 2
        yield Candidate(weights @ boxes[left[same]] / weights.sum(), float(scores[left[0]]))
        left = left[~same]
