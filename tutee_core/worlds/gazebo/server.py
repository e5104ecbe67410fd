"""Gazebo's processes, which stay on this machine and do not outlive this one."""

from __future__ import annotations

import logging
import os
import re
import socket
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any

from tutee_core.errors import InputError
from tutee_core.worlds.gazebo.install import BRIDGE, Gazebo

PATIENCE = 180.0
"""Wall seconds. Compiling shaders in software on a busy machine takes a good part of this."""
_ERROR = re.compile(r"\[(Err|error)\]|Error Code \d+|^\w+(Error|Exception)\b|what\(\)|^Fatal")
_DECORATION = re.compile(r"\x1b\[[\d;]*m|\(\d{4}-[\d :.-]+\)|\[(Err|error)\]|\[\w+\.cc:\d+\]")
_log = logging.getLogger(__name__)


class GazeboError(InputError):
    """Gazebo has ended or does not answer. The message says what it logged."""


class Server:
    def __init__(self, gazebo: Gazebo, folder: Path, resources: Sequence[Path]) -> None:
        """`folder` is for the log, and `resources` are where `model://` addresses lead."""
        self._gazebo, self._log, self._children = gazebo, folder / "gazebo.log", ExitStack()
        self._window: Popen[bytes] | None = None
        given = gazebo.environment
        search = [*map(str, resources), given.get("GZ_SIM_RESOURCE_PATH", "")]
        self._environment = (
            {"GZ_IP": "127.0.0.1", "GZ_PARTITION": f"tutee-{uuid.uuid4().hex}"}
            | given
            | {"GZ_SIM_RESOURCE_PATH": os.pathsep.join(filter(None, search))}
            # Gazebo has no switch for Fuel, but curl gives up on a proxy of an unknown kind.
            | dict.fromkeys(("http_proxy", "https_proxy"), "offline://localhost")
            | dict.fromkeys(("no_proxy", "NO_PROXY"), "")
        )

    def start(self, setup: dict[str, Any]) -> dict[str, Any]:
        """Load the world, and return the first report."""
        ours, theirs = socket.socketpair()
        self._connection = self._children.enter_context(Connection(ours.detach()))
        # With no display, Gazebo renders its sensors through EGL.
        headless = {k: v for k, v in self._environment.items() if not k.endswith("DISPLAY")}
        with theirs:
            command = [self._gazebo.python, str(BRIDGE), str(theirs.fileno())]
            bridge = _running(command, headless, self._log, theirs.fileno())
            self._bridge = self._children.enter_context(bridge)
        return self.exchange(setup)

    def exchange(self, order: dict[str, Any]) -> dict[str, Any]:
        try:
            self._connection.send(order)
            if self._connection.poll(PATIENCE):
                return self._connection.recv()
        except (EOFError, OSError):
            with suppress(TimeoutExpired):
                self._bridge.wait(5)
            raise self.error(f"Gazebo has ended with status {self._bridge.returncode}") from None
        raise self.error(f"Gazebo did not answer in {PATIENCE:.0f} s")

    def request(self, service: str, kind: str, text: str) -> bool:
        """Call a service that answers with a Boolean. `text` is a message in text format."""
        command = ["gz", "service", "-s", service, "--reqtype", f"gz.msgs.{kind}"]
        command += ["--reptype", "gz.msgs.Boolean", "--timeout", "30000", "--req", text]
        answer = self._log.with_name("service.log")
        with _running(command, self._environment, answer) as call, suppress(TimeoutExpired):
            call.wait(40)
        return "data: true" in answer.read_text(errors="replace")

    def open_window(self) -> None:
        log = self._log.with_name("window.log")
        self._window = self._children.enter_context(
            _running(["gz", "sim", "-g"], self._environment, log)
        )

    def watch_window(self) -> None:
        """Closing the window leaves the robot running. One that fails says why."""
        if self._window and (status := self._window.poll()) is not None:
            self._window = None
            if status:
                why = _complaints(self._log.with_name("window.log"))
                _log.warning("Gazebo's window ended with status %d%s", status, why)

    @property
    def crashed(self) -> bool:
        """Whether a signal ended it, as opposed to a fault in the world that it was given."""
        return (self._bridge.returncode or 0) < 0

    def error(self, what: str) -> GazeboError:
        return GazeboError(what + _complaints(self._log))

    def close(self) -> None:
        self._children.close()


@contextmanager
def _running(
    command: list[str], environment: dict[str, str], log: Path, *descriptors: int
) -> Iterator[Popen[bytes]]:
    """In a process group of its own, with a watchdog that kills the group when its input closes.

    That happens however this process ends, and it reaches whatever `gz` has started in turn.
    """
    with log.open("wb") as output:
        child = Popen(
            command,
            env=environment,
            stdin=DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=descriptors,
            process_group=0,
        )
    watchdog = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -KILL 0"]
    with child, Popen(watchdog, stdin=PIPE, stdout=DEVNULL, process_group=child.pid):
        yield child


def _complaints(log: Path) -> str:
    lines = log.read_text(errors="replace").splitlines()
    errors = [line for line in lines if _ERROR.search(line)] or lines[-1:]
    plain = dict.fromkeys(_DECORATION.sub("", line).strip() for line in errors)
    return "".join(f"\n  {line[:300]}" for line in list(plain)[:5])
