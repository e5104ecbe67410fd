"""Whether two pictures are of one thing, judged by the model's embedding, the paint and the size.

The embedding alone will not do: it tells a mug from a can, but hardly a red mug from an orange one.
"""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import Shape
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.encoder import Vectors
from tutee_core.perception.images import Colour

LOOKS, HUE, SHADE, SIZE = 0.24, 0.04, 0.28, 0.15
"""How much of each difference makes a distance of 1. docs/reference/showing.md has the figures."""
SAME = 1.0
"""Two pictures are of one thing up to this distance."""
SAMPLES = 256
"""Of a thing's pixels. One colour would not do, as the commonest on a package may be its lid's."""
_OUTLIERS = 8
_DARK = 10.0
"""Added to each channel, so that something black has no hue."""
_SLACK = 0.02
"""Metres added to both sizes, so that a flat thing's height is not judged by its noise."""
_GOLDEN = (math.sqrt(5) - 1) / 2
"""Steps of this share spread samples evenly, and never fall in with a stripe."""
_HUE_AXES = np.array([geometry.heading(turn * math.pi / 4) for turn in range(4)]) @ (
    np.array([(1, -1, 0), (1, 1, -2)]) / np.sqrt([[2], [6]])
)


@dataclass(frozen=True, eq=False)
class Likeness:
    picture: Colour
    embedding: Vectors
    size: tuple[float, float]
    """Its width and height, in metres."""
    paint: Array
    """Rows of red, green and blue: the table's median, and then samples of its own pixels."""

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.picture.tobytes()).hexdigest()[:16]

    @cached_property
    def spreads(self) -> tuple[Array, Array]:
        """Of its colours as they were seen, and beside the table's, which cancels the light."""
        table, own = self.paint[0] + _DARK, self.paint[1:] + _DARK
        return _spread(own), _spread(own / table)


def size_of(shape: Shape) -> tuple[float, float]:
    return float(geometry.length(shape)), float(shape.top - shape.bottom)


def paint_of(cloud: Cloud, pixels: Pixels) -> Array:
    anywhere = _sample(np.flatnonzero(cloud.depth > 0), 8 * SAMPLES)
    table = anywhere[np.abs(cloud.points(anywhere)[:, 2] - cloud.table) < 0.01]
    light = np.median(cloud.colour[table if len(table) else anywhere], axis=0)
    return np.vstack([light, cloud.colour[_sample(pixels, SAMPLES)]])


def distance(a: Likeness, b: Likeness) -> float:
    sizes = zip(a.size, b.size, strict=True)
    size = max(abs(math.log((one + _SLACK) / (other + _SLACK))) for one, other in sizes)
    paint = min(map(_repainted, a.spreads, b.spreads))
    return math.hypot((1 - float(a.embedding @ b.embedding)) / LOOKS, paint, size / SIZE)


def _sample(pixels: Pixels, count: int) -> Pixels:
    return pixels[(np.arange(count) * _GOLDEN % 1 * len(pixels)).astype(np.intp)]


def _spread(colours: Array) -> Array:
    """A sorted column for each axis of hue, and a last one for log brightness."""
    total = colours.sum(axis=1, keepdims=True)
    along = np.hstack([(colours / total) @ _HUE_AXES.T, np.log(total)])
    return np.sort(along, axis=0)[_OUTLIERS:-_OUTLIERS]


def _repainted(a: Array, b: Array) -> float:
    """By the earth mover's distance along each axis."""
    moved = np.abs(a - b).mean(axis=0)
    return math.hypot(moved[:-1].mean() / HUE, moved[-1] / SHADE)
