"""Calls to other nodes, from threads that may block. Every wait has a deadline."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future

from tutee import srv
from tutee_core.clock import Interrupt, never
from tutee_core.errors import RequestError, check, failure
from tutee_core.language.intake import FLOODED
from tutee_core.messages import (
    Belief,
    Cancelled,
    Code,
    Episode,
    Event,
    Note,
    NoteKind,
    Outcome,
    Report,
    View,
    Words,
)
from tutee_core.routines import Routine, Shelf
from tutee_nodes.convert import from_ros, routine_from_ros, routine_to_ros, to_ros
from tutee_nodes.graph import SIMULATORS
from tutee_nodes.notices import outages_of

DISCOVERY, LOOK = 20.0, 120.0
"""Seconds for a server to turn up, and for a look that has many new objects to label."""
STORAGE, SHELVING = 10.0, 60.0
"""Seconds for memory to answer, and to hand over thousands of tasks."""
_SERVERS = {
    "intake": ("tell", "transcribe"),
    "decision": ("observe", "explain", "perform"),
    "executor": ("execute", "stop", "resume"),
    "perception": ("look", "portray"),
    **dict.fromkeys(SIMULATORS, ("look", "act", "sim/edit", "sim/truth")),
    "memory": (
        *("remember", "recall", "write_notes", "read_notes"),
        *("write_views", "read_views", "write_tasks", "read_tasks"),
    ),
}
"""The middleware takes many seconds to miss a node that has died, so its callers go by notices."""
_REASONS = ("error_string", "error_msg", "message")
"""Where ros2_control, Nav2 and most others say why a goal failed."""


def wait_until(done: threading.Event, seconds: float, interrupt: Interrupt) -> bool:
    deadline = time.monotonic() + seconds
    while not done.wait(0.01):
        interrupt()
        if time.monotonic() > deadline:
            return False
    return True


def require_server(ready: Callable[[], bool], name: str, interrupt: Interrupt = never) -> None:
    deadline = time.monotonic() + DISCOVERY
    while not ready():
        interrupt()
        if time.monotonic() > deadline:
            raise failure(Code.TIMEOUT, f"nothing is serving {name}")
        time.sleep(0.05)


def _unless_lost(node: Node, name: str) -> Callable[[Interrupt], Interrupt]:
    """Makes the interrupt of one call also end it when the node that serves `name` is lost."""
    servers = [one for one, names in _SERVERS.items() if name in names]
    return partial(outages_of(node).awaiting, servers) if servers else lambda interrupt: interrupt


def action_type(node: Node, name: str) -> str:
    """As in "control_msgs/action/GripperCommand". Empty when nothing serves that action."""
    servers = node.get_publishers_info_by_topic(f"{name}/_action/feedback")
    return next((server.topic_type.removesuffix("_FeedbackMessage") for server in servers), "")


def told(response: srv.Tell.Response) -> int:
    """The line's id."""
    if not response.utterance:
        raise RequestError(FLOODED)
    return int(response.utterance)


def _complaint(answer: Any) -> str:
    """By the convention that `success` says whether it worked, and `message` why not."""
    if getattr(answer, "success", True):
        return ""
    return getattr(answer, "message", "") or "it reported no success"


class SentRequest:
    """A service call on its way, which cannot be called off."""

    def __init__(self, future: Future) -> None:
        self._future = future

    @property
    def ended(self) -> bool:
        return bool(self._future.done())

    @property
    def error(self) -> str:
        return _complaint(self._future.result()) if self.ended else ""

    def cancel(self) -> None:
        """ROS has no way to."""


class Service:
    def __init__(self, node: Node, kind: Any, name: str, timeout: float) -> None:
        self._client, self._timeout = node.create_client(kind, name), timeout
        self.name: str = node.resolve_service_name(name)
        self._unless_lost = _unless_lost(node, name)

    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def send(self, request: Any, *, interrupt: Interrupt = never) -> SentRequest:
        require_server(self.ready, self.name, interrupt)
        return SentRequest(self._client.call_async(request))

    def __call__(self, request: Any, interrupt: Interrupt = never) -> Any:
        """Return the response. If that has an outcome other than done, raise it."""
        interrupt = self._unless_lost(interrupt)
        require_server(self.ready, self.name, interrupt)
        answered, future = threading.Event(), self._client.call_async(request)
        future.add_done_callback(lambda _: answered.set())
        try:
            if not wait_until(answered, self._timeout, interrupt):
                raise failure(Code.TIMEOUT, f"{self.name} did not answer in {self._timeout:g} s")
        finally:
            self._client.remove_pending_request(future)
        if hasattr(response := future.result(), "outcome"):
            check(from_ros(Outcome, response.outcome))
        return response


class Observer(Service):
    """Asks the decision node to look."""

    def __init__(self, node: Node) -> None:
        super().__init__(node, srv.Observe, "observe", LOOK + DISCOVERY)

    def observe(self, words: Words, interrupt: Interrupt) -> Belief:
        request = to_ros(words, srv.Observe.Request())
        return from_ros(Belief, self(request, interrupt).belief)


