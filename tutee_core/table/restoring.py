"""How a table differs from an earlier look, and the moves that would make it so again."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import product

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.discourse.setting import Focus, Grounded
from tutee_core.messages import TABLE, Belief, Literal, Mark, Thing, fact
from tutee_core.robots.profile import Box

ASTRAY = 0.02
"""Metres from where it was, beyond which a thing has been moved."""
_FINGERS, _MOST_MOVES = 0.03, 2


def restorations(
    wanted: Mapping[str, Belief], look: Callable[[], Belief], area: Box
) -> Iterator[Grounded]:
    """From the bottom up. A thing that stands on another's place is first moved aside."""
    moves, parked = Counter[str](), set[str]()
    while True:
        now = look()
        pairs = ((now.find(one), wanted[one].find(one)) for one in list(wanted))
        astray = {
            thing: then
            for thing, then in pairs
            if thing and then and moves[thing.id] < _MOST_MOVES
            and wanted[thing.id].held != thing.id and _has_moved(thing, now, then, wanted[thing.id])
        }  # fmt: skip
        if not astray:
            break
        order = sorted(astray, key=lambda t: (round(astray[t].shape.bottom, 2), t.id != now.held))
        ids = {thing.id for thing in order}
        ready = [t for t in order if wanted[t.id].support(t.id) not in ids] or order
        squatters = {
            thing: [
                o
                for o in order
                if o is not thing and o.id not in (now.held, *parked) and _overlap(o, astray[thing])
            ]
            for thing in ready
        }
        thing = next((one for one in ready if not squatters[one]), None)
        if thing:
            moves[thing.id] += 1
            then = wanted[thing.id]
            yield _move(
                thing, then.support(thing.id), geometry.centre(astray[thing].shape), now, "back"
            )
        else:
            parked.add((thing := squatters[ready[0]][0]).id)
            yield _move(
                thing, TABLE, _free_spot([*now.things, *astray.values()], area), now, "aside"
            )
    for thing in (t for t in now.things if t.id != now.held and t.id in wanted):
        if wanted[thing.id].held == thing.id:
            goals = ((fact("holding", thing.id),),)
            yield Grounded(
                goals,
                f"pick up the {thing.name} again",
                f"I am holding the {thing.name}",
                Focus((thing.id,)),
            )


def changes(before: Belief, after: Belief) -> dict[str, Literal]:
    found = {}
    for thing in after.things:
        namesakes = [t for t in before.things if t.name == thing.name and not after.find(t.id)]
        then = before.find(thing.id) or (namesakes[0] if namesakes else None)
        if not then or not (support := after.support(thing.id)):
            continue
        beside = [f for f in after.facts if f.name == "beside" and f.args[:2] == (thing.id, "any")]
        if after.name(support) != before.name(before.support(then.id)):
            found[thing.id] = fact("on", thing.id, support)
        elif support == TABLE and beside and _distance(thing, then) > 2 * ASTRAY:
            found[thing.id] = beside[0]
    return found


def _has_moved(thing: Thing, now: Belief, then: Thing, before: Belief) -> bool:
    """Within a bowl, or on top of another thing, any place is as good as its old one."""
    support = before.support(thing.id)
    if not (now.find(support) or support == TABLE):
        support = TABLE
    return now.support(thing.id) != support or (
        support == TABLE and _distance(thing, then) > ASTRAY
    )


def _distance(one: Thing, other: Thing) -> float:
    return math.dist(geometry.centre(one.shape), geometry.centre(other.shape))


def _overlap(one: Thing, other: Thing) -> bool:
    return _distance(one, other) < geometry.radius(one.shape) + geometry.radius(other.shape) + 0.005


def _free_spot(things: list[Thing], area: Box) -> Array:
    axes = (np.arange(area.low[i] + _FINGERS, area.high[i] - _FINGERS, ASTRAY) for i in (0, 1))
    places = [(geometry.centre(t.shape), geometry.radius(t.shape)) for t in things]
    return np.array(
        max(product(*axes), key=lambda at: min(math.dist(at, c) - r for c, r in places))
    )


def _move(thing: Thing, support: str, at: Array, now: Belief, whither: str) -> Grounded:
    support = support if now.find(support) else TABLE
    lift = [(fact("holding", thing.id),)] * (now.support(thing.id) == support)
    return Grounded(
        (*lift, (fact("on", thing.id, support),)),
        f"put the {thing.name} {whither}",
        f"the {thing.name} is back where it was" * (whither == "back"),
        Focus((thing.id,)),
        marks=(Mark(thing.id, tuple(map(float, at))),),
    )
