"""Fetching and building what is not installed with Tutee: programs, packages and models' files."""

from __future__ import annotations

import fcntl
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tutee_core.errors import InputError, first_line
from tutee_core.programs import child, last_line

_NEWS_SECONDS = 30
_log = logging.getLogger(__name__)


@contextmanager
def writing_in(folder: Path, name: str) -> Iterator[None]:
    """Make that folder of the cache, and say what to do if `name` cannot be put there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(
            f"Cannot put {name} in {folder}: {error}. "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error


@contextmanager
def alone_in(folder: Path, name: str) -> Iterator[None]:
    """As `writing_in`, where two runs must not both download or build."""
    with writing_in(folder, name), (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run_step(
    doing: str, command: Sequence[object], log: Path, seconds: float, **options: Any
) -> None:
    """Run a slow command, with a word now and then. `options` are those of `subprocess.Popen`."""
    started = time.monotonic()
    with child(command, log, **options) as process:
        while process.returncode is None and time.monotonic() - started < seconds:
            try:
                process.wait(_NEWS_SECONDS)
            except subprocess.TimeoutExpired:
                print(f"  {time.monotonic() - started:.0f} s: {last_line(log)}", file=sys.stderr)
        status = process.returncode
    if status != 0:
        problem = last_line(log) if status else f"it took more than {seconds} s"
        raise InputError(f"{doing} failed: {problem}. The rest is in {log}")


def hub_file(repository: str, file: str, name: str) -> Path:
    """From the local cache when it is there, so that a start needs no network."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    with suppress(OSError):
        return Path(hf_hub_download(repository, file, local_files_only=True))
    _log.warning("Downloading %s of %s. This happens once.", Path(file).name, name)
    try:
        return Path(hf_hub_download(repository, file))
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        raise InputError(f"cannot download {name}: {first_line(error)}") from None
