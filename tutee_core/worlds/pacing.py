"""Ties simulated time to the wall clock."""

from __future__ import annotations

import math
import time

from tutee_core.worlds.simulation import Simulation

GRACE, MAX_LAG = 1.0, 0.1
STEERING = 1.0
"""Wall seconds for which a moving base waits for its next command, so that load cannot crash it."""


class Pacer:
    """Real time; or, when `fast`, flat out while the robot moves.

    Even then the first second of a request's motion takes a second, so that a stop arrives in time.
    """

    def __init__(self, simulator: Simulation, fast: bool) -> None:
        self._simulator, self._fast = simulator, fast
        self._offset, self._slow_until = time.monotonic() - simulator.time, math.inf
        self._waiting_since = math.inf

    def expect_request(self) -> None:
        self._slow_until = math.inf

    def spare_time(self) -> float:
        """Wall seconds until the next step is due."""
        now, simulated = time.monotonic(), self._simulator.time
        if self._simulator.arm.active or self._simulator.driving:
            self._slow_until = min(self._slow_until, simulated + GRACE)
        if (carriage := self._simulator.carriage) and carriage.is_waiting:
            self._waiting_since = min(self._waiting_since, now)
            if (left := self._waiting_since + STEERING - now) > 0:
                return left
        else:
            self._waiting_since = math.inf
        ahead = simulated + self._offset - now
        hurrying = self._fast and self._simulator.busy and simulated > self._slow_until
        if hurrying or abs(ahead) > MAX_LAG:
            self._offset, ahead = now - simulated, 0.0
        return max(ahead, 0.0)


class Rate:
    """Says yes so many times a wall second, or less often if asked less often."""

    def __init__(self) -> None:
        self._last = -math.inf

    def due(self, hertz: float) -> bool:
        now, period = time.monotonic(), 1 / hertz
        if now - self._last < period:
            return False
        self._last = max(self._last + period, now - period / 2)
        return True
