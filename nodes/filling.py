"""Fills a ROS message from YAML values.

Each value is checked here: rclpy checks none by default, and a wrong one crashes the sender.
"""

from __future__ import annotations

import importlib
import re
from typing import Any

from tutee_core.errors import suggest

_LIST = re.compile(r"sequence<(.+?)(?:, (\d+))?>|(.+)\[(\d+)\]")
_INTEGER = re.compile(r"(u?)int(\d+)")
_TEXT = re.compile(r"w?string(?:<(\d+)>)?")


def filled(message: Any, fields: dict[str, Any]) -> Any:
    """Return the message with those fields set, or raise `ValueError`."""
    known = message.get_fields_and_field_types()
    for name, value in fields.items():
        if name not in known:
            raise ValueError(f"it has no field '{name}'; {suggest(str(name), known)}")
        setattr(message, name, _converted(name, known[name], value))
    return message


def _converted(name: str, kind: str, value: Any) -> Any:
    if many := _LIST.fullmatch(kind):
        if isinstance(value, list):
            fewest, most = int(many[4] or 0), int(many[2] or many[4] or len(value))
            if fewest <= len(value) <= most:
                return [_converted(name, many[1] or many[3], item) for item in value]
    elif "/" in kind:
        if isinstance(value, dict):
            package, message = kind.split("/")
            return filled(getattr(importlib.import_module(f"{package}.msg"), message)(), value)
    elif (plain := _plain(kind, value)) is not None:
        return plain
    raise ValueError(f"'{name}' is of the type {kind}, which cannot be {value!r}")


def _plain(kind: str, value: Any) -> Any:
    """None if it does not fit."""
    if kind == "boolean" or isinstance(value, bool):
        return value if kind == "boolean" and isinstance(value, bool) else None
    if (text := _TEXT.fullmatch(kind)) and isinstance(value, str | int | float):
        return None if text[1] and len(str(value)) > int(text[1]) else str(value)
    if kind in ("float", "double") and isinstance(value, int | float):
        return float(value)
    if kind == "octet" and isinstance(value, int) and 0 <= value < 256:
        return bytes([value])
    if (integer := _INTEGER.fullmatch(kind)) and isinstance(value, int):
        lowest = 0 if integer[1] else -(2 ** (int(integer[2]) - 1))
        return value if lowest <= value < lowest + 2 ** int(integer[2]) else None
    return None
