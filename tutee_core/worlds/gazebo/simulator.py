"""An arm in Gazebo, which takes a step only when it is told to. So load slows it, and no more."""

from __future__ import annotations

import itertools
import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.control.servos import FINGER_SPEED
from tutee_core.errors import failure, refusal
from tutee_core.messages import Code
from tutee_core.robots.description import TOOL, Link
from tutee_core.robots.profile import Profile
from tutee_core.worlds.gazebo import models
from tutee_core.worlds.gazebo.install import Gazebo
from tutee_core.worlds.gazebo.server import PATIENCE, GazeboError, Server
from tutee_core.worlds.gazebo.world import TIMESTEP, World
from tutee_core.worlds.groceries import KINDS
from tutee_core.worlds.mjcf import lever
from tutee_core.worlds.optics import HEIGHT, STILL, WIDTH, Pictures, optics
from tutee_core.worlds.scene import SceneObject
from tutee_core.worlds.simulation import PERIOD, Simulation, Truth

_ROLLING = 20.0
"""How fast a ball's spin dies away, per second. DART has no rolling friction of its own."""
_SQUEEZE, _WITHIN_GRASP, _UNKNOWN_RADIUS = 0.001, 0.015, 0.08
_OWN_WORLD_REFRESH = 2.0
"""Seconds between renders of a user's world, in which more may change than models' poses."""


