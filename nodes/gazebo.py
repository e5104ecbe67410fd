"""Gazebo as a robot."""

from __future__ import annotations

from collections.abc import Callable

from tutee_core.errors import InputError
from tutee_core.robots.profile import Profile, load_profile
from tutee_core.settings import GazeboSettings
from tutee_core.worlds.gazebo.install import require_gazebo
from tutee_core.worlds.gazebo.rooms import RoomsInGazebo
from tutee_core.worlds.gazebo.simulator import GazeboSimulator
from tutee_core.worlds.gazebo.world import load_world
from tutee_core.worlds.optics import Pictures
from tutee_core.worlds.rooms.scene import load_rooms
from tutee_nodes.sim_node import SimulationNode

STILL_GAP, MOVING_GAP, DRIVING_GAP = 0.05, 0.6, 3.0
"""Simulated seconds between pictures. By the wall clock, slow renders would starve the physics."""


def _start(profile: Profile, settings: GazeboSettings) -> GazeboSimulator:
    if not profile.base:
        world, objects = load_world(settings.sdf, settings.scene)
        return GazeboSimulator(require_gazebo(), profile, world, objects, settings.window)
    if settings.sdf:
        raise InputError("a robot on a base needs a scene with rooms, and not an SDF world")
    scene = load_rooms(settings.scene or profile.scene, profile.base.radius)
    return RoomsInGazebo(require_gazebo(), profile, scene, settings.window)


class GazeboNode(SimulationNode):
    def __init__(self) -> None:
        super().__init__("gazebo")
        settings = self.settings(GazeboSettings)
        self._gazebo = _start(load_profile(settings.robot), settings)
        self.cleanup.callback(self._gazebo.close)
        self._shot = self._gazebo.time
        self.offer(self._gazebo, settings.fast)

    def advance(self) -> Callable[[], Pictures] | None:
        gazebo = self._gazebo
        gap = DRIVING_GAP if gazebo.driving else MOVING_GAP if gazebo.busy else STILL_GAP
        if gazebo.time - self._shot < gap:
            gazebo.step()
            return None
        pictures, self._shot = gazebo.step_and_shoot(), gazebo.time
        return lambda: pictures
