"""From shapes to the facts of the tabletop domain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from tutee_core import geometry
from tutee_core.knowledge import states
from tutee_core.messages import TABLE, Belief, Literal, Shape, Sighting, Thing, fact
from tutee_core.motion.grasps import SHALLOW, grasps
from tutee_core.robots.profile import Profile

FINGERS = 0.04
RESTING = 0.012
"""How far the lowest point seen of an object may be from what it stands on."""


def believe(sighting: Sighting, held: str, version: int, profile: Profile) -> Belief:
    standing = [thing for thing in sighting.things if thing.id != held]
    supports = {thing.id: _support(thing, standing) for thing in standing}
    things = tuple(
        _settled(thing, supports[thing.id], sighting.table) if thing.id in supports else thing
        for thing in sighting.things
    )
    carrying = {under.id for under in supports.values() if under}
    things = tuple(states.by_depth(thing, thing.id in carrying) for thing in things)
    facts = [literal for thing in things for literal in _properties(thing, held, profile)]
    facts += [fact("on", name, under.id if under else TABLE) for name, under in supports.items()]
    facts += [
        fact("fits", a.id, b.id)
        for a, b in permutations(things, 2)
        if _fits(a.shape, b.shape, profile)
    ]
    facts += _neighbours([thing for thing in things if thing.id != held])
    return Belief(
        version, sighting.stamp, things, tuple(facts), sighting.table, held, sighting.scene
    )


def _properties(thing: Thing, held: str, profile: Profile) -> Iterator[Literal]:
    shape = thing.shape
    tests = {
        "thing": True,
        "holding": thing.id == held,
        "graspable": thing.id == held or bool(grasps(shape, profile.gripper)),
        "reachable": profile.workspace.contains(geometry.centre(shape)),
        "hollow": geometry.hollow(shape),
        "roomy": geometry.roomy(shape),
        "level": shape.level,
    }
    yield from (fact(name, thing.id) for name, true in tests.items() if true)
    yield from (fact("is", thing.id, word) for word in (thing.noun, thing.colour))


def _support(thing: Thing, others: Sequence[Thing]) -> Thing | None:
    """The highest object that it could be resting on."""
    shape, middle = thing.shape, geometry.centre(thing.shape)

    def carries(under: Shape) -> bool:
        inside = geometry.depth_inside(middle, geometry.polygon(under.outline))
        if geometry.hollow(under):  # Its rim may hide the foot of what is inside.
            narrower = geometry.width(shape) < geometry.width(under)
            return inside > 0 and narrower and shape.bottom > under.floor - RESTING / 2
        above = shape.top > under.top + RESTING
        if above and inside > 0 and under.bottom + RESTING < shape.bottom:
            return True  # Where they meet, colour may bleed upward, or a steep wall give no depth.
        # It may hide most of its support, but what shows in full has to be under its middle.
        hidden = max(geometry.radius(shape) - geometry.width(under) / 2, RESTING / 2)
        return above and abs(shape.bottom - under.top) < RESTING and inside > -hidden

    below = [other for other in others if other is not thing and carries(other.shape)]
    return max(below, key=lambda other: geometry.surface(other.shape), default=None)


def _settled(thing: Thing, support: Thing | None, table: float) -> Thing:
    """The camera seldom sees an object's very bottom, but it is on its support."""
    bottom = geometry.surface(support.shape) if support else table
    return replace(thing, shape=replace(thing.shape, bottom=bottom))


def _fits(small: Shape, vessel: Shape, profile: Profile) -> bool:
    if not geometry.hollow(vessel):
        return False
    room = geometry.width(vessel) - 3 * geometry.WALL
    if small.top - small.bottom < vessel.top - vessel.floor + SHALLOW + profile.gripper.tip:
        room -= FINGERS  # They have to go in too.
    return geometry.box(geometry.footing(small))[1][1] < room


def _neighbours(things: Sequence[Thing]) -> Iterator[Literal]:
    for a, b in combinations(things, 2):
        offset = geometry.centre(a.shape) - geometry.centre(b.shape)
        reach = geometry.radius(a.shape) + geometry.radius(b.shape) + geometry.BESIDE
        if np.linalg.norm(offset) > reach:
            continue
        outlines = geometry.polygon(a.shape.outline), geometry.polygon(b.shape.outline)
        over = max(
            geometry.depth_inside(geometry.centre(x.shape), o)
            for x, o in zip((b, a), outlines, strict=True)
        )
        if over > 0 or geometry.gap(*outlines) > geometry.BESIDE:
            continue
        for first, second, direction in ((a, b, offset), (b, a, -offset)):
            side = max(geometry.SIDES, key=lambda side: direction @ geometry.SIDES[side])
            yield from (fact("beside", first.id, name, second.id) for name in ("any", side))
