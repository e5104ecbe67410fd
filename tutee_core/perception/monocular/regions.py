"""Cuts what is not table into objects: by paint, and then by whether one solid fits the outline."""

from __future__ import annotations

from functools import cached_property
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from tutee_core.arrays import Mask
from tutee_core.perception.masks import convex, grown
from tutee_core.perception.monocular.fitting import Fit, Outline, fits
from tutee_core.perception.monocular.sight import Sight, filled, opened, window_of
from tutee_core.perception.paint import HUE_STEP, hue, same_paint
from tutee_core.perception.surfaces import MIN_PIXELS, components

GOOD = 1.1
"""The error within which one solid explains an outline."""
_EDGE = 0.3
"""A step in the logarithm of brightness that parts two surfaces of one hue."""
_DISH = 0.1
"""What lies within something wider than this is a thing in it, and not its label or its lid."""
_FRINGE = 4
"""A patch with no room for a disc of this radius is a blurred edge, a rim or a handle."""
_SQUARE = np.ones((3, 3), np.uint8)


class Region:
    def __init__(self, sight: Sight, mask: Mask) -> None:
        self.mask, self.pixels, self._sight = mask, int(mask.sum()), sight

    def like(self, mask: Mask) -> Region:
        """Another in the same picture."""
        return Region(self._sight, mask)

    @cached_property
    def colours(self) -> NDArray[np.uint8]:
        return self._sight.picture.colour[self.mask]

    @cached_property
    def hull(self) -> Mask:
        return convex(self.mask)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self._sight, self.mask)

    @cached_property
    def fits(self) -> list[Fit]:
        """As it would stand on the table."""
        return fits(self.outline, self._sight.table)

    @property
    def error(self) -> float:
        return self.fits[0].error if self.fits else np.inf


def objects(sight: Sight, fresh: Mask) -> list[Region]:
    """Among the `fresh` pixels. The widest come first, as others may stand in them."""
    count, blobs, stats, _ = cv2.connectedComponentsWithStats(fresh.view(np.uint8))
    found = []
    for blob in (b for b in range(1, count) if stats[b, cv2.CC_STAT_AREA] >= MIN_PIXELS):
        paints = [Region(sight, mask) for mask in _paints(sight, blobs == blob)]
        found += _joined([part for region in paints for part in _parted(region)])
    found = [region for region in found if region.pixels >= MIN_PIXELS]
    return sorted(found, key=lambda region: -region.hull.sum())


def _paints(sight: Sight, blob: Mask) -> list[Mask]:
    """Smooth patches, with neighbours that differ only in their shading taken together."""
    window = window_of(blob)
    tinted = cv2.morphologyEx(sight.hues[window], cv2.MORPH_GRADIENT, _SQUARE).sum(axis=2)
    stepped = cv2.morphologyEx(np.log(sight.light[window]), cv2.MORPH_GRADIENT, _SQUARE)
    patches, _ = ndimage.label(blob[window] & (tinted < HUE_STEP) & (stepped < _EDGE))
    patches[np.bincount(patches.ravel())[patches] < MIN_PIXELS / 4] = 0
    if not patches.any():
        return [blob]
    colour, owners = sight.picture.colour[window], np.where(blob[window], filled(patches), 0)
    pairs = np.vstack([np.dstack([one[:-1], one[1:]]).reshape(-1, 2) for one in (owners, owners.T)])
    borders = np.unique(pairs[(pairs[:, 0] != pairs[:, 1]) & pairs.all(axis=1)], axis=0)
    same = [same_paint(colour[patches == a], colour[patches == b]) for a, b in borders]
    groups = np.full(blob.shape, -1)
    groups[window] = components(owners.max() + 1, *borders[np.array(same, dtype=bool)].T)[owners]
    return [blob & (groups == group) for group in np.unique(groups[blob])]


def _parted(region: Region, cuts: int = 2) -> list[Region]:
    """Where two things of one paint overlap, their outlines meet in two notches."""
    if not cuts or region.pixels < 6 * MIN_PIXELS or len(notches := _notches(region.mask)) < 2:
        return [region]
    if region.error < GOOD:
        return [region]
    options = []
    for ends in combinations(notches, 2):
        cut = cv2.line(region.mask.astype(np.uint8), *ends, (0,), 2)
        labels = cv2.connectedComponents(cut, connectivity=4)[1].astype(np.intp)
        sizes = np.bincount(labels.ravel())[1:]
        if len(sizes) > 1 and np.sort(sizes)[-2] > 3 * MIN_PIXELS:
            second = grown(labels == np.argsort(sizes)[-2] + 1, 1) & region.mask
            options.append((region.like(region.mask & ~second), region.like(second)))
    best = min(options, key=lambda parts: sum(part.error for part in parts), default=())
    parts = [piece for part in best for piece in _parted(part, cuts - 1)]
    is_better = parts and max(part.error for part in parts) < min(0.7 * region.error, 2 * GOOD)
    return parts if is_better else [region]


def _notches(mask: Mask) -> list[tuple[int, int]]:
    """The deepest dents in its outline."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    contour = max(contours, key=len)[:, 0]
    corners = np.sort(cv2.convexHull(contour, returnPoints=False).ravel())
    dents = []
    for start, end in zip(corners, np.r_[corners[1:], corners[0] + len(contour)], strict=True):
        stretch = contour.take(np.arange(start, end + 1), axis=0, mode="wrap")
        x, y = stretch[-1] - stretch[0]
        depths = np.abs((stretch - stretch[0]) @ (y, -x)) / max(np.hypot(x, y), 1)
        dents.append((depths.max(), tuple(stretch[depths.argmax()].tolist())))
    return [at for depth, at in sorted(dents, reverse=True)[:4] if depth > 2.5]


def _joined(regions: list[Region]) -> list[Region]:
    """Lids, labels, and the pieces that something in front leaves, go with their object."""
    kept: list[Region] = []
    for part in sorted(regions, key=lambda region: -region.pixels):
        for index, whole in enumerate(kept):
            if both := _as_one(whole, part):
                kept[index] = both
                break
        else:
            kept.append(part)
    return kept


def _as_one(whole: Region, part: Region) -> Region | None:
    both, within = whole.like(whole.mask | part.mask), whole.hull[part.mask].mean()
    touches = grown(whole.mask, 3)[part.mask].any()
    if touches and (part.pixels < MIN_PIXELS or not opened(part.mask, _FRINGE).any()):
        return both
    one_paint = same_paint(whole.colours, part.colours)
    if one_paint and within > 0.9:
        return both
    if not one_paint and (not touches or _is_dish(both)):
        return None
    is_lid = _is_grey(part) and part.pixels < 0.7 * whole.pixels
    likely = one_paint or is_lid or within > 0.8 or _is_grey(whole)
    return both if both.error < min(GOOD, whole.error + (0.3 if likely else 0)) else None


def _is_grey(region: Region) -> bool:
    return bool(np.abs(hue(np.median(region.colours, axis=0)) - 1 / 3).sum() < HUE_STEP)


def _is_dish(region: Region) -> bool:
    return any(min(fit.solid.length, fit.solid.width) > _DISH for fit in region.fits[:1])
