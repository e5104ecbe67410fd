"""Where a carried object could be put down: in, on or beside something, or on the free table."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.messages import Belief, Shape, Thing
from tutee_core.motion.collision import corners
from tutee_core.motion.grasps import Spot, turn_from_rest
from tutee_core.robots.profile import Box

DROP = 0.003
"""How far above its support an object is let go."""
ELBOW_ROOM, STRAY = 0.1, 0.05
MAX_PLACES = 60
LONG, UNSEEN_ENDS = 1.6, 0.016
"""What is this many times as long as wide gets this much room, as its thin ends show badly."""


@dataclass(frozen=True)
class Hold:
    """An object in the hand: its shape as it stood, and the grasp that took it."""

    id: str
    shape: Shape
    grasp: Spot

    @property
    def below(self) -> float:
        """How far it hangs under the tool point."""
        return float(self.grasp.position[2] - self.shape.bottom)

    @property
    def radius(self) -> float:
        return geometry.width(self.shape) / 2

    @property
    def foot(self) -> Array:
        """The middle of its underside, in the tool's frame."""
        return self._in_hand(np.r_[geometry.centre(self.shape), self.shape.bottom])

    def load(self) -> Array:
        """Its corners in the tool's frame."""
        return self._in_hand(corners(self.shape))

    def _in_hand(self, points: Array) -> Array:
        return np.asarray((points - self.grasp.position) @ self.grasp.pose[:3, :3])

    def centre_at(self, position: Array, yaw: float) -> Array:
        """Where its centre is when the tool is there."""
        x, y = geometry.centre(self.shape) - self.grasp.position[:2]
        turn = yaw - self.grasp.yaw
        return position[:2] + x * geometry.heading(turn) + y * geometry.heading(turn + math.pi / 2)


