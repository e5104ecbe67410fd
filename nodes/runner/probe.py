"""A simulated robot's graph, watched from outside for the benchmarks."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from action_msgs.msg import GoalStatus, GoalStatusArray
from rclpy.qos import qos_profile_action_status_default

from tutee_core.errors import failure
from tutee_core.messages import Code, Event, EventKind
from tutee_core.robots.profile import Profile, load_profile
from tutee_nodes.graph import SIM_GRAPH
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Processes, for_nodes
from tutee_nodes.runner.session import require_alive, running_graph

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

    def until_waiting(self) -> list[Event]:
        events, deadline = list[Event](), time.monotonic() + PATIENCE
        while not events or events[-1].kind != EventKind.WAITING:
            require_alive(self.processes)
            try:
                events.append(self._events.get(timeout=1.0))
            except Empty:
                if time.monotonic() > deadline:
                    raise failure(Code.TIMEOUT, "the robot stopped answering") from None
        return events

    def goals_since(self, moment: float, *states: int) -> list[float]:
        """The later times at which a goal was seen to reach one of these states, or be accepted."""
        changes = self._changes.copy().items()
        return [at for (_, state), at in changes if at > moment and state in (states or ACCEPTED)]

    def _on_status(self, message: GoalStatusArray) -> None:
        now = time.monotonic()
        for goal in message.status_list:
            self._changes.setdefault((bytes(goal.goal_info.goal_id.uuid), goal.status), now)


@contextmanager
def probed_graph(robot: str, **arguments: object) -> Iterator[Probe]:
    profile, events = load_profile(robot), SimpleQueue[Event]()
    parameters = for_nodes(SIM_GRAPH, robot=robot, **arguments)
    with running_graph(SIM_GRAPH, parameters, events.put) as (processes, link):
        yield Probe(profile, processes, link, events)
