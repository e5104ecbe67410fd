"""What `tutee bench routines` compares: Tutee's two ways of guessing, and the paper's B1 to B3."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import reduce

from pydantic import BaseModel

from tutee_core.anticipation.adviser import INFEASIBLE, UNKNOWN, UNWANTED, Adviser, Attempt
from tutee_core.anticipation.anticipator import Anticipator
from tutee_core.anticipation.correction import Corrector
from tutee_core.anticipation.goals import Goal, read, written
from tutee_core.bench.routines_home import Stage
from tutee_core.bench.routines_users import Routine
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.endpoint import ModelError
from tutee_core.llm.prompts import load_prompt
from tutee_core.messages import OWN_IDEA, Code, Episode, Note, NoteKind, Outcome, Status
from tutee_core.routines import Shelf
from tutee_core.vocabulary import Vocabulary

SHOWN = 30
"""How many of the latest tasks a baseline's prompt lists."""
_FIRST_DAY = datetime(2030, 1, 7)
_VETO = Outcome(Status.REFUSED, Code.VETOED)


@dataclass(frozen=True)
class Trial:
    """The user has just asked for the task at `at`, and will ask for the one after it."""

    history: tuple[Routine, ...]
    today: Routine
    at: int
    start: Stage

    @property
    def before(self) -> Stage:
        return reduce(Stage.after, self.today.tasks[: self.at], self.start)

    @property
    def current(self) -> Goal:
        return self.today.tasks[self.at]

    @property
    def coming(self) -> Goal:
        return self.today.tasks[self.at + 1]

    @property
    def after(self) -> Stage:
        return self.before.after(self.current)

    def episodes(self) -> list[Episode]:
        """One routine a day, up to and with the current task."""
        days = (*self.history, replace(self.today, tasks=self.today.tasks[: self.at + 1]))
        return [
            Episode(0, "", "owner", Outcome(), goal=task, time_ns=_time_ns(day, minute))
            for day, routine in enumerate(days)
            for task, minute in zip(routine.tasks, routine.minutes, strict=False)
        ]

    def score(self, said: Sequence[Attempt], done: bool | None = None) -> dict[str, float]:
        """The paper's measures. Unless `done` says otherwise, the planner does a right task."""
        rights = [not one.objection and one.goal == self.coming for one in said]
        planned = self.after.after(self.coming).holds(self.coming) if done is None else done
        return {
            "first_try": any(rights[:1]),
            "accuracy": any(rights),
            "reprompts": max(len(said) - 1, 0),
            "completion": any(rights) and planned,
        }


@dataclass
class _Log:
    """A memory that starts from a given history."""

    episodes: list[Episode] = field(default_factory=list)

    def remember(self, episode: Episode) -> None:
        self.episodes.append(episode)

    def recall(self, limit: int) -> list[Episode]:
        return self.episodes[::-1][:limit]

    def write_notes(self, notes: Sequence[Note]) -> None:
        raise NotImplementedError

    def read_notes(self, kind: NoteKind, subject: str = "") -> list[Note]:
        return []

    def write_views(self, views: Sequence[object]) -> None:
        raise NotImplementedError

    def read_views(self, keys: Sequence[str]) -> tuple[()]:
        return ()

    def read_tasks(self, known: int = 0) -> Shelf:
        return Shelf(1)

    def write_tasks(self, routines: Sequence[object], forgotten: Sequence[str] = ()) -> int:
        raise NotImplementedError


class Plan(BaseModel):
    steps: list[str]


def tutee(trial: Trial, words: Vocabulary, model: LanguageModel | None = None) -> dict[str, float]:
    """The robot's own class. The user vetoes a wrong guess once, and it guesses again.

    With a model, only the model's answers count, and not what the robot falls back on.
    """
    *earlier, asked = trial.episodes()
    memory, said = _Log(earlier), list[Attempt]()
    anticipator = Anticipator(trial.before.planner.domain, memory, words, model)
    after, announced = trial.after, list[Goal]()
    for _ in range(2):
        found = anticipator.predict(
            trial.current, trial.before.belief, after.belief.facts, asked.time_ns, after.feasible
        )
        attempts = anticipator.attempts if model else [Attempt(goal) for goal in found[:1]]
        said += attempts
        announced += [attempt.goal for attempt in attempts if not attempt.objection]
        if not attempts or attempts[-1].objection or announced[-1] == trial.coming:
            break
        memory.remember(replace(asked, source=OWN_IDEA, outcome=_VETO, goal=announced[-1]))
    return trial.score(said) | {"guessed": bool(announced)}


