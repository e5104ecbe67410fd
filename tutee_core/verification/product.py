"""A controller and a model together, as far as they can be reached.

In one tick the controller tests what it likes, all in the same state, and does one action or
nothing. A position of a trace is that state with that action.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product as combinations
from typing import NamedTuple

from tutee_core.planning.controller import END, Controller, Op
from tutee_core.rules import ltl
from tutee_core.rules.ltl import TRUE, Formula
from tutee_core.tasks import Condition
from tutee_core.verification import logic
from tutee_core.verification.logic import IDLE, TooLargeError, Values
from tutee_core.verification.model import Model

MOST_EDGES = 200_000
Ways = dict[tuple[str, int], Formula]
"""From an action and the next state to the condition for them."""


class Tick(NamedTuple):
    action: str
    by: int
    """The controller's state that chose it."""
    then: int


def guard(literals: Condition) -> Formula:
    atoms = ((ltl.atom(one.name), one.negated) for one in literals)
    return logic.all_of(logic.negation(one) if negated else one for one, negated in atoms)


def tick(controller: Controller, at: int, values: Values) -> Tick:
    """For `logic.cases`. A controller that has ended does nothing for ever."""
    for _ in range(len(controller.states) + 1):
        if at == END:
            return Tick(IDLE, END, END)
        state = controller.states[at]
        if state.op in (Op.ACT, Op.PAUSE):
            return Tick(state.literals[0].name if state.op == Op.ACT else IDLE, at, state.then)
        passed = state.op == Op.PASS or logic.holds(guard(state.literals), values)
        at = state.then if passed else state.otherwise
    raise ValueError("the controller has a loop that takes no time")


def used_actions(controller: Controller) -> list[str]:
    acts = (one.literals[0].name for one in reversed(controller.states) if one.op == Op.ACT)
    return [name for name in dict.fromkeys(acts) if name != IDLE]


def reachable(controller: Controller, at: int, barred: Iterable[int] = ()) -> list[int]:
    found, seen = [at] * (at != END), {at, END, *barred}
    for one in found:
        new = {controller.states[one].then, controller.states[one].otherwise} - seen
        found += sorted(new)
        seen |= new
    return found


def transitions(controller: Controller) -> dict[int, Ways]:
    """For each state that it rests in."""
    table, pending = dict[int, Ways](), [settled(controller, controller.start)]
    found: dict[int, Ways] = {}
    for at in pending:
        if at not in table:
            table[at] = ways(controller, at, found)
            pending += (then for _, then in table[at])
    return table


def ways(controller: Controller, start: int, found: dict[int, Ways]) -> Ways:
    """What one tick from that state may be. `found` keeps the answers for other states."""
    pending = [start]
    while pending:
        at = pending[-1]
        if at == END or (state := controller.states[at]).op in (Op.ACT, Op.PAUSE):
            action, _, then = tick(controller, pending.pop(), {})
            found[at] = {(action, settled(controller, then)): TRUE}
            continue
        test = guard(state.literals)
        forks = [(test, state.then), *[(logic.negation(test), state.otherwise)] * (test != TRUE)]
        if unknown := [branch for _, branch in forks if branch not in found]:
            pending += unknown
            continue
        each: dict[tuple[str, int], list[Formula]] = {}
        for condition, branch in forks:
            for way, rest in found[branch].items():
                each.setdefault(way, []).append(
                    logic.all_of((condition, logic.given(rest, condition)))
                )
        conditions = {way: logic.any_of(some) for way, some in each.items()}
        found[pending.pop()] = {way: one for way, one in conditions.items() if one != ltl.FALSE}
    return found[start]


def settled(controller: Controller, at: int) -> int:
    """Past any jumps."""
    while at != END and controller.states[at].op == Op.PASS:
        at = controller.states[at].then
    return at


def step_numbers(controller: Controller) -> dict[int, str]:
    """The step that each state belongs to."""
    starts = {
        at: label
        for label, at in sorted(controller.labels.items(), key=_order)
        if label.isdecimal()
    }
    return {one: label for at, label in starts.items() for one in reachable(controller, at, starts)}


