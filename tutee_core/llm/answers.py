"""The schema that a model is held to, and the search for its answer in whatever it wrote."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

A = TypeVar("A", bound=BaseModel)

_THOUGHTS = re.compile(
    r"\A.*</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*\Z", re.DOTALL | re.I
)
_OPENING = re.compile(r'\{\s*(?:"|\Z)')
_LONGEST = 100_000


def strict_schema(answer: type[BaseModel]) -> dict[str, Any]:
    """As OpenAI's strict mode wants it: every field required, and no others."""
    schema = answer.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        if fields := part.get("properties"):
            part |= {"required": list(fields), "additionalProperties": False}
            for field in fields.values():
                field.pop("default", None)
    return schema


def find_answer(written: str, answer: type[A]) -> A | None:
    """The last object of that form outside the model's thoughts, unless a broken one follows."""
    text, at = _THOUGHTS.sub("", written[:_LONGEST]), 0
    found: A | None = None
    while opening := _OPENING.search(text, at):
        try:
            value, at = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            found, at = None, opening.end()
            continue
        with suppress(ValidationError):
            found = answer.model_validate(value)
    return found
