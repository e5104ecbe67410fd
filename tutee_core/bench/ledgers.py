"""Streams of writes to memory, each with its own record of what was acknowledged."""

from __future__ import annotations

import random
import sqlite3
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from tutee_core.memory.database import APPLICATION_ID, MIGRATIONS
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Episode, Note, NoteKind, Outcome, fact
from tutee_core.routines import Method, Routine, Step, do
from tutee_core.tasks import Kind

Entries = dict[Any, Any]
"""By their keys. In a change, None removes one."""
KEYS = 12
"""Few, so that writes often replace and remove."""


class Ledger(ABC):
    """It has one write on its way at a time, and no two writes carry the same value."""

    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)
        self.kept: Entries = {}
        self._unanswered: Entries = {}
        self._serial = self.acknowledged = 0

    def write(self, memory: Memory) -> None:
        self._serial += 1
        self._unanswered = change = self._change()
        self._send(memory, change)
        self.kept, self._unanswered = _changed(self.kept, change), {}
        self.acknowledged += 1

    def audit(self, memory: Memory) -> Counter[str]:
        """A write that got no answer may be there or not, but not in part."""
        found, before, after = self._read(memory), self.kept, _changed(self.kept, self._unanswered)
        keys = found.keys() | before.keys()
        lost = sum(found.get(key) not in (before.get(key), after.get(key)) for key in keys)
        self.kept, self._unanswered = found, {}
        return Counter(lost=lost, torn=int(not lost and found not in (before, after)))

    def _some(self, stem: str) -> list[tuple[str, bool]]:
        """Keys, and whether each is to be kept. A key is never used again once it is removed."""
        old = self._rng.sample(sorted(self.kept), min(len(self.kept), self._rng.randint(0, 3)))
        new = [f"{stem} {self._serial} {n}" for n in range(self._rng.randint(1, 3))]
        return [(key, len(self.kept) < KEYS) for key in old] + [
            (key, True) for key in new[: 1 if len(self.kept) >= KEYS else None]
        ]

    def _padding(self) -> str:
        """Some values span several pages of the file."""
        return f"{self._serial} " + "x" * self._rng.choice((0, 50, 9000))

    @abstractmethod
    def _change(self) -> Entries: ...

    @abstractmethod
    def _send(self, memory: Memory, change: Entries) -> None: ...

    @abstractmethod
    def _read(self, memory: Memory) -> Entries: ...


class Tasks(Ledger):
    def _change(self) -> Entries:
        step = Step(Kind.IF, "there is a mug", steps=(do(f"wave {self._padding()}"),))
        methods = (Method((step, do("put it down"))),)
        return {key: Routine(key, methods) if keep else None for key, keep in self._some("task")}

    def _send(self, memory: Memory, change: Entries) -> None:
        forgotten = [key for key, routine in change.items() if not routine]
        memory.write_tasks([*filter(None, change.values())], forgotten)

    def _read(self, memory: Memory) -> Entries:
        return {routine.heading: routine for routine in memory.read_tasks().routines}


class Notes(Ledger):
    def _change(self) -> Entries:
        return {key: self._padding() if keep else None for key, keep in self._some("thing")}

    def _send(self, memory: Memory, change: Entries) -> None:
        memory.write_notes([Note(NoteKind.TOLD, key, new or "", 1) for key, new in change.items()])

    def _read(self, memory: Memory) -> Entries:
        return {note.subject: note.value for note in memory.read_notes(NoteKind.TOLD)}


class Episodes(Ledger):
    def _change(self) -> Entries:
        steps = (fact("pick", "mug"),)
        return {self._serial: Episode(self._serial, self._padding(), "owner", Outcome(), steps)}

    def _send(self, memory: Memory, change: Entries) -> None:
        memory.remember(*change.values())

    def _read(self, memory: Memory) -> Entries:
        return {episode.utterance: episode for episode in memory.recall(len(self.kept) + 100)}


def furnish(home: Path, version: int, seed: int) -> list[Ledger]:
    """Make a store of an older format, or none for 0. Return ledgers that know what it holds."""
    tasks, notes, episodes = Tasks(seed), Notes(seed + 1), Episodes(seed + 2)
    if version:
        with closing(sqlite3.connect(home / "memory.sqlite")) as old:
            old.executescript(f"""{MIGRATIONS[0]};
                INSERT INTO episode VALUES (1, 0, 'wave', 'owner', 'done', '', '', '[]');
                {";".join(MIGRATIONS[1:version])};
                PRAGMA user_version = {version}; PRAGMA application_id = {APPLICATION_ID}""")
        episodes.kept[0] = Episode(0, "wave", "owner", Outcome(), ())
    return [tasks, notes, episodes]


def _changed(entries: Entries, change: Entries) -> Entries:
    return {key: value for key, value in (entries | change).items() if value is not None}