def _order(entry: tuple[str, int]) -> tuple[int, str]:
    return len(entry[0]), entry[0]


@dataclass(frozen=True, slots=True)
class Edge:
    source: int
    target: int
    letter: frozenset[str]
    """The names of the conditions that hold."""
    values: Values
    """All that is known of the state."""
    tick: Tick
    allowed: bool = True
    """Whether the model has what the action needs."""
    rewritten: tuple[str, ...] = ()
    """The propositions whose next values owe nothing to their present ones."""


def explore(
    controller: Controller, model: Model, conditions: Mapping[str, Formula], start: Formula
) -> list[Edge]:
    """Node 0 is every state in which `start` holds. What will not be read again is forgotten."""
    live = _live(controller, model, frozenset(logic.propositions(*conditions.values())))

    def work(
        at: int, first: bool, values: Values
    ) -> tuple[Tick, frozenset[str], bool, list[Values]] | None:
        if first and not logic.holds(start, values):
            return None
        step = tick(controller, at, values)
        letter = frozenset(n for n, f in conditions.items() if logic.holds(f, values, step.action))
        action, kept = model.action(step.action), live[step.then]
        if not logic.holds(action.needs, values):
            return step, letter, False, [{}]
        return (
            step,
            letter,
            True,
            [
                {
                    n: logic.holds(f, values)
                    for n, f in one.items()
                    if n in kept and not _same(n, f, values)
                }
                for one in action.outcomes
            ],
        )

    nodes: list[tuple[int, Values]] = [(controller.start, {})]
    numbers: dict[tuple[int, frozenset[tuple[str, bool]]], int] = {}
    edges: list[Edge] = []
    for source, (at, known) in enumerate(nodes):
        for values, found in logic.cases(known, partial(work, at, not source)):
            if found is None:
                continue
            step, letter, allowed, outcomes = found
            freed, then = model.freed(step.action), settled(controller, step.then)
            kept = live[then].difference(freed)
            for made in outcomes:
                after = {name: true for name, true in {**values, **made}.items() if name in kept}
                target = numbers.setdefault((then, frozenset(after.items())), len(nodes))
                nodes += [(then, after)] * (target == len(nodes))
                edges.append(Edge(source, target, letter, values, step, allowed, (*made, *freed)))
            if len(edges) > MOST_EDGES:
                raise TooLargeError(
                    f"the product has more than {MOST_EDGES:,} transitions; "
                    "say more of how things are at the start, under 'initially'"
                )
    return edges


def _live(
    controller: Controller, model: Model, watched: frozenset[str]
) -> dict[int, frozenset[str]]:
    """From each state on, what may be read before the environment is free to change it."""
    live, freed = {END: watched}, dict[int, tuple[str, ...]]()
    for at, state in enumerate(controller.states):
        if state.op in (Op.ACT, Op.PAUSE):
            action = model.action(name := tick(controller, at, {}).action)
            causes = (f for one in action.outcomes for f in one.values())
            live[at], freed[at] = (
                watched.union(logic.propositions(action.needs, *causes)),
                model.freed(name),
            )
        else:
            live[at] = watched.union(one.name for one in state.literals)
    before = None
    while live != before:
        before = dict(live)
        for at, state in enumerate(controller.states):
            live[at] |= (live[state.then] | live[state.otherwise]).difference(freed.get(at, ()))
    return live


def _same(name: str, after: Formula, values: Values) -> bool:
    """Whether it keeps its value, which then need not be known."""
    return name not in values and all(
        logic.value(after, {**values, name: true}) is true for true in (False, True)
    )


def first_values(run: Iterable[Edge]) -> dict[str, bool]:
    """The part of its first state that a run depends on."""
    found, gone = dict[str, bool](), set[str]()
    for edge in run:
        found = {name: true for name, true in edge.values.items() if name not in gone} | found
        gone.update(edge.rewritten)
    return found


def valuations(names: Iterable[str]) -> Iterator[dict[str, bool]]:
    names = list(names)
    return (
        dict(zip(names, one, strict=True)) for one in combinations((False, True), repeat=len(names))
    )
