"""The files that a calibration leaves. None of them ever replaces a file of the user's."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Self

import yaml
from pydantic import Field, model_validator

from tutee_core.errors import InputError
from tutee_core.files import Section, Versioned
from tutee_core.robots.profile import Pose, Vector, shipped

MIN_CORNERS = 12
"""Of the marker's 24. So many are never all in a line."""


class Sample(Section):
    """The arm at rest, and the marker's corners as an undistorted camera would have seen them."""

    joints: dict[str, float]
    intrinsics: tuple[Vector, Vector, Vector]
    ids: Annotated[tuple[Annotated[int, Field(ge=0, lt=24)], ...], Field(min_length=MIN_CORNERS)]
    pixels: tuple[tuple[float, float], ...]

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if len(self.ids) != len(self.pixels):
            raise ValueError("there must be as many pixels as ids")
        return self


class _Samples(Versioned):
    samples: tuple[Sample, ...]


def create(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise InputError(f"{path} exists already; move it, or choose another name") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


class Files:
    """The new profile, and beside it the samples, which are saved as they are taken.

    Whatever would keep them from being written is found here, before the user has done any work.
    """

    def __init__(self, robot: str, output: Path | None, resume: bool) -> None:
        self._robot = robot
        self.profile = (output or Path(f"{Path(robot).stem}-calibrated.yaml")).expanduser()
        if os.path.lexists(self.profile):
            raise InputError(f"{self.profile} exists already; move it, or name another --output")
        if not (self.profile.parent.is_dir() and os.access(self.profile.parent, os.W_OK)):
            raise InputError(f"cannot write in the folder {self.profile.parent}")
        self.log = self.profile.with_suffix(".samples.json")
        if os.path.lexists(self.log) and not resume:
            raise InputError(
                f"{self.log} holds earlier samples. Add --resume if neither the camera nor the"
                " marker has been shifted since, and otherwise delete it"
            )
        self.samples = list(_Samples.load(self.log, "samples").samples) if resume else []

    def add(self, sample: Sample) -> None:
        self.samples.append(sample)
        draft = self.log.with_name(f".{self.log.name}.{os.getpid()}")
        create(draft, _Samples(samples=tuple(self.samples)).model_dump_json().encode())
        draft.replace(self.log)

    def write_profile(self, mount: Pose, comment: str) -> None:
        parent = self._robot
        if parent.strip().lower() not in shipped():
            file, folder = Path(parent).expanduser(), self.profile.parent.resolve()
            parent = os.path.relpath(file.parent.resolve() / file.name, folder)
        values = {
            "version": 1,
            "extends": parent,
            "camera": {"mount": mount.model_dump(mode="json")},
        }
        text = yaml.safe_dump(values, default_flow_style=None, sort_keys=False, allow_unicode=True)
        heading = "".join(f"# {line}\n" for line in comment.splitlines())
        create(self.profile, (heading + text).encode())
