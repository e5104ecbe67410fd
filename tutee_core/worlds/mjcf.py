"""Builds the MuJoCo model: a table, the arm from its URDF, a camera and the scene's objects."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.motion.profile import Profile, resolve
from tutee_core.worlds.props import PROPS, VISUAL, Geom
from tutee_core.worlds.scene import TABLE_X, TABLE_Y, SceneObject, rgb

TIMESTEP = 0.0025
WIDTH, HEIGHT, FOCAL_LENGTH = 848, 480, 790.0
SERVO_GIVE, FINGER_GIVE = 0.018, 0.0125
"""The error, in radians or metres, at which a servo gives its full effort."""
SERVO_LAG = 0.05
"""Seconds: a servo's damping over its stiffness."""
PLAIN_ARM, DETAILED_ARM = 0, 2
"""Geom groups. The robot's camera sees the collision meshes, which render five times as fast."""

_WORLD = f"""
<mujoco>
  <compiler angle="radian"/>
  <option timestep="{TIMESTEP}" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <statistic extent="1.2" center="0.4 0 0.2"/>
  <visual>
    <global offwidth="1280" offheight="720" azimuth="140" elevation="-25"/>
    <quality offsamples="0" shadowsize="2048" numslices="24" numstacks="12"/>
    <headlight ambient="0.52 0.52 0.52" diffuse="0.2 0.2 0.2" specular="0 0 0"/>
    <map znear="0.05" zfar="10"/>
  </visual>
  <default><geom group="1" solref="0.006 1" solimp="0.98 0.995 0.001"/></default>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.9 0.93 0.97" rgb2="0.62 0.67 0.75"
             width="32" height="32"/>
  </asset>
  <worldbody>
    <light directional="true" pos="1.5 1.4 2" dir="-0.55 -0.7 -1" diffuse="0.36 0.36 0.36"
           specular="0.15 0.15 0.15"/>
    <camera name="rgbd" pos="1 0 0.85" xyaxes="0 1 0 -0.85 0 0.44"
            fovy="{math.degrees(2 * math.atan(HEIGHT / 2 / FOCAL_LENGTH))}"/>
    <camera name="audience" pos="1.45 -0.85 0.85" xyaxes="0.63 0.78 0 -0.31 0.25 0.92" fovy="40"/>
    <geom name="ground" type="plane" size="1 1 1" pos="0 0 -0.75" group="3"/>
    <geom name="table" type="box" rgba="0.8 0.72 0.6 1" pos="{sum(TABLE_X) / 2} 0 -0.03"
          size="{(TABLE_X[1] - TABLE_X[0]) / 2} {TABLE_Y[1]} 0.03"/>
  </worldbody>
  <equality/><actuator/><contact/>
</mujoco>
"""


def build(profile: Profile, objects: Sequence[SceneObject], detailed: bool) -> str:
    """Objects become the bodies `object0`, `object1`, ..., so that names in a scene stay text."""
    model = _Model(profile, detailed)
    for index, item in enumerate(objects):
        model.add_object(f"object{index}", item)
    return ElementTree.tostring(model.root, encoding="unicode")


def _add(parent: Element, tag: str, **attributes: Any) -> Element:
    text = {key: " ".join(map(str, np.ravel(value))) for key, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, text)


def _child(element: Element, path: str) -> Element:
    found = element.find(path)
    assert found is not None, f"no {path} in {element.tag}"
    return found


def _numbers(element: Element | None, key: str) -> list[float]:
    return [float(x) for x in ("0 0 0" if element is None else element.get(key, "0 0 0")).split()]


def _placement(element: Element) -> Geom:
    origin = element.find("origin")
    x, y, z, w = Rotation.from_euler("xyz", _numbers(origin, "rpy")).as_quat()
    return {"pos": _numbers(origin, "xyz"), "quat": (w, x, y, z)}


@cache
def _painted_parts(file: Path) -> tuple[Geom, ...]:
    """A COLLADA file's parts, which MuJoCo cannot read itself."""
    import trimesh  # Slow to import, and needed only for a window or a video.

    parts: Any = trimesh.load_scene(file).dump()
    return tuple(
        {"vertex": part.vertices, "face": part.faces, "rgba": part.visual.material.main_color / 255}
        for part in parts
        if len(part.vertices) > 3
    )


