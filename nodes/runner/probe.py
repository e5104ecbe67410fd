"""A simulated robot's graph, watched from outside for the benchmarks."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from action_msgs.msg import GoalStatus, GoalStatusArray
from rclpy.qos import qos_profile_action_status_default

from tutee_core.errors import failure
from tutee_core.messages import Code, Event, EventKind
from tutee_core.recovery.restarts import ending
from tutee_core.robots.profile import Profile, load_profile
from tutee_nodes.graph import SIM_GRAPH, NodeSpec
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Processes, for_nodes
from tutee_nodes.runner.session import running_graph

PATIENCE = 600.0
ACCEPTED = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING)


class Probe:
    """Hears the robot's events, and notes when each of the arm controller's goals changes state."""

    def __init__(
        self, profile: Profile, processes: Processes, link: Link, events: SimpleQueue[Event]
    ) -> None:
        self.profile, self.processes, self.link, self._events = profile, processes, link, events
        self._changes: dict[tuple[bytes, int], float] = {}
        topic = f"{profile.controller}/_action/status"
        link.node.create_subscription(
            GoalStatusArray, topic, self._on_status, qos_profile_action_status_default
        )

    def require_alive(self) -> None:
        """In a benchmark, a restart would hide a crash."""
        for name, status in self.processes.ended().items():
            raise failure(Code.INTERNAL, ending(name, status))

    def events(self) -> Iterator[Event]:
        """As they come, for as long as one turn may take."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            self.require_alive()
            with suppress(Empty):
                yield self._events.get(timeout=1.0)
        raise failure(Code.TIMEOUT, "the robot stopped answering")

    def until_waiting(self) -> list[Event]:
        events, coming = list[Event](), self.events()
        while not events or events[-1].kind != EventKind.WAITING:
            events.append(next(coming))
        return events

    def pids(self) -> dict[str, int]:
        return {name: child.pid for name, child in self.processes.children.items()}

    def memory(self, measure: str) -> dict[str, int]:
        """Bytes for each node, by a field of /proc's status. Shared libraries count for each."""
        found = {}
        for name, pid in self.pids().items():
            status = Path(f"/proc/{pid}/status").read_text()
            found[name] = 1024 * int(status.partition(f"{measure}:")[2].split()[0])
        return found

    def goals_since(self, moment: float, *states: int) -> list[float]:
        """The later times at which a goal was seen to reach one of these states, or be accepted."""
        changes = self._changes.copy().items()
        return [at for (_, state), at in changes if at > moment and state in (states or ACCEPTED)]

    def _on_status(self, message: GoalStatusArray) -> None:
        now = time.monotonic()
        for goal in message.status_list:
            self._changes.setdefault((bytes(goal.goal_info.goal_id.uuid), goal.status), now)


@contextmanager
def probed_graph(robot: str, *more: NodeSpec, **arguments: object) -> Iterator[Probe]:
    profile, events = load_profile(robot), SimpleQueue[Event]()
    parameters = for_nodes(graph := (*SIM_GRAPH, *more), robot=robot, **arguments)
    with running_graph(graph, parameters, events.put) as (processes, link):
        yield Probe(profile, processes, link, events)
