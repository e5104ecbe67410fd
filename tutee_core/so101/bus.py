"""The serial bus of Feetech STS3215 servos, through the maker's SDK."""

from __future__ import annotations

import errno
import termios
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import scservo_sdk as sdk

from tutee_core.errors import InputError

SERVOS = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper")
IDS = tuple(range(1, len(SERVOS) + 1))
MODEL, BAUD = 777, 1_000_000
TRIES = 3
"""However long each takes, so that a stall of this machine is not taken for a servo's."""


class Register(Enum):
    """The address, the size, and the bit that holds the sign. Below 40 they outlast the power."""

    MODEL = 3, 2, 0
    ID = 5, 1, 0
    LOWEST = 9, 2, 0
    HIGHEST = 11, 2, 0
    MAX_TORQUE = 16, 2, 0
    PHASE = 18, 1, 0
    P = 21, 1, 0
    D = 22, 1, 0
    I = 23, 1, 0  # noqa: E741
    MAX_CURRENT = 28, 2, 0
    OFFSET = 31, 2, 11
    MODE = 33, 1, 0
    OVERLOAD = 36, 1, 0
    POWERED = 40, 1, 0
    ACCELERATION = 41, 1, 0
    GOAL = 42, 2, 15
    SPEED_LIMIT = 46, 2, 15
    TORQUE_LIMIT = 48, 2, 0
    LOCK = 55, 1, 0
    POSITION = 56, 2, 15
    SPEED = 58, 2, 15
    TEMPERATURE = 63, 1, 0

    def __init__(self, address: int, size: int, sign: int) -> None:
        self.address, self.size, self.sign = address, size, sign


_STATE = Register.POWERED.address, Register.TEMPERATURE.address + 1 - Register.POWERED.address
_ALARMS = {
    sdk.ERRBIT_VOLTAGE: "a supply voltage out of its range",
    sdk.ERRBIT_ANGLE: "a fault of its angle sensor",
    sdk.ERRBIT_OVERHEAT: "overheating",
    sdk.ERRBIT_OVERELE: "too much current",
    sdk.ERRBIT_OVERLOAD: "an overload",
}


class BusError(InputError):
    """The port or a servo does not work."""


@dataclass(frozen=True)
class Reading:
    position: int
    speed: int
    """Ticks a second."""
    powered: bool
    torque_limit: int
    temperature: int
    alarm: str


def named(servo: int) -> str:
    return f"servo {servo} ({SERVOS[servo - 1]})" if servo in IDS else f"servo {servo}"


def silent(servos: Collection[int]) -> str:
    if len(servos) == len(IDS):
        return "no servo answers"
    return f"{' and '.join(map(named, servos))} {'do' if len(servos) > 1 else 'does'} not answer"


