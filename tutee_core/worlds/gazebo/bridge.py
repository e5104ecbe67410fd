"""Gazebo's server, stepped from the other end of a socket: `python bridge.py DESCRIPTOR`.

It runs under Gazebo's own Python, which may be another version than Tutee's and has none of its
libraries. So it imports only the standard library, and only built-in types cross the socket.
With no argument it merely checks that Gazebo's bindings load.
"""

from __future__ import annotations

import ctypes
import faulthandler
import importlib
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from multiprocessing.connection import Connection
from typing import Any

ROBOT = "tutee_robot"
CAMERA_TOPIC = "/tutee/camera"
_VERSIONS = (("", ""), ("9", "8"), ("8", "7"))
"""Of gz.sim and gz.math: Jetty and later, Ionic, Harmonic."""
_GAIN = 0.4
"""The share of a joint's error that one physics step is asked to make good."""


def _bindings() -> tuple[Any, Any]:
    for sim, math in _VERSIONS:
        try:
            maths = importlib.import_module(f"gz.math{math}")
            return importlib.import_module(f"gz.sim{sim}"), maths
        except ImportError:
            continue
    raise SystemExit("the Python bindings of Gazebo Harmonic or newer do not load")


def _fields(message: bytes) -> dict[int, Any]:
    """The integers and byte strings of a protocol buffer, by field number."""
    at, found = 0, dict[int, Any]()

    def integer() -> int:
        nonlocal at
        value = shift = 0
        while True:
            byte, at = message[at], at + 1
            value, shift = value | (byte & 127) << shift, shift + 7
            if byte < 128:
                return value

    while at < len(message):
        key, value = integer(), integer()
        if key & 7 == 2:
            found[key >> 3], at = message[at : at + value], at + value
        else:
            found[key >> 3] = value
    return found


class _Camera:
    """Gazebo renders only for a subscriber, so subscribing releases the shutter.

    This uses gz-transport's C functions, because not every Gazebo has its Python ones.
    """

    _TOPICS = tuple(f"{CAMERA_TOPIC}/{kind}".encode() for kind in ("image", "depth_image"))
    _HEADER, _DATA = 1, 5
    """Fields of gz.msgs.Image."""
    _Callback = ctypes.CFUNCTYPE(
        None, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t
    )

    def __init__(self, library: str) -> None:
        self._transport = ctypes.CDLL(library)
        self._transport.gzTransportNodeCreate.restype = ctypes.c_void_p
        self._node = ctypes.c_void_p(self._transport.gzTransportNodeCreate(None))
        self._callback, self._arrived = self._Callback(self._receive), threading.Condition()
        self._images = [(-1.0, b"")] * len(self._TOPICS)

    def open(self) -> None:
        for index, topic in enumerate(self._TOPICS):
            self._transport.gzTransportSubscribe(
                self._node, topic, self._callback, ctypes.c_size_t(index)
            )

    def collect(self, time: float, patience: float) -> list[bytes] | None:
        """The colour and the depth at that time."""
        with self._arrived:
            taken = self._arrived.wait_for(
                lambda: all(stamp > time - 1e-6 for stamp, _ in self._images), patience
            )
        for topic in reversed(self._TOPICS):  # A render for depth alone blackens the next one.
            self._transport.gzTransportUnsubscribe(self._node, topic)
        return [pixels for _, pixels in self._images] if taken else None

    def _receive(self, data: int, size: int, _: bytes, index: int) -> None:
        image = _fields(ctypes.string_at(data, size))
        stamp = _fields(_fields(image[self._HEADER]).get(1, b""))
        with self._arrived:
            self._images[index] = stamp.get(1, 0) + stamp.get(2, 0) / 1e9, image[self._DATA]
            self._arrived.notify()


