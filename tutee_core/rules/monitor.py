"""Follows a formula along a finite trace, by working out what each step leaves to be done.

As in Spot's LTL over finite traces, `X` holds at the last step and `X[!]` does not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import lru_cache

from tutee_core import effort
from tutee_core.errors import InputError
from tutee_core.rules import ltl
from tutee_core.rules.ltl import ATOM, FALSE, NEXT, STRONG_NEXT, TRUE, Formula, of

MOST_STATES, MOST_BRANCHES, MOST_WORK = 300, 2000, 500_000
Truth = Callable[[Formula], bool]
State = frozenset[frozenset[Formula]]
"""Alternatives, each of them formulas that all begin with `X` or `X[!]`."""
Guard = dict[Formula, bool]
MET: State = frozenset({frozenset()})
BROKEN: State = frozenset()
_DUALS = {"&": "|", "F": "G", "U": "R", "W": "M", NEXT: STRONG_NEXT, "true": "false"}
_DUALS |= {dual: op for op, dual in _DUALS.items()}


def bounded() -> AbstractContextManager[None]:
    """Within it, work on monitors ends in `InputError` after a second or two."""
    reason = f"following that would take more than {MOST_WORK:,} operations"
    return effort.bounded(MOST_WORK, InputError(reason))


def states(formula: Formula) -> list[State]:
    """Raises `InputError` for a formula that is too much to follow."""
    with bounded():
        return list(reachable(start(formula)))


@lru_cache(1000)
def start(formula: Formula) -> State:
    return _next(NEXT, _normal(formula, False))


def step(state: State, truth: Truth) -> State:
    """An atom is asked about only if it matters, and from left to right."""
    return _any(_all(_now(one.parts[0], truth) for one in _in_order(way)) for way in state)


def is_at_ease(state: State) -> bool:
    """Whether the trace may end here."""
    return any(all(one.op == NEXT for one in way) for way in state)


@lru_cache(5000)
def is_doomed(state: State) -> bool:
    """Whether nothing that might follow would let the trace end."""
    return not any(map(is_at_ease, reachable(state)))


def reachable(state: State, possible: Callable[[Guard], bool] = lambda _: True) -> Iterator[State]:
    found, seen = [state], {state}
    for one in found:
        yield one
        for guard, after in transitions(one):
            if after not in seen and possible(guard):
                seen.add(after)
                found.append(after)
        if len(found) > MOST_STATES:
            raise InputError(f"following that would take more than {MOST_STATES} states")


@lru_cache(5000)
def transitions(state: State) -> list[tuple[Guard, State]]:
    """Guards that exclude each other and leave nothing out, and where each leads."""
    found, guards = list[tuple[Guard, State]](), [Guard()]
    while guards:
        guard = guards.pop()
        try:
            found.append((guard, step(state, guard.__getitem__)))
        except KeyError as open_atom:
            guards += [guard | {open_atom.args[0]: value} for value in (False, True)]
        if len(found) > MOST_BRANCHES:
            raise InputError(f"that has more than {MOST_BRANCHES} cases to tell apart at one step")
    return found


def literals(formula: Formula) -> Iterator[tuple[Formula, bool]]:
    """Each atom, and whether it is there negated, so that only its falsehood can help."""
    parts = [_normal(formula, False)]
    for part in parts:
        if part.op in (ATOM, "!"):
            yield (part.parts[0], True) if part.parts else (part, False)
        else:
            parts += part.parts


def to_text(state: State) -> str:
    return str(of("|", *sorted(of("&", *sorted(way)) for way in state)))


def from_text(text: str) -> State:
    def ways(formula: Formula) -> State:
        if formula.op in ("|", "false"):
            return _any(map(ways, formula.parts))
        return (
            _all(map(ways, formula.parts))
            if formula.op in ("&", "true")
            else frozenset({frozenset({formula})})
        )

    return ways(ltl.parse(text, limited=False))


def _normal(formula: Formula, negated: bool) -> Formula:
    """With `!` only on atoms."""
    op, parts = formula.op, formula.parts
    if op == ATOM:
        return of("!", formula) if negated else formula
    if op == "!":
        return _normal(parts[0], not negated)
    if op == "->":
        return _normal(of("|", of("!", parts[0]), parts[1]), negated)
    if op in ("<->", "xor"):
        same = of("|", of("&", *parts), of("&", *(of("!", part) for part in parts)))
        return _normal(same, negated != (op == "xor"))
    return Formula(_DUALS[op] if negated else op, tuple(_normal(part, negated) for part in parts))


def _now(formula: Formula, truth: Truth) -> State:
    effort.spend(1)
    op, parts = formula.op, formula.parts
    if op in (ATOM, "!"):
        return MET if truth(parts[0] if parts else formula) == (op == ATOM) else BROKEN
    if op in ("&", "true"):
        return _all(_now(part, truth) for part in parts)
    if op in ("|", "false"):
        return _any(_now(part, truth) for part in parts)
    if op in (NEXT, STRONG_NEXT):
        return _next(op, parts[0])
    again = of(NEXT if op in ("G", "W", "R") else STRONG_NEXT, formula)
    if op in ("F", "U", "W"):
        return _now(of("|", parts[-1], of("&", *parts[:-1], again)), truth)
    return _now(of("&", parts[-1], of("|", *parts[:-1], again)), truth)


def _next(op: str, formula: Formula) -> State:
    if (op, formula) in ((NEXT, TRUE), (STRONG_NEXT, FALSE)):
        return MET if op == NEXT else BROKEN
    return frozenset({frozenset({of(op, formula)})})


def _any(states: Iterator[State]) -> State:
    ways: set[frozenset[Formula]] = set()
    for state in states:
        if state == MET:
            return MET
        ways |= state
    return _simplest(ways)


def _all(states: Iterator[State]) -> State:
    found = MET
    for state in states:
        effort.spend(len(found) * len(state) // 2)
        if not (found := _simplest({one | other for one in found for other in state})):
            break
    return found


def _simplest(ways: set[frozenset[Formula]]) -> State:
    if len(ways) > MOST_STATES:
        raise InputError(f"following that would take more than {MOST_STATES} states")
    effort.spend(len(ways) ** 2 // 16)
    return frozenset(way for way in ways if not any(other < way for other in ways))


def _in_order(way: frozenset[Formula]) -> list[Formula]:
    return sorted(way) if len(way) > 1 else list(way)
