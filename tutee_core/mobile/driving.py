"""Drives the base. Everything that is sent to it passes through here."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

import numpy as np

from tutee_core.arrays import Array
from tutee_core.clock import Clock, Interrupt, Stopwatch
from tutee_core.control.interlock import Interlock
from tutee_core.control.robot import UNCONFIRMED, Goal
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code
from tutee_core.mobile.floor import OVERHANG, Floor, shrunk
from tutee_core.mobile.sensing import STILL, BaseFeed, Pose
from tutee_core.robots.base import Base

TICK = 0.05
LOOKAHEAD, ARRIVED, ALIGNED = 0.35, 0.015, 0.015
BUMPER, FLANK = 0.04, 0.015
"""How near it lets anything come, ahead and to the sides."""
PATIENCE, BRAKING, LONGEST_TRIP = 2.0, 2.5, 600.0
"""Seconds: that it waits for the way to clear; for coming to rest; and for a goal of Nav2's."""
NOTICE = 0.4
"""Seconds that Nav2 is given to bring the base to rest."""

Command = tuple[float, float]
"""Metres and radians a second."""
Law = Callable[[], Command | None]
"""What to do now, and None once it is done."""


class Wheels(Protocol):
    def connect(self, interrupt: Interrupt) -> None:
        """Raise unless a base is listening."""

    def send(self, speed: float, turn: float) -> None: ...

    def navigate(self, goal: Pose, frame: str) -> Goal | None:
        """Hand a goal to Nav2. None if that is not running."""


