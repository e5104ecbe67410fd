"""The form that a model fills in for a line, and the plain sentence that the form stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from tutee_core.language.tokens import words
from tutee_core.robots.primitives import Primitive

MOST_STEPS = 8
UNKNOWN = "unknown"
# Each action as the first tier reads it, and the preposition for a place that comes without one.
_ACTIONS = {
    **dict.fromkeys(("pick up", "detach"), "from"),
    **dict.fromkeys(("put", "stack", "put back", "drop"), "on"),
    **dict.fromkeys(("bring", "give", "follow", "go", "turn", "attach"), "to"),
    **dict.fromkeys(("find", "enter", "look at", "inspect", "scan", "turn on", "turn off"), "in"),
    **dict.fromkeys(("open", "close", "pour", "clean", "freeze", "heat", "where is"), "in"),
    **dict.fromkeys(("break", "fill", "slice"), "with"),
    "what do you see": "on",
}
QUESTIONS = frozenset({"where is", "what do you see"})
_LINKS = frozenset(
    """in into inside on onto at to towards toward from out off with using by near next beside
    behind under underneath beneath below over above between through via along for of left right
    forward forwards ahead straight back backward backwards around here there down up""".split()
)
_JOINTS = re.compile(r"(?:(?:,|\b(?:and|then|before|after|once|twice|followed|plus)\b) ?)+")
_BLANKS = frozenset("null none nil n a na unknown unspecified nowhere somewhere anywhere".split())


def _wording(value: Any) -> Any:
    """Models have many ways to say that nothing was said."""
    if value is not None and not isinstance(value, str):
        return repr(
            value
        )  # Coordinates, perhaps, which are refused by name and not asked for again.
    return "" if not value or set(words(value)) <= _BLANKS else value.strip()


Wording = Annotated[str, BeforeValidator(_wording)]


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    do: str
    what: Wording = ""
    where: Wording = ""

    @property
    def action(self) -> str:
        return " ".join(words(self.do))


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    kind: Literal["request", "other"] = "request"
    steps: tuple[Step, ...]


def actions(own: Mapping[str, Primitive]) -> tuple[str, ...]:
    verbs = (" ".join(words((action.verbs or (name,))[0])) for name, action in own.items())
    return tuple(dict.fromkeys([*_ACTIONS, *verbs]))


@cache
def reading_of(known: tuple[str, ...], most: int) -> type[Reading]:
    """Its schema lists the actions. Another still passes, so that it can be refused by name."""
    listed: dict[str, Any] = {"enum": [*known, UNKNOWN]}
    step: Any = create_model("Step", __base__=Step, do=(str, Field(json_schema_extra=listed)))
    steps = Field(max_length=MOST_STEPS, json_schema_extra={"maxItems": most})
    return create_model("Reading", __base__=Reading, steps=(tuple[step, ...], steps))


def most_steps(line: str) -> int:
    """One for each clause. Given more room, a small model fills it with a plan of its own."""
    return min(1 + len(_JOINTS.findall(" ".join(words(line)))), MOST_STEPS)


def without_empty_puts(steps: Sequence[Step]) -> list[Step]:
    """Models like to finish a pick with a put to nowhere."""
    return [
        step
        for before, step in zip([None, *steps], steps, strict=False)
        if not (before and before.action == "pick up" and step.action == "put" and not step.where)
    ]


def sentence(steps: Sequence[Step]) -> str:
    return ", then ".join(map(_clause, steps))


def _clause(step: Step) -> str:
    what, where = _plain(step.what), _plain(step.where)
    if step.action in ("go", "turn") and what in ("", "you", "yourself", where):
        what = ""
    elif step.action == "go":
        what = _linked(what, "to")
    elif not what and step.action in ("enter", "inspect", "scan", "look at"):
        what, where = " ".join(word for word in where.split() if word not in ("in", "into")), ""
    place = _linked(where, _ACTIONS.get(step.action, "with"))
    return " ".join(filter(None, (step.action, what, place)))


def _linked(place: str, preposition: str) -> str:
    return place if not place or place.split()[0] in _LINKS else f"{preposition} {place}"


def _plain(text: str) -> str:
    return " ".join(word for word in words(text) if word != ",").replace(" 's", "'s")
