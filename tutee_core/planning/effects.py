"""What comes of taking some steps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tutee_core.messages import Literal
from tutee_core.planning.analysis import Ties, mentioned, supporting
from tutee_core.planning.encoding import Atom, Encoding, atom_of
from tutee_core.planning.program import Breach, Program
from tutee_core.planning.scene import Scene


class Effect(NamedTuple):
    ended: frozenset[Atom]
    begun: frozenset[Atom]
    breaches: tuple[Breach, ...]
    reaches_goal: bool


class Effects:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._domain = encoding, encoding.domain
        self._actions = {**self._domain.events, **self._domain.actions}
        self.ties = Ties(self._domain, self._actions.values(), effects=True)
        self._solved, self._rules = lru_cache(1024)(self._solve), lru_cache(256)(self._write)

    def of(self, steps: Sequence[Atom], scene: Scene, goal: Sequence[Literal] = ()) -> Effect:
        objects = [one for atom in (*steps, *map(atom_of, goal)) for one in atom[1:]]
        facts = scene.among(scene.closure(objects, self.ties))
        return self._solved(tuple(steps), frozenset(facts), tuple(goal))

    def _solve(
        self, steps: tuple[Atom, ...], facts: frozenset[Atom], goal: tuple[Literal, ...]
    ) -> Effect:
        program, end = Program(self._encoding), len(steps)
        fluents, rules = self._rules(
            frozenset(step[0] for step in steps), frozenset(part.name for part in goal)
        )
        done = (f"do({program.term(step)}, {time})." for time, step in enumerate(steps, 1))
        met = (f", {'not ' * part.negated}{program.holds(atom_of(part), end)}" for part in goal)
        check = f"#program check. #show do(reached, 0) : last({end}){''.join(met)}."
        program.load(facts, *done, f"last({end}).", rules, check)
        times = range(1, end + 1)
        program.ground(*((part, t) for t in times for part in ("step", "state")), ("check", None))
        answer, before = program.consequences(), frozenset(f for f in facts if f[0] in fluents)
        after = answer.fluents
        return Effect(before - after, after - before, answer.breaches, bool(answer.steps))

    def _write(self, done: frozenset[str], asked: frozenset[str]) -> tuple[list[str], str]:
        """The fluents that those actions touch, and the rules for them."""
        encoding, actions = self._encoding, [self._actions[name] for name in sorted(done)]
        effects = [(law, action) for action in actions for law in action.causes]
        laws = (*self._domain.constraints, *(law for law, _ in effects))
        changing = {law.head.name for law in laws}.intersection(self._domain.fluents)
        names, constraints = supporting(self._domain, {*changing, *asked, *mentioned(actions)})
        fluents = [name for name in self._domain.fluents if name in names]
        lines = (
            "#show broken/4. #program state(t).",
            *map(encoding.law, constraints),
            *encoding.shown(fluents, "t", "last(t)"),
            "#program step(t).",
            *encoding.inertia(fluents),
            *(encoding.law(law, action) for law, action in effects),
            *(encoding.broken(a, index) for a in actions for index in range(len(a.impossible))),
        )
        return fluents, "\n".join(lines)
