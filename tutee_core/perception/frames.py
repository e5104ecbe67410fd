"""Where the frames of `tf` were at a given time."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.motion.trajectory import Array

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
        samples = self._links.setdefault(child.lstrip("/"), deque(maxlen=200))
        if stamp is None:
            samples.clear()
        samples.append((stamp, parent.lstrip("/"), xyz, xyzw))

    def pose(self, base: str, frame: str, stamp: float) -> Array | None:
        """The 4x4 pose of `frame` in `base`, or None when they are not connected at that time."""
        above_base = self._ancestors(base, stamp)
        for name, pose in self._ancestors(frame, stamp).items():
            if name in above_base:
                return np.asarray(np.linalg.inv(above_base[name]) @ pose, dtype=float)
        return None

    def _ancestors(self, frame: str, stamp: float) -> dict[str, Array]:
        frame = frame.lstrip("/")
        poses = {frame: np.eye(4)}
        while samples := self._links.get(frame):
            nearest = min(samples.copy(), key=lambda sample: abs((sample[0] or stamp) - stamp))
            at, parent, xyz, xyzw = nearest
            if parent in poses or (at is not None and abs(at - stamp) > MAX_SKEW):
                break
            link = np.eye(4)
            link[:3, :3], link[:3, 3] = Rotation.from_quat(xyzw).as_matrix(), xyz
            poses[parent], frame = link @ poses[frame], parent
        return poses
