"""Boxes between a model's layout and a picture's pixels."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from tutee_core.perception.images import Colour
from tutee_core.perception.models.interface import Floats, Regions


def as_boxes(boxes: ArrayLike) -> Floats:
    return np.array(boxes, np.float32).reshape(-1, 4)


def overlaps(first: ArrayLike, second: ArrayLike) -> Floats:
    """Intersection over union, with a row for each of the first boxes."""
    a, b = as_boxes(first)[:, None], as_boxes(second)[None]
    sides = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    shared = sides.clip(0).prod(-1)
    areas = [(boxes[..., 2:] - boxes[..., :2]).prod(-1) for boxes in (a, b)]
    return np.asarray(shared / np.maximum(areas[0] + areas[1] - shared, 1e-6))


def corners(centred: Floats, height: float, width: float) -> Floats:
    """From centres and sizes, as fractions of an image that spans so many pixels."""
    centres, halves = centred[:, :2], centred[:, 2:] / 2
    return as_boxes(np.hstack([centres - halves, centres + halves]) * ([width, height] * 2))


def mask_confidence(logits: Floats) -> Floats:
    """The mean probability inside each of the masks. Their makers multiply scores by it."""
    inside = (expit(mask[mask > 0]) for mask in logits)
    return np.array([within.mean() if within.size else 0 for within in inside], np.float32)


def regions_in(picture: Colour, boxes: Floats, scores: Floats) -> Regions:
    """Leaves out what has no part in the picture, as a box in a model's padding has not."""
    height, width = picture.shape[:2]
    boxes = as_boxes(boxes).clip(0, as_boxes([width, height] * 2))
    inside = (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
    return Regions(boxes[inside], scores[inside].astype(np.float32))
