"""Seeded scenes, each with a command that is plainly ambiguous or plainly clear."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from tutee_core.bench import descriptions
from tutee_core.bench.descriptions import APART, BESIDE, Objects, gap
from tutee_core.bench.trials import COLOURS, SMALL, SPACING, name
from tutee_core.worlds.props import PROPS
from tutee_core.worlds.scene import Scene, SceneObject

AMBIGUOUS = ("twins", "colours", "mixed", "twins among others", "one colour", "both beside")
CLEAR = ("kind", "colour", "side", "ordinal", "distance", "tallest", "neighbour", "any")

WIDE = ("bowl", "plate", "tray")
OTHER_NAMES = {"block": "cube", "mug": "cup"}
COMMANDS = {
    "pick": (
        "pick up {0}",
        "grab {0}",
        "could you pick up {0}?",
        "take {0}, please",
        "lift {0}",
        "I'd like you to pick up {0}",
        "go ahead and grab {0}",
        "please get {0}",
    ),
    "into": (
        "put {0} {on} {1}",
        "place {0} {on} {1}, please",
        "can you move {0} {on}to {1}?",
        "drop {0} {on} {1}",
        "pick up {0} and put it {on} {1}",
        "take {0} and set it {on} {1}",
        "I want {0} {on} {1}",
        "{0} goes {on} {1}",
    ),
    "beside": (
        "put {0} next to {1}",
        "would you place {0} beside {1}?",
        "grab {0} and put it next to {1}",
        "set {0} down next to {1}",
    ),
}

Paint = tuple[str, str]
"""A colour and a kind."""


@dataclass(frozen=True)
class Case:
    family: str
    scene: Scene
    task: str
    wording: str
    phrase: str
    """What the user calls the object that they mean."""
    meant: SceneObject
    fitting: tuple[SceneObject, ...]
    """All that the phrase fits."""
    other: SceneObject | None
    """The command's second object, which is the only one of its kind."""
    is_destination: bool

    @property
    def ambiguous(self) -> bool:
        return self.family in AMBIGUOUS

    @property
    def acceptable(self) -> tuple[SceneObject, ...]:
        return self.fitting if self.family == "any" else (self.meant,)

    @property
    def parts(self) -> tuple[str, ...]:
        """What to move, and where to, in the user's words."""
        parts = (self.phrase, f"the {name(self.other)}") if self.other else (self.phrase,)
        return parts[::-1] if self.is_destination else parts

    @property
    def preposition(self) -> str:
        place = self.meant if self.is_destination else self.other
        inside = "in" if place and place.kind == "bowl" else "on"
        return "next to" if self.task == "beside" else inside

    @property
    def command(self) -> str:
        return self.wording.format(*self.parts, on=self.preposition)

    @property
    def anchors(self) -> list[SceneObject]:
        kinds = [item.kind for item in self.scene.objects]
        alone = (item for item in self.scene.objects if kinds.count(item.kind) == 1)
        return [item for item in alone if item not in self.fitting]


def ways_to_tell(meant: SceneObject, among: Objects, anchors: Objects) -> dict[str, list[str]]:
    """Phrases with `{}` for the noun, by how they tell it from the rest."""
    rivals = [item for item in among if item != meant]
    ways = {
        "colour": descriptions.by_colour(meant, rivals),
        "side": descriptions.by_side(meant, rivals),
        "ordinal": descriptions.by_ordinal(meant, rivals),
        "distance": descriptions.by_distance(meant, rivals),
        "neighbour": descriptions.by_neighbour(meant, rivals, anchors),
        "kind": [f"the {meant.kind}"] * all(rival.kind != meant.kind for rival in rivals),
    }
    return {way: phrases for way, phrases in ways.items() if phrases}


def random_case(seed: int) -> Case:
    """Odd seeds are ambiguous. The object meant can always be pointed out in words."""
    rng = random.Random(seed)
    family = rng.choice(AMBIGUOUS if seed % 2 else CLEAR)
    while True:
        task = "pick" if family == "tallest" else rng.choice(("pick", "into", "into", "beside"))
        is_destination = task != "pick" and rng.random() < 0.5
        wide = is_destination and task == "into"
        size = rng.randint(2, 3 if wide else 5)
        for _ in range(200):  # Keeping the size, or the small groups that fit easily would win.
            if case := _attempt(rng, family, task, is_destination, size):
                return case


