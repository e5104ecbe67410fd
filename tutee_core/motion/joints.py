"""The robot's measured joints."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.motion.profile import Profile
from tutee_core.motion.trajectory import Array


class JointFeed:
    """Merges `joint_states` by name: any order, and the gripper in messages of its own."""

    def __init__(self, profile: Profile, wall: Callable[[], float]) -> None:
        self._profile, self._wall = profile, wall
        self._history: dict[str, deque[tuple[float, float]]] = {
            name: deque(maxlen=500) for name in (*profile.joints, profile.gripper.joint)
        }
        self._heard = dict.fromkeys(self._history, -math.inf)

    def add(self, stamp: float, names: Sequence[str], positions: Sequence[float]) -> None:
        for name, position in zip(names, positions, strict=False):
            if name in self._history and math.isfinite(position):
                self._history[name].append((stamp, position))
                self._heard[name] = self._wall()

    @property
    def stamp(self) -> float:
        """Every joint has been measured at this time or later."""
        return min(past[-1][0] if past else -math.inf for past in self._history.values())

    def require_fresh(self, seconds: float) -> None:
        """By the wall clock, since a robot that falls silent may take its clock with it."""
        now = self._wall()
        if silent := [name for name, heard in self._heard.items() if now - heard > seconds]:
            which = "the arm" if len(silent) > 2 else " or ".join(silent)
            raise failure(Code.STALE, f"I hear nothing about {which} on joint_states")

    def arm(self, stamp: float | None = None) -> Array:
        """The latest positions, or those nearest to `stamp`."""
        return np.array([self._position(name, stamp) for name in self._profile.joints])

    def gap(self, stamp: float | None = None) -> float:
        """Metres between the fingers."""
        return self._profile.gripper.gap(self._position(self._profile.gripper.joint, stamp))

    def _position(self, name: str, stamp: float | None) -> float:
        past = self._history[name]
        if stamp is None:
            return past[-1][1]
        return min(past.copy(), key=lambda sample: abs(sample[0] - stamp))[1]
