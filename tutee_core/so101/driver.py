"""The SO-101 driver's logic: a trajectory controller and a gripper's, over the servo bus."""

from __future__ import annotations

import logging
import math
import time

import numpy as np

from tutee_core.arrays import Array
from tutee_core.control.servos import ArmServo, Command, GripperServo, Progress
from tutee_core.errors import InputError, refusal
from tutee_core.messages import Code
from tutee_core.motion.trajectory import Trajectory
from tutee_core.robots.profile import Profile
from tutee_core.settings import So101Settings
from tutee_core.so101 import calibration
from tutee_core.so101.bus import IDS, SERVOS, Bus, BusError, Reading, Register, named, silent
from tutee_core.so101.calibration import BEYOND, TICK

PERIOD = 0.02
GRIPPER = IDS[-1]
TOP_SPEED = 2.5
"""Radians a second. The servos are held to it too."""
ARRIVED, ASTRAY = 0.01, 0.25
"""Radians from a goal, and from the path."""
LEAD = 0.04
"""Seconds by which a servo is taken to trail its goal."""
TRIM_RATE, MAX_TRIM, TRIM_TIME, SLOW = 5.0, 0.08, 1.5, 0.2
"""A servo sags under load. Its goal is raised while it is slow, until a while after each motion."""
HOT = 65
"""Degrees Celsius."""
_ABANDONED = "the heartbeat of the executor node has stopped"
_log = logging.getLogger(__name__)
_TUNING = {Register.MODE: 0, Register.P: 16, Register.I: 0, Register.D: 32}
_GRIPPER_LIMITS = {Register.MAX_TORQUE: 500, Register.MAX_CURRENT: 250}
"""Both as LeRobot sets them."""


def _missing(readings: dict[int, Reading]) -> str:
    missing = [servo for servo in IDS if servo not in readings]
    return silent(missing) if missing else ""


class _BoundedArm(ArmServo):
    """The guard has checked Tutee's own trajectories, but any program may send one."""

    def __init__(self, start: Array, low: Array, high: Array) -> None:
        super().__init__(SERVOS[:-1], start, ARRIVED, ASTRAY)
        self._low, self._high = low - BEYOND, high + BEYOND

    def check(self, trajectory: Trajectory) -> None:
        super().check(trajectory)
        rows = trajectory.positions[:, [trajectory.joints.index(name) for name in self._joints]]
        steps = np.abs(np.diff(np.vstack([self._target, rows]), axis=0))
        allowed = TOP_SPEED * np.diff(np.r_[0, trajectory.times])[:, None]
        allowed[0] += ASTRAY  # It may start from where the arm was measured.
        for what, beyond in (
            ("its calibrated range", (rows < self._low) | (rows > self._high)),
            (f"{TOP_SPEED} rad/s", steps > allowed),
        ):
            if beyond.any():
                joint = self._joints[np.argwhere(beyond)[0, 1]]
                raise refusal(Code.INVALID, f"it would take {joint} past {what}")


