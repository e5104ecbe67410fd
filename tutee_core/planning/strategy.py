"""Tries the quick ways to a plan first, and the thorough ones when those fail."""

from __future__ import annotations

from collections.abc import Sequence, Set
from functools import lru_cache

from tutee_core.clock import Interrupt
from tutee_core.messages import Literal
from tutee_core.planning.analysis import Ties, lasting, useful
from tutee_core.planning.domain import EQUAL, Domain
from tutee_core.planning.encoding import Atom, Encoding
from tutee_core.planning.helpers import Helpers
from tutee_core.planning.program import Breach
from tutee_core.planning.reach import unreachable
from tutee_core.planning.scene import Scene
from tutee_core.planning.solver import Rules, Solver

MAX_STEPS = 24
"""For one search."""
Kinds = frozenset[tuple[str, bool]]


class Levels:
    """What is worked out once for a domain."""

    def __init__(self, domain: Domain) -> None:
        self.fine = Encoding(domain, lasting(domain))
        self.ties = Ties(domain, domain.actions.values())
        self._rules = lru_cache(64)(self._write)

    def rules(self, goal: Sequence[Literal], waived: Set[str] = frozenset()) -> Rules:
        return self._rules(frozenset((p.name, p.negated) for p in goal), frozenset(waived))

    def _write(self, kinds: Kinds, waived: frozenset[str]) -> Rules:
        actions = useful(self.fine.domain, (Literal(name, (), no) for name, no in kinds))
        return Rules(self.fine, actions, [name for name, _ in kinds], waived)


class Strategy:
    def __init__(
        self, levels: Levels, scene: Scene, goal: Sequence[Literal], watch: Interrupt
    ) -> None:
        self._levels, self._scene, self._goal, self._watch = levels, scene, list(goal), watch
        self._rules = levels.rules(goal)
        self._helpers = Helpers(levels.fine, scene, levels.ties)
        self._objects = self._helpers.needed(goal, self._rules.actions)
        self._lost: list[Literal] = []

    def plan(self) -> list[Atom] | None:
        for wide in (False, True):
            objects = self._helpers.widened(self._objects) if wide else self._objects
            facts = self._scene.among(objects)
            self._lost = unreachable(self._rules, facts, self._goal, self._watch)
            if not self._lost and (steps := self._in_order(facts)) is not None:
                return steps
        return None

    def _in_order(self, facts: Set[Atom]) -> list[Atom] | None:
        solver, steps = Solver(self._rules, facts, self._watch), list[Atom]()
        state = solver.start
        for count in range(1, len(self._goal) + 1):
            if not (found := solver.shortest(self._goal[:count], state, MAX_STEPS)):
                return None
            steps, state = [*steps, *found[0].steps], found[0].fluents
        return steps

    def excuse(self) -> Breach | None:
        """The lasting condition that the shortest would-be plan breaks."""
        goal, encoding = self._lost[:1] or self._goal, self._levels.fine
        facts = self._scene.among(self._objects)
        rules = self._levels.rules(goal, {EQUAL, *encoding.statics})
        solver = Solver(rules, facts, self._watch)
        found = solver.shortest(goal, solver.start, 12)
        return found[0].breaches[0] if found and found[0].breaches else None
