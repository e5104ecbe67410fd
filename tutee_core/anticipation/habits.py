"""Predicts what someone does next from what they have done, and when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
DAY = 1440.0


@dataclass(frozen=True)
class Deed(Generic[T]):
    """Times are local, in minutes from any midnight."""

    task: T
    start: float
    end: float
    weight: float = 1.0
    """How much it says of what they want."""


class Habits(Generic[T]):
    def expect(self, past: Sequence[Deed[T]], now: float) -> dict[T, float]:
        """The chance of each task's being next. What is left over is that of a new one."""
        votes: dict[T, float] = defaultdict(float)
        for age, (before, deed) in enumerate(reversed(list(pairwise(past)))):
            apart = abs((before.end - now + DAY / 2) % DAY - DAY / 2)
            same = 1.0 if before.task == past[-1].task else 0.01
            votes[deed.task] += (
                deed.weight * same * 0.5 ** (age / 300) * (0.3 + 0.5 ** (apart / 45))
            )
        total = sum(votes.values()) + 3.5
        return {task: vote / total for task, vote in votes.items()}