class Driver:
    def __init__(
        self,
        base: Base,
        share: float,
        wheels: Wheels,
        feed: BaseFeed,
        interlock: Interlock,
        clock: Clock,
    ) -> None:
        """`share` is that of the base's speeds."""
        self._base, self._wheels, self._feed = base, wheels, feed
        self._interlock, self._clock = interlock, clock
        self._speed, self._turn_speed = base.speed * share, base.turn_speed * share
        self.expect(Floor(), np.empty((0, 2)))

    def expect(self, floor: Floor, overhangs: Array) -> None:
        """As of the last look. `overhangs` are points to stop for, which the laser passes under."""
        self._floor, self._open, self._overhangs = floor, shrunk(floor.free, 2), overhangs

    def require_ready(self, interrupt: Interrupt) -> None:
        self._wheels.connect(interrupt)
        self._feed.require_fresh(self._interlock.silence)

    def turn(self, angle: float, interrupt: Interrupt, slack: float = ALIGNED) -> None:
        left, last = angle, self._feed.odometry.pose.yaw

        def law() -> Command | None:
            nonlocal left, last
            yaw = self._feed.odometry.pose.yaw
            left, last = left - math.remainder(yaw - last, math.tau), yaw
            return None if abs(left) < slack else (0.0, self._turning(left))

        self._steer(law, abs(angle) / self._turn_speed, interrupt)

    def face(self, yaw: float, interrupt: Interrupt, slack: float = ALIGNED) -> None:
        self.turn(math.remainder(yaw - self._feed.pose().yaw, math.tau), interrupt, slack)

    def move(self, distance: float, interrupt: Interrupt) -> None:
        """Straight ahead, or back."""
        start = self._feed.odometry.pose

        def law() -> Command | None:
            pose = self._feed.odometry.pose
            left, veer = distance - start.inward(pose.at)[0], start.yaw - pose.yaw
            if left * math.copysign(1, distance) < ARRIVED:
                return None
            speed = math.copysign(self._slowing(abs(left)), distance)
            return speed, 2 * math.remainder(veer, math.tau)

        self._steer(law, abs(distance) / self._speed, interrupt)

    def follow(self, path: Array, interrupt: Interrupt) -> None:
        """By pure pursuit. It turns on the spot where the path bends sharply."""
        along, passed = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()], 0

        def law() -> Command | None:
            nonlocal passed
            pose = self._feed.pose()
            passed += int(np.linalg.norm(path[passed : passed + 20] - pose.at, axis=1).argmin())
            left = max(along[-1] - along[passed], math.dist(pose.at, path[-1]))
            if left < 4 * ARRIVED:
                return None
            target = path[min(np.searchsorted(along, along[passed] + LOOKAHEAD), len(path) - 1)]
            off = pose.bearing(target)
            speed = self._slowing(left) * max(1 - abs(off) / 0.7, 0)
            return speed, self._turning(off)

        self._steer(law, along[-1] / self._speed + math.pi / self._turn_speed, interrupt)

    def hand_over(self, goal: Pose, interrupt: Interrupt) -> bool:
        """Have Nav2 take it there. Return whether Nav2 is running.

        Nav2's own map may lack the table tops, so it is called off before it drives under one.
        """
        self._check(interrupt)
        if (sent := self._wheels.navigate(goal, self._feed.frame)) is None:
            return False

        def ended() -> bool:
            self._check(interrupt)
            speed, tops = self._feed.odometry.speed, self._feed.pose().inward(self._overhangs)
            if abs(speed) > STILL and self._gap(tops, math.copysign(1, speed)) < NOTICE * abs(
                speed
            ):
                raise failure(Code.BLOCKED, "Nav2 was leading me into a surface that I can see")
            return sent.ended

        try:
            if not self._clock.wait(ended, LONGEST_TRIP):
                raise failure(Code.TIMEOUT, f"Nav2 did not get me there in {LONGEST_TRIP:g} s")
        finally:
            self._halt(sent)
        if sent.error:
            raise failure(Code.CONTROLLER, f"Nav2 did not get me there: {sent.error}")
        return True

    def _slowing(self, left: float) -> float:
        return min(self._speed, math.sqrt(self._base.acceleration * left), 2 * left + 0.02)

    def _turning(self, left: float) -> float:
        return math.copysign(min(self._turn_speed, 2.5 * abs(left) + 0.03), left)

    def _steer(self, law: Law, seconds: float, interrupt: Interrupt) -> None:
        """`seconds` is how long it would take at full speed."""
        began = last = unblocked = self._clock.now()
        speed, sent = 0.0, Stopwatch(self._clock)
        try:
            self._check(interrupt)
            while (command := law()) is not None:
                now, stamp = self._clock.now(), self._feed.odometry.stamp
                if now - began > 3 * seconds + 10:
                    raise failure(Code.CONTROLLER, "the base does not move as I tell it to")
                room = self._room(math.copysign(1, command[0])) if command[0] else math.inf
                unblocked = now if room > 0.005 else unblocked
                if now - unblocked > PATIENCE:
                    raise failure(Code.BLOCKED, "something is in my way")
                faster = speed + self._base.acceleration * min(max(now - last, TICK), 4 * TICK)
                safe = self._slowing(room) if room > 0.005 else 0.0
                speed, last = min(abs(command[0]), faster, safe), now
                if sent.elapsed > self._interlock.silence:  # The watchdog has stopped the base.
                    raise failure(Code.STALE, "I was held up for too long to go on driving")
                self._wheels.send(math.copysign(speed, command[0]), command[1])
                sent = Stopwatch(self._clock)
                self._clock.wait(partial(self._has_ticked, stamp, interrupt), 4 * TICK)
        finally:
            self._halt()

    def _has_ticked(self, stamp: float, interrupt: Interrupt) -> bool:
        self._check(interrupt)
        return self._feed.odometry.stamp > stamp + 0.9 * TICK

    def _room(self, sense: float) -> float:
        """How far it could go forward, or for a negative `sense` back."""
        beams = self._feed.beams()
        off = np.remainder(beams.bearings + (math.pi if sense > 0 else 0), math.tau) - math.pi
        if not np.histogram(off, 4, (-0.8, 0.8))[0].all():
            way = "ahead of" if sense > 0 else "behind"
            raise failure(Code.STALE, f"my laser scanner shows nothing of what is {way} me")
        pose, echoes = self._feed.pose(), beams.ends[beams.hit]
        known = self._gap(np.vstack([echoes, pose.inward(self._overhangs)]), sense)
        # What has turned up since the last look may overhang its feet, as a person's arms do.
        new = echoes[self._open[self._floor.index(pose.outward(echoes))]]
        return min(known, self._gap(new, sense, OVERHANG)) if len(new) > 2 else known

    def _gap(self, points: Array, sense: float, around: float = 0.0) -> float:
        """To the first of these points, in the base's frame, that it would come so near."""
        (x, y), radius = points.T, self._base.radius + FLANK + around
        ahead = (np.abs(y) < radius) & (x * sense > 0.3 * self._base.radius)
        gaps = np.abs(x[ahead]) - np.sqrt(radius**2 - y[ahead] ** 2)
        return float(gaps.min(initial=math.inf)) - BUMPER + FLANK

    def _halt(self, goal: Goal | None = None) -> None:
        """Stop, and see it stop. While the odometry is silent, it can only be told to."""
        if goal and not goal.ended:
            goal.cancel()
        since, first = Stopwatch(self._clock), self._feed.odometry.stamp

        def halted() -> bool:
            fresh = self._feed.odometry.stamp > first
            return fresh and self._feed.still and (goal is None or goal.ended)

        with suppress(RequestError):
            while not halted() and since.elapsed < BRAKING:
                self._wheels.send(0.0, 0.0)
                self._clock.wait(halted, TICK)
        self._wheels.send(0.0, 0.0)
        if not halted():
            self._interlock.latch(UNCONFIRMED)
            cause = f"{problem}, so " if (problem := self._feed.problem()) else ""
            reason = f"{cause}the stop is unconfirmed, and the base may still be moving"
            raise failure(Code.UNCONFIRMED, reason)

    def _check(self, interrupt: Interrupt) -> None:
        interrupt()
        self._interlock.check(moving=True)
        self._feed.require_fresh()
