"""What Tutee needs to know about a robot beyond its URDF.

docs/reference/profiles.md describes the keys.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, NonNegativeFloat, PositiveFloat, PrivateAttr, model_validator

from tutee_core.arrays import Array
from tutee_core.errors import InputError, suggest
from tutee_core.files import Document, Name, Section, Versioned
from tutee_core.paths import config_dir
from tutee_core.planning.domain import Domain, tabletop
from tutee_core.robots.base import Base
from tutee_core.robots.primitives import Primitive
from tutee_core.robots.usb import Usb, with_full_paths

Vector = tuple[float, float, float]
Text = Annotated[str, Field(min_length=1)]
MAX_ANCESTORS = 8
_URDF_SUFFIXES = (".urdf", ".xacro", ".xml")
_ALIGNED = "camera/camera/aligned_depth_to_color/image_raw"


def _rotation(rpy: ArrayLike) -> Any:
    from scipy.spatial.transform import Rotation  # Slow to import, and the light nodes go without.

    return Rotation.from_euler("xyz", rpy)


class Box(Section):
    low: Vector
    high: Vector

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if np.any(np.array(self.low) > self.high):
            raise ValueError("each value of low must be at most that of high")
        return self

    def contains(self, point: ArrayLike) -> bool:
        """For x, y or for x, y, z."""
        at = np.asarray(point)
        return bool(np.all(at >= self.low[: len(at)]) and np.all(at <= self.high[: len(at)]))


class Obstacle(Box):
    name: Text


class Pose(Section):
    """An offset from a link of the URDF."""

    frame: Text
    xyz: Vector = (0, 0, 0)
    rpy: Vector = (0, 0, 0)

    @property
    def matrix(self) -> Array:
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = _rotation(self.rpy).as_matrix(), self.xyz
        return pose

    @property
    def xyzw(self) -> list[float]:
        return [float(part) for part in _rotation(self.rpy).as_quat()]


class Gripper(Section):
    action: Text
    joint: Text
    open: float
    closed: float
    stroke: PositiveFloat
    effort: NonNegativeFloat
    depth: PositiveFloat
    tip: float
    empty: PositiveFloat = 0.0015
    squeeze: NonNegativeFloat = 0.0
    fixed_jaw: float | None = None
    overhang: NonNegativeFloat = 0.0

    @model_validator(mode="after")
    def _moves(self) -> Self:
        if self.open == self.closed:
            raise ValueError("open and closed must differ")
        if self.overhang >= self.stroke:
            raise ValueError("overhang must be less than stroke")
        return self

    @property
    def span(self) -> float:
        """The widest gap that goes down over an object."""
        return self.stroke - self.overhang

    def middle(self, gap: float) -> float:
        """Where along the tool's y the middle of that gap is."""
        return 0.0 if self.fixed_jaw is None else self.fixed_jaw + gap / 2

    def gap(self, position: float) -> float:
        return self.stroke * (position - self.closed) / (self.open - self.closed)

    def position(self, gap: float) -> float:
        return self.closed + (self.open - self.closed) * gap / self.stroke


class Camera(Section):
    color: Text = "camera/camera/color/image_raw"
    usb: Usb | None = None
    depth: str = Field(default_factory=lambda given: "" if given.get("usb") else _ALIGNED)
    """Empty for a camera that has only colour."""
    info: Text = "camera/camera/color/camera_info"
    mount: Pose | None = None
    views: Annotated[tuple[tuple[float, ...], ...], Field(max_length=12)] = ()

    @model_validator(mode="after")
    def _can_place_things(self) -> Self:
        if self.usb and self.depth:
            raise ValueError('a usb camera has no depth, so set depth to ""')
        if self.views and not self.depth:
            raise ValueError("a camera without depth has to be fixed, so set views to []")
        return self


class Topics(Section):
    joint_states: Text = "joint_states"
    gripper_states: str = ""
    tf: Text = "tf"
    tf_static: Text = "tf_static"


class Pendant(Section):
    speed_scaling: str = ""
    full_speed: PositiveFloat = 100.0
    running: str = ""


class MoveIt(Section):
    group: str = ""
    namespace: str = ""


class Simulation(Section):
    """What only a simulator reads."""

    urdf: str = ""
    camera: Pose | None = None
    focal: Annotated[float, Field(ge=200, le=2000)] | None = None
    min_depth: NonNegativeFloat = 0.0
    scene: str = ""


