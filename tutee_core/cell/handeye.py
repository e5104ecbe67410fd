"""The camera's pose from sightings of a marker, and how far it can be trusted.

One of the camera and the marker rides on the hand, and the other stands still. Either way, the
marker's pose in the camera is `inverse(camera) @ between @ marker`, where `between` is the pose of
what carries the marker in the frame of what carries the camera.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.cell.marker import corners
from tutee_core.cell.poses import apart, inverse, rigid
from tutee_core.cell.storage import Sample

TRIALS, SUBSET = 40, 4
OUTLIER, FINE = 4.0, 1.5
"""An outlier misses by so many times the median sample's error, and by so many pixels."""


@dataclass(frozen=True)
class Fit:
    camera: Array
    marker: Array
    scale: float = 1.0
    """The marker's size, over the size that it was said to have."""


@dataclass(frozen=True)
class Accuracy:
    """Root mean squares, from fits that each left one sample out."""

    pixels: float
    millimetres: float
    degrees: float
    """These three: how far the marker was from where such a fit expected it in that sample."""
    camera_millimetres: float
    camera_degrees: float
    """The jackknife's standard error of the camera's pose."""


def turning(hands: Sequence[Array]) -> Array:
    """Degrees by which the poses spread about their three principal axes, the largest first."""
    turns = Rotation.from_matrix(np.array(hands)[:, :3, :3])
    about_mean = (turns.mean().inv() * turns).as_rotvec(degrees=True)
    return np.sqrt(np.abs(np.linalg.eigvalsh(about_mean.T @ about_mean / len(hands))))[::-1]


class HandEye:
    def __init__(self, samples: Sequence[Sample], between: Sequence[Array], width: float) -> None:
        self._between, self._points = np.array(between), corners(width)
        self._intrinsics = np.array([sample.intrinsics for sample in samples])
        self._pixels = np.zeros((len(samples), len(self._points), 2))
        self._shown = np.zeros(self._pixels.shape[:2], dtype=bool)
        for index, sample in enumerate(samples):
            self._pixels[index, list(sample.ids)] = sample.pixels
            self._shown[index, list(sample.ids)] = True
        self._seen = np.array([self._locate(index) for index in range(len(samples))])

    def solve(self) -> tuple[Fit, list[int]]:
        """The fit with the marker's scale left free, and the samples that agree with it."""
        everything, random = list(range(len(self._seen))), np.random.default_rng(0)
        subsets = [random.choice(everything, SUBSET, replace=False).tolist() for _ in range(TRIALS)]
        guesses = (self._guess(subset) for subset in (everything, *subsets))
        fit = min(guesses, key=lambda guess: float(np.median(self.errors(guess))))
        # The better half cannot be swayed by outliers. Then take in all that agree with it.
        kept = np.argsort(self.errors(fit))[: len(everything) // 2 + 2].tolist()
        for _ in range(3):
            fit = self.refine(fit, kept, scaled=True)
            # Those outside the fit are held out, so held-out errors are the fair yardstick.
            others = zip(kept, self._leave_one_out(fit, kept, True), strict=True)
            usual = np.median([self.errors(without)[out] for out, without in others])
            before, kept = (
                kept,
                np.flatnonzero(self.errors(fit) <= max(FINE, OUTLIER * usual)).tolist(),
            )
            if kept == before:
                break
        return self.refine(fit, kept, scaled=True), kept

    def refine(self, start: Fit, kept: Sequence[int], scaled: bool = False) -> Fit:
        """Least squares on the corners' pixels."""
        shown = self._shown & np.isin(range(len(self._shown)), kept)[:, None]

        def nudged(step: Array) -> Fit:
            camera, marker = rigid(step[:3], step[3:6]), rigid(step[6:9], step[9:12])
            scale = start.scale + step[12] if scaled else 1.0
            return Fit(start.camera @ camera, start.marker @ marker, scale)

        def misses(step: Array) -> Array:
            return np.asarray(self._misses(nudged(step))[shown].ravel())

        return nudged(least_squares(misses, np.zeros(12 + scaled), x_scale="jac", max_nfev=30).x)

    def errors(self, fit: Fit) -> Array:
        """Each sample's root mean square, in pixels."""
        squares = (self._misses(fit) ** 2).sum(axis=2) * self._shown
        return np.asarray(np.sqrt(squares.sum(axis=1) / self._shown.sum(axis=1)))

    def accuracy(self, fit: Fit, kept: Sequence[int]) -> Accuracy:
        rows = []
        for out, without in zip(kept, self._leave_one_out(fit, kept, False), strict=True):
            marker = apart(self._expected(without)[out], self._seen[out])
            rows.append([self.errors(without)[out], *marker, *apart(without.camera, fit.camera)])
        typical = np.sqrt(np.mean(np.square(rows), axis=0))
        typical[3:] *= np.sqrt(len(kept) - 1)
        return Accuracy(*typical.tolist())

    def scale_error(self, fit: Fit, kept: Sequence[int]) -> float:
        """The jackknife's standard error of a free scale."""
        scales = [without.scale for without in self._leave_one_out(fit, kept, True)]
        return float(np.std(scales) * np.sqrt(len(kept) - 1))

    def _leave_one_out(self, fit: Fit, kept: Sequence[int], scaled: bool) -> list[Fit]:
        return [self.refine(fit, [i for i in kept if i != out], scaled) for out in kept]

    def _locate(self, index: int) -> Array:
        """The marker in the camera, by one picture alone."""
        shown = self._shown[index]
        known = self._points[shown], self._pixels[index, shown], self._intrinsics[index]
        _, turn, place = cv2.solvePnP(*known, np.zeros(5), flags=cv2.SOLVEPNP_SQPNP)
        return rigid(*cv2.solvePnPRefineLM(*known, np.zeros(5), turn, place))

    def _guess(self, subset: list[int]) -> Fit:
        """In closed form. A subset that does not fix the pose gives a guess that fits nothing."""
        back, seen, camera = inverse(self._between[subset]), self._seen[subset], np.eye(4)
        with suppress(cv2.error):
            turn, place = cv2.calibrateHandEye(
                list(back[:, :3, :3]),
                list(back[:, :3, 3]),
                list(seen[:, :3, :3]),
                list(seen[:, :3, 3]),
                method=cv2.CALIB_HAND_EYE_PARK,
            )
            if np.isfinite(turn).all() and np.isfinite(place).all() and np.linalg.det(turn) > 0.9:
                camera = rigid(Rotation.from_matrix(turn).as_rotvec(), place)
        markers = back @ camera @ seen
        mean = Rotation.from_matrix(markers[:, :3, :3]).mean().as_rotvec()
        return Fit(camera, rigid(mean, markers[:, :3, 3].mean(axis=0)))

    def _expected(self, fit: Fit) -> Array:
        return np.asarray(inverse(fit.camera) @ self._between @ fit.marker)

    def _misses(self, fit: Fit) -> Array:
        projections = self._intrinsics @ self._expected(fit)[:, :3]
        points = np.column_stack([self._points * fit.scale, np.ones(len(self._points))])
        rays = points @ projections.transpose(0, 2, 1)
        return np.asarray(rays[..., :2] / np.maximum(rays[..., 2:], 1e-3) - self._pixels)
