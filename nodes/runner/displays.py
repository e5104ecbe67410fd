"""Conversations over plain streams: JSON events for programs, and text for a pipe."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tutee_core.errors import RequestError
from tutee_core.messages import GOES_ON, Event, EventKind, Status
from tutee_core.recovery.outages import Notice
from tutee_nodes.runner.flags import printable
from tutee_nodes.runner.link import LONGEST_LINE, Link

PICTURED = "the numbers are drawn in"
MOST_AHEAD = 10_000


def piped_lines() -> Iterator[str]:
    """Standard input's lines. Only the start of an endless one is kept."""
    with os.fdopen(os.dup(0), encoding="utf-8-sig", errors="replace") as stream:
        while line := stream.readline(LONGEST_LINE):
            yield line.rstrip("\n")
            while line and not line.endswith("\n"):
                line = stream.readline(LONGEST_LINE)


def paced(lines: Iterator[str], backlog: Callable[[], int]) -> Iterator[str]:
    """It reads ahead, so that a stop can overtake, but an endless pipe has to wait."""
    for line in lines:
        yield line
        while backlog() >= MOST_AHEAD:
            time.sleep(0.05)


class JsonDisplay:
    def __init__(self, link: Link, started: float) -> None:
        self._link, self._started = link, started
        # Native libraries log to standard output too, where only events may appear.
        self._out = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)

    def taken(self, line: str) -> None:
        """A program knows what it typed."""

    def overheard(self, line: str) -> None:
        self._write("heard", {"text": line})

    def pictured(self, path: Path) -> None:
        self._write("picture", {"path": str(path)})

    def notified(self, notice: Notice) -> None:
        self._write("notice", {"node": notice.node, "code": notice.code, "text": notice.text})

    def show(self, event: Event) -> None:
        fields: dict[str, object]
        match event.kind:
            case EventKind.SAID:
                fields = {"text": event.text, "act": event.name, "tone": event.status}
            case EventKind.ACTION:
                fields = {"name": event.name, "status": event.status, "text": event.text}
            case EventKind.RESULT:
                fields = {"status": event.status, "reason": event.text, "code": event.name}
            case EventKind.WAITING:
                with suppress(RequestError):  # The simulator has been lost, and a notice says so.
                    self._write("truth", self._link.truth())
                fields = {"for": event.name} | ({GOES_ON: True} if event.status == GOES_ON else {})
        self._write(event.kind, fields)

    def _write(self, kind: str, fields: dict[str, object]) -> None:
        elapsed = round(time.monotonic() - self._started, 3)
        print(json.dumps({"event": kind, **fields, "t": elapsed}), file=self._out, flush=True)


class TextDisplay:
    def taken(self, line: str) -> None:
        self._write(f"  you: {printable(line[:200])}{'...' * (len(line) > 200)}")

    def overheard(self, line: str) -> None:
        """It is shown when it is taken, like a typed one."""

    def pictured(self, path: Path) -> None:
        self._write(f"       ({PICTURED} {path})")

    def notified(self, notice: Notice) -> None:
        self._write(f"tutee: {printable(notice.text)}")

    def show(self, event: Event) -> None:
        if event.kind == EventKind.SAID:
            self._write(f"tutee: {printable(event.text)}")
        elif event.kind == EventKind.ACTION and event.status == Status.STARTED:
            self._write(f"       ({event.text})")

    @staticmethod
    def _write(text: str) -> None:
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)
