"""What the rigs with physics share: the clock, the controllers and the camera, all in MuJoCo.

Simulated time passes while some part waits.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tutee_core.clock import Interrupt
from tutee_core.control.executor import ArmGuard
from tutee_core.control.robot import Goal
from tutee_core.control.servos import Command, Progress
from tutee_core.memory.store import Store
from tutee_core.messages import LookRequest, Sighting
from tutee_core.motion.trajectory import Trajectory
from tutee_core.perception.images import RawImage
from tutee_core.perception.perception import Perception
from tutee_core.rigs.talking import Talking
from tutee_core.settings import (
    ExecutorSettings,
)
from tutee_core.understanding.tiers import Understanding
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.optics import FRAME
from tutee_core.worlds.simulator import Simulator

CAREFREE = ExecutorSettings(speed=1, confirm=False)
"""As the graph runs a simulator: at full speed, and without asking first."""


@dataclass
class SteppingClock:
    simulator: Simulator
    step: Callable[[], None]

    def now(self) -> float:
        return self.simulator.time

    def wall(self) -> float:
        return self.simulator.time

    def wait(self, until: Callable[[], bool], timeout: float) -> bool:
        deadline = self.now() + timeout
        while not until():
            if self.now() >= deadline:
                return False
            self.step()
        return True


@dataclass
class _Goal:
    command: Command

    @property
    def ended(self) -> bool:
        return self.command.progress is not Progress.ACTIVE

    @property
    def error(self) -> str:
        return self.command.error

    def cancel(self) -> None:
        self.command.cancel()


@dataclass
class SimControllers:
    simulator: Simulator
    servers: dict[str, Callable[[dict[str, Any]], Goal]] = field(default_factory=dict)
    """For the profile's own actions, by name."""

    def call(self, action: str, fields: dict[str, Any], interrupt: Interrupt) -> Goal:
        return self.servers[action](fields)

    def follow(self, trajectory: Trajectory, interrupt: Interrupt) -> _Goal:
        return _Goal(self.simulator.arm.follow(trajectory))

    def grip(self, position: float, effort: float, interrupt: Interrupt) -> _Goal:
        return _Goal(self.simulator.grip(position, effort))


class SimulatedRig(Talking):
    """`on_step` lets a test act in the middle of a motion, and `on_look` after each look."""

    perception: Perception
    executor: ArmGuard

    def __init__(self, simulator: Simulator, memory: Store, parser: Understanding) -> None:
        super().__init__(parser)
        self.simulator, self.memory, self._camera = simulator, memory, RgbdCamera(simulator)
        self.on_step: Callable[[], None] = lambda: None
        self.on_look: Callable[[LookRequest], None] = lambda _: None

    def step(self) -> None:
        self.simulator.step()
        self.on_step()
        positions = self.simulator.joint_states()[0].tolist()
        for joints in (self.executor.joints, self.perception.joints):
            joints.add(self.simulator.time, self.simulator.joint_names, positions)

    def close(self) -> None:
        self._camera.close()
        self.memory.close()

    def _start(self) -> None:
        self.perception.camera.set_intrinsics(self._camera.optics.intrinsics)
        mount = self._camera.optics.mount
        self.perception.frames.add(mount.frame, FRAME, mount.xyz, mount.xyzw, None)
        self.dialogue.greet()

    def _look(self, request: LookRequest) -> Sighting:
        sighting = self.perception.look(request)
        self.on_look(request)
        return sighting

    def _shoot(self) -> None:
        self.step()
        for link in self.simulator.links():
            self.perception.frames.add(*link, self.simulator.time)
        feed, (colour, depth) = self.perception.camera, self._camera.render()
        streams = (feed.add_colour, colour, "rgb8"), (feed.add_depth, depth, "16UC1")
        for add, pixels, encoding in streams[: 2 if self.simulator.profile.camera.depth else 1]:
            add(
                RawImage(
                    self.simulator.time,
                    FRAME,
                    *self._camera.size,
                    encoding,
                    pixels.strides[0],
                    pixels,
                )
            )
