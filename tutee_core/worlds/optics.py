"""The simulated RGB-D camera: where it is, and its lens. Every simulator uses the same one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tutee_core.arrays import Array
from tutee_core.robots.profile import Pose, Profile

FRAME = "camera_color_optical_frame"
WIDTH, HEIGHT = 848, 480
ACROSS_THE_TABLE = {"xyz": (1, 0, 0.85), "rpy": (-2.663948, 0, 1.570796)}
NARROW, WIDE = 790.0, 617.0
"""Focal lengths in pixels. The wide one, for a camera that the profile places, spans 69 degrees."""
Pictures = tuple[NDArray[np.uint8], NDArray[np.uint16]]
"""RGB, and depth in millimetres with 0 for nothing."""
STILL = 1e-4
"""Less motion than this, in metres or radians, changes no pixel."""


@dataclass(frozen=True)
class Optics:
    mount: Pose
    """Of the optical frame: z ahead, and y down the picture."""
    focal: float
    min_depth: float

    @property
    def intrinsics(self) -> Array:
        return np.array(
            [[self.focal, 0, (WIDTH - 1) / 2], [0, self.focal, (HEIGHT - 1) / 2], [0, 0, 1]]
        )


def with_camera(profile: Profile, pose: Pose | None) -> Profile:
    """The robot with its fixed camera moved to a pose in the base frame."""
    if pose is None or profile.simulation is None or profile.camera.views or profile.camera.mount:
        return profile
    camera = pose.model_copy(update={"frame": profile.base_frame})
    simulation = profile.simulation.model_copy(update={"camera": camera})
    return profile.model_copy(update={"simulation": simulation})


def optics(profile: Profile) -> Optics:
    simulation = profile.simulation
    nearest = simulation.min_depth if simulation else 0.0
    if simulation and simulation.camera:
        return Optics(simulation.camera, simulation.focal or WIDE, nearest)
    return Optics(Pose(frame=profile.base_frame, **ACROSS_THE_TABLE), NARROW, nearest)
