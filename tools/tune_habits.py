"""Fits `config/habits.yaml`: how to weigh the evidence for a task's being next.

    python -m tools.tune_habits HOMER_PLUS_FOLDER

It learns from the days of HOMER+ that the benchmark does not score, and from people made up here,
whose histories are short, irregular or changing. It takes about a minute.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from tutee_core.anticipation.evidence import DAY, Floats
from tutee_core.anticipation.habits import CANDIDATES, Deed, Weights, weigh
from tutee_core.bench.anticipation import Household, households, in_a_row, questions
from tutee_core.paths import config_dir

Example = tuple[Floats, int]
"""Each candidate's evidence, and the row of the one that came next. CANDIDATES is for none."""
PEOPLE, QUESTIONS, UNITS, STEPS, BATCH = 2400, 6, 24, 3000, 192
HEADER = """\
# How the evidence for a task's being next is weighed. tools/tune_habits.py fits it to made-up
# people, and to HOMER+ (Patel, Prakash and Chernova, CoRL 2023; MIT licence).
version: 1
"""


def example(
    past: Sequence[Deed[Any]], coming: Deed[Any], idle: bool, rng: random.Random
) -> Example:
    now = rng.choice([rng.uniform(past[-1].end, coming.start), coming.start])
    tasks, rows = weigh(past, now if idle else past[-1].end)
    return rows, tasks.index(coming.task) if coming.task in tasks else CANDIDATES


def recorded(home: Household, rng: random.Random) -> Iterator[Example]:
    """Each day after all the others, and again after a few of them."""
    for at, day in enumerate(home.earlier):
        others = home.earlier[:at] + home.earlier[at + 1 :]
        for past, coming in questions(others, [day]):
            yield example(past, coming, False, rng)
        deeds = in_a_row([*rng.sample(others, rng.randint(1, len(others))), day])
        for cut in range(len(deeds) - len(day) + 1, len(deeds)):
            yield example(deeds[:cut], deeds[cut], rng.random() < 0.4, rng)


def made_up(rng: random.Random) -> Iterator[Example]:
    kinds, whim = rng.choice([4, 8, 16, 40]), rng.choice([0, 0, 0.03, 0.1, 0.2, 0.4, 1, 1])
    pause, spread = rng.choice([0.1, 2, 10, 30]), rng.choice([5, 30, 90, 400])
    repeats, days = rng.choice([1, 1, 1, 1, 3, 8]), round(60 ** rng.random())
    change = rng.choice([days, rng.randint(days // 2, days), max(days - rng.randint(2, 8), 1)])
    wholly = rng.random() < 0.4

    def routine() -> tuple[float, list[int]]:
        return rng.uniform(400, 1250), rng.sample(range(kinds), rng.randint(2, min(kinds, 9)))

    def changed(usual: float, tasks: list[int]) -> tuple[float, list[int]]:
        if wholly or rng.random() < 0.2:
            return routine()
        return usual, [rng.randrange(kinds + 4) if rng.random() < 0.35 else one for one in tasks]

    routines = [routine() for _ in range(rng.randint(1, 4))]
    deeds: list[Deed[int]] = []
    for day in range(days):
        if day == change:
            routines = [changed(*one) for one in routines]
        for usual, tasks in sorted(routines * repeats):
            now = max(day * DAY + rng.gauss(usual, spread), deeds[-1].end if deeds else 0)
            for task in varied(tasks, kinds, whim, rng):
                now += pause * rng.uniform(0.3, 1.7)
                deeds.append(Deed(task, now, now))
    cuts = range(max(2, len(deeds) - rng.choice([12, 40])), len(deeds))
    for cut in rng.sample(cuts, min(QUESTIONS, len(cuts))):
        yield example(deeds[:cut], deeds[cut], rng.random() < 0.2, rng)


def varied(tasks: list[int], kinds: int, whim: float, rng: random.Random) -> list[int]:
    order = sorted(range(len(tasks)), key=lambda at: at + rng.gauss(0, 3 * whim))
    kept = [tasks[at] for at in order if rng.random() >= whim / 3]
    return [rng.randrange(kinds) if rng.random() < whim**1.5 else task for task in kept]


def fit(examples: Sequence[Example]) -> Weights:
    known: Floats = np.vstack([rows for rows, _ in examples])
    mean, scale, width = known.mean(0), known.std(0), known.shape[1]
    rows = torch.zeros(len(examples), CANDIDATES, width + 1)
    for at, (some, _) in enumerate(examples):
        rows[at, : len(some), :width] = torch.tensor((some - mean) / scale)
        rows[at, : len(some), width] = 1
    answers = torch.tensor([answer for _, answer in examples])
    torch.manual_seed(0)
    hidden = (0.1 * torch.randn(UNITS, width + 1)).requires_grad_()
    output = torch.zeros(width + 1 + UNITS, requires_grad=True)
    optimiser = torch.optim.AdamW([hidden, output], 0.02, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    for batch in torch.randint(len(examples), (STEPS, BATCH)):
        given = rows[batch]
        scores = torch.cat([given, torch.tanh(given @ hidden.T)], 2) @ output
        scores = torch.nn.functional.pad(scores.masked_fill(given[..., -1] == 0, -99), (0, 1))
        optimiser.zero_grad()
        torch.autograd.backward(torch.nn.functional.cross_entropy(scores, answers[batch]))
        optimiser.step()
        schedule.step()

    def unscaled(weights: list[float]) -> tuple[float, ...]:
        slopes = weights[:width] / scale
        plain = (*slopes, weights[width] - slopes @ mean, *weights[width + 1 :])
        return tuple(round(float(weight), 3) for weight in plain)

    return Weights(hidden=tuple(map(unscaled, hidden.tolist())), output=unscaled(output.tolist()))


def main() -> None:
    rng = random.Random(0)
    examples = [one for home in households(Path(sys.argv[1])) for one in recorded(home, rng)]
    weights = fit(examples + [one for _ in range(PEOPLE) for one in made_up(rng)])
    units = "".join(f"  - {list(unit)}\n" for unit in weights.hidden)
    text = f"{HEADER}output: {list(weights.output)}\nhidden:\n{units}"
    (config_dir() / "habits.yaml").write_text(text)


if __name__ == "__main__":
    main()
