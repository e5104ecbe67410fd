"""From servo ticks to the URDF's angles. The file and the servos' registers are LeRobot's."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from tutee_core.errors import InputError
from tutee_core.files import Document, Section
from tutee_core.so101.bus import IDS, SERVOS, Bus, Register, named

TURN, MIDDLE = 4096, 2047
TICK = math.tau / TURN
TRAVEL = dict(zip(SERVOS, (220, 200, 194, 190, 320, 110), strict=True))
"""Degrees from stop to stop, by the URDF."""
SHORT, LONG = 20, 50
"""Degrees by which a recorded range may differ from that. Its middle is the joint's zero."""
BEYOND = 0.15
"""Radians by which a joint may stand outside its range."""
MULTI_TURN = 0x10
"""The bit of `PHASE` with which a servo counts past a turn."""
_Tick = Annotated[int, Field(ge=0, lt=TURN)]


class Span(Section):
    """A servo reads its encoder less `homing_offset`, and its range is in such readings."""

    id: int
    drive_mode: int = 0
    homing_offset: Annotated[int, Field(ge=-MIDDLE, le=MIDDLE)]
    range_min: _Tick
    range_max: _Tick

    @property
    def whole(self) -> bool:
        """As it leaves the factory."""
        return (self.range_min, self.range_max) == (0, TURN - 1)


class Calibration(Section):
    shoulder_pan: Span
    shoulder_lift: Span
    elbow_flex: Span
    wrist_flex: Span
    wrist_roll: Span
    gripper: Span

    @model_validator(mode="before")
    @classmethod
    def _not_the_old_format(cls, data: object) -> object:
        if isinstance(data, dict) and "motor_names" in data:
            raise ValueError("this is LeRobot's old format, with other zeros; calibrate again")
        return data

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        if flaw := flaw_of(self.spans):
            raise ValueError(flaw)
        return self

    @property
    def spans(self) -> dict[int, Span]:
        return {servo: getattr(self, name) for servo, name in zip(IDS, SERVOS, strict=True)}

    def zeros(self, closed: float) -> list[float]:
        """Each joint's reading at no angle. The gripper's range begins at the angle `closed`."""
        *arm, gripper = self.spans.values()
        middles = [(span.range_min + span.range_max) / 2 for span in arm]
        return [*middles, gripper.range_min - closed / TICK]


def flaw_of(spans: Mapping[int, Span]) -> str:
    for servo, span in spans.items():
        name = SERVOS[servo - 1]
        degrees, travel = math.degrees((span.range_max - span.range_min) * TICK), TRAVEL[name]
        if span.id != servo:
            return f"{name} has the id {span.id}, and an SO-101's has {servo}"
        if span.drive_mode:
            return f"{name} has drive_mode {span.drive_mode}, and an SO-101's has 0"
        if not travel - SHORT <= degrees <= travel + LONG:
            return f"{name} spans {degrees:.0f} degrees, but moves through about {travel}"
    return ""


def from_spans(spans: Mapping[int, Span]) -> Calibration:
    if flaw := flaw_of(spans):
        raise InputError(f"the calibration is not usable: {flaw}; run tutee so101 calibrate")
    return Calibration(**{SERVOS[servo - 1]: span for servo, span in spans.items()})


def load(path: Path) -> Calibration:
    return Document(path, "calibration").parse(Calibration)


def save(calibration: Calibration, path: Path) -> None:
    """Without a version, which LeRobot would take for a servo."""
    try:
        path.expanduser().write_text(json.dumps(calibration.model_dump(), indent=4) + "\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None


def stored(bus: Bus) -> dict[int, Span]:
    """What the servos hold, which may be no calibration at all."""
    return {
        servo: Span.model_construct(
            id=servo,
            homing_offset=bus.read(servo, Register.OFFSET),
            range_min=bus.read(servo, Register.LOWEST),
            range_max=bus.read(servo, Register.HIGHEST),
        )
        for servo in IDS
    }


def relax(bus: Bus) -> None:
    for servo in IDS:
        bus.write(servo, Register.POWERED, 0)


def require_limp(bus: Bus) -> None:
    """For what nobody watches, and so must not drop the arm."""
    if any(bus.read(servo, Register.POWERED) for servo in IDS):
        raise InputError("the arm is holding, and would fall; first run tutee so101 relax")


def store(bus: Bus, calibration: Calibration) -> None:
    """It lets the arm go, as a powered servo would jump by the change of its offset."""
    relax(bus)
    for servo, span in calibration.spans.items():
        values = {Register.LOWEST: span.range_min, Register.HIGHEST: span.range_max}
        bus.store(servo, {Register.OFFSET: span.homing_offset, **values})


def require_fit(bus: Bus, calibration: Calibration) -> None:
    """Another arm's calibration nearly always puts some joint past its stops."""
    for servo, now in stored(bus).items():
        span, slack = calibration.spans[servo], BEYOND / TICK
        reading = (_encoder(bus, now) - span.homing_offset) % TURN
        if not span.range_min - slack <= reading <= span.range_max + slack:
            raise InputError(
                f"{named(servo)} stands outside its calibrated range, so the calibration is"
                " not this arm's; run tutee so101 calibrate"
            )


def _encoder(bus: Bus, held: Span) -> int:
    return (bus.read(held.id, Register.POSITION) + held.homing_offset) % TURN


def in_use(bus: Bus, file: str) -> Calibration:
    """The servos' own, which must agree with any file. Blank servos are given the file's."""
    wanted, spans = load(Path(file)) if file else None, stored(bus)
    if all(span.whole for span in spans.values()):
        if wanted is None:
            raise InputError(
                "the arm is not calibrated; run tutee so101 calibrate,"
                " with --from if you have LeRobot's file"
            )
        require_fit(bus, wanted)
        require_limp(bus)
        store(bus, wanted)
        return wanted
    for servo, span in wanted.spans.items() if wanted else ():
        if span.model_dump() != spans[servo].model_dump():
            raise InputError(
                f"{named(servo)} holds another calibration than {file}. If that file is for this"
                f" arm, run: tutee so101 calibrate --from {file}"
            )
    require_fit(bus, calibration := from_spans(spans))
    return calibration


class Recording:
    """Follows a limp arm from its middle pose through its ranges, and changes no servo."""

    def __init__(self, bus: Bus) -> None:
        self._bus, self._before = bus, stored(bus)
        # The register has 11 bits and a sign, which is one short for the encoder's last tick.
        self._offsets = {
            servo: min(_encoder(bus, held) - MIDDLE, MIDDLE) for servo, held in self._before.items()
        }
        self._seen = dict.fromkeys(IDS, (MIDDLE, MIDDLE))
        self._seen[SERVOS.index("wrist_roll") + 1] = 0, TURN - 1  # Its zero is the middle pose.

    def sample(self) -> None:
        for servo, (low, high) in self._seen.items():
            reading = (_encoder(self._bus, self._before[servo]) - self._offsets[servo]) % TURN
            self._seen[servo] = min(low, reading), max(high, reading)

    @property
    def spans(self) -> dict[int, Span]:
        return {
            servo: Span(id=servo, homing_offset=self._offsets[servo], range_min=low, range_max=high)
            for servo, (low, high) in self._seen.items()
        }
