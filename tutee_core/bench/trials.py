"""Seeded random scenes, each with a command and what should be true after it."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

from tutee_core.worlds.props import PROPS
from tutee_core.worlds.scene import PAINTS, Scene, SceneObject

COLOURS = [colour for colour in PAINTS if colour != "gray"]
SMALL = ("block", "ball", "can", "bottle", "mug")
SPACING = 0.015
"""The least gap between two objects."""
BASE = 0.12
"""The radius that is kept free for the robot."""

WORDINGS = {
    "held": ("pick up the {0}", "grab the {0}", "please lift the {0}"),
    "inside": ("put the {0} {in} the {1}", "move the {0} to the {1}", "place the {0} {in} the {1}"),
    "all_inside": ("put all the {kind}s {in} the {1}", "move every {kind} to the {1}"),
    "stacked": ("stack the {0} on the {1}", "put the {0} on top of the {1}"),
    "near": ("put the {0} next to the {1}", "place the {0} beside the {1}"),
    "left_of": ("put the {0} to the left of the {1}",),
    "right_of": ("put the {0} to the right of the {1}",),
}


@dataclass(frozen=True)
class Area:
    """Where objects stand, and how many."""

    x: tuple[float, float]
    y: tuple[float, float]
    most: int
    ring: tuple[float, float] = (0, math.inf)
    """The distances from the base between which their centres lie."""

    def holds(self, at: tuple[float, float], radius: float) -> bool:
        return max(self.ring[0], BASE + radius) <= math.hypot(*at) <= self.ring[1]


TABLE = Area((0.35, 0.65), (-0.3, 0.3), 8)
DESK = Area((0.12, 0.3), (-0.2, 0.2), 5, (0.18, 0.3))
"""For an arm that reaches about 35 cm. The objects are the same."""


@dataclass(frozen=True)
class Trial:
    scene: Scene
    command: str
    relation: str
    themes: tuple[SceneObject, ...]
    reference: SceneObject | None


def name(item: SceneObject) -> str:
    return f"{item.color} {item.kind}" if item.kind in PROPS else item.kind


def random_scene(rng: random.Random, area: Area = TABLE) -> Scene:
    """Three or more objects of any kind, colour and pose."""
    count = rng.randint(3, area.most)
    while True:
        objects: list[SceneObject] = []
        for kind in rng.choices([*PROPS, "block"], k=count):
            for _ in range(50):
                at = rng.uniform(*area.x), rng.uniform(*area.y)
                room = (math.dist(at, other.at) - PROPS[other.kind].radius for other in objects)
                radius = PROPS[kind].radius
                if area.holds(at, radius) and min(room, default=1) > radius + SPACING:
                    colour, yaw = rng.choice(COLOURS), rng.uniform(0, 360)
                    objects.append(
                        SceneObject(
                            name=f"{kind}{len(objects)}", kind=kind, color=colour, at=at, yaw=yaw
                        )
                    )
                    break
        if len(objects) == count and any(item.kind in SMALL for item in objects):
            return Scene(objects=tuple(objects))


def random_trial(seed: int, area: Area = TABLE) -> Trial:
    rng = random.Random(seed)
    scene = random_scene(rng, area)
    return worded_trial(rng, scene, _options(scene))


def worded_trial(rng: random.Random, scene: Scene, options: dict[str, Options]) -> Trial:
    """One of the options, in one of its wordings."""
    relation = rng.choice([kind for kind in ("inside", *WORDINGS) if options[kind]])
    themes, reference = rng.choice(options[relation])
    words = {"kind": themes[0].kind, "in": "in" if reference and reference.kind == "bowl" else "on"}
    command = rng.choice(WORDINGS[relation]).format(
        name(themes[0]), reference and name(reference), **words
    )
    return Trial(scene, command, relation.removeprefix("all_"), themes, reference)


Options = list[tuple[tuple[SceneObject, ...], SceneObject | None]]


def _options(scene: Scene) -> dict[str, Options]:
    small = [item for item in scene.objects if item.kind in SMALL]
    wide = [item for item in scene.objects if item.kind not in SMALL]
    pairs = [(a, b) for a in small for b in small if name(a) != name(b)]
    groups = [
        tuple(item for item in small if item.kind == kind) for kind in ("block", "ball", "can")
    ]
    apart: Options = [((a,), b) for a, b in pairs if math.dist(a.at, b.at) > 0.21]
    return {
        "held": [((item,), None) for item in small],
        "inside": [((item,), vessel) for item in small for vessel in wide],
        "all_inside": [(group, vessel) for group in groups if len(group) == 2 for vessel in wide],
        "stacked": [((a,), b) for a, b in pairs if a.kind == b.kind == "block"],
        "near": apart,
        "left_of": apart,
        "right_of": apart,
    }
