"""Adds skills to the stored tasks, which always outrank them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from tutee_core.memory.store import Store
from tutee_core.routines import Routine
from tutee_core.teaching.importing import stored
from tutee_core.teaching.index import Index
from tutee_core.teaching.soundness import problem


def keep(skills: Sequence[Routine], home: str, dry_run: bool) -> dict[str, str]:
    """Return why each that was not added was not, by its heading."""
    shelf, added, reasons = stored(home), list[Routine](), dict[str, str]()
    index = Index(shelf.routines)
    for skill in skills:
        free = replace(skill, also=tuple(one for one in skill.also if not index.holder(one)))
        if holder := index.holder(skill.heading):
            same = holder.methods == skill.methods
            reasons[skill.heading] = (
                "it is known already" if same else f'the task "{holder.heading}" is left as it is'
            )
        elif found := problem([free], index):
            reasons[skill.heading] = found[1]
        else:
            index.add(free)
            added.append(free)
    if added and not dry_run:
        with closing(Store(home)) as store:
            store.write_tasks(added, known=shelf.revision)
    return reasons