class GazeboSimulator(Simulation):
    def __init__(
        self,
        gazebo: Gazebo,
        profile: Profile,
        world: World,
        objects: tuple[SceneObject, ...],
        window: bool = False,
        robot: models.RobotModel | None = None,
    ) -> None:
        super().__init__(profile)
        self._world, self._robot = world, robot or models.RobotModel(profile)
        self.joint_names = [*profile.joints, profile.gripper.joint, *self._robot.mimics]
        self._models: dict[str, str] = {}
        """By object. Names in a scene are any text, and those in Gazebo are not."""
        self._numbers, self._nearest = itertools.count(), optics(profile).min_depth
        self._moves: dict[str, tuple[float, ...]] = {}
        self._drawn, self._drawn_at = np.empty(0), -math.inf
        self._limit_grip(profile.gripper.effort)
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tutee-")))
            self._server = Server(gazebo, self._folder, [world.file.parent] if world.file else [])
            stack.callback(self._server.close)
            self._start(objects, window)
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        self._cleanup.close()

    @property
    def time(self) -> float:
        return float(self._report["time"])

    @property
    def finger_position(self) -> float:
        return float(self._report["positions"][len(self.profile.joints)])

    def joint_states(self) -> tuple[Array, Array]:
        return np.array(self._report["positions"]), np.array(self._report["velocities"])

    def links(self) -> Iterator[Link]:
        positions = zip(self.joint_names, self._report["positions"], strict=True)
        return self._robot.links(dict(positions))

    def step(self) -> None:
        self._advance(0.0)

    def step_and_shoot(self) -> Pictures:
        """Rendering is dear, so the camera renders only when something has moved."""
        state = self._appearance()
        same = state.shape == self._drawn.shape and np.abs(state - self._drawn).max() < STILL
        if same and not (self._world.file and self.time > self._drawn_at + _OWN_WORLD_REFRESH):
            self.step()
        elif not self._advance(PATIENCE / 2):
            raise self._server.error("Gazebo's camera has stopped")
        self._server.watch_window()
        return self._pictures

    def truth(self) -> Truth:
        """An object is held if the fingers are kept from closing, and it is what lies between."""
        base, tool = (np.array(pose) for pose in self._report["frames"])
        centres, grasped = {}, []
        items = {self._models[item.name]: item for item in self.objects}
        for model, pose in self._report["models"].items():
            name, centre, radius, height = model, np.array(pose[:3]), *[_UNKNOWN_RADIUS] * 2
            if item := items.get(model):
                prop, up = KINDS[item.kind], Rotation.from_quat(pose[3:]).apply((0, 0, 1))
                name, radius, height = item.name, prop.radius, prop.height / 2
                centre += up * (height - prop.balance)
            place = Rotation.from_quat(base[3:]).apply(centre - base[:3], inverse=True)
            centres[name] = tuple(round(float(value), 4) + 0.0 for value in place)
            distance = math.dist(centre, tool[:3])
            if distance < math.hypot(radius, height) + _WITHIN_GRASP:
                grasped.append((radius, distance, name))
        gap = self.profile.gripper.gap
        squeezing = gap(self.finger_position) - gap(self._finger_target) > 2 * _SQUEEZE
        return Truth(centres, min(grasped)[2] if squeezing and grasped else "")

    def find(self, name: str) -> SceneObject:
        self._require_scene()
        return super().find(name)

    def move(self, moved: SceneObject) -> None:
        self._moves[self._models[moved.name]] = _drop_pose(
            moved, self._others(moved), self._ground(moved)
        )
        self.step()
        self._settle()

    def add(self, item: SceneObject) -> None:
        self._require_scene()
        self._require_room(item)
        name, file = self._write(item)
        x, y, z, *_ = _drop_pose(item, self._others(item), self._ground(item))
        pose = f"pose {{ position {{ x: {x} y: {y} z: {z} }} }}"
        self._change("create", "EntityFactory", f"sdf_filename: {str(file)!r} {pose}", name)
        self._enlist(item, name)
        self._settle()

    def remove(self, name: str) -> None:
        self.objects.remove(self.find(name))
        model = self._models.pop(name)
        self._change("remove", "Entity", f"name: '{model}' type: MODEL", model)
        self._settle()

    def _limit_grip(self, force: float) -> None:
        self._grip = force * lever(self.profile) / 2

    def _start(self, objects: tuple[SceneObject, ...], window: bool) -> None:
        robot = self._robot.sdf(self._folder, detailed=window)
        self._world.include(models.save(robot, self._folder / "robot.sdf"))
        placed: list[tuple[SceneObject, Array]] = []
        # Wide things go first, so that a block listed before its bowl still ends up inside it.
        for item in sorted(objects, key=lambda item: -KINDS[item.kind].radius):
            name, file = self._write(item)
            self._world.include(file, pose := _drop_pose(item, placed, self._ground(item)))
            self._enlist(item, name)
            placed.append((item, np.array(pose[:3])))
        opened, mimics = self.profile.gripper.open, list(self._robot.mimics.values())
        start = [*self.profile.home, opened, *(scale * opened + shift for scale, shift in mimics)]
        setup = {
            "world": str(self._world.save(self._folder / "world.sdf", window)),
            "joints": dict(zip(self.joint_names, start, strict=True)),
            "mimics": mimics,
            "wheels": self._robot.wheels,
            "finger_speed": 1.5 * FINGER_SPEED / lever(self.profile),
            "frames": [self.profile.base_frame, TOOL],
            "steps": round(PERIOD / TIMESTEP),
        }
        try:
            self._boot(setup)
        except GazeboError:
            if not self._server.crashed:
                raise
            self._server.close()  # Gazebo has been seen to die as it starts, on a busy machine.
            self._boot(setup)
        if window:
            self._server.open_window()

    def _boot(self, setup: dict[str, Any]) -> None:
        self._report = self._server.start(setup)
        self._settle()
        # The renderer starts on a thread of its own, and takes up the camera at some later step.
        if not any(self._advance(2.0**attempt) for attempt in range(8)):
            raise self._server.error("Gazebo's camera shows nothing")
        self._drawn = np.empty(0)  # The first picture has depth, but is black.

    def _advance(self, patience: float) -> bool:
        """One period. With any patience, wait that long for pictures, and say if they came."""
        gripper, count = self.profile.gripper, len(self.profile.joints)
        positions, velocities = self.joint_states()
        halfway, speeds = self.arm.update(PERIOD, positions[:count])
        travel, speed = gripper.gap(positions[count]) / 2, velocities[count] * lever(self.profile)
        self._finger_target = gripper.position(2 * self.gripper.update(PERIOD, travel, speed))
        balls = (item for item in self.objects if item.kind == "ball")
        order: dict[str, Any] = {
            "arm": np.c_[halfway, speeds].tolist(),
            "finger": float(self._finger_target),
            "grip": self._grip,
            "moves": self._moves,
            "rolling": {self._models[i.name]: _ROLLING * KINDS[i.kind].inertia for i in balls},
            "shoot": patience,
        }
        self._report, self._moves = self._exchange(order), {}
        if taken := self._report["pictures"]:
            self._pictures = self._develop(*taken)
            self._drawn, self._drawn_at = self._appearance(), self.time
        return bool(taken)

    def _exchange(self, order: dict[str, Any]) -> dict[str, Any]:
        return self._server.exchange(order)

    def _develop(self, colour: bytes, metres: bytes) -> Pictures:
        depth = np.frombuffer(metres, np.float32).reshape(HEIGHT, WIDTH)
        millimetres = np.where(np.isfinite(depth) & (depth >= self._nearest), depth * 1000 + 0.5, 0)
        pixels = np.frombuffer(colour, np.uint8).reshape(HEIGHT, WIDTH, 3)
        return pixels, millimetres.astype(np.uint16)

    def _appearance(self) -> Array:
        return np.concatenate([self._report["positions"], *self._report["models"].values()])

    def _require_scene(self) -> None:
        if self._world.file:
            raise refusal(Code.INVALID, "/sim edits Tutee's scenes, and not a world of your own")

    def _write(self, item: SceneObject) -> tuple[str, Path]:
        name = f"object{next(self._numbers)}"
        model = models.object_model(name, item, self._folder)
        return name, models.save(model, self._folder / f"{name}.sdf")

    def _enlist(self, item: SceneObject, model: str) -> None:
        self.objects.append(item)
        self._models[item.name] = model

    def _change(self, service: str, kind: str, request: str, model: str) -> None:
        """Ask for a model to come or go, and step until it has."""
        before = model in self._report["models"]
        if self._server.request(f"/world/{self._world.name}/{service}", kind, request):
            for _ in range(20):
                self.step()
                if (model in self._report["models"]) != before:
                    return
        raise failure(Code.INTERNAL, f"Gazebo did not {service} the object")

    def _others(self, item: SceneObject) -> list[tuple[SceneObject, Array]]:
        poses = self._report["models"]
        return [
            (
                other,
                np.subtract(poses[self._models[other.name]][:3], (0, 0, KINDS[other.kind].balance)),
            )
            for other in self.objects
            if other.name != item.name
        ]


def _drop_pose(
    item: SceneObject, others: list[tuple[SceneObject, Array]], ground: float
) -> tuple[float, ...]:
    """Just above whatever stands there, given where the others' undersides are."""
    prop, height = KINDS[item.kind], ground
    for other, (x, y, z) in sorted(others, key=lambda pair: pair[1][2]):
        below, apart = KINDS[other.kind], math.dist(item.at, (x, y))
        if apart < prop.radius + below.radius and z < height + prop.height:
            fits = apart + prop.radius < below.floor[0]
            height = max(height, float(z) + (below.floor[1] if fits else below.height))
    return *item.at, height + 2e-4, 0.0, 0.0, math.radians(item.yaw)
