"""What the open pages show, as named panels. A slow page skips versions, so nothing queues up."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Board:
    """For any thread."""

    def __init__(self) -> None:
        self._panels: dict[str, str] = {}
        self._readers: set[Callable[[], object]] = set()
        self._lock = threading.Lock()

    @property
    def readers(self) -> int:
        return len(self._readers)

    def post(self, **panels: object) -> None:
        written = {name: json.dumps(value, default=vars) for name, value in panels.items()}
        with self._lock:
            if changed := dict(written.items() - self._panels.items()):
                self._panels |= changed
                for wake in self._readers:
                    wake()

    @contextmanager
    def reading(self, wake: Callable[[], object]) -> Iterator[Callable[[], str]]:
        """Gives a function that returns, as a JSON object, the panels changed since its last call.

        `wake` is called at each change, and must be quick.
        """
        seen: dict[str, str] = {}

        def news() -> str:
            with self._lock:
                changed = {n: text for n, text in self._panels.items() if seen.get(n) is not text}
            seen.update(changed)
            return "{" + ",".join(f'"{name}":{text}' for name, text in changed.items()) + "}"

        with self._lock:
            self._readers.add(wake)
        try:
            yield news
        finally:
            with self._lock:
                self._readers.remove(wake)