class Driver:
    """Holds the arm where it finds it, and leaves it holding. Call `step` every `PERIOD`."""

    def __init__(self, profile: Profile, settings: So101Settings, bus: Bus) -> None:
        if (*profile.joints, profile.gripper.joint) != SERVOS:
            raise InputError(f"this driver is for an SO-101, whose joints are {', '.join(SERVOS)}")
        self.profile, self._settings, self._bus = profile, settings, bus
        bus.require_arm()
        if settings.limp:
            calibration.require_limp(bus)
        calibrated = calibration.in_use(bus, settings.calibration)
        self._spans, self._interrupted = calibration.stored(bus), False
        self._zeros = calibrated.zeros(profile.gripper.closed) - np.r_[settings.offsets, 0] / TICK
        self._ranges = np.array([(s.range_min, s.range_max) for s in calibrated.spans.values()]).T
        self._torques = dict.fromkeys(IDS, round(1000 * settings.torque))
        self._torques[GRIPPER] = self._grip_torque = round(1000 * settings.gripper_torque)
        self.positions, self.velocities = np.zeros(len(IDS)), np.zeros(len(IDS))
        self.heard: list[int] = []
        """The indices of the joints that the last step measured."""
        self.problem = ""
        """Why it cannot move."""
        self._executor_heard = math.inf
        self._configure()
        readings = self._measure()
        if missing := _missing(readings):
            raise BusError(missing)
        self.arm: ArmServo = _BoundedArm(
            self.positions[:-1].copy(), *self._angles(self._ranges)[:, :-1]
        )
        self.gripper = GripperServo(self._half_gap)
        self._trim, self._idle = np.zeros(len(IDS) - 1), TRIM_TIME
        self._trim_before = self._trim.copy()
        if not settings.limp:
            for servo, reading in readings.items():
                self._engage(servo, reading)

    @property
    def finger_position(self) -> float:
        return float(self.positions[-1])

    def grip(self, position: float, effort: float) -> Command:
        """The profile's effort, or none, is the most that the gripper is allowed."""
        gripper = self.profile.gripper
        share = effort / gripper.effort if 0 < effort < gripper.effort else 1
        self._grip_torque = round(1000 * self._settings.gripper_torque * share)
        gap = gripper.gap(position if np.isfinite(position) else self.finger_position)
        return self.gripper.move(min(max(gap, 0), gripper.stroke) / 2, self._half_gap)

    def hear_executor(self) -> None:
        """From now on, its silence halts the arm once. For any thread."""
        self._executor_heard = time.monotonic()

    def step(self, period: float = PERIOD) -> None:
        if time.monotonic() - self._executor_heard > self._settings.silence:
            self._executor_heard = math.inf
            if self.arm.active:
                _log.warning("The arm is holding, because %s", _ABANDONED)
            self.arm.abort(_ABANDONED)
        try:
            readings = self._measure()
            self.problem = self._trouble(readings)
            if not self.problem:
                self._drive(period)
        except BusError as error:
            self.problem, self.heard = str(error), []
        self._interrupted |= len(self.heard) < len(IDS)
        if self.problem:  # The servos keep their last goals, which are a step ahead at most.
            self.arm.abort(self.problem)
            self.gripper.abort(self.problem)

    @property
    def _half_gap(self) -> float:
        return self.profile.gripper.gap(self.finger_position) / 2

    def _angles(self, ticks: Array) -> Array:
        return np.asarray((ticks - self._zeros) * TICK)

    def _configure(self) -> None:
        for servo in IDS:
            phase = self._bus.read(servo, Register.PHASE) & ~calibration.MULTI_TURN
            self._bus.store(servo, {**_TUNING, Register.PHASE: phase})
        # Over this share a servo trips, and would drop what it holds.
        overload = {Register.OVERLOAD: self._grip_torque // 10 + 10}
        self._bus.store(GRIPPER, _GRIPPER_LIMITS | overload)

    def _measure(self) -> dict[int, Reading]:
        readings = self._bus.readings()
        self.heard = [servo - 1 for servo in sorted(readings)]
        for servo, reading in readings.items():
            self.positions[servo - 1] = (reading.position - self._zeros[servo - 1]) * TICK
            self.velocities[servo - 1] = reading.speed * TICK
        return readings

    def _engage(self, servo: int, reading: Reading) -> None:
        """The limits and the goal come before the power. One that holds already is not let sag."""
        self._bus.write(servo, Register.TORQUE_LIMIT, self._torques[servo])
        self._bus.write(servo, Register.SPEED_LIMIT, round(TOP_SPEED / TICK))
        self._bus.write(servo, Register.ACCELERATION, 254)
        sag = self._bus.read(servo, Register.GOAL) - reading.position if reading.powered else 0
        if servo == GRIPPER:
            goal = self._angles(np.full(len(IDS), reading.position + sag))[-1]
            self.gripper.hold(self.profile.gripper.gap(goal) / 2)
        else:
            sag = sag if abs(sag) * TICK <= MAX_TRIM else 0
            self._trim[servo - 1] = sag * TICK
            self.arm.hold(servo - 1, self.positions[servo - 1])
        self._bus.write(servo, Register.GOAL, reading.position + sag)
        self._bus.write(servo, Register.POWERED, 1)

    def _trouble(self, readings: dict[int, Reading]) -> str:
        if missing := _missing(readings):
            return missing
        # Two arms that are plugged in again may swap their ports.
        if self._interrupted and calibration.stored(self._bus) != self._spans:
            return f"the arm on {self._bus.port} is not the one that I started with"
        self._interrupted = False
        if self._settings.limp:
            return "the arm's driver was started limp"
        for servo, reading in readings.items():
            if reading.alarm:
                return f"{named(servo)} reports {reading.alarm}"
            if reading.temperature > HOT:
                return f"{named(servo)} is too hot, at {reading.temperature} °C"
        for servo, reading in readings.items():
            if not reading.powered or reading.torque_limit > self._torques[servo]:
                self._engage(servo, reading)
                return f"{named(servo)} lost its power"
        return ""

    def _drive(self, period: float) -> None:
        if self._grip_torque != self._torques[GRIPPER]:
            self._bus.write(GRIPPER, Register.TORQUE_LIMIT, self._grip_torque)
            self._torques[GRIPPER] = self._grip_torque
        gripper = self.profile.gripper
        speed = gripper.gap(gripper.closed + self.velocities[-1]) / 2
        fingers = gripper.position(2 * self.gripper.update(period, self._half_gap, speed))
        ticks = np.r_[self._arm_goals(period), fingers] / TICK + self._zeros
        self._bus.aim(
            dict(zip(IDS, np.clip(ticks, *self._ranges).round().astype(int).tolist(), strict=True))
        )

    def _arm_goals(self, period: float) -> Array:
        measured, was_active = self.positions[:-1], self.arm.active
        if was_active and self._idle:
            self._trim_before = self._trim.copy()
        target, speed = self.arm.update(period, measured)
        self._idle = 0.0 if was_active else self._idle + period
        if was_active and self.arm.progress in (Progress.OFF_PATH, Progress.STALLED):
            self._trim = self._trim_before.copy()  # Or it would press on whatever stopped it.
        elif self._idle < TRIM_TIME:
            error = np.where(np.abs(speed) < SLOW, target - measured, 0)
            error[np.abs(error) < TICK] = 0
            self._trim = np.clip(self._trim + TRIM_RATE * period * error, -MAX_TRIM, MAX_TRIM)
        return np.asarray(target + LEAD * speed + self._trim)
