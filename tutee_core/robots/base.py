"""The `base` section of a profile: the wheels under an arm.

docs/reference/mobile.md describes the keys.
"""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from tutee_core.files import Section

_Name = Annotated[str, Field(min_length=1)]


class Base(Section):
    radius: Annotated[float, Field(ge=0.1, le=0.55)]
    """Of a circle about the turning axis that holds the robot, with its arm at home."""
    arm: tuple[float, float, float]
    """Where the arm's base frame is, from the floor under that axis. Both face the same way."""
    speed: Annotated[float, Field(gt=0, le=1)] = 0.5
    turn_speed: Annotated[float, Field(gt=0, le=2)] = 1.0
    acceleration: Annotated[float, Field(gt=0, le=3)] = 0.6
    silence: Annotated[float, Field(gt=0, le=5)] = 0.5
    cmd_vel: _Name = "cmd_vel"
    odom: _Name = "odom"
    scan: _Name = "scan"
    navigate: str = "navigate_to_pose"
    map_frame: str = ""
