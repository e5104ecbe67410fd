"""What each line changed, of knowledge and of the world, kept so that it can be put back."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field

from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Literal, Note, NoteKind
from tutee_core.routines import Routine
from tutee_core.teaching.lessons import Lesson
from tutee_core.teaching.library import Library

LEVELS = 1000
ROBOT = ""
"""Stands among the things that were moved."""
_Notes = dict[tuple[NoteKind, str], str]


@dataclass
class Change:
    """How things were before it."""

    lines: list[str]
    utterance: int
    lessons: list[Lesson]
    tasks: dict[str, Routine | None] = field(default_factory=dict)
    notes: _Notes = field(default_factory=dict)
    things: dict[str, Belief] = field(default_factory=dict)
    """For each that was handled, the last look before that."""
    steps: list[Literal] = field(default_factory=list)
    tried: bool = False
    """It was a lesson's step, or set the robot moving. If it failed, "undo" is still about it."""


class History:
    def __init__(self, library: Library, memory: Memory) -> None:
        self._library, self._memory = library, memory
        self.lessons: list[Lesson] = []
        """Those that are open, the innermost last."""
        self.done: deque[Change] = deque(maxlen=LEVELS)
        self.undone: deque[Change] = deque(maxlen=LEVELS)
        self._current, self._counts = Change([], 0, []), False
        self._cut_short: Change | None = None

    def begin(self, line: str = "", utterance: int = 0) -> None:
        """The answers to a line's questions belong to that line. With no line, nothing is kept."""
        last = self._current
        changed = (
            last.tasks
            or last.notes
            or last.steps
            or last.tried
            or _outline(last.lessons) != _outline(self.lessons)
        )
        if self._counts and changed:
            self.done.append(last)
            self.undone.clear()
        self._current, self._counts = Change([line], utterance, deepcopy(self.lessons)), bool(line)

    def save(self, routines: Sequence[Routine], forgotten: Sequence[str] = ()) -> None:
        headings = (*forgotten, *(routine.heading for routine in routines))
        before = {heading: self._library.routines.get(heading) for heading in headings}
        self._library.save(routines, forgotten)
        self._current.tasks = before | self._current.tasks

    def tried(self) -> None:
        self._current.tried = True

    def moved(self, steps: Sequence[Literal], before: Belief) -> None:
        self._current.steps += steps
        for thing in (thing for step in steps for thing in (ROBOT, *step.args[:1])):
            self._current.things.setdefault(thing, before)

    def cut_short(self, things: Iterable[str], before: Belief) -> None:
        """The robot ended within an action, which may have moved any of these things."""
        self._cut_short, self._current.tried = self._current, True
        for thing in things:
            self._current.things.setdefault(thing, before)

    def carry_on(self) -> None:
        """What "continue" does belongs to the line that was cut short, if that was the last."""
        if self.done and self.done[-1] is self._cut_short:
            self._current = self.done.pop()

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Keep whatever names, places and rules the user tells of meanwhile."""
        before = self._notes()
        try:
            yield
        finally:
            news = {key: before.get(key, "") for key, _ in before.items() ^ self._notes().items()}
            self._current.notes = news | self._current.notes

    def take_back(self, count: int, redo: bool, now: Belief) -> tuple[Change, Change]:
        """Restore what was known before the last changes. Return those as one, and its inverse.

        The caller restores the world, and whatever it moves is added to the inverse.
        """
        source, target = (self.undone, self.done) if redo else (self.done, self.undone)
        change = self.merged(count, redo)
        self.begin()
        inverse = self._current
        inverse.lines, inverse.steps = change.lines, list(change.steps)
        inverse.things = dict.fromkeys(change.things, now)
        if change.tasks:
            gone = [heading for heading, routine in change.tasks.items() if not routine]
            self.save([routine for routine in change.tasks.values() if routine], gone)
        if change.notes:
            known = self._notes()
            inverse.notes = {key: known.get(key, "") for key in change.notes}
            self._memory.write_notes(
                [Note(*key, value, time.time_ns()) for key, value in change.notes.items()]
            )
        self.lessons[:] = deepcopy(change.lessons)
        for _ in range(min(count, len(source))):
            source.pop()
        target.append(inverse)
        return change, inverse

    def merged(self, count: int, redo: bool) -> Change:
        found = Change([], 0, [])
        for change in list(self.undone if redo else self.done)[: -count - 1 : -1]:
            found = Change(
                change.lines + found.lines,
                change.utterance,
                change.lessons,
                found.tasks | change.tasks,
                found.notes | change.notes,
                found.things | change.things,
                change.steps + found.steps,
            )
        return found

    def _notes(self) -> _Notes:
        kinds = (
            NoteKind.ALIAS,
            NoteKind.TOLD,
            NoteKind.RULE,
            NoteKind.TRAIT,
            NoteKind.SHOWN,
            NoteKind.PLACE,
        )
        return {(k, note.subject): note.value for k in kinds for note in self._memory.read_notes(k)}


def _outline(lessons: Sequence[Lesson]) -> list[object]:
    return [(lesson.heading, lesson.steps) for lesson in lessons]
