"""An object's shape, from the points of it that one camera sees."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import Shape
from tutee_core.perception.cloud import Cloud, Pixels, trusted
from tutee_core.perception.plan import Plan, distance_to
from tutee_core.perception.surfaces import MIN_PIXELS
from tutee_core.perception.waists import waist

CELL = 0.001
THIN = 0.018
"""Parts that are narrower than this, such as handles, are not the body."""
LEVEL = 0.0028
STRAYS = 0.4
"""The percentage of noisy points that is left out on each side."""
DEEP_ENOUGH = 0.015
"""Through noise, a shallower dip in something narrow may be a tin's lid or an apple's stalk."""
_FOOT, _SPLAY = 0.012, 0.002
"""How high a swell or a neighbour's foot reaches, and how far a thing's own foot sticks out."""
_BEND = 14.0
"""The most curvature that noise gives a level top, in 1/m. Fruit has over 20."""
_SLAB, _SPRAY = 0.008, 0.02
"""So thick a layer under a true top has at least this share of the points."""
_SHRED = 0.04
_COMPACT = 0.1


def measure(points: Array) -> Shape:
    flat, heights = points[:, :2], points[:, 2]
    outline = geometry.hull(flat)
    body = _without_thin_parts(flat, outline)
    middle, (width, _), _ = geometry.box(body)
    bottom, top = np.percentile(heights, (0.5, 99.5))
    inner = heights[np.linalg.norm(flat - middle, axis=1) < 0.3 * width]
    if len(inner) >= 10:
        low, floor, high = np.percentile(inner, (10, 50, 90))
    else:  # Either a vessel too deep to see into, or something with its top covered.
        ring = geometry.depth_inside(middle, body) > 0.45 * width
        low = floor = high = bottom if ring else top
    level = bool(high - low < LEVEL)
    if top - high < geometry.HOLLOW_DEPTH:
        floor = top
    peak = flat[heights > top - 0.002].mean(axis=0)
    if floor == top and not level and np.linalg.norm(peak - middle) < 0.25 * width:
        # A dome hides its own far side, which is taken to mirror the near one.
        outline, body = _mirrored(outline, peak), _mirrored(body, peak)
    footprints = geometry.flatten(outline), geometry.flatten(body)
    return Shape(*footprints, float(bottom), float(top), float(floor), level)


def shape_of(cloud: Cloud, pixels: Pixels) -> Shape:
    """Measured once, though splitting, tracking and labelling may each ask."""
    if (key := pixels.tobytes()) not in cloud.shapes:
        cloud.shapes[key] = measure_in(cloud, cloud.points(pixels), cloud.sure[pixels])
    return cloud.shapes[key]


def measure_in(cloud: Cloud, points: Array, sure: NDArray[np.bool_]) -> Shape:
    """With allowance for this camera's noise."""
    points = trusted(points, sure)
    if cloud.noise:
        points = _without_specks(_without_spray(points), cloud.table)
    shape = _through_noise(points, cloud.noise, cloud.camera) if cloud.noise else measure(points)
    if geometry.hollow(shape) or (narrow := waist(points)) is None:
        return shape
    return replace(shape, body=geometry.flatten(narrow), level=False)


def _without_spray(points: Array) -> Array:
    """A few pixels of a taller neighbour's wall would be taken for its top."""
    heights = np.sort(points[:, 2])
    just_under = np.arange(1, len(heights) + 1) - np.searchsorted(heights, heights - _SLAB)
    top = heights[just_under >= min(_SPRAY * len(heights), just_under.max(), MIN_PIXELS / 2)][-1]
    return np.asarray(points[points[:, 2] <= top])


def _without_specks(points: Array, table: float) -> Array:
    """Swells of noise on the table cling to the foot of what stands there."""
    if np.percentile(points[:, 2], 90) < table + 2.5 * _FOOT:
        return points
    high = points[:, 2] > table + _FOOT
    over = geometry.distances(points[~high, :2], geometry.hull(points[high, :2])) < _SPLAY
    points = np.vstack([points[high], points[~high][over]])
    plan = Plan(points, np.ones(len(points), dtype=bool))
    labels = cv2.connectedComponents(plan.occupied.view(np.uint8))[1][plan.cells].astype(np.intp)
    return np.asarray(points[np.bincount(labels)[labels] > min(_SHRED * len(points), MIN_PIXELS)])


def _through_noise(points: Array, noise: float, camera: Array) -> Shape:
    points = points[_trimmed(points[:, :2])]
    flat, heights = points[:, :2], points[:, 2]
    outline = geometry.hull(flat)
    body = _without_thin_parts(flat, outline, 2 * CELL)
    bottom, highest = np.percentile(heights, (1.5, 99))
    top = float(np.median(heights[heights > highest - 2 * noise]))
    if inside := _inside(points, body, top, noise):
        floor, level = inside
    elif (height := _level_top(points, top, noise)) is not None:
        floor, top, level = height, height, True
        # Its walls are under its top. What lies further out may be a neighbour's.
        lid = geometry.hull(flat[heights > top - _FOOT])
        body = geometry.hull(flat[geometry.distances(flat, lid) < _SPLAY])
    else:
        floor, level = top, False
        if (axis := _axis(body, flat[heights > top - 3 * noise], camera)) is not None:
            outline, body = _mirrored(outline, axis), _mirrored(body, axis)
    footprints = geometry.flatten(outline), geometry.flatten(body)
    return Shape(*footprints, float(bottom), top, floor, level)


