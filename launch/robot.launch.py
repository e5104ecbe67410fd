"""Tutee on an arm and a camera whose drivers are already running. Talk to it with `tutee chat`."""

from launch import LaunchDescription

from tutee_nodes.graph import DRIVERS, ROBOT_GRAPH
from tutee_nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe((*ROBOT_GRAPH, *DRIVERS))
