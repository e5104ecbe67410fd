"""A task at a table, where all is in view and the hand may find itself short of room."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from tutee_core.decision.run import Caller, Owner, Run
from tutee_core.errors import RequestError, failure
from tutee_core.messages import CRAMPED, TABLE, Code, Literal, Outcome, fact
from tutee_core.planning import controller
from tutee_core.tasks import Condition


class TableRun(Run):
    def __init__(self, decision: Owner, caller: Caller) -> None:
        super().__init__(decision, caller)
        self._names: dict[str, str] = {}

    def start(self, automaton: controller.Controller) -> None:
        """If there is no room for something that it picked up, it puts that down again."""
        before = self.decision.belief.held
        try:
            super().start(automaton)
        except RequestError as error:
            held = self.decision.belief.held
            if error.outcome.code in CRAMPED and held not in ("", before):
                self._purpose = "putting down what I had found no room for"
                with suppress(RequestError):
                    self._pursue((fact("on", held, TABLE),))
            raise

    def search(self, condition: Condition) -> None:
        if not controller.holds(condition, self.facts()):
            raise failure(Code.NOT_FOUND, "I see nothing on the table that fits")

    def _plan(self, goal: Condition) -> list[Literal]:
        belief = self.decision.belief
        self._names |= {thing.id: thing.name for thing in belief.things}
        for term in (term for literal in goal for term in literal.args):
            if term in self._names and not belief.find(term):
                raise failure(Code.NOT_FOUND, f"I no longer see the {self._names[term]}", [term])
        return self._lawful_plan(goal)

    def _known(self) -> list[Literal]:
        find = self.decision.belief.find
        return [*self._facts, *(one for one in self._learned if all(map(find, one.args)))]

    def _try(self, plan: Sequence[Literal]) -> Outcome:
        outcome, held = super()._try(plan), self.decision.belief.held
        self._learned -= {f for f in self._learned if f.name == "obstructs" and f.args[0] == held}
        self._learned -= {f for f in self._learned if f.name == "crowds" and held in f.args}
        return outcome

    def _plan_around(
        self, step: Literal, outcome: Outcome, goal: Condition
    ) -> list[Literal] | None:
        if not self._learn(step, outcome):
            return None
        try:
            return self._plan(goal)
        except RequestError as error:
            if error.outcome.code != Code.IMPOSSIBLE:
                raise
            names = " and ".join(f"the {self.decision.belief.name(c)}" for c in outcome.culprits)
            why = f" because of {names}, and {error.outcome.reason}" if names else ""
            raise failure(outcome.code, outcome.reason + why, outcome.culprits) from None

    def _learn(self, step: Literal, outcome: Outcome) -> bool:
        """Turn "there is no room" into facts. Return whether they are news to the planner."""
        if outcome.code not in CRAMPED or not self.decision.belief.find(step.args[-1]):
            return False
        target, facts = step.args[-1], self.facts()
        # What was put in a container on purpose is not cleared out to make room for more.
        inside = any(fact("within", culprit, target) in facts for culprit in outcome.culprits)
        if step.name == "place" and (inside or outcome.code == Code.NO_ROOM):
            found = {fact("full", target)}
        else:
            # What only takes up the room beside a thing does not keep that from being moved.
            name = "crowds" if step.name == "place_beside" else "obstructs"
            found = {fact(name, one, target) for one in outcome.culprits if one != target}
        news = not found <= self._learned
        self._learned |= found
        return news
