"""Connects a watch on other nodes: the watchdog's on all, and the executor's on the watchdog."""

from __future__ import annotations

from collections.abc import Callable

from tutee import msg
from tutee_core.recovery.outages import Notice
from tutee_core.recovery.processes import Heartbeat
from tutee_core.recovery.watch import TICK, Watch
from tutee_nodes.base import RETAINED, TuteeNode
from tutee_nodes.convert import from_ros, to_ros
from tutee_nodes.graph import SIMULATORS


def keep_watch(node: TuteeNode, is_watched: Callable[[str], bool]) -> Watch:
    notices = node.create_publisher(msg.Notice, "notices", RETAINED)

    def notify(notice: Notice) -> None:
        notices.publish(to_ros(notice))
        node.get_logger().info(notice.text)

    def hear(beat: msg.Heartbeat) -> None:
        if is_watched(beat.node):
            watch.hear(from_ros(Heartbeat, beat))

    watch = Watch(node.get_name(), notify, SIMULATORS)
    node.create_subscription(msg.Heartbeat, "pulse", hear, RETAINED)
    node.every(TICK, watch.tick)
    return watch
