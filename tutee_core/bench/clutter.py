"""The scenes of `tutee bench tabletop --hard`: twelve things from a kitchen, crowded together."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from itertools import product

import numpy as np

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.bench.trials import COLOURS, SPACING, Options, Trial, worded_trial
from tutee_core.robots.profile import Pose
from tutee_core.worlds.groceries import GROCERIES, KINDS
from tutee_core.worlds.optics import HEIGHT, WIDE, WIDTH, Optics
from tutee_core.worlds.scene import Room, Scene, SceneObject

COUNT, TOUCHING_PAIRS = 12, 3
_X, _Y = (0.34, 0.67), (-0.33, 0.33)
_CONTACT = 0.0005
_CORNERS = np.array(list(product((-1, 1), repeat=2)))
_RIPE = {
    "apple": ("red", "#86b52c"),
    "orange": ("orange",),
    "pear": ("#a4bc3c",),
    "lemon": ("yellow",),
    "banana": ("yellow",),
}
_STEADY, _FLAT_TOPPED = ("tuna can", "jam jar", "juice box"), ("tea box", "soup can", "tuna can")
_TABLES = ("#ccb899", "#a87c50", "#6e4c30", "#d8d4cc", "#8c9096")


def hard_trial(seed: int) -> Trial:
    """`Rig(hard_trial(seed).scene, ...)` is the robot at that table, with its noisy camera."""
    rng = random.Random(seed)
    while (objects := _layout(rng)) is None:
        pass
    scene = Scene(objects=objects, room=_room(rng))
    return worded_trial(rng, scene, _options(objects))


def footprint(item: SceneObject) -> Array:
    prop, turn = KINDS[item.kind], math.radians(item.yaw)
    meshes = [np.array(geom["vertex"])[:, :2] for geom in prop.geoms if "face" in geom]
    boxes = (geom for geom in prop.geoms if geom.get("type") == "box")
    meshes += [_CORNERS * geom["size"][:2] + geom["pos"][:2] for geom in boxes]
    axes = np.array([geometry.heading(turn), geometry.heading(turn + math.pi / 2)])
    return np.asarray(geometry.hull(np.vstack(meshes)) @ axes + item.at)


def _gap(first: SceneObject, second: SceneObject) -> float:
    apart = math.dist(first.at, second.at) - KINDS[first.kind].radius - KINDS[second.kind].radius
    return apart if apart > 0.05 else geometry.gap(footprint(first), footprint(second))


def _layout(rng: random.Random) -> tuple[SceneObject, ...] | None:
    vessels = rng.sample(("bowl", "plate", "tray"), rng.randint(1, 2))
    loose = rng.sample(list(GROCERIES), COUNT - len(vessels))
    riders = {}  # What starts in or on another thing.
    if (fruit := [k for k in loose if k in ("apple", "orange", "lemon")]) and rng.random() < 0.4:
        riders[fruit[0]] = vessels[0]
    if {"tuna can", "tea box"} <= set(loose) and rng.random() < 0.5:
        riders["tuna can"] = "tea box"
    standing = [kind for kind in (*vessels, *loose) if kind not in riders]
    touching = rng.sample(standing[len(vessels) + 1 :], TOUCHING_PAIRS)
    placed: dict[str, SceneObject] = {}
    for kind in standing:
        others = list(placed.values())
        tries = (_item(rng, kind) for _ in range(100))
        if kind in touching:
            tries = (_pushed_against(item, rng.choice(others), rng) for item in tries)
        least = _CONTACT / 2 if kind in touching else SPACING
        if not (item := next((one for one in tries if _fits(one, others, least)), None)):
            return None
        placed[kind] = item
    on_top = [_moved(_item(rng, kind), placed[under].at) for kind, under in riders.items()]
    # A rider that overhangs onto a neighbour would start on top of that, and topple it.
    for rider, other in product(on_top, placed.values()):
        if rider.at != other.at and _gap(rider, other) < _CONTACT / 2:
            return None
    return *placed.values(), *on_top


def _item(rng: random.Random, kind: str) -> SceneObject:
    colour, at = rng.choice(_RIPE.get(kind, COLOURS)), (rng.uniform(*_X), rng.uniform(*_Y))
    return SceneObject(name=kind, kind=kind, color=colour, at=at, yaw=rng.uniform(0, 360))


def _moved(item: SceneObject, at: tuple[float, float] | Array) -> SceneObject:
    return item.model_copy(update={"at": (float(at[0]), float(at[1]))})


def _pushed_against(item: SceneObject, other: SceneObject, rng: random.Random) -> SceneObject:
    away = geometry.heading(rng.uniform(0, math.tau))
    item = _moved(item, other.at + 0.25 * away)
    while (gap := _gap(item, other)) > 2 * _CONTACT:
        item = _moved(item, item.at - (gap - _CONTACT) * away)
    return item


def _fits(item: SceneObject, others: list[SceneObject], least: float) -> bool:
    within = _X[0] <= item.at[0] <= _X[1] and _Y[0] <= item.at[1] <= _Y[1]
    return within and all(
        _gap(item, other) > least and geometry.depth_inside(item.at, footprint(other)) < -0.015
        for other in others
    )


def _room(rng: random.Random) -> Room:
    bearing, warmth = rng.uniform(0, math.tau), rng.uniform(-0.12, 0.12)
    x, y = rng.uniform(0.2, 1.2) * geometry.heading(bearing)
    return Room(
        camera=next(pose for pose in _camera_poses(rng) if _sees_the_table(pose)),
        light=(x, y, -1),
        lamp=rng.uniform(0.2, 0.6),
        ambient=rng.uniform(0.25, 0.5),
        tint=(1 + warmth, 1, 1 - warmth),
        table=rng.choice(_TABLES),
        noise=True,
        seed=rng.getrandbits(31),
    )


def _camera_poses(rng: random.Random) -> Iterator[Pose]:
    while True:
        distance, (up, around, roll) = (
            rng.uniform(0.75, 0.95),
            np.radians([rng.uniform(50, 70), rng.uniform(-30, 30), rng.uniform(-4, 4)]),
        )
        aim = rng.uniform(0.46, 0.54), rng.uniform(-0.04, 0.04), 0.04
        xyz = aim + distance * np.r_[math.cos(up) * geometry.heading(around), math.sin(up)]
        rpy = -math.pi / 2 - up, roll, math.pi / 2 + around
        yield Pose(frame="base", xyz=tuple(xyz), rpy=rpy)


def _sees_the_table(pose: Pose) -> bool:
    """As whoever mounts a camera makes sure: the corners of the area, and a can's height there."""
    corners = np.array(list(product((0.3, 0.7), (-0.38, 0.38), (0, 0.1))))
    seen = (corners - pose.xyz) @ pose.matrix[:3, :3] @ Optics(pose, WIDE, 0).intrinsics.T
    pixels = seen[:, :2] / seen[:, 2:]
    return bool(((pixels >= 0) & (pixels < (WIDTH, HEIGHT))).all())


