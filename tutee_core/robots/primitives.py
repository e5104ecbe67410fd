"""Actions that a profile declares, and that the user's own ROS service or action carries out."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, StringConstraints, model_validator

from tutee_core import geometry
from tutee_core.errors import suggest
from tutee_core.messages import Thing
from tutee_core.planning.domain import ActionText, Variable

_GAP = re.compile(r"\{(\w+)(?:\.(\w+))?\}")
_PROPERTIES = ("name", "noun", "colour", "id", "x", "y", "top", "bottom", "width")


class Primitive(ActionText):
    parameters: Annotated[dict[Variable, Literal["thing"]], Field(max_length=2)] = {}  # type: ignore[assignment]
    server: Annotated[str, Field(min_length=1)]
    type: Annotated[str, StringConstraints(pattern=r"^[a-z]\w*/(srv|action)/[A-Z]\w*$")]
    request: dict[str, Any] = {}
    timeout: PositiveFloat = 60.0

    @model_validator(mode="after")
    def _gaps_are_known(self) -> Self:
        for variable, wanted in _GAP.findall(str(self.request)):
            if variable not in self.parameters:
                raise ValueError(
                    f"unknown parameter '{variable}' in the request;"
                    f" {suggest(variable, self.parameters)}"
                )
            if wanted and wanted not in _PROPERTIES:
                raise ValueError(
                    f"unknown property '{wanted}' in the request; {suggest(wanted, _PROPERTIES)}"
                )
        return self

    def fields(self, things: Sequence[Thing]) -> dict[str, Any]:
        """The request, with its gaps filled from the objects that the parameters stand for."""
        filled: dict[str, Any] = _fill(
            self.request, dict(zip(self.parameters, things, strict=True))
        )
        return filled


def _fill(value: Any, things: Mapping[str, Thing]) -> Any:
    if isinstance(value, dict):
        return {key: _fill(inner, things) for key, inner in value.items()}
    if isinstance(value, list):
        return [_fill(inner, things) for inner in value]
    if not isinstance(value, str):
        return value
    if whole := _GAP.fullmatch(value):  # A number stays a number.
        return _property(things[whole[1]], whole[2])
    return _GAP.sub(lambda gap: str(_property(things[gap[1]], gap[2])), value)


def _property(thing: Thing, wanted: str | None) -> str | float:
    shape, (x, y) = thing.shape, geometry.centre(thing.shape).tolist()
    words = thing.name, thing.noun, thing.colour, thing.id
    values: tuple[str | float, ...] = (*words, x, y, shape.top, shape.bottom, geometry.width(shape))
    return values[_PROPERTIES.index(wanted or "name")]
