"""An object's shape, from the points of it that one camera sees."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from tutee_core import geometry
from tutee_core.messages import Shape
from tutee_core.motion.trajectory import Array

CELL = 0.001
THIN = 0.018
"""Parts that are narrower than this, such as handles, are not the body."""
LEVEL = 0.0028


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
        outline, body = (
            geometry.hull(np.vstack([part, 2 * peak - part])) for part in (outline, body)
        )
    footprints = geometry.flatten(outline), geometry.flatten(body)
    return Shape(*footprints, float(bottom), float(top), float(floor), level)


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


def _without_thin_parts(flat: Array, outline: Array) -> Array:
    if geometry.box(outline)[1][0] > geometry.ROOMY_WIDTH:
        return outline  # What lies in a bowl can hide enough of it to make the rest look thin.
    corner = flat.min(axis=0) - THIN
    cells = np.rint((flat - corner) / CELL).astype(int)
    plan = np.zeros(cells.max(axis=0)[::-1] + round(THIN / CELL), dtype=np.uint8)
    plan[cells[:, 1], cells[:, 0]] = 1
    closed = cv2.morphologyEx(plan, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(closed, contours, -1, (1,), cv2.FILLED)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(THIN / CELL) + 1,) * 2)
    # Growing it a little gives back the corners that opening rounds off.
    core = cv2.dilate(cv2.morphologyEx(closed, cv2.MORPH_OPEN, disc), np.ones((5, 5), np.uint8))
    kept = core[cells[:, 1], cells[:, 0]] > 0
    return geometry.hull(flat[kept]) if 0.6 < kept.mean() < 0.97 else outline
