"""Guesses the user's next task."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from statistics import median_low

from tutee_core.anticipation.adviser import INFEASIBLE, UNKNOWN, UNWANTED, Adviser, Attempt
from tutee_core.anticipation.context import Context
from tutee_core.anticipation.correction import Corrector
from tutee_core.anticipation.goals import Goal
from tutee_core.anticipation.habits import Deed, Habits
from tutee_core.anticipation.history import Diary, History, minutes, review
from tutee_core.anticipation.wishes import Wish
from tutee_core.clock import Interrupt, never
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.endpoint import ModelError
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Literal
from tutee_core.planning.domain import Domain
from tutee_core.vocabulary import Vocabulary

__all__ = ["Anticipator", "Goal"]

MOST, CHECKED = 3, 8
"""How many tasks are returned, and how many of its own the planner is asked about."""
SURE, POSSIBLE = 0.3, 0.03
"""The least chance of the first guess, and of the others."""
HABIT, SOON = 2, 90.0
"""How often a task must have been asked for, and within how many minutes it usually follows."""
_WELCOME, _PASSED_ON = 0.5, 0.8
_log = logging.getLogger(__name__)


@dataclass
class _Sieve:
    """What a task has to pass on one occasion."""

    history: History
    current: Goal
    now: float
    wish: Wish
    feasible: Callable[[Goal], bool]
    interrupt: Interrupt
    checked: dict[Goal, bool] = field(default_factory=dict)

    def welcome(self, task: Goal) -> float:
        return self.history.welcome(task, self.current, self.now)

    def wanted(self, task: Goal) -> bool:
        new = bool(task) and set(task) != set(self.current)
        return new and self.welcome(task) > 0 and self.wish.allows(task)

    def possible(self, task: Goal) -> bool:
        if task not in self.checked:
            self.interrupt()
            self.checked[task] = self.feasible(task)
        return self.checked[task]

    def best(self, tasks: Iterable[Goal]) -> list[Goal]:
        tried = islice(filter(self.wanted, dict.fromkeys(tasks)), CHECKED)
        return list(islice(filter(self.possible, tried), MOST))

    def judge(self, task: Goal) -> Attempt:
        if not task:
            return Attempt(task, UNKNOWN)
        if self.welcome(task) < _WELCOME or not self.wish.allows(task):
            return Attempt(task, UNWANTED)
        return Attempt(task, "" if self.wanted(task) and self.possible(task) else INFEASIBLE)


class Anticipator:
    def __init__(
        self,
        domain: Domain,
        memory: Memory,
        vocabulary: Vocabulary,
        model: LanguageModel | None = None,
    ) -> None:
        self._domain, self._vocabulary = domain, vocabulary
        self._diary, self._habits = Diary(memory), Habits()
        self._corrector = Corrector(domain, vocabulary, Belief())
        self._adviser = Adviser(model, domain) if model else None
        self.attempts: list[Attempt] = []
        """The language model's, for the latest prediction."""

    def predict(
        self,
        current: Goal,
        belief: Belief,
        after: Collection[Literal],
        now_ns: int,
        feasible: Callable[[Goal], bool],
        wish: str = "",
        interrupt: Interrupt = never,
    ) -> list[Goal]:
        """The likeliest next tasks, best first. Empty when there is no ground for a guess.

        `current` was just asked for, and is not in memory yet; it may be empty. `after` is the
        facts once it is done. Only tasks that are `feasible`, and fit any `wish`, are returned.
        """
        if not self._corrector.serves(belief):
            self._corrector = Corrector(self._domain, self._vocabulary, belief)
        correct, now, self.attempts = self._corrector.correct, minutes(now_ns), []
        history, current = review(self._diary.read(), correct), correct(current)
        past = history.deeds + [Deed(current, now, now)] * bool(current)
        sieve = _Sieve(history, current, now, Wish(wish, self._vocabulary), feasible, interrupt)
        chances = self._habits.expect(past, now)
        odds = {task: chance * sieve.welcome(task) for task, chance in chances.items()}
        ranked = sorted(odds, key=lambda task: -odds[task])
        if wish:
            others = [*ranked, *(deed.task for deed in reversed(past))]
            likely = sieve.best([*others, *map(correct, sieve.wish.ideas(ranked[:MOST], belief))])
        else:
            likely = sieve.best(task for task in ranked if odds[task] >= POSSIBLE)
        context = Context(self._domain, belief, after, past, now)
        if (past or wish) and (advice := self._advice(context, likely, sieve, wish)):
            return list(dict.fromkeys([advice, *likely]))[:MOST]
        if wish or not likely:
            return likely
        # What is already so, or was just vetoed, leaves most of its chance to the rest.
        out = (task for task in odds if not (odds[task] and sieve.checked.get(task, True)))
        sure = odds[likely[0]] >= SURE * (1 - _PASSED_ON * sum(chances[task] for task in out))
        return likely if sure and _is_due(likely[0], history.deeds, current) else []

    def _advice(self, context: Context, likely: list[Goal], sieve: _Sieve, wish: str) -> Goal:
        if not self._adviser:
            return ()
        vetoed = dict.fromkeys(veto.task for veto in sieve.history.vetoes)
        refused = [task for task in vetoed if sieve.welcome(task) < _WELCOME]
        brief, correct = (
            context.brief(sieve.current, likely, refused, wish),
            self._corrector.correct,
        )
        try:
            for attempt in self._adviser.attempts(
                brief, lambda said: sieve.judge(correct(said)), sieve.interrupt
            ):
                self.attempts.append(attempt)
        except ModelError as error:
            _log.warning("Guessing from habit alone: %s.", error)
        return next((attempt.goal for attempt in self.attempts if not attempt.objection), ())


def _is_due(task: Goal, deeds: Sequence[Deed[Goal]], current: Goal) -> bool:
    """Breakfast follows the last task of the evening, and is not to be fetched with it."""
    pairs = [(before, deed) for before, deed in pairwise(deeds) if deed.task == task]
    waits = [b.start - a.end for a, b in [p for p in pairs if p[0].task == current] or pairs]
    asked = sum(deed.weight == 1 for deed in deeds if deed.task == task)
    return asked >= HABIT and (not current or median_low(waits) <= SOON)
