"""The SO-101's driver and the maker's SDK, against servos that are emulated on a pty."""

import json
import re
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest

from tests.feetech import FOLDED, NAMES, SO101, STALL, TICK, Arm
from tutee_core.control.servos import Progress
from tutee_core.errors import InputError, RequestError
from tutee_core.motion.trajectory import Trajectory
from tutee_core.settings import So101Settings
from tutee_core.so101 import setup
from tutee_core.so101.bus import Bus
from tutee_core.so101.driver import Driver
from tutee_core.worlds.scene import SceneObject

STRETCHED = np.array([0.6, 0.5, -0.6, 0.9, -1.0])


class Desk(ExitStack):
    def arm(self, *arguments, **options):
        return self.enter_context(closing(Arm(*arguments, **options)))

    def bus(self, arm):
        """Patient, since a busy machine can keep the emulator waiting."""
        self._bus = self.enter_context(closing(Bus(arm.port, patience=0.6)))
        return self._bus

    def driver(self, arm, **settings):
        if hasattr(self, "_bus"):
            self._bus.close()
        return Driver(SO101, So101Settings(**settings), self.bus(arm))


@pytest.fixture
def desk():
    with Desk() as desk:
        yield desk


def run(driver, steps):
    for _ in range(steps):
        driver.step()


def start(driver, goal, seconds=2.0):
    ends = np.array([driver.positions[:5], goal])
    return driver.arm.follow(Trajectory(SO101.joints, np.array([0, seconds]), ends, 0 * ends))


def finish(driver, command):
    for _ in range(400):
        if command.progress is Progress.ACTIVE:
            driver.step()
    return command.progress


def test_it_starts_without_a_jump_and_with_its_torque_limited(desk):
    arm = desk.arm(pose=FOLDED)
    driver = desk.driver(arm, torque=0.6)
    for _ in range(30):
        driver.step()
        assert arm.angles == pytest.approx(FOLDED, abs=0.03)

    assert driver.positions == pytest.approx(arm.angles, abs=2 * TICK)
    assert [servo.get(48) for servo in arm.servos] == [600] * 5 + [250]
    arm.servos[5].restart()
    assert (arm.servos[5].get(48), arm.servos[5].get(28)) == (500, 250)


def test_it_makes_up_for_sag_and_a_second_start_neither_drops_it_nor_wears_the_servos(desk):
    arm = desk.arm()
    driver = desk.driver(arm)
    assert finish(driver, start(driver, STRETCHED)) is Progress.REACHED
    run(driver, 30)
    assert arm.servos[1].error(arm.angles[1]) < -0.02
    assert arm.angles[:5] == pytest.approx(STRETCHED, abs=0.006)

    stores = [servo.stores for servo in arm.servos]
    run(desk.driver(arm), 30)
    assert arm.angles[:5] == pytest.approx(STRETCHED, abs=0.008)
    assert [servo.stores for servo in arm.servos] == stores


def test_a_bad_checksum_is_retried_and_a_silent_servo_stops_the_arm_and_is_named(desk):
    arm = desk.arm()
    arm.corrupt_every = 50
    driver = desk.driver(arm)
    motion = start(driver, STRETCHED)
    while motion.progress is Progress.ACTIVE:
        driver.step()
        assert driver.positions == pytest.approx(arm.angles, abs=0.15)
    assert motion.progress is Progress.REACHED
    assert arm.sent // 50 > 10

    motion = start(driver, SO101.home)
    run(driver, 40)
    arm.servos[2].silent, goals = True, arm.goals
    run(driver, 1)
    assert motion.error == driver.problem == "servo 3 (elbow_flex) does not answer"
    assert [NAMES[index] for index in driver.heard] == [*NAMES[:2], *NAMES[3:]]
    assert arm.goals == goals

    arm.servos[2].silent, stopped = False, arm.angles
    run(driver, 40)
    assert driver.problem == ""
    assert arm.angles == pytest.approx(stopped, abs=0.1)  # Home is 0.9 rad further.


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda servo: setattr(servo, "alarms", 32), "reports an overload"),
        (lambda servo: servo.set(63, 68, 1), "is too hot, at 68 °C"),
        (lambda servo: servo.restart(), "lost its power"),
    ],
)
def test_a_servo_in_trouble_ends_the_motion_and_keeps_its_limit(desk, harm, cause):
    arm = desk.arm()
    driver = desk.driver(arm)
    motion = start(driver, STRETCHED)
    run(driver, 30)
    harm(arm.servos[1])
    before = arm.angles
    run(driver, 30)

    assert motion.error == f"servo 2 (shoulder_lift) {cause}"
    assert arm.angles == pytest.approx(before, abs=0.12)
    assert (arm.servos[1].memory[40], arm.servos[1].get(48)) == (1, 700)


