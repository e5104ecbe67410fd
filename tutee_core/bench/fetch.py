"""`tutee bench fetch`: "bring me the can" from a room that has not been seen, judged by MuJoCo."""

from __future__ import annotations

import math
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from tutee_core import geometry
from tutee_core.bench.trials import COLOURS
from tutee_core.messages import EventKind, Status
from tutee_core.mobile.defaults import MOBILE
from tutee_core.mobile.sensing import Pose
from tutee_core.perception.labels import Labeller, load_labeller
from tutee_core.rigs.mobile import MobileRig
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.props import PROPS
from tutee_core.worlds.rooms.scene import Furniture, Item, Person, Rooms, Stand, clearance

COMMAND, CAN = "bring me the can", "can"
_OTHERS = ("block", "ball", "bottle", "mug", "bowl")
_Corners = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class Verdict:
    faults: tuple[str, ...]
    collisions: int
    robot_seconds: float
    said: str


def random_rooms(seed: int) -> Rooms:
    """Two or three rooms. The robot and the person are in the first, and the can in another."""
    rng = random.Random(seed)
    rooms, doors = _plan(rng)
    scene = Rooms.model_validate(
        {
            "rooms": [{"low": low, "high": high} for low, high in rooms],
            "doors": [{"at": at, "width": rng.uniform(0.95, 1.15)} for at in doors],
            "robot": {"at": (0, 0)},
        }
    )
    furniture = [
        _furnish(rng, room, doors, rng.randint(1, 1 + bool(n))) for n, room in enumerate(rooms)
    ]
    scene = scene.model_copy(update={"furniture": tuple(one for some in furniture for one in some)})
    with_the_can = rng.choice([one for some in furniture[1:] for one in some])
    objects: list[Item] = []
    for one in scene.furniture:
        kinds = [CAN] * (one is with_the_can) + rng.choices(_OTHERS, k=rng.randint(0, 2))
        objects += _laid(rng, one, kinds, len(objects))
    scene = scene.model_copy(update={"objects": tuple(objects)})
    scene = scene.model_copy(update={"person": _person(rng, rooms[0], doors, scene)})
    while clearance(at := _inside(rng, rooms[0]), scene.solids()) < 0.5:
        pass
    return scene.model_copy(update={"robot": Stand(at=at, yaw=rng.uniform(0, 360))})


def _plan(rng: random.Random) -> tuple[list[_Corners], list[tuple[float, float]]]:
    """A third room is beyond the second, or beside the first."""
    first, second, depth = rng.uniform(3.8, 5), rng.uniform(3.2, 4.5), rng.uniform(3.6, 4.6)
    rooms: list[_Corners] = [((0, 0), (first, depth)), ((first, 0), (first + second, depth))]
    doors = [(first, rng.uniform(0.9, depth - 0.9))]
    if rng.random() < 0.4:
        (left, _), (right, _) = rng.choice(rooms)
        rooms.append(((left, depth), (right, depth + rng.uniform(3, 4))))
        doors.append((rng.uniform(left + 0.9, right - 0.9), depth))
    return rooms, doors


def _furnish(
    rng: random.Random, room: _Corners, doors: list[tuple[float, float]], count: int
) -> list[Furniture]:
    """With their backs to the walls, and clear of the doors."""
    middle, half, found = np.mean(room, axis=0), np.ptp(room, axis=0) / 2, list[Furniture]()
    for _ in range(200):
        side, size = rng.randrange(4), (rng.uniform(0.5, 0.65), rng.uniform(0.7, 1.2))
        back, across = half[side % 2] - 0.07 - size[0] / 2, half[1 - side % 2] - 0.1 - size[1] / 2
        at = Pose.of(middle, side * math.pi / 2).outward((-back, rng.uniform(-across, across)))
        one = Furniture(
            kind=rng.choice(("table", "counter")),
            color=rng.choice(("brown", "white", "#ccb899", "grey")),
            at=tuple(at),
            yaw=90 * side,
            size=size,
            height=rng.uniform(0.5, 0.8),
        )
        apart = all(math.dist(at, other.at) > 1.7 for other in found)
        if apart and len(found) < count and all(clearance(d, [*one.solids()]) > 1.1 for d in doors):
            found.append(one)
    return found


