"""Watches the other nodes, and stops the robot when the executor cannot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from action_msgs.srv import CancelGoal
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from tutee import msg
from tutee_core.recovery.processes import STARTING, Heartbeat
from tutee_core.recovery.watch import TICK
from tutee_core.robots.profile import Profile, load_profile
from tutee_core.settings import WatchdogSettings
from tutee_nodes.base import HEARTBEAT, TuteeNode
from tutee_nodes.convert import from_ros
from tutee_nodes.watching import keep_watch

if TYPE_CHECKING:
    from tutee_nodes.wheels import RosWheels

BRAKINGS = 10
"""Ticks. A goal may still be on its way, and after that the robot is free for other programs."""
REPORT_PERIOD = 1.0


class WatchdogNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("watchdog")
        settings = self.settings(WatchdogSettings)
        self._silence, self._braked = settings.silence, 0
        self._brakes = _Brakes(self, load_profile(settings.robot)) if settings.brakes else None
        self._watch = keep_watch(self, lambda name: name != self.get_name())
        self._diagnostics = self.create_publisher(DiagnosticArray, "diagnostics", 10)
        self.create_subscription(msg.Heartbeat, "heartbeat", self._on_beat, HEARTBEAT)
        self.every(TICK, self._brake)
        self.every(REPORT_PERIOD, self._report)
        self.beat()

    def _on_beat(self, beat: msg.Heartbeat) -> None:
        if beat.node == "executor":
            self._watch.hear(from_ros(Heartbeat, beat))

    def _brake(self) -> None:
        self._braked = self._braked + 1 if self._watch.is_absent("executor", self._silence) else 0
        if self._brakes and 0 < self._braked <= BRAKINGS:
            self._brakes.apply()

    def _report(self) -> None:
        levels = {"": DiagnosticStatus.OK, STARTING: DiagnosticStatus.WARN}
        report = DiagnosticArray()
        report.header.stamp = self.get_clock().now().to_msg()
        report.status = [
            DiagnosticStatus(
                level=levels.get(problem, DiagnosticStatus.ERROR),
                name=f"tutee: node {name}",
                message=problem or "running",
                hardware_id=self.get_namespace(),
            )
            for name, problem in (self._watch.health() | {self.get_name(): ""}).items()
        ]
        self._diagnostics.publish(report)


class _Brakes:
    """The gripper is left alone, as halting it could drop what it holds."""

    def __init__(self, node: TuteeNode, profile: Profile) -> None:
        own = (one.server for one in profile.actions.values() if "/action/" in one.type)
        actions = profile.controller, profile.base and profile.base.navigate, *own
        self._cancels = [
            node.create_client(CancelGoal, f"{node.resolve_topic_name(name)}/_action/cancel_goal")
            for name in filter(None, actions)
        ]
        self._wheels: RosWheels | None = None
        if profile.base:
            from tutee_nodes import wheels  # Slow to import, and most robots go without.

            self._wheels = wheels.RosWheels(node, profile.base.model_copy(update={"navigate": ""}))

    def apply(self) -> None:
        for cancel in self._cancels:  # A request that names no goal is for them all.
            cancel.remove_pending_request(cancel.call_async(CancelGoal.Request()))
        if self._wheels:
            self._wheels.send(0.0, 0.0)
