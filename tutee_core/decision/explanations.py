"""Why an action was taken, worked out from its plan: what would have been impossible without it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, takewhile

from tutee_core.errors import RequestError
from tutee_core.messages import Belief, Explanation, Literal, Progress, Query, Stage
from tutee_core.planning.planner import ObstacleError, Planner

REMEMBERED = 500
SHOWN = 30
"""How many of a request's finished actions its plan goes on showing."""
_PAST = {"is": "was", "am": "was", "are": "were", "has": "had", "does": "did", "leads": "led"}


@dataclass(frozen=True, eq=False)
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
        self.on_progress: Callable[[Callable[[], Progress]], None] = lambda _: None
        """It gets a function, so that the reasons can be worked out while the action goes on."""
        self._under_way: Deed | None = None
        self._reason = lru_cache(SHOWN + 1)(self._work_out)

    def begin(self, deed: Deed) -> None:
        self._under_way = deed
        done = takewhile(lambda one: one.utterance == deed.utterance, reversed(self.deeds))
        self.on_progress(partial(self._progress, [deed, *islice(done, SHOWN)][::-1]))

    def end(self) -> None:
        if self._under_way:
            self._under_way = None
            self.on_progress(Progress)

    def explain(self, query: Query) -> Explanation:
        if not (deed := self._under_way if query.now else self._find(query)):
            return Explanation()
        first, *rest = (self._told(step, deed) for step in deed.plan)
        reason = deed.purpose if query.now else self._reason(deed)
        return Explanation(first, reason, tuple(rest), deed.utterance)

    def _progress(self, deeds: Sequence[Deed]) -> Progress:
        """The last of them is under way."""
        now = deeds[-1]
        told = [(self._told(deed.plan[0], deed), self._reason(deed)) for deed in deeds]
        told += [(self._told(step, now), "") for step in now.plan[1:]]
        onward = [*range(1, len(told)), -1]
        stages = (Stage(*one, then=then) for one, then in zip(told, onward, strict=True))
        return Progress(now.utterance, now.purpose, tuple(stages), len(deeds) - 1)

    def _told(self, step: Literal, deed: Deed) -> str:
        return self._planner.domain.describe(step, deed.belief.name)

    def _work_out(self, deed: Deed) -> str:
        return f"I was {deed.purpose}" if deed.purpose else self._enabled(deed)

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
                later = self._told(step, deed)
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
