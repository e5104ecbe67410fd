"""Printed packages and fruit, at sizes that a parallel gripper can take."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from tutee_core.worlds.artwork import Packaging, Paint, Peel
from tutee_core.worlds.props import METAL, PROPS, SOLID, VISUAL, Geom, Outline, Prop, cylinder

_SEGMENTS = 24
_WHITE, _STALK = (0.93, 0.93, 0.9, 1), (0.3, 0.2, 0.1, 1)
_SOFT = {"condim": 6, "friction": (1, 0.01, 0.004)}
Product = tuple[str, Paint, str]
"""Its name on the package, the colour of what is inside, and what that is pictured in."""


def _skin(rings: np.ndarray, **attributes: object) -> Geom:
    """A surface through closed rings of points, with a picture wrapped once around it."""
    rows, columns, _ = rings.shape
    face = []
    for row, column in product(range(rows - 1), range(columns - 1)):
        a = row * columns + column
        face += [(a, a + 1, a + 1 + columns), (a, a + 1 + columns, a + columns)]
    texcoord = [(u, v) for v in np.linspace(1, 0, rows) for u in np.linspace(0, 1, columns)]
    return (
        {"vertex": rings.reshape(-1, 3), "face": face, "texcoord": texcoord} | VISUAL | attributes
    )


def _rings(outline: Outline) -> np.ndarray:
    angles = np.linspace(0, math.tau, _SEGMENTS + 1)
    circle = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return np.array([max(radius, 1e-4) * circle + (0, 0, z) for radius, z in outline])


def _solid(points: np.ndarray, **attributes: object) -> Geom:
    return {"vertex": points.reshape(-1, 3), **SOLID, **attributes}


def _printed_box(size: Sequence[float], sold: Product) -> tuple[Geom, Geom]:
    x, y, z = size[0] / 2, size[1] / 2, size[2]
    foot = [(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)]
    quads = [[(*a, 0), (*b, 0), (*b, z), (*a, z)] for a, b in pairwise(foot)]
    quads += [[(*corner, z) for corner in foot[:4]], [(*corner, 0) for corner in foot[:0:-1]]]
    unit = ((0.01, 0.99), (0.99, 0.99), (0.99, 0.01), (0.01, 0.01))
    look = {
        "vertex": np.reshape(quads, (-1, 3)),
        "face": [(a, a + b, a + b + 1) for a in range(0, 24, 4) for b in (1, 2)],
        "texcoord": [((panel + u) / 3, v) for panel in (0, 1, 0, 1, 2, 2) for u, v in unit],
        "art": Packaging(*sold, (2 * x / z, 2 * y / z, x / y)),
    }
    return {"type": "box", "size": (x, y, z / 2), "pos": (0, 0, z / 2), **SOLID}, look | VISUAL


def _box(size: Sequence[float], mass: float, sold: Product) -> Prop:
    return Prop(size[2], math.hypot(*size[:2]) / 2, mass, _printed_box(size, sold), 0.45)


def _carton(side: float, eaves: float, sold: Product) -> Prop:
    half, ridge = side / 2, eaves + 0.35 * side
    gable = [
        (x, y, z) for x in (-half, half) for y, z in ((-half, eaves), (half, eaves), (0, ridge))
    ]
    fin = {"type": "box", "size": (half, 0.0015, 0.006), "pos": (0, 0, ridge + 0.004)}
    geoms = *_printed_box((side, side, eaves), sold), {"vertex": gable, "rgba": _WHITE}, fin
    return Prop(ridge + 0.01, half * math.sqrt(2), 0.25, geoms)


def _sleeve(radius: float, low: float, high: float, sold: Product) -> Geom:
    faces = (math.tau * radius / 3 / (high - low),) * 3
    return _skin(_rings([(radius + 3e-4, low), (radius + 3e-4, high)]), art=Packaging(*sold, faces))


def _tin(radius: float, height: float, mass: float, sold: Product) -> Prop:
    lid = [(radius - 0.002, height), (radius - 0.003, height - 0.003), (0, height - 0.003)]
    body = _rings([(0, 0), (radius, 0), (radius, height - 0.001), (radius, height), *lid])
    pull = cylinder(0.008, height - 0.003, height - 0.002, rgba=(0.5, 0.5, 0.52, 1), **VISUAL)
    geoms = (
        cylinder(radius, 0, height, **SOLID),
        _skin(body, rgba=METAL, material="shiny"),
        pull | {"pos": (radius / 2, 0, height - 0.0025)},
        _sleeve(radius, 0.003, height - 0.003, sold),
    )
    return Prop(height, radius, mass, geoms, 0.45)


def _bottle(body: Outline, cap: tuple[float, float], sold: Product, **lid: object) -> Prop:
    """`body` runs from the top of the straight wall to the neck. `cap` is a radius and a top."""
    (radius, shoulder), neck = body[0], body[-1][1]
    wall = [(0, 0), (radius, 0), (radius, 0.003), (radius, shoulder - 0.003)]
    filled = (*(channel / 255 for channel in sold[1]), 1)
    geoms = (
        cylinder(radius, 0, shoulder, **SOLID),
        _solid(_rings(body)),
        _skin(_rings([*wall, *body, (0, neck)]), rgba=filled, material="shiny"),
        _sleeve(radius, 0.15 * shoulder, 0.92 * shoulder, sold),
        cylinder(cap[0], neck, cap[1], **lid),
    )
    return Prop(cap[1], radius, 0.2, geoms)


def _fruit(outline: Outline, peel: Peel, stalk: float = 0.0) -> Prop:
    height, rings = max(z for _, z in outline), _rings(outline)
    geoms = [_solid(rings, **_SOFT), _skin(rings, art=peel, material="shiny")]
    if stalk:
        geoms.append(cylinder(0.0015, outline[-1][1], height + stalk, rgba=_STALK, **VISUAL))
    return Prop(height, max(radius for radius, _ in outline), 0.14, tuple(geoms), 0.4)


def _globe(radius: float, height: float, dimple: float) -> Outline:
    angles = np.linspace(0.3, math.pi - 0.3, 11)
    rise = (math.cos(0.3) - np.cos(angles)) / (2 * math.cos(0.3))
    return [(0, 0), *zip(radius * np.sin(angles), height * rise, strict=True), (0, height - dimple)]


def _lying(radii: Sequence[float], length: float, bend: float, peel: Peel) -> Prop:
    """A fruit on its side, whose axis turns through `bend` radians."""
    thickest, turns = max(radii), np.linspace(-bend / 2, bend / 2, len(radii))
    out = np.column_stack([np.sin(turns), np.cos(turns), 0 * turns])
    axis = length / bend * (out - out.mean(axis=0)) + (0, 0, thickest)
    across = _rings([(radius, 0) for radius in radii])
    rings = axis[:, None] + across[..., :1] * out[:, None] + across[..., 1:2] * (0, 0, 1)
    step = 3 if bend > 0.5 else len(radii)
    pieces = [_solid(rings[i : i + step + 1], **_SOFT) for i in range(0, len(radii) - 1, step)]
    reach = float(np.linalg.norm(rings[..., :2], axis=2).max())
    return Prop(2 * thickest, reach, 0.11, (*pieces, _skin(rings, art=peel)), 0.5)


def _in_metres(*millimetres: float) -> list[float]:
    return [value / 1000 for value in millimetres]


def _outline(*millimetres: float) -> Outline:
    metres = _in_metres(*millimetres)
    return list(zip(metres[::2], metres[1::2], strict=True))


_PEAR = _outline(
    0, 0, 12, 0, 23, 6, 29, 16, 31, 28, 28, 42, 21, 54, 16, 65, 13, 76, 8, 84, 0, 86
)  # fmt: skip
_LEMON = _in_metres(0, 5, 15, 21, 24.5, 26.5, 27, 26.5, 24.5, 21, 15, 5, 0)
_BANANA = _in_metres(0, 10, 15, 17, 17.5, 17.5, 17.5, 17, 16, 14, 9, 5, 4)

GROCERIES = {
    "cereal box": _box((0.11, 0.045, 0.155), 0.2, ("CEREAL", (225, 165, 60), "bowl")),
    "tea box": _box((0.105, 0.06, 0.062), 0.08, ("TEA", (140, 70, 25), "cup")),
    "juice box": _box((0.052, 0.038, 0.105), 0.2, ("JUICE", (250, 150, 20), "fruit")),
    "milk carton": _carton(0.057, 0.11, ("MILK", (255, 255, 255), "glass")),
    "soup can": _tin(0.032, 0.1, 0.3, ("SOUP", (205, 70, 30), "bowl")),
    "tuna can": _tin(0.033, 0.036, 0.12, ("TUNA", (90, 130, 175), "fish")),
    "ketchup bottle": _bottle(
        _outline(26, 85, 22, 105, 15, 128, 14, 138),
        (0.016, 0.158),
        ("KETCHUP", (175, 20, 15), "fruit"),
        rgba=_WHITE,
    ),
    "mustard bottle": _bottle(
        _outline(26, 95, 23, 107, 15, 116),
        (0.014, 0.138),
        ("MUSTARD", (235, 195, 20), "bowl"),
        rgba=(0.9, 0.72, 0.05, 1),
    ),
    "jam jar": _bottle(_outline(31, 62, 28, 69), (0.03, 0.082), ("JAM", (110, 15, 40), "fruit")),
    "apple": _fruit(_globe(0.033, 0.06, 0.007), Peel((205, 185, 60), 4), 0.008),
    "orange": _fruit(_globe(0.032, 0.061, 0.001), Peel((240, 110, 0))),
    "pear": _fruit(_PEAR, Peel((190, 170, 60)), 0.014),
    "lemon": _lying(_LEMON, 0.08, 0.01, Peel((225, 205, 30))),
    "banana": _lying(_BANANA, 0.175, 1.5, Peel((200, 165, 40), 3)),
}
KINDS = PROPS | GROCERIES
"""All that a scene can hold."""
