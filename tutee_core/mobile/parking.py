"""Where the base stands to work at a surface, or to be with a person."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import YOU, Thing
from tutee_core.mobile.routes import Routes
from tutee_core.mobile.sensing import Pose
from tutee_core.mobile.shapes import SPOT, blind_at
from tutee_core.robots.base import Base
from tutee_core.robots.profile import Box

GAP, RUN_UP = 0.09, 0.3
"""From the base to the edge; and how far back from there a route ends."""
AROUND = 0.14
"""How much before an object has to show, for a pick."""
COMPANY = 1.2
"""How far it keeps from a person who holds nothing out."""
STRETCH = 1.25
"""How much of a surface's edge one stop shows."""


def is_parked(pose: Pose, surface: Thing, base: Base) -> bool:
    outline = geometry.polygon(surface.shape.outline)
    probes = ((_standoff(surface, base, depth) + 0.12, 0) for depth in (0, math.inf))
    return any(geometry.depth_inside(pose.outward(probe), outline) > 0 for probe in probes)


def is_beside(pose: Pose, thing: Thing) -> bool:
    """For a spot, or a person with no tray."""
    middle = geometry.polygon(thing.shape.outline).mean(axis=0)
    if thing.id == YOU:
        return math.dist(pose.at, middle) < COMPANY + 0.35 and abs(pose.bearing(middle)) < 0.5
    return thing.id.startswith(SPOT) and math.dist(pose.at, middle) < 0.4


def run_up(berth: Pose) -> Pose:
    return berth.then(Pose(-RUN_UP, 0, 0))


def stretches(surface: Thing) -> list[Array]:
    """The middle of each part of it that takes a stop to see."""
    middle, (_, length), across = geometry.box(geometry.polygon(surface.shape.outline))
    count, along = math.ceil(length / STRETCH), geometry.heading(across + math.pi / 2)
    return [middle + along * length * ((part + 0.5) / count - 0.5) for part in range(count)]


def reaches(pose: Pose, aim: Array, base: Base, area: Box) -> bool:
    """Whether a place is well within the arm's `area`."""
    x, y = pose.inward(aim) - base.arm[:2]
    return bool(0 < x <= area.high[0] - 0.05 and area.low[1] <= y <= area.high[1])


def berth(surface: Thing, aim: Array, routes: Routes, base: Base, exactly: bool) -> Pose | None:
    """Square to an edge, with a place on the surface as near ahead as can be.

    The camera shows the surface from its edge on, or if `exactly`, at least around that place.
    """
    body = geometry.polygon(surface.shape.body).mean(axis=0)

    def cost(pose: Pose) -> float:
        ahead, aside = pose.inward(aim)
        if routes.room[routes.floor.index(pose.at)] < base.radius - 0.01:
            return math.inf
        way = routes.costs[routes.floor.index(run_up(pose).at)]
        if surface.id == YOU:  # It comes from the front if it can, and never from behind.
            beyond = pose.inward(body)[0] - ahead
            way += 0 if beyond > 0.15 else 100 if beyond > -0.15 else math.inf
        return float(0.03 * way + 2 * max(ahead, base.radius + 0.35) + abs(aside))

    best = min(_along_the_edges(surface, aim, base, exactly), key=cost)
    return best if cost(best) < math.inf else None


def company(person: Thing, routes: Routes, tried: Sequence[Pose]) -> Pose | None:
    """A place from which to face them, on a side that has not been `tried`."""
    middle = geometry.polygon(person.shape.body).mean(axis=0)
    headings = np.arange(0, math.tau, math.pi / 12)
    poses = [Pose.of(middle - COMPANY * geometry.heading(yaw), yaw) for yaw in headings]
    costs = {
        pose: cost
        for pose in poses
        if (cost := routes.costs[routes.floor.index(pose.at)]) < math.inf
        and all(math.dist(pose.at, other.at) > COMPANY for other in tried)
    }
    return min(costs, key=costs.__getitem__, default=None)


def _standoff(surface: Thing, base: Base, unseen: float) -> float:
    """From the axis to the edge, if so much of the surface may be under the camera's view."""
    return max(base.radius + GAP, blind_at(surface) - max(unseen, 0))


def _along_the_edges(surface: Thing, aim: Array, base: Base, exactly: bool) -> Iterator[Pose]:
    middle, sides, across = geometry.box(geometry.polygon(surface.shape.outline))
    for quarter in range(4):
        facing = Pose.of(middle, across + quarter * math.pi / 2)
        depth, width = sides[:: -1 if quarter % 2 else 1]
        (ahead, level), end = facing.inward(aim), max(width / 2 - 0.08, 0)
        back = depth / 2 + _standoff(surface, base, exactly * (depth / 2 + ahead - AROUND))
        for shift in np.arange(-0.4, 0.41, 0.1):
            aside = min(max(level + shift, -end), end)
            yield facing.then(Pose(-back, aside, 0))
