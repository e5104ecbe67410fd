"""Scene files with rooms, for a robot on a base. Only the simulator reads them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.files import Document, Location, Section, Versioned
from tutee_core.messages import YOU
from tutee_core.paths import shipped_or_file
from tutee_core.robots.profile import Profile
from tutee_core.worlds.scene import MAX_OBJECTS, Colour, Scene, SceneObject, load_scene

ROBOT = "robot"
WALL, WALL_HEIGHT, LEG, SLAB = 0.1, 2.0, 0.06, 0.04
TRAY_AHEAD, TRAY_HEIGHT, TRAY_SIZE = 0.37, 0.75, (0.36, 0.46)

_Metres = Annotated[float, Field(ge=-30, le=30)]
_Length = Annotated[float, Field(ge=0.15, le=5)]
Point = tuple[_Metres, _Metres]


@dataclass(frozen=True)
class Solid:
    """An upright box. All but the objects is made of these."""

    at: tuple[float, float]
    size: tuple[float, float]
    bottom: float
    top: float
    color: str
    yaw: float = 0.0
    """In radians."""

    @property
    def outline(self) -> Array:
        corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * self.size / 2
        return np.asarray(self.at + corners @ _axes(self.yaw))


class Stand(Section):
    at: Point
    yaw: float = 0.0
    """Degrees about the vertical."""

    def part(
        self,
        at: tuple[float, float],
        size: tuple[float, float],
        low: float,
        high: float,
        color: str,
    ) -> Solid:
        """A box whose place is given in this one's own frame."""
        x, y = self.at + np.array(at) @ _axes(yaw := math.radians(self.yaw))
        return Solid((float(x), float(y)), size, low, high, color, yaw)


class Furniture(Stand):
    kind: Literal["table", "counter"] = "table"
    color: Colour = "brown"
    size: tuple[_Length, _Length]
    height: Annotated[float, Field(ge=0.25, le=2)] = 0.7

    def solids(self) -> Iterator[Solid]:
        """A table stands on four legs, and a counter is closed down to the floor."""
        under = self.height - SLAB if self.kind == "table" else 0.0
        yield self.part((0, 0), self.size, under, self.height, self.color)
        x, y = (side / 2 - LEG for side in self.size)
        for at in ((x, y), (-x, y), (-x, -y), (x, -y)) if under else ():
            yield self.part(at, (LEG, LEG), 0, under, self.color)


class Person(Stand):
    @property
    def tray(self) -> Solid:
        """What they hold out, to be handed things on."""
        return self.part((TRAY_AHEAD, 0), TRAY_SIZE, TRAY_HEIGHT - 0.02, TRAY_HEIGHT, "#b9a582")

    def solids(self) -> Iterator[Solid]:
        yield self.tray
        yield self.part((0, 0), (0.22, 0.42), 0.85, 1.48, "#b5483a")
        yield self.part((0, 0), (0.18, 0.16), 1.48, 1.73, "#d9a988")
        for side in (1, -1):
            yield self.part((0, side * 0.1), (0.15, 0.14), 0, 0.85, "#33415e")
            yield self.part((0.2, side * 0.17), (0.3, 0.06), 0.66, 0.71, "#d9a988")


class Item(SceneObject):
    at: Point


class _Room(Section):
    low: Point
    high: Point

    @model_validator(mode="after")
    def _roomy(self) -> Self:
        if np.any(np.subtract(self.high, self.low) < 1):
            raise ValueError("each value of high must be at least 1 m above that of low")
        return self


class _Door(Section):
    at: Point
    width: Annotated[float, Field(ge=0.3, le=10)] = 1.0


