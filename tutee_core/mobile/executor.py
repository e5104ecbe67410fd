"""The executor node's logic for an arm on a base."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tutee_core import geometry
from tutee_core.clock import Clock, Interrupt
from tutee_core.control.executor import ArmGuard, Observe
from tutee_core.control.guard import BELIEF_DELAY
from tutee_core.control.manipulation import Job, find
from tutee_core.control.robot import Controllers, Robot
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    TABLE,
    Belief,
    Code,
    ExecuteGoal,
    Literal,
    Words,
    fact,
)
from tutee_core.mobile import amounts, parking
from tutee_core.mobile.driving import Driver, Wheels
from tutee_core.mobile.floor import Floor
from tutee_core.mobile.hands import Hands, holder
from tutee_core.mobile.navigation import Trip
from tutee_core.mobile.sensing import BaseFeed
from tutee_core.motion.joints import JointFeed
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.routes import BuiltinRouter, Router
from tutee_core.perception.frames import Frames
from tutee_core.planning.domain import load_domain
from tutee_core.robots.base import Base
from tutee_core.settings import ExecutorSettings


class MobileExecutor(ArmGuard):
    """Feed `joints`, `wheels` and `map` from any thread."""

    _hands: Hands

    def __init__(
        self,
        kinematics: Kinematics,
        base: Base,
        settings: ExecutorSettings,
        memory: Memory,
        controllers: Controllers,
        wheels: Wheels,
        observe: Observe,
        clock: Clock,
        router: Router | None = None,
    ) -> None:
        super().__init__(load_domain(settings.domain), settings, memory, clock, Belief())
        self._profile, self._base, self._observe = kinematics.profile, base, observe
        self.joints = JointFeed(self._profile, clock, kinematics.endless)
        self.wheels, self._floor = BaseFeed(base, clock, Frames()), Floor(stamp=-math.inf)
        self._driver = Driver(base, settings.speed, wheels, self.wheels, self.interlock, clock)
        robot = Robot(kinematics, controllers, self.joints, self.interlock, clock)
        router = router or BuiltinRouter(kinematics)
        self._hands = Hands(kinematics, robot, router, settings.speed, base, self.wheels)

    def map(self, floor: Floor) -> None:
        self._floor = floor

    def _do(
        self, goal: ExecuteGoal, belief: Belief, interrupt: Interrupt, starting: Callable[[], None]
    ) -> None:
        def sight(afresh: bool) -> tuple[Belief, Floor]:
            seen = self._observe(Words(), interrupt) if afresh else belief
            if not self._clock.wait(lambda: self._floor.stamp > seen.stamp - 1e-3, BELIEF_DELAY):
                raise failure(Code.STALE, "I have no recent map of the floor")
            return seen, self._floor

        self._driver.require_ready(interrupt)
        keeping_out = self._keeping_out(goal.step, belief, interrupt)
        trip = Trip(self._base, self._driver, self.wheels, sight, keeping_out)
        motion = self._motion(goal.step, trip, keeping_out)
        starting()
        self._hands.fold(Job(belief, trip.look, interrupt, lambda: None))
        motion()
        arrived = {"enter": "in_room", "approach": "at"}.get(goal.step.name)
        if arrived and Literal(arrived, goal.step.args) not in trip.belief.facts:
            raise failure(Code.WORLD_CHANGED, "I did not end up where I meant to")

    def _motion(self, step: Literal, trip: Trip, interrupt: Interrupt) -> Callable[[], None]:
        """Whatever is wrong with the step itself is raised before anything moves."""
        match step.name, step.args:
            case "enter", (room,):
                return lambda: trip.enter(room)
            case "survey", _:
                return trip.survey
            case "approach", (place,):
                return lambda: trip.approach(place)
            case "turn", (side, amount):
                angle = amounts.radians(amount) * (1 if side == "left" else -1)
                return lambda: self._driver.turn(angle, interrupt)
            case "advance" | "retreat", (amount,):
                distance = amounts.metres(amount) * (1 if step.name == "advance" else -1)
                return lambda: self._move(distance, interrupt)
            case "face", (thing,):
                at = geometry.polygon(find(trip.belief, thing).shape.outline).mean(axis=0)
                return lambda: self._driver.turn(self.wheels.pose().bearing(at), interrupt)
            case "scan", _:
                return lambda: None  # It is near, and every action ends with a look.
            case "pick" | "place" | "give", _:
                return lambda: self._handle(step, trip, interrupt)
        raise refusal(Code.INVALID, f"this robot cannot do {step}")

    def _move(self, distance: float, interrupt: Interrupt) -> None:
        start = self.wheels.pose()
        try:
            self._driver.move(distance, interrupt)
        except RequestError as error:
            if error.outcome.code != Code.BLOCKED:
                raise
            gone = amounts.distance(round(math.dist(start.at, self.wheels.pose().at), 1))
            raise failure(
                Code.BLOCKED, f"{error.outcome.reason}, so I stopped after {gone}"
            ) from None

    def _handle(self, step: Literal, trip: Trip, interrupt: Interrupt) -> None:
        """Park so that the arm reaches, and then work as at a table."""
        target = step.args[-1]
        surface = holder(target, trip.belief)
        if step.name == "give" and not find(trip.belief, surface).shape.level:
            trip.join(surface, sides=3)
            if not find(trip.belief, surface).shape.level:
                raise failure(Code.NO_ROOM, "I see nothing to put it on; hold out a tray or a book")
        if target != surface:
            self._reach(target, surface, trip)
        if step.name != "pick":
            step = fact("place", step.args[0], TABLE if target == surface else target)
        self._hands.run_at(surface, step, Job(trip.belief, trip.look, interrupt, lambda: None))

    def _reach(self, item: str, surface: str, trip: Trip) -> None:
        thing = find(trip.belief, item)
        aim = geometry.centre(thing.shape)
        if not thing.visible or not parking.reaches(
            self.wheels.pose(), aim, self._base, self._profile.placing
        ):
            trip.park(surface, aim, exactly=True)
        if holder(item, trip.belief) != surface:
            raise failure(Code.WORLD_CHANGED, f"the {thing.name} is not where it was")

    def _keeping_out(self, step: Literal, belief: Belief, interrupt: Interrupt) -> Interrupt:
        """A straight move, or Nav2, may lead into a room that a rule forbids."""
        barred: list[tuple[np.ndarray, RequestError]] = []
        for room in (one.args[0] for one in belief.facts if one.name == "room"):
            if room not in step.args and fact("in_room", room) not in belief.facts:
                try:
                    self._warden.admit(fact("enter", room), belief)
                except RequestError as error:
                    barred.append((geometry.polygon(find(belief, room).shape.outline), error))

        def check() -> None:
            interrupt()
            odometry = self.wheels.odometry
            for outline, error in barred if abs(odometry.speed) > 0.02 else ():
                ahead = math.copysign(self._base.radius, odometry.speed)
                if geometry.depth_inside(self.wheels.pose().outward((ahead, 0)), outline) > 0:
                    raise RequestError(replace(error.outcome, code=Code.VETOED))

        return check
