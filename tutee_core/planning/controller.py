"""Compiles a task to a controller automaton, and runs it against a world."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from tutee_core.errors import failure, refusal
from tutee_core.messages import Code, Literal
from tutee_core.planning.terms import EQUAL, bind, is_variable, match
from tutee_core.tasks import LIKELY, Condition, Kind, Task

END = -1
MAX_TRANSITIONS = 2000
Bindings = dict[str, str]

_CHILDREN = {Kind.IF: (1, 2), Kind.UNTIL: (1,), Kind.FOR_EACH: (1,)}
_CHILDREN |= dict.fromkeys((Kind.GOAL, Kind.ACTION, Kind.WAIT, Kind.GO_TO, Kind.FIND), (0,))


class Op(Enum):
    ACHIEVE = auto()
    ACT = auto()
    TEST = auto()
    CHOOSE = auto()
    """Bind `name` to a value that meets the condition and has not had its turn."""
    SEARCH = auto()
    PAUSE = auto()
    PASS = auto()
    FAIL = auto()


@dataclass
class State:
    """Leads to `then`, or to `otherwise` when a test or a choice fails."""

    op: Op
    literals: Condition = ()
    name: str = ""
    then: int = END
    otherwise: int = END


@dataclass
class Controller:
    states: list[State] = field(default_factory=list)
    start: int = END
    labels: dict[str, int] = field(default_factory=dict)
    """The first state of each labelled sequence."""


def compile_task(task: Task) -> Controller:
    controller = Controller()
    states, labels, jumps = controller.states, controller.labels, list[int]()

    def add(state: State) -> int:
        states.append(state)
        return len(states) - 1

    def entry(node: Task, after: int) -> int:
        """Add the states of a node that continues at `after`, and return its first."""
        _require_well_formed(node)
        match node.kind:
            case Kind.GOAL | Kind.ACTION:
                return add(
                    State(
                        Op.ACHIEVE if node.kind == Kind.GOAL else Op.ACT, node.literals, then=after
                    )
                )
            case Kind.SEQUENCE:
                for child in reversed(node.children):
                    after = entry(child, after)
                labels[node.name] = after
                return after
            case Kind.IF:
                branches = [*(entry(child, after) for child in node.children), after]
                return add(State(Op.TEST, node.literals, then=branches[0], otherwise=branches[1]))
            case Kind.UNTIL | Kind.WAIT:
                test = add(State(Op.TEST, node.literals, then=after))
                repeat = (
                    entry(node.children[0], test)
                    if node.children
                    else add(State(Op.PAUSE, then=test))
                )
                states[test].otherwise = repeat
                return test
            case Kind.FOR_EACH:
                choice = add(State(Op.CHOOSE, node.literals, node.name, otherwise=after))
                states[choice].then = entry(node.children[0], choice)
                return choice
            case Kind.FIND:
                return add(State(Op.SEARCH, node.literals, node.name, then=after))
            case Kind.GO_TO:
                jumps.append(add(State(Op.PASS, name=node.name)))
                return jumps[-1]
            case Kind.CALL:
                rest = add(State(Op.FAIL, name=node.name))
                for method in reversed(node.children):
                    test = entry(method, after)
                    states[test].otherwise, rest = rest, test
                return rest

    controller.start = entry(task, END)
    for jump in (states[index] for index in jumps):
        if not jump.name or jump.name not in labels:
            raise refusal(Code.INVALID, f"no step is labelled '{jump.name}'")
        jump.then = labels[jump.name]
    return controller


def _require_well_formed(node: Task) -> None:
    count = len(node.children)
    if count not in _CHILDREN.get(node.kind, (count,)):
        raise refusal(Code.INVALID, f"a task node of kind {node.kind} cannot have {count} children")
    if node.kind == Kind.ACTION and len(node.literals) != 1:
        raise refusal(Code.INVALID, "an action node needs exactly one literal")
    binds = node.kind == Kind.FOR_EACH or (node.kind == Kind.FIND and node.name)
    if binds and not any(
        is_variable(node.name) and node.name in part.args and not part.negated
        for part in node.literals
        if part.name != LIKELY
    ):
        raise refusal(Code.INVALID, f"the condition gives no values for '{node.name}'")
    if node.kind == Kind.CALL and any(
        m.kind != Kind.IF or len(m.children) != 1 for m in node.children
    ):
        raise refusal(Code.INVALID, f"each method of '{node.name}' must be an if with one child")


class World(Protocol):
    def facts(self) -> Collection[Literal]: ...

    def achieve(self, goal: Condition) -> None: ...

    def act(self, step: Literal) -> None: ...

    def search(self, condition: Condition) -> None: ...

    def pause(self) -> None:
        """Let a moment pass, and look again."""


def run(
    controller: Controller,
    world: World,
    test: Callable[[Condition], bool] | None = None,
    most: int = MAX_TRANSITIONS,
) -> None:
    """`test` decides conditions, for a world that cannot list all its facts."""
    at, bindings, served = controller.start, Bindings(), dict[int, set[str]]()
    for _ in range(most):
        if at == END:
            return
        state, passed = controller.states[at], True
        if state.op in (Op.CHOOSE, Op.SEARCH):
            bindings.pop(state.name, None)
        literals = tuple(bind(literal, bindings) for literal in state.literals)
        match state.op:
            case Op.ACHIEVE:
                world.achieve(literals)
            case Op.ACT:
                world.act(literals[0])
            case Op.SEARCH:
                world.search(literals)
                if state.name:
                    found = solutions(literals, world.facts(), {})
                    bindings[state.name] = min(one[state.name] for one in found)
            case Op.PAUSE:
                world.pause()
            case Op.TEST:
                passed = test(literals) if test else holds(literals, world.facts())
            case Op.CHOOSE:
                values = {found[state.name] for found in solutions(literals, world.facts(), {})}
                if passed := bool(left := values - served.setdefault(at, set())):
                    bindings[state.name] = min(left)
                    served[at].add(min(left))
                else:
                    del served[at]
            case Op.FAIL:
                raise refusal(Code.IMPOSSIBLE, f"none of my ways to {state.name} applies now")
        at = state.then if passed else state.otherwise
    raise failure(Code.GAVE_UP, f"the task had not ended after {most} steps")


def holds(condition: Condition, facts: Collection[Literal]) -> bool:
    return next(solutions(condition, facts, {}), None) is not None


def solutions(
    condition: Condition, facts: Collection[Literal], bindings: Bindings
) -> Iterator[Bindings]:
    if not (tests := [literal for literal in condition if literal.name != LIKELY]):
        yield bindings
        return
    first, *rest = sorted(tests, key=lambda literal: literal.negated)
    pattern = bind(first, bindings)
    if pattern.name == EQUAL:
        facts = [Literal(EQUAL, (term, term)) for term in pattern.args if not is_variable(term)]
    matches = (found for fact in facts if (found := match(pattern, fact)) is not None)
    if first.negated:
        if next(matches, None) is None:
            yield from solutions(tuple(rest), facts, bindings)
    else:
        for found in matches:
            yield from solutions(tuple(rest), facts, bindings | found)
