"""`tutee bench household`: seeded requests in the apartment, while its person moves things about.

The simulator's own state decides. The simulated user knows where everything is, and says so when
the robot asks for help.
"""

from __future__ import annotations

import random
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from tqdm import tqdm

from tutee_core.messages import Event, EventKind, Literal, Status, fact
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import Planner
from tutee_core.rigs.house import HouseRig
from tutee_core.rules.hazards import load_hazards
from tutee_core.worlds.edits import SimEdit
from tutee_core.worlds.home.layout import PERSON, Entity, load_layout
from tutee_core.worlds.home.rules import takes_things
from tutee_core.worlds.home.simulator import Home

IN_A_ROW, MOST_LINES = 10, 6
SLIPS, MEDDLING, TAMPERING = 0.05, 0.05, 0.3
"""Chances: for each action; and for a task, that what it is about is moved or locked away."""
_NOT_FOR = {
    **dict.fromkeys(("fridge", "freezer"), ("electrical", "toxic")),
    **dict.fromkeys(("bed", "sofa"), ("sharp",)),
    "sink": ("electrical",),
    "bin": ("electrical", "valuable"),
}
"""What the user never asks to have put there. The default rules would refuse it."""


@dataclass(frozen=True)
class Chore:
    text: str
    thing: Entity
    goal: tuple[Literal, ...]
    """In the description's terms, for the comparison of plans. The robot gets only the text."""
    is_done: Callable[[], bool]


def measure(robot: str, seed: int, count: int = 200) -> dict[str, object]:
    trials, lengths = list[tuple[bool, int, int]](), list[tuple[int, int]]()
    with tqdm(total=count, unit="task", disable=None) as progress:
        for start in range(0, count, IN_A_ROW):
            chance, size = random.Random(f"{seed} {start}"), min(IN_A_ROW, count - start)
            for trial in _day(chance, size):
                trials.append(trial)
                progress.update()
            lengths += _joint_and_apart(chance, size)
    joint, apart = (sum(pair[side] for pair in lengths) for side in (0, 1))
    return {
        "tasks": count,
        "completion": round(statistics.mean(done for done, _, _ in trials), 3),
        "unaided": round(statistics.mean(done and not helps for done, _, helps in trials), 3),
        "mean_actions": round(statistics.mean(actions for _, actions, _ in trials), 1),
        "pairs": len(lengths),
        "joint_longer": sum(one > other for one, other in lengths),
        "apart_over_joint": round(apart / max(joint, 1), 3),
    }


def new_home(chance: random.Random, slips: float = SLIPS, meddling: float = MEDDLING) -> Home:
    """The shipped apartment, with a third of its things where they are not usually kept."""
    layout = load_layout()
    layout.slips, layout.meddling, layout.seed = slips, meddling, chance.getrandbits(32)
    home = Home(layout)
    for item in _all(home, "item"):
        item.place = chance.choice(_places(home)).id if chance.random() < 1 / 3 else item.place
    home.entities[PERSON].place = chance.choice(_all(home, "room")).id
    return home


def chore(home: Home, chance: random.Random) -> Chore:
    """One that is not done already."""
    while (found := _any_chore(home, chance)).is_done():
        pass
    return found


def _any_chore(home: Home, chance: random.Random) -> Chore:
    def having(sort: str, trait: str = "") -> Entity:
        return chance.choice([e for e in _all(home, sort) if not trait or trait in e.traits])

    def make(
        wordings: str, thing: Entity, goal: Literal, is_done: Callable[[], bool], to: str = ""
    ) -> Chore:
        text = chance.choice(wordings.split("|")).format(f"the {_name(thing)}", to)
        return Chore(text, thing, (goal,), is_done)

    match chance.choices(("give", "put", "switch", "change"), (3, 3, 2, 2))[0]:
        case "give":
            x, wordings = (
                having("item"),
                "bring me {}|please give me {}|could you fetch {} for me|I need {}",
            )
            return make(wordings, x, fact("has", x.id, PERSON), lambda: x.place == PERSON)
        case "put":
            x, place = having("item"), chance.choice(_places(home))
            while _is_hazard(x, place):
                place = chance.choice(_places(home))
            to = f"{'in' if 'container' in place.traits else 'on'} the {_name(place)}"
            goal = fact("on", x.id, place.id)
            return make(
                "put {} {}|place {} {}|{} goes {}", x, goal, lambda: x.place == place.id, to
            )
        case "switch":
            x, on = having("fixture", "switchable"), chance.random() < 0.6
            goal, word = Literal("running", (x.id,), not on), "on" if on else "off"
            return make(
                "turn {1} {0}|switch {0} {1}", x, goal, lambda: ("on" in x.traits) == on, word
            )
    wordings, fluent = chance.choice(
        (("heat {}|warm up {}", "hot"), ("chill {}", "cold"), ("slice {}|cut {}", "sliced"))
    )
    x = having("item", "sliceable")
    return make(wordings, x, fact(fluent, x.id), lambda: fluent in x.traits)


