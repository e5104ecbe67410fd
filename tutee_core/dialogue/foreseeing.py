"""Reads ahead in a learned task, to check its things and the rules before its steps begin."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from tutee_core.language import chunks
from tutee_core.language.intents import Phrase
from tutee_core.planning.controller import END, Op
from tutee_core.routines import Routine, Step
from tutee_core.tasks import Kind
from tutee_core.teaching.reading import Reading
from tutee_core.teaching.running import Argument, Run, Scope, is_plural, with_words

MOST_COMMANDS, DEEPEST = 30, 10
Command = tuple[str, Scope]
Arguments = Callable[[str, Scope], Argument]


class _ForkError(Exception):
    """What comes next depends on how things turn out."""


def commands_ahead(run: Run, reading: Reading, argument: Arguments) -> list[Command]:
    """The plain commands from the present one on, up to the next condition, loop or question."""
    found: list[Command] = []

    def expand(words: str, scope: Scope, depth: int) -> None:
        words = with_words(words, scope)
        if len(found) == MOST_COMMANDS or depth > DEEPEST:
            raise _ForkError
        if not (call := reading.call(words)):
            if not reading.is_planned(words):
                raise _ForkError
            found.append((words, scope))
            return
        method, given = call.routine.methods[0], call.arguments
        if method.when or not chunks.PRONOUNS.isdisjoint(given.values()):
            raise _ForkError
        inner = {gap: argument(given[gap], scope) for gap in call.routine.gaps}
        if any(one.is_several and not is_plural(gap) for gap, one in inner.items()):
            raise _ForkError
        for one in _plain(method.steps):
            expand(one, inner, depth + 1)

    with suppress(_ForkError):
        for words, scope in _pending(run):
            expand(words, scope, 0)
    return found


def needs(routine: Routine, reading: Reading, seen: set[str]) -> Iterator[Phrase]:
    """What the task is sure to name, whatever happens on the way."""
    seen.add(routine.heading)
    for step in routine.methods[0].steps * (not routine.methods[0].when):
        if step.kind == Kind.WAIT:
            return
        if step.kind != Kind.GOAL:
            continue
        if not (call := reading.call(step.words)):
            for frame in reading.meaning(step.words).frames[:1]:
                yield from (p for p in (*frame.themes, frame.goal) if p and "{" not in p.text)
        elif call.routine.heading not in seen:
            yield from (
                p
                for words in call.arguments.values()
                for p in reading.phrases(words)
                if "{" not in p.text
            )
            yield from needs(call.routine, reading, seen)


def _pending(run: Run) -> Iterator[Command]:
    for one in reversed(run.stack):
        at = one.at if one is run.stack[-1] else one.state.then
        while at != END:
            if (state := one.controller.states[at]).op != Op.ACHIEVE:
                raise _ForkError
            yield state.literals[0].args[0], one.scope
            at = state.then
    yield from ((words, run.scope) for words in _plain(run.steps[1:]))


def _plain(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if step.kind != Kind.GOAL:
            raise _ForkError
        yield step.words
