"""One task on its way: planning each goal, acting, looking, and putting up with surprises."""

from __future__ import annotations

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError, check, failure, refusal
from tutee_core.messages import (
    TABLE,
    Belief,
    Cancelled,
    Code,
    Literal,
    Outcome,
    Report,
    Status,
    fact,
)
from tutee_core.planning import controller
from tutee_core.planning.domain import did
from tutee_core.planning.planner import Planner
from tutee_core.planning.tasks import Condition
from tutee_core.settings import DecisionSettings

PAUSE = 0.3
SPARE_STEPS = 16
"""Beyond a goal's first plan, for clearing up after surprises."""
_CRAMPED = (Code.BLOCKED, Code.NO_ROOM)
_WORTH_RETRYING = (Code.MISSED, Code.DROPPED, Code.WORLD_CHANGED)


@dataclass(frozen=True)
class Caller:
    """Whoever asked for the task."""

    utterance: int
    report: Report
    cancelled: Cancelled
    interrupt: Interrupt


class Owner(Protocol):
    belief: Belief
    planner: Planner
    settings: DecisionSettings

    def survey(self, caller: Caller) -> Belief: ...

    def execute(self, step: Literal, caller: Caller) -> Outcome: ...


@dataclass
class Run:
    """The world as the task's controller sees it."""

    decision: Owner
    caller: Caller
    steps: list[Literal] = field(default_factory=list)
    goals: int = 0
    _learned: set[Literal] = field(default_factory=set)
    """What the executor found out by trying."""
    _names: dict[str, str] = field(default_factory=dict)
    _waited: float = 0.0
    _imagined: list[Literal] | None = None
    """In a dry run, the facts as they would be after the steps that it has only planned."""
    _planned: list[Literal] = field(default_factory=list)

    def start(self, automaton: controller.Controller) -> None:
        """Run it. If there is no room for something that it picked up, put that down again."""
        before = self.decision.belief.held
        try:
            controller.run(automaton, self)
        except RequestError as error:
            held = self.decision.belief.held
            if error.outcome.code in _CRAMPED and held not in ("", before):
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
        self.caller.interrupt()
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
        self.decision.survey(self.caller)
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
        return self.decision.planner.plan(
            goal, [*self._facts, *known], belief.name, self.caller.interrupt
        )

    def _try(self, step: Literal) -> Outcome:
        if (
            self._imagined is not None
            or (outcome := self.decision.execute(step, self.caller)).code == Code.DRY_RUN
        ):
            self._imagined = self.decision.planner.predict(step, self._facts)
            self._planned.append(step)
            return Outcome()
        if outcome.status == Status.DONE:
            self.steps.append(step)
            self._learned.add(Literal(did(step.name), step.args))
        if outcome.status == Status.DONE or outcome.code in (*_WORTH_RETRYING, *_CRAMPED):
            held = self.decision.survey(self.caller).held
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
