"""The caller's side. ROS stays in a child process, which also outlasts a caller that is killed."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection, Pipe
from typing import Self

from tutee_client._results import Result, TuteeError

Path = str | os.PathLike[str]
START, COMMAND, QUICK = 600.0, 300.0, 60.0
"""The default deadlines, in seconds. A first start downloads a model."""
_GRACE = 45.0
"""Seconds past a deadline for the child to stop the robot and say so, or to shut it down."""


def join(namespace: str = "/", *, timeout: float = QUICK) -> Robot:
    """A robot that was started with `ros2 launch`, in the ROS domain that the environment names."""
    return Robot(namespace, timeout)


def simulate(
    world: str = "mujoco",
    *,
    scene: Path | None = None,
    robot: Path | None = None,
    home: Path | None = None,
    params: Path | None = None,
    bag: Path | None = None,
    fast: bool = False,
    window: bool = False,
    timeout: float = START,
) -> Robot:
    """A simulated robot of its own, which ends with the `with`. The arguments are `tutee run`'s."""
    named = {"world": world, "scene": scene, "robot": robot}
    named |= {"home": home, "params": params, "bag": bag}
    flags = [f"--{name}={os.fspath(value)}" for name, value in named.items() if value is not None]
    return Robot([*flags, *["--fast"] * fast, "--window" if window else "--no-window"], timeout)


class Robot:
    """Get one from `join` or `simulate`, and use it in a `with`. Any thread may call it.

    Each call waits for at most `timeout` seconds. A command that runs out of time, is
    interrupted, or loses its caller, is stopped.
    """

    def __init__(self, where: str | list[str], timeout: float) -> None:
        self._where, self._timeout = where, timeout
        self._pipe: Connection | None = None
        self._pending: dict[int, Future[Result]] = {}
        self._lock, self._numbers = threading.Lock(), count(1)
        self._gone = "use the robot in a `with` statement"

    def __enter__(self) -> Self:
        self._open()
        try:
            if (ready := self._call("ready", self._timeout)).status != "done":
                raise TuteeError(ready.reason)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock, suppress(OSError):
            if self._pipe:
                self._pipe.send(None)
        try:
            self._child.wait(_GRACE)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()
        self._reader.join()

    def command(self, text: str, *, timeout: float = COMMAND) -> Result:
        """Say one line, and wait until the robot has finished with it or has a question."""
        return self._call("command", timeout, text)

    def answer(self, text: str | int, *, timeout: float = COMMAND) -> Result:
        """The same for an answer. It is refused unless this client's last question is open."""
        return self._call("answer", timeout, str(text))

    def look(self, *, timeout: float = QUICK) -> Result:
        """Fill in `things` and `picture`. Nothing moves."""
        return self._call("look", timeout)

    def tasks(self, *, timeout: float = QUICK) -> Result:
        """Fill in `tasks`, with the names of those that it has been taught."""
        return self._call("tasks", timeout)

    def stop(self, *, timeout: float = QUICK) -> Result:
        """Stop the robot, whoever set it moving, and wait until it has."""
        return self._call("stop", timeout)

    def _open(self) -> None:
        if self._pipe:
            raise TuteeError("this robot is open already")
        pipe, theirs = Pipe()
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "tutee_client._agent", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=2,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Or Ctrl-C would end it before it had stopped the robot.
            )
        pipe.send(self._where)
        self._pipe, self._reader = pipe, threading.Thread(target=self._read, args=(pipe,))
        self._reader.daemon = True
        self._reader.start()

    def _call(self, name: str, timeout: float, *texts: str) -> Result:
        try:
            return self._submit(name, timeout, *texts).result(timeout + _GRACE)
        except (KeyboardInterrupt, SystemExit):
            self._call_off(name)
            raise
        except TimeoutError:
            self._call_off(name)
            raise TuteeError("the connection to the robot has stopped answering") from None

    def _call_off(self, name: str) -> None:
        if name in ("command", "answer"):
            with suppress(TuteeError):
                self._submit("stop", QUICK)

    def _submit(self, name: str, timeout: float, *texts: str) -> Future[Result]:
        if not 0 < timeout < threading.TIMEOUT_MAX / 2:
            raise ValueError(f"timeout should be a number of seconds above zero, not {timeout}")
        if not all(isinstance(text, str) for text in texts):
            raise TypeError(f"a line should be a str, not {type(texts[0]).__name__}")
        future = Future[Result]()
        future.set_running_or_notify_cancel()
        with self._lock:
            if not self._pipe:
                raise TuteeError(self._gone)
            self._pending[number := next(self._numbers)] = future
            with suppress(OSError):  # The reader is about to find out why.
                self._pipe.send((number, name, timeout, texts))
        return future

    def _read(self, pipe: Connection) -> None:
        """The child's last message, if it is a string, is why it has ended."""
        message: tuple[int, Result] | str | None = None
        with suppress(EOFError, OSError):
            while not isinstance(message := pipe.recv(), str):
                self._pending.pop(message[0]).set_result(message[1])
        with self._lock, pipe:
            self._pipe = None
            self._gone = message if isinstance(message, str) else "the robot is no longer connected"
            while self._pending:
                self._pending.popitem()[1].set_exception(TuteeError(self._gone))
