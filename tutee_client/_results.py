"""What the calls return."""

from __future__ import annotations

from dataclasses import dataclass, field


class TuteeError(Exception):
    """The robot could not be started or found, or is gone. A refusal is a `Result` instead."""


@dataclass(frozen=True)
class Question:
    text: str
    kind: str
    """choice, confirmation, detail, or steps in a lesson."""
    options: tuple[str, ...] = ()
    """Yes and no; or the things to choose among, which their numbers from 1 also name."""


@dataclass(frozen=True)
class Thing:
    name: str
    place: str
    """What it is on or in; "hand" if the robot holds it; empty for furniture and rooms."""
    position: tuple[float, float, float] | None
    """Its centre in metres, in the arm's base frame or on a base the map's, if it has a shape."""
    visible: bool
    also: tuple[str, ...] = ()
    """The names that people have given it."""


@dataclass(frozen=True)
class Result:
    status: str
    """done, asking, refused, failed, stopped or not_understood."""
    code: str = ""
    """Why it is not done, for programs. docs/interfaces.md lists the codes."""
    reason: str = ""
    """The same in plain words."""
    said: str = ""
    question: Question | None = None
    """What the robot now wants to know."""
    actions: tuple[str, ...] = ()
    """Those that it completed, in words."""
    notices: tuple[str, ...] = ()
    """News of the system itself since the last result, such as a node that was restarted."""
    things: tuple[Thing, ...] = ()
    """From `look`."""
    picture: bytes | None = field(default=None, repr=False)
    """From `look`, if there is a camera: a PNG with the things outlined."""
    tasks: tuple[str, ...] = ()
    """From `tasks`."""