@pytest.mark.parametrize("how", ["cancel", "silence"])
def test_it_holds_when_cancelled_or_when_the_executor_goes_silent(desk, how):
    arm = desk.arm()
    driver = desk.driver(arm, silence=1e-9)
    motion = start(driver, STRETCHED)
    run(driver, 50)
    before = arm.angles
    motion.cancel() if how == "cancel" else driver.hear_executor()
    run(driver, 60)

    assert ("executor" in motion.error) == (how == "silence")
    assert arm.angles == pytest.approx(before, abs=0.08)
    assert finish(driver, start(driver, STRETCHED)) is Progress.REACHED


def test_an_arm_that_meets_the_table_gives_up_and_stops_pressing(desk):
    arm = desk.arm()
    driver = desk.driver(arm)
    assert finish(driver, start(driver, [0, 1.2, -0.3, 0.9, 0])) is Progress.OFF_PATH
    run(driver, 100)
    assert np.abs(arm.data.actuator_force[:5]).max() < 0.5 * STALL


def test_the_gripper_squeezes_no_harder_than_its_limit_or_than_asked(desk):
    block = SceneObject(name="b", kind="block", color="red", at=(0.24, 0))
    arm = desk.arm((block,))
    arm.data.qpos[:6] = 0, 0.1, 0.33, 1.14, 0.05, 0.8
    driver = desk.driver(arm)
    for effort, share in ((1000, 0.25), (SO101.gripper.effort / 2, 0.125)):
        assert finish(driver, driver.grip(SO101.gripper.closed, effort)) is Progress.STALLED
        run(driver, 5)
        assert arm.data.actuator_force[5] == pytest.approx(-share * STALL)
    assert arm.simulator.truth().held == "b"
    assert arm.servos[5].memory[36] > 25  # Or its overload protection would let go.


@pytest.mark.parametrize(
    ("goal", "seconds", "cause"),
    [([0, 0, 2.2, 0, 0], 5, "elbow_flex past its calibrated range"), (STRETCHED, 0.2, "2.5 rad/s")],
)
def test_it_refuses_a_motion_that_is_too_far_or_too_fast(desk, goal, seconds, cause):
    with pytest.raises(RequestError, match=cause):
        start(desk.driver(desk.arm()), goal, seconds)


def test_a_limp_arm_is_reported_with_its_offsets_and_never_powered(desk):
    arm = desk.arm()
    arm.put([*STRETCHED, 0.3])
    driver = desk.driver(arm, limp=True, offsets=(0, 0.1, 0, 0, 0))
    motion = start(driver, SO101.home)
    run(driver, 2)

    assert "limp" in motion.error
    assert driver.positions - arm.angles == pytest.approx([0, 0.1, 0, 0, 0, 0], abs=2 * TICK)
    assert not any(servo.memory[40] for servo in arm.servos)


def test_an_arm_that_is_holding_is_not_dropped_by_a_limp_start(desk):
    desk.driver(arm := desk.arm())
    with pytest.raises(InputError, match="would fall; first run tutee so101 relax"):
        desk.driver(arm, limp=True)
    assert all(servo.memory[40] for servo in arm.servos)


def test_a_lost_port_is_named_and_is_used_again_only_for_the_same_arm(desk, tmp_path):
    arm, port = desk.arm(), tmp_path / "tty"
    port.symlink_to(arm.port)
    arm.port = str(port)
    driver = desk.driver(arm)
    motion = start(driver, STRETCHED)
    arm.close()
    port.unlink()
    run(driver, 2)
    assert motion.error == f"the arm's port {port} has gone"

    leader = desk.arm()
    leader.servos[1].set(31, 300)
    port.symlink_to(leader.port)
    run(driver, 8)
    assert driver.problem == f"the arm on {port} is not the one that I started with"
    assert not any(servo.memory[40] for servo in leader.servos)
    leader.close()
    port.unlink()

    arm.plug_in()
    port.symlink_to(arm.port)
    run(driver, 3)
    assert finish(driver, start(driver, STRETCHED)) is Progress.REACHED


