"""The decision node's logic for an arm at a table."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace

from tutee_core.clock import Interrupt, never
from tutee_core.decision.decider import Decider, Execute, Look, Publish
from tutee_core.decision.run import Caller, Run
from tutee_core.errors import RequestError, check
from tutee_core.memory.protocol import Memory
from tutee_core.memory.tags import read_tags
from tutee_core.messages import (
    LOOK,
    Belief,
    Code,
    Event,
    ExecuteGoal,
    ExecuteResult,
    Literal,
    LookRequest,
    Sighting,
    Status,
    Tag,
    Words,
    fact,
)
from tutee_core.robots.profile import Profile
from tutee_core.settings import DecisionSettings
from tutee_core.table.belief import believe
from tutee_core.table.run import TableRun

FRESH = 0.5
"""Seconds for which a look can stand in for the first look of a task."""


class TableDecision(Decider):
    def __init__(
        self,
        profile: Profile,
        settings: DecisionSettings,
        memory: Memory,
        look: Look,
        execute: Execute,
        publish: Publish,
    ) -> None:
        super().__init__(profile.domain, settings, memory, look, execute, publish)
        self._profile, self._hints, self._looked_at = profile, LookRequest(), 0
        self._memory = memory
        self._unseen: set[Literal] = set()
        """What the profile's own actions made true, which no camera can check."""

    def observe(self, words: Words, interrupt: Interrupt = never) -> Belief:
        """Nothing moves, so a wrist camera tells what it saw."""
        began, hints = time.time_ns(), self._hints
        sighting = self._look(self._asking(hints, words), interrupt)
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
                sighting = self._look(
                    self._asking(replace(hints, view=view), Words()), caller.interrupt
                )
        finally:
            if events:
                caller.report(events[-1])
        return self._update(sighting, hints, began, True)

    def _asking(self, request: LookRequest, words: Words) -> LookRequest:
        """The rules' words are judged at every look, as the guard goes by any of them."""
        ruled, tags = Words(), tuple[Tag, ...]()
        with suppress(RequestError):  # It can still look, and the guard will not let it move.
            ruled = self.book.words()
            tags = read_tags(self._memory)
        return replace(
            request,
            nouns=tuple(dict.fromkeys((*words.nouns, *ruled.nouns))),
            adjectives=tuple(dict.fromkeys((*words.adjectives, *ruled.adjectives))),
            tags=tags,
        )

    def _new_run(self, caller: Caller) -> Run:
        return TableRun(self, caller)

    def _has_just_looked(self, utterance: int) -> bool:
        recent = time.time_ns() - self.belief.version <= FRESH * 1e9
        return recent and 0 < utterance < self._looked_at

    def _executed(self, step: Literal, result: ExecuteResult) -> None:
        placed = self._hints.held if result.placed_at else ""
        self._hints = LookRequest(held=result.held, placed=placed, placed_at=result.placed_at)
        self._looked_at = 0
        if result.outcome.status == Status.DONE and self._profile.fluents:
            after = self.planner.predict(step, self.belief.facts)
            self._unseen = {fact for fact in after if fact.name in self._profile.fluents}

    def _update(self, sighting: Sighting, hints: LookRequest, began: int, fresh: bool) -> Belief:
        held = hints.held if sighting.gap >= self._profile.gripper.empty else ""
        with self._updating:
            if fresh and self._hints is hints:
                self._hints, self._looked_at = LookRequest(held=held), began
            belief = believe(sighting, held, self._next_version(), self._profile)
            unseen = sorted(fact for fact in self._unseen if all(map(belief.find, fact.args)))
            self.belief = belief = replace(belief, facts=(*belief.facts, *unseen))
            self._publish(belief)
        return belief
