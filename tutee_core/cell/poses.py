"""Rigid poses as 4x4 matrices."""

from __future__ import annotations

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.robots.profile import Pose


def rigid(rotation_vector: ArrayLike, translation: ArrayLike) -> Array:
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_rotvec(np.ravel(rotation_vector)).as_matrix()
    pose[:3, 3] = np.ravel(translation)
    return pose


def inverse(pose: Array) -> Array:
    """Of one pose, or of a stack of them."""
    return np.asarray(np.linalg.inv(pose), dtype=float)


def apart(first: Array, second: Array) -> tuple[float, float]:
    """Millimetres and degrees between two poses."""
    turn = Rotation.from_matrix(first[:3, :3].T @ second[:3, :3]).magnitude()
    return 1000 * math.dist(first[:3, 3], second[:3, 3]), math.degrees(turn)


def as_pose(frame: str, matrix: Array) -> Pose:
    """As a profile writes it."""
    with warnings.catch_warnings():  # At gimbal lock the angles are not unique, but still right.
        warnings.simplefilter("ignore", UserWarning)
        rpy = Rotation.from_matrix(matrix[:3, :3]).as_euler("xyz")
    return Pose(frame=frame, xyz=matrix[:3, 3].round(5).tolist(), rpy=rpy.round(6).tolist())
