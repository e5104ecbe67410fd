"""Connects the executor's interlock: stops, heartbeats and the pendant in, and diagnostics out."""

from __future__ import annotations

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool, Float64
from std_srvs.srv import Trigger

from tutee import msg
from tutee_core.control.guard import Guard
from tutee_core.messages import Code, Status
from tutee_core.robots.profile import Pendant
from tutee_nodes.base import HEARTBEAT, LATEST, QUEUED, TuteeNode

REPORT_PERIOD = 1.0


class InterlockWiring:
    def __init__(self, node: TuteeNode, executor: Guard, pendant: Pendant) -> None:
        self._node, self._executor, interlock = node, executor, executor.interlock
        self._diagnostics = node.create_publisher(DiagnosticArray, "diagnostics", 10)
        self._reported = ("", 0.0)

        def on_stop(stop: Bool) -> None:
            interlock.hold("stop topic", "the stop topic is true" if stop.data else "")

        # A subscription that gets a latched value hears nothing from a publisher that latches none,
        # and a reliable one nothing from a best-effort one. A best-effort one may lose the stop.
        for qos in (LATEST, QUEUED, qos_profile_sensor_data):
            node.create_subscription(Bool, "stop", on_stop, qos)
            if pendant.running:
                node.create_subscription(
                    Bool, pendant.running, lambda running: interlock.set_running(running.data), qos
                )
        if pendant.speed_scaling:
            node.create_subscription(
                Float64,
                pendant.speed_scaling,
                lambda scale: interlock.set_scale(scale.data / pendant.full_speed),
                qos_profile_sensor_data,
            )
        node.create_subscription(
            msg.Heartbeat,
            "heartbeat",
            lambda beat: interlock.beat(beat.node, beat.problem),
            HEARTBEAT,
        )
        node.create_service(Trigger, "stop", self._stop)
        node.create_service(Trigger, "resume", self._resume)
        node.every(0.1, self._report)

    def _stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._executor.interlock.latch("I was halted through the stop service")
        response.success, response.message = True, "Nothing moves until resume is called."
        return response

    def _resume(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        outcome = self._node.guarded(self._executor.interlock.resume)
        response.success, response.message = outcome.status == Status.DONE, outcome.reason
        return response

    def _report(self) -> None:
        outcome, now = self._executor.readiness(), time.monotonic()
        if outcome.reason == self._reported[0] and now - self._reported[1] < REPORT_PERIOD:
            return
        self._reported = outcome.reason, now
        levels = {Code.NONE: DiagnosticStatus.OK, Code.LATCHED: DiagnosticStatus.WARN}
        status = DiagnosticStatus(
            level=levels.get(outcome.code, DiagnosticStatus.ERROR),
            name="tutee: motion",
            message=outcome.reason or "ready",
            hardware_id=self._node.get_namespace(),
            values=[KeyValue(key="code", value=outcome.code.value)],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(report)
