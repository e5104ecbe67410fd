"""The decision node's logic in a world without physics."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from tutee_core.clock import Interrupt, never
from tutee_core.decision.decider import Decider, Execute, Look, Publish
from tutee_core.decision.run import Caller, Run
from tutee_core.house.belief import Mind
from tutee_core.house.places import Places
from tutee_core.house.run import HouseRun
from tutee_core.house.state import State, load_house_domain
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, ExecuteResult, Literal, LookRequest, Sighting, Status, Words
from tutee_core.rules.moments import UNSEEN
from tutee_core.settings import DecisionSettings
from tutee_core.vocabulary import load_vocabulary


class HouseDecision(Decider):
    def __init__(
        self,
        settings: DecisionSettings,
        memory: Memory,
        look: Look,
        execute: Execute,
        publish: Publish,
    ) -> None:
        super().__init__(
            domain := load_house_domain(settings.domain), settings, memory, look, execute, publish
        )
        self.vocabulary, self.mind = load_vocabulary(settings.vocabulary), Mind(self.planner)
        self.places = Places(memory, domain.name, self.vocabulary)
        self.state = State(self.belief, self.planner, self.vocabulary)
        self.untidy: set[Literal] = set()
        """The steps that would leave furniture as it was found."""
        self.surprised = False
        """Whether the last look showed a belief to be wrong."""
        self.since, self._utterance = 0, 0
        """The tick at which work began on the line that it last served, and that line's id."""

    def observe(self, words: Words, interrupt: Interrupt = never) -> Belief:
        with self._updating:
            fresh = self._take_in(self._look(self._request(), interrupt))
            self._announce()
            find, state = self.belief.find, self.state
            placed = ((find(one.args[0]), find(one.args[1])) for one in fresh if one.name == "on")
            self.places.learn(
                (thing, place, find(state.room_of(place.id)))
                for thing, place in placed
                if thing and place
            )
            return self.belief

    def failed(self, step: Literal, interrupt: Interrupt) -> bool:
        """Whether an action that had no effect can be put down to a default that is wrong."""
        with self._updating:
            explained = self.mind.failed(step, interrupt)
            self._announce()
        return explained

    def _request(self) -> LookRequest:
        return LookRequest()

    def _take_in(self, sighting: Sighting) -> list[Literal]:
        """Return the facts that are new."""
        fresh, self.surprised = self.mind.see(sighting)
        return fresh

    def _now(self) -> float:
        return time.time()

    def _new_run(self, caller: Caller) -> Run:
        if self._utterance != caller.utterance or caller.utterance == self.halts.now:
            self.since, self._utterance = self.mind.tick + 1, caller.utterance
        return HouseRun(self, caller)

    def _finished(self) -> None:
        super()._finished()
        with self._updating:
            self.mind.hope_again()
            self._announce()

    def _executed(self, step: Literal, result: ExecuteResult) -> None:
        if result.outcome.status == Status.DONE:
            with self._updating:
                self.mind.did(step)

    def _announce(self) -> None:
        belief = self.mind.belief(self._next_version(), self._now())
        belief = replace(belief, facts=(*belief.facts, *self._unseen()))
        if belief.facts == self.belief.facts:
            self.state.belief = belief
        else:
            self.state = State(belief, self.planner, self.vocabulary)
        self.belief = belief
        self._publish(belief)

    def _unseen(self) -> Iterator[Literal]:
        """Where others move things, a look from before this request does not count."""
        facts, since = self.mind.facts, self.since if self.planner.domain.events else 1
        for args in sorted(self.planner.instances("shut", facts)):
            if Literal("stores", args) in facts and self.mind.looked.get(args[0], -1) < since:
                yield Literal(UNSEEN, args)
