"""The recorder node's logic: messages to a bag, on a thread that nothing else waits for."""

from __future__ import annotations

import errno
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from tutee_core.errors import InputError
from tutee_core.records.bag import Bag, Topic

FLUSH_PERIOD, _CLOSING = 0.5, 8.0
_BACKLOG = 200_000_000
"""Bytes that may wait for a slow disk."""
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class Recording:
    """`tell` is for the user. Call `add` from one thread."""

    def __init__(self, path: str, tell: Callable[[str], None]) -> None:
        self._wanted, self._tell = Path(path).expanduser().absolute(), tell
        self._inbox = deque[tuple[Topic, bytes, int, int]]()
        self._added = self._written = 0
        self._ended, self._has_dropped = threading.Event(), False
        self._thread: threading.Thread | None = None
        if self._wanted.suffix.lower() != ".mcap":
            raise InputError(f"cannot record to '{path}': a bag's name must end in .mcap")
        try:
            bag = Bag(self._wanted)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise InputError(f"cannot record to {path}: {error.strerror}") from None
            self._give_up(self._wanted, error)
            return
        if bag.path != self._wanted:
            tell(f"{self._wanted} is there already, so I am recording to {bag.path}.")
        self._thread = threading.Thread(target=self._keep, args=(bag,), daemon=True)
        self._thread.start()

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def add(self, topic: Topic, data: bytes, sent_ns: int) -> None:
        if self.has_ended:
            return
        if self._added - self._written < _BACKLOG:
            self._added += len(data)
            self._inbox.append((topic, data, sent_ns, time.time_ns()))
        elif not self._has_dropped:
            self._has_dropped = True
            self._tell("The disk is too slow for the recording, so it will have gaps.")

    def close(self) -> None:
        self._ended.set()
        if self._thread:
            self._thread.join(_CLOSING)

    def _keep(self, bag: Bag) -> None:
        with closing(bag):
            try:
                while not self._ended.wait(FLUSH_PERIOD):
                    self._drain(bag)
                    bag.flush()
                self._drain(bag)
                bag.finish()
            except OSError as error:
                self._give_up(bag.path, error)

    def _drain(self, bag: Bag) -> None:
        for _ in range(len(self._inbox)):
            bag.add(*(message := self._inbox.popleft()))
            self._written += len(message[1])

    def _give_up(self, path: Path, error: OSError) -> None:
        self._ended.set()
        self._inbox.clear()
        why = "the disk is full" if error.errno in _NO_ROOM else error.strerror
        self._tell(
            f"I cannot record to {path} any more: {why}. I am going on, and what it holds is kept."
        )
