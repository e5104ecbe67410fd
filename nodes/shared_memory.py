"""Keeps a restarted node off the Fast DDS port that its last life left behind."""

from __future__ import annotations

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def dead_ports_taken() -> Iterator[None]:
    """Make the process's first node in here. It then passes over the ports of killed processes.

    Otherwise it makes such a port anew. If that was killed as it read a message, the other nodes
    go on writing to the old one, and the new node is deaf to them for seconds.
    """
    with ExitStack() as stack:
        for lock in Path("/dev/shm").glob("fast*_port*_el"):
            with suppress(OSError):  # Its process is alive, or another user's.
                fcntl.flock(stack.enter_context(lock.open()), fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
