"""Turns a list of nodes into a launch description. Only the launch files import this."""

import os
import tempfile
from collections.abc import Sequence
from functools import partial

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    GroupAction,
    LogInfo,
    OpaqueFunction,
    Shutdown,
)
from launch.events.process import ProcessExited
from launch.substitutions import LaunchConfiguration, TextSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from tutee_core.paths import config_dir
from tutee_core.recovery.keepsakes import FOLDER, RESTARTED
from tutee_core.recovery.restarts import Restarts
from tutee_nodes.graph import CONSOLE, RECORDER, SIMULATORS, NodeSpec, has_screen, share_of
from tutee_nodes.network import towards

# An argument that is left empty yields to the parameter file, and then to the node's default.
ARGUMENTS = {
    "namespace": "The namespace of every node, and of every relative topic and service.",
    "params_file": "A ROS parameter file, such as a copy of config/tutee.yaml.",
    "machine": "robot or workstation, to run only that one's share. By default, every node.",
    "peer": "The other machine's address. By default, ROS's own discovery settings apply.",
    "console": "false leaves out the web console.",
    "console_host": "Its address. By default 127.0.0.1; any other needs TUTEE_CONSOLE_TOKEN set.",
    "console_port": "Its port, or else the next free one. By default, 8420.",
    "robot": "A shipped profile (panda, fr3, ur5e, xarm, gen3, so101, mobile) or a file.",
    "port": "The SO-101's serial port. By default, /dev/ttyACM0.",
    "calibration": "LeRobot's calibration file. By default, what the servos hold.",
    "torque": "The share of their full torque that the arm's servos may use. By default, 0.7.",
    "home": "The folder for what the robot learns. By default, ~/.local/share/tutee.",
    "use_sim_time": "true follows /clock, for a simulation that is already running.",
    "speed": "The share of the profile's speed, up to 1. By default 0.25, and 1 in a simulator.",
    "confirm": "true asks before the first motion. By default it does, but not in a simulator.",
    "dry_run": "true tells the plan, and sends nothing to the robot.",
    "audio": "Where to listen: microphone, microphone:NAME or a topic. By default, nowhere.",
    "hri_voices": "Where ROS4HRI publishes voices, such as /humans/voices. By default, unused.",
    "voice": "espeak-ng, or a Piper voice's name or file. By default, replies are not spoken.",
    "anticipate": "true lets it act on its own ideas, until the user says otherwise.",
    "domain": "An action description of your own for the home.",
    "hazards": "The default rules: household, none, or a file. By default, household.",
    "scene": "A scene file, or for the apartment a home file. By default, the shipped one.",
    "sdf": "A Gazebo world of your own, in place of the table and the scene.",
    "fast": "true lets the simulator run ahead of the wall clock.",
    "window": "true or false. By default a window opens when there is a screen.",
    "record": "A video file to save.",
    "bag": "An MCAP file to record the topics in.",
}
SWITCHES = ("console", "use_sim_time", "confirm", "dry_run", "anticipate", "fast", "window")


def _value(name: str, text: str) -> object:
    if name in ("speed", "torque"):
        try:
            return float(text)
        except ValueError:
            raise ValueError(f"{name}:={text} should be a number, such as 0.5") from None
    if name == "console_port":
        if not text.isdecimal():
            raise ValueError(f"{name}:={text} should be a whole number, such as 8420")
        return int(text)
    if name not in SWITCHES:
        return ParameterValue(TextSubstitution(text=text), value_type=str)
    if text.lower() not in ("true", "false"):
        raise ValueError(f"{name}:={text} should be true or false")
    return text.lower() == "true"


def _environment(peer: str) -> dict[str, str]:
    if peer and "fastrtps" not in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": peer}
    return towards(peer, config_dir()) if peer else {}


class _Respawner:
    """Launch's own `respawn` goes by no exit status, and tells a node nothing of its past."""

    def __init__(self) -> None:
        self._restarts = Restarts(SIMULATORS)
        self.keepsakes = tempfile.TemporaryDirectory(prefix="tutee-")

    def on_exit(self, node: NodeSpec, event: ProcessExited, context: LaunchContext) -> list[Action]:
        if context.is_shutdown or (node.optional and event.returncode == 0):
            return []
        if reason := self._restarts.objection(node.name, event.returncode):
            return [LogInfo(msg=f"tutee: {reason}"), Shutdown(reason=reason)]
        again = ExecuteProcess(
            cmd=[TextSubstitution(text=word) for word in event.cmd],
            name=node.name,
            env={**(event.env or os.environ), RESTARTED: ""},
            output="screen",
            on_exit=partial(self.on_exit, node),
        )
        return [again]


def describe(
    graph: Sequence[NodeSpec], remappings: Sequence[tuple[str, str]] = ()
) -> LaunchDescription:
    used = {"namespace", "params_file", "machine", "peer", "console"}
    used |= {name for node in (*graph, CONSOLE, RECORDER) for name in node.arguments}
    names = [name for name in ARGUMENTS if name in used]

    def nodes(context: LaunchContext) -> list[Node]:
        given = {name: LaunchConfiguration(name).perform(context) for name in names}
        files = [os.path.expanduser(given["params_file"])] if given["params_file"] else []
        for file in files:
            if not os.path.isfile(file):
                raise FileNotFoundError(f"parameter file {file} does not exist")
        actions, respawner = [], _Respawner()
        environment = _environment(given["peer"]) | {FOLDER: respawner.keepsakes.name}
        console = [CONSOLE] if _value("console", given["console"] or "true") else []
        recorder = [RECORDER] if given["bag"] else []
        for node in share_of(given["machine"], (*graph, *console, *recorder)):
            defaults = {"use_sim_time": False, **node.defaults}
            if "window" in node.arguments:
                defaults["window"] = has_screen()
            chosen = {name: _value(name, given[name]) for name in node.arguments if given[name]}
            actions.append(
                Node(
                    package="tutee",
                    executable=node.name,
                    name=node.name,
                    namespace=given["namespace"] or None,
                    parameters=[defaults, *files, *filter(None, [chosen])],
                    remappings=list(remappings),
                    output="screen",
                    additional_env=environment,
                    on_exit=partial(respawner.on_exit, node),
                )
            )
        return actions

    declared = [
        DeclareLaunchArgument(name, default_value="", description=ARGUMENTS[name]) for name in names
    ]
    # The group keeps these names from leaking into a launch file that includes this one.
    return LaunchDescription([GroupAction([*declared, OpaqueFunction(function=nodes)])])
