"""The occupancy grid."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tutee_core.arrays import Array, Mask
from tutee_core.mobile.sensing import Beams, Pose
from tutee_core.perception.masks import grown

CELL = 0.05
UNKNOWN, SEEN, SWEPT, TAKEN = -1, 0, 20, 100
"""A free cell is swept once the laser has crossed it, and seen once the camera has too."""
SIGHT = 3.5
"""How far the camera is trusted to show what overhangs the floor."""
OVERHANG = 0.55
"""How far something may stick out from what the laser shows of it."""


def shrunk(mask: Mask, cells: int) -> Mask:
    return ~grown(~mask, cells)


def clearance(obstacles: Mask) -> Array:
    """Metres from each cell to the nearest of them."""
    cells = cv2.distanceTransform((~obstacles).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(np.minimum(cells * CELL, 100.0), dtype=float)


def patches(mask: Mask, least_area: float) -> list[Mask]:
    """Its connected parts of at least so many square metres, the largest first."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA] * CELL**2
    order = sorted(range(1, count), key=lambda label: -areas[label])
    return [np.asarray(labels == label) for label in order if areas[label] >= least_area]


@dataclass(eq=False)
class Floor:
    """As a `nav_msgs/OccupancyGrid`: rows run along y, and `origin` is the first cell's corner."""

    origin: tuple[float, float] = (0.0, 0.0)
    cells: NDArray[np.int8] = field(default_factory=lambda: np.full((1, 1), UNKNOWN, np.int8))
    stamp: float = 0.0
    frame: str = ""

    @property
    def free(self) -> Mask:
        return np.asarray((self.cells == SEEN) | (self.cells == SWEPT))

    def index(self, points: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Rows and columns. What is beyond the grid gets its edge, which is never known."""
        columns, rows = np.floor(np.subtract(points, self.origin) / CELL).astype(np.intp).T
        height, width = self.cells.shape
        return np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)

    def points(self, rows: ArrayLike, columns: ArrayLike) -> Array:
        return np.asarray((np.stack([columns, rows], axis=-1) + 0.5) * CELL + self.origin)

    def best(self, scores: Array, among: Mask) -> Array:
        """The place with the highest score."""
        flat = np.where(among, scores, -np.inf).argmax()
        return self.points(*np.unravel_index(flat, among.shape))

    def within(self, *outlines: Array) -> Mask:
        mask = np.zeros(self.cells.shape, np.uint8)
        for outline in outlines:
            cv2.fillPoly(mask, [np.floor((outline - self.origin) / CELL).astype(np.int32)], (1,))
        return mask > 0

    def outline(self, region: Mask) -> Array:
        found = cv2.findContours(region.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        corners = cv2.approxPolyDP(max(found[0], key=cv2.contourArea), 1.0, True).reshape(-1, 2)
        return self.points(corners[:, 1], corners[:, 0])

    def add(self, pose: Pose, beams: Beams, half_view: float) -> None:
        """Take in a scan, and that the camera saw so many radians to each side."""
        ends, under = pose.outward(beams.ends), pose.outward([(0.0, 0.0)])
        self._cover(np.vstack([ends, under]))
        crossed = self.within(np.vstack([pose.outward(beams.origin), ends]))
        crossed |= grown(self.within(under), 4)
        arrivals = np.zeros_like(crossed)
        arrivals[self.index(ends[beams.hit])] = True
        if (arrivals := arrivals & shrunk(self.free, 2)).any():  # The camera has to see them too.
            self.cells[(clearance(arrivals) < 1.6 * OVERHANG) & (self.cells == SEEN)] = SWEPT
        # A beam that grazes a wall must not rub it out, so only the sure part clears anything.
        self.cells[crossed & (self.cells == UNKNOWN)] = SWEPT
        self.cells[shrunk(crossed, 2) & (self.cells == TAKEN)] = SWEPT
        self.cells[self.index(ends[beams.hit])] = TAKEN
        angles = np.linspace(-half_view, half_view, 12)
        cone = pose.outward(np.vstack([(0, 0), SIGHT * np.c_[np.cos(angles), np.sin(angles)]]))
        seen = (self.within(cone) | grown(self.within(under), 8)) & grown(crossed, 2)
        self.cells[seen & (self.cells == SWEPT)] = SEEN

    def agreement(self, pose: Pose, beams: Beams) -> float:
        """The share of a scan's echoes that come from where the grid has something."""
        near = grown(np.asarray(self.cells == TAKEN), 2)[self.index(pose.outward(beams.ends))]
        return float((near & beams.hit).sum() / max(beams.hit.sum(), 1))

    def _cover(self, points: Array) -> None:
        """Grow until they all lie well inside."""
        low, high = ((f(points, axis=0) - self.origin) / CELL for f in (np.min, np.max))
        before = np.maximum(np.ceil(12 - low), 0).astype(int)
        after = np.maximum(np.ceil(high + 12 - self.cells.shape[::-1]), 0).astype(int)
        widths = (before[1], after[1]), (before[0], after[0])
        self.cells = np.pad(self.cells, widths, constant_values=UNKNOWN)
        self.origin = self.origin[0] - int(before[0]) * CELL, self.origin[1] - int(before[1]) * CELL
