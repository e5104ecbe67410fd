"""The one thread on which a node's callbacks run."""

from __future__ import annotations

import os
import threading
import traceback

from rclpy.action import ActionClient, ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node


class Spinner:
    def __init__(self, node: Node) -> None:
        self._node, self._executor = node, SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Leave the graph. The middleware frees its shared memory once every handle is gone."""
        self._executor.create_task(self._ending.set)
        self._thread.join(2.0)
        self._executor.shutdown(0)
        for waitable in list(self._node.waitables):
            if isinstance(waitable, ActionServer | ActionClient):
                waitable.destroy()
        self._node.destroy_node()
        self._node.context.shutdown()

    def _spin(self) -> None:
        try:
            while not self._ending.is_set():
                self._executor.spin_once()
        except Exception:  # A node that has gone deaf must not seem to be alive.
            traceback.print_exc()
            os._exit(1)
