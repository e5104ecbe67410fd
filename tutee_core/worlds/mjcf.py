"""Builds the MuJoCo model: a table, the arm from its URDF, a camera and the scene's objects."""

from __future__ import annotations

import io
import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.robots.description import Description, resolve, simulated_urdf
from tutee_core.robots.profile import Profile
from tutee_core.worlds.artwork import Packaging, Peel, Wood
from tutee_core.worlds.groceries import KINDS
from tutee_core.worlds.optics import HEIGHT, optics
from tutee_core.worlds.props import VISUAL, Geom
from tutee_core.worlds.scene import TABLE_X, TABLE_Y, Room, SceneObject, rgb

TIMESTEP = 0.0025
SERVO_GIVE, FINGER_GIVE = 0.018, 0.0125
"""The error, in radians or metres, at which a servo gives its full effort."""
SERVO_LAG = 0.05
"""Seconds: a servo's damping over its stiffness."""
FINGER_FORCE = 100.0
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
    <material name="shiny" specular="1" shininess="0.6"/>
  </asset>
  <worldbody>
    <light directional="true" pos="1.5 1.4 2" dir="-0.55 -0.7 -1" diffuse="0.36 0.36 0.36"
           specular="0.15 0.15 0.15"/>
    <camera name="audience" pos="1.45 -0.85 0.85" xyaxes="0.63 0.78 0 -0.31 0.25 0.92" fovy="40"/>
    <geom name="ground" type="plane" size="1 1 1" pos="0 0 -0.75" group="3"/>
    <geom name="table" type="box" rgba="0.8 0.72 0.6 1" pos="{sum(TABLE_X) / 2} 0 -0.03"
          size="{(TABLE_X[1] - TABLE_X[0]) / 2} {TABLE_Y[1]} 0.03"/>
  </worldbody>
  <equality/><actuator/><contact/>
</mujoco>
"""


Source = tuple[str, dict[str, bytes]]
Builder = Callable[[Profile, Sequence[SceneObject], bool], Source]


def build(
    profile: Profile, objects: Sequence[SceneObject], detailed: bool, room: Room | None = None
) -> Source:
    """The model's text and its pictures.

    Objects become the bodies `object0`, `object1`, ..., so that names in a scene stay text.
    """
    model = _Model(profile, detailed)
    if room:
        model.furnish(room)
    for index, item in enumerate(objects):
        model.add_object(f"object{index}", item)
    return ElementTree.tostring(model.root, encoding="unicode"), model.pictures


def lever(profile: Profile) -> float:
    """Metres that each finger moves for a unit of the gripper's joint."""
    return profile.gripper.stroke / 2 / abs(profile.gripper.open - profile.gripper.closed)


def fixed_jaw(profile: Profile) -> str:
    """The link that it is part of. Empty when both jaws move."""
    return "" if profile.gripper.fixed_jaw is None else profile.tool.frame


def _text(attributes: Geom) -> dict[str, str]:
    return {key: " ".join(map(str, np.ravel(value))) for key, value in attributes.items()}


def add(parent: Element, tag: str, **attributes: Any) -> Element:
    return ElementTree.SubElement(parent, tag, _text(attributes))


def child(element: Element, path: str) -> Element:
    found = element.find(path)
    assert found is not None, f"no {path} in {element.tag}"
    return found


def _numbers(element: Element | None, key: str, default: str = "0 0 0") -> list[float]:
    return [float(x) for x in (default if element is None else element.get(key, default)).split()]


def placement(element: Element) -> Geom:
    origin = element.find("origin")
    turn = Rotation.from_euler("xyz", _numbers(origin, "rpy"))
    return {"pos": _numbers(origin, "xyz"), "quat": turn.as_quat(scalar_first=True)}


@cache
def _parts(file: Path) -> tuple[Geom, ...]:
    """A mesh file's parts. MuJoCo cannot read COLLADA itself."""
    if file.suffix.lower() in (".stl", ".obj"):
        return ({"file": str(file)},)
    import trimesh  # Slow to import, and seldom needed but for a window or a video.

    parts: Any = trimesh.load_scene(file).dump()
    return tuple(
        {"vertex": part.vertices, "face": part.faces, "rgba": part.visual.material.main_color / 255}
        for part in parts
        if len(part.vertices) > 3
    )


