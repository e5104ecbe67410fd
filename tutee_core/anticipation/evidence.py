"""What the past says for each task's being next, as a row of numbers.

No number depends on what a task is, so one way of weighing them serves every household.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
DAY, DAWN = 1440.0, 240.0
"""In minutes. One day's doings are counted from four in the morning."""
_TINY, _BIN, _MOMENT = 0.003, 20, 10.0
_CHANGE, _FORGOTTEN = 0.01, 0.03
"""The chance that habits change on a given day, and the weight of what came before a change."""


class Occasions:
    """Each past moment between two deeds, set beside the present one."""

    def __init__(
        self, tasks: Ints, starts: Floats, ends: Floats, weights: Floats, now: float
    ) -> None:
        """`tasks` are numbered from 0, oldest first. At least two are needed."""
        self.tasks, self.starts, self.ends, self.now = tasks, starts, ends, now
        self.idle = max(now - ends[-1], 0.0)
        self.times = np.append(np.minimum(ends[:-1] + self.idle, starts[1:]), now)
        done = tasks[:, None] == np.arange(tasks.max() + 1)
        steps, days = np.arange(len(tasks)), _day(starts)
        self.weights = weights[1:] * _still_true(tasks[:-1], tasks[1:], np.diff(days[1:]) != 0)
        self.chosen = done[1:] * 1.0
        totals = np.vstack([np.zeros(done.shape[1]), done.cumsum(0)])
        first = np.maximum.accumulate(steps * (np.diff(days, prepend=days[0]) != 0))
        self.today = (totals[1:] - totals[first]) * (_day(self.times) == days)[:, None]
        """For each occasion and then the present, how often each task had been done that day."""
        latest = np.maximum.accumulate(np.where(done, steps[:, None], -1))
        self.steps_since = np.where(latest < 0, len(tasks), steps[:, None] - latest)
        self.since = np.where(latest < 0, DAY, np.clip(self.times[:, None] - ends[latest], 0, DAY))

    def near(self, minutes: float) -> Floats:
        apart = (self.times[:-1] - self.now + DAY / 2) % DAY - DAY / 2
        return np.exp(-0.5 * (apart / minutes) ** 2)

    def same(self, back: int) -> Floats:
        """Whether the deed so many before the last one was the same."""
        found = np.zeros(len(self.weights))
        if back < len(found):
            found[back:] = self.tasks[: len(found) - back] == self.tasks[-1 - back]
        return found

    def unchanged(self) -> Floats:
        """For each occasion after the same task, the chance that this habit has not changed."""
        found = self.same(0)
        if len(at := np.flatnonzero(found)):
            found[at] = _still_true(self.tasks[at], self.tasks[at + 1], np.full(len(at) - 1, True))
        return found


def evidence(past: Occasions) -> Floats:
    """A row for each task."""
    as_often = (past.today[:-1] == past.today[-1]) * 1.0
    lately = np.exp(-past.since / 240)
    as_lately = np.exp(-4 * np.abs(lately[:-1] - lately[-1]))
    columns = [*_shares(past, as_often, as_lately, lately), *_races(past, as_often, as_lately)]
    columns += [
        np.minimum(past.today[-1], 3),
        lately[-1],
        np.log1p(np.minimum(past.steps_since[-1], 50)),
        past.steps_since[-1] == 0,
        np.log1p(past.weights @ past.chosen),
        np.log1p(past.weights.sum()),
        np.log1p(min(past.idle, DAY) / _MOMENT),
        *_regularity(past.tasks),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=1)


def _shares(
    past: Occasions, as_often: Floats, as_lately: Floats, lately: Floats
) -> Iterator[Floats]:
    """How often each task came next on like occasions, and how many of those there were."""
    last, anyhow = past.same(0), np.ones_like(as_often)
    differences = (1 - as_often).sum(1)
    like_day = np.exp(-0.7 * (differences - differences.min()))
    distances = np.abs(lately[:-1] - lately[-1]).sum(1)
    like_hours = np.exp(-1.5 * (distances - distances.min()))
    newer = last[::-1].cumsum()[::-1] - last
    for alike, eligible in (
        (last, anyhow),
        (last * 0.6**newer, anyhow),
        (past.unchanged(), anyhow),
        (last * past.same(1), anyhow),
        (past.same(1), as_often),
        (last, as_often),
        (last * past.near(60), as_often),
        (past.near(15), as_often),
        (past.near(45), as_lately),
        (past.near(120), as_often),
        (like_day, as_often),
        (like_day * past.near(40), as_often),
        (like_hours * past.near(60), as_lately),
        (0.97 ** np.arange(len(last))[::-1], as_often),
    ):
        weights = alike * past.weights
        occasions = weights @ eligible
        yield np.log(_TINY + weights @ (eligible * past.chosen) / (occasions + 0.5))
        yield np.log1p(occasions)


