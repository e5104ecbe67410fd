"""A simulated cell with the printed marker in it, whose arm is moved as if by hand."""

from unittest import mock
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from tests.stories import kinematics
from tutee_core.cell import marker
from tutee_core.cell.poses import inverse, rigid
from tutee_core.cell.session import Session
from tutee_core.motion.collision import Collisions
from tutee_core.motion.kinematics import pointing_down, yaw_of
from tutee_core.perception.images import RawImage
from tutee_core.perception.lens import Lens
from tutee_core.robots.profile import Pose
from tutee_core.worlds import mjcf
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.engine import mujoco
from tutee_core.worlds.optics import ACROSS_THE_TABLE, FRAME, HEIGHT, WIDTH, optics
from tutee_core.worlds.scene import Scene
from tutee_core.worlds.simulator import Simulator

DISTORTION = (0.12, -0.25, 0.002, -0.001, 0.1)
NOISE, BACKLASH = 4.0, np.radians(0.03)
"""Standard deviations: of a pixel's grey level, and of a joint from where it says it is."""
ON_THE_TABLE = rigid((np.pi, 0, 0), (0.5, 0, 0.002)) @ rigid((0, 0, 1.4), (0, 0, 0))
IN_THE_FINGERS = (
    inverse(pointing_down((0.5, 0, 0.33), np.pi / 2))
    @ Pose(frame="base", **ACROSS_THE_TABLE).matrix
    @ rigid((0, 0, 0), (0, 0, 0.6))
)
"""Ahead of the hand, leaning back to face the fixed camera."""


class MarkedCell:
    """`scale` is that of the print. The lens distorts, and the pixels and the joints are noisy."""

    def __init__(self, profile, folder, scale=1.0, seed=0):
        self.profile, self.kinematics = profile, kinematics(profile)
        self.on_wrist, self.random = bool(profile.camera.views), np.random.default_rng(seed)
        self.optics = optics(profile)
        self.lens = Lens(WIDTH, HEIGHT, self.optics.intrinsics, "plumb_bob", DISTORTION)
        page = marker.page()
        page.resize((page.width // 3, page.height // 3), 4).convert("RGB").save(folder / "page.png")
        model = self._with_marker(mjcf.build(profile, [], False)[0], folder / "page.png", scale)
        with mock.patch.object(mjcf, "build", return_value=(model, {})):
            self.simulator = Simulator(profile, Scene(objects=[]))
        self.camera = RgbdCamera(self.simulator)
        rows, columns = np.indices((HEIGHT, WIDTH), dtype=float)
        straight = self.lens.straighten(np.column_stack([columns.ravel(), rows.ravel()]))
        self._warp = straight.reshape(HEIGHT, WIDTH, 2).astype(np.float32)

    def _with_marker(self, model, image, scale):
        root, add = ElementTree.fromstring(model), ElementTree.SubElement
        add(root.find("asset"), "texture", name="page", type="2d", file=str(image))
        add(root.find("asset"), "material", name="page", texture="page", specular="0")
        body = root.find("worldbody" if self.on_wrist else ".//body[@name='tutee_tool']")
        pose = (ON_THE_TABLE if self.on_wrist else IN_THE_FINGERS) @ rigid((np.pi, 0, 0), (0, 0, 0))
        numbers = {
            "size": (*np.multiply(marker.PAGE, scale / 2), 0.0005),
            "pos": pose[:3, 3],
            "quat": Rotation.from_matrix(pose[:3, :3]).as_quat(scalar_first=True),
        }
        text = {key: " ".join(map(str, value)) for key, value in numbers.items()}
        add(body, "geom", text, type="box", material="page", contype="0", conaffinity="0", mass="0")
        return ElementTree.tostring(root, encoding="unicode")

    def true_mount(self, frame):
        home, mount = self.kinematics.home, self.optics.mount
        camera = self.kinematics.link_pose(home, mount.frame) @ mount.matrix
        return inverse(self.kinematics.link_pose(home, frame)) @ camera

    def poses(self, count, tilt=(0.4, 0.4, 0.6)):
        """Joints at which the camera faces the marker, give or take `tilt` about its axes."""
        found, collisions = [], Collisions(self.kinematics)
        camera = self.true_mount("tutee_tool" if self.on_wrist else self.profile.base_frame)
        for _ in range(50 * count):
            place = self.random.uniform((-0.12, -0.04, 0.42), (0.12, 0.04, 0.68))
            seen = rigid(self.random.uniform(-1, 1, 3) * tilt, place)
            if self.on_wrist:
                tool = ON_THE_TABLE @ inverse(seen) @ inverse(camera)
            else:
                tool = camera @ seen @ inverse(IN_THE_FINGERS)
            joints = self.kinematics.solve(tool, self.kinematics.facing(tool[:3, 3], yaw_of(tool)))
            if joints is not None and not collisions.of_arm(joints, 0.0):
                found.append(joints)
            if len(found) == count:
                return found
        raise AssertionError("the arm cannot show the marker")

    def shoot(self, joints):
        """Colour and depth, with the arm there."""
        really = self.random.normal(joints, BACKLASH)
        for name, position in zip(self.profile.joints, really, strict=True):
            self.simulator.data.joint(name).qpos[:] = position
        mujoco.mj_forward(self.simulator.model, self.simulator.data)
        colour, depth = self.camera.render()
        colour = cv2.GaussianBlur(
            cv2.remap(colour, self._warp, None, cv2.INTER_LINEAR), (0, 0), 0.7
        )
        noise = self.random.standard_normal(colour.shape, np.float32) * NOISE
        return np.clip(colour + noise, 0, 255).astype(np.uint8), depth

    def close(self):
        self.camera.close()


def raw(pixels, stamp, frame=FRAME):
    encoding = "rgb8" if pixels.ndim == 3 else "16UC1"
    height, width = pixels.shape[:2]
    return RawImage(stamp, frame, width, height, encoding, pixels.strides[0], pixels.tobytes())


class User:
    """Runs a session by hand, and is its clock."""

    def __init__(self, cell, files, wanted=12, patience=60.0):
        self.cell, self.time, self.heard, self.going = cell, 100.0, [], True
        self.session = Session(cell.kinematics, files, self, self.heard.append)
        self.session.sampler.lens = cell.lens
        self.session.sampler.camera.set_intrinsics(cell.lens.matrix)
        self.limits = wanted, patience

    def now(self):
        return self.time

    wall = now

    @property
    def text(self):
        return "\n".join(self.heard)

    def holds(self, joints, pictures, seconds=1.6):
        profile, sampler = self.cell.profile, self.session.sampler
        for _ in range(round(seconds / 0.4)):
            self.time += 0.4
            sampler.joints.add(self.time, [*profile.joints, profile.gripper.joint], [*joints, 0.0])
            if pictures:
                sampler.camera.add_colour(raw(pictures[0], self.time))
            if pictures and profile.camera.depth:
                sampler.camera.add_depth(raw(pictures[1], self.time))
            self.going = self.session.step(*self.limits)

    def visits(self, poses):
        for joints in poses:
            self.holds(joints, self.cell.shoot(joints))
