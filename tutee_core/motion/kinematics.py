"""The arm's kinematics and collision shapes, read from its URDF by Pinocchio."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pinocchio as pin
from numpy.typing import ArrayLike, NDArray

from tutee_core.arrays import Array
from tutee_core.errors import InputError
from tutee_core.robots.description import TOOL, Description, Link
from tutee_core.robots.profile import Profile

LIMIT_MARGIN, SPARE = 0.03, 0.03
Tilt = tuple[float, float]
"""The x and y of a rotation vector."""
UPRIGHT = (0.0, 0.0)


def pointing_down(position: ArrayLike, yaw: float, tilt: Tilt = UPRIGHT) -> Array:
    """The tool's pose when its fingers point down and close along `yaw`, and it is then tilted."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    pose = np.array([[-sin, cos, 0, 0], [cos, sin, 0, 0], [0, 0, -1, 0], [0, 0, 0, 1.0]])
    pose[:3, 3] = position
    return tilted(pose, tilt) if any(tilt) else pose


def tilted(pose: Array, tilt: Tilt) -> Array:
    """About its own origin."""
    turned = pose.copy()
    turned[:3, :3] = pin.exp3(np.array([*tilt, 0.0])) @ pose[:3, :3]
    return turned


def yaw_of(pose: Array) -> float:
    return math.atan2(pose[1, 1], pose[0, 1])


