"""Runs one node in this process: `python -m tutee_nodes.main NAME --ros-args ...`."""

from __future__ import annotations

import importlib
import logging
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from tutee_core.recovery.restarts import BAD_INPUT


class _RosLog(logging.Handler):
    """Sends what the core logs to the node's logger."""

    def __init__(self, name: str) -> None:
        super().__init__()
        from rclpy.logging import get_logger

        self._logger = get_logger(name)

    def emit(self, record: logging.LogRecord) -> None:
        self._logger.warning(record.getMessage())


def _on_signals(handler: Callable[..., object] | signal.Handlers) -> None:
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, handler)


def _end(*_: object) -> NoReturn:
    _on_signals(signal.SIG_IGN)  # A terminal and a launcher may both send one.
    raise KeyboardInterrupt


def _exit(status: int) -> NoReturn:
    sys.stderr.flush()
    os._exit(status)  # Worker threads may be inside a model or a solver, and are not waited for.


def _serve(name: str) -> NoReturn:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from tutee_core.errors import InputError
    from tutee_core.settings import read_parameter_file
    from tutee_nodes.spinner import Spinner

    for flag, value in pairwise(sys.argv):
        if flag == "--params-file":
            read_parameter_file(Path(value), shared=True)
    # The caller has gone, as at Ctrl-C. One that is still there reports its own deadline.
    warnings.filterwarnings("ignore", "failed to send response", RuntimeWarning)
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        logging.getLogger("tutee_core").addHandler(_RosLog(name))
        node = getattr(importlib.import_module(f"tutee_nodes.{name}"), f"{name.title()}Node")()
    except RuntimeError as error:
        if "security" not in (reason := str(error).partition(", at /")[0]).lower():
            raise
        raise InputError(f"ROS security is turned on, and cannot start: {reason}") from None
    spinner = Spinner(node)
    with closing(spinner), closing(node), suppress(KeyboardInterrupt):
        _on_signals(_end)
        try:
            node.run()
        finally:  # If it ended by itself, a signal must not cut the leaving short.
            _on_signals(signal.SIG_IGN)
    _exit(0)  # With `spinner` still held, or Python would finalise the goals that it left undone.


def run_node(name: str) -> NoReturn:
    # Until the node is up, leave at once: an import would swallow an exception, or garble it.
    _on_signals(lambda *_: os._exit(0))
    # numpy's arrays here are small, and its idle threads would spin against the other nodes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from tutee_core.errors import InputError

    try:
        _serve(name)
    except InputError as error:
        print(f"tutee: {error}", file=sys.stderr)
        _exit(BAD_INPUT)


if __name__ == "__main__":
    run_node(sys.argv[1])
