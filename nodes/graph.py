"""The list of nodes, which both the launch files and `tutee run` read.

`ros2 launch` may import this outside the virtual environment, so it uses only the standard library.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class NodeSpec:
    """A node's name, which is also its module's and its executable's."""

    name: str
    arguments: tuple[str, ...] = ()
    """The launch arguments that it takes as parameters."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    """Parameters that this graph sets otherwise than the node would."""
    optional: bool = False
    """It reads the profile, and ends with status 0 if that does not ask for it."""


# Only perception and the executor follow the robot's clock. The others keep wall time.
ROBOT_GRAPH = (
    NodeSpec("perception", ("robot", "use_sim_time")),
    NodeSpec("executor", ("robot", "use_sim_time", "speed", "confirm", "dry_run", "hazards")),
    NodeSpec("decision", ("robot", "hazards")),
    NodeSpec("dialogue", ("robot", "anticipate", "confirm", "hazards")),
    NodeSpec("parser", ("robot",)),
    NodeSpec("intake", ("robot", "audio", "hri_voices", "voice")),
    NodeSpec("memory", ("home",)),
    NodeSpec("watchdog", ("robot",)),
)
DRIVERS = (NodeSpec("camera", ("robot",), optional=True),)
"""Tutee's own, for hardware. A simulator takes their place."""
CONSOLE = NodeSpec("console", ("console_host", "console_port"))
"""It joins any graph for people's sake, on the robot's machine."""
RECORDER = NodeSpec("recorder", ("bag",))
"""It joins any graph that is given a bag."""


def _for_so101(*nodes: NodeSpec) -> tuple[NodeSpec, ...]:
    return tuple(
        replace(node, defaults={"robot": "so101"}) if "robot" in node.arguments else node
        for node in nodes
    )


SO101_DRIVERS = _for_so101(*DRIVERS, NodeSpec("so101", ("robot", "port", "calibration", "torque")))
SO101_GRAPH = (*_for_so101(*ROBOT_GRAPH), *SO101_DRIVERS)

# A simulated arm hurts nobody, and it shares its cores with the nodes, which may keep them waiting.
_SIMULATED: dict[str, dict[str, object]] = {
    "perception": {"use_sim_time": True, "silence": 10.0},
    "executor": {"use_sim_time": True, "silence": 10.0, "speed": 1.0, "confirm": False},
    "dialogue": {"confirm": False},
    "watchdog": {"silence": 10.0},
}
_ON_A_SIMULATOR = tuple(
    replace(node, defaults=_SIMULATED.get(node.name, {})) for node in ROBOT_GRAPH
)

SIM_GRAPH = (
    *_ON_A_SIMULATOR,
    NodeSpec("simulator", ("robot", "scene", "fast", "window", "record")),
)
GAZEBO_GRAPH = (*_ON_A_SIMULATOR, NodeSpec("gazebo", ("robot", "scene", "fast", "window", "sdf")))


def _in_a_house(name: str, world: str) -> tuple[NodeSpec, ...]:
    """A world without physics tells what is seen, so there is no perception node.

    `name` is that of the shipped action description and vocabulary.
    """
    words: dict[str, object] = {"vocabulary": name}
    both = words | {"domain": name}
    if name != "home":  # A game's own tasks may be what no household would allow.
        both["hazards"] = "none"
    return (
        NodeSpec(
            "executor", ("domain", "dry_run", "hazards"), both | {"silence": 10.0, "confirm": False}
        ),
        NodeSpec("decision", ("domain", "hazards"), both),
        NodeSpec(
            "dialogue",
            ("domain", "anticipate", "hazards"),
            both | {"long_plan": 60, "confirm": False},
        ),
        NodeSpec("parser", (), words),
        NodeSpec("intake", ("audio", "hri_voices", "voice"), words),
        NodeSpec("memory", ("home",)),
        NodeSpec("watchdog", (), {"brakes": False}),
        NodeSpec(world, ("scene", "fast")),
    )


HOME_GRAPH = _in_a_house("home", "apartment")
WORLDS = {
    "mujoco": SIM_GRAPH,
    "gazebo": GAZEBO_GRAPH,
    "home": HOME_GRAPH,
    "alfworld": _in_a_house("alfworld", "alfworld"),
    "overcooked": _in_a_house("overcooked", "overcooked"),
}
"""Each ends with its simulator."""
SIMULATORS = frozenset(graph[-1].name for graph in WORLDS.values())
MACHINES = ("robot", "workstation")
_REMOTE, _COMPRESSOR = ("perception", "parser"), NodeSpec("compressor", ("robot",))
EXECUTABLES = sorted(
    {
        node.name
        for graph in (*WORLDS.values(), SO101_GRAPH, [_COMPRESSOR, CONSOLE, RECORDER])
        for node in graph
    }
)

# Each simulator has a clock of its own, so it lives in the graph's namespace.
SIM_REMAPPINGS = (("/clock", "clock"),)


def share_of(machine: str, graph: Sequence[NodeSpec]) -> tuple[NodeSpec, ...]:
    """The nodes that one of `MACHINES` runs. With none named, that is all of them."""
    if not machine:
        return tuple(graph)
    if machine == "workstation":
        remote = (node for node in graph if node.name in _REMOTE)
        return tuple(replace(node, defaults={**node.defaults, "remote": True}) for node in remote)
    if machine != "robot":
        raise ValueError(f"machine:={machine} should be {' or '.join(MACHINES)}")
    kept = (node for node in graph if node.name not in _REMOTE)
    return (*(_COMPRESSOR for node in graph if node.name == "perception"), *kept)


def is_microphone(audio: str) -> bool:
    """Whether intake's `audio` names one, as `microphone` or `microphone:NAME`."""
    return audio.partition(":")[0] == "microphone"


def has_screen() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
