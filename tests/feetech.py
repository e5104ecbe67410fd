"""Six STS3215 servos on a pty, whose shafts are the simulated SO-101's joints.

It shares no code with the driver. The registers are those of LeRobot's control table, and the
packets those of the maker's SDK.
"""

import json
import math
import os
import select
import threading
import time
import tty

import numpy as np

from tutee_core.robots.profile import load_profile
from tutee_core.worlds.engine import mujoco
from tutee_core.worlds.mjcf import TIMESTEP
from tutee_core.worlds.scene import Scene
from tutee_core.worlds.simulator import Simulator

SO101 = load_profile("so101")
NAMES = (*SO101.joints, "gripper")
TICK = math.tau / 4096
SHOULDER_STOP = 1.81
"""Past the URDF's limit, as in the calibrations of real arms."""
FOLDED = (0.0, -1.8, 1.54, 1.26, 0.0, -0.15)
"""As the arm lies when it has no power."""
ENCODERS = (3900, 410, 2047, 1200, 3000, 95)
"""What each reads at the URDF's zero, as the horns happened to be put on."""
STALL, STIFFNESS, DAMPING, FRICTION = 1.9, 17.0, 0.9, 0.03
"""In newton metres and radians. With this stiffness the stretched arm sags by a centimetre."""
READ, WRITE, SYNC_READ, SYNC_WRITE = 2, 3, 0x82, 0x83


class Servo:
    def __init__(self, number, encoder):
        self.encoder, self.alarms, self.silent = encoder, 0, False
        self.memory, self.stores = bytearray(87), 0
        factory = {3: 777, 5: number, 11: 4095, 16: 1000, 18: 12, 21: 32, 22: 32, 28: 500, 36: 80}
        for address, value in factory.items():
            self.set(address, value, 1 + (value > 255))
        self.kept = bytes(self.memory[:40])
        self.restart()

    def restart(self):
        """As when its power comes back."""
        self.memory[:56] = self.kept + bytes(16)
        self.memory[48:50], self.memory[55], self.memory[63] = self.memory[16:18], 1, 30

    def get(self, address, sign=16):
        raw = int.from_bytes(self.memory[address : address + 2], "little")
        return -(raw ^ 1 << sign) if raw >> sign & 1 else raw

    def set(self, address, value, size=2, sign=15):
        raw = abs(value) | (value < 0) << sign
        self.memory[address : address + size] = raw.to_bytes(size, "little")

    def write(self, address, data):
        self.memory[address : address + len(data)] = data
        if address < 40 and not self.memory[55]:
            self.kept, self.stores = bytes(self.memory[:40]), self.stores + 1
        if address <= 42 < address + len(data):  # A goal switches it on.
            self.memory[40] = 1

    def reading(self, angle):
        return round(self.encoder + angle / TICK - self.get(31, 11)) % 4096

    def error(self, angle):
        """Radians to its goal. It does not go the short way round."""
        goal = min(max(self.get(42, 15), self.get(9)), self.get(11))
        return (goal - self.reading(angle)) * TICK