class Bus:
    """For one thread. A bad or missing answer is asked for again, for `patience` seconds."""

    def __init__(self, port: str, patience: float = 0.2) -> None:
        if not hasattr(sdk, "sms_sts"):
            raise InputError(
                "scservo_sdk is not the maker's: uninstall feetech-servo-sdk,"
                " and reinstall ftservo-python-sdk"
            )
        self.port, self._patience = port, patience
        self._silent: set[int] = set()
        self._handler = sdk.PortHandler(port)
        self._servos = sdk.sms_sts(self._handler)
        self._open()

    def close(self) -> None:
        if self._handler.is_open:
            self._handler.closePort()

    def read(self, servo: int, register: Register) -> int:
        for _ in self._tries():
            with self._port():
                data, result, _ = self._servos.readTxRx(servo, register.address, register.size)
            if result == sdk.COMM_SUCCESS and len(data) == register.size:
                return self._signed(int.from_bytes(bytes(data), "little"), register)
        raise BusError(silent([servo]))

    def write(self, servo: int, register: Register, value: int) -> None:
        data = self._bytes(value, register)
        for _ in self._tries():
            with self._port():
                result, _ = self._servos.writeTxRx(servo, register.address, len(data), data)
            if result == sdk.COMM_SUCCESS:
                return
        raise BusError(silent([servo]))

    def store(self, servo: int, values: Mapping[Register, int]) -> None:
        """Write to the memory that outlasts the power. That wears, so only what differs."""
        if changes := {key: new for key, new in values.items() if self.read(servo, key) != new}:
            self.write(servo, Register.LOCK, 0)
            for register, value in changes.items():
                self.write(servo, register, value)
            self.write(servo, Register.LOCK, 1)

    def renumber(self, servo: int, new: int) -> None:
        self.write(servo, Register.LOCK, 0)
        with self._port():  # The answer may come from either id.
            self._servos.writeTxRx(servo, Register.ID.address, 1, [new])
        self.write(new, Register.LOCK, 1)

    def answers(self, servo: int) -> bool:
        """Asks only once."""
        with self._port():
            return bool(self._servos.readTxRx(servo, Register.ID.address, 1)[1] == sdk.COMM_SUCCESS)

    def readings(self) -> dict[int, Reading]:
        """By id. A servo that stays silent is left out, and is asked only once from then on."""
        found: dict[int, Reading] = {}
        for _ in self._tries():
            # A group keeps its last data when nothing answers, and its result is one servo's.
            group = sdk.GroupSyncRead(self._servos, *_STATE)
            for servo in (missing := [servo for servo in IDS if servo not in found]):
                group.addParam(servo)
            with self._port():
                group.txRxPacket()
            for servo in missing:
                heard, alarms = group.isAvailable(servo, *_STATE)
                if heard:
                    found[servo] = self._reading(group, servo, alarms)
            if self._silent.union(found).issuperset(IDS):
                break
        self._silent = set(IDS).difference(found)
        return found

    def aim(self, goals: Mapping[int, int]) -> None:
        """All in one packet, which is not answered."""
        group = sdk.GroupSyncWrite(self._servos, Register.GOAL.address, Register.GOAL.size)
        for servo, goal in goals.items():
            group.addParam(servo, self._bytes(goal, Register.GOAL))
        with self._port():
            group.txPacket()

    def require_arm(self) -> None:
        heard = self.readings()
        if not heard:
            raise BusError(
                f"no servo answers on {self.port}; check that it is the arm's port, that the arm"
                " has its own power, and that the servos have their ids (tutee so101 ids)"
            )
        if missing := [servo for servo in IDS if servo not in heard]:
            raise BusError(f"{silent(missing)}; check the cables, and the ids (tutee so101 ids)")
        for servo in IDS:
            if (model := self.read(servo, Register.MODEL)) != MODEL:
                raise BusError(f"{named(servo)} is model {model}, and not an STS3215 ({MODEL})")

    def _reading(self, group: sdk.GroupSyncRead, servo: int, alarms: int) -> Reading:
        def get(register: Register) -> int:
            return self._signed(group.getData(servo, register.address, register.size), register)

        return Reading(
            get(Register.POSITION),
            get(Register.SPEED),
            bool(get(Register.POWERED)),
            get(Register.TORQUE_LIMIT),
            get(Register.TEMPERATURE),
            " and ".join(text for bit, text in _ALARMS.items() if alarms & bit),
        )

    def _signed(self, raw: int, register: Register) -> int:
        return int(self._servos.scs_tohost(raw, register.sign)) if register.sign else raw

    def _bytes(self, value: int, register: Register) -> list[int]:
        raw = self._servos.scs_toscs(value, register.sign) if register.sign else value
        return list(raw.to_bytes(register.size, "little"))

    def _tries(self) -> Iterator[None]:
        deadline, tries = time.monotonic() + self._patience, 0
        while tries < TRIES or time.monotonic() < deadline:
            tries += 1
            yield

    @contextmanager
    def _port(self) -> Iterator[None]:
        """A port that was lost is opened again when it is next needed."""
        if not self._handler.is_open:
            self._open()
        try:
            yield
        except (OSError, termios.error):
            self.close()
            raise BusError(f"the arm's port {self.port} has gone") from None

    def _open(self) -> None:
        try:
            self._handler.setBaudRate(BAUD)
            self._handler.ser.exclusive = True
        except (OSError, termios.error) as error:
            self.close()
            raise BusError(f"the arm's port {self.port} {_why_not(error)}") from None
        self._handler.is_using = False
        # The SDK would otherwise spin while it waits, and wait for ever on a full buffer.
        self._handler.ser.timeout, self._handler.ser.write_timeout = 0.005, 1.0


def _why_not(error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT:
            others = sorted(map(str, Path("/dev").glob("tty[AU][CS][MB]*")))
            return f"does not exist; {'there is ' + ', '.join(others) if others else 'plug it in'}"
        case errno.EACCES:
            return "may not be opened; run `sudo usermod -aG dialout $USER`, and log in again"
        case errno.EAGAIN | errno.EBUSY:
            return "is in use by another program"
    return "is not a serial port"
