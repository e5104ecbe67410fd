"""Tutee with a Panda at a table in Gazebo. Talk to it on the `command` topic."""

from launch import LaunchDescription

from tutee_nodes.graph import GAZEBO_GRAPH, SIM_REMAPPINGS
from tutee_nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(GAZEBO_GRAPH, SIM_REMAPPINGS)