def shapes(element: Element) -> Iterator[Geom]:
    """The geoms for a URDF's `collision` or `visual`."""
    shape, geom = child(element, "geometry/*"), placement(element)
    if (colour := element.find("material/color")) is not None:
        geom["rgba"] = _numbers(colour, "rgba")
    if shape.tag == "mesh":
        for part in _parts(resolve(shape.attrib["filename"])):
            yield geom | part | {"scale": _numbers(shape, "scale", "1 1 1")}
    elif shape.tag == "box":
        yield geom | {"type": "box", "size": np.array(_numbers(shape, "size")) / 2}
    else:
        size = *_numbers(shape, "radius"), _numbers(shape, "length", "0")[0] / 2
        yield geom | {"type": shape.tag, "size": size}


class _Model:
    def __init__(self, profile: Profile, detailed: bool) -> None:
        self.root = ElementTree.fromstring(_WORLD)
        self._profile, self._detailed = profile, detailed
        self._urdf, self._optics = Description(profile, simulated_urdf(profile)), optics(profile)
        self._meshes: dict[object, str] = {}
        self.pictures: dict[str, bytes] = {}
        self._seed = 0
        world = child(self.root, "worldbody")
        for box in profile.obstacles:
            low, high = np.array(box.low), np.array(box.high)
            size = np.maximum((high - low) / 2, 1e-4)
            add(
                world,
                "geom",
                type="box",
                pos=(low + high) / 2,
                size=size,
                rgba=(0.45, 0.5, 0.55, 1),
            )
        self._add_link(world, profile.base_frame, None)

    def furnish(self, room: Room) -> None:
        self._seed, tint = room.seed, np.array(room.tint)
        table: Geom = {
            "material": self._material(Wood(), room.table, "table"),
            "rgba": (1, 1, 1, 1),
        }
        table |= {"euler": np.radians((*room.tilt, 0))}
        changes: dict[str, Geom] = {
            "worldbody/geom[@name='table']": table,
            "worldbody/light": {"dir": room.light, "diffuse": room.lamp * tint},
            "visual/headlight": {"ambient": room.ambient * tint, "diffuse": 0.2 * tint},
        }
        overhead = np.subtract((0.5, 0, 0), 2 * np.array(room.light) / math.hypot(*room.light))
        changes["worldbody/light"] |= {"pos": overhead, "specular": room.lamp * tint}
        for path, attributes in changes.items():
            child(self.root, path).attrib.update(_text(attributes))

    def add_object(self, name: str, item: SceneObject) -> None:
        prop = KINDS[item.kind]
        body = add(child(self.root, "worldbody"), "body", name=name)
        add(body, "freejoint")
        centre, inertia = (0, 0, prop.balance), prop.inertia
        add(body, "inertial", mass=prop.mass, pos=centre, diaginertia=(inertia,) * 3)
        for geom in prop.geoms:
            painted = {"rgba": (*rgb(item.color), 1), **geom}
            if art := painted.pop("art", None):
                material = self._material(art, item.color, item.name, "material" in geom)
                painted |= {"material": material, "rgba": (1, 1, 1, 1)}
            self._add_geom(body, painted)

    def _material(
        self, art: Packaging | Peel | Wood, color: str, owner: str, shiny: bool = False
    ) -> str:
        name, file, assets = f"art{len(self.pictures)}", io.BytesIO(), child(self.root, "asset")
        paint = tuple(round(255 * channel) for channel in rgb(color))
        art.draw(paint, random.Random(f"{self._seed} {owner}")).save(file, "png", compress_level=1)
        self.pictures[f"{name}.png"] = file.getvalue()
        add(assets, "texture", name=name, type="2d", file=f"{name}.png")
        add(assets, "material", name=name, texture=name, specular=0.5 if shiny else 0.1)
        return name

    def _add_geom(self, body: Element, geom: Geom) -> None:
        of_mesh = "file", "vertex", "face", "texcoord", "scale"
        if source := {key: geom.pop(key) for key in of_mesh if key in geom}:
            key = source.get("file") or id(source["vertex"]), str(source.get("scale"))
            if key not in self._meshes:
                self._meshes[key] = name = f"mesh{len(self._meshes)}"
                add(child(self.root, "asset"), "mesh", name=name, inertia="shell", **source)
            geom |= {"type": "mesh", "mesh": self._meshes[key]}
        add(body, "geom", **geom)

    def _add_link(
        self, parent: Element, name: str, joint: Element | None, finger: bool = False
    ) -> None:
        link = self._urdf.links[name]
        body = add(
            parent, "body", name=name, gravcomp=1, **({} if joint is None else placement(joint))
        )
        if joint is not None and joint.get("type") != "fixed":
            finger = joint.attrib["name"] in self._urdf.fingers
            self._add_joint(body, joint)
        # Some URDFs give a mere frame a token mass, and no inertia.
        if (mass := _numbers(link.find("inertial/mass"), "value")[0]) > 1e-6:
            tensor = child(link, "inertial/inertia").attrib
            full = [tensor[key] for key in ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")]
            centre = _numbers(link.find("inertial/origin"), "xyz")
            add(body, "inertial", mass=mass, pos=centre, fullinertia=full)
        for geom in self._link_geoms(link, finger or name == fixed_jaw(self._profile)):
            self._add_geom(body, geom)
        if name == self._optics.mount.frame:
            pose = self._optics.mount.matrix
            # MuJoCo's cameras look along -z with y up, and ROS's along z with y down.
            axes, fovy = (
                (*pose[:3, 0], *-pose[:3, 1]),
                2 * math.atan(HEIGHT / 2 / self._optics.focal),
            )
            add(body, "camera", name="rgbd", pos=pose[:3, 3], xyaxes=axes, fovy=math.degrees(fovy))
        for joint in self._urdf.joints.values():
            if child(joint, "parent").get("link") == name:
                self._add_link(body, child(joint, "child").attrib["link"], joint, finger)

    def _link_geoms(self, link: Element, finger: bool) -> Iterator[Geom]:
        # The arm collides with objects and the table, but not with itself.
        solid: Geom = {"group": PLAIN_ARM, "rgba": (0.9, 0.9, 0.9, 1), "contype": 0}
        if finger:
            solid |= {"condim": 4, "friction": (1.2, 0.01, 0)}
        for collision in link.findall("collision"):
            yield from (geom | solid for geom in shapes(collision))
        for visual in (
            (link.findall("visual") or link.findall("collision")) if self._detailed else ()
        ):
            yield from (geom | VISUAL | {"group": DETAILED_ARM} for geom in shapes(visual))

    def _add_joint(self, body: Element, joint: Element) -> None:
        name, limit, driver = (
            joint.attrib["name"],
            child(joint, "limit").attrib,
            self._profile.gripper.joint,
        )
        kind = "hinge" if joint.get("type") == "revolute" else "slide"
        span, axis = (limit["lower"], limit["upper"]), _numbers(joint.find("axis"), "xyz", "1 0 0")
        # A finger on a hinge is made to feel like one on a slide.
        gearing = lever(self._profile) ** 2 if name in self._urdf.fingers else 1
        add(body, "joint", name=name, type=kind, axis=axis, range=span, armature=0.3 * gearing)
        if name in self._urdf.fingers and name != driver:
            factor, offset = self._urdf.fingers[name]
            coupling = {"joint1": name, "joint2": driver, "polycoef": (offset, factor, 0, 0, 0)}
            firm = {"solref": (0.005, 1), "solimp": (0.99, 0.999, 0.001)}
            add(child(self.root, "equality"), "joint", **coupling, **firm)
            return
        effort = FINGER_FORCE if name == driver else float(limit["effort"])
        stiffness = gearing * effort / (FINGER_GIVE if name == driver else SERVO_GIVE)
        damping = stiffness * SERVO_LAG / (2 if name == driver else 1)
        servo = {"kp": stiffness, "kv": damping, "forcerange": (-effort, effort)}
        add(child(self.root, "actuator"), "position", name=name, joint=name, **servo)