class _Model:
    def __init__(self, profile: Profile, detailed: bool) -> None:
        self.root = ElementTree.fromstring(_WORLD)
        self._profile, self._detailed = profile, detailed
        self._urdf = ElementTree.parse(resolve(profile.urdf)).getroot()
        self._meshes: dict[object, str] = {}
        self._add_link(_child(self.root, "worldbody"), profile.base_frame, None)

    def add_object(self, name: str, item: SceneObject) -> None:
        prop = PROPS[item.kind]
        body = _add(_child(self.root, "worldbody"), "body", name=name)
        _add(body, "freejoint")
        inertia = prop.mass * (3 * prop.radius**2 + prop.height**2) / 12
        centre = (0, 0, prop.height * (0.5 if item.kind in ("block", "ball") else 0.35))
        _add(body, "inertial", mass=prop.mass, pos=centre, diaginertia=(inertia,) * 3)
        for geom in prop.geoms:
            self._add_geom(body, {"rgba": (*rgb(item.color), 1), **geom})

    def _add_geom(self, body: Element, geom: Geom) -> None:
        if source := {key: geom.pop(key) for key in ("file", "vertex", "face") if key in geom}:
            key = source.get("file") or id(source["vertex"])
            if key not in self._meshes:
                self._meshes[key] = name = f"mesh{len(self._meshes)}"
                _add(_child(self.root, "asset"), "mesh", name=name, inertia="shell", **source)
            geom |= {"type": "mesh", "mesh": self._meshes[key]}
        _add(body, "geom", **geom)

    def _add_link(self, parent: Element, name: str, joint: Element | None) -> None:
        link = _child(self._urdf, f"link[@name='{name}']")
        body = _add(parent, "body", name=name, gravcomp=1)
        if joint is not None:
            body.attrib |= _add(Element("unused"), "body", **_placement(joint)).attrib
            if joint.get("type") != "fixed":
                self._add_joint(body, joint)
        if (mass := float(_child(link, "inertial/mass").attrib["value"])) > 0:
            tensor = _child(link, "inertial/inertia").attrib
            full = [tensor[key] for key in ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")]
            centre = _numbers(link.find("inertial/origin"), "xyz")
            _add(body, "inertial", mass=mass, pos=centre, fullinertia=full)
        for geom in self._link_geoms(link):
            self._add_geom(body, geom)
        for child in self._urdf.findall("joint"):
            if _child(child, "parent").get("link") == name:
                self._add_link(body, _child(child, "child").attrib["link"], child)

    def _link_geoms(self, link: Element) -> Iterator[Geom]:
        for collision in link.findall("collision"):
            # The arm collides with objects and the table, but not with itself.
            geom = {"group": PLAIN_ARM, "rgba": (0.9, 0.9, 0.9, 1), "contype": 0}
            geom |= _placement(collision)
            if (mesh := collision.find("geometry/mesh")) is not None:
                yield geom | {"file": str(resolve(mesh.attrib["filename"]))}
            else:
                size = np.array(_numbers(collision.find("geometry/box"), "size")) / 2
                yield geom | {"type": "box", "size": size, "condim": 4, "friction": (1.2, 0.01, 0)}
        for visual in link.findall("visual") if self._detailed else ():
            for part in _painted_parts(resolve(_child(visual, "geometry/mesh").attrib["filename"])):
                yield {**part, **_placement(visual), **VISUAL, "group": DETAILED_ARM}

    def _add_joint(self, body: Element, joint: Element) -> None:
        name, limit = joint.attrib["name"], _child(joint, "limit").attrib
        kind = "hinge" if joint.get("type") == "revolute" else "slide"
        span, axis = (limit["lower"], limit["upper"]), _numbers(joint.find("axis"), "xyz")
        _add(body, "joint", name=name, type=kind, axis=axis, range=span, armature=0.3)
        if (mimic := joint.find("mimic")) is not None:
            coupling = {"joint1": name, "joint2": mimic.attrib["joint"], "solref": (0.005, 1)}
            _add(_child(self.root, "equality"), "joint", solimp=(0.99, 0.999, 0.001), **coupling)
            return
        effort = float(limit["effort"])
        stiffness = effort / (SERVO_GIVE if kind == "hinge" else FINGER_GIVE)
        servo = {
            "kp": stiffness,
            "kv": stiffness * SERVO_LAG / (1 if kind == "hinge" else 2),
            "forcerange": (-effort, effort),
        }
        _add(_child(self.root, "actuator"), "position", name=name, joint=name, **servo)
