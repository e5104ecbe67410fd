"""An arm at a table in MuJoCo. Not thread-safe, and bound to the thread that first renders."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from tutee_core.arrays import Array
from tutee_core.robots.description import TOOL, Link
from tutee_core.robots.profile import Profile
from tutee_core.worlds import mjcf
from tutee_core.worlds.engine import mujoco
from tutee_core.worlds.groceries import KINDS
from tutee_core.worlds.optics import with_camera
from tutee_core.worlds.scene import Scene, SceneObject
from tutee_core.worlds.simulation import PERIOD, Simulation, Truth


class Simulator(Simulation):
    model: Any = None
    data: Any = None

    def __init__(self, profile: Profile, scene: Scene, detailed: bool = False) -> None:
        super().__init__(with_camera(profile, scene.room.camera if scene.room else None))
        self._detailed, self.room = detailed, scene.room
        self._build(list(scene.objects))
        self.joint_names = [self.model.joint(index).name for index in range(self._robot_size)]
        driven = (*profile.joints, profile.gripper.joint)
        *self._arm, self._finger = (self.joint_names.index(name) for name in driven)
        *self._motors, self._finger_motor = (self.model.actuator(name).id for name in driven)
        self.data.qpos[self._arm] = profile.home
        self.data.qpos[self._finger] = profile.gripper.open
        for joint, (offset, factor) in zip(
            self.model.eq_obj1id, self.model.eq_data[:, :2], strict=True
        ):
            self.data.qpos[joint] = offset + factor * profile.gripper.open
        # Wide things go first, so that a block listed before its bowl still ends up inside it.
        order = sorted(self.objects, key=lambda item: -KINDS[item.kind].radius)
        for index in range(len(order)):
            self._joint(index).qpos[:3] = (5 + index, 5, 5)
        for item in order:
            self._set_down(item)
        self._settle()

    @property
    def builder(self) -> mjcf.Builder:
        """What writes its model. It can be sent to another process."""
        return partial(mjcf.build, room=self.room)

    @property
    def time(self) -> float:
        return float(self.data.time)

    def joint_states(self) -> tuple[Array, Array]:
        return self.data.qpos[: self._robot_size].copy(), self.data.qvel[: self._robot_size].copy()

    @property
    def finger_position(self) -> float:
        return float(self.data.qpos[self._finger])

    def links(self) -> Iterator[Link]:
        base, inverse = self.model.body(self.profile.base_frame).id, np.empty(4)
        tree = np.flatnonzero(self.model.body_rootid == self.model.body_rootid[base])
        for body in tree[tree > base]:
            child, parent = self.data.body(body), self.data.body(self.model.body_parentid[body])
            if child.name == TOOL:
                continue
            offset, turn = (child.xpos - parent.xpos) @ parent.xmat.reshape(3, 3), np.empty(4)
            mujoco.mju_negQuat(inverse, parent.xquat)
            mujoco.mju_mulQuat(turn, inverse, child.xquat)
            yield parent.name, child.name, offset.tolist(), turn[[1, 2, 3, 0]].tolist()

    def _limit_grip(self, force: float) -> None:
        effort = force * mjcf.lever(self.profile)
        self.model.actuator_forcerange[self._finger_motor] = (-effort, effort)

    def step(self) -> None:
        data, gripper = self.data, self.profile.gripper
        position, velocity = self.arm.update(PERIOD, data.qpos[self._arm])
        data.ctrl[self._motors] = position + velocity * mjcf.SERVO_LAG
        travel, speed = (
            gripper.gap(self.finger_position) / 2,
            data.qvel[self._finger] * mjcf.lever(self.profile),
        )
        data.ctrl[self._finger_motor] = gripper.position(
            2 * self.gripper.update(PERIOD, travel, speed)
        )
        mujoco.mj_step(self.model, data, nstep=round(PERIOD / mjcf.TIMESTEP))

    def truth(self) -> Truth:
        centres, held = {}, ""
        fingers = set(np.delete(self.model.jnt_bodyid[: self._robot_size], self._arm))
        if jaw := mjcf.fixed_jaw(self.profile):
            fingers.add(self.model.body(jaw).id)
        touching = self.model.geom_bodyid[self.data.contact.geom]
        for index, item in enumerate(self.objects):
            body = self.data.body(f"object{index}")
            centre = body.xpos + body.xmat.reshape(3, 3)[:, 2] * KINDS[item.kind].height / 2
            centres[item.name] = tuple(round(float(value), 4) for value in centre)
            others = set(touching[(touching == body.id).any(axis=1)].ravel()) - {body.id}
            # One finger's contact may lapse for a step. Then nothing else bears the object.
            if len(others & fingers) > 1 or (others and others <= fingers):
                held = item.name
        return Truth(centres, held)

    def move(self, moved: SceneObject) -> None:
        self._set_down(moved)
        self._settle()

    def add(self, item: SceneObject) -> None:
        self._require_room(item)
        self._build([*self.objects, item])
        self.move(item)

    def remove(self, name: str) -> None:
        gone = self.find(name)
        self._build([item for item in self.objects if item is not gone])
        self._settle()

    def _joint(self, index: int) -> Any:
        return self.data.joint(self._robot_size + index)

    def _build(self, objects: list[SceneObject]) -> None:
        """Compile a model with these objects, and carry the present state over to it."""
        source = self.builder(self.profile, objects, self._detailed)
        model = mujoco.MjModel.from_xml_string(*source)
        data = mujoco.MjData(model)
        self._robot_size = size = model.njnt - len(objects)
        if self.data is not None:
            data.time = self.data.time
            data.qpos[:size], data.qvel[:size] = self.joint_states()
            model.actuator_forcerange[:] = self.model.actuator_forcerange
            for index, item in enumerate(self.objects):
                if item in objects:
                    data.joint(size + objects.index(item)).qpos[:] = self._joint(index).qpos
        self.model, self.data, self.objects = model, data, objects

    def _set_down(self, item: SceneObject) -> None:
        """Rest it at the lowest height where it is inside nothing else."""
        index = self.objects.index(self.find(item.name))
        joint, body = self._joint(index), self.model.body(f"object{index}").id
        half_turn = math.radians(item.yaw) / 2
        joint.qvel[:] = 0
        for height in np.arange(0.0002, 1.0, 0.002) + self._ground(item):
            joint.qpos[:] = (*item.at, height, math.cos(half_turn), 0, 0, math.sin(half_turn))
            mujoco.mj_fwdPosition(self.model, self.data)
            contact = self.data.contact
            if body not in self.model.geom_bodyid[contact.geom[contact.dist < 0]]:
                return