class Profile(Versioned):
    extends: str = ""
    urdf: Text = "robot_description"
    xacro_args: dict[str, str] = {}
    slices: dict[Text, Annotated[int, Field(ge=1, le=32)]] = {}
    base_frame: Text
    tool: Pose
    joints: Annotated[tuple[Text, ...], Field(min_length=1)]
    controller: Text
    home: tuple[float, ...]
    folds: bool = False
    speed: Annotated[float, Field(gt=0, le=1)]
    acceleration: PositiveFloat
    tool_speed: PositiveFloat
    tolerance: Annotated[float, Field(gt=0, le=0.1)] = 0.02
    workspace: Box
    placing: Box
    obstacles: tuple[Obstacle, ...] = ()
    motion: Literal["builtin", "moveit"] = "builtin"
    moveit: MoveIt = MoveIt()
    gripper: Gripper
    base: Base | None = None
    camera: Camera = Camera()
    topics: Topics = Topics()
    pendant: Pendant = Pendant()
    fluents: dict[Name, tuple[Literal["thing"], ...]] = {}
    actions: dict[Name, Primitive] = {}
    simulation: Simulation | None = None

    _domain: Domain = PrivateAttr()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for what, pose in (("home", self.home), *(("a view", v) for v in self.camera.views)):
            if len(pose) != len(self.joints):
                raise ValueError(f"{what} has {len(pose)} values for {len(self.joints)} joints")
        if self.base and not self.camera.depth:
            raise ValueError("a mobile base needs camera.depth, to map the floor")
        if self.motion == "moveit" and not self.moveit.group:
            raise ValueError("motion is moveit, so moveit.group must name a planning group")
        return self

    @property
    def domain(self) -> Domain:
        """The action description, with this robot's own actions."""
        return self._domain

    @property
    def joint_topics(self) -> dict[str, str]:
        """The topic that each joint is read from, the gripper's included."""
        arm, hand = self.topics.joint_states, self.topics.gripper_states
        return dict.fromkeys(self.joints, arm) | {self.gripper.joint: hand or arm}

    @property
    def assumed_table(self) -> float:
        """The table's height until it has been seen: just under the workspace."""
        return self.workspace.low[2] - 0.005

    @property
    def scene(self) -> str:
        """The file that it is simulated in unless another is given. Empty for the usual one."""
        return self.simulation.scene if self.simulation else ""

    @property
    def urdf_topic(self) -> str:
        """Empty when the URDF is a file."""
        return "" if self.urdf.lower().endswith(_URDF_SUFFIXES) else self.urdf


def shipped() -> dict[str, Path]:
    return {file.stem: file for file in sorted(config_dir().glob("robots/*.yaml"))}


def load_profile(robot: str) -> Profile:
    """A shipped profile by its name, or the one in a file."""
    document, data = _read(_locate(robot, Path()), MAX_ANCESTORS)
    profile = document.validate(Profile, data, ())
    profile._domain = tabletop()
    profile._domain.extend(document, profile.fluents, profile.actions)
    return profile


def _locate(robot: str, folder: Path) -> Path:
    if found := shipped().get(robot.strip().lower()):
        return found
    file = folder / Path(robot).expanduser()
    if "." not in robot and "/" not in robot and not file.is_file():
        raise InputError(f"unknown robot '{robot}'; {suggest(robot, shipped())} Or give a file.")
    return file


def _read(file: Path, ancestors: int) -> tuple[Document, Any]:
    """The file, and its values laid over those of the profile that it extends."""
    document = Document(file, "robot")
    if not isinstance(data := document.data, dict):
        return document, data
    data = _with_full_paths(data, file.parent)
    if not isinstance(parent := data.get("extends"), str) or not parent:
        return document, data
    if not ancestors:
        raise document.error(["extends"], "the profiles extend each other without end")
    return document, _merged(_read(_locate(parent, file.parent), ancestors - 1)[1], data)


def _with_full_paths(section: dict[Any, Any], folder: Path) -> dict[str, Any]:
    section = {str(key).strip().lower(): value for key, value in section.items()}
    urdf = section.get("urdf")
    if isinstance(urdf, str) and urdf.lower().endswith(_URDF_SUFFIXES) and "://" not in urdf:
        section["urdf"] = str((folder / Path(urdf).expanduser()).absolute())
    if "camera" in section:
        section["camera"] = with_full_paths(section["camera"], folder)
    if isinstance(scene := section.get("scene"), str) and scene:
        section["scene"] = str((folder / Path(scene).expanduser()).absolute())
    if isinstance(inner := section.get("simulation"), dict):
        section["simulation"] = _with_full_paths(inner, folder)
    return section


def _merged(base: Any, changes: Any) -> Any:
    """Mappings are merged key by key. A list, or a pose in a frame, is replaced whole."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    spelt = {str(key).lower(): key for key in changes}
    if "frame" in spelt:
        return changes
    kept = {key: value for key, value in base.items() if str(key).lower() not in spelt}
    inherited = {str(key).lower(): value for key, value in base.items()}
    return kept | {key: _merged(inherited.get(low), changes[key]) for low, key in spelt.items()}
