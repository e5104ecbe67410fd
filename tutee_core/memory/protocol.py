"""What other parts may ask of memory, whether it is a `Store` or a node's services."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from tutee_core.messages import Episode, Note, NoteKind, View
from tutee_core.routines import Routine, Shelf


class Memory(Protocol):
    def remember(self, episode: Episode) -> None: ...

    def recall(self, limit: int) -> Sequence[Episode]:
        """Newest first."""

    def write_notes(self, notes: Sequence[Note]) -> None:
        """Each replaces any of the same kind and subject. One with no value removes it."""

    def read_notes(self, kind: NoteKind, subject: str = "") -> Sequence[Note]:
        """Newest first. With no subject, all of that kind."""

    def write_views(self, views: Sequence[View]) -> None:
        """Pictures of shown things. Notes give them their names."""

    def read_views(self, keys: Sequence[str]) -> Sequence[View]:
        """Those that are stored."""

    def read_tasks(self, known: int = 0) -> Shelf:
        """`known` is the revision that the caller has."""

    def write_tasks(self, routines: Sequence[Routine], forgotten: Sequence[str] = ()) -> int:
        """Remove those with the `forgotten` headings, and then store these. Return the revision."""
