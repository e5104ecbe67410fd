"""Points as seen from straight above, where walls shrink to lines and tops stand apart."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from tutee_core.arrays import Array

Cells = NDArray[np.bool_]

CELL = 0.0025
_CLIFF = 0.012
"""A change of height within a cell's neighbourhood that no top has."""
_NECK = 2.0
"""By how many cells a top must widen on both sides of a neck to be cut there."""
_TALL = 0.033
"""Noise and shadows nibble notches into what is lower than this."""
_NOTCH, _LEAST_PART = 2.5, 80
"""The least depth of a notch, and area on each side of a cut between two, in cells."""
_BORDER, _EMPTY = 12, -9.0
_SQUARE = np.ones((3, 3), np.uint8)


class Plan:
    """The highest point in each cell of a grid."""

    def __init__(self, points: Array, counted: NDArray[np.bool_]) -> None:
        self._corner = points[:, :2].min(axis=0) - _BORDER * CELL
        self.cells = tuple(np.rint((points[:, :2] - self._corner) / CELL).astype(np.intp).T)
        """Each point's, as an index into the grid."""
        heights = np.full([axis.max() + _BORDER for axis in self.cells], _EMPTY, np.float32)
        np.maximum.at(
            heights, self.cells, np.where(counted, points[:, 2], _EMPTY).astype(np.float32)
        )
        self.heights = np.asarray(cv2.morphologyEx(heights, cv2.MORPH_CLOSE, _SQUARE))

    @property
    def occupied(self) -> Cells:
        return np.asarray(self.heights > _EMPTY)

    def points(self, cells: Cells) -> Array:
        return np.column_stack([np.argwhere(cells) * CELL + self._corner, self.heights[cells]])

    def tops(self, table: float) -> Iterator[Cells]:
        """The stretches that no cliff crosses, cut where two of them meet at a neck."""
        gentle = cv2.morphologyEx(self.heights, cv2.MORPH_GRADIENT, _SQUARE) < _CLIFF
        wide = cv2.morphologyEx((gentle & self.occupied).view(np.uint8), cv2.MORPH_OPEN, _SQUARE)
        count, labels = cv2.connectedComponents(wide, connectivity=4)
        for label in range(1, count):
            for top in _cut_at_necks(labels == label):
                tall = np.percentile(self.heights[top], 10) > table + _TALL
                yield from _cut_between_notches(top) if tall else [top]


def distance_to(cells: Cells) -> NDArray[np.float32]:
    """From every cell, in metres."""
    return np.asarray(
        CELL * cv2.distanceTransform((~cells).view(np.uint8), cv2.DIST_L2, 5), np.float32
    )


def _cut_at_necks(top: Cells) -> Iterator[Cells]:
    inside = distance_to(~ndimage.binary_fill_holes(top)) / CELL
    for level in np.arange(1, inside.max() - _NECK, 0.5):
        _, labels = cv2.connectedComponents((inside > level).view(np.uint8))
        if len(cores := np.unique(labels[inside > level + _NECK])) > 1:
            nearest = np.argmin([distance_to(labels == core) for core in cores], axis=0)
            for index in range(len(cores)):
                if (part := top & (nearest == index)).any() and (part != top).any():
                    yield from _cut_at_necks(part)
            return
    yield top


def _cut_between_notches(top: Cells) -> list[Cells]:
    """Where a can stands against a box there is no neck, but a notch on either side."""
    contours, _ = cv2.findContours(top.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    edge = max(contours, key=len)[:, 0].astype(np.int32)
    hull = cv2.convexHull(edge)
    depths = np.array([cv2.pointPolygonTest(hull, point, True) for point in edge.tolist()])
    deepest = depths == ndimage.maximum_filter1d(depths, 9, mode="wrap")
    notches = np.flatnonzero(deepest & (depths >= _NOTCH))
    pairs = [(math.dist(edge[a], edge[b]), a, b) for a, b in combinations(notches, 2)]
    for span, a, b in sorted(pairs):
        if 2.2 * span < min(b - a, len(edge) - b + a):
            cut = cv2.line(top.astype(np.uint8), edge[a].tolist(), edge[b].tolist(), (0,))
            count, labels = cv2.connectedComponents(cut, connectivity=4)
            parts = [labels == label for label in range(1, count)]
            if len(parts := [part for part in parts if part.sum() >= _LEAST_PART]) == 2:
                return parts
    return [top]
