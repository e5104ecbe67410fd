"""The subgoal manager: four checks of a whole command before anything moves.

All come from the action description. Format: the verb has the parts that its action takes.
Affordance: some action does that verb, and no lasting property rules it out. Status: the planner
can bring about its conditions, and so fills in the steps that were left out. Location: it is
within reach.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import StrEnum, auto

from tutee_core.clock import Interrupt
from tutee_core.decision.run import require_spared
from tutee_core.discourse.questions import SetbackError
from tutee_core.discourse.replies import Reply, reply
from tutee_core.errors import refusal
from tutee_core.language import prose, verbal
from tutee_core.language.intents import Frame
from tutee_core.messages import Belief, Code, Literal, Outcome, Status, Thing, fact
from tutee_core.planning.domain import Domain, Obstacle
from tutee_core.planning.planner import ObstacleError, Planner
from tutee_core.planning.terms import did, variables
from tutee_core.tasks import Condition

MOST_ACTIONS = 500


class Check(StrEnum):
    AFFORDANCE = auto()
    STATUS = auto()
    LOCATION = auto()


class Subgoals:
    def __init__(self, domain: Domain) -> None:
        self._domain, self.planner = domain, Planner(domain)

    def parts(self, verb: str) -> int | None:
        """The fewest objects that an action for this verb takes. None when there is no action."""
        actions = self._domain.actions
        return min(
            (len(a.sorts) for name, a in actions.items() if verb == name or verb in a.verbs),
            default=None,
        )

    def require_action(self, frame: Frame, things: Sequence[Thing], belief: Belief) -> None:
        """`things` are what its themes could be."""
        if self.parts(frame.verb) is None:
            reason = f"I have no way to {verbal.clause(frame).replace(' me', ' you')}"
            offers = self._offers(things[0], belief) if len(things) == 1 else []
            raise SetbackError(Outcome(Status.REFUSED, Code.IMPOSSIBLE, reason), *offers)

    def steps(
        self,
        goals: Sequence[Condition],
        belief: Belief,
        spared: Sequence[Thing],
        interrupt: Interrupt,
    ) -> list[Literal]:
        """Every action that the goals will take, if the world holds no surprises."""
        steps, facts = list[Literal](), list(belief.facts)
        for goal in goals:
            try:
                plan = self.planner.plan(goal, facts, belief.name, interrupt)
            except ObstacleError as error:
                raise SetbackError(error.outcome, *self._advice(error, belief)) from None
            steps += plan
            if len(steps) > MOST_ACTIONS:
                reason = f"that takes more than the {MOST_ACTIONS} actions that I plan at a time"
                raise refusal(Code.INVALID, reason)
            facts = self.after(plan, facts) if goal is not goals[-1] else facts
        require_spared(steps, [thing.id for thing in spared], belief)
        return steps

    def after(self, steps: Sequence[Literal], facts: Collection[Literal]) -> list[Literal]:
        for step in steps:
            facts = self.planner.predict(step, facts)
        return [one for one in facts if not one.name.startswith(did(""))]

    def failed_check(self, obstacle: Obstacle) -> Check:
        names = {literal.name for literal in obstacle.body}
        if not names.isdisjoint(self._domain.location):
            return Check.LOCATION
        return (
            Check.STATUS
            if names & {*self._domain.fluents, *self._domain.defined}
            else Check.AFFORDANCE
        )

    def _advice(self, error: ObstacleError, belief: Belief) -> list[Reply]:
        check, thing = self.failed_check(error.obstacle), belief.find(error.about)
        if check == Check.LOCATION:
            return [reply("bring_nearer")]
        return self._offers(thing, belief) if thing and check == Check.AFFORDANCE else []

    def _offers(self, thing: Thing, belief: Belief) -> list[Reply]:
        """What its lasting properties allow."""

        def rules_out(obstacle: Obstacle, variable: str) -> bool:
            return variables(*obstacle.body) == [variable] and all(
                part.name in self._domain.statics
                and (fact(part.name, thing.id) in belief.facts) != part.negated
                for part in obstacle.body
            )

        state = self.planner.state(belief.facts)
        offers = [
            text.format_map({variable[1:]: thing.name})
            for action in self._domain.actions.values()
            for variable, text in action.offers
            if fact(action.sorts[action.head.args.index(variable)], thing.id) in state
            and not any(rules_out(obstacle, variable) for obstacle in action.impossible)
        ]
        return [reply("instead", offers=prose.listing(offers, "or"))] if offers else []
