"""The world file: Tutee's table or the user's own, with the robot and the systems that it needs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from tutee_core.errors import InputError
from tutee_core.worlds.gazebo.bridge import ROBOT
from tutee_core.worlds.gazebo.models import VERSION
from tutee_core.worlds.gazebo.shapes import add
from tutee_core.worlds.scene import TABLE_X, TABLE_Y, SceneObject, load_scene

BASE = "tutee_base"
"""The frame in a user's world at which the robot stands."""
TIMESTEP = 0.005

_SLAB = f"""<geometry>
  <box><size>{TABLE_X[1] - TABLE_X[0]} {TABLE_Y[1] - TABLE_Y[0]} 0.06</size></box>
</geometry>"""
_TABLE = f"""
<sdf version="{VERSION}"><world name="tutee">
  <scene>
    <ambient>0.9 0.9 0.9 1</ambient><background>0.75 0.8 0.86 1</background>
    <shadows>false</shadows><grid>false</grid>
  </scene>
  <light name="sun" type="directional">
    <direction>-0.55 -0.7 -1</direction><cast_shadows>false</cast_shadows>
    <visualize>false</visualize>
    <diffuse>0.85 0.85 0.85 1</diffuse><specular>0 0 0 1</specular>
  </light>
  <model name="ground">
    <static>true</static><pose>0 0 -0.8 0 0 0</pose>
    <link name="body"><collision name="floor">
      <geometry><box><size>20 20 0.1</size></box></geometry>
    </collision></link>
  </model>
  <model name="table">
    <static>true</static><pose>{sum(TABLE_X) / 2} 0 -0.03 0 0 0</pose>
    <link name="body">
      <collision name="slab">{_SLAB}</collision>
      <visual name="look">{_SLAB}<material>
        <ambient>0.61 0.49 0.33 1</ambient><diffuse>0.61 0.49 0.33 1</diffuse>
      </material></visual>
    </link>
  </model>
</world></sdf>
"""
# It has no buttons to pause or reset, since Tutee's node keeps the time.
_WINDOW = """
<gui>
  <plugin filename="MinimalScene" name="3D View">
    <gz-gui>
      <property type="bool" key="showTitleBar">false</property>
      <property type="string" key="state">docked</property>
    </gz-gui>
    <engine>ogre2</engine><scene>scene</scene>
    <ambient_light>0.5 0.5 0.5</ambient_light><background_color>0.75 0.8 0.86</background_color>
    <camera_pose>{0}</camera_pose>
  </plugin>
</gui>
"""
_UNSEEN = """
<plugin filename="{0}" name="{0}"><gz-gui>
  <property key="state" type="string">floating</property>
  <property key="showTitleBar" type="bool">false</property>
  <property key="width" type="double">5</property><property key="height" type="double">5</property>
</gz-gui></plugin>
"""


class World:
    def __init__(self, sdf: str) -> None:
        """The user's file, or Tutee's table for an empty path."""
        self.file = Path(sdf).expanduser().absolute() if sdf else None
        self._root = _read(self.file) if self.file else ElementTree.fromstring(_TABLE)
        (self._world,) = self._root.findall("world")
        self.name = self._world.attrib["name"]
        self.audience: Sequence[float] = (1.1, -0.6, 0.7, 0, 0.45, 2.4)
        """Where the window's camera starts."""

    def include(self, model: Path, pose: object = None) -> None:
        """With no pose, it stands at the robot's place."""
        add(include := add(self._world, "include"), "uri", str(model))
        if pose is not None:
            add(include, "pose", pose)
        elif self._world.find(f"frame[@name='{BASE}']") is not None:
            add(include, "pose", (0,) * 6, relative_to=BASE)

    def save(self, file: Path, window: bool) -> Path:
        world = self._world
        for replaced in (*world.findall("physics"), *world.findall("gz:policies")):
            world.remove(replaced)
        physics = add(world, "physics", name="tutee", type="ignored")
        add(physics, "max_step_size", TIMESTEP)
        add(physics, "real_time_factor", 1000)  # The node sets the pace.
        for defaults in ("include_server_config_plugins", "include_gui_default_plugins"):
            add(world, f"gz:policies/{defaults}", "false")
        self._root.set("xmlns:gz", "http://gazebosim.org/schema")
        self._add_system("physics", "Physics")
        self._add_system("user-commands", "UserCommands")
        add(self._add_system("sensors", "Sensors"), "render_engine", "ogre2")
        if window:
            self._add_system("scene-broadcaster", "SceneBroadcaster")
        if window and world.find("gui/plugin") is None:
            for bare in world.findall("gui"):
                world.remove(bare)
            world.append(
                gui := ElementTree.fromstring(_WINDOW.format(" ".join(map(str, self.audience))))
            )
            for name in ("GzSceneManager", "InteractiveViewControl"):
                gui.append(ElementTree.fromstring(_UNSEEN.format(name)))
        ElementTree.ElementTree(self._root).write(file, encoding="utf-8")
        return file

    def _add_system(self, library: str, name: str) -> Element:
        """In place of the world's own, whose engine might not be one that Tutee can drive."""
        for plugin in self._world.findall("plugin"):
            if plugin.get("name", "").endswith(f"::systems::{name}"):
                self._world.remove(plugin)
        filename = f"gz-sim-{library}-system"
        return add(self._world, "plugin", filename=filename, name=f"gz::sim::systems::{name}")


def load_world(sdf: str, scene: str) -> tuple[World, tuple[SceneObject, ...]]:
    """The world that the parameters name, and the objects to put in it."""
    if sdf and scene:
        raise InputError("give a scene or an SDF world, but not both: a world has its own objects")
    return World(sdf), () if sdf else load_scene(scene).objects


def _read(file: Path) -> Element:
    try:
        root = _parse(file.read_bytes())
    except FileNotFoundError:
        raise InputError(f"the world file {file} does not exist") from None
    except OSError as error:
        raise InputError(f"cannot read the world file {file}: {error.strerror}") from None
    except expat.ExpatError as error:
        raise InputError(f"{file} is not valid XML: {error}") from None
    if root.tag != "sdf" or len(worlds := root.findall("world")) != 1 or not worlds[0].get("name"):
        raise InputError(f"{file} should hold one <world> with a name, inside <sdf>")
    if root.find(f"world/model[@name='{ROBOT}']") is not None:
        raise InputError(f"{file} has a model named {ROBOT}; Tutee adds that itself")
    for element in root.iter():
        address = (element.text or "").strip()
        if element.tag == "uri" and address.startswith(("http://", "https://")):
            raise InputError(
                f"{file} needs {address}, and Tutee downloads no models."
                " Fetch it with `gz fuel download`, and give its folder instead."
            )
        # Gazebo is given a copy, from whose folder a relative path would lead nowhere.
        names_file = element.tag == "uri" or element.tag.endswith("_map")
        if names_file and address and os.path.exists(file.parent / address):
            element.text = str(file.parent / address)
    return root


def _parse(text: bytes) -> Element:
    """As Gazebo does: prefixes such as `gz:` are part of a name, and need no declaring."""
    parser, builder = expat.ParserCreate(), ElementTree.TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(text, True)
    return builder.close()
