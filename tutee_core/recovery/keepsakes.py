"""What a node leaves for its next life in this run, such as the grasp on what is in the hand.

Whatever starts the nodes names a private folder, which ends with the run. Without one, nothing is
kept. What the robot has learned is not here, but with the memory node.
"""

from __future__ import annotations

import os
import pickle
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
FOLDER, RESTARTED = "TUTEE_KEEPSAKES", "TUTEE_RESTARTED"
"""Environment variables. The second names the starter's own nodes, if it has any."""
_writing = threading.Lock()


def was_restarted() -> bool:
    return RESTARTED in os.environ


def keep(name: str, value: object) -> None:
    """On a full disk the earlier value goes too, as it is no longer true."""
    if not (folder := os.environ.get(FOLDER)):
        return
    path, draft = Path(folder, name), Path(folder, f"{name}.new")
    with _writing:
        try:
            draft.write_bytes(pickle.dumps(value))
            draft.replace(path)
        except OSError:
            with suppress(OSError):
                path.unlink()


def kept(name: str, otherwise: T) -> T:
    if was_restarted():
        with suppress(KeyError, OSError):
            otherwise = pickle.loads(Path(os.environ[FOLDER], name).read_bytes())
    return otherwise


def all_kept(prefix: str) -> list[Any]:
    """Of those whose names begin so, whichever node left them."""
    paths = Path(folder).glob(f"{prefix}*") if (folder := os.environ.get(FOLDER)) else ()
    values = (kept(path.name, None) for path in paths if not path.suffix)
    return [value for value in values if value is not None]