def _axis(body: Array, crown: Array, camera: Array) -> Array | None:
    """The middle of a dome, a bottle or a gable, which hides its own far side."""
    middle, (width, length), _ = geometry.box(body)
    ridge, (narrow, long), _ = geometry.box(crown)
    gabled = long > max(3 * narrow, 0.6 * length)
    peak = ridge if gabled else crown.mean(axis=0)
    away = geometry.heading(np.arctan2(*(middle - camera[:2])[::-1]))
    across = away[::-1] * (-1, 1)
    aside, beyond = (peak - middle) @ across, (peak - middle) @ away
    if length > _COMPACT or abs(aside) > 0.25 * length or beyond < -0.3 * width:
        return None
    if gabled:
        return peak if beyond > 0.1 * width else None
    # Noise moves the peak, but the two sides show where the middle is across the view.
    sides = body @ across
    return np.asarray(peak + across * ((sides.min() + sides.max()) / 2 - peak @ across))


def _inside(points: Array, body: Array, top: float, noise: float) -> tuple[float, bool] | None:
    """A vessel's floor, and whether that is level. None for anything else."""
    middle, (width, length), _ = geometry.box(body)
    inner = points[np.linalg.norm(points[:, :2] - middle, axis=1) < 0.3 * width, 2]
    unseen = np.percentile(points[:, 2], [1.5])  # It is too deep to see into.
    low, floor, high = np.percentile(inner if len(inner) >= 10 else unseen, (15, 50, 85))
    if width > geometry.ROOMY_WIDTH:
        level = bool(high - low < LEVEL + 5 * noise)
        return (float(floor), level) if top - floor >= geometry.HOLLOW_DEPTH else None
    rim = geometry.hull(points[points[:, 2] > top - DEEP_ENOUGH / 2, :2])
    ringed = geometry.depth_inside(middle, rim) > 0.3 * width and length < 1.4 * width
    return (float(floor), True) if ringed and top - high >= DEEP_ENOUGH else None


def _mirrored(outline: Array, about: Array) -> Array:
    return geometry.hull(np.vstack([outline, 2 * about - outline]))


def _trimmed(flat: Array) -> NDArray[np.bool_]:
    """All but the few that stick out furthest in each direction."""
    reach = flat @ np.array([geometry.heading(a) for a in np.arange(0, np.pi, np.pi / 12)]).T
    low, high = np.percentile(reach, (STRAYS, 100 - STRAYS), axis=0)
    kept = ((reach >= low) & (reach <= high)).all(axis=1)
    return np.asarray(kept if kept.sum() >= 3 else np.ones_like(kept))


def _level_top(points: Array, top: float, noise: float) -> float | None:
    """Its height, if most of it is as high as the middle, as a dome or a bottle is not."""
    plan = Plan(points, np.ones(len(points), dtype=bool))
    cells = plan.points(distance_to(~plan.occupied) > 0.005)
    if len(cells) < 10:
        return top
    usual = float(np.percentile(cells[:, 2], 60))
    off = np.abs(cells[:, 2] - usual)
    share, near = np.mean(off < LEVEL + noise), cells[off < 2 * (LEVEL + noise)]
    flat = near[:, :2] - near[:, :2].mean(axis=0)
    terms = np.column_stack([flat**2, flat, flat.prod(axis=1), np.ones(len(flat))])
    bend = -np.linalg.lstsq(terms, near[:, 2], rcond=None)[0][:2].sum()
    # What stands on it may lend it a few points of its foot, which are not its top.
    return min(top, usual + LEVEL) if share > (0.8 if bend < _BEND else 0.95) else None


def with_hidden_handle(shape: Shape, camera: Array) -> Shape:
    """A cup that shows no handle may have one behind it, where a finger must not come down."""
    half = geometry.width(shape) / 2
    if not geometry.hollow(shape) or geometry.roomy(shape) or geometry.radius(shape) > half + THIN:
        return shape
    middle = geometry.centre(shape)
    away = np.arctan2(*(middle - camera[:2])[::-1])
    behind = [middle + (half + THIN) * geometry.heading(away + side) for side in (-0.35, 0.35)]
    return replace(
        shape,
        outline=geometry.flatten(
            geometry.hull(np.vstack([geometry.polygon(shape.outline), behind]))
        ),
    )


def _without_thin_parts(flat: Array, outline: Array, spacing: float = CELL) -> Array:
    if geometry.box(outline)[1][0] > geometry.ROOMY_WIDTH:
        return outline  # What lies in a bowl can hide enough of it to make the rest look thin.
    corner = flat.min(axis=0) - THIN
    cells = np.rint((flat - corner) / CELL).astype(int)
    plan = np.zeros(cells.max(axis=0)[::-1] + round(THIN / CELL), dtype=np.uint8)
    plan[cells[:, 1], cells[:, 0]] = 1
    closed = cv2.morphologyEx(
        plan, cv2.MORPH_CLOSE, np.ones((1 + 4 * round(spacing / CELL),) * 2, np.uint8)
    )
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(closed, contours, -1, (1,), cv2.FILLED)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(THIN / CELL) + 1,) * 2)
    # Growing it a little gives back the corners that opening rounds off.
    core = cv2.dilate(cv2.morphologyEx(closed, cv2.MORPH_OPEN, disc), np.ones((5, 5), np.uint8))
    kept = core[cells[:, 1], cells[:, 0]] > 0
    return geometry.hull(flat[kept]) if 0.6 < kept.mean() < 0.97 else outline
