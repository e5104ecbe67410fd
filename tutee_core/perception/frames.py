"""Where the frames of `tf` were at a given time."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array

MAX_SKEW = 0.2
"""Seconds between a picture and the transform that places it."""
_Sample = tuple[float | None, str, Sequence[float], Sequence[float]]


class Frames:
    """A small stand-in for tf2's buffer, which a ROS made of Python wheels lacks."""

    def __init__(self) -> None:
        self._links: dict[str, deque[_Sample]] = {}

    def add(
        self,
        parent: str,
        child: str,
        xyz: Sequence[float],
        xyzw: Sequence[float],
        stamp: float | None,
    ) -> None:
        """A static transform has no stamp."""
        samples = self._links.setdefault(child.lstrip("/"), deque(maxlen=500))
        if stamp is None:
            samples.clear()
        samples.append((stamp, parent.lstrip("/"), xyz, xyzw))

    def reaches(self, frame: str, stamp: float) -> bool:
        """Whether every moving link above `frame` has been heard of up to that time."""
        above = (self._links.get(name) for name in self._ancestors(frame, None))
        return all((samples[-1][0] or stamp) >= stamp for samples in above if samples)

    def lineage(self, frame: str) -> list[str]:
        """The frame, its parent, and so on up to the root of its tree."""
        return list(self._ancestors(frame, None))

    def pose(self, base: str, frame: str, stamp: float) -> Array | None:
        """The 4x4 pose of `frame` in `base`, or None when they are not connected at that time."""
        above_base = self._ancestors(base, stamp)
        for name, pose in self._ancestors(frame, stamp).items():
            if name in above_base:
                return np.asarray(np.linalg.inv(above_base[name]) @ pose, dtype=float)
        return None

    def _ancestors(self, frame: str, stamp: float | None) -> dict[str, Array]:
        """At that time, or by the latest transforms."""
        frame = frame.lstrip("/")
        poses = {frame: np.eye(4)}
        while samples := self._links.get(frame):
            when = (samples[-1][0] or 0.0) if stamp is None else stamp
            nearest = min(samples.copy(), key=lambda sample: abs((sample[0] or when) - when))
            at, parent, xyz, xyzw = nearest
            if parent in poses or (at is not None and abs(at - when) > MAX_SKEW):
                break
            link = np.eye(4)
            link[:3, :3], link[:3, 3] = Rotation.from_quat(xyzw).as_matrix(), xyz
            poses[parent], frame = link @ poses[frame], parent
        return poses
