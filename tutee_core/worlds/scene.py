"""Scene files. Only the simulator reads them."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from PIL import ImageColor
from pydantic import AfterValidator, Field, field_validator

from tutee_core.errors import suggest
from tutee_core.files import Document, Section, Versioned
from tutee_core.paths import config_dir
from tutee_core.robots.profile import Pose, Vector
from tutee_core.worlds.groceries import KINDS

MAX_OBJECTS = 40
TABLE_X, TABLE_Y = (-0.25, 1.15), (-0.75, 0.75)
BASE_RADIUS = 0.17

# Paints that people would call by these names. The CSS colours of some of the names are not:
# CSS brown is a dark red. Other names fall back on CSS.
PAINTS = {
    "red": "#d01818",
    "orange": "#ff8000",
    "yellow": "#f5dc14",
    "green": "#1fa82f",
    "blue": "#1a45dc",
    "purple": "#7a22b8",
    "pink": "#ff8cbe",
    "brown": "#74421a",
    "black": "#1a1a1a",
    "white": "#ffffff",
    "grey": "#858585",
    "gray": "#858585",
}


def rgb(color: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in ImageColor.getrgb(PAINTS.get(color, color))[:3])


def _kind(word: str) -> str:
    if (kind := word.strip().lower()) not in KINDS:
        raise ValueError(f"unknown kind '{word}'; {suggest(word, KINDS)}")
    return kind


def _color(word: str) -> str:
    color = word.lower().replace(" ", "")
    try:
        rgb(color)
    except ValueError:
        raise ValueError(f"unknown colour '{word}'; {suggest(word, PAINTS)}") from None
    return color


def _on_table(at: tuple[float, float]) -> tuple[float, float]:
    x, y = at
    if not (TABLE_X[0] < x < TABLE_X[1] and TABLE_Y[0] < y < TABLE_Y[1]):
        raise ValueError(
            f"({x:g}, {y:g}) is off the table, which spans x {TABLE_X[0]} to {TABLE_X[1]}"
            f" and y {TABLE_Y[0]} to {TABLE_Y[1]} metres"
        )
    if x * x + y * y < BASE_RADIUS**2:
        raise ValueError(f"({x:g}, {y:g}) is inside the robot's base")
    return at


Colour = Annotated[str, AfterValidator(_color)]


class SceneObject(Section):
    name: Annotated[str, Field(min_length=1)]
    kind: Annotated[str, AfterValidator(_kind)]
    color: Colour
    at: Annotated[tuple[float, float], AfterValidator(_on_table)]
    yaw: float = 0.0
    """Degrees about the vertical."""


_Slope = Annotated[float, Field(ge=-10, le=10)]


class Room(Section):
    """Light, shadows and a camera as in a real room. Only MuJoCo shows them."""

    camera: Pose | None = None
    """In the arm's base frame, whatever frame it names. A camera on the wrist stays there."""
    light: Vector = (-0.55, -0.7, -1)
    """The way that the lamp shines."""
    lamp: Annotated[float, Field(ge=0, le=1)] = 0.4
    ambient: Annotated[float, Field(ge=0, le=1)] = 0.4
    tint: Vector = (1, 1, 1)
    table: Colour = "#ccb899"
    tilt: tuple[_Slope, _Slope] = (0, 0)
    """Of the table, in degrees about x and y."""
    noise: bool = True
    seed: Annotated[int, Field(ge=0)] = 0
    """For the noise, the wood's grain and the packages' designs."""


class Scene(Versioned):
    room: Room | None = None
    objects: Annotated[tuple[SceneObject, ...], Field(max_length=MAX_OBJECTS)]

    @field_validator("objects")
    @classmethod
    def _unique_names(cls, objects: tuple[SceneObject, ...]) -> tuple[SceneObject, ...]:
        names = [item.name for item in objects]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two objects are named '{name}'")
        return objects


def load_scene(path: str) -> Scene:
    """The scene in a file, or the shipped one for an empty path."""
    document = Document(Path(path) if path else config_dir() / "scenes/blocks.yaml", "scene")
    if isinstance(document.data, dict) and {"rooms", "robot"} <= document.data.keys():
        raise document.error(("rooms",), "only a robot on a base, such as mobile, can be in rooms")
    return document.parse(Scene)
