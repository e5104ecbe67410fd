"""Simulated users with habits of their own, for the apartment. The word lists are model-written."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tutee_core.anticipation.goals import Goal, read
from tutee_core.messages import Literal

USERS, SEQUENCES, TASKS, NOISY = 5, 20, 10, 2
_PASTIMES = {  # By the hour: what people do then, as tasks. A bar parts alternatives.
    8: (
        "has(towel, you); has(soap, you) | has(toothbrush, you)",
        "has(coffee, you) | has(tea, you) | has(juice, you); has(medicine, you)",
        "has(cereal, you) | has(bread, you); has(milk, you); has(spoon, you) | has(fork, you)",
        "has(newspaper, you) | running(television); has(glasses, you)",
        "has(shirt, you); has(keys, you); has(phone, you) | has(laptop, you)",
        "not dirty(plate); on(bowl, kitchen table) | on(glass, kitchen table)",
        "has(apple, you) | has(banana, you)",
    ),
    19: (
        "has(book, you) | has(newspaper, you); running(lamp); has(glasses, you)",
        "running(television); has(remote, you); has(blanket, you) | has(pillow, you)",
        "hot(cutlets) | hot(egg); sliced(bread) | sliced(cheese); has(fork, you)",
        "has(tea, you) | has(juice, you) | has(milk, you); has(apple, you) | has(banana, you)",
        "on(laptop, coffee table) | has(notebook, you); has(pen, you)",
        "has(medicine, you); running(bedside lamp); on(phone, desk) | has(toothbrush, you)",
        "not dirty(plate)",
    ),
}
_NEAR = {
    word: others.split(", ")
    for word, others in {
        "has": "bring, fetch, deliver, holds",
        "running": "switch_on, activate, turned_on",
        "on": "place, put, rests_on",
        "hot": "warm, cook",
        "sliced": "cut, chop",
        "dirty": "soiled",
        "towel": "bath towel, washcloth",
        "soap": "shampoo, cleanser",
        "toothbrush": "brush",
        "coffee": "espresso, latte",
        "tea": "green tea, chai",
        "juice": "orange juice, lemonade",
        "medicine": "pills, aspirin",
        "cereal": "cornflakes, muesli",
        "bread": "loaf, toast",
        "milk": "cream, skim milk",
        "spoon": "teaspoon",
        "fork": "cutlery",
        "newspaper": "paper, magazine",
        "television": "tv, screen",
        "glasses": "spectacles, specs",
        "shirt": "blouse, top",
        "keys": "key, keyring",
        "phone": "telephone, mobile",
        "laptop": "computer, pc",
        "plate": "dish, platter",
        "bowl": "soup bowl",
        "glass": "tumbler",
        "apple": "pippin, fruit",
        "banana": "plantain",
        "book": "novel, paperback",
        "lamp": "light, table lamp",
        "bedside lamp": "bedside light, night light",
        "remote": "remote control, clicker",
        "blanket": "quilt, duvet",
        "pillow": "cushion",
        "cutlets": "chops, meat",
        "egg": "omelette",
        "cheese": "cheddar",
        "notebook": "notepad",
        "pen": "ballpoint, pencil",
    }.items()
}
_SWAPPED, _SKIPPED, _OTHERWISE = 0.5, 0.1, 0.15
"""The spread of a place in the usual order, and the chances of leaving out and of a change."""


@dataclass(frozen=True)
class Routine:
    """One sequence of tasks, with the minute of the day at which each is asked for."""

    tasks: tuple[Goal, ...]
    minutes: tuple[float, ...]


def users(seed: int, count: int = SEQUENCES) -> list[list[Routine]]:
    return [_user(random.Random(f"{seed} {number}"), count) for number in range(USERS)]


def _user(rng: random.Random, count: int) -> list[Routine]:
    """Mornings and evenings in turn. All draw on the same tasks, each in an order of their own."""

    def parts(text: str, mark: str) -> list[str]:
        return rng.sample(found := text.split(mark), len(found))

    habits = [
        (hour * 60 + rng.uniform(-60, 60), [[parts(t, "|") for t in parts(p, ";")] for p in order])
        for hour, pastimes in _PASTIMES.items()
        for order in [rng.sample(pastimes, len(pastimes))]
    ]
    return [_routine(*habits[number % len(habits)], rng) for number in range(count)]


def _routine(usual: float, pastimes: list[list[list[str]]], rng: random.Random) -> Routine:
    def loosely(count: int) -> list[int]:
        return sorted(range(count), key=lambda at: rng.gauss(at, _SWAPPED))

    tasks: list[Goal] = []
    while len(tasks) < TASKS:
        choices = (
            pastimes[p][t] for p in loosely(len(pastimes)) for t in loosely(len(pastimes[p]))
        )
        tasks = [
            read(rng.choice(choice[1:] or choice) if rng.random() < _OTHERWISE else choice[0])
            for choice in choices
            if rng.random() >= _SKIPPED
        ]
    minutes = [rng.gauss(usual, 20)]
    while len(minutes) < TASKS:
        minutes.append(minutes[-1] + rng.uniform(3, 12))
    return Routine(tuple(tasks[:TASKS]), tuple(minutes))


def noisy(routines: Sequence[Routine], rng: random.Random) -> list[Routine]:
    """In two tasks of each, the relation or the thing is a near word that the home does not use."""

    def garbled(part: Literal) -> Literal:
        if rng.random() < 0.5:
            return replace(part, name=rng.choice(_NEAR[part.name]))
        return replace(part, args=(rng.choice(_NEAR[part.args[0]]), *part.args[1:]))

    def changed(tasks: Sequence[Goal]) -> tuple[Goal, ...]:
        wrong = rng.sample(range(len(tasks)), NOISY)
        return tuple(tuple(map(garbled, t)) if at in wrong else t for at, t in enumerate(tasks))

    return [replace(routine, tasks=changed(routine.tasks)) for routine in routines]
