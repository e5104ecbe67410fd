"""Leads a person at a terminal through setting up the arm."""

from __future__ import annotations

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tutee_core.errors import InputError, suggest
from tutee_core.robots.profile import load_profile
from tutee_core.so101 import calibration
from tutee_core.so101.bus import IDS, MODEL, SERVOS, TRIES, Bus, BusError, Register, named
from tutee_core.so101.calibration import TICK, Recording

MIDDLE_POSE = (
    "Hold the arm facing ahead, with the upper arm upright, the forearm and the gripper level,"
    " and the moving jaw on top"
)
RANGES = "Move each joint but wrist_roll gently to both of its stops, and shut and open the gripper"


def give_ids(bus: Bus, joint: str | None) -> None:
    if joint and joint not in SERVOS:
        raise InputError(f"unknown joint '{joint}'; {suggest(joint, SERVOS)}")
    for name in [joint] if joint else reversed(SERVOS):
        _ask(f"Connect the board to the {name} servo and to no other")
        bus.renumber(_only_servo(bus), servo := SERVOS.index(name) + 1)
        print(f"It is now {named(servo)}.")


def calibrate(bus: Bus, source: Path | None, output: Path | None) -> None:
    result = calibration.load(source) if source else None
    if result:
        bus.require_arm()
        calibration.require_fit(bus, result)
    relax(bus)
    result = result or calibration.from_spans(_record(bus).spans)
    calibration.store(bus, result)
    print("The servos now hold the calibration.")
    if output:
        calibration.save(result, output)


def check(bus: Bus) -> None:
    bus.require_arm()
    zeros = calibration.in_use(bus, "").zeros(load_profile("so101").gripper.closed)
    for servo, reading in sorted(bus.readings().items()):
        degrees = math.degrees((reading.position - zeros[servo - 1]) * TICK)
        state = reading.alarm or ("holding" if reading.powered else "limp")
        print(f"{named(servo):<24} {degrees:z7.1f} degrees  {reading.temperature} °C  {state}")


def relax(bus: Bus) -> None:
    bus.require_arm()
    if any(reading.powered for reading in bus.readings().values()):
        _ask("The arm will go limp. Support it")
    calibration.relax(bus)


def _record(bus: Bus) -> Recording:
    _ask(MIDDLE_POSE)
    recording = Recording(bus)
    with ThreadPoolExecutor(1) as pool:
        done = threading.Event()

        def follow() -> None:
            while not done.wait(0.01):
                recording.sample()

        following = pool.submit(follow)
        try:
            _ask(RANGES)
        finally:
            done.set()
        following.result()
    return recording


def _only_servo(bus: Bus) -> int:
    """A new one has id 1. Other ids than an arm's are tried only if need be, as that takes 13 s."""
    found = [servo for servo in IDS if any(bus.answers(servo) for _ in range(TRIES))]
    found = found or [servo for servo in range(254) if bus.answers(servo)]
    if not found:
        raise BusError(f"no servo answers on {bus.port}; check its cable, and the board's power")
    if len(found) > 1:
        raise InputError(f"{len(found)} servos answer; connect only one")
    if (model := bus.read(found[0], Register.MODEL)) != MODEL:
        raise InputError(f"this servo is model {model}, and not an STS3215 ({MODEL})")
    return found[0]


def _ask(request: str) -> None:
    try:
        input(f"{request}, then press Enter. ")
    except EOFError:
        raise InputError("the input ended before this step was done") from None
