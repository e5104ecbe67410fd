"""Compiles an action description to ASP.

`s_f(..)` is a static, `h_f(.., t)` a fluent that holds at step t, `e_f(.., t)` one that is ended
then, and `do(A, t)` the action that leads to step t. A fluent is shown as `_f_f(..)`. Objects are
numbered, so that no name can be read as code.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from tutee_core.messages import Literal
from tutee_core.planning.domain import Action, Body, Domain, Law
from tutee_core.planning.terms import EQUAL, is_variable, variables

Atom = tuple[str, ...]
"""A name and its arguments. A search hashes these many times faster than literals."""


def atom_of(literal: Literal) -> Atom:
    return (literal.name, *literal.args)


@lru_cache(8192)
def literal_of(atom: Atom) -> Literal:
    return Literal(atom[0], atom[1:])


def rule(head: str, body: Iterable[str]) -> str:
    conditions = ", ".join(body)
    return f"{head} :- {conditions}." if conditions else f"{head}."


def bodies(action: Action) -> list[Body]:
    """Every condition that the action's description has."""
    laws = (law.body for law in action.causes)
    return [*laws, *(obstacle.body for obstacle in action.impossible), *action.avoid]


def constants(domain: Domain) -> list[str]:
    """The objects that the description itself names."""
    actions = (*domain.actions.values(), *domain.events.values())
    laws = (*domain.constraints, *domain.defaults, *(law for a in actions for law in a.causes))
    parts = [part for law in laws for part in (law.head, *law.body)]
    parts += [part for action in actions for body in bodies(action) for part in body]
    named = [one for members in domain.sorts.values() for one in members if one not in domain.sorts]
    named += [term for part in parts for term in part.args if not is_variable(term)]
    return list(dict.fromkeys(named))


class Encoding:
    """Writes rules. The `lasting` fluents are written as statics."""

    def __init__(self, domain: Domain, lasting: Collection[str] = ()) -> None:
        self.domain, self.statics = domain, {*domain.statics, *lasting}
        self.constants = {name: str(number) for number, name in enumerate(constants(domain))}
        self.sorts = "\n".join(self._sorts())

    def term(self, literal: Literal, prefix: str = "", *more: str) -> str:
        return f"{prefix}{literal.name}({','.join((*map(self._argument, literal.args), *more))})"

    def condition(self, literal: Literal, time: str) -> str:
        if literal.name == EQUAL:
            return (" != " if literal.negated else " = ").join(map(self._argument, literal.args))
        static = literal.name in self.statics
        atom = self.term(literal, "s_") if static else self.term(literal, "h_", time)
        return f"not {atom}" if literal.negated else atom

    def body(self, body: Body, time: str, *given: Literal) -> list[str]:
        return [*(self.condition(literal, time) for literal in body), *self.ranges(body, *given)]

    def ranges(self, body: Body, *given: Literal) -> list[str]:
        """A variable that only a negation has ranges over its sort."""
        bound = variables(*given, *(p for p in body if not p.negated and p.name != EQUAL))
        denied = (part for part in body if part.negated and part.name != EQUAL)
        return [sort for part in denied for sort in self.typed(part, bound)]

    def typed(self, literal: Literal, spared: Collection[str] = ()) -> list[str]:
        return self._typed(literal, self.domain.signatures[literal.name], spared)

    def parameters(self, action: Action) -> list[str]:
        return self._typed(action.head, action.sorts, ())

    def pattern(self, name: str) -> Literal:
        return Literal(name, tuple(f"?X{i}" for i in range(len(self.domain.signatures[name]))))

    def is_static(self, body: Body) -> bool:
        return all(part.name == EQUAL or part.name in self.statics for part in body)

    def done(self, action: Action) -> str:
        return f"do({self.term(action.head)}, t)"

    def law(self, law: Law, action: Action | None = None) -> str:
        """A state constraint, or with an action one of its causal laws."""
        head = self.term(law.head, "e_" if law.head.negated else "h_", "t")
        if action is None:
            return rule(head, [*self.body(law.body, "t", law.head), *self.typed(law.head)])
        conditions = self.body(law.body, "t-1", law.head, action.head)
        return rule(head, [self.done(action), *conditions, *self.typed(law.head)])

    def inertia(self, names: Iterable[str]) -> Iterator[str]:
        for fluent in map(self.pattern, names):
            now, before = self.term(fluent, "h_", "t"), self.term(fluent, "h_", "t-1")
            yield rule(now, [before, f"not {self.term(fluent, 'e_', 't')}"])

    def broken(self, action: Action, index: int) -> str:
        """Derives `broken(A, index, values, t)` when the action is done despite an obstacle."""
        body = action.impossible[index].body
        values = self.term(Literal("values", tuple(variables(action.head, *body))))
        head = f"broken({self.term(action.head)}, {index}, {values}, t)"
        return rule(head, [self.done(action), *self.body(body, "t-1", action.head)])

    def candidates(self, action: Action, waived: Collection[int] = ()) -> Iterator[str]:
        """Derives `action(A)` for each instance that nothing lasting rules out."""
        head, typed = self.term(action.head), self.parameters(action)
        unless = []
        for index, obstacle in enumerate(action.impossible):
            if self.is_static(obstacle.body) and index not in waived:
                shared = [v for v in variables(*obstacle.body) if v in action.head.args]
                never = self.term(Literal(action.head.name, tuple(shared)), f"n{index}_")
                sorts = self._typed(action.head, action.sorts, {*action.head.args} - {*shared})
                yield rule(never, [*sorts, *self.body(obstacle.body, "", action.head)])
                unless.append(f"not {never}")
        yield rule(f"action({head})", [*typed, *unless])

    def shown(self, names: Iterable[str], time: str, *when: str) -> Iterator[str]:
        for fluent in map(self.pattern, names):
            conditions = ", ".join((self.condition(fluent, time), *when))
            yield f"#show {self.term(fluent, '_f_')} : {conditions}."

    def _argument(self, text: str) -> str:
        return text[1:] if is_variable(text) else self.constants[text]

    def _typed(self, literal: Literal, sorts: Iterable[str], spared: Collection[str]) -> list[str]:
        pairs = zip(literal.args, sorts, strict=True)
        return [f"s_{sort}({v[1:]})" for v, sort in pairs if is_variable(v) and v not in spared]

    def _sorts(self) -> Iterator[str]:
        for sort, members in self.domain.sorts.items():
            for member in members:
                if member in self.domain.sorts:
                    yield f"s_{sort}(X) :- s_{member}(X)."
                else:
                    yield f"s_{sort}({self.constants[member]})."