class _Bridge:
    """Holds Gazebo before a physics step until an order comes, and reports once it is done."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._setup = connection, connection.recv()
        self._sim, self._math = _bindings()
        self._camera = _Camera(self._sim.__file__)
        self._order: dict[str, Any] = {}
        self._joints: list[Any] = []
        self._steps_left, self._time = 0, 0.0

    def run(self) -> None:
        fixture = self._sim.TestFixture(self._setup["world"])
        fixture.on_pre_update(self._guarded_step)
        fixture.finalize()
        fixture.server().run(True, 0, False)

    def _guarded_step(self, info: Any, ecm: Any) -> None:
        try:
            if not info.paused:
                self._step(info, ecm)
        except Exception:  # It would otherwise unwind through Gazebo's threads.
            traceback.print_exc()
            os._exit(1)

    def _step(self, info: Any, ecm: Any) -> None:
        if not self._joints:
            self._attach(ecm)
        else:
            if not self._steps_left:
                self._connection.send(self._report(ecm))
                self._accept(self._connection.recv(), ecm)
            self._steps_left -= 1
            self._drive(ecm, info.dt.total_seconds())
            if not self._steps_left and self._order["shoot"]:
                self._camera.open()
        self._time = info.sim_time.total_seconds()

    def _attach(self, ecm: Any) -> None:
        self._world = self._sim.World(self._sim.world_entity(ecm))
        robot = self._model(ecm, ROBOT)
        for name, position in self._setup["joints"].items():
            self._joints.append(joint := self._sim.Joint(robot.joint_by_name(ecm, name)))
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)
            joint.reset_position(ecm, [position])
        self._wheels = [self._sim.Joint(robot.joint_by_name(ecm, n)) for n in self._setup["wheels"]]
        for joint in self._wheels:
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)
        self._frames = [self._sim.Link(robot.link_by_name(ecm, n)) for n in self._setup["frames"]]

    def _model(self, ecm: Any, name: str) -> Any:
        return self._sim.Model(self._world.model_by_name(ecm, name))

    def _loose(self, ecm: Any) -> Iterator[tuple[str, Any]]:
        for model in map(self._sim.Model, self._world.models(ecm)):
            if not model.static(ecm) and (name := model.name(ecm)) != ROBOT:
                link = self._sim.Link(model.canonical_link(ecm))
                if link.valid(ecm):
                    yield name, link

    def _report(self, ecm: Any) -> dict[str, Any]:
        patience = self._order.get("shoot")
        return {
            "time": self._time,
            "positions": [joint.position(ecm)[0] for joint in self._joints],
            "velocities": [joint.velocity(ecm)[0] for joint in self._joints],
            "wheels": [(joint.position(ecm)[0], joint.velocity(ecm)[0]) for joint in self._wheels],
            "frames": [_numbers(link.world_pose(ecm)) for link in self._frames],
            "models": {n: _numbers(link.world_inertial_pose(ecm)) for n, link in self._loose(ecm)},
            "pictures": self._camera.collect(self._time, patience) if patience else None,
        }

    def _accept(self, order: dict[str, Any], ecm: Any) -> None:
        if order["grip"] != self._order.get("grip"):
            limits = self._math.Vector2d(-order["grip"], order["grip"])
            self._joints[len(order["arm"])].set_effort_limits(ecm, [limits])
        for name, pose in order["moves"].items():
            self._model(ecm, name).set_world_pose_cmd(ecm, self._math.Pose3d(*pose))
        self._order, self._steps_left = order, self._setup["steps"]

    def _drive(self, ecm: Any, step: float) -> None:
        """Motors are given speeds, which the physics reaches only within their effort limits."""
        order, joints = self._order, iter(self._joints)
        ahead = (self._setup["steps"] / 2 - self._steps_left - 1) * step
        for (halfway, speed), joint in zip(order["arm"], joints, strict=False):
            error = halfway + speed * ahead - joint.position(ecm)[0]
            joint.set_velocity(ecm, [speed + _GAIN * error / step])
        driver = next(joints)
        position, fastest = driver.position(ecm)[0], self._setup["finger_speed"]
        speed = _GAIN * (order["finger"] - position) / step
        driver.set_velocity(ecm, [min(max(speed, -fastest), fastest)])
        # DART has no mimic joints, so strong motors keep the other fingers in line.
        for (factor, offset), joint in zip(self._setup["mimics"], joints, strict=True):
            error = factor * position + offset - joint.position(ecm)[0]
            joint.set_velocity(ecm, [_GAIN * error / step])
        for speed, joint in zip(order.get("wheels", ()), self._wheels, strict=True):
            joint.set_velocity(ecm, [speed])
        for name, drag in order["rolling"].items():
            link = self._sim.Link(self._model(ecm, name).canonical_link(ecm))
            link.enable_velocity_checks(ecm, True)
            if spin := link.world_angular_velocity(ecm):
                link.add_world_wrench(ecm, self._math.Vector3d(), spin * -drag)


def _numbers(pose: Any) -> tuple[float, ...]:
    turn = pose.rot()
    return pose.x(), pose.y(), pose.z(), turn.x(), turn.y(), turn.z(), turn.w()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        faulthandler.enable()
        _Bridge(Connection(int(sys.argv[1]))).run()
    else:
        _bindings()
    os._exit(0)
