"""Whether a controller meets a specification in a model, from every initial state."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tutee_core.planning.controller import Controller, compile_task
from tutee_core.rules import ltl
from tutee_core.rules.ltl import TRUE, Formula
from tutee_core.tasks import Task
from tutee_core.verification import logic, product, runs
from tutee_core.verification.logic import Values, all_of, negation
from tutee_core.verification.model import Action, Model
from tutee_core.verification.steps import Builder, Meanings


@dataclass(frozen=True)
class Problem:
    steps: tuple[str, ...]
    actions: Mapping[str, Action]
    """As the steps understand them, which the model need not bear out."""
    model: Model
    spec: Formula
    assumptions: tuple[Formula, ...] = ()
    """Only the runs that satisfy them count."""
    waits: bool = True

    @cached_property
    def task(self) -> Task:
        meanings = Meanings(self.actions, self.model.propositions, self.model.defined)
        builder = Builder(meanings, len(self.steps), self.waits)
        return builder.task(
            builder.step(meanings.grammar.read(text, number), number)
            for number, text in enumerate(self.steps, 1)
        )

    @cached_property
    def controller(self) -> Controller:
        return compile_task(self.task)

    @cached_property
    def step_numbers(self) -> dict[int, str]:
        return product.step_numbers(self.controller)

    @property
    def assumed(self) -> Formula:
        return ltl.of("&", *self.assumptions)

    @property
    def claim(self) -> Formula:
        return ltl.of("->", self.assumed, self.spec) if self.assumptions else self.spec

    def starting(self, condition: Formula) -> Problem:
        initially = all_of((self.model.initially, condition))
        return replace(self, model=replace(self.model, initially=initially))


@dataclass(frozen=True)
class Counterexample:
    broken: Formula
    """One conjunct of the specification."""
    start: Values
    """It can happen from every state that has these values."""
    run: runs.Lasso


def explored(problem: Problem, formula: Formula) -> tuple[list[product.Edge], Formula]:
    """The product, and the formula in terms of its letters."""
    abstract, conditions = logic.abstracted(formula)
    model = problem.model
    return product.explore(problem.controller, model, conditions, model.initially), abstract


def counterexample(problem: Problem) -> Counterexample | None:
    for part in logic.conjuncts(problem.spec):
        edges, formula = explored(problem, ltl.of("&", problem.assumed, negation(part)))
        if run := runs.find_run(edges, formula):
            found = product.first_values((*run.prefix, *run.cycle))
            return Counterexample(part, _in_order(found, problem.model.propositions), run)
    return None


def counterexamples(problem: Problem) -> Iterator[Counterexample]:
    """No two of them share an initial state."""
    while found := counterexample(problem):
        yield found
        problem = problem.starting(negation(logic.exactly(found.start)))


@dataclass(frozen=True)
class Coverage:
    """What a verdict of "holds" leaves unsaid."""

    has_runs: bool
    """Whether any run satisfies the assumptions."""
    excused: list[Values]
    """Initial states from which none does."""
    disallowed: list[str]
    """Actions that may be done when the model lacks what they need."""
    transitions: int


def coverage(problem: Problem) -> Coverage:
    edges, formula = explored(problem, problem.assumed)
    firsts = [edge for edge in edges if not edge.source]
    fair = firsts if problem.assumed == TRUE else runs.first_edges(edges, formula)
    starts, kept = (
        {frozenset(one.values.items()): one.values for one in some} for some in (firsts, fair)
    )
    excused = [values for key, values in starts.items() if key not in kept]
    disallowed = dict.fromkeys(edge.tick.action for edge in edges if not edge.allowed)
    return Coverage(bool(fair), excused, list(disallowed), len(edges))


def _in_order(values: Values, names: Sequence[str]) -> Values:
    return {name: values[name] for name in names if name in values}
