"""The figures for recognition in docs/figures.md: `python -m tests.measure_showing [SEED]`."""

import math
import random
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from itertools import combinations, product

import numpy as np

from tutee_core import geometry
from tutee_core.bench.clutter import hard_trial
from tutee_core.perception.labels import load_labeller
from tutee_core.perception.resemblance import SAME, distance
from tutee_core.rigs.table import Rig
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.scene import PAINTS, Scene

ROUNDS = 4
PLAIN = list(product("block ball can bottle mug bowl".split(), [*PAINTS][:11]))
GROCERIES = [
    *product(
        "cereal box,tea box,juice box,milk carton,soup can,tuna can,jam jar".split(","),
        ("red", "green", "blue"),
    ),
    *(("apple", "red"), ("orange", "orange"), ("lemon", "yellow")),
]


def views(labeller, items, rooms, rng):
    """Each thing once in each room, anywhere on the table and turned any way."""
    found = defaultdict(list)
    for room in rooms:
        mixed = rng.sample(items, len(items))
        for start in range(0, len(mixed), 6):
            spots = product((0.39, 0.61), (-0.25, 0, 0.25))
            objects = [
                {"name": f"{color} {kind}", "kind": kind, "color": color}
                | {"at": [v + rng.uniform(-0.03, 0.03) for v in at], "yaw": rng.uniform(0, 360)}
                for (kind, color), at in zip(mixed[start : start + 6], spots, strict=False)
            ]
            with (
                tempfile.TemporaryDirectory() as home,
                closing(Rig(Scene(room=room, objects=objects), labeller, home)) as rig,
            ):
                tracks = rig.perception._tracker.tracks("")
            for one in objects:
                near = [t for t in tracks if math.dist(geometry.centre(t.shape), one["at"]) < 0.07]
                if near:
                    looks = max(near, key=lambda track: len(track.points)).appearance
                    found[one["name"]].append(looks.likeness)
    return found


def report(title, found):
    for count in (1, 3):
        gaps = {True: [], False: []}
        for name, own in found.items():
            for shown, (other, seen) in product(combinations(own, count), found.items()):
                for view in (view for view in seen if view not in shown):
                    gaps[name == other].append(min(distance(view, one) for one in shown))
        same, others = np.array(gaps[True]), np.array(gaps[False])
        for limit in (0.8 * SAME, SAME, 1.2 * SAME):
            print(
                f"{title:<24}{count} shown, up to {limit:.1f}:"
                f" known again {(same <= limit).sum()} of {len(same)},"
                f" others taken for it {(others <= limit).sum()} of {len(others)}"
            )


def sets(seed):
    """The rooms differ in their light and in the camera's pose, and have the same table."""
    first, *others = (hard_trial(seed + n).scene.room for n in range(ROUNDS))
    same = {"seed": first.seed, "table": first.table}
    yield "plain", PLAIN, [None] * ROUNDS
    yield "groceries", GROCERIES, [first, *(room.model_copy(update=same) for room in others)]


if __name__ == "__main__":
    seed, labeller = int([*sys.argv, 100][1]), load_labeller(PerceptionSettings())
    for title, items, rooms in sets(seed):
        report(title, views(labeller, items, rooms, random.Random(seed)))
