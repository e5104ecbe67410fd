"""The executor node's logic: the guard, and behind it the motions."""

from __future__ import annotations

import threading
from collections.abc import Callable

from tutee_core.clock import Clock, Halts, Interrupt
from tutee_core.control.interlock import Interlock
from tutee_core.control.manipulation import Job, Manipulation, find
from tutee_core.control.robot import Controllers, Robot
from tutee_core.errors import RequestError, refusal
from tutee_core.messages import (
    LOOK,
    Belief,
    Cancelled,
    Code,
    Event,
    EventKind,
    ExecuteGoal,
    ExecuteResult,
    Literal,
    Outcome,
    Report,
    Status,
    Words,
)
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.routes import BuiltinRouter, Router
from tutee_core.planning.planner import Planner
from tutee_core.settings import ExecutorSettings

BELIEF_DELAY, BELIEF_AGE = 2.0, 30.0
"""Seconds that a snapshot may take to arrive, and after which it is too old to move by."""

Observe = Callable[[Words, Interrupt], Belief]


class Executor:
    """Feed `joints`, `halts`, `interlock` and `believe` from any thread."""

    def __init__(
        self,
        kinematics: Kinematics,
        settings: ExecutorSettings,
        controllers: Controllers,
        observe: Observe,
        clock: Clock,
        router: Router | None = None,
    ) -> None:
        self._profile, self._settings = kinematics.profile, settings
        self.joints, self.halts = JointFeed(self._profile, clock, kinematics.endless), Halts()
        self.interlock = Interlock(
            clock, settings.silence, settings.confirm and not settings.dry_run
        )
        self._planner, self._observe, self._clock = Planner(self._profile.domain), observe, clock
        self._robot = Robot(kinematics, controllers, self.joints, self.interlock, clock)
        self._hands = Manipulation(
            kinematics, self._robot, router or BuiltinRouter(kinematics), settings.speed
        )
        self._belief, self._busy = (
            Belief(table=self._profile.assumed_table),
            threading.Lock(),
        )

    def believe(self, belief: Belief) -> None:
        self._belief = max(self._belief, belief, key=lambda snapshot: snapshot.version)

    def readiness(self) -> Outcome:
        """Done when it could move now, and otherwise why not."""
        try:
            self._require_ready()
        except RequestError as error:
            return error.outcome
        return Outcome()

    def execute(
        self, goal: ExecuteGoal, report: Report, cancelled: Cancelled = bool
    ) -> ExecuteResult:
        if not self._busy.acquire(blocking=False):
            return self._result(
                Outcome(Status.REFUSED, Code.BUSY, "I am in the middle of a motion")
            )
        try:
            self._hands.placed_at = ()
            interrupt = self.interlock.watching(self.halts.interrupt(goal.utterance, cancelled))
            return self._result(self._run(goal, report, interrupt))
        finally:
            self._busy.release()

    def _run(self, goal: ExecuteGoal, report: Report, interrupt: Interrupt) -> Outcome:
        started, outcome, step = list[Status](), Outcome(), goal.step

        def tell(status: Status) -> None:
            text = (
                "looking at the table"
                if step.name == LOOK
                else self._planner.domain.describe(step, belief.name)
            )
            report(Event(EventKind.ACTION, text, step.name, status, goal.utterance))
            started.append(status)

        def starting() -> None:
            if self._settings.dry_run:
                raise refusal(Code.DRY_RUN, "this is a dry run")
            tell(Status.STARTED)

        def look() -> Belief:  # A camera on the wrist is blind so near.
            return belief if self._profile.camera.views else self._observe(Words(), interrupt)

        try:
            belief = self._guard(goal, interrupt)
            self._do(step, Job(belief, look, interrupt, starting))
        except RequestError as error:
            outcome = error.outcome
        if started:
            tell(Status.FAILED if outcome.status == Status.REFUSED else outcome.status)
        return outcome

    def _do(self, step: Literal, job: Job) -> None:
        if primitive := self._profile.actions.get(step.name):
            fields = primitive.fields([find(job.belief, thing) for thing in step.args])
            job.starting()
            self._robot.call(step.name, fields, primitive.timeout, job.interrupt)
        else:
            self._hands.run(step, job)

    def _guard(self, goal: ExecuteGoal, interrupt: Interrupt) -> Belief:
        """Every action passes here, whoever sent it. Return the belief that it was judged by."""
        interrupt()
        self._require_ready()
        if goal.step.name == LOOK:  # It is how a fresh belief is had, and it touches nothing.
            return self._belief
        self._clock.wait(lambda: self._belief.version >= max(goal.belief, 1), BELIEF_DELAY)
        belief = self._belief
        if belief.version < max(goal.belief, 1) or self._clock.now() - belief.stamp > BELIEF_AGE:
            raise refusal(Code.STALE, "I have no recent view of the table")
        self._planner.require_possible(goal.step, belief.facts, belief.name)
        return belief

    def _require_ready(self) -> None:
        self.joints.require_fresh(self._settings.silence)
        self.interlock.check()

    def _result(self, outcome: Outcome) -> ExecuteResult:
        hold = self._hands.hold
        return ExecuteResult(outcome, hold.id if hold else "", self._hands.placed_at)