class MemoryClient:
    """The memory node's services, as the core's `Memory`."""

    def __init__(self, node: Node, interrupt: Interrupt = never) -> None:
        self._interrupt = interrupt
        self._remember = Service(node, srv.Remember, "remember", STORAGE)
        self._recall = Service(node, srv.Recall, "recall", STORAGE)
        self._write = Service(node, srv.WriteNotes, "write_notes", STORAGE)
        self._read = Service(node, srv.ReadNotes, "read_notes", STORAGE)
        self._write_views = Service(node, srv.WriteViews, "write_views", STORAGE)
        self._read_views = Service(node, srv.ReadViews, "read_views", STORAGE)
        self._write_tasks = Service(node, srv.WriteTasks, "write_tasks", SHELVING)
        self._read_tasks = Service(node, srv.ReadTasks, "read_tasks", SHELVING)
        self.name, self.ready = self._read.name, self._read.ready

    def remember(self, episode: Episode) -> None:
        self._remember(srv.Remember.Request(episode=to_ros(episode)), self._interrupt)

    def recall(self, limit: int) -> list[Episode]:
        found = self._recall(srv.Recall.Request(limit=limit), self._interrupt).episodes
        return [from_ros(Episode, episode) for episode in found]

    def write_notes(self, notes: Sequence[Note]) -> None:
        self._write(srv.WriteNotes.Request(notes=to_ros(list(notes))), self._interrupt)

    def read_notes(self, kind: NoteKind, subject: str = "") -> list[Note]:
        request = srv.ReadNotes.Request(kind=kind.value, subject=subject)
        found = self._read(request, self._interrupt).notes
        return [from_ros(Note, note) for note in found]

    def write_views(self, views: Sequence[View]) -> None:
        self._write_views(srv.WriteViews.Request(views=to_ros(list(views))), self._interrupt)

    def read_views(self, keys: Sequence[str]) -> list[View]:
        found = self._read_views(srv.ReadViews.Request(keys=list(keys)), self._interrupt).views
        return [from_ros(View, view) for view in found]

    def read_tasks(self, known: int = 0) -> Shelf:
        found = self._read_tasks(srv.ReadTasks.Request(known=known), self._interrupt)
        return Shelf(found.revision, tuple(map(routine_from_ros, found.routines)))

    def write_tasks(self, routines: Sequence[Routine], forgotten: Sequence[str] = ()) -> int:
        flat = [routine_to_ros(routine) for routine in routines]
        request = srv.WriteTasks.Request(routines=flat, forgotten=list(forgotten))
        return int(self._write_tasks(request, self._interrupt).revision)


class SentGoal:
    """A goal on its way. rclpy's action client is not thread-safe, so the spinner calls it."""

    def __init__(self, node: Node, client: ActionClient, goal: Any, feedback: Any = None) -> None:
        self.done, self.error = threading.Event(), ""
        self.result: Any = None
        self._executor, self._cancelled = node.executor, False
        self._handle: Any = None
        self._executor.create_task(
            lambda: client.send_goal_async(goal, feedback).add_done_callback(self._on_response)
        )

    @property
    def ended(self) -> bool:
        return self.done.is_set()

    @property
    def is_taken(self) -> bool:
        return self._handle is not None

    def cancel(self) -> None:
        if not self._cancelled:
            self._cancelled = True
            self._executor.create_task(self._send_cancel)

    def _send_cancel(self) -> None:
        if self._cancelled and self._handle is not None:
            self._handle.cancel_goal_async()

    def _on_response(self, future: Future) -> None:
        if not future.result().accepted:
            self.error = "it rejected the goal"
            self.done.set()
            return
        self._handle = future.result()
        self._handle.get_result_async().add_done_callback(self._on_result)
        self._send_cancel()

    def _on_result(self, future: Future) -> None:
        self.result = future.result().result
        self.error = _complaint(self.result)
        if future.result().status != GoalStatus.STATUS_SUCCEEDED:
            reasons = (getattr(self.result, field, "") for field in _REASONS)
            self.error = next(filter(None, reasons), "it aborted the goal")
        self.done.set()


class Action:
    def __init__(self, node: Node, kind: Any, name: str) -> None:
        self._node, self._client = node, ActionClient(node, kind, name)
        self.name: str = node.resolve_topic_name(name)
        self._unless_lost = _unless_lost(node, name)

    def ready(self) -> bool:
        return bool(self._client.server_is_ready())

    def send(self, goal: Any, feedback: Any = None, *, interrupt: Interrupt = never) -> SentGoal:
        require_server(self.ready, self.name, interrupt)
        return SentGoal(self._node, self._client, goal, feedback)

    def run(
        self,
        goal: Any,
        report: Report,
        cancelled: Cancelled,
        timeout: float,
    ) -> Any:
        """For Tutee's own actions: pass on each event once and in order, and return the result."""
        lock, reported = threading.Lock(), list[Any]()

        def relay(events: list[Any]) -> None:
            with lock:
                for event in events[len(reported) :]:
                    reported.append(event)
                    report(from_ros(Event, event))

        def watch() -> None:
            if cancelled():
                sent.cancel()
            lost()
            require_server(self.ready, self.name, lost)
            if not sent.is_taken and time.monotonic() > deadline:
                sent.cancel()
                raise failure(Code.TIMEOUT, f"{self.name} took no goal in {DISCOVERY:g} s")

        lost = self._unless_lost(never)
        sent = self.send(goal, lambda update: relay(update.feedback.events), interrupt=lost)
        deadline = time.monotonic() + DISCOVERY
        if not wait_until(sent.done, timeout, watch) or sent.result is None:
            sent.cancel()
            raise failure(Code.TIMEOUT, f"{self.name} gave no result in {timeout:g} s")
        relay(sent.result.events)
        return sent.result
