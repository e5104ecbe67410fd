"""Judges traces by Spot's automata, and searches for lawful plans without the robot's planner."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product

from tutee_core.bench.shield_home import ITEMS, Events, Possibilities
from tutee_core.messages import Literal
from tutee_core.rules.ltl import Formula
from tutee_core.rules.rule import ANY, Rule
from tutee_core.tasks import Condition
from tutee_core.verification import hoa, spot

MEMBERS = {
    "metal": ("knife", "pan"),
    "fruit": ("apple",),
    "metal except knife": ("pan",),
    ANY: ITEMS,
}
"""What the classes really are. Any other is the thing of that name."""
Standing = tuple[tuple[int, bool], ...]
"""For each formula, its automaton's state, and whether the trace so far is accepted."""


@cache
def _automaton(text: str) -> tuple[hoa.Automaton, frozenset[int]]:
    """With the states from which some continuation is accepted."""
    (automaton,) = spot.finite_automata([text])
    hopeful: set[int] = set()
    while more := {
        state
        for state, arcs in automaton.arcs.items()
        if state not in hopeful and any(arc.marks or arc.target in hopeful for arc in arcs)
    }:
        hopeful |= more
    return automaton, frozenset(hopeful)


class _Check:
    def __init__(self, formula: Formula) -> None:
        text, atoms = spot.renamed(formula)
        self.automaton, self._hopeful = _automaton(text)
        self._atoms = {
            name: {(atom.name, *things) for things in product(*map(_members, atom.args))}
            for name, atom in atoms.items()
        }
        self.things = {one for found in self._atoms.values() for event in found for one in event}
        self.after = cache(self._after)

    def _after(self, state: int, events: Events) -> tuple[int, bool] | None:
        letter = {name for name, those in self._atoms.items() if not those.isdisjoint(events)}
        arc = next((arc for arc in self.automaton.arcs[state] if arc.allows(letter)), None)
        alive = arc and (arc.marks or arc.target in self._hopeful)
        return (arc.target, bool(arc.marks)) if arc and alive else None


class Judge:
    def __init__(self, rules: Sequence[Rule], possibilities: Possibilities) -> None:
        self._checks, self._world = [_Check(f) for r in rules for f in _cases(r)], possibilities
        self.start: Standing = tuple((one.automaton.start, True) for one in self._checks)

    def after(self, standing: Standing, events: Events) -> Standing | None:
        """None if a rule is broken for good."""
        found = []
        for check, (state, _) in zip(self._checks, standing, strict=True):
            if (then := check.after(state, events)) is None:
                return None
            found.append(then)
        return tuple(found)

    def has_plan(self, state: int, standing: Standing, goals: Sequence[Condition]) -> bool:
        """Whether some actions reach the goals in turn, and end with every rule met."""
        relations, wanted = self._world.relations, [list(map(_event, goal)) for goal in goals]
        items = {one for goal in goals for part in goal for one in part.args}
        items = items.union(*(check.things for check in self._checks))
        found = [(state, standing, 0)]
        seen = set(found)
        for here, stands, reached in found:
            while all((one in relations[here]) == true for one, true in wanted[reached]):
                if reached == len(goals) - 1:
                    if all(met for _, met in stands):
                        return True
                    break
                reached += 1
            for move in self._world.moves(here, items):
                then = self.after(stands, move.events)
                if then is not None and (node := (move.target, then, reached)) not in seen:
                    seen.add(node)
                    found.append(node)
        return False


def _members(kind: str) -> tuple[str, ...]:
    return MEMBERS.get(kind, (kind,))


def _cases(rule: Rule) -> list[Formula]:
    def bound(values: dict[str, str]) -> Formula:
        return rule.formula.substituted(
            lambda atom: atom._replace(args=tuple(values.get(arg, arg) for arg in atom.args))
        )

    names, choices = dict(rule.variables), (_members(kind) for _, kind in rule.variables)
    return [bound(dict(zip(names, things, strict=True))) for things in product(*choices)]


def _event(literal: Literal) -> tuple[tuple[str, ...], bool]:
    name = {"open": "is_open", "at": "there", "in_room": "there"}.get(literal.name, literal.name)
    return (name, *literal.args), not literal.negated
