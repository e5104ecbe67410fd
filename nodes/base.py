"""What the nodes share: checked parameters, and slow work kept off the thread that spins.

Each node spins on one thread, whose callbacks are all quick, so a stop is never stuck behind work.
"""

from __future__ import annotations

import threading
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.task import Future

from tutee import msg
from tutee_core.clock import STOPPED, Halts, PollingClock
from tutee_core.errors import InputError, RequestError
from tutee_core.messages import Cancelled, Code, Event, Outcome, Report, Status
from tutee_core.mobile.defaults import for_the_robot
from tutee_core.recovery.keepsakes import was_restarted
from tutee_core.recovery.outages import Notice, outage
from tutee_core.recovery.processes import STARTING, own_heartbeat
from tutee_core.settings import Settings
from tutee_nodes.convert import from_ros, to_ros
from tutee_nodes.greeting import answer_greetings, enrol, greet
from tutee_nodes.shared_memory import dead_ports_taken

S = TypeVar("S", bound=Settings)

QUEUED = QoSProfile(depth=1000)
LATEST = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
HEARTBEAT = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)
RETAINED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
BEAT_PERIOD, PULSE_PERIOD = 0.2, 0.5


class TuteeNode(Node):
    def __init__(self, name: str, watched: bool = True) -> None:
        with dead_ports_taken() if was_restarted() else nullcontext():
            super().__init__(name)
        self._heartbeat, self._is_ready = own_heartbeat(name), False
        self._has_joined = not was_restarted()
        self._problem: Callable[[], str] = str
        if watched:
            self.pulse()
        self.concurrent = ReentrantCallbackGroup()
        self.robot_clock = PollingClock(lambda: self.get_clock().now().nanoseconds / 1e9)

    def run(self) -> None:
        self.prepare()
        answer_greetings(self)
        enrol(self._heartbeat)
        self.rejoin()
        self._is_ready = True
        self.work()

    def rejoin(self) -> None:
        """After a restart, wait until no call to or from this node would be lost."""
        if not self._has_joined:
            greet(self)
            self._has_joined = True

    def prepare(self) -> None:
        """What is left to do, once the node spins, before it counts as ready."""

    def work(self) -> None:
        """The main thread's job while the node spins. A signal ends it.

        It must never wait without a timeout: another thread may catch the signal, and Python
        handles it only once this one wakes.
        """
        while True:
            time.sleep(0.2)

    def close(self) -> None:
        """Called on the way out, while the node still spins."""

    def settings(self, kind: type[S]) -> S:
        """Declare the node's parameters, and check what they were set to."""
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
        for name, field in kind.model_fields.items():
            if not self.has_parameter(name):
                self.declare_parameter(name, field.default, descriptor)
        try:
            given = {name: self.get_parameter(name).value for name in kind.model_fields}
            return for_the_robot(kind(**given))
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"parameter {first['loc'][0]}: {first['msg'].lower()}") from None

    def every(self, seconds: float, callback: Callable[[], object]) -> None:
        """By the wall clock, so that it runs while a simulator's clock does not."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def beat(self, problem: Callable[[], str] = str) -> None:
        """Let the executor know that this node is alive. From now on, motion depends on that."""
        beats, self._problem = self.create_publisher(msg.Heartbeat, "heartbeat", HEARTBEAT), problem
        self.every(BEAT_PERIOD, lambda: self._has_joined and beats.publish(self._saying(problem())))

    def pulse(self, problem: Callable[[], str] = str) -> None:
        """Let the watchdog know. It is retained, as a node may load a model before it spins."""
        pulses, self._problem = self.create_publisher(msg.Heartbeat, "pulse", LATEST), problem

        def publish() -> None:
            pulses.publish(self._saying(self._problem() if self._is_ready else STARTING))

        publish()
        self.every(PULSE_PERIOD, publish)

    def _saying(self, problem: str) -> msg.Heartbeat:
        return to_ros(replace(self._heartbeat, problem=problem))

    def obey(self, halts: Halts) -> None:
        self.create_subscription(
            msg.Halt, "halt", lambda halt: halts.halt(halt.utterance), RETAINED
        )

        def on_notice(message: msg.Notice) -> None:
            if (notice := from_ros(Notice, message)).halts:
                halts.halt(notice.time_ns, outage(notice.node))

        self.create_subscription(msg.Notice, "notices", on_notice, RETAINED)

    def settle(self, future: Future, value: object) -> None:
        """Resume a callback that awaits the future. For any thread."""
        future.set_result(value)
        if executor := self.executor:
            executor.wake()

    def guarded(self, work: Callable[[], object]) -> Outcome:
        """Run it, and turn whatever it raises into an outcome."""
        try:
            work()
        except RequestError as error:
            return error.outcome
        except Exception as error:
            if not self.context.ok():  # The node has left, and work that outlasts it ends here.
                return STOPPED
            self.get_logger().error(traceback.format_exc())
            reason = f"the {self.get_name()} node hit an internal error ({error!r:.100})"
            return Outcome(Status.FAILED, Code.INTERNAL, reason)
        return Outcome()

    async def offload(self, work: Callable[[], object]) -> Outcome:
        future = Future(executor=self.executor)

        def finish() -> None:
            self.settle(future, self.guarded(work))

        threading.Thread(target=self.guarded, args=(finish,), daemon=True).start()
        outcome: Outcome = await future
        return outcome

    def serve(self, kind: Any, name: str, answer: Callable[[Any, Any], object]) -> None:
        """A service whose response has an outcome. `answer` fills in the rest."""

        async def respond(request: Any, response: Any) -> Any:
            response.outcome = to_ros(await self.offload(lambda: answer(request, response)))
            return response

        self.create_service(kind, name, respond, callback_group=self.concurrent)

    def serve_action(
        self,
        kind: Any,
        name: str,
        run: Callable[[Any, Report, Cancelled], object],
    ) -> ActionServer:
        """An action that reports events. `run` returns the core's result."""

        async def execute(handle: Any) -> Any:
            result = kind.Result()

            def report(event: Event) -> None:
                result.events.append(to_ros(event))
                handle.publish_feedback(kind.Feedback(events=result.events))

            def work() -> None:
                to_ros(
                    run(handle.request, report, lambda: bool(handle.is_cancel_requested)), result
                )

            if (outcome := await self.offload(work)).status != Status.DONE:
                result.outcome = to_ros(outcome)
            conclude(handle, result.outcome.status == Status.DONE)
            return result

        return ActionServer(
            self, kind, name, execute, callback_group=self.concurrent, cancel_callback=accept_cancel
        )


def accept_cancel(_: object) -> CancelResponse:
    return CancelResponse.ACCEPT


def conclude(handle: Any, succeeded: bool) -> None:
    if succeeded:
        handle.succeed()
    elif handle.is_cancel_requested:
        handle.canceled()
    else:
        handle.abort()