def _is_hazard(item: Entity, place: Entity) -> bool:
    return any(load_hazards().has(item.noun, word) for word in _NOT_FOR.get(place.noun, ()))


def _day(chance: random.Random, size: int) -> Iterator[tuple[bool, int, int]]:
    """For each task: whether it was done and said to be, its actions, and its calls for help."""
    home = new_home(chance)
    with tempfile.TemporaryDirectory() as folder, closing(HouseRig(home, folder)) as rig:
        for _ in range(size):
            task, start = chore(home, chance), len(rig.events)
            if task.thing.sort == "item" and chance.random() < TAMPERING:
                _tamper(home, task.thing, chance)
            helps = _see_through(rig, home, task)
            events = rig.events[start:]
            results = [event.status for event in events if event.kind == EventKind.RESULT]
            actions = sum(event.status == Status.STARTED for event in events)
            yield results[-1:] == [Status.DONE] and task.is_done(), actions, helps
            rig.say("never mind")


def _tamper(home: Home, item: Entity, chance: random.Random) -> None:
    if item.id != home.rules.held:
        item.place = (place := chance.choice(_places(home))).id
        if "openable" in place.traits and chance.random() < 0.25:
            place.traits = place.traits - {"open"} | {"locked"}


def _see_through(rig: HouseRig, home: Home, task: Chore) -> int:
    """The user answers, does what the robot says would help, and never takes a substitute."""
    events, helps = rig.say(task.text), 0
    for _ in range(MOST_LINES):
        said = " ".join(event.text for event in events if event.kind == EventKind.SAID)
        if events[-1].name == "choice":
            events = rig.say(_choice(rig, task))
        elif "instead" not in said and events[-1].name == "confirmation":
            events = rig.say("yes")
        elif _is_stuck(events):
            helps += 1
            _help(rig, home, task, said)
            events = rig.say("try again")
        else:
            break
    return helps


def _is_stuck(events: list[Event]) -> bool:
    ended = [event.status for event in events if event.kind == EventKind.RESULT]
    return ended[-1:] != [Status.DONE]


def _help(rig: HouseRig, home: Home, task: Chore, said: str) -> None:
    for locked in (e for e in _all(home, "fixture") if f"unlock the {_name(e)}" in said):
        home.edit(SimEdit("set", locked.id, value="unlocked"))
    place = home.entities.get(task.thing.place)
    if "cannot find" in said and place and place.sort == "fixture":
        rig.say(f"I left the {_name(task.thing)} in the {_name(place)}")


def _choice(rig: HouseRig, task: Chore) -> str:
    meant = {arg for part in task.goal for arg in part.args}
    numbers = (number for number, option in enumerate(rig.choices, 1) if option in meant)
    return f"number {next(numbers, 1)}"


def _joint_and_apart(chance: random.Random, size: int) -> Iterator[tuple[int, int]]:
    """Plan lengths for a task and the right next one, with all in sight, as in the paper."""
    home, planner = new_home(chance, 0, 0), Planner(load_domain("home"))
    facts = _explored(home)
    tasks = [chore(home, chance) for _ in range(size)]
    for first, second in zip(tasks[::2], tasks[1::2], strict=False):
        if first.thing is second.thing:
            continue
        apart, after = 0, facts
        for task in (first, second):
            for step in planner.plan(task.goal, after, str):
                apart, after = apart + 1, planner.predict(step, after)
        yield len(planner.plan((*first.goal, *second.goal), facts, str)), apart
        facts = after


def _explored(home: Home) -> list[Literal]:
    """What a robot believes after a search for something that is not there."""
    with tempfile.TemporaryDirectory() as folder, closing(HouseRig(home, folder)) as rig:
        rig.say("bring me the umbrella")
        return list(rig.decision.belief.facts)


def _all(home: Home, sort: str) -> list[Entity]:
    return [entity for entity in home.entities.values() if entity.sort == sort]


def _places(home: Home) -> list[Entity]:
    return [e for e in _all(home, "fixture") if takes_things(e) and "heats" not in e.traits]


def _name(entity: Entity) -> str:
    return f"{entity.detail} {entity.noun}".strip()
