"""The robot with its camera, and the scene's objects, as SDF models."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.robots.description import TOOL, Description, Link, simulated_urdf
from tutee_core.robots.profile import Profile
from tutee_core.worlds import mjcf
from tutee_core.worlds.gazebo.bridge import CAMERA_TOPIC, ROBOT
from tutee_core.worlds.gazebo.shapes import add, add_collision, add_visual, off_the_table, pose_of
from tutee_core.worlds.groceries import KINDS
from tutee_core.worlds.optics import HEIGHT, WIDTH, optics
from tutee_core.worlds.props import SOLID
from tutee_core.worlds.scene import SceneObject, rgb

VERSION = "1.9"
_TENSOR = ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")
_WHITE = (0.9, 0.9, 0.9, 1)
_FINGER_FRICTION, _MIMIC_FORCE = 1.2, 400.0
_PAST_LIMITS = 0.05
"""The share of its range that a joint is given to spare. DART's motors stick at a limit."""


def save(model: Element, file: Path) -> Path:
    (root := Element("sdf", version=VERSION)).append(model)
    ElementTree(root).write(file, encoding="utf-8")
    return file


def object_model(name: str, item: SceneObject, folder: Path) -> Element:
    prop, model = KINDS[item.kind], Element("model", name=name)
    link = add(model, "link", name="body")
    add_inertial(link, prop.mass, (0, 0, prop.balance), (prop.inertia,) * 3 + (0,) * 3)
    first, *others = (geom for geom in prop.geoms if geom.get("contype") != 0)
    for geom in (first, *map(off_the_table, others)):
        add_collision(link, geom, folder)
    for geom in prop.geoms:
        if geom.get("group") != SOLID["group"]:
            add_visual(link, {"rgba": rgb(item.color), **geom}, folder)
    return model


def add_inertial(
    link: Element, mass: float, centre: Sequence[float], tensor: Sequence[object]
) -> None:
    add(link, "inertial/mass", mass)
    add(link, "inertial/pose", (*centre, 0, 0, 0))
    for key, value in zip(_TENSOR, tensor, strict=True):
        add(link, f"inertial/inertia/{key}", value)


def _attribute(element: Element, path: str, key: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get(key, default)


def _axis(joint: Element) -> Array:
    return np.array(_attribute(joint, "axis", "xyz", "1 0 0").split(), dtype=float)


class RobotModel:
    """The URDF from the base frame down."""

    wheels: tuple[str, ...] = ()
    """The joints that move a base under the arm."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._urdf = profile, Description(profile, simulated_urdf(profile))
        self._joints = list(self._below(profile.base_frame))
        self.mimics = dict(self._urdf.fingers)
        """The gripper's other joints, each as a multiplier and an offset."""
        del self.mimics[profile.gripper.joint]

    def links(self, positions: dict[str, float]) -> Iterator[Link]:
        for parent, child, joint in self._joints:
            if child == TOOL:
                continue
            origin = mjcf.placement(joint)
            at, turn = origin["pos"], Rotation.from_quat(origin["quat"], scalar_first=True)
            motion = _axis(joint) * positions.get(joint.attrib["name"], 0.0)
            if joint.get("type") == "prismatic":
                at = at + turn.apply(motion)
            else:
                turn *= Rotation.from_rotvec(motion)
            yield parent, child, list(at), turn.as_quat().tolist()

    def sdf(self, folder: Path, detailed: bool) -> Element:
        model, base = Element("model", name=ROBOT), self._profile.base_frame
        links = {base: self._add_link(model, base, folder, detailed)}
        anchor = add(model, "joint", name="tutee_anchor", type="fixed")
        add(anchor, "parent", "world")
        add(anchor, "child", base)
        for parent, child, joint in self._joints:
            links[child] = link = self._add_link(model, child, folder, detailed)
            add(link, "pose", pose_of(mjcf.placement(joint)), relative_to=parent)
            self._add_joint(model, parent, child, joint)
        for box in self._profile.obstacles:
            low, high = np.array(box.low), np.array(box.high)
            half = np.maximum((high - low) / 2, 1e-4)
            geom = {"type": "box", "size": half, "pos": low + half, "rgba": (0.45, 0.5, 0.55)}
            add_collision(links[base], geom, folder)
            add_visual(links[base], geom, folder)
        self._add_camera(links[optics(self._profile).mount.frame])
        return model

    def _below(self, parent: str) -> Iterator[tuple[str, str, Element]]:
        for joint in self._urdf.joints.values():
            if _attribute(joint, "parent", "link") == parent:
                yield parent, (child := _attribute(joint, "child", "link")), joint
                yield from self._below(child)

    def _add_link(self, model: Element, name: str, folder: Path, detailed: bool) -> Element:
        source, link = self._urdf.links[name], add(model, "link", name=name)
        if (mass := float(_attribute(source, "inertial/mass", "value", "0"))) > 0:
            centre = _attribute(source, "inertial/origin", "xyz", "0 0 0").split()
            tensor = [_attribute(source, "inertial/inertia", key) for key in _TENSOR]
            add_inertial(link, mass, list(map(float, centre)), tensor)
        else:  # A mere frame, which SDF would otherwise give a kilogram.
            add_inertial(link, 1e-3, (0, 0, 0), (1e-8,) * 3 + (0,) * 3)
        collisions = source.findall("collision")
        # The base cannot move, and its contact with the table would be worked out at every step.
        for collision in collisions if name != self._profile.base_frame else ():
            for geom in mjcf.shapes(collision):
                add_collision(link, geom, folder, _FINGER_FRICTION)
        for visual in (detailed and source.findall("visual")) or collisions:
            for geom in mjcf.shapes(visual):
                add_visual(link, {"rgba": _WHITE, **geom}, folder)
        return link

    def _add_joint(self, model: Element, parent: str, child: str, source: Element) -> None:
        name, kind = source.attrib["name"], source.attrib["type"]
        joint = add(model, "joint", name=name, type=kind)
        add(joint, "parent", parent)
        add(joint, "child", child)
        if kind == "fixed":
            return
        low, high, effort = (
            float(_attribute(source, "limit", key, "0")) for key in ("lower", "upper", "effort")
        )
        if name in self._urdf.fingers:
            effort = _MIMIC_FORCE * mjcf.lever(self._profile)
        add(joint, "axis/xyz", _axis(source))
        add(joint, "axis/limit/lower", low - _PAST_LIMITS * (high - low))
        add(joint, "axis/limit/upper", high + _PAST_LIMITS * (high - low))
        add(joint, "axis/limit/effort", effort)

    def _add_camera(self, link: Element) -> None:
        lens, sensor = optics(self._profile), add(link, "sensor", name="rgbd", type="rgbd_camera")
        pose = lens.mount.matrix
        # Gazebo's cameras look along x with z up, and ROS's along z with y down.
        turn = Rotation.from_matrix(np.stack([pose[:3, 2], -pose[:3, 0], -pose[:3, 1]], axis=1))
        add(sensor, "pose", pose_of({"pos": pose[:3, 3], "quat": turn.as_quat(scalar_first=True)}))
        add(sensor, "topic", CAMERA_TOPIC)
        add(sensor, "update_rate", 1000)  # Ready at every step. The bridge chooses which.
        add(sensor, "camera/horizontal_fov", 2 * math.atan(WIDTH / 2 / lens.focal))
        add(sensor, "camera/image/width", WIDTH)
        add(sensor, "camera/image/height", HEIGHT)
        add(sensor, "camera/clip/near", 0.06)
        add(sensor, "camera/clip/far", 12)
