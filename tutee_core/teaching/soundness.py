"""What has to be true of a task before it is stored."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from tutee_core.language import chunks
from tutee_core.routines import GAP, Routine, Step, gaps
from tutee_core.tasks import Kind
from tutee_core.teaching import telling
from tutee_core.teaching.index import Index, key

MOST_GAPS, MOST_STEPS, DEEPEST, LONGEST_NAME = 4, 500, 12, 16
LONGEST_TEXT = 2000
Callee = Callable[[str], Routine | None]


def problem(
    routines: Sequence[Routine], among: Sequence[Routine] | Index = ()
) -> tuple[str, str] | None:
    """The heading of the first that is unsound, and why. They replace namesakes in `among`."""
    old, taken = among if isinstance(among, Index) else Index(among), dict[object, str]()
    headings = {routine.heading: routine for routine in routines}
    for routine in routines:
        if reason := next(_faults(routine), "") or _clash(routine, old, taken, headings):
            return routine.heading, reason
    new = Index(routines)

    def callee(words: str) -> Routine | None:
        call = new.match(words) or old.match(words)
        return headings.get(call.routine.heading, call.routine) if call else None

    ending = _ending(routines, callee)
    for routine in (one for one in routines if one.heading not in ending):
        return routine.heading, f'"{telling.name(routine)}" would call itself without end'
    return None


def _faults(routine: Routine) -> Iterator[str]:
    texts = [*(one.when for one in routine.methods), *(step.words for step in routine.steps())]
    if max(map(len, (routine.heading, *routine.also, *texts))) > LONGEST_TEXT:
        yield f"a name, a step or a condition may have {LONGEST_TEXT:,} characters"
    for heading in (routine.heading, *routine.also):
        said, named = chunks.tokens(heading), GAP.findall(heading)
        if not said or chunks.is_gap(said[0]) or not chunks.command(said):
            yield f'the name "{heading}" has to begin with a word of its own'
        if len(said) > LONGEST_NAME or len(named) > MOST_GAPS:
            yield f"a name may have {LONGEST_NAME} words and {MOST_GAPS} gaps"
        if sorted(named) != sorted(routine.gaps):
            yield f'"{heading}" has to have each gap of the task once'
    if not routine.methods or not all(method.steps for method in routine.methods):
        yield "a task has to have a step"
    if sum(1 for _ in routine.steps()) > MOST_STEPS:
        yield f"a task may have {MOST_STEPS} steps"
    for method in routine.methods:
        yield from _stray(method.when, routine.gaps)
        yield from _misfits(method.steps, routine.gaps, 0)


def _misfits(steps: Sequence[Step], known: Collection[str], depth: int) -> Iterator[str]:
    if steps and depth > DEEPEST:
        yield f"steps may be nested {DEEPEST} deep"
    for step in steps:
        if not chunks.tokens(step.words):
            yield "a step has no words"
        if step.kind in (Kind.IF, Kind.UNTIL, Kind.FOR_EACH) and not step.steps:
            yield f'nothing is to be done for "{step.words}"'
        if step.kind == Kind.FOR_EACH and not GAP.fullmatch(f"{{{step.name}}}"):
            yield f'"{step.name}" cannot be the name of a gap, which is one lower-case word'
        yield from _stray(step.words, known)
        yield from _misfits((*step.steps, *step.otherwise), [*known, step.name], depth + 1)


def _stray(words: str, known: Collection[str]) -> Iterator[str]:
    for gap in (gap for gap in gaps(words) if gap not in known):
        yield f'nothing fills the gap {{{gap}}} in "{words}"'
    if {"{", "}"} & set(GAP.sub("", words)):
        yield f'a gap in "{words}" is not a lower-case word in braces'


def _clash(routine: Routine, old: Index, taken: dict[object, str], new: Collection[str]) -> str:
    for heading in (routine.heading, *routine.also):
        other = taken.setdefault(key(heading), routine.heading)
        if (held := old.holder(heading)) and held.heading not in new:
            other = held.heading
        if other != routine.heading:
            return f'"{heading}" cannot be told from the task "{other}"'
    return ""


def _ending(routines: Sequence[Routine], callee: Callee) -> set[str]:
    """The headings of those that have some way to come to an end."""
    reached, calls = list(routines), dict[str, str]()
    seen = {routine.heading for routine in routines}
    for routine in reached:
        for step in (one for one in routine.steps() if one.kind == Kind.GOAL):
            if step.words not in calls and (other := callee(step.words)):
                calls[step.words] = other.heading
                reached += [other] * (other.heading not in seen)
                seen.add(other.heading)
    ending: set[str] = set()

    def end(steps: Sequence[Step]) -> bool:
        return all(
            end(step.steps) or end(step.otherwise)
            if step.kind == Kind.IF
            else step.kind != Kind.GOAL or step.words not in calls or calls[step.words] in ending
            for step in steps
        )

    while True:
        before = len(ending)
        for routine in (*reached, *reversed(reached)):
            if routine.heading not in ending and any(end(m.steps) for m in routine.methods):
                ending.add(routine.heading)
        if len(ending) == before:
            return ending
