"""Changes to a learned task. Each function returns a new one, or raises a refusal."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from tutee_core.errors import refusal
from tutee_core.knowledge.commonsense import link_to
from tutee_core.language import chunks
from tutee_core.language.directives import counted
from tutee_core.messages import Code
from tutee_core.routines import GAP, GAP_NAMES, Method, Routine, Step, do, gaps, rewritten, walk
from tutee_core.teaching import telling

_UNFIT = {"in": ("on", "onto"), "on": ("in", "into", "inside")}


def with_method(old: Routine | None, heading: str, method: Method) -> Routine:
    """It replaces one with the same condition. Those with a condition are tried first."""
    if not old:
        return Routine(heading, (method,))
    names = dict(zip(gaps(heading), old.gaps, strict=False))

    def renamed(words: str) -> str:
        return GAP.sub(lambda gap: f"{{{names.get(gap[1], gap[1])}}}", words)

    method = Method(rewritten(method.steps, lambda step: renamed(step.words)), renamed(method.when))
    methods = [method, *(one for one in old.methods if one.when != method.when)]
    return replace(old, methods=tuple(sorted(methods, key=lambda one: not one.when)))


def position(routine: Routine, said: str) -> int:
    """Of the step that is meant, from 0 and on through the methods."""
    steps = [step for method in routine.methods for step in method.steps]
    about = {w for w in chunks.tokens(said) if chunks.is_content(w)} - {
        "step",
        "number",
        "final",
        "previous",
    }
    number = -1 if said in ("that step", "this step") else counted(said)
    if steps and number is not None and all(counted(word) for word in about):
        if number == 0 or number > len(steps):
            raise refusal(
                Code.INVALID,
                f'"{telling.name(routine)}" has {len(steps)} step{"s" * (len(steps) > 1)}',
            )
        return number - 1 if number > 0 else len(steps) - 1
    about |= set(map(chunks.plain_verb, about))
    shared = [
        len(about & {w for one in walk([step]) for w in chunks.tokens(one.words)}) for step in steps
    ]
    if not any(shared) or shared.count(max(shared)) > 1:
        raise refusal(Code.INVALID, f'I cannot tell which step "{said}" is. Give me its number')
    return shared.index(max(shared))


def spliced(routine: Routine, at: int, act: str, new: Sequence[Step]) -> Routine:
    """`act` is change, delete, before or after."""
    methods = []
    for method in routine.methods:
        steps = list(method.steps)
        if 0 <= at < len(steps):
            steps[at + (act == "after") : at + (act != "before")] = new
        at -= len(method.steps)
        methods += [replace(method, steps=tuple(steps))] * bool(steps)
    return replace(routine, methods=tuple(methods))


def substituted(routine: Routine, old: str, new: str) -> Routine:
    """With other words for one thing, wherever it is mentioned."""
    name = [word for word in old.split() if word not in chunks.DETERMINERS]
    link = link_to(new.rpartition(" ")[2])

    def change(words: str) -> str:
        said = chunks.tokens(words)
        for start, end in reversed(chunks.noun_phrases(said, 0)):
            if name and said[start:end][-len(name) :] == name:
                said[start:end] = [
                    new if chunks.noun_phrases(new.split(), 0) else f"{said[start]} {new}"
                ]
                if start and said[start - 1] in _UNFIT.get(link, ()):
                    said[start - 1] = link
        return chunks.joined(said) if said != chunks.tokens(words) else words

    methods = tuple(
        Method(rewritten(m.steps, lambda step: change(step.words)), change(m.when))
        for m in routine.methods
    )
    if methods == routine.methods:
        raise refusal(Code.INVALID, f'no step of "{telling.name(routine)}" mentions {old}')
    return replace(routine, methods=methods)


def renamed(heading: str, name: str) -> str:
    """The new name need not say where the gaps go."""
    said, old = chunks.command(chunks.tokens(name)), chunks.tokens(heading)
    named = [word for word in old if chunks.is_gap(word)]
    if len(spans := chunks.noun_phrases(said)) == len(named):
        for (start, end), gap in reversed(list(zip(spans, named, strict=True))):
            said[start:end] = [gap]
    elif named:
        said += old[old.index(named[0]) :] if len(named) > 1 else named
    return chunks.joined(said)


def with_constant(routine: Routine, words: str) -> Routine:
    """With its first parameter fixed."""
    if not routine.gaps:
        raise refusal(Code.INVALID, f'"{telling.name(routine)}" is always done to the same things')
    gap = f"{{{routine.gaps[0]}}}"
    fixed = substituted(routine, gap, words)
    return replace(fixed, heading=routine.heading.replace(gap, words), also=())


def with_parameter(routine: Routine, words: str) -> list[Routine]:
    """A task in which that thing varies, and the old one as a case of it if need be."""
    if not (free := [name for name in GAP_NAMES if name not in routine.gaps]):
        raise refusal(Code.INVALID, f"a task may have {len(GAP_NAMES)} parameters")
    gap = f"{{{free[0]}}}"
    general = replace(substituted(routine, words, gap), also=())
    if words in routine.heading:
        return [replace(general, heading=routine.heading.replace(words, gap))]
    links = (
        re.search(rf"\b(in|on|to|next to) {re.escape(gap)}", step.words) for step in general.steps()
    )
    link = next((found[1] for found in links if found), "with" * bool(routine.gaps))
    general = replace(general, heading=" ".join(filter(None, (routine.heading, link, gap))))
    return [
        general,
        replace(routine, methods=(Method((do(general.heading.replace(gap, words)),)),)),
    ]
