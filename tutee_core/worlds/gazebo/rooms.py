"""An arm on a base, among rooms, in Gazebo."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from tutee_core.arrays import Array
from tutee_core.mobile.shapes import Mount
from tutee_core.robots.profile import Profile
from tutee_core.worlds.gazebo.install import Gazebo
from tutee_core.worlds.gazebo.models import RobotModel, add_inertial
from tutee_core.worlds.gazebo.shapes import add, add_collision, add_visual
from tutee_core.worlds.gazebo.simulator import GazeboSimulator
from tutee_core.worlds.gazebo.world import BASE, World
from tutee_core.worlds.rooms import carriage as parts
from tutee_core.worlds.rooms.carriage import FOOTPRINT, JOINTS, Carriage, base_of
from tutee_core.worlds.rooms.scene import Person, Rooms, Solid, Stand, clearance
from tutee_core.worlds.scene import SceneObject
from tutee_core.worlds.simulation import PERIOD, Truth

_PERSON = "person"


class RoomsInGazebo(GazeboSimulator):
    """The scanner is worked out from the scene, as in MuJoCo, and so are collisions."""

    carriage: Carriage

    def __init__(
        self, gazebo: Gazebo, profile: Profile, scene: Rooms, window: bool = False
    ) -> None:
        self.carriage, self._solids = Carriage(base_of(profile), scene), scene.solids()
        super().__init__(gazebo, profile, _Rooms(scene), scene.objects, window, _OnABase(profile))

    def truth(self) -> Truth:
        truth, carriage = super().truth(), self.carriage
        mount = Mount(carriage.base, carriage.pose)
        centres = {
            name: tuple(np.r_[mount.pose.outward(at[:2]), at[2] + mount.height].round(4).tolist())
            for name, at in truth.centres.items()
        }
        return Truth(centres | dict(carriage.landmarks()), truth.held, carriage.collisions)

    def refurnish(self, carried: Sequence[SceneObject]) -> None:
        self._solids, self._drawn = self.carriage.scene.solids(), np.empty(0)
        if person := self.carriage.scene.person:
            self._moves[_PERSON] = _pose(person)
        super().refurnish(carried)
        self._settle()

    def _exchange(self, order: dict[str, Any]) -> dict[str, Any]:
        report, carriage = (
            super()._exchange(order | {"wheels": self.carriage.drive(PERIOD)}),
            self.carriage,
        )
        touching = (
            carriage.moving and clearance(carriage.pose[:2], self._solids) <= carriage.base.radius
        )
        positions, speeds = np.array(report["wheels"]).T
        carriage.moved(report["time"], positions, speeds, touching)
        return report

    def _appearance(self) -> Array:
        return np.r_[super()._appearance(), self.carriage.odometry.pose]


def _pose(stand: Stand) -> tuple[float, ...]:
    return *stand.at, 0.0, 0.0, 0.0, math.radians(stand.yaw)


class _Rooms(World):
    def __init__(self, scene: Rooms) -> None:
        super().__init__("")
        for model in self._world.findall("model"):
            self._world.remove(model)
        self._add("rooms", [parts.floor(scene), *scene.fixed()])
        if scene.person:
            add(self._add(_PERSON, Person(at=(0, 0)).solids()), "pose", _pose(scene.person))
        add(add(self._world, "frame", name=BASE), "pose", _pose(scene.robot))
        self.audience = (scene.robot.at[0], scene.robot.at[1] - 4, 6, 0, 1, math.pi / 2)

    def _add(self, name: str, solids: Iterable[Solid]) -> Element:
        add(model := add(self._world, "model", name=name), "static", "true")
        link = add(model, "link", name="body")
        for geom in map(parts.box, solids):
            add_collision(link, geom, Path())
            add_visual(link, geom, Path())
        return model


class _OnABase(RobotModel):
    wheels = JOINTS

    def sdf(self, folder: Path, detailed: bool) -> Element:
        """The arm's anchor is moved from the world to the end of the base's three joints."""
        model, base = super().sdf(folder, detailed), base_of(self._profile)
        (arm,) = model.findall(f"link[@name='{self._profile.base_frame}']")
        add(arm, "pose", (*base.arm, 0, 0, 0))
        model.findall("joint[@name='tutee_anchor']/parent")[0].text = FOOTPRINT
        chain = ("world", "base_slide", "base_turntable", FOOTPRINT)
        for index, name in enumerate(JOINTS):
            link = add(model, "link", name=chain[index + 1])
            add_inertial(link, parts.MASS / 3, (0, 0, 0), (1,) * 3 + (0,) * 3)
            joint = add(model, "joint", name=name, type="prismatic" if index < 2 else "revolute")
            add(joint, "parent", chain[index])
            add(joint, "child", chain[index + 1])
            add(joint, "axis/xyz", np.eye(3)[index])
            add(joint, "axis/limit/effort", parts.FORCE)
        add_collision(link, parts.chassis(base), folder)
        add_visual(link, parts.chassis(base), folder)
        return model