class Arm:
    """Physics advances at each group read: by 20 ms, or if `timed` by the time since the last."""

    def __init__(self, objects=(), pose=(*SO101.home, 0.5), calibrated=True, timed=False):
        self.simulator = simulator = Simulator(SO101, Scene(objects=objects))
        self.model, self.data = model, data = simulator.model, simulator.data
        self.servos = [Servo(number, zero) for number, zero in enumerate(ENCODERS, 1)]
        self.lock, self.corrupt_every, self.sent = threading.RLock(), 0, 0
        self.by_hand = False
        """Whether a person holds it, so that it stays where it is put."""
        model.body_gravcomp[:], model.dof_armature[:6], model.dof_damping[:6] = 0, 0.028, DAMPING
        model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3] = STIFFNESS, (-STIFFNESS, 0)
        model.dof_frictionloss[:6] = FRICTION
        model.jnt_range[1], self._timed = (-SHOULDER_STOP, SHOULDER_STOP), timed
        data.qpos[:6] = pose
        if calibrated:
            for servo, span in zip(self.servos, self.calibration().values(), strict=True):
                servo.set(31, span["homing_offset"], sign=11)
                servo.set(9, span["range_min"])
                servo.set(11, span["range_max"])
                servo.kept = bytes(servo.memory[:40])
        self._stepped, self._ending = time.monotonic(), False
        self.plug_in()

    @property
    def angles(self):
        with self.lock:
            return self.data.qpos[:6].copy()

    @property
    def goals(self):
        """Nothing answers a group write, so its sender may be ahead of the servos."""
        self._hear()
        return [servo.get(42) for servo in self.servos]

    def put(self, pose):
        with self.lock:
            self.data.qpos[:6], self.by_hand = pose, True

    def calibration(self):
        """What lerobot-calibrate would record, from a middle pose that is a little off."""
        spans = {}
        for index, name in enumerate(NAMES):
            middle = {"wrist_roll": 0, "gripper": 0.7}.get(name, 0.1)
            offset = round(ENCODERS[index] + middle / TICK) % 4096 - 2047
            low, high = (2047 + round((end - middle) / TICK) for end in self.model.jnt_range[index])
            low, high = (0, 4095) if name == "wrist_roll" else (low, high)
            spans[name] = {"id": index + 1, "drive_mode": 0, "homing_offset": offset}
            spans[name] |= {"range_min": low, "range_max": high}
        return spans

    def lerobot_file(self, path, **changes):
        spans = {name: span | changes.get(name, {}) for name, span in self.calibration().items()}
        path.write_text(json.dumps(spans, indent=4))
        return str(path)

    def plug_in(self):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.port, self._ending, self._heard = os.ttyname(self._slave), False, b""
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        if not self._ending:
            self._ending = True
            self._thread.join()
            os.close(self._master)
            os.close(self._slave)

    def _spoken_to(self, wait=0.0):
        return bool(select.select([self._master], [], [], wait)[0])

    def _serve(self):
        while not self._ending:
            if self._spoken_to(0.02):
                self._hear()

    def _hear(self):
        with self.lock:
            if self._spoken_to():
                self._heard += os.read(self._master, 4096)
            while len(self._heard) > 3 and len(self._heard) >= (size := self._heard[3] + 4):
                packet, self._heard = self._heard[:size], self._heard[size:]
                assert packet[:2] == b"\xff\xff" and sum(packet[2:]) % 256 == 255
                self._obey(packet[2], packet[4], packet[5:-1])

    def _obey(self, number, instruction, body):
        if instruction == SYNC_WRITE:
            for start in range(2, len(body), body[1] + 1):
                for servo in self._numbered(body[start]):
                    servo.write(body[0], body[start + 1 : start + 1 + body[1]])
            return
        numbers = body[2:] if instruction == SYNC_READ else [number]
        for servo in (servo for number in numbers for servo in self._numbered(number)):
            if instruction == WRITE:
                servo.write(body[0], body[1:])
            reads = instruction in (READ, SYNC_READ)
            self._answer(servo, servo.memory[body[0] : body[0] + body[1]] if reads else b"")
        if instruction == SYNC_READ and not self.by_hand:
            self._advance()

    def _numbered(self, number):
        for index, servo in enumerate(self.servos):
            if servo.memory[5] == number and not servo.silent:
                servo.set(56, servo.reading(self.data.qpos[index]))
                servo.set(58, 50 * round(self.data.qvel[index] / TICK / 50))
                yield servo

    def _answer(self, servo, data):
        packet = bytearray([servo.memory[5], len(data) + 2, servo.alarms, *data])
        packet.append(~sum(packet) & 255)
        self.sent += 1
        if self.corrupt_every and self.sent % self.corrupt_every == 0:
            packet[3 + 17 if len(data) > 17 else -1] ^= 0x04  # A quarter turn, were it believed.
        # A busy machine can make this thread late. A servo never answers after the next question.
        if not self._heard and not self._spoken_to():
            os.write(self._master, b"\xff\xff" + packet)

    def _advance(self):
        before, self._stepped = self._stepped, time.monotonic()
        for index, servo in enumerate(self.servos):
            torque = STALL * servo.get(48) / 1000 * servo.memory[40]
            self.model.actuator_forcerange[index] = -torque, torque
            self.data.ctrl[index] = self.data.qpos[index] + servo.error(self.data.qpos[index])
        seconds = np.clip(self._stepped - before, 0.02, 0.06) if self._timed else 0.02
        mujoco.mj_step(self.model, self.data, nstep=round(seconds / TIMESTEP))
