"""Merges a task file into the store: all of it, or none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tutee_core.errors import InputError
from tutee_core.memory.store import Store
from tutee_core.routines import Routine, Shelf
from tutee_core.teaching.index import key
from tutee_core.teaching.legibility import Legibility
from tutee_core.teaching.library import Library
from tutee_core.teaching.soundness import problem
from tutee_core.teaching.taskfile import TaskFile


@dataclass(frozen=True)
class Merge:
    """By their headings."""

    added: tuple[str, ...]
    replaced: tuple[str, ...]
    unchanged: tuple[str, ...]


def stored(home: str) -> Shelf:
    """Without making a store where there is none."""
    with closing(Store(home, read_only=True)) as store:
        return store.read_tasks()


def import_tasks(path: Path, home: str) -> Merge:
    """A robot that is running sees them from its next line on."""
    file = TaskFile(path)
    with closing(Store(home, read_only=True)) as snapshot:
        shelf, library = snapshot.read_tasks(), Library(snapshot)
        library.refresh()
    old, names = set(shelf.routines), {routine.heading for routine in file.routines}
    changed = [routine for routine in file.routines if routine not in old]
    keys = {routine.heading: key(routine.heading) for routine in (*shelf.routines, *changed)}
    # A heading may have been edited into one that asks for the same, as by renaming a gap.
    asked = {keys[routine.heading] for routine in changed}
    gone = {one.heading for one in old if keys[one.heading] in asked and one.heading not in names}
    kept = [one for one in shelf.routines if one.heading not in gone]
    if found := problem(changed, kept) or _illegible(changed, library):
        raise _blame(file, *found)
    if changed:
        with closing(Store(home)) as store:
            store.write_tasks(changed, sorted(gone), known=shelf.revision)
    held = {keys[routine.heading] for routine in old}
    return Merge(
        tuple(one.heading for one in changed if keys[one.heading] not in held),
        tuple(one.heading for one in changed if keys[one.heading] in held),
        tuple(one.heading for one in file.routines if one in old),
    )


def _illegible(changed: Sequence[Routine], library: Library) -> tuple[str, str] | None:
    """The library's index is left with the changed tasks in it."""
    for routine in changed:
        library.index.add(routine)
    legibility = Legibility(library)
    return next(((one.heading, why) for one in changed for why in legibility.faults(one)), None)


def _blame(file: TaskFile, heading: str, reason: str) -> InputError:
    """At the step that the reason quotes, or else at the task."""
    index = next(at for at, routine in enumerate(file.routines) if routine.heading == heading)
    quoted = (
        at
        for words, at in file.places[index].items()
        if words != heading and f'"{words}"' in reason
    )
    return file.error(next(quoted, ("tasks", index)), reason)
