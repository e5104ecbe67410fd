"""The decision node's logic: it owns belief, and runs one task at a time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tutee_core.clock import Halts, Interrupt, never
from tutee_core.errors import RequestError, check, failure, refusal
from tutee_core.messages import (
    LOOK,
    TABLE,
    Belief,
    Cancelled,
    Code,
    ExecuteGoal,
    ExecuteResult,
    Literal,
    LookRequest,
    Outcome,
    PerformResult,
    Report,
    Sighting,
    Status,
    Words,
    fact,
)
from tutee_core.planning import controller
from tutee_core.planning.belief import believe
from tutee_core.planning.domain import did
from tutee_core.planning.planner import Planner
from tutee_core.planning.tasks import Condition, PerformGoal
from tutee_core.robots.profile import Profile
from tutee_core.settings import DecisionSettings

FRESH = 0.5
"""Seconds for which a look can stand in for the first look of a task."""
PAUSE = 0.3
SPARE_STEPS = 16
"""Beyond a goal's first plan, for clearing up after surprises."""
_CRAMPED = (Code.BLOCKED, Code.NO_ROOM)
_WORTH_RETRYING = (Code.MISSED, Code.DROPPED, Code.WORLD_CHANGED)

Look = Callable[[LookRequest, Interrupt], Sighting]
Execute = Callable[[ExecuteGoal, Report, Cancelled], ExecuteResult]


class Decision:
    def __init__(
        self,
        profile: Profile,
        settings: DecisionSettings,
        look: Look,
        execute: Execute,
        publish: Callable[[Belief], None],
    ) -> None:
        self.halts, self.belief, self.settings = Halts(), Belief(), settings
        self.planner = Planner(profile.domain, settings.planning_timeout)
        self._unseen: set[Literal] = set()
        """What the profile's own actions made true, which no camera can check."""
        self._profile, self._look, self._execute, self._publish = profile, look, execute, publish
        self._hints, self._looked_at = LookRequest(), 0
        self._busy, self._updating = threading.Lock(), threading.Lock()

    def observe(self, words: Words, interrupt: Interrupt = never, utterance: int = 0) -> Belief:
        """Look, and publish the new belief. A wrist camera moves only for somebody's utterance."""
        began, hints = time.time_ns(), self._hints
        request = replace(hints, nouns=words.nouns, adjectives=words.adjectives)
        if utterance and self._profile.camera.views:
            sighting = self._scan(request, interrupt, utterance)
        else:
            sighting = self._look(request, interrupt)
        held = hints.held if sighting.gap >= self._profile.gripper.empty else ""
        with self._updating:
            if self._hints is hints:
                self._hints, self._looked_at = LookRequest(held=held), began
            # From the clock, so that versions keep rising when this node is started again.
            version = max(self.belief.version + 1, began)
            belief = believe(sighting, held, version, self._profile)
            unseen = sorted(fact for fact in self._unseen if all(map(belief.find, fact.args)))
            self.belief = belief = replace(belief, facts=(*belief.facts, *unseen))
            self._publish(belief)
        return belief

    def _scan(self, request: LookRequest, interrupt: Interrupt, utterance: int) -> Sighting:
        for view in range(len(self._profile.camera.views)):
            interrupt()
            goal = ExecuteGoal(utterance, fact(LOOK, str(view)), self.belief.version)
            if (outcome := self._execute(goal, lambda _: None, bool).outcome).code != Code.DRY_RUN:
                check(outcome)
            sighting = self._look(replace(request, view=view), interrupt)
        return sighting

    def perform(
        self, goal: PerformGoal, report: Report, cancelled: Cancelled = bool
    ) -> PerformResult:
        if not self._busy.acquire(blocking=False):
            return PerformResult(Outcome(Status.REFUSED, Code.BUSY, "I am busy with another task"))
        interrupt = self.halts.interrupt(goal.utterance, cancelled)
        run = _Run(self, goal.utterance or self.halts.now, report, cancelled, interrupt)
        try:
            automaton = controller.compile_task(goal.task)
            after_the_line = 0 < goal.utterance < self._looked_at
            if not after_the_line or time.time_ns() - self.belief.version > FRESH * 1e9:
                run.observe()
            run.start(automaton)
        except RequestError as error:
            return PerformResult(error.outcome, tuple(run.steps), run.goals)
        finally:
            self._busy.release()
        return PerformResult(Outcome(), tuple(run.steps), run.goals)

    def execute(self, step: Literal, run: _Run) -> Outcome:
        """Have the executor do one action, and note what that did to the hand."""
        run.interrupt()
        goal = ExecuteGoal(run.utterance, step, self.belief.version)
        result = self._execute(goal, run.report, run.cancelled)
        placed = self._hints.held if result.placed_at else ""
        self._hints = LookRequest(held=result.held, placed=placed, placed_at=result.placed_at)
        self._looked_at = 0
        if result.outcome.status == Status.DONE and (
            self._profile.fluents or self._profile.actions
        ):
            after = self.planner.predict(step, self.belief.facts)
            self._unseen = {fact for fact in after if fact.name in self._profile.fluents}
        return result.outcome