def _options(objects: tuple[SceneObject, ...]) -> dict[str, Options]:
    """What could be done, if need be by first moving other groceries away."""
    goods = [item for item in objects if item.kind in GROCERIES]
    vessels = [item for item in objects if item not in goods]
    alone = [item for item in objects if sum(item.at == other.at for other in objects) == 1]
    apart = [(a, b) for a in goods for b in goods if b in alone and math.dist(a.at, b.at) > 0.21]

    def has_room(theme: SceneObject, anchor: SceneObject, side: int) -> bool:
        reach = KINDS[theme.kind].radius + KINDS[anchor.kind].radius + SPACING
        there = _moved(theme, (anchor.at[0], anchor.at[1] + side * reach))
        return _fits(there, vessels, SPACING)

    return {
        "held": [((item,), None) for item in goods],
        "inside": [
            ((item,), vessel)
            for item, vessel in product(goods, vessels)
            if vessel in alone and KINDS[item.kind].radius < KINDS[vessel.kind].floor[0]
        ],
        "all_inside": [],
        "stacked": [((a,), b) for a, b in apart if a.kind in _STEADY and b.kind in _FLAT_TOPPED],
        "near": [((a,), b) for a, b in apart],
        "left_of": [((a,), b) for a, b in apart if has_room(a, b, 1)],
        "right_of": [((a,), b) for a, b in apart if has_room(a, b, -1)],
    }
