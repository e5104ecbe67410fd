"""Plans with clingo, goal by goal and over the objects that matter."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from string import Formatter

import clingo

from tutee_core.clock import Interrupt, never
from tutee_core.errors import RequestError, failure, refusal, suggest
from tutee_core.messages import Code, Literal, Outcome, Status
from tutee_core.planning.domain import Domain, Naming, Obstacle, fill, variables
from tutee_core.planning.encoding import Encoding, from_symbol, to_symbol

MAX_STEPS = 24
"""For one goal."""
DETOUR = 8
"""How many more steps a plan may take than one that breaks a lasting condition."""

Facts = Collection[Literal]
Atoms = list[clingo.Symbol]


class ObstacleError(RequestError):
    """A refusal, with the condition behind it and the first object that its reason names."""

    def __init__(self, obstacle: Obstacle, values: dict[str, str], name: Naming) -> None:
        super().__init__(
            Outcome(Status.REFUSED, Code.IMPOSSIBLE, fill(obstacle.reason, values, name))
        )
        named = (gap for _, gap, _, _ in Formatter().parse(obstacle.reason) if gap)
        self.obstacle, self.about = obstacle, values.get(f"?{next(named, '')}", "")


class Planner:
    def __init__(self, domain: Domain, timeout: float = 20.0) -> None:
        self.domain, self._encoding, self._timeout = domain, Encoding(domain), timeout

    def state(self, facts: Facts) -> set[Literal]:
        """The facts, and all that follows from them."""
        control = self._ground(facts)  # The atoms live only as long as it does.
        atoms = control.symbolic_atoms
        found = chain(atoms.by_signature("s", 1), atoms.by_signature("h", 2))
        return {from_symbol(atom.symbol.arguments[0]) for atom in found}

    def plan(
        self, goal: Sequence[Literal], facts: Facts, name: Naming, interrupt: Interrupt = never
    ) -> list[Literal]:
        """Actions after which every literal holds. Refuses, with the reason, when there are none.

        Each literal gets a shortest plan that ends with those before it true as well.
        """
        for literal in goal:
            self.require_known(literal, self.domain.signatures)
        steps: list[Literal] = []
        deadline, state = time.monotonic() + self._timeout, self._relevant(goal, facts)

        def watch() -> None:
            interrupt()
            if time.monotonic() > deadline:
                raise failure(Code.TIMEOUT, f"I found no plan in {self._timeout:g} s")

        for count in range(1, len(goal) + 1):
            atoms, length = self._search(goal[:count], state, name, watch)
            actions = sorted(
                (a.arguments for a in atoms if a.name == "do"), key=lambda a: a[1].number
            )
            steps += [from_symbol(action) for action, _ in actions]
            state = [fact for fact in state if fact.name in self.domain.statics] + _at(
                atoms, length
            )
        return steps

    def require_possible(self, step: Literal, facts: Facts, name: Naming) -> None:
        """Refuse an action whose conditions do not hold."""
        self.require_known(step, {key: action.sorts for key, action in self.domain.actions.items()})
        for error in self._obstacles(self._take(step, self._relevant([step], facts)), name):
            raise error

    def predict(self, step: Literal, facts: Facts) -> list[Literal]:
        """The facts as the action description says that they will be after an action."""
        after = [f for f in _at(self._take(step, facts), 1) if f.name in self.domain.fluents]
        return [fact for fact in facts if fact.name not in self.domain.fluents] + after

    def _take(self, step: Literal, facts: Facts) -> Atoms:
        control = self._ground(facts)
        control.ground([("step", [clingo.Number(1)]), ("state", [clingo.Number(1)])])
        done = clingo.Function("do", [to_symbol(step), clingo.Number(1)])
        if control.symbolic_atoms[done] is None:
            raise refusal(Code.NOT_FOUND, f"I know of nothing that {step} could refer to")
        control.assign_external(_waiver("all"), True)
        return _best(control, never, [(done, True)]) or []

    @staticmethod
    def require_known(literal: Literal, signatures: dict[str, tuple[str, ...]]) -> None:
        if (sorts := signatures.get(literal.name)) is None:
            hint = suggest(literal.name, signatures)
            raise refusal(Code.INVALID, f"I do not know '{literal.name}'; {hint}")
        if len(literal.args) != len(sorts) or variables(literal):
            raise refusal(Code.INVALID, f"'{literal.name}' needs exactly: {', '.join(sorts)}")

    def _search(
        self, goal: Sequence[Literal], facts: Facts, name: Naming, watch: Interrupt
    ) -> tuple[Atoms, int]:
        control = self._ground(facts)
        unmet = (Literal(part.name, part.args, not part.negated) for part in goal)
        rules = [f":- now(t), {self._encoding.condition(part, 't')}." for part in unmet]
        control.add("goal", ["t"], "\n".join(["#external now(t).", *rules]))
        reason: ObstacleError | None = None
        limit = MAX_STEPS
        for length in range(MAX_STEPS + 1):
            step = [clingo.Number(length)]
            control.ground(
                [(part, step) for part in (("step", "state", "goal") if length else ("goal",))]
            )
            control.assign_external(clingo.Function("now", step), True)
            control.assign_external(_waiver("static"), not reason)
            if (atoms := _best(control, watch)) is not None:
                if not (reason := next(self._obstacles(atoms, name), None)):
                    return atoms, length
                limit = length + DETOUR
            if length >= limit:
                break
            control.release_external(clingo.Function("now", step))
        raise reason or refusal(Code.IMPOSSIBLE, "I can think of no way to do that")

    def _ground(self, facts: Facts) -> clingo.Control:
        control = clingo.Control(["--warn=none"])
        lines = [
            f"s({to_symbol(fact)})."
            if fact.name in self.domain.statics
            else f"h({to_symbol(fact)}, 0)."
            for fact in facts
            if fact.name in self.domain.statics or fact.name in self.domain.fluents
        ]
        control.add("base", [], "\n".join([*lines, self._encoding.program]))
        control.ground([("base", []), ("state", [clingo.Number(0)])])
        return control

    def _relevant(self, goal: Iterable[Literal], facts: Facts) -> list[Literal]:
        """The facts about the goal's objects, and those that the domain's links tie to them."""
        sorts = self.domain.sorts
        constants = {
            member for members in sorts.values() for member in members if member not in sorts
        }
        links = [set(fact.args) - constants for fact in facts if fact.name in self.domain.links]
        # A link of one object, as being held is, concerns the robot and so every goal.
        objects = {
            fact.args[0] for fact in facts if fact.name in self.domain.links and len(fact.args) == 1
        }
        objects.update(arg for literal in goal for arg in literal.args)
        while grown := [link for link in links if link & objects and not link <= objects]:
            objects.update(*grown)
        return [fact for fact in facts if objects.issuperset(set(fact.args) - constants)]

    def _obstacles(self, atoms: Atoms, name: Naming) -> Iterator[ObstacleError]:
        broken = (atom.arguments for atom in atoms if atom.name == "broken")
        for index, values, _ in sorted(broken, key=lambda args: (args[2].number, args[0].number)):
            action, obstacle = self._encoding.obstacles[index.number]
            scope = variables(action.head, *obstacle.body)
            yield ObstacleError(
                obstacle, dict(zip(scope, from_symbol(values).args, strict=True)), name
            )


def _waiver(which: str) -> clingo.Symbol:
    return clingo.Function("waive", [clingo.Function(which)])


def _at(atoms: Atoms, step: int) -> list[Literal]:
    fluents = (atom.arguments for atom in atoms if atom.name == "h")
    return [from_symbol(fluent) for fluent, at in fluents if at.number == step]


def _best(
    control: clingo.Control,
    watch: Interrupt,
    assumptions: Sequence[tuple[clingo.Symbol, bool]] = (),
) -> Atoms | None:
    """The cheapest answer set, if there is one."""
    found: list[Atoms] = []

    def keep(model: clingo.Model) -> None:
        found.append(list(model.symbols(atoms=True)))

    with control.solve(assumptions, on_model=keep, async_=True) as solving:
        while not solving.wait(0.01):
            watch()
    watch()
    return found[-1] if found else None
