"""Sound as the rest of this package takes it: one channel of floats at 16 kHz."""

from __future__ import annotations

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]
"""Full scale is 1."""


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def resampled(samples: Samples, rate: int) -> Samples:
    return np.asarray(soxr.resample(samples, rate, RATE), np.float32)


def loudness(samples: Samples) -> float:
    """The root mean square."""
    return float(np.sqrt(np.mean(np.square(samples)))) if len(samples) else 0.0
