"""The log's files in the home folder: one entry a line, so that damage costs only that line."""

from __future__ import annotations

import os
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from tutee_core.records.entries import Entry

NEWER, OLDER = "log.jsonl", "log.1.jsonl"
LARGEST = 8_000_000
"""Bytes, past which the newer file takes the older one's place."""
_RETAINED, _UNWRITTEN = 1000, 10_000
"""Entries: more than a topic retains, and the most that wait for room on the disk."""
_RETRY, _CLOSING = 5.0, 3.0


def read(home: Path) -> Iterator[Entry | None]:
    """The oldest first, with None for a line that is damaged or from a newer Tutee."""
    for name in (OLDER, NEWER):
        with suppress(FileNotFoundError), (home / name).open("rb") as file:
            for line in file:
                try:
                    yield Entry.model_validate_json(line)
                except ValidationError:
                    yield None


class Logbook:
    """Writes on a thread of its own. `complain` hears once of each spell in which it cannot."""

    def __init__(self, home: Path, complain: Callable[[str], None], largest: int = LARGEST) -> None:
        self._home, self._complain, self._largest = home, complain, largest
        self._inbox = deque[Entry](maxlen=_UNWRITTEN)
        self._unwritten = deque[str](maxlen=_UNWRITTEN)
        self._known = defaultdict[str, deque[int]](lambda: deque(maxlen=_RETAINED))
        self._news, self._closing, self._failing = threading.Event(), False, False
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()

    def add(self, entry: Entry | None) -> None:
        if entry:
            self._inbox.append(entry)
            self._news.set()

    def close(self) -> None:
        self._closing = True
        self._news.set()
        self._thread.join(_CLOSING)

    def _keep(self) -> None:
        with suppress(OSError):  # Writing will fail too, and say why.
            for entry in filter(None, read(self._home)):
                self._known[entry.kind].append(entry.time_ns)
        last = False
        while not last:
            self._news.wait(_RETRY)
            self._news.clear()
            last = self._closing
            while self._inbox:
                entry = self._inbox.popleft()
                if entry.time_ns not in self._known[entry.kind]:
                    self._known[entry.kind].append(entry.time_ns)
                    self._unwritten.append(entry.model_dump_json(exclude_defaults=True) + "\n")
            if self._unwritten:
                self._write()

    def _write(self) -> None:
        path = self._home / NEWER
        try:
            if path.is_file() and path.stat().st_size > self._largest:
                path.replace(self._home / OLDER)
            _append(path, "".join(self._unwritten).encode())
        except OSError as error:
            if not self._failing:
                self._complain(
                    f"I cannot write my log, {path}: {error.strerror}."
                    " I am going on, and will write it when I can."
                )
            self._failing = True
        else:
            self._unwritten.clear()
            self._failing = False


def _append(path: Path, lines: bytes) -> None:
    """All of them or none, and never joined to a line that a crash cut short."""
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        left = b"\n" * (size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n") + lines
        try:
            while left:
                left = left[file.write(left) :]
        except OSError:
            with suppress(OSError):
                file.truncate(size)
            raise