@dataclass
class _Run:
    """One task on its way: the world as its controller sees it."""

    decision: Decision
    utterance: int
    report: Report
    cancelled: Cancelled
    interrupt: Interrupt
    steps: list[Literal] = field(default_factory=list)
    goals: int = 0
    _learned: set[Literal] = field(default_factory=set)
    """What the executor found out by trying."""
    _names: dict[str, str] = field(default_factory=dict)
    _waited: float = 0.0
    _imagined: list[Literal] | None = None
    """In a dry run, the facts as they would be after the steps that it has only planned."""
    _planned: list[Literal] = field(default_factory=list)

    def observe(self) -> Belief:
        return self.decision.observe(Words(), self.interrupt, self.utterance)

    def start(self, automaton: controller.Controller) -> None:
        """Run it. If there is no room for something that it picked up, put that down again."""
        before = self.decision.belief.held
        try:
            controller.run(automaton, self)
        except RequestError as error:
            if error.outcome.code in _CRAMPED and (held := self.decision.belief.held) not in (
                "",
                before,
            ):
                with suppress(RequestError):
                    self._pursue((fact("on", held, TABLE),))
            raise
        if self._planned:
            told = (
                self.decision.planner.domain.describe(step, self.decision.belief.name)
                for step in self._planned
            )
            raise refusal(
                Code.DRY_RUN, f"this is a dry run, so nothing moves. My plan is: {'; '.join(told)}"
            )

    def facts(self) -> set[Literal]:
        self.interrupt()
        seen = {*self._facts, *self._learned}
        return seen | self.decision.planner.state(seen)

    @property
    def _facts(self) -> Collection[Literal]:
        return self.decision.belief.facts if self._imagined is None else self._imagined

    def pause(self) -> None:
        if self._waited > (limit := self.decision.settings.wait_timeout):
            raise failure(Code.TIMEOUT, f"what I was waiting for did not happen in {limit:g} s")
        began = time.monotonic()
        time.sleep(PAUSE)
        self.observe()
        self._waited += time.monotonic() - began

    def act(self, step: Literal) -> None:
        check(self._try(step))

    def achieve(self, goal: Condition) -> None:
        self._pursue(goal)
        self._learned -= {mark for mark in self._learned if mark.name.startswith(did(""))}
        self.goals += self._imagined is None

    def _pursue(self, goal: Condition) -> None:
        """Plan, take the first step, look, and plan again, until the goal is seen to hold."""
        plan, setbacks = self._plan(goal), 0
        for _ in range(len(plan) + SPARE_STEPS):
            if not plan:
                return
            outcome = self._try(plan[0])
            if outcome.code in _WORTH_RETRYING:
                if (setbacks := setbacks + 1) >= self.decision.settings.attempts:
                    raise failure(outcome.code, f"{outcome.reason}, and I tried {setbacks} times")
            elif self._learn(plan[0], outcome):
                plan = self._plan_around(outcome, goal)
                continue
            else:
                check(outcome)
            plan = self._plan(goal)
        if plan:
            raise failure(
                Code.GAVE_UP, "things kept ending up somewhere other than where I put them"
            )

    def _plan_around(self, obstacle: Outcome, goal: Condition) -> list[Literal]:
        try:
            return self._plan(goal)
        except RequestError as error:
            if error.outcome.code != Code.IMPOSSIBLE:
                raise
            names = " and ".join(f"the {self.decision.belief.name(c)}" for c in obstacle.culprits)
            why = f" because of {names}, and {error.outcome.reason}" if names else ""
            raise failure(obstacle.code, obstacle.reason + why, obstacle.culprits) from None

    def _plan(self, goal: Condition) -> list[Literal]:
        belief = self.decision.belief
        self._names |= {thing.id: thing.name for thing in belief.things}
        for term in (term for literal in goal for term in literal.args):
            if term in self._names and not belief.find(term):
                raise failure(Code.NOT_FOUND, f"I no longer see the {self._names[term]}")
        known = {literal for literal in self._learned if all(map(belief.find, literal.args))}
        return self.decision.planner.plan(goal, [*self._facts, *known], belief.name, self.interrupt)

    def _try(self, step: Literal) -> Outcome:
        if (
            self._imagined is not None
            or (outcome := self.decision.execute(step, self)).code == Code.DRY_RUN
        ):
            self._imagined = self.decision.planner.predict(step, self._facts)
            self._planned.append(step)
            return Outcome()
        if outcome.status == Status.DONE:
            self.steps.append(step)
            self._learned.add(Literal(did(step.name), step.args))
        if outcome.status == Status.DONE or outcome.code in (
            *_WORTH_RETRYING,
            *_CRAMPED,
        ):
            held = self.observe().held
            self._learned -= {
                f for f in self._learned if f.name == "obstructs" and f.args[0] == held
            }
        return outcome

    def _learn(self, step: Literal, outcome: Outcome) -> bool:
        """Turn "there is no room" into facts. Return whether they are news to the planner."""
        if outcome.code not in _CRAMPED or not self.decision.belief.find(step.args[-1]):
            return False
        target, facts = step.args[-1], self.facts()
        # What was put in a container on purpose is not cleared out to make room for more.
        inside = any(fact("within", culprit, target) in facts for culprit in outcome.culprits)
        if step.name == "place" and (inside or outcome.code == Code.NO_ROOM):
            found = {fact("full", target)}
        else:
            found = {
                fact("obstructs", culprit, target)
                for culprit in outcome.culprits
                if culprit != target
            }
        news = not found <= self._learned
        self._learned |= found
        return news