class Placements:
    """Candidates come best first. They are clear in plan view; the hand's room is checked later."""

    def __init__(self, hold: Hold, belief: Belief, area: Box, gap: float) -> None:
        self._hold, self._belief, self._area, self._gap = hold, belief, area, gap
        self._others = [thing for thing in belief.things if thing.id != hold.id]
        self._half = geometry.box(geometry.footing(hold.shape))[1][0] / 2

    def on_table(self, near: Sequence[float] = (), crowded: Thing | None = None) -> Iterator[Spot]:
        """As close to `near` as it fits; or else clear of everything, and near where it was.

        It keeps further from a `crowded` thing, around which room is being made.
        """
        points = _grid(self._area.low, self._area.high, 0.02)
        if near:  # A thing may have stood a little outside the area.
            aim = np.clip(
                near, np.subtract(self._area.low[:2], STRAY), np.add(self._area.high[:2], STRAY)
            )
            points = np.vstack([aim + _grid((-0.012, -0.012), (0.012, 0.012), 0.012), points])
            points = points[_clearance(points, self._others) > self._half + 0.002]
            return self._spots(
                points, np.linalg.norm(points - aim, axis=1), self._belief.table, 0.0
            )
        room = _clearance(points, self._others) - geometry.radius(self._hold.shape)
        far = np.linalg.norm(points - geometry.centre(self._hold.shape), axis=1)
        cost = far - 8 * np.minimum(room, ELBOW_ROOM)
        # The area's far corners are the emptiest, and at the limit of the arm's reach.
        reach = np.linalg.norm(points, axis=1)
        cost += 8 * np.maximum(reach - 0.88 * reach.max(), 0)
        if crowded and crowded.id != self._hold.id:
            cost -= 4 * np.minimum(_clearance(points, [crowded]), 2.5 * ELBOW_ROOM)
        return self._spots(points[room > 0.004], cost[room > 0.004], self._belief.table, 0.0)

    def on(self, support: Thing) -> Iterator[Spot]:
        shape, middle = support.shape, geometry.centre(support.shape)
        if not geometry.roomy(shape):
            return self._spots(middle[None], np.zeros(1), geometry.surface(shape), _angle(shape))
        points, room = self._free_on(support)
        # Off centre, which leaves room for the next thing, but clear of a plate's broad rim.
        spare = geometry.box(geometry.footing(shape))[1][0] / 2 - geometry.radius(self._hold.shape)
        share = 0.8 if geometry.boxy(shape) or geometry.preposition(shape) == "in" else 0.6
        off_ring = np.abs(np.linalg.norm(points - middle, axis=1) - share * max(spare, 0))
        cost = off_ring - 2 * np.minimum(room, 0.04)
        spots = self._spots(points, cost, geometry.surface(shape), _angle(shape))
        inside = [t for t in self._others if self._belief.support(t.id) == support.id]
        gives_way = bool(inside) and all(_rolls(thing.shape) for thing in inside)
        if geometry.preposition(shape) == "on" or not (gives_way or _rolls(self._hold.shape)):
            return spots
        # A ball finds its own place in a crowded bowl, so it may be let go from above the rest,
        # and so may anything from above balls.
        points = middle + _grid((-0.024, -0.024), (0.024, 0.024), 0.012)
        crowding = -_clearance(points, self._contents(support))
        heights = (shape.floor + rise for rise in (0.02, 0.04, 0.06))
        return chain(spots, *(self._spots(points, crowding, z, 0.0) for z in heights))

    def beside(self, anchor: Thing, side: str, support: Thing | None) -> Iterator[Spot]:
        """On `support`, or on the table. `side` is one of `geometry.SIDES`, or "any"."""
        if support:
            points, room = self._free_on(support)
        elif geometry.length(self._hold.shape) > LONG * geometry.width(self._hold.shape):
            return self._lengthwise_beside(anchor, side)
        else:
            points = _grid(self._area.low, self._area.high, 0.008)
            room = _clearance(points, self._others) - self._reach
        cost = self._beside_cost(points, anchor, side) - np.minimum(room, 0.02) / 2
        fits = np.isfinite(cost) & (room > 0.002)
        height = geometry.surface(support.shape) if support else self._belief.table
        return self._spots(points[fits], cost[fits], height, _angle(anchor.shape))

    def in_the_way(self, anchor: Thing, side: str) -> list[str]:
        """What takes up the place beside the anchor that is easiest to clear."""
        points = _grid(self._area.low, self._area.high, 0.008)
        points = points[np.isfinite(self._beside_cost(points, anchor, side))]
        others = [thing for thing in self._others if thing is not anchor]
        if not len(points) or not others:
            return []
        taken = np.array([_clearance(points, [thing]) < self._reach + 0.012 for thing in others])
        sizes = np.array([geometry.width(thing.shape) for thing in others])
        return [others[i].id for i in np.flatnonzero(taken[:, (sizes**2 @ taken).argmin()])]

    def _lengthwise_beside(self, anchor: Thing, side: str) -> Iterator[Spot]:
        """Something long needs other room for each way that it is turned."""
        hold, found = self._hold, list[tuple[float, Spot]]()
        points = _grid(self._area.low, self._area.high, 0.008)
        points = points[
            _clearance(points, [anchor]) < geometry.radius(hold.shape) + geometry.BESIDE
        ]
        outline = geometry.polygon(hold.shape.outline) - geometry.centre(hold.shape)
        for turn in np.arange(0, math.tau, math.pi / 8):
            turned = outline @ np.array(
                [geometry.heading(turn), geometry.heading(turn + math.pi / 2)]
            )
            gaps = {thing.id: _gaps(points, turned, thing) for thing in self._others}
            room, yaw = np.min(list(gaps.values()), axis=0), hold.grasp.yaw + turn
            cost = self._beside_cost(points, anchor, side, gaps[anchor.id]) - np.minimum(room, 0.02)
            cost[room < UNSEEN_ENDS] = np.inf
            for index in np.argsort(cost)[: min(np.isfinite(cost).sum(), MAX_PLACES)]:
                tool = points[index] - hold.centre_at(np.zeros(2), yaw)
                if abs(turn_from_rest(tool, yaw)) <= 1.7:
                    height = self._belief.table + hold.below + DROP
                    found.append((cost[index], Spot(np.r_[tool, height], yaw, self._gap)))
        return (spot for _, spot in sorted(found, key=lambda pair: pair[0]))

    @property
    def _reach(self) -> float:
        return self._hold.radius

    def _beside_cost(
        self, points: Array, anchor: Thing, side: str, gap: Array | None = None
    ) -> Array:
        offset = points - geometry.centre(anchor.shape)
        gap = _clearance(points, [anchor]) - self._reach if gap is None else gap
        cost = np.abs(gap - 0.022) + np.linalg.norm(offset, axis=1) / 2
        fits = (gap > 0.012) & (gap < geometry.BESIDE - 0.008)
        if side in geometry.SIDES:
            x, y = geometry.SIDES[side]
            astray = np.abs(offset @ (-y, x))
            cost, fits = cost + astray, fits & (astray < 0.7 * offset @ (x, y))
        return np.where(fits, cost, np.inf)

    def _free_on(self, support: Thing) -> tuple[Array, Array]:
        """Points of a wide support where the object fits, and the room around it at each."""
        floor, middle = geometry.footing(support.shape), geometry.centre(support.shape)
        points = middle + _grid((-0.096, -0.096), (0.096, 0.096), 0.006)
        points = points[geometry.distances(points, geometry.inset(floor, self._half)) == 0]
        room = _clearance(points, self._contents(support)) - self._half
        return points[room > 0.002], room[room > 0.002]

    def _contents(self, support: Thing) -> list[Thing]:
        """All that rises above its floor."""
        level = support.shape.floor + 0.015
        return [t for t in self._others if t is not support and t.shape.top > level]

    def _spots(self, points: Array, cost: Array, height: float, angle: float) -> Iterator[Spot]:
        """Squared up with `angle` where there is room for that."""
        hold = self._hold
        square = hold.grasp.yaw + angle - _angle(hold.shape)
        for point in islice(points[np.argsort(cost, kind="stable")], MAX_PLACES):
            for skew in (0, math.pi / 4, math.pi / 8, -math.pi / 8):
                yaws = [square + skew + quarter * math.pi / 2 for quarter in range(4)]
                for yaw in sorted(yaws, key=lambda yaw: abs(turn_from_rest(point, yaw)))[:2]:
                    tool = point - hold.centre_at(np.zeros(2), yaw)
                    yield Spot(np.r_[tool, height + hold.below + DROP], yaw, self._gap)


def _rolls(shape: Shape) -> bool:
    return not shape.level and shape.top - shape.bottom < 1.3 * geometry.width(shape)


def _angle(shape: Shape) -> float:
    return geometry.box(geometry.polygon(shape.body))[2]


def _grid(low: Sequence[float], high: Sequence[float], step: float) -> Array:
    axes = (np.arange(low[i], high[i] + step / 2, step) for i in (0, 1))
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


def _gaps(points: Array, outline: Array, thing: Thing) -> Array:
    """Between a thing and an outline about each of the points."""
    swept = geometry.polygon(thing.shape.outline)[:, None] - outline
    return geometry.distances(points, geometry.hull(swept.reshape(-1, 2)))


def _clearance(points: Array, things: Iterable[Thing]) -> Array:
    each = [geometry.distances(points, geometry.polygon(thing.shape.outline)) for thing in things]
    return np.min([np.ones(len(points)), *each], axis=0)