def _laid(rng: random.Random, on: Furniture, kinds: list[str], first: int) -> Iterator[Item]:
    """Within 40 cm of the front edge, each in a stretch of its own."""
    (depth, width), pose = on.size, Pose(*on.at, math.radians(on.yaw))
    rng.shuffle(kinds)
    for number, kind in enumerate(kinds):
        stretch, radius = (width - 0.1) / len(kinds), PROPS[kind].radius
        play = stretch / 2 - radius - 0.015
        aside = (number + 0.5) * stretch - width / 2 + 0.05 + rng.uniform(-play, play)
        at = pose.outward((depth / 2 - rng.uniform(0.05 + radius, 0.4 - radius), aside))
        name, colour = CAN if kind == CAN else f"{kind}{first + number}", rng.choice(COLOURS)
        yield Item(name=name, kind=kind, color=colour, at=tuple(at), yaw=rng.uniform(0, 360))


def _inside(rng: random.Random, room: _Corners) -> tuple[float, float]:
    (left, low), (right, high) = room
    return rng.uniform(left, right), rng.uniform(low, high)


def _person(
    rng: random.Random, room: _Corners, doors: list[tuple[float, float]], scene: Rooms
) -> Person:
    """Facing roughly into the room, with space before the tray, and in no doorway."""
    while True:
        at = _inside(rng, room)
        x, y = np.mean(room, axis=0) - at
        yaw = math.atan2(y, x) + rng.uniform(-0.6, 0.6)
        person, ahead = Person(at=at, yaw=math.degrees(yaw)), at + 1.2 * geometry.heading(yaw)
        open_ = clearance(at, fixed := scene.fixed()) > 0.5 and clearance(tuple(ahead), fixed) > 0.7
        if open_ and all(clearance(door, [*person.solids()]) > 1.2 for door in doors):
            return person


def play(scene: Rooms, labeller: Labeller, robot: str = MOBILE) -> Verdict:
    with (
        tempfile.TemporaryDirectory() as home,
        closing(MobileRig(scene, labeller, home, robot)) as rig,
    ):
        simulator, knew = rig.simulator, any(t.noun == CAN for t in rig.decision.belief.things)
        before, began, events = simulator.truth().centres, simulator.time, rig.say(COMMAND)
        after, seconds = simulator.truth(), simulator.time - began
    results = [event.status for event in events if event.kind == EventKind.RESULT]
    *at, height = after.centres[CAN]
    tray = scene.person and scene.person.tray
    on_the_tray = tray and geometry.depth_inside(at, tray.outline) > 0 < height - tray.top < 0.06
    moved = (
        i.name for i in scene.objects if math.dist(before[i.name], after.centres[i.name]) > 0.015
    )
    tests = {
        "it had seen a can before": knew,
        "it did not say done": results != [Status.DONE],
        "the person does not have the can": not on_the_tray or bool(after.held),
        "it moved something else": bool(set(moved) - {CAN}),
        "it ran into something": after.collisions,
    }
    said = " ".join(event.text for event in events if event.kind == EventKind.SAID)
    return Verdict(
        tuple(fault for fault, so in tests.items() if so), after.collisions, seconds, said
    )


def measure(robot: str, seed: int, count: int = 30) -> dict[str, float]:
    """The benchmarks' usual robot stands for the one that has it on a base."""
    labeller, verdicts, began = load_labeller(PerceptionSettings()), [], time.process_time()
    numbers = tqdm(range(seed * 10_000, seed * 10_000 + count), "fetch", unit="scene")
    for number in numbers:
        verdict = play(random_rooms(number), labeller, MOBILE if robot == "panda" else robot)
        verdicts.append(verdict)
        if verdict.faults:
            report = f'scene {number}: {"; ".join(verdict.faults)}. "{verdict.said}"'
            numbers.write(report, file=sys.stderr)
    return {
        "scenes": count,
        "success": round(sum(not verdict.faults for verdict in verdicts) / count, 3),
        "collisions": sum(verdict.collisions for verdict in verdicts),
        "median_robot_s": round(statistics.median(one.robot_seconds for one in verdicts), 1),
        "cpu_s": round(time.process_time() - began),
    }
