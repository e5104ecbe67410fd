"""Cuts the floor into rooms at its doorways."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from tutee_core.arrays import Array, Mask
from tutee_core.mobile.floor import TAKEN, Floor, clearance, patches
from tutee_core.perception.masks import grown

DOORWAY = 1.4
"""A gap in the walls that is narrower than this divides two rooms."""
LEAST_CORE = 0.3
"""Square metres of a room that are half a doorway from its walls."""


@dataclass(frozen=True, eq=False)
class Region:
    cells: Mask
    middle: Array
    """The most open place in it."""

    def adjoins(self, other: Region) -> bool:
        return bool((grown(self.cells, 1) & other.cells).sum() >= 8)


def regions(floor: Floor, furniture: Mask, here: Array) -> list[Region]:
    """Of all the floor that is joined to the place `here`. Furniture divides nothing."""
    taken = np.asarray(floor.cells == TAKEN)
    free = next((p for p in patches(floor.free, 0) if p[floor.index(here)]), None)
    free = grown(floor.within(here[None]), 2) if free is None else free
    wide = clearance(taken & ~grown(furniture, 2)) > DOORWAY / 2
    cores = patches(free & wide, LEAST_CORE) or [free]
    openness = np.minimum(clearance(taken | furniture), clearance(~free) + 0.2)
    return [
        Region(cells, floor.best(openness, core))
        for core, cells in zip(cores, _spread(cores, free), strict=True)
    ]


def _spread(cores: list[Mask], free: Mask) -> Iterator[Mask]:
    """Each free cell goes to the core that reaches it first."""
    labels = np.zeros(free.shape, np.uint16)
    for number, core in enumerate(cores, 1):
        labels[core] = number
    while (new := free & (labels == 0) & ((near := cv2.dilate(labels, np.ones((3, 3)))) > 0)).any():
        labels[new] = near[new]
    return (np.asarray(labels == number) for number in range(1, len(cores) + 1))
