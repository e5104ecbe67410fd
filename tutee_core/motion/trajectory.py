"""Joint positions over time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Trajectory:
    """Rows are points in time, and columns are joints in the order of `joints`."""

    joints: tuple[str, ...]
    times: Array
    positions: Array
    velocities: Array | None = None

    @property
    def duration(self) -> float:
        return float(self.times[-1])
