"""`tutee bench routines`: the paper's experiments, with seeded users in the apartment."""

from __future__ import annotations

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import product
from statistics import fmean

from tutee_core.anticipation.evidence import DAY
from tutee_core.anticipation.goals import Goal
from tutee_core.bench.routines_home import Stage, explored
from tutee_core.bench.routines_methods import Baselines, Trial, tutee
from tutee_core.bench.routines_users import SEQUENCES, TASKS, Routine, noisy, users
from tutee_core.llm.client import LanguageModel, connect
from tutee_core.settings import ModelSettings
from tutee_core.vocabulary import load_vocabulary

BLOCK, REPLACED, SAMPLE, PATIENCE = 5, (0, 1, 2, 3, 5, 10), 10, 300.0
LIFELONG = 5000
User = Sequence[Routine]
Scores = list[dict[str, float]]


def measure(robot: str, seed: int, count: int = SAMPLE) -> dict[str, float]:
    """`count` predictions of each experiment go to the language model, if one is set."""
    model = connect(ModelSettings(llm_timeout=PATIENCE))
    rng, words, figures = random.Random(seed), load_vocabulary("home"), dict[str, float]()
    found = experiments(users(seed), explored(), rng)
    for name, trials in found.items():
        print(f"{name}: {len(trials)} predictions", file=sys.stderr)
        means = _means(name, [tutee(trial, words) for trial in trials])
        brief = name.startswith("changed")
        figures |= {key: one for key, one in means.items() if not brief or "first_try" in key}
    figures["ceiling"] = round(fmean(ceiling(user) for user in users(seed, LIFELONG)), 3)
    return figures | (compared(found, model, count, rng) if model else {})


def experiments(people: Sequence[User], start: Stage, rng: random.Random) -> dict[str, list[Trial]]:
    def trials(history: User, days: User) -> Iterator[Trial]:
        for today in days:
            yield from (Trial(tuple(history), today, at, start) for at in range(TASKS - 1))

    found: dict[str, list[Trial]] = {"clean": [], "long": [], "noisy": []}
    for user, other in zip(people, [*people[1:], people[0]], strict=True):
        for at in range(0, SEQUENCES, BLOCK):
            block, rest = user[at : at + BLOCK], [*user[:at], *user[at + BLOCK :]]
            found["clean"] += trials(block, rest)
            found["long"] += trials(rest, block)
            found["noisy"] += trials(noisy(rest, rng), block)
        kept = SEQUENCES - BLOCK
        for replaced in REPLACED:
            history = [*other[: kept - replaced], *user[kept - replaced : kept]]
            found.setdefault(f"changed_{replaced}", []).extend(trials(history, user[kept:]))
    return found


def ceiling(user: User) -> float:
    """About the best that a first try can be: a table made from thousands more of the sequences."""

    def settings(routine: Routine, at: int) -> list[Hashable]:
        hour, done = routine.minutes[0] < DAY / 2, routine.tasks[: at + 1]
        return [(hour, done[-1], frozenset(done)), (hour, done[-2:]), (hour, done[-1])]

    table: dict[Hashable, Counter[Goal]] = defaultdict(Counter)
    for routine, at in product(user[SEQUENCES:], range(TASKS - 1)):
        for setting in settings(routine, at):
            table[setting][routine.tasks[at + 1]] += 1
    right = []
    for routine, at in product(user[:SEQUENCES], range(TASKS - 1)):
        known = [table[one] for one in settings(routine, at) if table[one].total() >= BLOCK]
        left = [
            t for one in known for t, _ in one.most_common() if t not in routine.tasks[: at + 1]
        ]
        right.append(left[:1] == [routine.tasks[at + 1]])
    return fmean(right)


def compared(
    found: dict[str, list[Trial]], model: LanguageModel, count: int, rng: random.Random
) -> dict[str, float]:
    """Every method on the same sample, which a larger `count` only extends."""
    words, figures = load_vocabulary("home"), dict[str, float]()
    changed = [trial for replaced in REPLACED[1:] for trial in found[f"changed_{replaced}"]]
    baselines = Baselines(model, changed[0].start, words)
    methods: dict[str, Callable[[Trial], dict[str, float]]] = {
        "default": partial(tutee, words=words),
        "paper": partial(tutee, words=words, model=model),
        "b1": baselines.b1,
        "b2": baselines.b2,
        "b3": baselines.b3,
    }
    for name, trials in (
        ("clean", found["clean"]),
        ("noisy", found["noisy"]),
        ("changed", changed),
    ):
        sample = rng.sample(trials, len(trials))[:count]
        print(f"{name}: {len(sample)} predictions with the language model", file=sys.stderr)
        # Trial by trial, the server has most of a baseline's prompt from the one before.
        scores = [{key: method(trial) for key, method in methods.items()} for trial in sample]
        for key in methods:
            figures |= _means(f"{name}_{key}", [score[key] for score in scores])
    return figures | {"sample": count, "baseline_errors": baselines.errors}


def _means(name: str, scores: Scores) -> dict[str, float]:
    return {f"{name}_{key}": round(fmean(one[key] for one in scores), 3) for key in scores[0]}
