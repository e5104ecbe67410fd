"""What the robot believes, as a map: outlines seen from above, or else a house's places.

Outlines are in metres, in belief's frame.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from tutee_core.arrays import Mask
from tutee_core.messages import YOU, Belief, Thing
from tutee_core.mobile.floor import CELL, TAKEN, UNKNOWN, Floor

_WHEREABOUTS = ("on", "has", "stands", "visits")
_STATES = ("open", "running", "hot", "cold", "dirty", "sliced", "broken", "cooking", "ready")
_SORTS = ("room", "fixture", "person")
View = dict[str, object]


def map_of(belief: Belief) -> View:
    sorts = {one.args[0]: one.name for one in belief.facts if one.name in _SORTS}
    standing = [thing for thing in belief.things if thing.id != belief.held]
    held = belief.held and belief.name(belief.held)
    if sorts and not any(thing.shape.outline for thing in standing):
        return {"kind": "house", "held": held, "places": _places(belief, sorts)}
    placed = {one.args[0] for one in belief.facts if one.name in _WHEREABOUTS}
    shapes = [
        {
            "thing": thing.id,
            "name": _name(thing),
            "sort": sorts.get(thing.id, "item"),
            "colour": thing.colour,
            "hidden": not (thing.visible or sorts),
            "outline": np.round(thing.shape.outline, 3).tolist(),
        }
        for thing in standing
        if thing.shape.outline and (not sorts or thing.id in sorts or thing.id in placed)
    ]
    return {"kind": "floor" if sorts else "table", "held": held, "shapes": shapes}


def floor_of(floor: Floor) -> View:
    known = floor.cells != UNKNOWN
    if not known.any():
        return {}
    cells = np.argwhere(known)[:, ::-1]
    corners = np.array([cells.min(axis=0), cells.max(axis=0) + 1]) * CELL + floor.origin
    paths = {"free": _path(known), "taken": _path(floor.cells == TAKEN)}
    return {"origin": floor.origin, "cell": CELL, "corners": corners.ravel().tolist(), **paths}


def _path(mask: Mask) -> str:
    """For SVG, in cells: a rectangle for each run along a row."""
    edges = np.argwhere(np.diff(mask, axis=1, prepend=False, append=False)).reshape(-1, 4)
    return "".join(f"M{start} {row}H{end}v1H{start}z" for row, start, _, end in edges.tolist())


def _places(belief: Belief, sorts: dict[str, str]) -> list[View]:
    """Rooms hold furniture, and that holds things. A world may have no rooms."""
    above = {one.args[0]: one.args[1] for one in belief.facts if one.name in _WHEREABOUTS}
    here = {one.args[0] for one in belief.facts if one.name in ("in_room", "at")}
    states, within = defaultdict[str, list[str]](list), defaultdict[str, list[Thing]](list)
    for one in belief.facts:
        if one.name in _STATES:
            states[one.args[0]].append(one.name)
    for thing in belief.things:
        within[above.get(thing.id, "")].append(thing)

    def place(thing: Thing) -> View:
        return {
            "thing": thing.id,
            "name": _name(thing),
            "sort": sorts.get(thing.id, "item"),
            "here": thing.id in here,
            "states": states[thing.id],
            "holds": list(map(place, within[thing.id])),
        }

    return [place(thing) for thing in within[""] if thing.id in sorts]


def _name(thing: Thing) -> str:
    return YOU if thing.noun == YOU else next(iter(thing.names), thing.name)
