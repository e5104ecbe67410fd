"""The objects that have been seen on furniture, known again from one visit to the next."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tutee_core import geometry
from tutee_core.messages import TABLE, YOU, Belief, Literal, Thing, fact
from tutee_core.mobile.shapes import Mount

SAME_PLACE = 0.06
_STATICS = {"graspable": "graspable", "roomy": "stores", "hollow": "hollow"}
"""The tabletop's, and their names among rooms."""


@dataclass
class _Item:
    thing: Thing
    statics: list[str]
    surface: str
    """Empty while it is held, or lost."""
    support: str


class Items:
    def __init__(self, first_id: int) -> None:
        self._items, self._last_id = dict[str, _Item](), first_id - 1
        self._by_track: dict[str, str] = {}

    def track(self, item: str) -> str:
        return next((track for track, id_ in self._by_track.items() if id_ == item), "")

    def item(self, track: str) -> str:
        return self._by_track.get(track, track)

    def look_away(self, held: str) -> None:
        for id_, item in self._items.items():
            item.thing = replace(item.thing, visible=False)
            item.surface = "" if id_ == held else item.surface

    def see(
        self, surface: str, table: Belief, mount: Mount, in_view: Callable[[Thing], bool]
    ) -> None:
        """Take in what stands on a surface. `in_view` judges a thing in the arm's frame."""
        ids: dict[str, str] = {}
        seen = [thing for thing in table.things if thing.id != table.held and in_view(thing)]
        held = self._by_track.get(table.held)
        for thing in sorted(seen, key=lambda thing: thing.id not in self._by_track):
            taken = {*ids.values(), held or ""}
            ids[thing.id] = self._identify(mount.outward(thing), surface, taken)
        for item in self._items.values():
            if item.surface == surface and (surface == YOU or in_view(mount.inward(item.thing))):
                item.surface = ""
        for thing in seen:
            statics = [new for old, new in _STATICS.items() if fact(old, thing.id) in table.facts]
            under, id_ = table.support(thing.id), ids[thing.id]
            support = surface if under == TABLE else ids.get(under, surface)
            self._items[id_] = _Item(
                replace(mount.outward(thing), id=id_), statics, surface, support
            )
        self._by_track = {t: id_ for t, id_ in self._by_track.items() if id_ not in ids.values()}
        self._by_track |= ids

    def things(self) -> list[Thing]:
        return [item.thing for item in self._items.values()]

    def facts(self, surfaces: set[str], held: str) -> Iterator[Literal]:
        for id_, item in self._items.items():
            yield from (fact(name, id_) for name in ("item", *item.statics))
            if id_ == held:
                yield fact("holding", id_)
            elif item.surface in surfaces:
                yield fact("has" if item.support == YOU else "on", id_, item.support)

    def _identify(self, thing: Thing, surface: str, taken: set[str]) -> str:
        """Its track's item; or one that stood there; or one of its name that has gone missing."""
        if (known := self._by_track.get(thing.id)) and known not in taken:
            return known
        others = [item for id_, item in self._items.items() if id_ not in taken]

        def away(item: _Item) -> float:
            return math.dist(geometry.centre(item.thing.shape), geometry.centre(thing.shape))

        for item in sorted(others, key=away):
            alike = item.thing.noun == thing.noun or item.thing.colour == thing.colour
            if item.surface == surface and alike and away(item) < SAME_PLACE:
                return item.thing.id
        namesakes = (item for item in others if item.thing.name == thing.name)
        nearby = (i for i in namesakes if not i.surface or (i.surface == surface and away(i) < 0.8))
        return next((item.thing.id for item in nearby), "") or self._new_id()

    def _new_id(self) -> str:
        self._last_id += 1
        return f"item_{self._last_id}"
