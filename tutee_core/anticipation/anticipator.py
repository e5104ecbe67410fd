"""Guesses the user's next task."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from itertools import islice

from tutee_core.anticipation.correction import Corrector
from tutee_core.anticipation.goals import Goal
from tutee_core.anticipation.habits import Deed, Habits
from tutee_core.anticipation.history import Diary, minutes, review
from tutee_core.anticipation.wishes import Wish
from tutee_core.clock import Interrupt, never
from tutee_core.llm.client import LanguageModel
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Literal
from tutee_core.planning.domain import Domain
from tutee_core.vocabulary import Vocabulary

__all__ = ["Anticipator", "Goal"]

MOST, CHECKED = 3, 8
"""How many tasks are returned, and how many the planner is asked about."""
SURE, POSSIBLE = 0.3, 0.03
"""The least chance of the first guess, and of the others."""


class Anticipator:
    def __init__(
        self,
        domain: Domain,
        memory: Memory,
        vocabulary: Vocabulary,
        model: LanguageModel | None = None,
    ) -> None:
        self._domain, self._vocabulary, self._model = domain, vocabulary, model
        self._diary, self._habits = Diary(memory), Habits[Goal]()
        self._corrector = Corrector(domain, vocabulary, Belief())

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
        correct, now = self._corrector.correct, minutes(now_ns)
        history, current = review(self._diary.read(), correct), correct(current)
        past = history.deeds + [Deed(current, now, now)] * bool(current)
        last = next((deed.task for deed in reversed(past) if deed.weight == 1), ())
        wanted = Wish(wish, self._vocabulary)

        def fits(task: Goal) -> bool:
            welcome = history.welcome(task, last, now) > 0
            return bool(task) and task != current and welcome and wanted.allows(task)

        def check(task: Goal) -> bool:
            interrupt()
            return feasible(task)

        def usable(tasks: Iterable[Goal]) -> list[Goal]:
            tried = islice(filter(fits, dict.fromkeys(tasks)), CHECKED)
            return list(islice((task for task in tried if check(task)), MOST))

        chances = {
            task: chance * history.welcome(task, last, now)
            for task, chance in self._habits.expect(past, now).items()
        }
        ranked = sorted(chances, key=lambda task: -chances[task])
        if wish:
            return usable([*ranked, *map(correct, wanted.ideas(ranked[:MOST], belief))])
        found = usable(task for task in ranked if chances[task] >= POSSIBLE)
        return found if found and chances[found[0]] >= SURE else []
