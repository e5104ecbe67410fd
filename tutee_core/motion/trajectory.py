"""Joint positions over time."""

from __future__ import annotations

from dataclasses import dataclass

from tutee_core.arrays import Array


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
