"""The arm on a base. To it, the surface that the base is parked at is the table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.control.manipulation import Job, Manipulation
from tutee_core.control.robot import Robot
from tutee_core.errors import RequestError, failure
from tutee_core.messages import TABLE, YOU, Belief, Code, Literal, Thing, fact
from tutee_core.mobile.sensing import BaseFeed
from tutee_core.mobile.shapes import Mount, blind_at, place
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.routes import Router
from tutee_core.robots.base import Base
from tutee_core.robots.profile import Box

BORDER = 0.1
"""How far from a surface's edge things are put."""
POSTS = 0.06
"""To the arm, a wall is a row of posts so far apart."""
_FAR = np.array([(-9.0, 0), (-8, 0), (-8, 1)])
_NOWHERE = place(_FAR, _FAR, top=-9)
"""For what is in the hand, whose shape tells where it once stood."""


def holder(thing: str, belief: Belief) -> str:
    """The furniture or the person that a thing is at, or else the thing itself."""
    under = {one.args[0]: one.args[1] for one in belief.facts if one.name in ("on", "has")}
    while thing in under:
        thing = under.pop(thing)
    return thing


def _post(name: str, outline: Array) -> Thing:
    return Thing(name, name, "", place(outline, outline, top=2.0))


class Hands(Manipulation):
    def __init__(
        self,
        kinematics: Kinematics,
        robot: Robot,
        router: Router,
        speed: float,
        base: Base,
        feed: BaseFeed,
    ) -> None:
        super().__init__(kinematics, robot, router, speed)
        self._base, self._feed, self._top = base, feed, np.zeros((1, 2))
        self._uprights: tuple[Thing, ...] = ()
        self._nearest = 0.0
        """Where the camera's view of the surface begins."""

    def fold(self, job: Job) -> None:
        """The base moves only with the arm at home, and a stop may have left it elsewhere."""
        if np.abs(self._robot.joints.arm() - self._rest).max() > 2 * self._profile.tolerance:
            surface = next((one.args[0] for one in job.belief.facts if one.name == "at"), "")
            self._go(self._rest, replace(job, belief=self._table(surface, job.belief)))

    def run_at(self, surface: str, step: Literal, job: Job) -> None:
        table = self._table(surface, job.belief)
        if surface == YOU:
            job = replace(job, near=tuple(self._top.mean(axis=0)))
        if TABLE in step.args:
            self._placing = self._area()
        try:
            self.run(
                step, replace(job, belief=table, look=lambda: self._table(surface, job.look()))
            )
        except RequestError as error:
            name = "your tray" if surface == YOU else f"the {job.belief.name(surface)}"
            reason = error.outcome.reason.replace("the table", name)
            raise RequestError(replace(error.outcome, reason=reason)) from None

    def _table(self, surface: str, belief: Belief) -> Belief:
        """In the arm's frame."""
        mount, height = Mount(self._base, self._feed.pose()), self._profile.assumed_table
        if (found := belief.find(surface)) and found.shape.level:
            shape = mount.inward(found).shape
            self._top, height = geometry.polygon(shape.outline), shape.top
            self._nearest = blind_at(found) - self._base.arm[0]
        self._uprights = tuple(map(mount.inward, self._tall(belief)))
        there = (t for t in belief.things if t.id != surface == holder(t.id, belief))
        held = (replace(t, shape=_NOWHERE) for t in belief.things if t.id == belief.held)
        things = (*map(mount.inward, there), *held)
        supports = ((t.id, belief.support(t.id)) for t in things if t.id != belief.held)
        facts = (fact("on", id_, TABLE if on in ("", surface) else on) for id_, on in supports)
        return replace(belief, things=things, facts=tuple(facts), table=height)

    def _tall(self, belief: Belief) -> Iterator[Thing]:
        """The person, and as walls whatever the laser finds that is under no surface."""
        pose, beams = self._feed.pose(), self._feed.beams()
        echoes = beams.ends[beams.hit]
        echoes = pose.outward(echoes[np.hypot(*echoes.T) < self._profile.workspace.high[0] + 0.4])
        for thing in belief.things:
            if thing.id == YOU and fact("person", YOU) in belief.facts:
                yield _post(YOU, geometry.polygon(thing.shape.body))
            if fact("fixture", thing.id) in belief.facts and thing.shape.level:
                echoes = echoes[
                    geometry.distances(echoes, geometry.polygon(thing.shape.outline)) > 0.04
                ]
        for index in np.unique(np.floor(echoes / POSTS), axis=0, return_index=True)[1]:
            yield _post("wall", echoes[index] + 0.01 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))

    def _surround(self, belief: Belief) -> None:
        """The arm goes round these, and not over them."""
        super()._surround(belief)
        around = self._collisions.surroundings
        self._collisions.update(replace(around, things=(*around.things, *self._uprights)))

    def _area(self) -> Box:
        """The part of the surface where things may be put."""
        placing, middle = self._profile.placing, self._top.mean(axis=0)
        low = np.minimum(self._top.min(axis=0) + BORDER, middle)
        high = np.maximum(self._top.max(axis=0) - BORDER, middle)
        low[0] = max(low[0], self._nearest + BORDER / 2)
        low, high = np.maximum(low, placing.low[:2]), np.minimum(high, placing.high[:2])
        if (low > high).any():
            raise failure(Code.OUT_OF_REACH, "I cannot reach far enough over it")
        return Box(low=(low[0], low[1], 0), high=(high[0], high[1], 0))
