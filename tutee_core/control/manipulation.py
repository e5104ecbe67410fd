"""Picking and placing, as motions of the arm."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.clock import Interrupt
from tutee_core.control.robot import Robot
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.messages import LOOK, MISHAPS, TABLE, Belief, Code, Literal, Thing
from tutee_core.motion.collision import Collisions, Surroundings
from tutee_core.motion.grasps import PLAY, Spot, by_rim, grasps
from tutee_core.motion.hand import Hand
from tutee_core.motion.kinematics import Kinematics
from tutee_core.motion.paths import Paths
from tutee_core.motion.placements import Hold, Placements
from tutee_core.motion.routes import Objection, Router
from tutee_core.recovery.keepsakes import keep, kept, was_restarted

HOVER, CLEARANCE = 0.1, 0.05
"""The least height above a spot, and above every object, at which the arm travels."""
UNSEEN = 0.2
"""How tall things are taken to be before the table has been seen."""
MOVED = 0.006
HIDES = 0.2
"""How far to the side of a thing the hand may hide part of it from a fixed camera."""
MAX_REACHES = 12


@dataclass(frozen=True)
class Job:
    """What one action has to work with."""

    belief: Belief
    look: Callable[[], Belief]
    interrupt: Interrupt
    starting: Callable[[], None]
    """Called once, when the motion is planned and about to be sent."""
    near: tuple[float, ...] = ()


@dataclass(frozen=True)
class _Approach:
    spot: Spot
    rise: Array | None
    sweeps: list[Array]
    descent: Array


class Manipulation:
    """Each action starts wherever the arm is, and ends at home or at the first view."""

    def __init__(self, kinematics: Kinematics, robot: Robot, router: Router, speed: float) -> None:
        self._kinematics, self._robot, self._profile = kinematics, robot, kinematics.profile
        self._collisions, self._hand = Collisions(kinematics), Hand(kinematics)
        self._paths = Paths(kinematics, self._collisions, router, speed)
        self._rest = np.array((*self._profile.camera.views, self._profile.home)[0])
        self.hold: Hold | None
        self.hold, self._widest = kept("hold", (None, 0.0))
        """The fingers hold it only while they are no wider apart."""
        self.placed_at: tuple[float, ...] = ()
        self._placing = self._profile.placing
        """The part of the table where things may be put."""
        self._request, self._crowded = 0, ""
        """The request in hand, and the thing at which the hand last lacked room for it."""
        self._has_acted = was_restarted()

    def begin(self, request: int) -> None:
        """Before each action. `request` is the id of the line that asked for it."""
        self.hold, self.placed_at = self.in_hand(), ()
        if request != self._request:
            self._request, self._crowded = request, ""

    def in_hand(self) -> Hold | None:
        """`hold`, unless the fingers show otherwise."""
        joints = self._robot.joints
        is_gone = math.isfinite(joints.stamp) and (joints.empty() or joints.gap() > self._widest)
        return None if is_gone else self.hold

    def run(self, step: Literal, job: Job) -> None:
        self.hold = self.in_hand()
        if step.name == LOOK:
            self._look(step, job)
            return
        try:
            match step.name, step.args:
                case "pick", (thing,):
                    job = self._with_a_clear_view(find(job.belief, thing), job)
                    self._pick(find(job.belief, thing), job)
                case "place", (thing, support):
                    self._place_on(self._carried(thing, job), support, job)
                case "place_beside", (thing, side, anchor):
                    self._place_beside(self._carried(thing, job), side, anchor, job)
                case _:
                    raise refusal(Code.INVALID, f"this robot cannot do {step}")
        except RequestError as error:
            if error.outcome.code in MISHAPS:
                self._go(self._rest, job)
            elif error.outcome.code == Code.BLOCKED:
                self._crowded = step.args[-1]
            raise
        self._go(self._rest, job)
        if self.hold:
            self._carried(self.hold.id, job)

    def _look(self, step: Literal, job: Job) -> None:
        views = {(str(index),): view for index, view in enumerate(self._profile.camera.views)}
        if step.args not in views:
            raise refusal(Code.INVALID, f"this robot's profile has no view for {step}")
        job.starting()
        self._go(np.array(views[step.args]), job)

    def _with_a_clear_view(self, thing: Thing, job: Job) -> Job:
        """A stop may have left the hand over it, and what shows of it is no shape to grasp by."""
        if self._profile.camera.views or self.hold or not self._has_acted:
            return job
        joints = self._robot.joints.arm()
        is_home = np.abs(joints - self._rest).max() <= 2 * self._profile.tolerance
        hand = self._kinematics.tool_pose(joints)[:2, 3]
        if is_home or math.dist(hand, geometry.centre(thing.shape)) > HIDES:
            return job
        job.starting()
        self._go(self._rest, job)
        return replace(job, belief=job.look(), starting=lambda: None)

    def _pick(self, thing: Thing, job: Job) -> None:
        if self.hold:
            raise refusal(Code.IMPOSSIBLE, "my hand is full")
        keep("hold", (None, 0.0))
        self._surround(job.belief)
        # A hand that takes a rim straddles the wall, which the coarse shape does not allow for.
        # Nor does it for fingers in the crook of something bent.
        straddles = by_rim(thing.shape, self._profile.gripper) or geometry.sprawling(thing.shape)
        ignore = {thing.id} if straddles else set()
        spots = self._hand.to_take(grasps(thing.shape, self._profile.gripper))
        purpose = f"get my fingers around the {thing.name}"
        approach = self._plan(spots, job, ignore, purpose, {thing.id, job.belief.support(thing.id)})
        self._hover(approach, job, [thing], ignore)
        self._open(approach.spot.gap, job)
        self._robot.move(self._paths.timed(approach.descent, careful=True), job.interrupt)
        hold = Hold(thing.id, thing.shape, approach.spot)
        self._widest = approach.spot.gap - PLAY / 4
        keep("hold", (hold, self._widest))  # The fingers go on closing without this node.
        try:
            gap = self._robot.grip(0.0, job.interrupt)
        except RequestError as error:
            if error.outcome.code == Code.STALE:  # The fingers may have closed unheard.
                self.hold = hold
            raise
        if gap < self._profile.gripper.empty:
            self._open(approach.spot.gap, job)
            raise failure(Code.MISSED, f"my fingers closed without the {thing.name} between them")
        if gap > self._widest:
            raise failure(Code.CONTROLLER, "the gripper did not close")
        self.hold = Hold(thing.id, thing.shape, self._hand.closed(approach.spot, gap))
        keep("hold", (self.hold, gap + PLAY / 4))

    def _place_on(self, hold: Hold, support: str, job: Job) -> None:
        placements, name = self._placements(hold, job.belief), job.belief.name(hold.id)
        if support == TABLE:
            spots = placements.on_table(job.near, job.belief.find(self._crowded))
            self._place(hold, spots, [], job, f"put the {name} on the table")
            return
        thing = find(job.belief, support)
        purpose = f"put the {name} {geometry.preposition(thing.shape)} the {thing.name}"
        self._place(hold, placements.on(thing), [thing], job, purpose)

    def _place_beside(self, hold: Hold, side: str, anchor_id: str, job: Job) -> None:
        belief, placements = job.belief, self._placements(hold, job.belief)
        anchor = find(belief, anchor_id)
        under = belief.find(belief.support(anchor_id))
        support = under if under and geometry.roomy(under.shape) else None
        spots = list(placements.beside(anchor, side, support))
        purpose = f"put the {belief.name(hold.id)} beside the {anchor.name}"
        if not spots and not support and (culprits := placements.in_the_way(anchor, side)):
            raise failure(Code.BLOCKED, f"there is no room to {purpose}", culprits)
        self._place(hold, spots, [anchor], job, purpose)

    def _place(
        self, hold: Hold, spots: Iterable[Spot], near: list[Thing], job: Job, purpose: str
    ) -> None:
        self._surround(job.belief)
        spots = self._hand.to_put(spots, hold)
        approach = self._plan(spots, job, set(), purpose, stay={thing.id for thing in near})
        self._hover(approach, job, near, set())
        self._carried(hold.id, job)
        self._robot.move(self._paths.timed(approach.descent, careful=True), job.interrupt)
        self._open(approach.spot.gap, job)
        self.hold = None
        self.placed_at = geometry.flatten((approach.spot.pose @ np.r_[hold.foot, 1])[:2])
        if self._profile.gripper.fixed_jaw is not None:  # That jaw still touches it.
            self._travel(None, [self._paths.aside(self._robot.joints.arm(), -PLAY / 2)], job)

    def _placements(self, hold: Hold, belief: Belief) -> Placements:
        gripper = self._profile.gripper
        gap = min(self._robot.joints.gap() + PLAY + gripper.overhang / 2, gripper.stroke)
        return Placements(hold, belief, self._placing, gap)

    def _carried(self, thing: str, job: Job) -> Hold:
        if self.hold is None or self.hold.id != thing or self._robot.joints.empty():
            self.hold = None
            raise failure(Code.DROPPED, f"the {job.belief.name(thing)} is no longer in my hand")
        return self.hold

    def _open(self, gap: float, job: Job) -> None:
        if self._robot.grip(gap, job.interrupt) < gap - PLAY / 2:
            raise failure(Code.CONTROLLER, "the gripper did not open")

    def _surround(self, belief: Belief) -> None:
        held = self.hold.id if self.hold else ""
        things = tuple(thing for thing in belief.things if thing.id != held)
        self._collisions.update(
            Surroundings(things, belief.table, self.hold.load() if self.hold else None)
        )
        tallest = max(
            (thing.shape.top for thing in things),
            default=belief.table + UNSEEN * (not belief.things),
        )
        self._travel_height = tallest + CLEARANCE + (self.hold.below if self.hold else 0.02)

    def _plan(
        self,
        spots: Iterable[Spot],
        job: Job,
        ignore: set[str],
        purpose: str,
        stay: Collection[str],
    ) -> _Approach:
        """The way to the first spot that has one. Failing that, name the fewest things to move."""
        obstacles: list[set[str]] = []
        belief, reaches, objections = job.belief, 0, list[Objection]()
        for spot in spots:
            hits = self._collisions.of_hand(spot.pose, spot.gap) - ignore
            if not hits:
                try:
                    return self._approach(spot, ignore, job.interrupt)
                except RequestError as error:
                    if error.outcome.code not in (Code.BLOCKED, Code.OUT_OF_REACH):
                        raise
                    if isinstance(error, Objection):
                        objections.append(error)
                    hits, reaches = set(error.outcome.culprits), reaches + 1
            obstacles.append(hits)
            if reaches >= MAX_REACHES:
                break
        loose = {thing.id for thing in belief.things}.difference(stay)
        if movable := [hits for hits in obstacles if hits and hits <= loose]:
            effort = {hit: self._effort(find(belief, hit)) for hit in set[str]().union(*movable)}
            culprits = sorted(min(movable, key=lambda hits: sum(map(effort.__getitem__, hits))))
            raise failure(Code.BLOCKED, f"there is no room to {purpose}", culprits)
        if objections:
            raise objections[0]
        if reaches and not all(obstacles):
            raise failure(Code.OUT_OF_REACH, f"I cannot reach far enough to {purpose}")
        fixed = {box.name for box in self._profile.obstacles}.intersection(
            set[str]().union(*obstacles)
        )
        because = f", because of the {min(fixed)}" if fixed else ""
        raise failure(Code.NO_ROOM, f"there is no room to {purpose}{because}")

    def _effort(self, thing: Thing) -> float:
        """Of moving it away: small things first, and last what is itself hemmed in."""
        spots = self._hand.to_take(grasps(thing.shape, self._profile.gripper))
        # A full hand is judged with its load, which says nothing of an empty one.
        free = self.hold or any(
            self._collisions.of_hand(spot.pose, spot.gap) <= {thing.id} for spot in spots
        )
        return geometry.width(thing.shape) ** 2 + (not free)

    def _approach(self, spot: Spot, ignore: set[str], interrupt: Interrupt) -> _Approach:
        height = max(spot.position[2] + HOVER, self._travel_height)
        bottom = self._paths.reach(spot.position, spot.yaw, spot.tilt)
        descent = self._paths.vertical(bottom, height)[::-1]
        if len(descent) < 3:
            raise failure(Code.OUT_OF_REACH, "that is out of my reach")
        if hits := self._paths.hits(descent, spot.gap, ignore):
            raise failure(Code.BLOCKED, "something is in the way", hits)
        self._paths.vet(descent, spot.gap, interrupt)
        start, rise = self._robot.joints.arm(), self._rise(interrupt)
        sweeps = self._paths.sweep(
            start if rise is None else rise[-1], descent[0], self._robot.joints.gap(), interrupt
        )
        return _Approach(spot, rise, sweeps, descent)

    def _rise(self, interrupt: Interrupt) -> Array | None:
        """Straight up from among the objects, back the way that the hand came down."""
        joints, gap = self._robot.joints.arm(), self._robot.joints.gap()
        may_lie = self._profile.folds and not self.hold and not self.placed_at
        if may_lie and (path := self._paths.unfolding(joints, gap)) is not None:
            return path
        height = self._kinematics.tool_pose(joints)[2, 3]
        if height > self._travel_height - 0.01:
            return None
        path = self._paths.vertical(joints, max(self._travel_height, height + CLEARANCE))
        # It starts out touching objects, so only what is overhead can cut it short.
        near = {TABLE, *(thing.id for thing in self._collisions.surroundings.things)}
        free = len(list(takewhile(lambda at: not self._paths.hits(at[None], gap, near), path)))
        if free <= 2:
            return None
        self._paths.vet(path[:free], gap, interrupt)
        return path[:free]

    def _hover(self, approach: _Approach, job: Job, targets: list[Thing], ignore: set[str]) -> None:
        """Go above the spot, and look once more before going down."""
        job.starting()
        self._travel(approach.rise, approach.sweeps, job)
        belief = job.look()
        for then in targets:
            now = belief.find(then.id)
            if (
                not now
                or np.linalg.norm(geometry.centre(now.shape) - geometry.centre(then.shape)) > MOVED
            ):
                raise failure(Code.WORLD_CHANGED, f"the {then.name} moved while I reached for it")
        self._surround(belief)
        if self._paths.hits(approach.descent, approach.spot.gap, ignore):
            raise failure(Code.WORLD_CHANGED, "something got in my way")

    def _go(self, goal: Array, job: Job) -> None:
        self._surround(job.belief)
        if self.placed_at:  # What was just let go of stands under the hand.
            height = self._kinematics.tool_pose(self._robot.joints.arm())[2, 3]
            self._travel_height = max(self._travel_height, height + HOVER)
        self._travel(self._rise(job.interrupt), [], job)
        joints, gap = self._robot.joints.arm(), self._robot.joints.gap()
        self._travel(None, self._paths.sweep(joints, goal, gap, job.interrupt), job)

    def _travel(self, rise: Array | None, sweeps: list[Array], job: Job) -> None:
        self._has_acted = True
        if rise is not None:
            self._robot.move(self._paths.timed(rise, careful=True), job.interrupt)
        for sweep in sweeps:
            if np.ptp(sweep, axis=0).max() > 1e-3:
                self._robot.move(self._paths.timed(sweep), job.interrupt)


def find(belief: Belief, thing_id: str) -> Thing:
    if (thing := belief.find(thing_id)) is None:
        raise failure(Code.NOT_FOUND, f"I know of no object '{thing_id}'")
    return thing
