"""The robot's measured joints."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Sequence

import numpy as np

from tutee_core.arrays import Array
from tutee_core.clock import Clock, Stopwatch, clock_mismatch
from tutee_core.errors import failure
from tutee_core.messages import Code
from tutee_core.robots.profile import Profile

GLANCE, FINGERS_GLANCE = 0.05, 0.2
"""Seconds over which a joint is watched to tell whether it is still. Grippers report in steps."""
STILL, FINGERS_STILL = 0.002, 0.0005
SPACING = 0.01
"""Samples closer than this are thinned, so that the past of a 1 kHz driver still spans seconds."""


class JointFeed:
    """Merges `joint_states` by name: any order, and the gripper in messages of its own."""

    def __init__(self, profile: Profile, clock: Clock, endless: Collection[str] = ()) -> None:
        """The `endless` joints are read as within half a turn of home, wherever a driver wraps."""
        self._profile, self._clock, self._topics = profile, clock, profile.joint_topics
        self._centres = {name: profile.home[profile.joints.index(name)] for name in endless}
        self._history: dict[str, deque[tuple[float, float]]] = {
            name: deque(maxlen=500) for name in self._topics
        }
        self._heard: dict[str, Stopwatch] = {}

    def add(
        self, stamp: float, names: Sequence[str], positions: Sequence[float], topic: str = ""
    ) -> None:
        """Given the `topic`, it passes over the joints that the profile reads from another."""
        heard = Stopwatch(self._clock)
        for name, position in zip(names, positions, strict=False):
            if (
                name in self._topics
                and topic in ("", self._topics[name])
                and math.isfinite(position)
            ):
                self._record(name, stamp, position)
                self._heard[name] = heard

    @property
    def stamp(self) -> float:
        """Every joint has been measured at this time or later."""
        return min(past[-1][0] if past else -math.inf for past in self._history.values())

    def require_fresh(self, seconds: float) -> None:
        heard = self._heard
        if silent := [n for n in self._history if n not in heard or heard[n].elapsed > seconds]:
            topic = self._topics[silent[0]]
            which = "the arm" if len(silent) > 2 else " or ".join(silent)
            raise failure(Code.STALE, f"I hear nothing about {which} on {topic}")
        for name, past in self._history.items():
            if problem := clock_mismatch(self._topics[name], past[-1][0], heard[name].started):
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
        return all(abs(self._change(name, GLANCE)) < STILL for name in self._profile.joints)

    def fingers_still(self) -> bool:
        gripper = self._profile.gripper
        change = self._change(gripper.joint, FINGERS_GLANCE)
        return abs(gripper.gap(gripper.closed + change)) < FINGERS_STILL

    def _record(self, name: str, stamp: float, position: float) -> None:
        if (centre := self._centres.get(name)) is not None:
            position = centre + math.remainder(position - centre, math.tau)
        past = self._history[name]
        if len(past) > 1 and 0 <= past[-1][0] - past[-2][0] < SPACING:
            past[-1] = stamp, position
        else:
            past.append((stamp, position))

    def _change(self, name: str, glance: float) -> float:
        """Over the last moment that was heard of. Nothing, once the joint has gone quiet."""
        past = self._history[name].copy()
        if not past or self._heard[name].elapsed > 10 * GLANCE:
            return 0.0
        stamp, latest = past[-1]
        return latest - next((at for then, at in reversed(past) if stamp - then >= glance), latest)

    def _position(self, name: str, stamp: float | None) -> float:
        past = self._history[name]
        if stamp is None:
            return past[-1][1]
        return min(past.copy(), key=lambda sample: abs(sample[0] - stamp))[1]
