"""What Tutee needs to know about a robot beyond its URDF."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, PositiveFloat, model_validator

from tutee_core.errors import InputError
from tutee_core.files import Section, Versioned
from tutee_core.paths import config_dir

EMPTY_GAP = 0.0015
"""Fingers that are closer than this, in metres, hold nothing."""


class Workspace(Section):
    low: tuple[float, float, float]
    high: tuple[float, float, float]

    def contains(self, point: ArrayLike) -> bool:
        """For x, y or for x, y, z."""
        at = np.asarray(point)
        return bool(np.all(at >= self.low[: len(at)]) and np.all(at <= self.high[: len(at)]))


class Gripper(Section):
    action: str
    joint: str
    open: float
    closed: float
    stroke: PositiveFloat
    effort: PositiveFloat
    depth: PositiveFloat
    tip: float

    def gap(self, position: float) -> float:
        return self.stroke * (position - self.closed) / (self.open - self.closed)

    def position(self, gap: float) -> float:
        return self.closed + (self.open - self.closed) * gap / self.stroke


class CameraTopics(Section):
    color: str
    depth: str
    info: str


class Profile(Versioned):
    urdf: str
    base_frame: str
    tool_frame: str
    joints: tuple[str, ...]
    controller: str
    home: tuple[float, ...]
    speed: Annotated[float, Field(gt=0, le=1)]
    acceleration: PositiveFloat
    tool_speed: PositiveFloat
    workspace: Workspace
    placing: Workspace
    gripper: Gripper
    camera: CameraTopics

    @model_validator(mode="after")
    def _home_fits(self) -> Self:
        if len(self.home) != len(self.joints):
            raise ValueError(f"home has {len(self.home)} values for {len(self.joints)} joints")
        return self


def panda() -> Profile:
    return Profile.load(config_dir() / "robots/panda.yaml", "robot")


def package_dirs() -> list[Path]:
    """Where `package://` addresses lead: Python packages such as example-robot-data use these."""
    shares = (Path(entry, "cmeel.prefix/share") for entry in sys.path)
    return [share for share in shares if share.is_dir()]


def resolve(address: str) -> Path:
    """The file at a path or a `package://` address."""
    relative = address.removeprefix("package://")
    for candidate in (*(share / relative for share in package_dirs()), Path(address)):
        if candidate.is_file():
            return candidate
    raise InputError(f"cannot find {address}; is its package installed?")
