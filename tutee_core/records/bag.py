"""An MCAP file in the form that rosbag2 writes, which is a whole file after every flush."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, cast

from mcap.data_stream import RecordBuilder
from mcap.records import DataEnd, Footer
from mcap.writer import MCAP0_MAGIC, Writer


@dataclass(frozen=True, eq=False)
class Topic:
    name: str
    type: str
    definition: str
    """The type in `.msg` form, followed by those that it depends on."""
    metadata: Mapping[str, str]


def _ending() -> bytes:
    """Of a file that has no summary, which readers then work out by reading it through."""
    records = RecordBuilder()
    DataEnd(0).write(records)
    Footer(0, 0, 0).write(records)
    return bytes(records.end()) + MCAP0_MAGIC


class _File:
    """Holds what is written back until `commit`, which puts it in place of the last ending."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._size, self._held = descriptor, 0, bytearray()

    def write(self, data: bytes) -> None:
        self._held += data

    def tell(self) -> int:
        return self._size + len(self._held)

    def flush(self) -> None:
        """The writer calls this in between whole records."""

    def commit(self, ending: bytes) -> None:
        if not self._held:
            return
        try:
            self._put(bytes(self._held) + ending)
        except OSError:
            with suppress(OSError):  # The last ending's room on the disk is still this file's.
                self._put(_ending())
            raise
        self._size, self._held = self.tell(), bytearray()

    def close(self) -> None:
        os.close(self._descriptor)

    def _put(self, data: bytes) -> None:
        done = 0
        while done < len(data):
            done += os.pwrite(self._descriptor, data[done:], self._size + done)
        os.ftruncate(self._descriptor, self._size + done)


class Bag:
    """If there is a file of that name, `path` is the first free one of `NAME_1.mcap` and so on.

    After an `OSError` it takes no more, and the file holds all up to the flush before.
    """

    def __init__(self, wanted: Path) -> None:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        for number in count():
            self.path = wanted.with_stem(f"{wanted.stem}_{number}") if number else wanted
            with suppress(FileExistsError):
                self._file = _File(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666))
                break
        self._writer = Writer(cast(Any, self._file))
        self._writer.start(profile="ros2")
        self._schemas: dict[str, int] = {}
        self._channels: dict[Topic, int] = {}
        try:
            self.flush()
        except OSError:
            self.close()
            self.path.unlink()
            raise

    def add(self, topic: Topic, data: bytes, sent_ns: int, received_ns: int) -> None:
        if topic.type not in self._schemas:
            definition = topic.definition.encode()
            self._schemas[topic.type] = self._writer.register_schema(
                topic.type, "ros2msg", definition
            )
        if topic not in self._channels:
            self._channels[topic] = self._writer.register_channel(
                topic.name, "cdr", self._schemas[topic.type], dict(topic.metadata)
            )
        self._writer.add_message(self._channels[topic], received_ns, data, sent_ns)

    def flush(self) -> None:
        self._writer.flush()
        self._file.commit(_ending())

    def finish(self) -> None:
        """Add the summary and the index."""
        self.flush()
        self._writer.finish()
        self._file.commit(b"")

    def close(self) -> None:
        self._file.close()
