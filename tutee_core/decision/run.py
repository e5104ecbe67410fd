"""One task on its way: planning each goal, acting, looking, and putting up with surprises."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from tutee_core.clock import Interrupt
from tutee_core.decision.explanations import Deed, Journal
from tutee_core.errors import check, failure, refusal
from tutee_core.messages import (
    CRAMPED,
    MISHAPS,
    Belief,
    Cancelled,
    Code,
    Literal,
    Mark,
    Outcome,
    Report,
    Status,
)
from tutee_core.planning import controller
from tutee_core.planning.planner import Planner
from tutee_core.planning.rehearsal import Stage, rehearse
from tutee_core.planning.terms import did
from tutee_core.rules.book import Book
from tutee_core.rules.conduct import Conduct
from tutee_core.rules.moments import Situation
from tutee_core.settings import DecisionSettings
from tutee_core.tasks import Condition

PAUSE = 0.3
_WORTH_A_LOOK = (*MISHAPS, *CRAMPED)


@dataclass(frozen=True)
class Caller:
    """Whoever asked for the task."""

    utterance: int
    report: Report
    cancelled: Cancelled
    interrupt: Interrupt
    spared: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    unfinished: bool = False
    """More of the request follows, so what the rules ask for by its end can wait."""


def require_spared(plan: Sequence[Literal], spared: Collection[str], belief: Belief) -> None:
    firsts = (next(filter(belief.find, step.args), "") for step in plan)
    handled = (thing for thing in firsts if thing in spared)
    if names := " and the ".join(map(belief.name, dict.fromkeys(handled))):
        raise refusal(Code.IMPOSSIBLE, f"I would have to move the {names}, and you told me not to")


class Owner(Protocol):
    belief: Belief
    planner: Planner
    settings: DecisionSettings
    journal: Journal
    book: Book

    def survey(self, caller: Caller) -> Belief: ...

    def execute(self, step: Literal, caller: Caller) -> Outcome: ...


class Run(ABC):
    """The world as the task's controller sees it."""

    spare_steps = 16
    """Beyond a goal's first plan, for clearing up after surprises."""
    forgives = False
    """Whether an action that works wipes out the misses before it."""

    def __init__(self, decision: Owner, caller: Caller) -> None:
        self.decision, self.caller = decision, caller
        self.steps: list[Literal] = []
        self.goals, self._waited, self._purpose = 0, 0.0, ""
        self._learned: set[Literal] = set()
        """What was found out by trying."""
        self._imagined: list[Literal] | None = None
        """In a dry run, the facts as they would be after the steps that it has only planned."""
        self._conduct = Conduct(
            decision.book, decision.planner, lambda: decision.belief, caller.interrupt
        )
        self._planned = self._conduct.supposed

    def verify(self, automaton: controller.Controller) -> None:
        """Refuse a task that cannot keep the rules, as far as it can be foreseen."""
        if self._conduct.is_bound():
            stages, whole = rehearse(automaton, self.facts, self._foresee)
            self._conduct.verify(stages, whole and not self.caller.unfinished, self._known())

    def start(self, automaton: controller.Controller) -> None:
        controller.run(automaton, self)
        if not (self.caller.unfinished or self._planned) and self._conduct.is_owing():
            self._purpose = "doing what your rules ask for"
            self._pursue(())
        if self._planned:
            domain, name = self.decision.planner.domain, self.decision.belief.name
            told = "; ".join(domain.describe(step, name) for step in self._planned)
            raise refusal(Code.DRY_RUN, f"this is a dry run, so nothing moves. My plan is: {told}")

    def facts(self) -> set[Literal]:
        self.caller.interrupt()
        return set(known := self._known()) | self.decision.planner.state(known)

    def pause(self) -> None:
        if self._waited > (limit := self.decision.settings.wait_timeout):
            raise failure(Code.TIMEOUT, f"what I was waiting for did not happen in {limit:g} s")
        began = time.monotonic()
        time.sleep(PAUSE)
        self.decision.survey(self.caller)
        self._waited += time.monotonic() - began

    def act(self, step: Literal) -> None:
        check(self._try([step]))
        self._conduct.passed(step)

    def achieve(self, goal: Condition) -> None:
        self._pursue(goal)
        self._conduct.passed(goal)
        self._learned -= {mark for mark in self._learned if mark.name.startswith(did(""))}
        self.goals += self._imagined is None

    @abstractmethod
    def search(self, condition: Condition) -> None:
        """Look until the condition holds."""

    @abstractmethod
    def _plan(self, goal: Condition) -> list[Literal]: ...

    @abstractmethod
    def _plan_around(
        self, step: Literal, outcome: Outcome, goal: Condition
    ) -> list[Literal] | None:
        """A new plan, if a step's failure has taught something."""

    def _lawful_plan(self, goal: Condition) -> list[Literal]:
        """With no goal, it is for what the rules ask for by the end of a request."""
        return self._conduct.plan(goal, self._known(), ends=not (goal or self.caller.unfinished))

    def _foresee(self, stage: Stage, facts: Collection[Literal]) -> Collection[Literal]:
        planner = self.decision.planner
        now = Situation(planner, lambda: facts)
        for step in [stage] if isinstance(stage, Literal) else self._conduct.usual(stage, now):
            now = now.after(step)
        lasting = [one for one in now.afresh().facts if one.name not in planner.domain.defined]
        return {*lasting, *planner.state(lasting)}

    def _go_on(self, rest: list[Literal], goal: Condition) -> list[Literal]:
        """The plan after a step that worked."""
        return self._plan(goal)

    def _known(self) -> list[Literal]:
        return [*self._facts, *self._learned]

    @property
    def _facts(self) -> Collection[Literal]:
        return self.decision.belief.facts if self._imagined is None else self._imagined

    def _pursue(self, goal: Condition, enough: Callable[[], bool] = bool) -> None:
        """Plan, take the first step, look, and go on, until the goal is seen to hold."""
        plan, misses = self._plan(goal), 0
        for _ in range(len(plan) + self.spare_steps):
            if not plan or enough():
                return
            outcome = self._try(plan)
            if outcome.status == Status.DONE:
                plan, misses = self._go_on(plan[1:], goal), 0 if self.forgives else misses
            elif outcome.code in MISHAPS:
                if (misses := misses + 1) >= self.decision.settings.attempts:
                    raise failure(outcome.code, f"{outcome.reason}, and I tried {misses} times")
                plan = self._plan(goal)
            elif outcome.code == Code.RULE and (other := self._plan(goal))[:1] != plan[:1]:
                plan = other  # A rule has been added, or a look has shown that one applies.
            elif (around := self._plan_around(plan[0], outcome, goal)) is not None:
                plan = around
            else:
                check(outcome)
        if plan:
            raise failure(
                Code.GAVE_UP, "things kept ending up somewhere other than where I put them"
            )

    def _try(self, plan: Sequence[Literal]) -> Outcome:
        """Take the plan's first step, and look."""
        step, decision = plan[0], self.decision
        require_spared(plan, self.caller.spared, decision.belief)
        deed = Deed(
            self.caller.utterance, tuple(plan), self._known(), decision.belief, self._purpose
        )
        decision.journal.begin(deed)
        if (
            self._imagined is not None
            or (outcome := decision.execute(step, self.caller)).code == Code.DRY_RUN
        ):
            self._imagined = decision.planner.predict(step, self._facts)
            self._planned.append(step)
            return Outcome()
        if outcome.status == Status.DONE:
            self.steps.append(step)
            decision.journal.deeds.append(deed)
            self._learned.add(Literal(did(step.name), step.args))
        if outcome.status == Status.DONE or outcome.code in _WORTH_A_LOOK:
            decision.survey(self.caller)
        return outcome