class Rooms(Versioned):
    rooms: Annotated[tuple[_Room, ...], Field(min_length=1, max_length=20)]
    doors: Annotated[tuple[_Door, ...], Field(max_length=40)] = ()
    furniture: Annotated[tuple[Furniture, ...], Field(max_length=60)] = ()
    person: Person | None = None
    robot: Stand
    objects: Annotated[tuple[Item, ...], Field(max_length=MAX_OBJECTS)] = ()

    def fixed(self) -> list[Solid]:
        """The walls and the furniture."""
        walls = (wall for line in self._lines() for wall in self._wall(*line))
        return [*dict.fromkeys(walls), *(s for one in self.furniture for s in one.solids())]

    def solids(self) -> list[Solid]:
        return [*self.fixed(), *(self.person.solids() if self.person else ())]

    def is_inside(self, at: tuple[float, float]) -> bool:
        return any(np.all(np.less_equal(r.low, at) & np.less_equal(at, r.high)) for r in self.rooms)

    def height_at(self, at: tuple[float, float]) -> float:
        """Of whatever an object would rest on there."""
        under = (s.top for s in self.solids() if geometry.depth_inside(at, s.outline) >= 0)
        return max(under, default=0.0)

    def faults(self, radius: float) -> Iterator[tuple[Location, str]]:
        """What is wrong with it, for a robot of that radius."""
        for index, door in enumerate(self.doors):
            if not any(_is_on(door, *line) for line in self._lines()):
                yield ("doors", index, "at"), "a door has to be on the edge of a room"
        placed: dict[tuple[str | int, ...], Stand | Item] = {("robot",): self.robot}
        placed |= {("person",): self.person} if self.person else {}
        placed |= {("furniture", i): one for i, one in enumerate(self.furniture)}
        placed |= {("objects", i): one for i, one in enumerate(self.objects)}
        for where, one in placed.items():
            if not self.is_inside(one.at):
                yield (*where, "at"), f"({one.at[0]:g}, {one.at[1]:g}) is in none of the rooms"
        names = [YOU, ROBOT]
        for index, item in enumerate(self.objects):
            if item.name in names:
                yield ("objects", index, "name"), f"the name '{item.name}' is taken"
            names.append(item.name)
        if clearance(self.robot.at, self.solids()) < radius:
            yield ("robot", "at"), f"the robot needs {radius:g} m of room all round"

    def _lines(self) -> Iterator[tuple[int, float, float, float]]:
        """Each edge of a room: the axis that it runs along, where on the other, and its ends."""
        for room in self.rooms:
            for axis in (0, 1):
                for side in (room.low, room.high):
                    yield axis, side[1 - axis], room.low[axis], room.high[axis]

    def _wall(self, axis: int, across: float, start: float, end: float) -> Iterator[Solid]:
        doors = [door for door in self.doors if _is_on(door, axis, across, start, end)]
        gaps = sorted((d.at[axis] - d.width / 2, d.at[axis] + d.width / 2) for d in doors)
        start -= WALL / 2
        for until, resume in (*gaps, (end + WALL / 2, end)):
            if until > start:
                at, size = ((start + until) / 2, across), (until - start, WALL)
                at, size = (at[::-1], size[::-1]) if axis else (at, size)
                yield Solid(at, size, 0, WALL_HEIGHT, "#e4e0d6")
            start = max(start, resume)


def _is_on(door: _Door, axis: int, across: float, start: float, end: float) -> bool:
    return abs(door.at[1 - axis] - across) <= WALL and start <= door.at[axis] <= end


def _axes(yaw: float) -> Array:
    return np.array([geometry.heading(yaw), geometry.heading(yaw + math.pi / 2)])


def clearance(at: tuple[float, float], solids: list[Solid]) -> float:
    """To the nearest of them, seen from above."""
    return min(-geometry.depth_inside(at, solid.outline) for solid in solids)


def load_rooms(name: str, radius: float) -> Rooms:
    """The scene in a file, or the shipped one for an empty path."""
    document = Document(shipped_or_file("scenes", name or "rooms"), "scene")
    rooms = document.parse(Rooms)
    for fault in rooms.faults(radius):
        raise document.error(*fault)
    return rooms


def scene_for(profile: Profile, name: str) -> Scene | Rooms:
    """Rooms for a robot on a base, and a table for any other. By default, the profile's own."""
    name = name or profile.scene
    return load_rooms(name, profile.base.radius) if profile.base else load_scene(name)
