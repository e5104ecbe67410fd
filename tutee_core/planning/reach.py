"""Proves goals impossible without a search, by supposing that what was once true can stay so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from tutee_core.clock import Interrupt
from tutee_core.messages import Literal
from tutee_core.planning.domain import Body, Law
from tutee_core.planning.encoding import Atom, Encoding, atom_of, rule
from tutee_core.planning.program import Program
from tutee_core.planning.solver import Rules

MAY, MUST = "0", "1"
"""Two made-up steps: all that may ever hold, and all that always will."""


class Reach(NamedTuple):
    lost: list[Literal]
    """The goal's literals that no sequence of actions makes true."""
    stuck: set[Atom]
    """Actions that never become possible."""


def reach(
    rules: Rules,
    facts: Set[Atom],
    goal: Sequence[Literal],
    watch: Interrupt,
    barred: Set[Atom] = frozenset(),
) -> Reach:
    program = Program(rules.encoding, "--heuristic=Domain")
    given = [f"{program.term(f, 'i_')}." for f in sorted(facts) if f[0] in rules.fluents]
    given += [f"stuck({program.term(action)})." for action in sorted(barred)]
    lost = (
        f"#show _f_lost({program.number(str(index))}) : "
        + (
            f"{program.holds(atom_of(part), int(MUST))}."
            if part.negated
            else f"not {program.holds(atom_of(part), int(MAY))}."
        )
        for index, part in enumerate(goal)
    )
    program.load(facts, *given, *lost, *_rules(rules))
    answer = program.consequences(watch)
    indices = sorted(int(fact[1]) for fact in answer.fluents)
    return Reach([goal[index] for index in indices], set(answer.steps))


def _rules(rules: Rules) -> Iterator[str]:
    encoding = rules.encoding
    # The answer with the fewest possible actions is the one in which none is its own reason.
    yield "possible(A) :- action(A), not stuck(A). #heuristic possible(A) : action(A). [1, false]"
    yield "#show do(A, 0) : stuck(A)."
    for action in rules.actions:
        yield from encoding.candidates(action, rules.excused(action))
        head = encoding.term(action.head)
        for obstacle in action.impossible:
            if not encoding.is_static(obstacle.body):
                always = _body(encoding, obstacle.body, MUST, action.head)
                yield rule(f"stuck({head})", [f"action({head})", *always])
    for action, law in rules.effects:
        yield _law(encoding, law, MAY, action.head, f"possible({encoding.term(action.head)})")
    for law in rules.laws:
        yield _law(encoding, law, MAY, law.head)
        if law.head.name in encoding.domain.defined:
            yield _law(encoding, law, MUST, law.head)
    for fluent in map(encoding.pattern, rules.fluents):
        unchanged = [encoding.term(fluent, "i_"), f"not {encoding.term(fluent, 'e_', MAY)}"]
        yield rule(encoding.term(fluent, "h_", MUST), unchanged)


def _law(encoding: Encoding, law: Law, mode: str, given: Literal, *when: str) -> str:
    head = encoding.term(law.head, "e_" if law.head.negated else "h_", mode)
    body = _body(encoding, law.body, mode, law.head, given)
    return rule(head, [*when, *body, *encoding.typed(law.head)])


def _body(encoding: Encoding, body: Body, mode: str, *given: Literal) -> list[str]:
    other = MAY if mode == MUST else MUST
    conditions = [encoding.condition(part, other if part.negated else mode) for part in body]
    return [*conditions, *encoding.ranges(body, *given)]