def test_a_wrong_port_or_a_wrong_arm_gets_its_cause(desk, tmp_path):
    (file := tmp_path / "file").touch()
    for port, cause in ((tmp_path / "none", "does not exist"), (file, "is not a serial port")):
        with pytest.raises(InputError, match=cause):
            Bus(str(port))
    bus = desk.bus(arm := desk.arm())
    with pytest.raises(InputError, match="in use by another program"):
        Bus(arm.port)
    arm.servos[0].set(3, 2825)
    with pytest.raises(InputError, match=r"servo 1 \(shoulder_pan\) is model 2825"):
        bus.require_arm()
    for servo in arm.servos:
        servo.silent = True
    with pytest.raises(InputError, match=r"no servo answers on .* its own power"):
        bus.require_arm()


def test_blank_servos_are_not_powered_until_they_are_given_lerobots_file(desk, tmp_path):
    arm = desk.arm(calibrated=False)
    arm.put([*STRETCHED, 0.3])
    with pytest.raises(InputError, match="not calibrated; run tutee so101 calibrate"):
        desk.driver(arm)
    other = arm.lerobot_file(tmp_path / "other.json", elbow_flex={"homing_offset": 1500})
    with pytest.raises(InputError, match=r"servo 3 \(elbow_flex\) stands outside"):
        desk.driver(arm, calibration=other)
    assert not any(servo.memory[40] or servo.stores for servo in arm.servos)

    driver = desk.driver(arm, calibration=arm.lerobot_file(tmp_path / "arm.json"))
    assert driver.positions == pytest.approx(arm.angles, abs=2 * TICK)
    for servo in arm.servos:
        servo.restart()
    assert desk.driver(arm).positions == pytest.approx(arm.angles, abs=2 * TICK)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"homing_offset": -7}, r"servo 3 \(elbow_flex\) holds another calibration"),
        ({"homing_offset": 2048}, "line 19: elbow_flex.homing_offset"),
        ({"range_min": 2000}, r"elbow_flex spans \d+ degrees, but moves through about 194"),
        ({"id": 4}, "elbow_flex has the id 4"),
        ({"drive_mode": 1}, "drive_mode 1"),
    ],
)
def test_a_file_that_is_not_this_arms_is_refused(desk, tmp_path, change, cause):
    arm = desk.arm()
    with pytest.raises(InputError, match=cause):
        desk.driver(arm, calibration=arm.lerobot_file(tmp_path / "arm.json", elbow_flex=change))
    assert not any(servo.memory[40] or servo.stores for servo in arm.servos)


def test_new_servos_are_numbered_and_calibrated_at_the_terminal(
    desk, tmp_path, monkeypatch, capsys
):
    arm = desk.arm(calibrated=False)
    bus, stops = desk.bus(arm), arm.model.jnt_range[:6].T
    for servo in arm.servos:
        servo.memory[5] = 1

    def person(prompt):
        for name, servo in zip(NAMES, arm.servos, strict=True):
            servo.silent = "Connect" in prompt and f" {name} " not in prompt
        if prompt.startswith(setup.MIDDLE_POSE):
            arm.put([0.1, -0.1, 0.05, 0.1, 0, 0.7])
        for pose in stops if prompt.startswith(setup.RANGES) else ():
            arm.put(pose)
            until = arm.sent + 12
            while arm.sent < until:
                time.sleep(0.005)

    monkeypatch.setattr("builtins.input", person)
    setup.give_ids(bus, None)
    person("")
    setup.calibrate(bus, None, file := tmp_path / "arm.json")
    for servo in arm.servos:
        servo.restart()
    arm.put([*STRETCHED, 0.3])
    setup.check(bus)

    assert re.search(r"servo 1 \(shoulder_pan\) +34\.\d degrees", capsys.readouterr().out)
    assert json.loads(file.read_text())["gripper"].keys() == arm.calibration()["gripper"].keys()
    driver = desk.driver(arm, calibration=str(file))
    assert driver.positions == pytest.approx(arm.angles, abs=2 * TICK)


def test_a_calibration_that_left_a_joint_out_changes_no_servo(desk, monkeypatch):
    arm = desk.arm()
    arm.put([0] * 6)
    monkeypatch.setattr("builtins.input", str)
    with pytest.raises(InputError, match="shoulder_pan spans 0 degrees"):
        setup.calibrate(desk.bus(arm), None, None)
    assert not any(servo.stores for servo in arm.servos)