def _races(past: Occasions, as_often: Floats, as_lately: Floats) -> Iterator[Floats]:
    """Each task starts at a rate that varies over the day. Which would be the first from now?"""
    edges = np.arange(0, DAY, _BIN)
    opened = past.ends[:-1] % DAY
    closed = opened + np.clip(past.starts[1:] - past.ends[:-1], 0, DAY - _MOMENT) + _MOMENT
    free = _overlap(opened, closed, edges) + _overlap(opened - DAY, closed - DAY, edges)
    began = (past.starts[1:] % DAY // _BIN)[:, None] == np.arange(len(edges))
    apart = (edges[:, None] - edges + DAY / 2) % DAY - DAY / 2
    hourly, smooth = edges[:, None] // 60 == edges // 60, np.exp(-0.5 * (apart / 25) ** 2)
    ahead = (int(past.now % DAY // _BIN) + np.arange(len(edges))) % len(edges)
    spans = np.append(_BIN - past.now % _BIN, np.full(len(edges) - 1, _BIN))
    for eligible in (as_often, as_lately * (0.1 + 0.9 * as_often)):
        weights = (eligible * past.weights[:, None]).T
        starts, waits = (weights * past.chosen.T) @ began, weights @ free
        for pooled in (hourly, smooth):
            rates = ((starts @ pooled) / (waits @ pooled + 2 * _MOMENT))[:, ahead]
            risks = rates * spans
            total = risks.sum(0) + 1e-9
            first = np.exp(total - total.cumsum()) * -np.expm1(-total) / total
            yield np.log(_TINY + risks @ first)
            yield np.log(_TINY + rates[:, 0] * _MOMENT)


def _overlap(opened: Floats, closed: Floats, edges: Floats) -> Floats:
    shared = np.minimum(closed[:, None], edges + _BIN) - np.maximum(opened[:, None], edges)
    return np.maximum(shared, 0)


def _still_true(before: Ints, after: Ints, breaks: NDArray[np.bool_]) -> Floats:
    """For each pair of deeds, the chance that habits have not changed at one of the `breaks` since.

    A change is likely where two Markov chains, before and after, explain the deeds better than one.
    """
    kinds = max(before.max(), after.max()) + 1
    pairs = before * kinds + after

    def surprises(order: slice) -> Floats:
        chances = (_earlier(pairs[order]) + 2 / kinds) / (_earlier(before[order]) + 2)
        return np.append(0.0, np.log(chances).cumsum())

    fits = (surprises(slice(None)) + surprises(slice(None, None, -1))[::-1])[:-1]
    priors = np.append(1.0, _CHANGE * breaks)
    odds = priors * np.exp(fits - fits[priors > 0].max(), where=priors > 0, out=np.zeros(len(fits)))
    return np.asarray(_FORGOTTEN + (1 - _FORGOTTEN) * odds.cumsum() / odds.sum())


def _regularity(tasks: Ints) -> Iterator[Floats]:
    """How much knowing one deed has helped to foresee the next: of late, and all along."""
    before, after, kinds = tasks[:-1], tasks[1:], tasks.max() + 1
    anyhow = (_earlier(after) + 1) / (np.arange(len(after)) + kinds)
    knowing = (_earlier(before * kinds + after) + anyhow) / (_earlier(before) + 1)
    gains = np.log(knowing / anyhow)
    yield from (np.tanh(gains[-latest:].sum() / 10) for latest in (15, 200))
    yield np.log(knowing[-200:]).mean()


def _earlier(values: Ints) -> Ints:
    """How often each value has occurred before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty_like(values)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def _day(minutes: Floats) -> Ints:
    return ((minutes - DAWN) // DAY).astype(np.int64)
