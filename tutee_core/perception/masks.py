"""Masks of a picture's pixels, or of a grid's cells."""

from __future__ import annotations

import cv2
import numpy as np

from tutee_core.arrays import Mask


def grown(mask: Mask, pixels: float) -> Mask:
    """By a disc of that radius. A negative one shrinks it."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(abs(pixels)) + 1,) * 2)
    return np.asarray((cv2.dilate if pixels > 0 else cv2.erode)(mask.astype(np.uint8), disc) > 0)


def convex(mask: Mask) -> Mask:
    """Its convex hull, filled in."""
    corners = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8)))
    return np.asarray(cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), corners, (1,)) > 0)
