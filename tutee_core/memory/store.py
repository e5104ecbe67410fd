"""The memory node's logic: one SQLite file in the home folder.

A write is synced to the disk before it returns. Several processes may use the file at once.
"""

from __future__ import annotations

import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from tutee_core.errors import InputError, RequestError, failure, refusal
from tutee_core.memory import database
from tutee_core.memory.database import MIGRATIONS, UnusableError
from tutee_core.memory.shapes import flaw
from tutee_core.messages import Code, Episode, Literal, Note, NoteKind, Outcome, Status, View, fact
from tutee_core.paths import default_home
from tutee_core.routines import Routine, Shelf

_ROUTINE = TypeAdapter(Routine)
_PLAINLY = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR_WRITE: "the disk is full, or cannot be written",
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Store:
    """With `read_only`, it neither makes a file nor upgrades one."""

    def __init__(self, home: str, *, read_only: bool = False) -> None:
        self.path = (Path(home).expanduser() if home else default_home()) / "memory.sqlite"
        self._lock, self._unusable = threading.Lock(), ""
        try:
            with ExitStack() as on_failure:
                self._db = database.connect(":memory:" if read_only else _with_folder(self.path))
                on_failure.callback(self.close)
                self._open(read_only)
                on_failure.pop_all()
        except OSError as error:
            raise InputError(
                f"cannot use {self.path.parent} as the home folder: {error.strerror}"
            ) from None
        except (sqlite3.Error, UnicodeDecodeError) as error:
            reason = _reason(error)
            raise InputError(f"cannot open {self.path}: {reason}. It was left as it is") from None

    def remember(self, episode: Episode) -> None:
        outcome = episode.outcome
        steps = json.dumps([[step.name, *step.args] for step in episode.steps])
        scene = np.array(episode.scene, "<f2").tobytes()
        row = (
            episode.utterance,
            episode.text,
            episode.source,
            outcome.status,
            outcome.code,
            outcome.reason,
        )
        goal = json.dumps([[part.name, part.args, part.negated] for part in episode.goal])
        with self._transaction("IMMEDIATE"):
            self._db.execute(
                "INSERT INTO episode VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, steps, scene, goal, episode.time_ns),
            )

    def recall(self, limit: int) -> list[Episode]:
        """Newest first."""
        with self._transaction():
            rows = self._db.execute(
                "SELECT * FROM episode ORDER BY id DESC LIMIT ?", (limit,)
            ).fetchall()
            return [_episode(*row) for row in rows]

    def write_notes(self, notes: Sequence[Note]) -> None:
        rows = [(note.kind, note.subject, note.value, note.time_ns) for note in notes]
        with self._transaction("IMMEDIATE"):
            self._db.executemany("INSERT OR REPLACE INTO note VALUES (?, ?, ?, ?)", rows)
            self._db.executemany(
                "DELETE FROM note WHERE kind = ? AND subject = ? AND value = ''",
                [row[:2] for row in rows if not row[2]],
            )

    def read_notes(self, kind: NoteKind, subject: str = "") -> list[Note]:
        with self._transaction():
            rows = self._db.execute(
                "SELECT subject, value, time_ns FROM note WHERE kind = ? AND ? IN ('', subject)"
                " ORDER BY time_ns DESC",
                (kind, subject),
            ).fetchall()
        return [Note(kind, *row) for row in rows]

    def write_views(self, views: Sequence[View]) -> None:
        rows = [
            (v.key, v.picture, v.width, v.height, _packed(v.paint), v.model, _packed(v.embedding))
            for v in views
        ]
        with self._transaction("IMMEDIATE"):
            self._db.executemany(
                "INSERT OR REPLACE INTO shown_view VALUES (?, ?, ?, ?, ?, ?, ?)", rows
            )

    def read_views(self, keys: Sequence[str]) -> list[View]:
        with self._transaction():
            found = (self._db.execute("SELECT * FROM shown_view WHERE key = ?", (k,)) for k in keys)
            return [_view(*row) for rows in found for row in rows]

    def erase_unnamed_views(self) -> None:
        """For the start of a run. Until then, "undo" may give a forgotten view its name again."""
        with suppress(RequestError), self._transaction():  # Else the next start will.
            self._db.execute("PRAGMA secure_delete = ON")
            notes = self._db.execute("SELECT subject FROM note WHERE kind = ?", (NoteKind.SHOWN,))
            named = {subject.partition(" ")[0] for (subject,) in notes}
            keys = self._db.execute("SELECT key FROM shown_view").fetchall()
            unnamed = [row for row in keys if row[0] not in named]
            self._db.executemany("DELETE FROM shown_view WHERE key = ?", unnamed)

    def read_tasks(self, known: int = 0) -> Shelf:
        with self._transaction():
            return self._shelf(known)

    def write_tasks(
        self, routines: Sequence[Routine], forgotten: Sequence[str] = (), *, known: int = 0
    ) -> int:
        """Given `known`, it refuses unless that is still the revision."""
        if reason := next(filter(None, map(flaw, routines)), ""):
            raise refusal(Code.INVALID, reason)
        rows = [(one.heading, _ROUTINE.dump_json(one).decode()) for one in routines]
        with self._transaction("IMMEDIATE"):
            if known not in (0, revision := self._revision()):
                raise refusal(Code.STORAGE, "the stored tasks changed meanwhile; try again")
            self._db.execute("UPDATE task_revision SET number = number + 1")
            self._db.executemany("DELETE FROM task WHERE heading = ?", zip(forgotten))
            self._db.executemany("INSERT OR REPLACE INTO task VALUES (?, ?)", rows)
        return revision + 1

    def close(self) -> None:
        self._db.close()

    def _open(self, read_only: bool) -> None:
        version = 0
        if not read_only:
            version = database.examine(self._db, self.path)
        elif self.path.exists():
            with closing(database.connect(self.path)) as original:
                if version := database.examine(original, self.path):
                    original.backup(self._db)
        if version < len(MIGRATIONS):
            database.upgrade(self._db, self._shelf)
        else:
            self._shelf()
        self._db.execute(f"PRAGMA query_only = {read_only}")

    def _revision(self) -> int:
        match self._db.execute("SELECT number FROM task_revision").fetchall():
            case [(int(number),)] if number > 0:
                return number
        raise UnusableError("it is damaged: its tasks have no revision")

    def _shelf(self, known: int = 0) -> Shelf:
        if (revision := self._revision()) == known:
            return Shelf(revision)
        rows = self._db.execute("SELECT heading, routine FROM task ORDER BY heading").fetchall()
        return Shelf(revision, tuple(_routine(*row) for row in rows))

    @contextmanager
    def _transaction(self, mode: str = "DEFERRED") -> Iterator[None]:
        """Once it has met damage, or a newer Tutee's upgrade, it leaves the file alone."""
        with self._lock:
            if self._unusable:
                raise failure(Code.STORAGE, self._unusable)
            try:
                with self._db:
                    self._db.execute(f"BEGIN {mode}")
                    database.format_of(self._db)
                    yield
            except sqlite3.Error as error:
                reason = f"{self.path}: {_reason(error)}"
                if isinstance(error, UnusableError) or _is_damage(error):
                    self._unusable = reason = f"{reason}. It was left as it is"
                raise failure(Code.STORAGE, reason) from None


