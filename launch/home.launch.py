"""Tutee in a simulated apartment, without physics. Talk to it on the `command` topic."""

from launch import LaunchDescription

from tutee_nodes.graph import HOME_GRAPH
from tutee_nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(HOME_GRAPH)
