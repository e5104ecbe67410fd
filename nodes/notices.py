"""Connects a node to the `notices` topic."""

from __future__ import annotations

import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

from rclpy.node import Node

from tutee import msg
from tutee_core.messages import Code
from tutee_core.recovery.outages import Notice, Outages
from tutee_nodes.base import RETAINED
from tutee_nodes.convert import from_ros, to_ros

_outages = WeakKeyDictionary[Node, Outages]()


def follow_notices(node: Node, take: Callable[[Notice], None]) -> None:
    """The earlier ones come too."""
    node.create_subscription(
        msg.Notice, "notices", lambda notice: take(from_ros(Notice, notice)), RETAINED
    )


def outages_of(node: Node) -> Outages:
    """As that node has heard of them."""
    if node not in _outages:
        follow_notices(node, _outages.setdefault(node, Outages()).note)
    return _outages[node]


def storage_notifier(node: Node) -> Callable[[str], None]:
    """For what a node has to tell the user about its files, from any thread."""
    notices = node.create_publisher(msg.Notice, "notices", RETAINED)

    def notify(text: str) -> None:
        node.get_logger().info(text)
        notices.publish(to_ros(Notice(node.get_name(), Code.STORAGE, text, time.time_ns())))

    return notify
