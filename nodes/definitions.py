"""What rosbag2 stores about a topic: its type's definition, and its publishers' QoS."""

from __future__ import annotations

import importlib
import re
from collections.abc import Sequence
from typing import Any

import yaml

from tutee_core.records.bag import Topic

_FIELD = re.compile(
    r"(?P<sequence>sequence<)?(?P<base>[\w/]+)(<(?P<length>\d+)>)?"
    r"(, (?P<most>\d+))?>?(?P<array>\[\d+\])?"
)
_IN_MSG_FILES = {"boolean": "bool", "octet": "byte", "float": "float32", "double": "float64"}
_POLICIES = ("history", "reliability", "durability", "liveliness")
_DURATIONS = ("deadline", "lifespan", "liveliness_lease_duration")


def message_class(name: str) -> Any:
    """For a name such as `std_msgs/msg/String`. None if its package is not sourced."""
    module, _, last = name.replace("/", ".").rpartition(".")
    try:
        return getattr(importlib.import_module(module), last)
    except (ImportError, AttributeError):
        return None


def describe(topic: str, publishers: Sequence[Any]) -> Topic:
    first = publishers[0]
    offered = yaml.safe_dump([_qos(one.qos_profile) for one in publishers], sort_keys=False)
    metadata = {"offered_qos_profiles": offered, "topic_type_hash": str(first.topic_type_hash)}
    return Topic(topic, first.topic_type, definition(first.topic_type), metadata)


def definition(name: str) -> str:
    """From the generated classes, since a wheel's or compat/'s `.msg` files are in no index."""
    names, parts = [name.replace("/msg/", "/")], list[str]()
    for one in names:  # It grows by the types that turn up.
        lines = [f"{'=' * 80}\nMSG: {one}\n"] * bool(parts)
        fields = message_class(one.replace("/", "/msg/")).get_fields_and_field_types()
        for field, kind in fields.items():
            base, suffix = _field_type(kind)
            lines.append(f"{base}{suffix} {field}\n")
            if "/" in base and base not in names:
                names.append(base)
        parts.append("".join(lines))
    return "".join(parts)


def _field_type(kind: str) -> tuple[str, str]:
    """`sequence<double, 3>` is `float64` and `[<=3]`."""
    found = _FIELD.fullmatch(kind)
    assert found, kind
    length, most = (f"<={found[part]}" if found[part] else "" for part in ("length", "most"))
    many = f"[{most}]" if found["sequence"] else found["array"] or ""
    return _IN_MSG_FILES.get(found["base"], found["base"]), length + many


def _qos(profile: Any) -> dict[str, object]:
    """With numbers for the policies, which every release of rosbag2 reads."""
    times = {name: divmod(getattr(profile, name).nanoseconds, 10**9) for name in _DURATIONS}
    return {
        **{name: int(getattr(profile, name)) for name in _POLICIES},
        "depth": profile.depth,
        **{name: {"sec": sec, "nsec": nsec} for name, (sec, nsec) in times.items()},
        "avoid_ros_namespace_conventions": profile.avoid_ros_namespace_conventions,
    }
