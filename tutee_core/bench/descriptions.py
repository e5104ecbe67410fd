"""The ways in which a person can point out one object of several, where anyone would agree.

Each is a noun phrase with `{}` for the noun. Sides are the robot's. The wordings are model-written.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

from tutee_core.bench.trials import name
from tutee_core.worlds.props import PROPS
from tutee_core.worlds.scene import SceneObject

Objects = Sequence[SceneObject]

PLAINLY = 0.04
"""By how many metres an object must be further left, or nearer, for people to see that it is."""
BESIDE, APART = 0.05, 0.14
"""Gaps at which two objects are plainly next to each other, and plainly not."""

_SIDES = {"left": 1, "right": -1}
_AT_A_SIDE = (
    "the SIDE {}",
    "the {} on the SIDE",
    "the SIDEmost {}",
    "the {} on your SIDE",
    "the {} furthest to the SIDE",
    "the SIDE-hand {}",
)
_NEAREST = ("the nearest {}", "the closest {}", "the {} closest to you", "the {} nearest you")
_FURTHEST = ("the furthest {}", "the farthest {}", "the {} furthest from you", "the {} at the back")


def gap(first: SceneObject, second: SceneObject) -> float:
    return math.dist(first.at, second.at) - PROPS[first.kind].radius - PROPS[second.kind].radius


def by_colour(meant: SceneObject, rivals: Objects) -> list[str]:
    return [f"the {meant.color} {{}}"] * all(rival.color != meant.color for rival in rivals)


def by_side(meant: SceneObject, rivals: Objects) -> list[str]:
    """The one at an end of the row. "On your left" must also be on that half of the table."""
    return [
        phrase.replace("SIDE", side)
        for side, sign in _SIDES.items()
        if all(sign * (meant.at[1] - rival.at[1]) >= PLAINLY for rival in rivals)
        for phrase in _AT_A_SIDE
        if sign * meant.at[1] > 0 or "your" not in phrase
    ]


def by_distance(meant: SceneObject, rivals: Objects) -> list[str]:
    """Only where the distance from the robot and that from its edge of the table agree."""
    measures: list[Callable[[SceneObject], float]] = [
        lambda item: item.at[0],
        lambda item: math.hypot(*item.at),
    ]
    leads = [measure(rival) - measure(meant) for rival in rivals for measure in measures]
    return [*_NEAREST * (min(leads) >= PLAINLY), *_FURTHEST * (max(leads) <= -PLAINLY)]


def by_ordinal(meant: SceneObject, rivals: Objects) -> list[str]:
    if len(rivals) < 2 or any(abs(rival.at[1] - meant.at[1]) < PLAINLY for rival in rivals):
        return []
    phrases = []
    for side, sign in _SIDES.items():
        if (before := sum(sign * rival.at[1] > sign * meant.at[1] for rival in rivals)) < len(
            rivals
        ):
            place = ("first", "second", "third", "fourth")[before]
            phrases.append(f"the {place} {{}} from the {side}")
    row = [meant, *rivals]
    depth, breadth = (
        max(axis) - min(axis) for axis in zip(*(item.at for item in row), strict=True)
    )
    if (
        2 * sum(rival.at[1] > meant.at[1] for rival in rivals) == len(rivals)
        and breadth > 2 * depth
    ):
        phrases += ["the middle {}", "the {} in the middle"]
    return phrases


def by_neighbour(meant: SceneObject, rivals: Objects, anchors: Objects) -> list[str]:
    """Each anchor is the only one of its kind."""
    return [
        f"the {{}} {that}{relation} the {called}"
        for anchor in anchors
        for relation in _relations(meant, rivals, anchor)
        for called in (anchor.kind, name(anchor))
        for that in ("", "that's ")
    ]


def _relations(meant: SceneObject, rivals: Objects, anchor: SceneObject) -> list[str]:
    relations = []
    if gap(meant, anchor) <= BESIDE and all(gap(rival, anchor) >= APART for rival in rivals):
        relations += ["next to", "beside", "by", "near"]
    away = partial(math.dist, anchor.at)
    if all(away(rival.at) - away(meant.at) >= 2 * PLAINLY for rival in rivals):
        relations.append("closest to")
    ahead, across = meant.at[0] - anchor.at[0], meant.at[1] - anchor.at[1]
    for side, sign in _SIDES.items():
        if sign * across > 1.5 * abs(ahead) and all(
            sign * (anchor.at[1] - rival.at[1]) >= PLAINLY for rival in rivals
        ):
            relations.append(f"to the {side} of")
    return relations
