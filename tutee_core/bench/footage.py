"""Records what the camera shows while the robot picks and places, and plays it to perception."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.bench.trials import Trial, name
from tutee_core.messages import LookRequest, Sighting
from tutee_core.motion.kinematics import Kinematics
from tutee_core.perception.images import Picture, RawImage
from tutee_core.perception.labels import Labeller
from tutee_core.perception.perception import Perception
from tutee_core.rigs.table import Rig
from tutee_core.robots.description import simulated_urdf
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.scene import SceneObject


@dataclass(frozen=True)
class Frame:
    picture: Picture
    camera: Array
    joints: dict[str, float]
    request: LookRequest
    moment: int
    """Which of the robot's own looks it belongs to."""
    asked: str = ""
    """What a user asks to be shown in it. Empty for a look that the robot took for its work."""
    truth: tuple[tuple[float, ...], ...] = ()
    """The centres of the things of that name, for judging."""

    def project(self, points: Array) -> tuple[Array, Array]:
        """Each point's pixel, and how many pixels a metre spans there."""
        seen = (points - self.camera[:3, 3]) @ self.camera[:3, :3] @ self.picture.intrinsics.T
        return seen[:, :2] / seen[:, 2:], self.picture.intrinsics[0, 0] / seen[:, 2]


def record(trial: Trial, labeller: Labeller) -> list[Frame]:
    """After each look of the robot's, each thing on the table is asked for, in a new frame."""
    frames: list[Frame] = []
    with tempfile.TemporaryDirectory() as home, closing(Rig(trial.scene, labeller, home)) as rig:
        perception, simulator = rig.perception, rig.simulator

        def keep(request: LookRequest, moment: int) -> Frame:
            picture = perception.camera.picture_after(-np.inf)
            assert picture
            pose = perception.frames.pose(
                simulator.profile.base_frame, picture.frame, picture.stamp
            )
            assert pose is not None
            joints = zip(simulator.joint_names, simulator.joint_states()[0].tolist(), strict=True)
            return Frame(picture, pose, dict(joints), request, moment)

        def ask_for_each(request: LookRequest) -> None:
            frames.append(keep(request, moment := len(frames)))
            truth = simulator.truth()
            standing = [item for item in trial.scene.objects if item.name != truth.held]
            for item in standing:
                perception.look(query := _query(item, request.held))
                centres = tuple(truth.centres[o.name] for o in standing if name(o) == name(item))
                frames.append(replace(keep(query, moment), asked=name(item), truth=centres))

        rig.on_look = ask_for_each
        rig.say(trial.command)
    return frames


def _query(item: SceneObject, held: str) -> LookRequest:
    colours = (item.color,) if name(item) != item.kind else ()
    return LookRequest((item.kind,), colours, held=held)


class Player:
    """A new perception, with the clock that it would have had."""

    def __init__(self, labeller: Labeller) -> None:
        self._profile, self._time = load_profile("panda"), 0.0
        kinematics = Kinematics(self._profile, simulated_urdf(self._profile))
        self._perception = Perception(kinematics, labeller, self, PerceptionSettings())

    def look(self, frame: Frame) -> Sighting:
        perception, picture = self._perception, frame.picture
        self._time, (height, width) = picture.stamp - 1e-6, picture.depth.shape
        perception.joints.add(picture.stamp, list(frame.joints), list(frame.joints.values()))
        turn = Rotation.from_matrix(frame.camera[:3, :3]).as_quat().tolist()
        place = frame.camera[:3, 3].tolist()
        perception.frames.add(self._profile.base_frame, picture.frame, place, turn, None)
        perception.camera.set_intrinsics(picture.intrinsics)
        head = picture.stamp, picture.frame, width, height
        perception.camera.add_colour(RawImage(*head, "rgb8", 3 * width, picture.colour))
        perception.camera.add_depth(RawImage(*head, "32FC1", 4 * width, picture.depth))
        return perception.look(frame.request)

    def now(self) -> float:
        return self._time

    wall = now

    def wait(self, until: Callable[[], bool], timeout: float) -> bool:
        return until()
