"""Tutee with a Panda at a table in MuJoCo. Talk to it on the `command` topic."""

import os

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration, TextSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from tutee_nodes.graph import SIM_GRAPH, SIM_REMAPPINGS, has_screen

# An argument that is left empty yields to the parameter file, and then to the node's default.
ARGUMENTS = {
    "namespace": "The namespace of every node, topic and service, and of the simulator's clock.",
    "params_file": "A ROS parameter file, such as a copy of config/tutee.yaml.",
    "scene": "A scene file. By default, three blocks and a bowl.",
    "home": "The folder for what the robot learns. By default, ~/.local/share/tutee.",
    "fast": "true lets the simulator run ahead of the wall clock.",
    "window": "true or false. By default a window opens when there is a screen.",
    "record": "A video file to save.",
}
SWITCHES = ("fast", "window")


def _value(name: str, text: str) -> object:
    if name not in SWITCHES:
        return ParameterValue(TextSubstitution(text=text), value_type=str)
    if text.lower() not in ("true", "false"):
        raise ValueError(f"{name}:={text} should be true or false")
    return text.lower() == "true"


def _nodes(context: LaunchContext) -> list[Node]:
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    files = [os.path.expanduser(given["params_file"])] if given["params_file"] else []
    for file in files:
        if not os.path.isfile(file):
            raise FileNotFoundError(f"parameter file {file} does not exist")
    nodes = []
    for node in SIM_GRAPH:
        defaults = {"use_sim_time": node.robot_time}
        if "window" in node.arguments:
            defaults["window"] = has_screen()
        chosen = {name: _value(name, given[name]) for name in node.arguments if given[name]}
        nodes.append(
            Node(
                package="tutee",
                executable=node.name,
                name=node.name,
                namespace=given["namespace"] or None,
                parameters=[defaults, *files, *filter(None, [chosen])],
                remappings=list(SIM_REMAPPINGS),
                output="screen",
                on_exit=Shutdown(reason=f"Tutee's {node.name} node ended"),
            )
        )
    return nodes


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value="", description=text)
        for name, text in ARGUMENTS.items()
    ]
    # The group keeps these names from leaking into a launch file that includes this one.
    return LaunchDescription([GroupAction([*declared, OpaqueFunction(function=_nodes)])])
