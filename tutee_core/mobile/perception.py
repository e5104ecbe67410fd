"""The perception node's logic on a base. It maps the rooms, and labels what it is parked at."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core import geometry
from tutee_core.clock import Clock
from tutee_core.knowledge.certainty import PLAUSIBLE
from tutee_core.language.lexicon import ORDINALS
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    YOU,
    Literal,
    LookRequest,
    NoteKind,
    Shape,
    Sighting,
    Thing,
    Words,
    fact,
)
from tutee_core.mobile import shapes
from tutee_core.mobile.atlas import Atlas
from tutee_core.mobile.floor import SEEN, Floor
from tutee_core.mobile.items import Items
from tutee_core.mobile.parking import is_beside, is_parked
from tutee_core.mobile.sensing import BaseFeed, Pose
from tutee_core.mobile.shapes import MAPPED, SPOT, Mount
from tutee_core.mobile.spotting import Glance, Surface
from tutee_core.mobile.storage import Shelf
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.cloud import Cloud
from tutee_core.perception.images import Picture
from tutee_core.perception.labels import Labeller
from tutee_core.perception.perception import Perception
from tutee_core.perception.segmentation import segment
from tutee_core.perception.tracking import Shot, Split
from tutee_core.recovery.keepsakes import keep, kept
from tutee_core.robots.base import Base
from tutee_core.settings import PerceptionSettings
from tutee_core.table.belief import believe

SHIFTED = 0.002
"""Metres or radians of the base's motion after which the arm's frame is another."""
ASIDE, AHEAD = 0.65, 1.1
"""How far from the arm's base objects are taken in."""
EDGE = 0.02
_COMPLETE = {
    **dict.fromkeys("in_room at holding room fixture stores graspable hollow".split(), 1),
    **dict.fromkeys("adjoins stands on has visits".split(), 2),
}
"""The relations that each sighting gives in full, and their arities."""


class MobilePerception(Perception):
    """Feed `wheels` too. `publish` gets the floor at each look."""

    def __init__(
        self,
        kinematics: Kinematics,
        labeller: Labeller,
        clock: Clock,
        settings: PerceptionSettings,
        memory: Memory,
        publish: Callable[[Floor], None],
        base: Base,
        split: Split = segment,
        first_id: int = 1,
    ) -> None:
        super().__init__(kinematics, labeller, clock, settings, memory.read_views, split, first_id)
        self.wheels, self._base = BaseFeed(base, clock, self.frames), base
        self._memory, self._publish, self._shelf = memory, publish, Shelf(memory)
        self._atlas: Atlas | None = None
        self._blind: Callable[[float], float] = lambda height: 0.0
        self._stood, nowhere = Pose(math.inf, 0, 0), Surface(np.empty((0, 2)), 0.0, "")
        self._items, self._surface = kept("items", (Items(first_id), nowhere))
        """The surface is the one that it is parked at, in the arm's frame."""

    def look(self, request: LookRequest) -> Sighting:
        self.wheels.require_fresh(self._settings.camera_timeout)
        self._clock.wait(lambda: self.wheels.still, 2.0)
        picture = self._picture_after(began := self._clock.now())
        self._clock.wait(lambda: self.wheels.scan.stamp >= began, self._base.silence)
        gap, notes = self.joints.gap(picture.stamp), self._memory.read_notes(NoteKind.PLACE)
        held = "" if self.joints.empty(picture.stamp) else request.held
        names = {note.subject: note.value for note in notes}
        with self._lock:
            atlas = self._map(picture, pose := self.wheels.pose(), names)
            places = list(_places(atlas, names, self._blind))
            at = next((t for t in places if t.shape.level and is_parked(pose, t, self._base)), None)
            beside = (one for one in places if not one.shape.level and is_beside(pose, one))
            self._items.look_away(held)
            if at:
                self._look_closely(picture, at, replace(request, held=held), pose)
            facts = [
                *_facts(atlas, places, pose),
                *(fact("at", one.id) for one in (at, *beside) if one),
            ]
            facts += self._items.facts({one.id for one in places}, held)
            here = atlas.room_at(pose.at[None])
            near = {one.args[0] for one in facts if one.args[-1] == here}
            things = *(replace(t, visible=t.id in near) for t in places), *self._items.things()
        settled = [fact(name, *("?x", "?y")[:arity]) for name, arity in _COMPLETE.items()]
        settled += [fact("on", "?x", at.id)] if at else []
        return Sighting(picture.stamp, things, gap=gap, facts=tuple(facts), settled=tuple(settled))

    def watch(self) -> None:
        """It looks only when asked, as the base may be on its way."""

    def _known_as(self, track: str) -> str:
        return self._items.item(track)

    def _map(self, picture: Picture, pose: Pose, names: dict[str, str]) -> Atlas:
        beams, mount = self.wheels.beams(), Mount(self._base, pose)
        if (atlas := self._atlas) is None:
            localised = bool(self._base.map_frame)
            atlas = self._atlas = self._shelf.open(self.wheels.frame, localised, pose, beams)
            self._elsewhere = {id_ for id_ in names if id_ not in atlas.spots}
        half_view = math.atan(picture.depth.shape[1] / 2 / picture.intrinsics[0, 0])
        atlas.floor.add(pose, beams, 0.85 * half_view)
        atlas.floor.stamp = picture.stamp
        if np.abs(self.joints.arm(picture.stamp) - self._profile.home).max() < 0.1:
            arm = np.eye(4)
            arm[:3, :3] = Rotation.from_euler("z", pose.yaw).as_matrix()
            arm[:3, 3] = *mount.pose.at, mount.height
            camera = arm @ self._camera_pose(picture)
            atlas.take_in(glance := Glance(picture, camera, pose.at, self._base.radius + EDGE))
            self._blind = glance.blind
        for id_ in names.keys() - atlas.spots.keys() - self._elsewhere:
            if id_.startswith(SPOT):  # It has just been named, so this is where it is.
                atlas.spots[id_] = pose
        atlas.divide(pose.at, names)
        self._shelf.save(atlas)
        self._publish(atlas.obstacles())
        return atlas

    def _look_closely(self, picture: Picture, at: Thing, request: LookRequest, pose: Pose) -> None:
        mount, track = Mount(self._base, pose), self._items.track
        hints = replace(request, held=track(request.held), placed=track(request.placed))
        shape = mount.inward(at).shape
        if np.abs(np.subtract(pose, self._stood)).max() > SHIFTED:
            self._tracker.start_over(hints.held, shape.top - self._surface.top)
            self._stood, self._cloud = pose, None
        self._surface = Surface(geometry.polygon(shape.outline), shape.top, "")
        self._track(picture, hints)
        nouns = Words(tuple(self._labeller.vocabulary.nouns))
        things = tuple(
            replace(thing, matches=tuple(one for one in thing.matches if one.fit >= PLAUSIBLE))
            for thing in self._things(self._tracker.tracks(hints.held), nouns)
        )
        table = self._cloud.table if self._cloud else shape.top
        belief = believe(Sighting(picture.stamp, things, table), hints.held, 0, self._profile)
        nearest = shapes.blind_at(at) - self._base.arm[0]
        self._items.see(at.id, belief, mount, partial(_is_in_view, nearest))
        keep("items", (self._items, self._surface))

    def _shoot(self, picture: Picture, request: LookRequest) -> Shot:
        """Without the floor, which may show more than the surface, or the wall behind it."""
        depth, pose = picture.depth, self._camera_pose(picture)
        across, down, ahead = (pose[2, :3] @ np.linalg.inv(picture.intrinsics)).astype(np.float32)
        rows, columns = np.ogrid[: depth.shape[0], : depth.shape[1]]
        heights = (across * columns + down * rows + ahead) * depth + pose[2, 3]
        above = np.where(heights > self._surface.top - EDGE, depth, np.float32(0))
        shot = super()._shoot(replace(picture, depth=above), request)
        return replace(shot, objects=shot.objects[self._is_over_it(shot.cloud, shot)])

    def _is_over_it(self, cloud: Cloud, shot: Shot) -> np.typing.NDArray[np.bool_]:
        points, outline = cloud.points(shot.objects), geometry.inset(self._surface.outline, EDGE)
        inside = (points[:, :2] >= outline.min(axis=0)) & (points[:, :2] <= outline.max(axis=0))
        over = np.asarray(inside.all(axis=1))
        over[over] = geometry.distances(points[over, :2], outline) == 0
        return over


