"""A node's process, as Linux shows it. That tells a frozen node from one that is only slow."""

from __future__ import annotations

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import psutil

STARTING = "it is starting"
"""The problem of a node that is not yet ready."""
_SEGMENT_LOCK = re.compile(r"/dev/shm/fast(rtps|dds)_[0-9a-f]{16}_el")
_SAME_START = 1.5
"""Seconds. Linux gives the time of its boot only to the second."""


@dataclass(frozen=True)
class Heartbeat:
    node: str
    problem: str = ""
    started_ns: int = 0
    host: str = ""
    pid: int = 0


def own_heartbeat(node: str) -> Heartbeat:
    me = psutil.Process()
    return Heartbeat(node, STARTING, round(me.create_time() * 1e9), socket.gethostname(), me.pid)


class Condition(Enum):
    GONE = auto()
    STOPPED = auto()
    LIVE = auto()


class NodeProcess:
    """psutil signals no other process that has since been given the same id."""

    def __init__(self, process: psutil.Process) -> None:
        self._process, files = process, (file.path for file in process.open_files())
        self._locks = [path for path in files if _SEGMENT_LOCK.fullmatch(path)]

    def condition(self) -> Condition:
        """One that a debugger holds counts as live."""
        with suppress(psutil.Error):
            if self._process.is_running() and (state := self._process.status()) != "zombie":
                return Condition.STOPPED if state == "stopped" else Condition.LIVE
        return Condition.GONE

    def is_asleep(self) -> bool:
        """Whether none of its threads is running, or waiting for a core or the disk."""
        with suppress(OSError):
            threads = Path(f"/proc/{self._process.pid}/task").glob("*/stat")
            return all(one.read_text().rpartition(")")[2].split()[0] == "S" for one in threads)
        return False

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return sum(self._process.cpu_times()[:2])
        return 0.0

    def end(self) -> None:
        """Also free its middleware's shared memory, of which each death would leave megabytes."""
        with suppress(psutil.Error):
            self._process.kill()
        for path in (Path(name) for lock in self._locks for name in (lock[:-3], lock)):
            with suppress(OSError):
                path.unlink()


def local_process(beat: Heartbeat) -> NodeProcess | None:
    """None unless the heartbeat's process is on this machine, and really is that node."""
    if beat.host != socket.gethostname() or not 0 < beat.pid < 2**31:
        return None
    with suppress(psutil.Error):
        process = psutil.Process(beat.pid)
        words = re.findall(r"\w+", " ".join(process.cmdline()))
        same_age = abs(process.create_time() - beat.started_ns / 1e9) < _SAME_START
        if same_age and {"tutee_nodes", beat.node} <= set(words):
            return NodeProcess(process)
    return None
