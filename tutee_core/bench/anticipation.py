"""`tutee bench anticipation`: the next activity in HOMER+'s households, knowing only the past."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from tutee_core.anticipation.evidence import DAY
from tutee_core.anticipation.habits import Deed, Habits
from tutee_core.errors import InputError

DATA_SET = "homer_plus"
HELD_OUT = 15 / 65
"""The share of a household's days that is scored, where none is marked as a test."""
Day = list[Deed[str]]


class _Activity(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    activity: str
    start_min: float
    end_min: float


class _Row(BaseModel):
    household: str | int
    day: int
    split: str = ""
    activities: list[_Activity]

    @property
    def deeds(self) -> Day:
        return [Deed(one.activity, one.start_min, one.end_min) for one in self.activities]


@dataclass(frozen=True)
class Household:
    name: str
    earlier: list[Day]
    later: list[Day]


def measure(data: Path, count: int | None = None) -> dict[str, float]:
    """`count` limits the days that are scored in each household."""
    habits, seconds = Habits(), []
    ranks: dict[str, list[float]] = defaultdict(list)
    for home in households(data):
        follows = Counter((a.task, b.task) for day in home.earlier for a, b in pairwise(day))
        for past, coming in questions(home.earlier, home.later[:count]):
            started = time.process_time()
            rank = _rank(coming, list(habits.expect(past, past[-1].end)))
            seconds.append(time.process_time() - started)
            markov = [then for (first, then), _ in follows.most_common() if first == past[-1].task]
            ranks[""].append(rank)
            ranks["markov_"].append(_rank(coming, markov))
            ranks["at_start_"].append(_rank(coming, list(habits.expect(past, coming.start))))
            ranks[f"{home.name}_"].append(rank)
    if not seconds:
        raise InputError(f"no household in {data} has both days to learn from and days to score")
    shares = {
        f"{name}top{best}": round(float(np.mean(np.array(found) < best)), 4)
        for name, found in ranks.items()
        for best in (1, 3)
    }
    cost = round(1000 * float(np.median(seconds)), 1)
    return {"predictions": len(seconds), **shares, "median_cpu_ms": cost}


def households(data: Path) -> list[Household]:
    rows = list(_rows(data / "days.jsonl"))
    marked, found = any(row.split == "test" for row in rows), []
    for name in dict.fromkeys(row.household for row in rows):
        own = [row for row in rows if row.household == name]
        own.sort(key=lambda row: (row.split == "test", row.day))
        scored = sum(row.split == "test" for row in own) if marked else round(len(own) * HELD_OUT)
        days, cut = [row.deeds for row in own], len(own) - (scored if marked else max(scored, 1))
        if cut:
            found.append(Household(str(name), days[:cut], days[cut:]))
    return found


def questions(earlier: Sequence[Day], later: Sequence[Day]) -> Iterator[tuple[Day, Deed[str]]]:
    """The past and what came next. No later day is in another's past, and waking is not asked."""
    for day in later:
        deeds = in_a_row([*earlier, day])
        for at in range(len(deeds) - len(day) + 1, len(deeds)):
            yield deeds[:at], deeds[at]


def in_a_row(days: Sequence[Day]) -> Day:
    return [
        replace(deed, start=deed.start + number * DAY, end=deed.end + number * DAY)
        for number, day in enumerate(days)
        for deed in day
    ]


def _rows(path: Path) -> Iterator[_Row]:
    """Of every split."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _Row.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"][-1:]), first["msg"]])
            raise InputError(f"{path}, line {number}: {cause}") from None


def _rank(coming: Deed[str], guesses: list[str]) -> float:
    return guesses.index(coming.task) if coming.task in guesses else np.inf
