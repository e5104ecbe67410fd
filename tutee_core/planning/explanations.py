"""Why an action was taken, worked out from its plan: what would have been impossible without it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from tutee_core.errors import RequestError
from tutee_core.messages import Belief, Explanation, Literal, Query
from tutee_core.planning.planner import ObstacleError, Planner

REMEMBERED = 500
_PAST = {"is": "was", "am": "was", "are": "were", "has": "had", "does": "did", "leads": "led"}


@dataclass(frozen=True)
class Deed:
    utterance: int
    plan: tuple[Literal, ...]
    """This action, and those that were to follow it."""
    facts: Collection[Literal]
    belief: Belief
    purpose: str = ""
    """What it was after, when that was not the request's own goal."""


class Journal:
    """Only one thread writes. Reasons are worked out when they are asked for."""

    def __init__(self, planner: Planner) -> None:
        self._planner, self.deeds = planner, deque[Deed](maxlen=REMEMBERED)
        self.under_way: Deed | None = None

    def explain(self, query: Query) -> Explanation:
        if not (deed := self.under_way if query.now else self._find(query)):
            return Explanation()
        told = [self._planner.domain.describe(step, deed.belief.name) for step in deed.plan]
        reason = f"I was {deed.purpose}" if deed.purpose and not query.now else deed.purpose
        if not (reason or query.now):
            reason = self._enabled(deed)
        return Explanation(told[0], reason, tuple(told[1:]), deed.utterance)

    def _find(self, query: Query) -> Deed | None:
        deeds = list(self.deeds)
        if not (query.actions or query.things):
            return deeds[-1] if deeds else None
        fitting = [deed for deed in deeds if _fits(deed.plan[0], query)]
        return next((deed for deed in fitting if deed.utterance == fitting[-1].utterance), None)

    def _enabled(self, deed: Deed) -> str:
        """Go through the plan without the action, and without what else it does to that thing."""
        (first, *rest), facts, planner = deed.plan, deed.facts, self._planner
        handled = first.args[:1] if first.name == "pick" else ()
        for step in rest:
            if handled and step.args[:1] == handled:
                continue
            try:
                planner.require_possible(step, facts, deed.belief.name)
            except ObstacleError as error:
                later = planner.domain.describe(step, deed.belief.name)
                return f"{later} was not possible while {_in_the_past(error.outcome.reason)}"
            except RequestError:
                break
            facts = planner.predict(step, facts)
        return ""


def _fits(step: Literal, query: Query) -> bool:
    concerned = not query.things or not set(query.things).isdisjoint(step.args[:1])
    return concerned and (not query.actions or step.name in query.actions)


def _in_the_past(text: str) -> str:
    return re.sub(r"\w+", lambda word: _PAST.get(word[0], word[0]), text)
