"""Whether the words in a task could be read, before it is known which world it will run in."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from tutee_core.language import chunks
from tutee_core.language.parser import Parser
from tutee_core.language.phrases import UnreadableError, bounded
from tutee_core.paths import config_dir
from tutee_core.routines import Routine
from tutee_core.tasks import Kind
from tutee_core.teaching import conditions
from tutee_core.teaching.library import Library
from tutee_core.teaching.reading import Reading, Sort
from tutee_core.vocabulary import load_vocabulary

_FEW_WORDS = 10


class Legibility:
    """Any shipped vocabulary will do. So will an unknown task, since the robot would ask how."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._names = sorted(file.stem for file in config_dir().glob("vocabularies/*.yaml"))
        self._reading = cache(self._reading_for)

    def faults(self, routine: Routine) -> Iterator[str]:
        said = [(Kind.IF, method.when) for method in routine.methods if method.when]
        for kind, words in (*said, *((step.kind, step.words) for step in routine.steps())):
            try:
                with bounded():
                    fault = self._fault(kind, words)
            except UnreadableError:
                fault = "is too long to read as one step"
            if fault:
                yield f'"{words}" {fault}'

    def _fault(self, kind: Kind, words: str) -> str:
        readings = map(self._reading, self._names)
        if kind == Kind.GOAL:
            if _is_plain(words) or any(one.sort(words) != Sort.UNREADABLE for one in readings):
                return ""
            return "cannot be read as one command, nor as a task"
        if kind == Kind.FOR_EACH:
            named = any(reading.phrases(words) for reading in readings)
            return "" if named else 'does not name things, as "every block" does'
        if kind == Kind.ACTION or (kind == Kind.WAIT and conditions.duration(words)):
            return ""
        if any(conditions.read(words, reading.phrases) for reading in readings):
            return ""
        return 'cannot be read as a condition, such as "there is a bottle"'

    def _reading_for(self, name: str) -> Reading:
        vocabulary = load_vocabulary(name)
        return Reading(Parser(vocabulary, {}), self._library, vocabulary, lambda _: True)


def _is_plain(words: str) -> bool:
    """Such a step could at worst be a task's name. Parsing thousands of them would take minutes."""
    said = chunks.command(chunks.tokens(words))
    simple = len(said) <= _FEW_WORDS and chunks.STRUCTURE.isdisjoint(said)
    return simple and chunks.starts_clause(said)
