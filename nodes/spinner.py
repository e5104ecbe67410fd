"""The one thread on which a node's callbacks run."""

from __future__ import annotations

import faulthandler
import os
import socket
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from rclpy.action import ActionClient, ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

_LEAVING = 20.0
"""Seconds after which a process that cannot leave the graph is ended."""
_QUEUING = 8.0
"""Seconds that it waits for the others. `ros2 launch` kills a node after ten."""


@contextmanager
def _turn_to_leave(domain: int) -> Iterator[None]:
    """Tutee's processes leave a domain one at a time.

    The wheels' Fast DDS spins for ever if its participant is destroyed while it is noting that
    another's endpoints have gone: `set_listener` waits for that with a deadline that overflows,
    and so never lets go of the mutex that the other thread needs.
    """
    deadline = time.monotonic() + _QUEUING
    with socket.socket(socket.AF_UNIX) as claim:
        while not claim.getsockname() and time.monotonic() < deadline:
            try:
                claim.bind(f"\0tutee-leaving-{domain}")
            except OSError:
                time.sleep(0.01)
        # For a program that takes no turns. The spin holds the GIL, which this timer does not need.
        faulthandler.dump_traceback_later(_LEAVING, exit=True, file=2)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


class Spinner:
    def __init__(self, node: Node) -> None:
        self._node, self._executor = node, SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Leave the graph. The middleware frees its shared memory once every handle is gone.

        A worker may be inside a model, and is not waited for. So the context ends before any
        handle does, which tells a worker whose handle fails that this is no fault.
        """
        self._executor.create_task(self._ending.set)
        self._thread.join(2.0)
        with _turn_to_leave(self._node.context.get_domain_id()):
            self._node.context.shutdown()
            self._executor.shutdown(0)
            for waitable in list(self._node.waitables):
                if isinstance(waitable, ActionServer | ActionClient):
                    waitable.destroy()
            self._node.destroy_node()

    def _spin(self) -> None:
        try:
            while not self._ending.is_set():
                self._executor.spin_once()
        except Exception:
            if self._node.context.ok():  # A node that has gone deaf must not seem to be alive.
                traceback.print_exc()
                os._exit(1)
