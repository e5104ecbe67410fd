"""The decision node's logic: it owns belief, and runs one task at a time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from tutee_core.clock import Halts, Interrupt, never
from tutee_core.errors import RequestError, check
from tutee_core.messages import (
    LOOK,
    Belief,
    Cancelled,
    Code,
    Event,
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
from tutee_core.planning.planner import Planner
from tutee_core.planning.run import Caller, Run
from tutee_core.planning.tasks import PerformGoal
from tutee_core.robots.profile import Profile
from tutee_core.settings import DecisionSettings

FRESH = 0.5
"""Seconds for which a look can stand in for the first look of a task."""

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
        self._profile, self._look, self._execute, self._publish = profile, look, execute, publish
        self._hints, self._looked_at = LookRequest(), 0
        self._unseen: set[Literal] = set()
        """What the profile's own actions made true, which no camera can check."""
        self._busy, self._updating = threading.Lock(), threading.Lock()

    def observe(self, words: Words, interrupt: Interrupt = never) -> Belief:
        """Look, and publish the new belief. Nothing moves, so a wrist camera tells what it saw."""
        began, hints = time.time_ns(), self._hints
        sighting = self._look(
            replace(hints, nouns=words.nouns, adjectives=words.adjectives), interrupt
        )
        return self._update(sighting, hints, began, not self._profile.camera.views)

    def survey(self, caller: Caller) -> Belief:
        """Look at the whole table, from each of a wrist camera's views."""
        if not (views := self._profile.camera.views):
            return self.observe(Words(), caller.interrupt)
        began, hints, events = time.time_ns(), self._hints, list[Event]()

        def note(event: Event) -> None:  # To the user it is all one motion.
            if not events:
                caller.report(event)
            events.append(event)

        try:
            for view in range(len(views)):
                caller.interrupt()
                goal = ExecuteGoal(caller.utterance, fact(LOOK, str(view)), self.belief.version)
                outcome = self._execute(goal, note, caller.cancelled).outcome
                if outcome.code != Code.DRY_RUN:
                    check(outcome)
                sighting = self._look(replace(hints, view=view), caller.interrupt)
        finally:
            if events:
                caller.report(events[-1])
        return self._update(sighting, hints, began, True)

    def perform(
        self, goal: PerformGoal, report: Report, cancelled: Cancelled = bool
    ) -> PerformResult:
        if not self._busy.acquire(blocking=False):
            return PerformResult(Outcome(Status.REFUSED, Code.BUSY, "I am busy with another task"))
        utterance = goal.utterance or self.halts.now
        caller = Caller(utterance, report, cancelled, self.halts.interrupt(utterance, cancelled))
        run = Run(self, caller)
        try:
            automaton = controller.compile_task(goal.task)
            after_the_line = 0 < goal.utterance < self._looked_at
            if not after_the_line or time.time_ns() - self.belief.version > FRESH * 1e9:
                self.survey(caller)
            run.start(automaton)
        except RequestError as error:
            return PerformResult(error.outcome, tuple(run.steps), run.goals)
        finally:
            self._busy.release()
        return PerformResult(Outcome(), tuple(run.steps), run.goals)

    def execute(self, step: Literal, caller: Caller) -> Outcome:
        """Have the executor do one action, and note what that did to the hand."""
        caller.interrupt()
        goal = ExecuteGoal(caller.utterance, step, self.belief.version)
        result = self._execute(goal, caller.report, caller.cancelled)
        placed = self._hints.held if result.placed_at else ""
        self._hints = LookRequest(held=result.held, placed=placed, placed_at=result.placed_at)
        self._looked_at = 0
        if result.outcome.status == Status.DONE and self._profile.fluents:
            after = self.planner.predict(step, self.belief.facts)
            self._unseen = {fact for fact in after if fact.name in self._profile.fluents}
        return result.outcome

    def _update(self, sighting: Sighting, hints: LookRequest, began: int, fresh: bool) -> Belief:
        held = hints.held if sighting.gap >= self._profile.gripper.empty else ""
        with self._updating:
            if fresh and self._hints is hints:
                self._hints, self._looked_at = LookRequest(held=held), began
            # From the clock, so that versions keep rising when this node is started again.
            version = max(self.belief.version + 1, time.time_ns())
            belief = believe(sighting, held, version, self._profile)
            unseen = sorted(fact for fact in self._unseen if all(map(belief.find, fact.args)))
            self.belief = belief = replace(belief, facts=(*belief.facts, *unseen))
            self._publish(belief)
        return belief
