"""Belief, and tasks carried out one action at a time."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from std_msgs.msg import String

from tutee import action, msg, srv
from tutee_core.clock import Interrupt
from tutee_core.decision.decider import Decider
from tutee_core.house.decision import HouseDecision
from tutee_core.messages import (
    Cancelled,
    ExecuteGoal,
    ExecuteResult,
    LookRequest,
    PerformResult,
    Progress,
    Query,
    Report,
    Sighting,
    Words,
)
from tutee_core.mobile.decision import MobileDecision
from tutee_core.robots.profile import load_profile
from tutee_core.settings import DecisionSettings
from tutee_core.table.decision import TableDecision
from tutee_core.tasks import PerformGoal
from tutee_nodes.base import LATEST, RETAINED, TuteeNode
from tutee_nodes.clients import LOOK, Action, MemoryClient, Service
from tutee_nodes.convert import from_ros, task_from_ros, to_ros
from tutee_nodes.uplink import watch_link

LONGEST_ACTION = 3600.0


class DecisionNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("decision")
        settings, beliefs = (
            self.settings(DecisionSettings),
            self.create_publisher(msg.Belief, "belief", LATEST),
        )
        self._looks = Service(self, srv.Look, "look", LOOK)
        self._uplink = watch_link(self, settings.link_timeout)
        self._executes = Action(self, action.Execute, "execute")
        links = self._look, self._execute, lambda belief: beliefs.publish(to_ros(belief))
        self._memory = MemoryClient(self)
        profile = load_profile(settings.robot)
        self._decision: Decider = (
            (MobileDecision if profile.base else HouseDecision)(settings, self._memory, *links)
            if settings.domain
            else TableDecision(profile, settings, self._memory, *links)
        )
        self._plans = self.create_publisher(msg.Progress, "plan", RETAINED)
        self._progress: SimpleQueue[Callable[[], Progress]] = SimpleQueue()
        self._progress.put(Progress)
        self._decision.journal.on_progress = self._progress.put
        self.obey(self._decision.halts)
        self.create_subscription(
            String, "held", lambda held: self._decision.hear_held(held.data), LATEST
        )
        self.beat()

    def prepare(self) -> None:
        # Its own servers appear last, which tells their clients that all behind them is up.
        while not (self._looks.ready() and self._executes.ready() and self._memory.ready()):
            time.sleep(0.05)
        self.serve(srv.Observe, "observe", self._observe)
        self.serve(srv.Explain, "explain", self._explain)
        self._server = self.serve_action(action.Perform, "perform", self._perform)
        self.executor.wake()

    def work(self) -> None:
        while True:
            self.guarded(self._tell_progress)

    def _tell_progress(self) -> None:
        with suppress(Empty):
            self._plans.publish(to_ros(self._progress.get(timeout=0.2)()))

    def _observe(self, request: srv.Observe.Request, response: srv.Observe.Response) -> None:
        response.belief = to_ros(self._decision.observe(from_ros(Words, request)))

    def _explain(self, request: srv.Explain.Request, response: srv.Explain.Response) -> None:
        to_ros(self._decision.explain(from_ros(Query, request)), response)

    def _perform(
        self, goal: action.Perform.Goal, report: Report, cancelled: Cancelled
    ) -> PerformResult:
        return self._decision.perform(
            from_ros(PerformGoal, goal, task=task_from_ros(goal.task)),
            report,
            cancelled,
        )

    def _look(self, request: LookRequest, interrupt: Interrupt) -> Sighting:
        def check() -> None:  # Or a late answer would set the arm moving again by itself.
            interrupt()
            self._uplink.check()

        self._uplink.check()
        return from_ros(Sighting, self._looks(to_ros(request, srv.Look.Request()), check).sighting)

    def _execute(self, goal: ExecuteGoal, report: Report, cancelled: Cancelled) -> ExecuteResult:
        message = to_ros(goal, action.Execute.Goal())
        return from_ros(
            ExecuteResult, self._executes.run(message, report, cancelled, LONGEST_ACTION)
        )
