"""Connects the watch on the link between the robot and a workstation."""

from __future__ import annotations

from tutee import msg
from tutee_core.uplink import Uplink
from tutee_nodes.base import BEAT_PERIOD, HEARTBEAT, TuteeNode


def keep_link(node: TuteeNode) -> None:
    """For each node on the workstation, so that one busy node is not taken for a lost link."""
    beats = node.create_publisher(msg.Heartbeat, "link", HEARTBEAT)
    node.every(BEAT_PERIOD, lambda: beats.publish(msg.Heartbeat(node=node.get_name())))


def watch_link(node: TuteeNode, timeout: float) -> Uplink:
    uplink = Uplink(timeout, BEAT_PERIOD)
    node.create_subscription(msg.Heartbeat, "link", lambda beat: uplink.beat(beat.node), HEARTBEAT)
    node.every(BEAT_PERIOD, uplink.tick)
    return uplink
