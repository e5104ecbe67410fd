"""Learned tasks in the robot's own words."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from tutee_core.language import chunks
from tutee_core.routines import GAP, Method, Routine, Step
from tutee_core.tasks import Kind

Names = Mapping[str, str]


def name(routine: Routine) -> str:
    """As it follows "how to": "stow something", or "swap X and Y"."""
    names = names_for(routine.heading)
    vague = {"it": "something", "them": "things"}
    return filled(routine.heading, {gap: vague.get(one, one) for gap, one in names.items()})


def outline(routine: Routine) -> list[str]:
    """A line for each step, numbered on through the methods."""
    lines, names = list[str](), names_for(routine.heading)
    for method in routine.methods:
        lead = _lead(method, routine, names)
        for step in method.steps:
            lines.append(f"{lead}{len(lines) + 1}. {told(step, names)}")
            lead = ""
    return lines


def account(routine: Routine) -> str:
    lines = outline(routine)
    alone = len(lines) == 1 and lines[0].startswith("1. ")
    return f"to {name(routine)}" + (f", {lines[0][3:]}" if alone else f": {'; '.join(lines)}")


def told(step: Step, names: Names) -> str:
    words, names = filled(step.words, names), names_within(step, names)
    body, otherwise = in_turn(step.steps, names), in_turn(step.otherwise, names)
    match step.kind:
        case Kind.IF:
            return f"if {words}, {body}" + f", otherwise {otherwise}" * bool(otherwise)
        case Kind.UNTIL:
            return f"until {words}, {body}"
        case Kind.WAIT:
            return f"wait until {words}"
        case Kind.FOR_EACH:
            return f"for {words}, {body}"
        case Kind.ACTION:
            return f"do the action {words}"
    return words


def names_within(step: Step, names: Names) -> Names:
    if step.kind != Kind.FOR_EACH:
        return names
    return {**names, step.name: "that one" if "it" in names.values() else "it"}


def in_turn(steps: Sequence[Step], names: Names) -> str:
    return ", then ".join(told(step, names) for step in steps)


def names_for(heading: str) -> dict[str, str]:
    said = chunks.tokens(heading)
    places = [at for at, word in enumerate(said) if chunks.is_gap(word)]
    named = [said[at][1:-1] for at in places]
    if len(places) == 1 and not chunks.is_word_gap(said, places[0]):
        return {named[0]: "them" if named[0].endswith("s") else "it"}
    return dict(zip(named, "XYZW", strict=False))


def filled(words: str, names: Names) -> str:
    text = GAP.sub(lambda gap: names.get(gap[1], gap[1]), words)
    text = re.sub(r"\b(the|an?) it\b", "that", text)
    text = re.sub(r"^(\w+) (up|down|away|on|off|out) (it|them)\b", r"\1 \3 \2", text)
    return re.sub(r"\ban? (?=(\w))", lambda a: "an " if a[1] in "aeiouX" else "a ", text)


def _lead(method: Method, routine: Routine, names: Names) -> str:
    if method.when:
        return f"if {filled(method.when, names)}: "
    return "otherwise: " * (len(routine.methods) > 1)
