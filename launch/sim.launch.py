"""Tutee with an arm at a table in MuJoCo. Talk to it on the `command` topic."""

from launch import LaunchDescription

from tutee_nodes.graph import SIM_GRAPH, SIM_REMAPPINGS
from tutee_nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(SIM_GRAPH, SIM_REMAPPINGS)
