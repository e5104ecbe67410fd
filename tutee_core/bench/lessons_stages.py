"""A robot in a random scene for one occasion of a lesson, and the simulator's truth about it."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from tutee_core.bench.lessons import (
    APPLIANCES,
    CONTAINERS,
    SURFACES,
    VESSELS,
    Item,
    Lesson,
    Occasion,
    Truth,
)
from tutee_core.bench.tabletop import RELATIONS
from tutee_core.bench.trials import COLOURS, SPACING
from tutee_core.perception.labels import Labeller
from tutee_core.rigs.house import HouseRig
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.rigs.table import Rig
from tutee_core.rigs.talking import Talking
from tutee_core.rules.hazards import NONE
from tutee_core.worlds.home.layout import PERSON, Layout
from tutee_core.worlds.home.simulator import Home
from tutee_core.worlds.props import PROPS
from tutee_core.worlds.scene import Scene, SceneObject

ROOMS = ("living room", "kitchen", "bedroom")
_IN_THE_KITCHEN = ("counter", "sink", "fridge", "microwave", "cupboard")
_JUDGED = {"hot", "cold", "dirty", "sliced", "broken"}


@dataclass(frozen=True)
class Stage:
    robot: Talking
    truth: Callable[[], Truth]


@contextmanager
def apartment(lesson: Lesson, occasion: Occasion, home: str, rng: random.Random) -> Iterator[Stage]:
    """Nothing starts where a step would put it, and nobody meddles.

    It has no default rules, since a random lesson may well put a laptop in the sink.
    """
    layout = Layout()
    rooms = [layout.add(name, "room").id for name in ROOMS]
    layout.robot = rng.choice(rooms)
    layout.add(PERSON, "person", rng.choice(rooms))
    for index in (1, 2):
        door = layout.add(
            f"{ROOMS[index]} door", "door", "", ("openable", "open")[: rng.randint(1, 2)]
        )
        door.detail, door.noun = ROOMS[index], "door"
        door.rooms = rooms[rng.randrange(index)], rooms[index]
    names = {PERSON: PERSON}
    for name in (*SURFACES, *CONTAINERS, *APPLIANCES, "microwave", "wardrobe"):
        room = "kitchen" if name in _IN_THE_KITCHEN else rng.choice(rooms)
        names[layout.add(name, "fixture", room).id] = name
    taken = _destinations(lesson, occasion)
    free = [id_ for id_, name in names.items() if name in {*SURFACES, "drawer", "cupboard"} - taken]
    for item in occasion.items:
        names[layout.add(str(item), "item", rng.choice(free or ["microwave"])).id] = str(item)
    for id_, name in names.items():
        layout.entities[id_].traits |= {trait for one, trait in occasion.traits if one == name}

    def truth() -> Truth:
        found = Truth()
        for id_, name in names.items():
            if (entity := layout.entities[id_]).sort == "item":
                found.places[name] = names.get(entity.place, entity.place)
            judged = {"on"} if name in APPLIANCES else {"open"} if name == "wardrobe" else _JUDGED
            found.traits |= {(name, trait) for trait in entity.traits & judged}
        if not any(act.verb == "open" for chore in lesson.chores for act in chore.acts):
            found.traits -= {("wardrobe", "open")}  # A search may leave it so.
        return found

    with closing(HouseRig(Home(layout), home, hazards=NONE)) as rig:
        yield Stage(rig, truth)


@dataclass(frozen=True)
class Table:
    labeller: Labeller
    robot: str

    @contextmanager
    def __call__(
        self, lesson: Lesson, occasion: Occasion, home: str, rng: random.Random
    ) -> Iterator[Stage]:
        vessels = [kind for kind in VESSELS[::-1] if kind in _destinations(lesson, occasion)]
        names = {Item(kind, rng.choice(COLOURS)): kind for kind in vessels}
        scene = _scene(names | {item: str(item) for item in occasion.items}, rng)
        settings = CAREFREE.model_copy(update={"robot": self.robot})
        with closing(Rig(scene, self.labeller, home, settings)) as rig:

            def truth() -> Truth:
                now, found = rig.simulator.truth(), Truth()
                for name in map(str, occasion.items):
                    holders = (
                        one for one in vessels if _inside(now.centres[name], now.centres[one])
                    )
                    found.places[name] = "hand" if name == now.held else next(holders, "table")
                return found

            yield Stage(rig, truth)


def _destinations(lesson: Lesson, occasion: Occasion) -> set[str]:
    acts = [*(act for chore in lesson.chores for act in chore.acts), *filter(None, [lesson.slip])]
    return {occasion.place, *(place for act in acts for place in (act.place, act.otherwise))}


def _inside(item: tuple[float, ...], vessel: tuple[float, ...]) -> bool:
    return RELATIONS["inside"](*(a - b for a, b in zip(item, vessel, strict=True)))


def _scene(names: dict[Item, str], rng: random.Random) -> Scene:
    while True:
        objects: list[SceneObject] = []
        for item, name in names.items():
            for _ in range(50):
                at = rng.uniform(0.35, 0.65), rng.uniform(-0.33, 0.33)
                room = (math.dist(at, other.at) - PROPS[other.kind].radius for other in objects)
                if min(room, default=1) > PROPS[item.kind].radius + SPACING:
                    objects.append(SceneObject(name=name, kind=item.kind, color=item.colour, at=at))
                    break
        if len(objects) == len(names):
            return Scene(objects=tuple(objects))
