"""Splits the pixels above the table into objects, without a model.

Clean depth is first cut into patches at depth steps, inward creases and changes of hue. A patch
with bulk is an object's body. The rest (lids, handles, rims) join what they touch. Noise drowns
those creases, so noisy depth goes to `solids`.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.perception import solids
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.evidence import around
from tutee_core.perception.paint import same_paint
from tutee_core.perception.surfaces import MIN_PIXELS, Links, components, links

CREASE_SPAN, CREASE_DEPTH = 3, 0.0016
BODY_HEIGHT, BODY_WIDTH, FLAT_WIDTH = 0.024, 0.028, 0.05
HANDLE, SLIVER = 0.03, 0.013


def _creases(cloud: Cloud, pixels: Pixels) -> NDArray[np.bool_]:
    """Pixels that lie behind the line between their neighbours, as where a block meets a tray."""
    creased, depth = np.zeros(len(pixels), dtype=bool), cloud.depth[pixels]
    for step in (1, cloud.width, cloud.width + 1, cloud.width - 1):
        sides = [cloud.depth.take(pixels + s * step * CREASE_SPAN, mode="clip") for s in (-1, 1)]
        creased |= (depth - (sides[0] + sides[1]) / 2 > CREASE_DEPTH) & (np.minimum(*sides) > 0)
    return creased


def patches(cloud: Cloud, pixels: Pixels, touching: Links) -> Pixels:
    """A label for each pixel. Creased pixels stay alone, and are handed out later."""
    smooth = ~_creases(cloud, pixels)
    keep = touching.same_hue & smooth[touching.first] & smooth[touching.second]
    return components(len(pixels), touching.first[keep], touching.second[keep])


def _is_body(points: Array, table: float) -> bool:
    low, high = points[:, 2].min(), points[:, 2].max()
    short, long = geometry.box(points[:, :2])[1]
    if high - low > BODY_HEIGHT and long > BODY_WIDTH and short > BODY_WIDTH / 3:
        return True
    return bool(short > FLAT_WIDTH and low < table + BODY_HEIGHT)


def _stands_alone(points: Array, bodies: list[Array], table: float) -> bool:
    """A wide patch is a lid when it covers a body, and else the top of something half hidden."""
    middle, (short, _), _ = geometry.box(points[:, :2])
    covers = any(geometry.depth_inside(middle, body) > -short / 4 for body in bodies)
    return _is_body(points, table) or (short > BODY_WIDTH and not covers)


def _spread(owner: Pixels, patch: Pixels, first: Pixels, second: Pixels) -> None:
    """Give each patch without an owner to the owner that it shares the longest border with."""
    source, target = patch[np.r_[first, second]], patch[np.r_[second, first]]
    while True:
        open_border = owner[target] < 0
        source, target = source[open_border], target[open_border]
        reached = owner[source] >= 0
        if not reached.any():
            return
        keys = target[reached] * len(owner) + owner[source[reached]]
        pairs, lengths = np.unique(keys, return_counts=True)
        takers, owners = np.divmod(pairs[np.argsort(lengths, kind="stable")], len(owner))
        owner[takers] = owners


def segment(cloud: Cloud, pixels: Pixels) -> list[Pixels]:
    if len(pixels) < MIN_PIXELS:
        return []
    return solids.split(cloud, pixels) if cloud.noise else _by_hue(cloud, pixels)


def continuing(cloud: Cloud, known: Pixels, candidates: Pixels) -> Pixels:
    """The candidates that are more of the object that the known pixels show."""
    pixels = np.r_[known, candidates]
    if not cloud.noise:  # An unbroken surface of one hue joins them to it.
        touching = links(cloud, pixels)
        ends = (end[touching.same_hue] for end in (touching.first, touching.second))
        labels = components(len(pixels), *ends)
        return candidates[np.isin(labels[len(known) :], labels[: len(known)])]
    if not around(cloud, known)[candidates].any():
        return candidates[:0]
    parts = (part for part in solids.split(cloud, pixels) if np.isin(known, part).mean() > 0.5)
    return np.intersect1d(next(parts, known), candidates)


def _by_hue(cloud: Cloud, pixels: Pixels) -> list[Pixels]:
    touching, points = links(cloud, pixels), cloud.points(pixels)
    patch = patches(cloud, pixels, touching)
    owner = np.full(patch.max() + 1, -1)
    for label in np.flatnonzero(np.bincount(patch) >= MIN_PIXELS):
        if _is_body(points[patch == label], cloud.table):
            owner[label] = label
    _spread(owner, patch, touching.first[touching.same_hue], touching.second[touching.same_hue])
    # What touches no body of its own hue may be a body in sum, like a block cut up by creases.
    loose = touching.same_hue & (owner[patch[touching.first]] < 0)
    piece = components(len(owner), patch[touching.first[loose]], patch[touching.second[loose]])
    bodies = [
        geometry.hull(points[owner[patch] == label, :2]) for label in np.unique(owner[owner >= 0])
    ]
    _promote(owner, patch, piece, lambda inside: _stands_alone(points[inside], bodies, cloud.table))
    _spread(owner, patch, touching.first, touching.second)
    loose = owner[patch[touching.first]] < 0
    piece = components(len(owner), patch[touching.first[loose]], patch[touching.second[loose]])
    _promote(owner, patch, piece, lambda _: True)
    found = [pixels[owner[patch] == label] for label in np.unique(owner[owner >= 0])]
    return [part for part in _rejoin(cloud, found) if not _is_sliver(cloud.points(part))]


def _is_sliver(points: Array) -> bool:
    return geometry.box(points[:, :2])[1][0] < SLIVER and bool(np.ptp(points[:, 2]) < SLIVER)


def _promote(owner: Pixels, patch: Pixels, piece: Pixels, test: Callable[[Pixels], bool]) -> None:
    """Make an object of each large piece that has no owner and passes the test."""
    unowned = np.flatnonzero(owner[patch] < 0)
    labels = piece[patch[unowned]]
    for label in np.flatnonzero(np.bincount(labels) >= MIN_PIXELS):
        inside = unowned[labels == label]
        if test(inside):
            owner[patch[inside]] = patch[inside[0]]


def _rejoin(cloud: Cloud, found: list[Pixels]) -> list[Pixels]:
    """Join the parts of one hue that only something in front, or a rim, keeps apart."""
    kept: list[Pixels] = []
    for part in sorted(found, key=len, reverse=True):
        for index, whole in enumerate(kept):
            pair = cloud.points(part), cloud.points(whole)
            if same_paint(cloud.colour[part], cloud.colour[whole]) and (
                is_part(*pair) or is_part(*pair[::-1])
            ):
                kept[index] = np.r_[whole, part]
                break
        else:
            kept.append(part)
    return kept


def is_part(part: Array, whole: Array) -> bool:
    """Whether some points are a stray piece of an object, and not a thing on it or beside it."""
    top, outline = part[:, 2].max(), geometry.hull(whole[:, :2])
    middle, (short, _), _ = geometry.box(part[:, :2])
    inside = geometry.depth_inside(middle, outline)
    if inside < -HANDLE:
        return False
    upright = np.ptp(part[:, 2]) > 0.015 and np.mean(part[:, 2] > top - 0.004) > 0.25
    if top > whole[:, 2].max() + 0.003 or (upright and inside > short / 2 > 0.01):
        return False
    span = geometry.box(np.vstack([outline, part[:, :2]]))[1][1]
    return short < 0.022 or span < 1.15 * geometry.box(outline)[1][1]
