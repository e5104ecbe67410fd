"""Tutee on an SO-101, with its driver. Talk to it with `tutee chat`."""

from launch import LaunchDescription

from tutee_nodes.graph import SO101_GRAPH
from tutee_nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(SO101_GRAPH)
