"""What the decision node does in any world: it owns belief, and runs one task at a time."""

from __future__ import annotations

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from tutee_core.clock import STOPPED, Halts, Interrupt, never
from tutee_core.decision.explanations import Journal
from tutee_core.decision.run import Caller, Run
from tutee_core.errors import RequestError
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    LOOK,
    Belief,
    Cancelled,
    Code,
    ExecuteGoal,
    ExecuteResult,
    Explanation,
    Literal,
    LookRequest,
    Outcome,
    PerformResult,
    Query,
    Report,
    Sighting,
    Status,
    Words,
)
from tutee_core.planning import controller
from tutee_core.planning.domain import Domain
from tutee_core.planning.planner import Planner
from tutee_core.rules.book import Book
from tutee_core.settings import DecisionSettings
from tutee_core.tasks import PerformGoal

Look = Callable[[LookRequest, Interrupt], Sighting]
Execute = Callable[[ExecuteGoal, Report, Cancelled], ExecuteResult]
Publish = Callable[[Belief], None]


class Decider(ABC):
    def __init__(
        self,
        domain: Domain,
        settings: DecisionSettings,
        memory: Memory,
        look: Look,
        execute: Execute,
        publish: Publish,
    ) -> None:
        self.halts, self.belief, self.settings = Halts(), Belief(), settings
        self.planner = Planner(domain, settings.planning_timeout)
        self.journal, self.book = Journal(self.planner), Book(self.planner, settings, memory)
        self._look, self._execute, self._publish = look, execute, publish
        self._busy, self._updating = threading.Lock(), threading.RLock()
        self._held, self._has_result = "", False

    @abstractmethod
    def observe(self, words: Words, interrupt: Interrupt = never) -> Belief:
        """Look without moving, and publish the new belief."""

    def survey(self, caller: Caller) -> Belief:
        """Look, as a task does between its actions."""
        return self._glance(caller)

    def perform(
        self, goal: PerformGoal, report: Report, cancelled: Cancelled = bool
    ) -> PerformResult:
        if not self._busy.acquire(blocking=False):
            return PerformResult(Outcome(Status.REFUSED, Code.BUSY, "I am busy with another task"))
        utterance = goal.utterance or self.halts.now
        interrupt = self.halts.interrupt(utterance, cancelled)
        run = self._new_run(
            Caller(
                utterance, report, cancelled, interrupt, goal.spared, goal.marks, goal.unfinished
            )
        )
        try:
            automaton = controller.compile_task(goal.task)
            if not self._has_just_looked(goal.utterance):
                (self._glance if goal.rehearse else self.survey)(run.caller)
            run.verify(automaton)
            if not goal.rehearse:
                run.start(automaton)
        except RequestError as error:
            return PerformResult(error.outcome, tuple(run.steps), run.goals)
        finally:
            self._finished()
            self._busy.release()
        return PerformResult(Outcome(), tuple(run.steps), run.goals)

    def explain(self, query: Query) -> Explanation:
        return self.journal.explain(query)

    def execute(self, step: Literal, caller: Caller) -> Outcome:
        """Have the executor do one action."""
        caller.interrupt()
        near = next((mark.at for mark in caller.marks if mark.thing in step.args[:1]), ())
        goal = ExecuteGoal(caller.utterance, step, self.belief.version, near)
        try:
            result = self._execute(goal, caller.report, caller.cancelled)
        except RequestError:
            self._has_result = False
            self.hear_held(self._held)
            raise
        self._has_result = True
        self._executed(step, result)
        return result.outcome

    def hear_held(self, thing: str) -> None:
        """What the executor holds. It counts when a restart has lost the last action's result."""
        self._held = thing
        if not self._has_result:
            self._executed(Literal(LOOK), ExecuteResult(STOPPED, thing))

    @abstractmethod
    def _new_run(self, caller: Caller) -> Run: ...

    @abstractmethod
    def _executed(self, step: Literal, result: ExecuteResult) -> None:
        """Note what an action did that the next look may not show."""

    def _glance(self, caller: Caller) -> Belief:
        return self.observe(Words(), caller.interrupt)

    def _finished(self) -> None:
        self.journal.end()

    def _has_just_looked(self, utterance: int) -> bool:
        return False

    def _next_version(self) -> int:
        """From the clock, so that versions keep rising when this node is started again."""
        return max(self.belief.version + 1, time.time_ns())