def _with_folder(path: Path) -> Path:
    """SQLite syncs the file's own folder, but not the entries that lead to it."""
    new = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    for folder in new:
        with suppress(OSError), ExitStack() as stack:  # Some file systems cannot.
            stack.callback(os.close, handle := os.open(folder.parent, os.O_RDONLY))
            os.fsync(handle)
    return path


def _is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def _reason(error: Exception) -> str:
    if plain := _PLAINLY.get(getattr(error, "sqlite_errorcode", 0)):
        return plain
    garbled = isinstance(error, UnicodeDecodeError)
    return f"it is damaged: {error}" if garbled or _is_damage(error) else f"{error!s:.300}"


def _routine(heading: str, text: str) -> Routine:
    with suppress(ValueError):
        if (routine := _ROUTINE.validate_json(text)).heading == heading and not flaw(routine):
            return routine
    raise UnusableError(f"it is damaged: the task {heading!r:.80} cannot be read")


def _packed(numbers: Sequence[float]) -> bytes:
    return np.array(numbers, "<f4").tobytes()


def _view(key: str, *row: Any) -> View:
    picture, width, height, paint, model, embedding = row
    try:
        paint, embedding = (tuple(np.frombuffer(one, "<f4").tolist()) for one in (paint, embedding))
        return View(key, bytes(picture), float(width), float(height), paint, model, embedding)
    except (ValueError, TypeError):
        raise UnusableError(f"it is damaged: the view {key!r:.80} cannot be read") from None


def _episode(number: int, *row: Any) -> Episode:
    heard, text, source, status, code, reason, steps, scene, goal, time_ns = row
    try:
        return Episode(
            heard,
            text,
            source,
            Outcome(Status(status), Code(code), reason),
            tuple(fact(*step) for step in json.loads(steps)),
            tuple(np.frombuffer(scene, "<f2").tolist()),
            tuple(Literal(name, tuple(args), no) for name, args, no in json.loads(goal)),
            time_ns,
        )
    except (ValueError, TypeError):
        raise UnusableError(f"it is damaged: episode {number} cannot be read") from None
