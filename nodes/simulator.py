"""MuJoCo as a robot."""

from __future__ import annotations

from collections.abc import Callable

from tutee_core.robots.profile import load_profile
from tutee_core.settings import SimulatorSettings
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.optics import Pictures
from tutee_core.worlds.pacing import Rate
from tutee_core.worlds.recorder import Recorder
from tutee_core.worlds.rooms.scene import Rooms, scene_for
from tutee_core.worlds.rooms.simulator import RoomsSimulator
from tutee_core.worlds.simulator import Simulator
from tutee_core.worlds.window import Window
from tutee_nodes.sim_node import SimulationNode

MOVING_CAMERA_RATE, DRIVING_CAMERA_RATE = 4.0, 1.0
"""In hertz of wall time. Software rendering is dear, so the camera slows while the arm moves."""


class SimulatorNode(SimulationNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        self._settings = settings = self.settings(SimulatorSettings)
        profile = load_profile(settings.robot)
        scene, detailed = scene_for(profile, settings.scene), bool(settings.record)
        simulator = (
            RoomsSimulator(profile, scene, detailed)
            if isinstance(scene, Rooms)
            else Simulator(profile, scene, detailed)
        )
        self._camera, self._shutter = RgbdCamera(simulator), Rate()
        self.cleanup.callback(self._camera.close)
        self._audience: list[Recorder | Window] = []
        if settings.record:
            self._audience.append(Recorder(simulator, settings.record))
        if settings.window:
            self._audience.append(Window(simulator))
        for viewer in self._audience:
            self.cleanup.callback(viewer.close)
        self.offer(simulator, settings.fast)

    def advance(self) -> Callable[[], Pictures] | None:
        self._sim.step()
        rate = MOVING_CAMERA_RATE if self._sim.busy else self._settings.camera_rate
        rate = DRIVING_CAMERA_RATE if self._sim.driving else rate
        return self._camera.render if self._shutter.due(rate) else None

    def show(self) -> None:
        for viewer in self._audience:
            viewer.update()
