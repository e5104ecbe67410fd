"""One position of the robot's trace: an action, with what holds before and after it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Set
from functools import cached_property, partial

from tutee_core.knowledge.certainty import Doubt, Verdict, both, either
from tutee_core.messages import Literal
from tutee_core.planning.planner import Planner
from tutee_core.planning.terms import did
from tutee_core.rules.atoms import Atoms, Pattern, When
from tutee_core.rules.classes import Classes
from tutee_core.rules.ltl import Formula
from tutee_core.rules.rule import ANY

UNSEEN = "unseen"
"""A belief's fact about something shut that the robot has not looked into."""
Rows = Set[tuple[str, ...]]


class Situation:
    """Facts, and what follows from them. Both are worked out when they are first needed."""

    def __init__(self, planner: Planner, facts: Callable[[], Collection[Literal]]) -> None:
        self._planner, self._facts, self._rows = planner, facts, dict[str, Rows]()

    @cached_property
    def facts(self) -> Collection[Literal]:
        return self._facts()

    def rows(self, name: str) -> Rows:
        if name not in self._rows:
            self._rows[name] = self._planner.instances(name, self.facts)
        return self._rows[name]

    def holds(self, literal: Literal) -> bool:
        return (literal.args in self.rows(literal.name)) != literal.negated

    def after(self, step: Literal) -> Situation:
        return Situation(self._planner, partial(self._planner.predict, step, self.facts))

    def afresh(self) -> Situation:
        """As the next goal finds it, for which nothing has been done yet."""
        facts = [one for one in self.facts if not one.name.startswith(did(""))]
        return self if len(facts) == len(self.facts) else Situation(self._planner, lambda: facts)


class Moment:
    def __init__(
        self, atoms: Atoms, classes: Classes, step: Literal, before: Situation, unseen: Set[str]
    ) -> None:
        self._atoms, self._classes, self._unseen = atoms, classes, unseen & set(step.args)
        self.step, self.before, self.after = step, before, before.after(step)

    def judge(self, atom: Formula, values: Mapping[str, str]) -> Verdict:
        """`values` are the things that the rule's variables stand for."""
        return either(self._judge(pattern, values) for pattern in self._atoms.patterns(atom))

    def _judge(self, pattern: Pattern, values: Mapping[str, str]) -> Verdict:
        def fits(arg: str, term: str) -> Verdict:
            if arg in values:
                return values[arg] == term
            return arg == ANY or self._classes.judge(arg, term, self.before.holds)

        found = either(both(map(fits, pattern.args, row)) for row in sorted(self._rows(pattern)))
        if pattern.name in ("on", "within") and pattern.when in (When.BEFORE, When.AFTER):
            hidden = (both((fits(pattern.args[1], one), Doubt(one))) for one in self._unseen)
            return either((found, *hidden))
        return found

    def _rows(self, pattern: Pattern) -> Rows:
        name = pattern.name
        match pattern.when:
            case When.DONE:
                return {self.step.args} if self.step.name == name else set()
            case When.BEFORE:
                return self.before.rows(name)
            case When.AFTER:
                return self.after.rows(name)
            case When.BEGUN:
                return self.after.rows(name) - self.before.rows(name)
            case When.ENDED:
                return self.before.rows(name) - self.after.rows(name)
