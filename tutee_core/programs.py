"""What the nodes, servers and converters that run as child processes share."""

from __future__ import annotations

import ctypes
import signal
from collections.abc import Callable

_PR_SET_PDEATHSIG = 1


def end_with_parent(by: signal.Signals = signal.SIGKILL) -> Callable[[], object]:
    """For `preexec_fn`. Linux then ends the child when the thread that started it ends."""
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, by)
