"""An arm on a base, among rooms, in MuJoCo."""

from __future__ import annotations

import math
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from tutee_core.robots.profile import Profile
from tutee_core.worlds import mjcf
from tutee_core.worlds.rooms import carriage as parts
from tutee_core.worlds.rooms.carriage import FOOTPRINT, JOINTS, Carriage, base_of
from tutee_core.worlds.rooms.scene import Rooms
from tutee_core.worlds.scene import Scene, SceneObject
from tutee_core.worlds.simulation import PERIOD, Truth
from tutee_core.worlds.simulator import Simulator

_DAMPING = {"slide": 8000.0, "hinge": 800.0}
"""Of the base's motors, which are also its brakes."""


class RoomsSimulator(Simulator):
    carriage: Carriage

    def __init__(self, profile: Profile, scene: Rooms, detailed: bool = False) -> None:
        self.carriage = Carriage(base_of(profile), scene)
        super().__init__(profile, Scene(objects=scene.objects), detailed)

    @property
    def builder(self) -> mjcf.Builder:
        return _Builder(self.carriage.scene)

    def step(self) -> None:
        data, wheels = self.data, len(JOINTS)
        data.ctrl[-wheels:] = self.carriage.drive(PERIOD)
        super().step()
        touching = self._parties[data.contact.geom]
        hit = bool((touching[:, 0] * touching[:, 1] < 0).any())
        self.carriage.moved(self.time, data.qpos[:wheels], data.qvel[:wheels], hit)

    def truth(self) -> Truth:
        truth, carriage = super().truth(), self.carriage
        return Truth(truth.centres | dict(carriage.landmarks()), truth.held, carriage.collisions)

    def refurnish(self, carried: Sequence[SceneObject]) -> None:
        self._build(self.objects)
        for item in carried:
            self._set_down(item)
        self._settle()

    def _build(self, objects: list[SceneObject]) -> None:
        super()._build(objects)
        roots = self.model.body_rootid[self.model.geom_bodyid]
        self._parties = (roots == self.model.body(FOOTPRINT).id).astype(int) - (roots == 0)
        """For each geom, 1 if it is the robot's and -1 if it is the scene's. Objects are 0."""


class _Builder:
    """Takes the model of an arm at a table, and puts the arm on a base instead."""

    def __init__(self, scene: Rooms) -> None:
        self._scene = scene

    def __call__(
        self, profile: Profile, objects: Sequence[SceneObject], detailed: bool
    ) -> mjcf.Source:
        text, pictures = mjcf.build(profile, objects, detailed)
        root, base = ElementTree.fromstring(text), base_of(profile)
        world, arm = mjcf.child(root, "worldbody"), mjcf.child(root, "worldbody/body")
        for geom in world.findall("geom"):
            world.remove(geom)
            if not geom.get("name"):  # One of the profile's obstacles, which ride along.
                arm.append(geom)
        for solid in (parts.floor(self._scene), *self._scene.solids()):
            mjcf.add(world, "geom", **parts.box(solid))
        world.remove(arm)
        arm.set("pos", " ".join(map(str, base.arm)))
        world.insert(0, body := self._base(root, profile))
        body.append(arm)
        mjcf.add(mjcf.child(root, "option"), "flag", sleep="enable")  # For objects at rest.
        return ElementTree.tostring(root, encoding="unicode"), pictures

    def _base(self, root: Element, profile: Profile) -> Element:
        robot, body = self._scene.robot, Element("body", name=FOOTPRINT, sleep="never")
        body.set("pos", f"{robot.at[0]} {robot.at[1]} 0")
        body.set("euler", f"0 0 {math.radians(robot.yaw)}")
        for name, kind, axis in zip(JOINTS, ("slide", "slide", "hinge"), np.eye(3), strict=True):
            motor = {"kv": _DAMPING[kind], "forcerange": (-parts.FORCE, parts.FORCE)}
            mjcf.add(body, "joint", name=name, type=kind, axis=axis)
            mjcf.add(mjcf.child(root, "actuator"), "velocity", name=name, joint=name, **motor)
        mjcf.add(body, "geom", mass=parts.MASS, **parts.chassis(base_of(profile)))
        view = mjcf.child(root, "worldbody/camera")
        mjcf.child(root, "worldbody").remove(view)
        view.attrib |= {"pos": "-0.3 -1 4.2", "xyaxes": "1 0 0 0 0.95 0.3", "fovy": "60"}
        body.append(view)
        view.set("mode", "track")
        return body
