"""A camera's own calibration, as `camera_info` gives it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tutee_core.arrays import Array
from tutee_core.errors import InputError

_COEFFICIENTS = {
    "plumb_bob": (4, 5, 8, 12, 14),
    "rational_polynomial": (8, 12, 14),
    "equidistant": (4,),
}
_CONVERGED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-6)


@dataclass(frozen=True)
class Lens:
    width: int
    height: int
    matrix: Array
    model: str = "plumb_bob"
    distortion: tuple[float, ...] = ()

    def straighten(self, pixels: Array) -> Array:
        """Where a lens with no distortion would have put these pixels."""
        if not any(self.distortion):
            return pixels
        if len(self.distortion) not in _COEFFICIENTS.get(self.model, ()):
            raise InputError(
                f"the camera's distortion is '{self.model}' with {len(self.distortion)}"
                f" coefficients, and Tutee knows {', '.join(_COEFFICIENTS)}"
            )
        undistort = (cv2.fisheye if self.model == "equidistant" else cv2).undistortPoints
        straight = undistort(
            pixels.reshape(-1, 1, 2),
            self.matrix,
            np.array(self.distortion),
            P=self.matrix,
            criteria=_CONVERGED,
        )
        return np.asarray(straight, dtype=float).reshape(-1, 2)
