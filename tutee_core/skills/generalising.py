"""From parts that recur to routines: their steps, conditions and effects, and their headings."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from tutee_core.language.prose import counted
from tutee_core.routines import Method, Routine, Step
from tutee_core.skills.parts import Part, Reading

T = TypeVar("T")
REPEATED = 2
_THERE = "there is"
Uses = list[Part]


@dataclass(frozen=True)
class Skill:
    routine: Routine
    uses: tuple[Part, ...]


def generalise(parts: Sequence[Part], readings: Sequence[Reading], least: int) -> list[Skill]:
    """Parts that do the same are one method, and methods that are called the same one skill.

    A method needs `least` uses.
    """
    plain = [one for same in _grouped(parts, lambda p: p.heading) for one in _essential(same)]
    doable = (part for part in plain if part.pieces and all(piece.step for piece in part.pieces))
    ways = [uses for uses in _grouped(doable, lambda part: part.core) if len(uses) >= least]
    ways.sort(key=len, reverse=True)
    skills, taken = list[Skill](), {_heading(uses) for uses in ways}
    for rivals in _grouped(ways, _heading):
        methods = list(_methods(rivals))
        uses = [part for _, own in methods for part in own]
        also = tuple(dict.fromkeys(part.heading for part in uses if part.heading not in taken))
        taken.update(also)
        routine = Routine(_heading(rivals[0]), tuple(method for method, _ in methods), also)
        skills.append(Skill(replace(routine, makes=_effects(routine, uses, readings)), tuple(uses)))
    return skills


def _essential(parts: Sequence[Part]) -> Iterator[Part]:
    """A deed that only one use has, about none of its things, was done for some other reason."""
    counts = Counter(key for part in parts for key in {piece.key for piece in part.pieces})
    for part in parts:
        kept = (
            piece
            for piece in part.pieces
            if counts[piece.key] >= min(REPEATED, len(parts)) or part.names.keys() & piece.key
        )
        yield replace(part, pieces=tuple(kept))


def _methods(rivals: Sequence[Uses]) -> Iterator[tuple[Method, Uses]]:
    """Of those that no condition tells apart, the most used is kept, and comes last."""
    whens = [_when(uses, [p for o in rivals if o is not uses for p in o]) for uses in rivals]
    if whens[0].startswith(_THERE):  # The robot may have yet to come across any of them.
        whens[0] = ""
    pairs = list(zip(whens, rivals, strict=True))
    for when, uses in [pair for pair in pairs if pair[0]] + [p for p in pairs if not p[0]][:1]:
        yield Method(tuple(_steps(uses)), when), uses


def _steps(uses: Uses) -> Iterator[Step]:
    for pieces in zip(*(part.pieces for part in uses), strict=True):
        yield from (one for one in pieces[0].conditions if all(one in p.conditions for p in pieces))
        yield _commonest(piece.step for piece in pieces if piece.step)


def _when(uses: Uses, others: Uses) -> str:
    """What the planner cannot bring about, and yet held in every use and in none of the others."""
    shared = frozenset.intersection(*map(_facts, uses)).difference(*map(_facts, others))
    if not others:  # That one thing was always red is no sign that it had to be.
        varied = {gap for gap in uses[0].names if len({part.names[gap] for part in uses}) > 1}
        shared = frozenset(one for one in shared & uses[0].traits if one[0] in varied)
    if traits := shared & uses[0].traits:
        return "{} is {}".format(*min(traits))
    if shared:
        return "{} is {}".format(*min(shared))
    own = _constants(uses[0]).difference(*map(_constants, others))
    return f"{_THERE} {counted(min(own).removeprefix('the '), 1)}" if own and others else ""


def _facts(part: Part) -> frozenset[tuple[str, str]]:
    return part.traits | {(gap, counted(name.split()[-1], 1)) for gap, name in part.names.items()}


def _constants(part: Part) -> set[str]:
    return {phrase for piece in part.pieces for phrase in piece.key[1:]} - part.names.keys()


def _effects(routine: Routine, uses: Uses, readings: Sequence[Reading]) -> tuple[str, ...]:
    """The adjectives that were never asked of a thing without the skill being used on it."""
    if not routine.gaps:
        return ()
    used = {(part.demonstration, part.names[f"{{{routine.gaps[0]}}}"]) for part in uses}
    asked = defaultdict(set)
    for reading in readings:
        for adjective, name in reading.wanted:
            asked[adjective].add((reading.number, name))
    return tuple(sorted(adjective for adjective, things in asked.items() if things <= used))


def _heading(uses: Uses) -> str:
    return _commonest(part.heading for part in uses)


def _commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def _grouped(values: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return list(groups.values())
