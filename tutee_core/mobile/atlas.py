"""The semantic map of a robot on a base: the floor, the rooms, the furniture and the person."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.mobile import shapes
from tutee_core.mobile.floor import TAKEN, Floor, clearance
from tutee_core.mobile.rooms import Region, regions
from tutee_core.mobile.sensing import Pose
from tutee_core.mobile.spotting import BAND, HIGHEST, Glance, Surface
from tutee_core.perception.masks import grown

LEAST_WIDTH = 0.25
TRAY_AREA, TRAY_GAP, TRAY_LOWEST = 0.25, 0.3, 0.55
"""A surface no larger than this, so near a person and so high, is what they hold out."""
TRAY_CLEAR = 0.07


@dataclass
class Atlas:
    """`key` tells it from the maps of other places. It is part of every id."""

    key: str
    floor: Floor = field(default_factory=Floor)
    rooms: dict[str, Array] = field(default_factory=dict)
    """A place in each, by which it is known again as the floor grows."""
    surfaces: dict[str, Surface] = field(default_factory=dict)
    spots: dict[str, Pose] = field(default_factory=dict)
    """Places that have only a name."""
    count: int = 0
    person: Array | None = None
    regions: dict[str, Region] = field(default_factory=dict)

    @property
    def furniture(self) -> dict[str, Surface]:
        return {
            id_: one
            for id_, one in self.surfaces.items()
            if geometry.box(one.outline)[1][0] > LEAST_WIDTH and not self._is_held_out(one)
        }

    @property
    def tray(self) -> Surface | None:
        """Without the creases of the person's own body, which can look level too."""
        held = filter(self._is_held_out, self.surfaces.values())
        tray = max(held, key=lambda one: geometry.area(one.outline), default=None)
        if tray is None or self.person is None:
            return None
        rim = shapes.rim(tray.outline)
        rim = rim[geometry.distances(rim, self.person) > TRAY_CLEAR]
        return replace(tray, outline=geometry.hull(rim)) if len(rim) > 10 else None

    def take_in(self, glance: Glance) -> None:
        self._follow_person(glance)
        for id_, one in list(self.surfaces.items()):
            if glance.sees_past((*one.outline.mean(axis=0), one.top)):
                del self.surfaces[id_]
        for surface in glance.surfaces():
            self._merge(surface)

    def divide(self, here: Array, named: Container[str]) -> None:
        """Find the rooms anew. Where two turn out to be one, a name or else age decides."""
        found = regions(self.floor, self.floor.within(*self._outlines()), here)
        known, kept = sorted(self.rooms, key=lambda id_: id_ not in named), dict[str, Region]()
        for region in found:
            near = grown(region.cells, 1)
            inside = [id_ for id_ in known if near[self.floor.index(self.rooms[id_])]]
            id_ = next((one for one in inside if one not in kept), "") or self._new_id("room")
            kept[id_], self.rooms[id_] = region, region.middle
            for other in inside:
                if other not in kept and other not in named:
                    known.remove(other)
                    del self.rooms[other]
        self.regions = {id_: kept[id_] for id_ in self.rooms if id_ in kept}

    def room_at(self, outline: Array) -> str:
        """The room with the most floor about an outline, or else the nearest."""
        cells, rooms = self.floor.within(outline), self.regions
        around = grown(cells, 2)
        shares = {id_: int((around & one.cells).sum()) for id_, one in rooms.items()}
        if any(shares.values()):
            return max(shares, key=shares.__getitem__)
        away = clearance(cells)
        return min(rooms, key=lambda id_: away[rooms[id_].cells].min())

    def is_open_below(self, surface: Surface) -> bool:
        """Whether the laser has passed under it."""
        return bool(self.floor.free[self.floor.within(surface.outline)].mean() > 0.4)

    def obstacles(self) -> Floor:
        """The floor, with all that overhangs it."""
        cells = self.floor.cells.copy()
        cells[self.floor.within(*self._outlines())] = TAKEN
        return replace(self.floor, cells=cells)

    def _outlines(self) -> Iterator[Array]:
        yield from (one.outline for one in self.surfaces.values())
        if self.person is not None:
            yield self.person

    def _is_held_out(self, surface: Surface) -> bool:
        return (
            self.person is not None
            and surface.top > TRAY_LOWEST
            and geometry.area(surface.outline) < TRAY_AREA
            and geometry.gap(surface.outline, self.person) < TRAY_GAP
        )

    def _follow_person(self, glance: Glance) -> None:
        """There is one, the user. Of several, it is the nearest to where they were."""
        before, found = self.person, list(glance.people())
        if before is None:
            self.person = next(iter(found), None)
            return
        after = min(found, key=lambda one: geometry.gap(one, before), default=None)
        if after is None and not glance.sees_past((*before.mean(axis=0), HIGHEST + 0.1)):
            return
        if after is None or np.linalg.norm(after.mean(axis=0) - before.mean(axis=0)) > 0.25:
            self.surfaces = {k: v for k, v in self.surfaces.items() if not self._is_held_out(v)}
        self.person = after

    def _merge(self, seen: Surface) -> None:
        same = [
            id_
            for id_, one in self.surfaces.items()
            if abs(one.top - seen.top) < 2 * BAND and geometry.gap(one.outline, seen.outline) < 0.08
        ]
        parts = [seen, *(self.surfaces[id_] for id_ in same)]
        outline = geometry.hull(np.vstack([one.outline for one in parts]))
        colour = max(parts, key=lambda one: geometry.area(one.outline)).colour
        for id_ in same[1:]:
            del self.surfaces[id_]
        self.surfaces[same[0] if same else self._new_id("table")] = Surface(
            outline, seen.top, colour
        )

    def _new_id(self, kind: str) -> str:
        self.count += 1
        return f"{kind}_{self.key}_{self.count}"
