"""The robot's URDF: read from a file or xacro, checked against the profile, and simplified."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import xacro

from tutee_core.errors import InputError, suggest
from tutee_core.robots.hulls import slice_meshes
from tutee_core.robots.profile import Profile

TOOL = "tutee_tool"
"""The link that is added between the fingertips."""
Link = tuple[str, str, Sequence[float], Sequence[float]]
"""A link's parent, its name, and its position and x, y, z, w in the parent."""


def resolve(address: str, folder: Path = Path()) -> Path:
    """The file at a path, or at a `file://` or `package://` address."""
    if not address.startswith("package://"):
        if (file := folder / address.removeprefix("file://")).is_file():
            return file
        raise InputError(f"{file} does not exist")
    # Python packages such as example-robot-data keep their files under cmeel.prefix.
    prefixes = [*filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))]
    prefixes += [f"{entry}/cmeel.prefix" for entry in sys.path]
    relative = address.removeprefix("package://")
    for prefix in prefixes:
        if (file := Path(prefix, "share", relative)).is_file():
            return file
    raise InputError(
        f"cannot find {address}; install {relative.split('/')[0]} on this machine, and source it"
    )


def read_urdf(address: str, arguments: dict[str, str]) -> str:
    """The text of a URDF or xacro file, with the paths of its meshes made absolute."""
    file = resolve(address)
    try:
        root = ElementTree.fromstring(xacro.process_file(str(file), mappings=arguments).toxml())
    except Exception as error:  # xacro lets through whatever its expressions raise.
        raise InputError(f"cannot read the robot's description {file}: {error}") from None
    for mesh in root.iter("mesh"):
        if "://" not in (name := mesh.get("filename", "")):
            mesh.set("filename", f"file://{(file.parent / name).absolute()}")
    return ElementTree.tostring(root, encoding="unicode")


def simulated_urdf(profile: Profile) -> str:
    """What a simulator builds, and publishes as `robot_description`."""
    if profile.simulation is None:
        raise InputError(
            "this robot's profile has no simulation section; simulate panda, ur5e or so101"
        )
    if profile.simulation.urdf:
        return read_urdf(profile.simulation.urdf, {})
    if profile.urdf_topic:
        raise InputError("this robot's profile needs simulation.urdf, since its urdf is a topic")
    return read_urdf(profile.urdf, profile.xacro_args)


class Description:
    """A URDF in which only the arm and the gripper move, within limits, and with the link TOOL."""

    def __init__(self, profile: Profile, urdf: str) -> None:
        try:
            self.root = ElementTree.fromstring(urdf)
        except ElementTree.ParseError as error:
            raise InputError(f"the robot's description is not valid XML: {error}") from None
        self.links = {link.get("name", ""): link for link in self.root.findall("link")}
        self.joints = {joint.get("name", ""): joint for joint in self.root.findall("joint")}
        self._require_names(profile)
        self.fingers = self._fingers(profile.gripper.joint)
        """Each joint of the gripper, as a multiplier of the profile's joint and an offset."""
        self.endless = {n for n in profile.joints if self.joints[n].get("type") == "continuous"}
        home = dict(zip(profile.joints, profile.home, strict=True))
        for name, joint in self.joints.items():
            if name in profile.joints or name in self.fingers:
                _bound(name, joint, home.get(name, 0.0))
            else:
                joint.set("type", "fixed")
                for mimic in joint.findall("mimic"):
                    joint.remove(mimic)
        for mesh in self.root.findall("link/collision/geometry/mesh"):
            mesh.set("filename", str(resolve(mesh.get("filename", ""))))
        if profile.slices:
            slice_meshes(self.root, profile.slices)
        self._add_tool(profile)

    @property
    def text(self) -> str:
        return ElementTree.tostring(self.root, encoding="unicode")

    @property
    def tree(self) -> list[tuple[str, str]]:
        """Each joint's parent and child."""
        return [
            (parent.attrib["link"], child.attrib["link"])
            for joint in self.joints.values()
            for parent, child in zip(joint.findall("parent"), joint.findall("child"), strict=False)
        ]

    def _require_names(self, profile: Profile) -> None:
        mount = profile.camera.mount
        frames = profile.base_frame, profile.tool.frame, *([mount.frame] if mount else [])
        for kind, names, known in (
            ("joint", (*profile.joints, profile.gripper.joint), self.joints),
            ("link", frames, self.links),
        ):
            for name in names:
                if name not in known:
                    raise InputError(
                        f"the profile names the {kind} '{name}', which the URDF lacks;"
                        f" {suggest(name, known)}"
                    )

    def _fingers(self, driver: str) -> dict[str, tuple[float, float]]:
        fingers = {driver: (1.0, 0.0)}
        mimics = {name: m for name, joint in self.joints.items() for m in joint.findall("mimic")}
        while found := [
            n for n, m in mimics.items() if m.get("joint") in fingers and n not in fingers
        ]:
            for name in found:
                mimic = mimics[name].attrib
                factor, (scale, shift) = float(mimic.get("multiplier", 1)), fingers[mimic["joint"]]
                fingers[name] = factor * scale, factor * shift + float(mimic.get("offset", 0))
        return fingers

    def _add_tool(self, profile: Profile) -> None:
        tool, add = profile.tool, ElementTree.SubElement
        self.links[TOOL] = add(self.root, "link", name=TOOL)
        self.joints[TOOL] = joint = add(self.root, "joint", name=f"{TOOL}_joint", type="fixed")
        add(joint, "parent", link=tool.frame)
        add(joint, "child", link=TOOL)
        add(joint, "origin", xyz=" ".join(map(str, tool.xyz)), rpy=" ".join(map(str, tool.rpy)))


def _bound(name: str, joint: Element, home: float) -> None:
    """An endless joint is kept to the turn around home, since drivers do not count its turns."""
    if joint.get("type") not in ("revolute", "prismatic", "continuous"):
        raise InputError(f"the joint '{name}' is {joint.get('type')} in the robot's description")
    if (limit := joint.find("limit")) is None:
        limit = ElementTree.SubElement(joint, "limit", effort="10", velocity="1")
    if joint.get("type") == "continuous":
        joint.set("type", "revolute")
        limit.attrib |= {"lower": str(home - math.pi), "upper": str(home + math.pi)}
