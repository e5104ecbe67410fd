"""The `/sim` lines, which change the simulated world behind the robot's back."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import ValidationError

from tutee_core.errors import refusal
from tutee_core.messages import Code
from tutee_core.worlds.scene import SceneObject
from tutee_core.worlds.simulation import Simulation

USAGE = "use /sim move NAME X Y, /sim remove NAME or /sim add NAME COLOR KIND X Y"


@dataclass(frozen=True)
class SimEdit:
    operation: str
    name: str
    color: str = ""
    kind: str = ""
    x: float = 0.0
    y: float = 0.0
    value: str = ""


def is_edit(line: str) -> bool:
    return line.lstrip().lower().startswith("/sim")


def parse_edit(line: str) -> SimEdit:
    try:
        match line[:1000].split()[1:]:
            case ["move", name, x, y]:
                return SimEdit("move", name, x=float(x), y=float(y))
            case ["move" | "add" | "set" as operation, name, value]:
                return SimEdit(operation, name, value=value)
            case ["remove", name]:
                return SimEdit("remove", name)
            case ["add", name, color, kind, x, y]:
                return SimEdit("add", name, color, kind, float(x), float(y))
    except ValueError:
        raise refusal(Code.INVALID, f"X and Y must be numbers; {USAGE}") from None
    return SimEdit("", "")  # Each world has its own lines, and says what they are.


def apply_edit(edit: SimEdit, simulator: Simulation, kind: type[SceneObject] = SceneObject) -> None:
    at = edit.x, edit.y
    if edit.value:
        raise refusal(Code.INVALID, USAGE)
    try:
        match edit.operation:
            case "move":
                simulator.move(
                    kind.model_validate(simulator.find(edit.name).model_dump() | {"at": at})
                )
            case "remove":
                simulator.remove(edit.name)
            case "add":
                simulator.add(kind(name=edit.name, kind=edit.kind, color=edit.color, at=at))
            case _:
                raise refusal(Code.INVALID, USAGE)
    except ValidationError as error:
        first = error.errors()[0]
        field = "X and Y: " if first["loc"][:1] == ("at",) else ""
        raise refusal(Code.INVALID, field + first["msg"].removeprefix("Value error, ")) from None
