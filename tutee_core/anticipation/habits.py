"""Predicts what someone does next from what they have done, and when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from tutee_core.anticipation.evidence import Floats, Occasions, evidence
from tutee_core.files import Versioned
from tutee_core.paths import config_dir

T = TypeVar("T", bound=Hashable)
REMEMBERED, CANDIDATES = 2000, 32
"""How many of the latest deeds are looked at, and how many different tasks."""


@dataclass(frozen=True)
class Deed(Generic[T]):
    """Times are local, in minutes from any midnight."""

    task: T
    start: float
    end: float
    weight: float = 1.0
    """How much it says of what they want."""


class Weights(Versioned):
    """A network from a task's evidence to its log odds against a task never done before."""

    hidden: tuple[tuple[float, ...], ...]
    """Each unit's weights, and last its bias."""
    output: tuple[float, ...]
    """For the evidence, then the bias, then the units."""


@cache
def shipped_weights() -> Weights:
    return Weights.load(config_dir() / "habits.yaml", "weights")


class Habits:
    """Keeps nothing of a household: all that it has learned of one is in the deeds it is given."""

    def __init__(self, weights: Weights | None = None) -> None:
        weights = weights or shipped_weights()
        self._hidden, self._output = np.array(weights.hidden), np.array(weights.output)

    def expect(self, past: Sequence[Deed[T]], now: float) -> dict[T, float]:
        """The chance of each task's being next, best first. The rest is that of a new one."""
        if len(past) < 2:
            return {}
        tasks, rows = weigh(past, now)
        rows = np.column_stack([rows, np.ones(len(rows))])
        scores = np.append(np.hstack([rows, np.tanh(rows @ self._hidden.T)]) @ self._output, 0.0)
        odds = np.exp(scores - scores.max())
        return {tasks[at]: float(odds[at] / odds.sum()) for at in np.argsort(-scores[:-1])}


def weigh(past: Sequence[Deed[T]], now: float) -> tuple[list[T], Floats]:
    """The tasks that may be next, and the evidence for each."""
    past = past[-REMEMBERED:]
    tasks = _candidates(past)
    numbers = {task: number for number, task in enumerate(tasks)}
    numbered = np.array([numbers.get(deed.task, len(tasks)) for deed in past])
    starts, ends, weights = np.array([(d.start, d.end, d.weight) for d in past], float).T
    return tasks, evidence(Occasions(numbered, starts, ends, weights, now))[: len(tasks)]


def _candidates(past: Sequence[Deed[T]]) -> list[T]:
    """The last task, those that have followed it, and those done most of late."""
    last = before = past[-1].task
    claims: dict[T, float] = defaultdict(float, {last: np.inf})
    for at, deed in enumerate(past):
        claims[deed.task] += 1.002**at * (30 if before == last and at else 1)
        before = deed.task
    return sorted(claims, key=lambda task: -claims[task])[:CANDIDATES]
