"""An object that was fitted before, and what a new picture says of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.arrays import Array, Mask
from tutee_core.perception.masks import grown
from tutee_core.perception.monocular.fitting import Outline
from tutee_core.perception.monocular.forms import Solid
from tutee_core.perception.monocular.sight import Heights, Sight
from tutee_core.perception.paint import alike, same_paint
from tutee_core.perception.shapes import THIN
from tutee_core.perception.surfaces import MIN_PIXELS
from tutee_core.perception.tracking import Track

_UNCHANGED = 14
"""The noise in a colour."""
_BARED = 0.03
"""The share of an object through which what lay behind it may show, if it has not moved."""


@dataclass(eq=False)
class Known:
    track: Track
    solid: Solid
    heights: Heights
    mask: Mask
    colours: NDArray[np.uint8]
    """Of the pixels in `mask`, when it was fitted."""
    claim: Mask
    """Where it shows now."""

    @cached_property
    def paint(self) -> NDArray[np.uint8]:
        return np.asarray(np.median(self.colours, axis=0), dtype=np.uint8)

    @cached_property
    def _inner(self) -> Mask:
        return grown(self.mask, -2)[self.mask]

    @cached_property
    def _outer(self) -> Mask:
        return grown(self.heights > 0, 2)

    def changed(self, sight: Sight) -> Mask:
        """For each pixel in `mask`. Even a change of shade counts."""
        now = sight.picture.colour[self.mask].astype(np.int16)
        return np.asarray(np.abs(now - self.colours).max(axis=1) > _UNCHANGED)

    def is_gone(self, sight: Sight, covered: Mask, others: Iterable[Known]) -> bool:
        """Whether the table or its support shows through it, or something else has its place."""
        now, shown = sight.picture.colour[self.mask], self._inner & ~covered[self.mask]
        same, bared = alike(now, self.colours), ~sight.things[self.mask]
        for under in others:
            if under.solid.base < self.solid.base and under.solid.covers(self.solid.centre):
                changed = self.changed(sight) if same_paint(self.colours, under.colours) else ~same
                bared |= changed & alike(now, under.paint)
        replaced = shown.sum() > self._inner.sum() / 2 and same[shown].mean() < 0.1
        return bool(replaced or (bared & shown).sum() > max(_BARED * shown.sum(), MIN_PIXELS / 4))

    def showing(self, sight: Sight) -> Mask:
        colour, claim = sight.picture.colour, self._outer.copy()
        claim[claim] = alike(colour[claim], self.paint)
        claim[self.mask] |= alike(colour[self.mask], self.colours)
        return claim & sight.things

    def goes_on(self, sight: Sight, fresh: Mask) -> bool:
        """Whether more of its paint has come into view beside it than a handle would explain."""
        if not (beside := fresh & grown(self.claim, 2)).any():
            return False
        more = grown(fresh, -5) & grown(beside, 12)
        return bool(alike(sight.picture.colour[more], self.paint).sum() > MIN_PIXELS / 4)

    def outline_on(
        self, sight: Sight, mask: Mask, colours: NDArray[np.uint8], others: Iterable[Known]
    ) -> Outline:
        """Of what stands on this, in those colours. A deep wall or a neighbour may hide some."""
        if same_paint(colours, self.colours):
            return Outline(sight, mask, unclear=self.mask & ~mask)
        if self.solid.top - self.solid.surface > geometry.DEEP:
            return Outline(sight, mask)
        behind = self.heights > 0
        for other in (other for other in others if other.solid.top > self.solid.top):
            behind &= other.heights == 0
        return Outline(sight, mask, behind)


def handle_of(solid: Solid, sight: Sight, mask: Mask) -> Array:
    """In plan. One that does not show may be in front or behind, where no finger must come down."""
    if not solid.form.handled:
        return np.empty((0, 2))
    away, beyond = solid.centre - sight.nadir, mask & ~grown(sight.heights(solid) > 0, 3)
    sides = [away, -away]
    if beyond.sum() > MIN_PIXELS / 2:
        points = sight.in_plan(np.argwhere(beyond)[:, ::-1], solid.base + solid.height / 2)
        sides = [np.median(points, axis=0) - solid.centre]
    angles = (math.atan2(y, x) + turn for x, y in sides for turn in (-0.25, 0.25))
    return solid.centre + (solid.width / 2 + THIN) * np.array(list(map(geometry.heading, angles)))
