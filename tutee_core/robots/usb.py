"""The part of a profile that has Tutee drive a plain camera.

docs/reference/usb-camera.md has the keys.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tutee_core.files import Section

_Side = Annotated[int, Field(ge=120, le=4096)]


class Usb(Section):
    device: Annotated[str, Field(min_length=1)] = "0"
    calibration: str = ""
    fov: Annotated[float, Field(ge=10, le=150)] | None = None
    size: tuple[_Side, _Side] = (1280, 720)
    rate: Annotated[float, Field(ge=2, le=60)] = 10.0

    @model_validator(mode="after")
    def _has_a_lens(self) -> Self:
        if not self.calibration and self.fov is None:
            raise ValueError("give the lens as calibration (a file) or fov (diagonal, in degrees)")
        return self


def with_full_paths(camera: Any, folder: Path) -> Any:
    """A profile's `camera` section as it was read, with its files found from that folder."""
    if not isinstance(camera, dict):
        return camera
    found = {}
    for key, value in camera.items():
        name = str(key).strip().lower()
        if name == "usb":
            value = with_full_paths(value, folder)
        elif name in ("device", "calibration") and isinstance(value, str):
            is_file = value and not value.isdecimal()
            value = str((folder / Path(value).expanduser()).absolute()) if is_file else value
        found[key] = value
    return found
