"""The robot's measured joints."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from tutee_core.clock import Clock, Stopwatch, clock_mismatch
from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.motion.trajectory import Array
from tutee_core.robots.profile import Profile

GLANCE = 0.05
"""Seconds over which a joint is watched to tell whether it is still."""
STILL, FINGERS_STILL = 0.002, 0.0003


class JointFeed:
    """Merges `joint_states` by name: any order, and the gripper in messages of its own."""

    def __init__(self, profile: Profile, clock: Clock) -> None:
        self._profile, self._clock = profile, clock
        self._history: dict[str, deque[tuple[float, float]]] = {
            name: deque(maxlen=500) for name in (*profile.joints, profile.gripper.joint)
        }
        self._heard: dict[str, Stopwatch] = {}

    def add(self, stamp: float, names: Sequence[str], positions: Sequence[float]) -> None:
        heard = Stopwatch(self._clock)
        for name, position in zip(names, positions, strict=False):
            if name in self._history and math.isfinite(position):
                self._history[name].append((stamp, position))
                self._heard[name] = heard

    @property
    def stamp(self) -> float:
        """Every joint has been measured at this time or later."""
        return min(past[-1][0] if past else -math.inf for past in self._history.values())

    def require_fresh(self, seconds: float) -> None:
        heard, topic = self._heard, self._profile.topics.joint_states
        if silent := [n for n in self._history if n not in heard or heard[n].elapsed > seconds]:
            which = "the arm" if len(silent) > 2 else " or ".join(silent)
            raise failure(Code.STALE, f"I hear nothing about {which} on {topic}")
        for name, past in self._history.items():
            if problem := clock_mismatch(topic, past[-1][0], heard[name].started):
                raise failure(Code.CLOCK, problem)

    def arm(self, stamp: float | None = None) -> Array:
        """The latest positions, or those nearest to `stamp`."""
        return np.array([self._position(name, stamp) for name in self._profile.joints])

    def gap(self, stamp: float | None = None) -> float:
        """Metres between the fingers."""
        return self._profile.gripper.gap(self._position(self._profile.gripper.joint, stamp))

    def empty(self, stamp: float | None = None) -> bool:
        """Whether the fingers have closed on nothing."""
        return self.gap(stamp) < self._profile.gripper.empty

    def arm_still(self) -> bool:
        return all(abs(self._change(name)) < STILL for name in self._profile.joints)

    def fingers_still(self) -> bool:
        gripper = self._profile.gripper
        return abs(gripper.gap(gripper.closed + self._change(gripper.joint))) < FINGERS_STILL

    def _change(self, name: str) -> float:
        """Over the last moment that was heard of. Nothing, once the joint has gone quiet."""
        past = self._history[name].copy()
        if not past or self._heard[name].elapsed > 10 * GLANCE:
            return 0.0
        stamp, latest = past[-1]
        return latest - next((at for then, at in reversed(past) if stamp - then >= GLANCE), latest)

    def _position(self, name: str, stamp: float | None) -> float:
        past = self._history[name]
        if stamp is None:
            return past[-1][1]
        return min(past.copy(), key=lambda sample: abs(sample[0] - stamp))[1]
