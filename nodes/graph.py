"""The list of nodes, which both the launch files and `tutee run` read.

`ros2 launch` may import this outside the virtual environment, so it uses only the standard library.
"""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class NodeSpec:
    """A node's name, which is also its module's and its executable's."""

    name: str
    arguments: tuple[str, ...] = ()
    """The launch arguments that it takes as parameters."""
    robot_time: bool = False
    """Whether it follows the robot's clock. The others keep wall time and ignore `/clock`."""


SIM_GRAPH = (
    NodeSpec("perception", robot_time=True),
    NodeSpec("simulator", ("scene", "fast", "window", "record")),
    NodeSpec("executor", robot_time=True),
    NodeSpec("decision"),
    NodeSpec("dialogue"),
    NodeSpec("parser"),
    NodeSpec("intake"),
    NodeSpec("memory", ("home",)),
)

# Each simulator has a clock of its own, so it lives in the graph's namespace.
SIM_REMAPPINGS = (("/clock", "clock"),)


def has_screen() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