def _attempt(
    rng: random.Random, family: str, task: str, is_destination: bool, size: int
) -> Case | None:
    wide = is_destination and task == "into"
    paints, size = _paints(rng, family, WIDE if wide else SMALL, size)
    spare = [kind for kind in PROPS if all(kind != taken for _, taken in paints)]
    rng.shuffle(spare)
    seconds = [k for k in spare if (k in WIDE) == (task == "into" and not is_destination)]
    if task != "pick" and not seconds:
        return None
    kinds = seconds[: task != "pick"]
    least = family in ("kind", "tallest", "neighbour", "both beside")
    kinds += [kind for kind in spare if kind not in kinds][: rng.randint(least, 2)]
    if not (objects := _scatter(rng, paints + [(rng.choice(COLOURS), kind) for kind in kinds])):
        return None
    group, other = objects[:size], objects[len(paints)] if task != "pick" else None
    if task == "beside" and other and any(gap(item, other) < APART for item in group):
        return None  # That one is there already, which would be a hint.
    rest = [item for item in objects[len(paints) :] if item != other]
    phrases = _phrases(rng, family, group, rest, objects)
    if task == "beside" and family in ("neighbour", "both beside"):
        phrases = [phrase for phrase in phrases if "that's" in phrase]  # Or it parses two ways.
    if not phrases:
        return None
    meant, wording = group[0], rng.choice(COMMANDS[task])
    noun = OTHER_NAMES.get(meant.kind, meant.kind) if rng.random() < 0.25 else meant.kind
    phrase = rng.choice(phrases).format(noun)
    fitting = tuple(group) if family in (*AMBIGUOUS, "any") else (meant,)
    scene = Scene(objects=tuple(objects))
    case = Case(family, scene, task, wording, phrase, meant, fitting, other, is_destination)
    return case if not case.ambiguous or ways_to_tell(meant, group, case.anchors) else None


def _paints(
    rng: random.Random, family: str, kinds: Sequence[str], size: int
) -> tuple[list[Paint], int]:
    """The look-alikes, and how many of the first of them the user's words have to choose among."""
    kind, colours = rng.choice(kinds), rng.sample(COLOURS, size)
    twins, varied = [(colours[0], kind)] * size, [(colour, kind) for colour in colours]
    match family:
        case "kind" | "tallest":
            return twins[:1], 1
        case "twins":
            return twins, size
        case "colours" | "colour":
            return varied, size
        case "twins among others":
            return [*twins, varied[1]], size
        case "one colour":
            paints = [(colours[0], kind) for kind in rng.sample(kinds, min(size, 3))]
            return paints, len(paints)
        case "both beside":
            return rng.choice((twins, varied))[:3], 2
        case "mixed":
            paints = [*twins[:2], *rng.choices(varied[1:], k=max(size - 2, 1))]
            return rng.sample(paints, len(paints)), len(paints)
    return rng.choice((twins, varied)), size


def _phrases(
    rng: random.Random, family: str, group: Objects, rest: Objects, everything: Objects
) -> list[str]:
    """What the user may call the first of the group. Empty if the scene is not of that family."""
    meant, outsiders = group[0], [item for item in everything if item not in group]
    match family:
        case "kind" | "colours" | "mixed":
            return ["the {}", "the {}", "that {}"]
        case "twins":
            return ["the {}", f"the {meant.color} {{}}"]
        case "twins among others":
            return [f"the {meant.color} {{}}"]
        case "one colour":
            alone = all(item.color != meant.color for item in outsiders)
            return [f"the {meant.color} {noun}" for noun in ("thing", "object") if alone]
        case "both beside":
            return [
                f"the {{}} {that}{rng.choice(('next to', 'beside', 'near'))} the {anchor.kind}"
                for anchor in rest
                if all(gap(item, anchor) <= BESIDE for item in group)
                and abs(gap(group[0], anchor) - gap(group[1], anchor)) < 0.015
                and all(gap(item, anchor) >= APART for item in outsiders if item.kind == meant.kind)
                for that in ("", "that's ")
            ]
        case "tallest":
            lead = PROPS[meant.kind].height - max(PROPS[item.kind].height for item in outsiders)
            return ["the tallest thing", "the tallest object on the table"] * (lead > 0.02)
        case "any":
            return ["a {}", "any {}", "one of the {}s", "any of the {}s"]
    return ways_to_tell(meant, group, rest).get(family, [])


def _scatter(rng: random.Random, paints: Sequence[Paint]) -> list[SceneObject]:
    """Empty if they did not all find room."""
    objects: list[SceneObject] = []
    for number, (colour, kind) in enumerate(paints):
        spots = ((rng.uniform(0.35, 0.65), rng.uniform(-0.3, 0.3)) for _ in range(30))
        room = PROPS[kind].radius + SPACING
        free = (
            at
            for at in spots
            if all(math.dist(at, item.at) > room + PROPS[item.kind].radius for item in objects)
        )
        if (at := next(free, None)) is None:
            return []
        yaw = rng.uniform(0, 360)
        objects.append(SceneObject(name=f"{kind}{number}", kind=kind, color=colour, at=at, yaw=yaw))
    return objects
