"""Reasons with an action description: what holds, what an action does, and how to reach a goal."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from string import Formatter

from tutee_core.clock import Interrupt, never
from tutee_core.errors import RequestError, failure, refusal, suggest
from tutee_core.messages import Code, Literal, Outcome, Status
from tutee_core.planning.analysis import subsorts, supporting
from tutee_core.planning.domain import WORD, Domain, Obstacle
from tutee_core.planning.effects import Effect, Effects
from tutee_core.planning.encoding import Atom, Encoding, atom_of, literal_of, rule
from tutee_core.planning.problem import Levels, Problem
from tutee_core.planning.program import Breach, Program
from tutee_core.planning.scene import Scene
from tutee_core.planning.strategy import Strategy, excuse
from tutee_core.planning.terms import Naming, fill, variables

MOST_CHANGES = 50
"""In one goal. Many more would only use up the time limit."""
Facts = Collection[Literal]


def _words(sorts: Sequence[str], literal: Literal) -> list[Literal]:
    """Any text is a word, where one is wanted."""
    typed = zip(sorts, literal.args, strict=False)
    return [Literal(WORD, (term,)) for sort, term in typed if sort == WORD]


class ObstacleError(RequestError):
    """A refusal, with the condition behind it and the first object that its reason names."""

    def __init__(self, obstacle: Obstacle, values: dict[str, str], name: Naming) -> None:
        super().__init__(
            Outcome(Status.REFUSED, Code.IMPOSSIBLE, fill(obstacle.reason, values, name))
        )
        named = (gap for _, gap, _, _ in Formatter().parse(obstacle.reason) if gap)
        self.obstacle, self.about = obstacle, values.get(f"?{next(named, '')}", "")
        self.values = values


class Planner:
    def __init__(self, domain: Domain, timeout: float = 20.0) -> None:
        self.domain, self.encoding, self._timeout = domain, Encoding(domain), timeout
        self.levels, self._actions = Levels(domain), {**domain.events, **domain.actions}
        self._effects = Effects(self.encoding)
        self._closed = lru_cache(128)(self._close)
        self._support = cache(self._write_support)
        self._state_rules, self._default_rules = self._write_state(), self._write_defaults()

    def state(self, facts: Facts) -> set[Literal]:
        """The statics and fluents among the facts, and all that follows from them."""
        return set(self._closed(self._state_rules, self._known(facts), True))

    def instances(self, name: str, facts: Facts) -> set[tuple[str, ...]]:
        """The arguments for which one relation holds. It is much quicker than the whole state."""
        names, rules = self._support(name)
        known = self._known([one for one in facts if one.name in names])
        if rules:
            return {one.args for one in self._closed(rules, known, True) if one.name == name}
        sorts = self.domain.sorts
        constants = (one for sort in names for one in sorts.get(sort, ()) if one not in sorts)
        return {one[1:] for one in known} | {(one,) for one in constants}

    def assume(self, facts: Facts) -> set[Literal]:
        """What the domain's defaults take to be so."""
        return set(self._closed(self._default_rules, self._known(facts), False))

    def plan(
        self, goal: Sequence[Literal], facts: Facts, name: Naming, interrupt: Interrupt = never
    ) -> list[Literal]:
        """Actions after which every literal holds. Refuses, with the reason, if there are none."""
        for literal in goal:
            self.require_known(literal, self.domain.signatures)
        words = (w for one in goal for w in _words(self.domain.signatures[one.name], one))
        problem = Problem(self.levels, self.scene((*facts, *words)), goal, self.watch(interrupt))
        if sum(problem.scene.holds(atom_of(one)) == one.negated for one in goal) > MOST_CHANGES:
            reason = f"I plan {MOST_CHANGES} changes at a time, so ask for some of them first"
            raise refusal(Code.INVALID, reason)
        if (steps := Strategy(self._effects).plan(problem)) is not None:
            return [literal_of(step) for step in steps]
        if breach := excuse(problem):
            raise self._error(breach, name)
        raise refusal(Code.IMPOSSIBLE, "I can think of no way to do that")

    def require_possible(self, step: Literal, facts: Facts, name: Naming) -> None:
        """Refuse an action whose conditions do not hold."""
        self.require_known(step, {key: action.sorts for key, action in self.domain.actions.items()})
        for breach in self._take(step, facts).breaches:
            raise self._error(breach, name)

    def predict(self, step: Literal, facts: Facts) -> list[Literal]:
        """The facts as the description says that they will be after an action or an event."""
        effect = self._take(step, facts)
        kept = [fact for fact in facts if (fact.name, *fact.args) not in effect.ended]
        return kept + [literal_of(fact) for fact in sorted(effect.begun)]

    def scene(self, facts: Iterable[Literal]) -> Scene:
        return Scene(self.encoding, ((f.name, *f.args) for f in facts if not f.negated))

    def zoom(self, objects: Iterable[str], scene: Scene) -> set[str]:
        """The objects, and all that an action or event on them could depend on or change."""
        return scene.closure(objects, self._effects.ties)

    def watch(self, interrupt: Interrupt) -> Interrupt:
        """The interrupt, with the time limit added from now on."""
        deadline = time.monotonic() + self._timeout

        def watch() -> None:
            interrupt()
            if time.monotonic() > deadline:
                raise failure(Code.TIMEOUT, f"I found no plan in {self._timeout:g} s")

        return watch

    @staticmethod
    def require_known(literal: Literal, signatures: dict[str, tuple[str, ...]]) -> None:
        if (sorts := signatures.get(literal.name)) is None:
            hint = suggest(literal.name, signatures)
            raise refusal(Code.INVALID, f"I do not know '{literal.name}'; {hint}")
        if len(literal.args) != len(sorts) or variables(literal):
            raise refusal(Code.INVALID, f"'{literal.name}' needs exactly: {', '.join(sorts)}")

    def _known(self, facts: Facts) -> frozenset[Atom]:
        statics, fluents = self.domain.statics, self.domain.fluents
        known = (f for f in facts if not f.negated and (f.name in statics or f.name in fluents))
        return frozenset((fact.name, *fact.args) for fact in known)

    def _close(self, rules: str, facts: frozenset[Atom], keep: bool) -> frozenset[Literal]:
        program = Program(self.encoding)
        program.load(facts, rules)
        found = [fact for answer in program.solve() for fact in answer.fluents]
        return frozenset(map(literal_of, (*found, *facts) if keep else found))

    def _write_state(self) -> str:
        laws = [law for law in self.domain.constraints if not law.head.negated]
        sorts = (sort for sort, members in self.domain.sorts.items() if members)
        shown = self.encoding.shown((*sorts, *dict.fromkeys(law.head.name for law in laws)), "0")
        return "\n".join(("#program state(t).", *map(self.encoding.law, laws), *shown))

    def _write_support(self, name: str) -> tuple[set[str], str]:
        """The names that a relation rests on, and the rules that derive it, if it takes any."""
        domain, encoding = self.domain, self.encoding
        names, laws = supporting(domain, [name])
        if not any(law.head.name == name and not law.head.negated for law in laws):
            return set(subsorts(domain, name)) if name in domain.sorts else {name}, ""
        lines = (encoding.law(law) for law in laws if not law.head.negated)
        rules = "\n".join(("#program state(t).", *lines, *encoding.shown([name], "0")))
        return names.union(domain.sorts), rules

    def _write_defaults(self) -> str:
        encoding, defaults = self.encoding, self.domain.defaults
        _, laws = supporting(self.domain, (part.name for law in defaults for part in law.body))
        lines = ["#program state(t).", *map(encoding.law, laws)]
        for law in (law for law in defaults if not law.head.negated):
            body = [*encoding.body(law.body, "t", law.head), *encoding.typed(law.head)]
            lines.append(rule(f"assumed({encoding.term(law.head, '_f_')})", body))
        return "\n".join((*lines, "#show F : assumed(F)."))

    def _take(self, step: Literal, facts: Facts) -> Effect:
        action = self._actions.get(step.name)
        scene = self.scene((*facts, *_words(action.sorts if action else (), step)))
        if (
            action is None
            or len(step.args) != len(action.sorts)
            or not all(map(scene.holds, zip(action.sorts, step.args, strict=True)))
        ):
            raise refusal(Code.NOT_FOUND, f"I know of nothing that {step} could refer to")
        return self._effects.of([atom_of(step)], scene)

    def _error(self, breach: Breach, name: Naming) -> ObstacleError:
        action = self.domain.actions[breach.action]
        obstacle = action.impossible[breach.obstacle]
        scope = variables(action.head, *obstacle.body)
        return ObstacleError(obstacle, dict(zip(scope, breach.values, strict=True)), name)