class Baselines:
    """The same model and instructions, with the bare history in place of the context."""

    def __init__(self, model: LanguageModel, stage: Stage, words: Vocabulary) -> None:
        self._domain, self._model = stage.planner.domain, model
        self._adviser = Adviser(model, self._domain)
        self._correct = Corrector(self._domain, words, stage.belief).correct
        self._names = {thing.name for thing in stage.belief.things}
        self.errors = 0

    def b1(self, trial: Trial) -> dict[str, float]:
        """The model alone, which plans too. It is asked again only for a task that is undefined."""
        said = self._ask(trial, lambda goal: Attempt(goal, "" if self._defined(goal) else UNKNOWN))
        right = any(one.goal == trial.coming for one in said)
        return trial.score(said, right and self._manages(trial))

    def b2(self, trial: Trial) -> dict[str, float]:
        """The planner checks and does the task."""
        return trial.score(self._ask(trial, lambda goal: self._checked(goal, trial)))

    def b3(self, trial: Trial) -> dict[str, float]:
        """The task is corrected first, and the user vetoes a wrong one once."""

        def judge(goal: Goal) -> Attempt:
            return self._checked(self._correct(goal), trial)

        said = self._ask(trial, judge)
        if said and not said[-1].objection and said[-1].goal != trial.coming:
            said += self._ask(trial, judge, f"\nNot {written(said[-1].goal)}: {UNWANTED}")
        return trial.score(said)

    def _ask(self, trial: Trial, judge: Callable[[Goal], Attempt], veto: str = "") -> list[Attempt]:
        *earlier, current = (written(episode.goal) for episode in trial.episodes())
        brief, said = f"History: {'; '.join(earlier[-SHOWN:])}\nNow: {current}{veto}", []
        try:
            for attempt in self._adviser.attempts(brief, judge):
                said.append(attempt)
        except ModelError:
            self.errors += 1
        return said

    def _defined(self, goal: Goal) -> bool:
        signatures = self._domain.signatures
        known = (p.name in signatures and len(signatures[p.name]) == len(p.args) for p in goal)
        return bool(goal) and all(known) and all(self._names >= {*part.args} for part in goal)

    def _checked(self, goal: Goal, trial: Trial) -> Attempt:
        if not self._defined(goal):
            return Attempt(goal, UNKNOWN)
        return Attempt(goal, "" if trial.after.feasible(goal) else INFEASIBLE)

    def _manages(self, trial: Trial) -> bool:
        """Whether the model's own steps reach the goal in the simulator."""
        stage, wanted = trial.after, trial.after.by_id(trial.coming)
        scene = stage.planner.scene(stage.belief.facts)
        near = stage.planner.zoom((arg for part in wanted for arg in part.args), scene)
        whereabouts = ("in_room", "on", "stands", "visits", "open")
        facts = [f for f in stage.belief.facts if f.name in whereabouts and near >= {*f.args}]
        named = [replace(f, args=tuple(map(stage.belief.name, f.args))) for f in facts]
        actions = (f"{name}({', '.join(one.sorts)})" for name, one in self._domain.actions.items())
        prompt = load_prompt("baseline_plan", actions=", ".join(actions))
        text = f"Facts: {'; '.join(map(str, named))}\nGoal: {written(trial.coming)}"
        try:
            steps = [
                step for one in self._model.ask(prompt, text, Plan).steps for step in read(one)
            ]
        except ModelError:
            self.errors += 1
            return False
        return stage.after_steps(stage.by_id(steps)).holds(trial.coming)


def _time_ns(day: int, minute: float) -> int:
    return int((_FIRST_DAY + timedelta(day, minutes=minute)).timestamp() * 1e9)
