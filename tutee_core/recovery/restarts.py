"""Whether a node that has ended is started again. `ros2 launch` imports this outside the venv."""

from __future__ import annotations

import signal
import time
from collections import Counter
from collections.abc import Callable, Collection

BAD_INPUT = 2
"""The exit status of a node that cannot use a file, a parameter or a device."""
SHORT_LIFE, SHORT_LIVES = 60.0, 5
"""So many lives in a row, each of fewer seconds than that, are a crash loop."""


class Restarts:
    def __init__(
        self, simulators: Collection[str], now: Callable[[], float] = time.monotonic
    ) -> None:
        self._simulators, self._now, self._began = simulators, now, now()
        self._born: dict[str, float] = {}
        self._short = Counter[str]()

    def objection(self, node: str, status: int) -> str:
        """Why the run has to end, now that the node has. Empty if it is to be started again."""
        now = self._now()
        lived, self._born[node] = now - self._born.get(node, self._began), now
        self._short[node] = self._short[node] + 1 if lived < SHORT_LIFE else 0
        if status != BAD_INPUT and node in self._simulators:
            return f"{ending(node, status)}. Its world is gone, so the robot has been shut down"
        if status != BAD_INPUT and self._short[node] >= SHORT_LIVES:
            return (
                f"{ending(node, status)}. It has ended {SHORT_LIVES} times in a row, each within"
                f" {SHORT_LIFE:g} s of its start, so the robot has been shut down"
            )
        return ending(node, status) if status == BAD_INPUT else ""

    def forgive(self) -> None:
        """For whoever ends nodes on purpose."""
        self._short.clear()


def ending(node: str, status: int) -> str:
    if status == BAD_INPUT:
        return f"the {node} node could not start, for the reason above"
    if status < 0:
        return f"the {node} node was killed by {signal.Signals(-status).name}"
    return f"the {node} node exited with status {status}"
