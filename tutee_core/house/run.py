"""A task in a house, where things have to be looked for and other people move them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tutee_core.decision.run import Caller, Run
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.house.search import Search
from tutee_core.house.state import LOCATED
from tutee_core.messages import Code, Event, EventKind, Literal, Outcome, Status, fact
from tutee_core.planning import controller
from tutee_core.planning.planner import ObstacleError
from tutee_core.planning.terms import bind, is_variable, variables
from tutee_core.rules.course import BreachError
from tutee_core.rules.moments import UNSEEN
from tutee_core.tasks import Condition

if TYPE_CHECKING:
    from tutee_core.house.decision import HouseDecision


def _is_cut_off(error: RequestError) -> bool:
    return error.outcome.code == Code.BLOCKED


class HouseRun(Run):
    spare_steps, forgives = 60, True

    def __init__(self, decision: HouseDecision, caller: Caller) -> None:
        super().__init__(decision, caller)
        self._house, self._mind = decision, decision.mind
        self._words: set[str] = set()
        self._sought: set[str] = set()
        self._meant: set[tuple[str, ...]] = set()
        """What the goal itself wants open, even if a rule then sends the robot elsewhere."""

    def verify(self, automaton: controller.Controller) -> None:
        literals = (literal for state in automaton.states for literal in state.literals)
        self._words = {one.args[-1] for one in literals if one.name == "is" and one.args}
        try:
            super().verify(automaton)
        except BreachError as breach:
            if not self._conduct.missing(breach):
                raise

    def start(self, automaton: controller.Controller) -> None:
        try:
            super().start(automaton)
            if any(state.op is not controller.Op.SEARCH for state in automaton.states):
                self._tidy(())
        except ObstacleError as error:
            raise refusal(Code.IMPOSSIBLE, error.outcome.reason + self._help(error)) from None

    def facts(self) -> set[Literal]:
        """With `is` as the task's own words have it: a fridge is a refrigerator too.

        `called` has each thing's exact name.
        """
        if self._imagined is not None:
            return super().facts()
        self.caller.interrupt()
        state = self._house.state
        named = {fact("is", t.id, word) for word in self._words for t in state.named(word)}
        named |= {fact("called", thing.id, thing.name) for thing in state.belief.things}
        return {one for one in state.facts if one.name != "is"} | named | self._learned

    def search(self, condition: Condition) -> None:
        if condition[:1] and condition[0].name == "in_view" and not variables(*condition):
            self._pursue(condition)
            return
        search = Search(condition, self._house)
        before, barred = self._purpose, list[RequestError]()

        def found() -> bool:
            return search.hints_are_spent() and controller.holds(condition, self.facts())

        self._purpose = f"looking for {search.wanted}"
        try:
            self._tell(search.things())
            while not found() and (place := search.next_place()):
                if self._imagined is not None:
                    raise refusal(
                        Code.DRY_RUN, f"this is a dry run, so I cannot look for {search.wanted}"
                    )
                try:
                    self._pursue(
                        (fact("in_view", place),), lambda: found() or search.has_seen(place)
                    )
                except RequestError as error:
                    if isinstance(error, ObstacleError | BreachError) or _is_cut_off(error):
                        barred.append(error)
                    elif place in self._mind.things or error.outcome.status == Status.STOPPED:
                        raise
        finally:
            self._purpose = before
        self._tell(search.things())
        if not controller.holds(condition, self.facts()):
            raise self._not_found(search, condition, barred)

    def achieve(self, goal: Condition) -> None:
        if self._imagined is None and self.decision.planner.domain.events:
            self._make_sure(goal)
        self._meant = {one.args for one in goal if one.name in self.decision.planner.domain.tidies}
        self._house.untidy = {step for step in self._house.untidy if step.args not in self._meant}
        super().achieve(goal)
        self._meant = set()

    def _make_sure(self, goal: Condition) -> None:
        """What it only remembers to be so, it goes to see, since others change things."""
        for part in goal:
            state = self._house.state
            thing = state.belief.find(part.args[0]) if part.args else None
            if thing and not thing.visible and state.holds(part):
                holders = state.holders(thing.id)
                shut = [
                    one for one in holders if state.has("shut", one) and state.has("fixture", one)
                ]
                self._purpose = f"making sure of the {thing.name}"
                try:
                    self._pursue(tuple(fact("in_view", one) for one in (shut or holders)[-1:]))
                except BreachError:
                    self._say(f"A rule keeps me from the {thing.name}, so I go by what I last saw.")
                self._purpose = ""

    def _try(self, plan: Sequence[Literal]) -> Outcome:
        step, state = plan[0], self._house.state
        if self._house.untidy and self._imagined is None and self._leaves(step):
            self._tidy(plan)
        outcome = super()._try(plan)
        undoing = self.decision.planner.domain.tidies.get(step.name)
        is_means = step.args not in self._meant and state.has("at", *step.args)
        if outcome.status == Status.DONE and undoing and is_means:
            self._house.untidy.add(Literal(undoing, step.args))
        return outcome

    def _leaves(self, step: Literal) -> bool:
        causes = self.decision.planner.domain.actions[step.name].causes
        return any(law.head.name == "at" and law.head.negated for law in causes)

    def _tidy(self, plan: Sequence[Literal]) -> None:
        """At the furniture where it stands, unless the plan comes back. A failure is let be."""
        before, self._purpose = self._purpose, "leaving things as I had found them"
        for step in [one for one in self._house.untidy if self._house.state.has("at", *one.args)]:
            if not any(later.args == step.args for later in plan):
                self._house.untidy.remove(step)
                if not self._conduct.permits([step, *plan], self._known()):
                    continue
                if (outcome := super()._try([step])).status == Status.STOPPED:
                    raise RequestError(outcome)
                if outcome.status == Status.FAILED:
                    self.decision.survey(self.caller)
        self._purpose = before

    def _plan(self, goal: Condition) -> list[Literal]:
        self._tell([term for literal in goal for term in literal.args])
        for _ in range(self.spare_steps if self._imagined is None else 0):
            if not (lacking := next(self._house.state.lacking(goal), None)):
                break
            self.search(lacking)
        while True:
            try:
                return self._lawful_plan(goal)
            except BreachError as breach:
                if not self._seek_for(breach):
                    raise

    def _seek_for(self, breach: BreachError) -> bool:
        """Look for what a rule calls for, such as a pan for the stove. Return whether it did."""
        nouns = [noun for noun in self._conduct.missing(breach) if noun not in self._sought]
        if not nouns or self._imagined is not None:
            return False
        self._sought.add(nouns[0])
        self._words.add(nouns[0])
        try:
            self.search((fact("is", "?x", nouns[0]), fact(LOCATED, "?x")))
        except RequestError as error:
            if error.outcome.code not in (Code.NOT_FOUND, Code.RULE):
                raise
        return True

    def _go_on(self, rest: list[Literal], goal: Condition) -> list[Literal]:
        """A plan stands for as long as the world holds no surprise."""
        if rest and not self._house.surprised:
            return rest
        self._tell([term for step in rest for term in step.args])
        return self._plan(goal)

    def _plan_around(
        self, step: Literal, outcome: Outcome, goal: Condition
    ) -> list[Literal] | None:
        if outcome.code == Code.UNSURE and not outcome.doubt:
            return self._plan(goal) if self._look_into(outcome.culprits[0]) else None
        if outcome.code != Code.IMPOSSIBLE:
            return None
        self.decision.survey(self.caller)
        if self._house.surprised or (
            outcome.status == Status.FAILED and self._house.failed(step, self.caller.interrupt)
        ):
            return self._plan(goal)
        if outcome.status == Status.REFUSED and (plan := self._plan(goal))[:1] != [step]:
            return plan  # The surprise came while it was tidying.
        tried = self.decision.planner.domain.describe(step, self.decision.belief.name)
        raise failure(outcome.code, f"{outcome.reason} when I tried {tried}")

    def _look_into(self, place: str) -> bool:
        """Return whether it now knows what is there, as a rule has to."""
        before, self._purpose = self._purpose, "checking what was inside, for a rule"
        with suppress(ObstacleError):
            self._pursue((fact("in_view", place),))
        self._purpose = before
        return fact(UNSEEN, place) not in self.decision.belief.facts

    def _tell(self, things: Sequence[str]) -> None:
        """Of the surprises, the user hears those that bear on the task."""
        for thing in things:
            explain = self._mind.news.pop(thing, None)
            if news := explain and explain(self.caller.interrupt):
                self._say(news)

    def _say(self, text: str) -> None:
        self.caller.report(
            Event(EventKind.SAID, text, "task_information", "", self.caller.utterance)
        )

    def _help(self, error: ObstacleError) -> str:
        domain, name = self.decision.planner.domain, self.decision.belief.name
        remedies = (domain.remedy(bind(one, error.values), name) for one in error.obstacle.body)
        remedy = next(filter(None, remedies), "")
        return f'. If you {remedy} and say "try again", I will go on' if remedy else ""

    def _not_found(
        self, search: Search, condition: Condition, barred: list[RequestError]
    ) -> RequestError:
        reason = f"I cannot find {search.wanted}, and I have looked everywhere"
        obstacles = [error for error in barred if isinstance(error, ObstacleError)]
        breaches = {e.case.rule: e for e in reversed(barred) if isinstance(e, BreachError)}
        if barred:
            errors = (*breaches.values(), *obstacles, *filter(_is_cut_off, barred))
            told = (error.outcome.reason for error in errors)
            reason += f" that I can: {' and '.join(dict.fromkeys(told))}"
            reason += self._help(obstacles[0]) if obstacles else ""
        if breaches:
            return refusal(Code.RULE, reason)
        lost = (one.args[0] for one in condition if one.name == LOCATED)
        return failure(Code.NOT_FOUND, reason, (thing for thing in lost if not is_variable(thing)))