class Kinematics:
    """Joint vectors are in the profile's order, and poses are 4x4 in the base frame.

    It keeps scratch data, so one thread uses it at a time.
    """

    def __init__(self, profile: Profile, urdf: str) -> None:
        self.profile, description = profile, Description(profile, urdf)
        try:
            self.model = model = pin.buildModelFromXML(description.text)
            self.shapes = pin.buildGeomFromUrdfString(model, description.text, pin.COLLISION)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"the robot's description is not usable: {error}") from None
        self._rebase(profile.base_frame)
        self._fingers = [model.joints[model.getJointId(name)].idx_q for name in description.fingers]
        self._gearing = np.array(list(description.fingers.values()))
        self._data, self._shape_data = model.createData(), self.shapes.createData()
        self._tool = model.getFrameId(TOOL, pin.BODY)
        joints = [model.joints[model.getJointId(name)] for name in profile.joints]
        self._arm = np.array([joint.idx_q for joint in joints])
        self._columns = np.array([joint.idx_v for joint in joints])
        self.wrist = joints[-1].id
        self.leans = len(joints) == 5
        """Whether it has to lean its tool outward to reach high or far."""
        pin.forwardKinematics(model, self._data, pin.neutral(model))
        self._axis = self._data.oMi[joints[0].id].translation[:2].copy()
        self.low = model.lowerPositionLimit[self._arm] + LIMIT_MARGIN
        self.high = model.upperPositionLimit[self._arm] - LIMIT_MARGIN
        self.max_speed: Array = model.velocityLimit[self._columns] * profile.speed
        self.home = np.array(profile.home)
        self._tree = [ends for ends in description.tree if ends[1] != TOOL]
        self.endless = description.endless
        for pose in (profile.home, *profile.camera.views):
            for index in np.flatnonzero((pose < self.low) | (pose > self.high)):
                raise InputError(
                    f"the profile puts {profile.joints[index]} at {pose[index]:g},"
                    f" outside {self.low[index]:.2f} to {self.high[index]:.2f}"
                )
        for shape in self.shapes.geometryObjects:
            shape.geometry.computeLocalAABB()
        bounds = [shape.geometry.aabb_local for shape in self.shapes.geometryObjects]
        self.boxes = [(np.array(box.min_), np.array(box.max_)) for box in bounds]

    def configuration(self, joints: Array, gap: float = 0.0) -> Array:
        """Pinocchio's vector."""
        full = np.empty(self.model.nq)
        full[self._fingers] = self._gearing @ (self.profile.gripper.position(gap), 1)
        full[self._arm] = joints
        return full

    def link_pose(self, joints: Array, link: str) -> Array:
        pin.forwardKinematics(self.model, self._data, self.configuration(joints))
        frame = self.model.getFrameId(link, pin.BODY)
        return np.array(pin.updateFramePlacement(self.model, self._data, frame).homogeneous)

    def links(self, joints: Array, gap: float) -> Iterator[Link]:
        """As `tf` carries them."""
        pin.framesForwardKinematics(self.model, self._data, self.configuration(joints, gap))
        for parent, child in self._tree:
            above, below = (self._data.oMf[self.model.getBodyId(name)] for name in (parent, child))
            pose = pin.SE3ToXYZQUAT(above.actInv(below)).tolist()
            yield parent, child, pose[:3], pose[3:]

    def tool_pose(self, joints: Array) -> Array:
        return self.link_pose(joints, TOOL)

    def bearing(self, position: Array) -> float:
        """The heading of a place from the first joint."""
        return math.atan2(position[1] - self._axis[1], position[0] - self._axis[0])

    def tilt(self, position: Array, lean: float) -> Tilt:
        """What swings the fingertips of a tool there outward by `lean` radians."""
        bearing = self.bearing(position)
        return lean * math.sin(bearing), -lean * math.cos(bearing)

    def facing(self, position: Array, yaw: float) -> Array:
        """Home, with the first joint turned toward a place and the last toward a heading."""
        joints = self.home.copy()
        x, y = self.tool_pose(joints)[:2, 3]
        full = self.configuration(joints)
        jacobian = pin.computeFrameJacobian(self.model, self._data, full, self._tool, pin.WORLD)
        first, last = np.sign(jacobian[5, self._columns[[0, -1]]])
        joints[0] += first * math.remainder(
            math.atan2(position[1], position[0]) - math.atan2(y, x), math.tau
        )
        joints[-1] += last * math.remainder(yaw - yaw_of(self.tool_pose(joints)), math.tau)
        for other in (joints[-1] - math.tau, joints[-1] + math.tau) if self.leans else ():
            if self.low[-1] < other < self.high[-1]:
                joints[-1] = other
        return np.asarray(np.clip(joints, self.low, self.high))

    def solve(self, pose: Array, seed: Array) -> Array | None:
        """Joints near `seed` that put the tool at `pose`, by damped least squares."""
        target, joints, damping = pin.SE3(pose), seed, 1e-4 * np.eye(6)
        # Five joints cannot make up for the rounding of the angles in their URDF.
        close = 1e-6 if self.leans else 1e-8
        # They also work at their limits, which a curve through such points would overshoot.
        low, high = self.low + SPARE * self.leans, self.high - SPARE * self.leans
        for _ in range(40):
            full = self.configuration(joints)
            pin.forwardKinematics(self.model, self._data, full)
            tool = pin.updateFramePlacement(self.model, self._data, self._tool)
            error = pin.log6(tool.actInv(target)).vector
            if error @ error < close:
                return joints
            jacobian = pin.computeFrameJacobian(self.model, self._data, full, self._tool, pin.LOCAL)
            jacobian = jacobian[:, self._columns]
            step = jacobian.T @ np.linalg.solve(jacobian @ jacobian.T + damping, error)
            step *= min(1.0, 0.5 / max(np.abs(step).max(), 1e-9))
            before, joints = joints, np.minimum(np.maximum(joints + step, low), high)
            if self.leans and np.abs(joints - before).max() < 1e-4:
                break
        return None

    def covers(self, points: Array, joints: Array, gap: float, margin: float) -> NDArray[np.bool_]:
        """Which points are the robot itself: within `margin` of a link's bounding box."""
        full = self.configuration(joints, gap)
        pin.updateGeometryPlacements(self.model, self._data, self.shapes, self._shape_data, full)
        inside = np.zeros(len(points), dtype=bool)
        x, y, z = np.ascontiguousarray(points.T)
        for (low, high), placement in zip(self.boxes, self._shape_data.oMg, strict=True):
            rotation, half = placement.rotation, (high - low) / 2 + margin
            middle, reach = placement.act((low + high) / 2), np.abs(rotation) @ half
            near = np.flatnonzero(np.abs(z - middle[2]) < reach[2])
            near = near[np.abs(x[near] - middle[0]) < reach[0]]
            near = near[np.abs(y[near] - middle[1]) < reach[1]]
            inside[near] |= (np.abs((points[near] - middle) @ rotation) < half).all(axis=1)
        return inside

    def corners(self, joints: Array, gap: float, margin: float) -> list[Array]:
        """Of each link's bounding box, grown by `margin`."""
        full = self.configuration(joints, gap)
        pin.updateGeometryPlacements(self.model, self._data, self.shapes, self._shape_data, full)
        return [
            np.array(list(product(*zip(low - margin, high + margin, strict=True)))) @ at.rotation.T
            + at.translation
            for (low, high), at in zip(self.boxes, self._shape_data.oMg, strict=True)
        ]

    def _rebase(self, base: str) -> None:
        """Make the base frame the origin, wherever the URDF's root is."""
        frame = self.model.frames[self.model.getFrameId(base, pin.BODY)]
        if frame.parentJoint:
            raise InputError(f"the base frame '{base}' moves with the arm")
        inverse = frame.placement.inverse()
        for joint in range(1, self.model.njoints):
            if not self.model.parents[joint]:
                self.model.jointPlacements[joint] = inverse * self.model.jointPlacements[joint]
        for fixed in (*self.model.frames, *self.shapes.geometryObjects):
            if not fixed.parentJoint:
                fixed.placement = inverse * fixed.placement
