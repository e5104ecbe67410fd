"""One action's travels: to a room, round it, and up to what stands there."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Belief, Code, Thing
from tutee_core.mobile import parking
from tutee_core.mobile.driving import Driver
from tutee_core.mobile.floor import SEEN, SWEPT, UNKNOWN, Floor, patches, shrunk
from tutee_core.mobile.routes import Routes
from tutee_core.mobile.sensing import BaseFeed, Pose
from tutee_core.mobile.shapes import rim
from tutee_core.perception.masks import grown
from tutee_core.robots.base import Base

GLANCES, MOST_VANTAGES, MOST_LEGS, MOST_DETOURS = 6, 5, 60, 3
SHORT_OF = 14
"""By how many cells it stops short of floor that the camera has not seen, to look."""
NEAR = 0.12

Aim = Callable[[Routes], Pose | None]
"""Where to go, by what is known now. A heading that is not a number means any."""


class Sight(Protocol):
    def __call__(self, afresh: bool) -> tuple[Belief, Floor]: ...


class Trip:
    def __init__(
        self, base: Base, driver: Driver, feed: BaseFeed, sight: Sight, interrupt: Interrupt
    ) -> None:
        self._base, self._driver, self._feed = base, driver, feed
        self._sight, self._interrupt = sight, interrupt
        self.look(afresh=False)
        self._rooms = {self._room}
        """Those that it may cross."""

    def look(self, afresh: bool = True) -> Belief:
        self.belief, self._floor = self._sight(afresh)
        rooms = {one.args[0] for one in self.belief.facts if one.name == "room"}
        self._others = [thing for thing in self.belief.things if thing.id in rooms]
        self._room = next(one.args[0] for one in self.belief.facts if one.name == "in_room")
        self._driver.expect(self._floor, _edges(self.belief))
        return self.belief

    def enter(self, room: str) -> None:
        self._rooms.add(room)

        def middle(routes: Routes) -> Pose | None:
            place = routes.nearest(np.array(self._thing(room).shape.body), 1.0)
            return None if place is None else Pose.of(place, math.nan)

        self._go(middle, f"the {self._thing(room).name}", slack=0.4)

    def survey(self) -> None:
        """Turn round in the room's middle, and wherever else more of it would show."""
        self._rooms.add(room := self._room)
        if math.dist(self._feed.pose().at, self._thing(room).shape.body) > 1.2:
            self.enter(room)
        stood: list[Array] = []
        for _ in range(MOST_VANTAGES):
            self._turn_round()
            stood.append(self._feed.pose().at)
            if (vantage := self._vantage(room, stood)) is None:
                break
            stood.append(vantage)
            try:
                self._go(lambda routes: _near(routes, stood[-1]), "the rest of the room", slack=0.3)
            except RequestError as error:
                if error.outcome.code != Code.BLOCKED:
                    raise
        if self._room != room and any(one.id == room for one in self._others):
            self.enter(room)

    def approach(self, id_: str) -> None:
        """It stops at each stretch of a long surface, to see all that is there."""
        thing = self._thing(id_)
        if thing.shape.level:
            seen: list[Array] = []
            while left := [
                one
                for one in parking.stretches(self._thing(id_))
                if all(math.dist(one, other) > parking.STRETCH / 3 for other in seen)
            ]:
                self.park(id_, min(left, key=lambda one: math.dist(one, self._feed.pose().at)))
                seen.append(self._aimed)
        elif len(thing.shape.outline) == 2:
            x, y = np.subtract(thing.shape.body, thing.shape.outline)
            spot = Pose.of(np.array(thing.shape.outline), math.atan2(y, x))
            self._go(lambda routes: _near(routes, spot.at, spot.yaw), f"the {thing.name}")
        else:
            self.join(id_, sides=1)

    def join(self, person: str, sides: int) -> None:
        """Face them from up to so many sides, and park at their tray once that shows."""
        tried: list[Pose] = []
        while not self._thing(person).shape.level and len(tried) < sides:
            if tried and not parking.company(self._thing(person), self._routes(), tried):
                return
            self._go(lambda routes: parking.company(self._thing(person), routes, tried), "you")
            tried.append(self._feed.pose())
        if self._thing(person).shape.level:
            self.park(person)

    def park(self, id_: str, aim: Array | None = None, exactly: bool = False) -> None:
        """At a surface, before a place on it. Unless `exactly`, that is the nearest stretch."""

        def berth(routes: Routes) -> Pose | None:
            surface = self._thing(id_)
            middles = parking.stretches(surface)
            self._aimed = middles[0] if aim is None else aim
            if not exactly:
                self._aimed = min(middles, key=lambda one: math.dist(one, self._aimed))
            return parking.berth(surface, self._aimed, routes, self._base, exactly)

        def run_up(routes: Routes) -> Pose | None:
            return (pose := berth(routes)) and parking.run_up(pose)

        name = "you" if (thing := self._thing(id_)).noun == "you" else f"the {thing.name}"
        if exactly and (best := berth(self._routes())) and _is_at(self._feed.pose(), best):
            return
        for _ in range(MOST_DETOURS):  # From nearer, it may turn out to be another shape.
            self._go(run_up, name)
            pose, goal = self._feed.pose(), berth(self._routes())
            if goal and math.dist(pose.at, parking.run_up(goal).at) < parking.RUN_UP:
                self._driver.turn(pose.bearing(goal.at), self._interrupt)
                self._driver.move(math.dist(pose.at, goal.at), self._interrupt)
                self._driver.face(goal.yaw, self._interrupt)
                self.look()
                return
        raise failure(Code.BLOCKED, f"I can find no place to stand at {name}")

    def _go(self, aim: Aim, name: str, slack: float = NEAR) -> None:
        """It ends with a look."""
        detours, blind = 0, list[Array]()
        for _ in range(MOST_LEGS):
            if (goal := aim(routes := self._routes())) is None:
                raise failure(Code.BLOCKED, f"I can find no way to {name}")
            try:
                arrived = math.dist(self._feed.pose().at, goal.at) < slack or self._leg(
                    routes.to(goal.at), goal, blind
                )
            except RequestError as error:
                if error.outcome.code != Code.BLOCKED or (detours := detours + 1) > MOST_DETOURS:
                    raise
                arrived = False
            if arrived and not math.isnan(goal.yaw):
                self._driver.face(goal.yaw, self._interrupt, slack=0.05)
            self.look()
            if arrived:
                return
        raise failure(Code.GAVE_UP, f"I am getting no nearer to {name}")

    def _leg(self, path: Array, goal: Pose, blind: list[Array]) -> bool:
        """As far as it is known to be clear. `blind` has the places that a look did not show."""
        x, y = path[-1] - path[max(len(path) - 10, 0)]
        heading = math.atan2(y, x) if math.isnan(goal.yaw) else goal.yaw
        if self._driver.hand_over(Pose(goal.x, goal.y, heading), self._interrupt):
            return True
        unseen = ~grown(np.asarray(self._floor.cells == SEEN), 1)[self._floor.index(path)]
        for place in blind:
            unseen &= np.linalg.norm(path - place, axis=1) > 0.3
        if not unseen.any():
            self._driver.follow(path, self._interrupt)
            return True
        first = int(unseen.argmax())
        if first > SHORT_OF + 4:
            self._driver.follow(path[: first - SHORT_OF], self._interrupt)
        blind.append(path[first])
        ahead = path[min(first + 4, len(path) - 1)]
        self._driver.turn(self._feed.pose().bearing(ahead), self._interrupt, slack=0.15)
        return False

    def _turn_round(self) -> None:
        start = self._feed.pose().yaw
        for glance in range(1, GLANCES):
            self._driver.face(start + glance * math.tau / GLANCES, self._interrupt, slack=0.1)
            self.look()

    def _vantage(self, room: str, stood: list[Array]) -> Array | None:
        """A place by floor that the camera has not seen, or by the edge of the unknown."""
        floor, routes = self._floor, self._routes()
        inside = floor.within(
            *(geometry.polygon(t.shape.outline) for t in self._others if t.id == room)
        )
        unknown = grown(shrunk(np.asarray(floor.cells == UNKNOWN), 3), 6)
        wanted = (
            unknown | shrunk(np.asarray(floor.cells != SEEN), 2) & (floor.cells == SWEPT)
        ) & inside
        wanted &= np.isfinite(routes.costs) & ~grown(
            floor.within(*(one[None] for one in stood)), 16
        )
        return next((floor.best(routes.room, one) for one in patches(wanted, 0.12)), None)

    def _routes(self) -> Routes:
        others = (t for t in self._others if t.id not in (*self._rooms, self._room))
        barred = shrunk(self._floor.within(*(geometry.polygon(t.shape.outline) for t in others)), 4)
        return Routes(self._floor, self._base.radius, self._feed.pose().at, barred)

    def _thing(self, id_: str) -> Thing:
        present = any(f.args[0] == id_ for f in self.belief.facts if f.name in _PLACED)
        if not present or (thing := self.belief.find(id_)) is None:
            name = "you are" if id_ == "you" else f"the {self.belief.name(id_)} is"
            raise failure(Code.WORLD_CHANGED, f"{name} not where I thought")
        return thing


_PLACED = ("room", "stands", "visits")


def _near(routes: Routes, place: Array, yaw: float = math.nan) -> Pose | None:
    found = routes.nearest(place, 0.3)
    return None if found is None else Pose.of(found, yaw)


def _is_at(pose: Pose, goal: Pose) -> bool:
    ahead, aside = goal.inward(pose.at)
    return bool(abs(ahead) < 0.04 and abs(aside) < 0.2 and math.cos(pose.yaw - goal.yaw) > 0.99)


def _edges(belief: Belief) -> Array:
    """Points round every surface."""
    placed = {one.args[0] for one in belief.facts if one.name in _PLACED}
    tops = (
        geometry.polygon(t.shape.outline) for t in belief.things if t.id in placed and t.shape.level
    )
    return np.vstack([np.empty((0, 2)), *map(rim, tops)])
