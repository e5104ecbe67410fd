"""The learned tasks, as memory has them."""

from __future__ import annotations

from collections.abc import Sequence

from tutee_core.errors import refusal
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Code
from tutee_core.routines import Routine
from tutee_core.tasks import Kind
from tutee_core.teaching.index import Call, Index
from tutee_core.teaching.soundness import problem


class Library:
    """Call `refresh` before each line, since another program may have written."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._revision = memory, 0
        self.routines: dict[str, Routine] = {}
        self.index = Index()
        self._makers: dict[str, dict[str, Routine]] = {}

    def refresh(self) -> None:
        shelf = self._memory.read_tasks(self._revision)
        if shelf.revision != self._revision:
            self._revision, self.routines, self.index = shelf.revision, {}, Index()
            self._makers = {}
            for routine in shelf.routines:
                self._add(routine)

    def match(self, command: str) -> Call | None:
        return self.index.match(command)

    def maker(self, adjective: str) -> Routine | None:
        """A task that leaves a thing so."""
        return next(iter(self._makers.get(adjective, {}).values()), None)

    def callers(self, routine: Routine) -> list[Routine]:
        return [
            other
            for other in self.routines.values()
            if other != routine
            and any(
                step.kind == Kind.GOAL
                and (call := self.match(step.words))
                and call.routine == routine
                for step in other.steps()
            )
        ]

    def save(self, routines: Sequence[Routine], forgotten: Sequence[str] = ()) -> None:
        """They are on the disk when this returns. Unsound ones are refused."""
        gone = [self.routines[heading] for heading in forgotten if heading in self.routines]
        for routine in gone:
            self.index.remove(routine)
        try:
            found = problem(routines, self.index)
        finally:
            for routine in gone:
                self.index.add(routine)
        if found:
            raise refusal(Code.INVALID, found[1])
        revision = self._memory.write_tasks(routines, forgotten)
        if revision != self._revision + 1:
            self.refresh()
            return
        self._revision = revision
        for heading in (*forgotten, *(routine.heading for routine in routines)):
            if old := self.routines.pop(heading, None):
                self.index.remove(old)
                for adjective in map(str.casefold, old.makes):
                    self._makers[adjective].pop(heading, None)
        for routine in routines:
            self._add(routine)

    def _add(self, routine: Routine) -> None:
        self.routines[routine.heading] = routine
        self.index.add(routine)
        for adjective in map(str.casefold, routine.makes):
            self._makers.setdefault(adjective, {})[routine.heading] = routine
