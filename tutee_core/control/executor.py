"""The executor node's logic: the guard, and behind it the motions."""

from __future__ import annotations

import threading
from collections.abc import Callable

from tutee_core.clock import Clock, Halts, Interrupt
from tutee_core.control.manipulation import Job, Manipulation
from tutee_core.control.robot import SILENCE, Controllers, Robot
from tutee_core.errors import RequestError, refusal
from tutee_core.messages import (
    Belief,
    Cancelled,
    Code,
    Event,
    EventKind,
    ExecuteGoal,
    ExecuteResult,
    Outcome,
    Report,
    Status,
    Words,
)
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.profile import Profile
from tutee_core.planning.planner import Planner

BELIEF_DELAY, BELIEF_AGE = 2.0, 30.0
"""Seconds that a snapshot may take to arrive, and after which it is too old to move by."""

Observe = Callable[[Words, Interrupt], Belief]


class Executor:
    """Feed `joints`, `halts` and `believe` from any thread."""

    def __init__(
        self,
        profile: Profile,
        planner: Planner,
        controllers: Controllers,
        observe: Observe,
        clock: Clock,
    ) -> None:
        self.joints, self.halts = JointFeed(profile, clock.wall), Halts()
        self._planner, self._observe, self._clock = planner, observe, clock
        kinematics = Kinematics(profile)
        self._hands = Manipulation(kinematics, Robot(kinematics, controllers, self.joints, clock))
        self._belief, self._busy = Belief(), threading.Lock()

    def believe(self, belief: Belief) -> None:
        self._belief = max(self._belief, belief, key=lambda snapshot: snapshot.version)

    def execute(
        self, goal: ExecuteGoal, report: Report, cancelled: Cancelled = bool
    ) -> ExecuteResult:
        if not self._busy.acquire(blocking=False):
            return self._result(
                Outcome(Status.REFUSED, Code.BUSY, "I am in the middle of a motion")
            )
        try:
            self._hands.placed_at = ()
            return self._result(
                self._run(goal, report, self.halts.interrupt(goal.utterance, cancelled))
            )
        finally:
            self._busy.release()

    def _run(self, goal: ExecuteGoal, report: Report, interrupt: Interrupt) -> Outcome:
        started, outcome = list[Status](), Outcome()

        def tell(status: Status) -> None:
            text = self._planner.domain.describe(goal.step, belief.name)
            report(Event(EventKind.ACTION, text, goal.step.name, status, goal.utterance))
            started.append(status)

        try:
            belief = self._guard(goal, interrupt)
            job = Job(
                belief,
                lambda: self._observe(Words(), interrupt),
                interrupt,
                lambda: tell(Status.STARTED),
            )
            self._hands.run(goal.step, job)
        except RequestError as error:
            outcome = error.outcome
        if started:
            tell(Status.FAILED if outcome.status == Status.REFUSED else outcome.status)
        return outcome

    def _guard(self, goal: ExecuteGoal, interrupt: Interrupt) -> Belief:
        """Every action passes here, whoever sent it. Return the belief that it was judged by."""
        interrupt()
        self.joints.require_fresh(SILENCE)
        self._clock.wait(lambda: self._belief.version >= max(goal.belief, 1), BELIEF_DELAY)
        belief = self._belief
        if belief.version < max(goal.belief, 1) or self._clock.now() - belief.stamp > BELIEF_AGE:
            raise refusal(Code.STALE, "I have no recent view of the table")
        self._planner.require_possible(goal.step, belief.facts, belief.name)
        return belief

    def _result(self, outcome: Outcome) -> ExecuteResult:
        hold = self._hands.hold
        return ExecuteResult(outcome, hold.id if hold else "", self._hands.placed_at)
