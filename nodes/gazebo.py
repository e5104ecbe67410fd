"""Gazebo as a robot."""

from __future__ import annotations

from collections.abc import Callable

from tutee_core.robots.profile import load_profile
from tutee_core.settings import GazeboSettings
from tutee_core.worlds.gazebo.install import require_gazebo
from tutee_core.worlds.gazebo.simulator import GazeboSimulator
from tutee_core.worlds.gazebo.world import load_world
from tutee_core.worlds.optics import Pictures
from tutee_nodes.sim_node import SimulationNode

STILL_GAP, MOVING_GAP = 0.05, 0.6
"""Simulated seconds between pictures. By the wall clock, slow renders would starve the physics."""


class GazeboNode(SimulationNode):
    def __init__(self) -> None:
        super().__init__("gazebo")
        settings = self.settings(GazeboSettings)
        profile, (world, objects) = (
            load_profile(settings.robot),
            load_world(settings.sdf, settings.scene),
        )
        self._gazebo = GazeboSimulator(require_gazebo(), profile, world, objects, settings.window)
        self.cleanup.callback(self._gazebo.close)
        self._shot = self._gazebo.time
        self.offer(self._gazebo, settings.fast)

    def advance(self) -> Callable[[], Pictures] | None:
        gazebo = self._gazebo
        if gazebo.time - self._shot < (MOVING_GAP if gazebo.busy else STILL_GAP):
            gazebo.step()
            return None
        pictures, self._shot = gazebo.step_and_shoot(), gazebo.time
        return lambda: pictures