def _is_in_view(nearest: float, thing: Thing) -> bool:
    """What the picture's edge cuts off would be misnamed."""
    x, y = geometry.centre(thing.shape)
    whole = geometry.polygon(thing.shape.outline)[:, 0].min() > nearest + EDGE / 2
    return bool(whole and abs(y) < ASIDE and 0 < x < AHEAD)


def _places(
    atlas: Atlas, names: dict[str, str], blind: Callable[[float], float]
) -> Iterator[Thing]:
    def thing(id_: str, noun: str, detail: str, shape: Shape) -> Thing:
        return Thing(id_, names.get(id_, noun), "" if id_ in names else detail, shape)

    for number, (id_, room) in enumerate(atlas.regions.items()):
        ordinal = ORDINALS[number] if number < len(ORDINALS) else f"{number + 1}th"
        yield thing(
            id_, "room", ordinal, shapes.place(atlas.floor.outline(room.cells), room.middle)
        )
    for id_, one in atlas.furniture.items():
        top = shapes.furniture(one.outline, one.top, blind(one.top))
        yield thing(id_, "table" if atlas.is_open_below(one) else "counter", one.colour, top)
    for id_ in atlas.spots.keys() & names.keys():
        spot = atlas.spots[id_]
        yield thing(id_, SPOT, "", shapes.place(spot.at, spot.outward((1, 0))))
    if (body := atlas.person) is not None:
        tray = atlas.tray
        shape = (
            shapes.place(tray.outline, body, tray.top, True) if tray else shapes.place(body, body)
        )
        yield Thing(YOU, YOU, "", shape)


def _facts(atlas: Atlas, places: list[Thing], pose: Pose) -> Iterator[Literal]:
    yield fact("in_room", atlas.room_at(pose.at[None]))
    for id_, region in atlas.regions.items():
        yield fact("room", id_)
        if (atlas.floor.cells[region.cells] == SEEN).mean() > 0.85:
            yield fact(MAPPED, id_)
    for (one, first), (other, second) in permutations(atlas.regions.items(), 2):
        if first.adjoins(second) or second.adjoins(first):
            yield fact("adjoins", one, other)
    for thing in (one for one in places if one.id not in atlas.regions):
        room = atlas.room_at(geometry.polygon(thing.shape.outline))
        if thing.id == YOU:
            yield from (fact("person", YOU), fact("visits", YOU, room))
        else:
            yield from (fact("fixture", thing.id), fact("stands", thing.id, room))
            yield from [fact("stores", thing.id)] * thing.shape.level
