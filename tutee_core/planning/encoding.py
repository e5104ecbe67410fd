"""Compiles an action description to ASP.

`s(F)` is a static, `h(F, t)` a fluent that holds at step t, and `do(A, t)` the action that leads to
step t. Every constant is a quoted string, so that no name can be read as code.
"""

from __future__ import annotations

from collections.abc import Iterator

import clingo

from tutee_core.messages import Literal
from tutee_core.planning.domain import EQUAL, Action, Body, Domain, Law, is_variable, variables

_STEP = """
% One action a step, and what nothing changes stays.
1 { do(A, t) : action(A) } 1.
h(F, t) :- h(F, t-1), inertial(F), not ends(F, t).

% A waived condition may be broken, at a price. That is how it finds out why there is no plan.
:- broken(I, _, t), not waived(I).
:~ broken(I, V, t). [1@2, I, V, t]
"""


def term(literal: Literal) -> str:
    return f"{literal.name}({','.join(map(_argument, literal.args))})"


def _argument(text: str) -> str:
    return text[1:] if is_variable(text) else str(clingo.String(text))


def from_symbol(symbol: clingo.Symbol) -> Literal:
    return Literal(symbol.name, tuple(argument.string for argument in symbol.arguments))


def to_symbol(literal: Literal) -> clingo.Symbol:
    return clingo.Function(literal.name, [clingo.String(argument) for argument in literal.args])


class Encoding:
    """`program` has the parts base, state(t) and step(t)."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.obstacles = [
            (a, obstacle) for a in domain.actions.values() for obstacle in a.impossible
        ]
        parts = (
            ("#program base.", *self._base()),
            ("#program state(t).", *(self._law(law, [], "t") for law in domain.constraints)),
            ("#program step(t).", _STEP, *self._steps()),
        )
        self.program = "\n".join(line for part in parts for line in part)

    def condition(self, literal: Literal, time: str) -> str:
        if literal.name == EQUAL:
            return (" != " if literal.negated else " = ").join(map(_argument, literal.args))
        static = literal.name in self._domain.statics
        atom = f"s({term(literal)})" if static else f"h({term(literal)}, {time})"
        return f"not {atom}" if literal.negated else atom

    def _base(self) -> Iterator[str]:
        domain = self._domain
        for sort, members in domain.sorts.items():
            for member in members:
                if member in domain.sorts:
                    yield f"s({sort}(X)) :- s({member}(X))."
                else:
                    yield f"s({term(Literal(sort, (member,)))})."
        for name, sorts in domain.fluents.items():
            fluent = Literal(name, tuple(f"?X{i}" for i in range(len(sorts))))
            yield _rule(f"inertial({term(fluent)})", self._sorted(fluent, sorts))
        for action in domain.actions.values():
            yield _rule(f"action({term(action.head)})", self._sorted(action.head, action.sorts))
        yield "#external waive(static). #external waive(all)."
        for index, (_, obstacle) in enumerate(self.obstacles):
            yield f"waived({index}) :- waive(all)."
            if all(part.name == EQUAL or part.name in domain.statics for part in obstacle.body):
                yield f"waived({index}) :- waive(static)."

    def _steps(self) -> Iterator[str]:
        for action in self._domain.actions.values():
            for law in action.causes:
                yield self._law(law, [_done(action)], "t-1")
            for index, body in enumerate(action.avoid):
                conditions = ", ".join([_done(action), *self._body(body, "t-1")])
                yield f":~ {conditions}. [1@1, {index}, t]"
        for index, (action, obstacle) in enumerate(self.obstacles):
            values = ",".join(map(_argument, variables(action.head, *obstacle.body)))
            head = f"broken({index}, values({values}), t)"
            yield _rule(head, [_done(action), *self._body(obstacle.body, "t-1")])

    def _law(self, law: Law, causes: list[str], time: str) -> str:
        head = f"{'ends' if law.head.negated else 'h'}({term(law.head)}, t)"
        typed = self._sorted(law.head, self._domain.signatures[law.head.name])
        return _rule(head, [*causes, *typed, *self._body(law.body, time)])

    def _body(self, body: Body, time: str) -> list[str]:
        conditions = [self.condition(literal, time) for literal in body]
        for literal in body:
            if literal.negated and literal.name != EQUAL and literal.name not in self._domain.sorts:
                conditions += self._sorted(literal, self._domain.signatures[literal.name])
        return conditions

    @staticmethod
    def _sorted(literal: Literal, sorts: tuple[str, ...]) -> list[str]:
        pairs = zip(literal.args, sorts, strict=True)
        return [f"s({sort}({_argument(arg)}))" for arg, sort in pairs if is_variable(arg)]


def _done(action: Action) -> str:
    return f"do({term(action.head)}, t)"


def _rule(head: str, body: list[str]) -> str:
    return f"{head} :- {', '.join(body)}." if body else f"{head}."
