"""What every simulator offers to its node, and the part of that which needs no physics."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tutee_core.arrays import Array
from tutee_core.control.servos import ArmServo, Command, GripperServo
from tutee_core.errors import refusal, suggest
from tutee_core.messages import Code
from tutee_core.robots.description import Link
from tutee_core.robots.profile import Profile
from tutee_core.worlds.rooms.carriage import Carriage
from tutee_core.worlds.scene import MAX_OBJECTS, SceneObject

PERIOD = 0.01
"""Simulated seconds in one `step`."""


@dataclass(frozen=True)
class Truth:
    """For judging a run. The robot never sees it."""

    centres: dict[str, tuple[float, ...]]
    held: str
    collisions: int = 0
    """Of a robot on a base, with walls, furniture or the person."""


class Simulation(ABC):
    """Time passes only in `step` and in edits. Not thread-safe."""

    joint_names: list[str]
    carriage: Carriage | None = None
    """The base, if the arm is on one."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.objects: list[SceneObject] = []
        self.arm = ArmServo(profile.joints, np.array(profile.home))
        self.gripper = GripperServo(profile.gripper.stroke / 2)

    @property
    @abstractmethod
    def time(self) -> float: ...

    @property
    @abstractmethod
    def finger_position(self) -> float: ...

    @abstractmethod
    def joint_states(self) -> tuple[Array, Array]:
        """Positions and velocities, in the order of `joint_names`."""

    @abstractmethod
    def links(self) -> Iterator[Link]: ...

    @abstractmethod
    def step(self) -> None: ...

    @abstractmethod
    def truth(self) -> Truth: ...

    @abstractmethod
    def move(self, moved: SceneObject) -> None:
        """Put an object of this scene at a new place, as a person reaching in would."""

    @abstractmethod
    def add(self, item: SceneObject) -> None: ...

    @abstractmethod
    def remove(self, name: str) -> None: ...

    @abstractmethod
    def _limit_grip(self, force: float) -> None:
        """Newtons, shared between the fingers."""

    @property
    def busy(self) -> bool:
        """Whether a controller is working on a goal."""
        return self.arm.active or self.gripper.active or self.driving

    @property
    def driving(self) -> bool:
        return bool(self.carriage and self.carriage.moving)

    def refurnish(self, carried: Sequence[SceneObject]) -> None:
        """The carriage's scene has changed, and these objects have gone along with it."""
        for item in carried:
            self.move(item)

    def grip(self, position: float, effort: float) -> Command:
        """Command the gripper's joint. An effort of zero means the profile's."""
        gripper = self.profile.gripper
        self._limit_grip(effort if effort > 0 else gripper.effort)
        gap = min(max(gripper.gap(position), 0), gripper.stroke)
        return self.gripper.move(gap / 2, gripper.gap(self.finger_position) / 2)

    def find(self, name: str) -> SceneObject:
        for item in self.objects:
            if item.name == name:
                return item
        names = (item.name for item in self.objects)
        raise refusal(Code.NOT_FOUND, f"the scene has no object '{name}'; {suggest(name, names)}")

    def _ground(self, item: SceneObject) -> float:
        """The height of the table or the furniture under it."""
        return self.carriage.scene.height_at(item.at) if self.carriage else 0.0

    def _require_room(self, item: SceneObject) -> None:
        if any(other.name == item.name for other in self.objects):
            raise refusal(Code.INVALID, f"the scene already has an object '{item.name}'")
        if len(self.objects) >= MAX_OBJECTS:
            raise refusal(Code.INVALID, f"a scene holds at most {MAX_OBJECTS} objects")

    def _settle(self) -> None:
        """Let things come to rest, unless that would skip part of a motion."""
        for _ in range(1 if self.busy else 30):
            self.step()
