"""Searches for a plan that keeps some rules, with their monitors written as ASP."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product

from tutee_core.clock import Interrupt
from tutee_core.knowledge.certainty import both
from tutee_core.messages import Literal
from tutee_core.planning.analysis import useful
from tutee_core.planning.conflicts import unattainable
from tutee_core.planning.domain import Action
from tutee_core.planning.encoding import Atom, atom_of, literal_of, rule
from tutee_core.planning.problem import MAX_STEPS, Circle, Problem
from tutee_core.planning.program import Program
from tutee_core.planning.reach import reach
from tutee_core.planning.solver import Rules, Solver
from tutee_core.planning.strategy import PATIENCE
from tutee_core.planning.terms import bind
from tutee_core.rules import ltl, monitor
from tutee_core.rules.atoms import Pattern, When
from tutee_core.rules.course import Case, Course, Progress
from tutee_core.rules.ltl import Formula
from tutee_core.rules.moments import Situation
from tutee_core.rules.rule import ANY
from tutee_core.tasks import Condition

FEW = 6
"""A class with no more things than this has them all considered. A larger one, only those near."""
SHORT = 6
"""The steps that it tries to add among the fewest objects, before it considers more."""


class Detour:
    """The goals are reached in turn, and the `due` cases end at ease."""

    def __init__(
        self,
        course: Course,
        progress: Progress,
        due: Sequence[Case],
        situation: Situation,
        goals: Sequence[Condition],
        watch: Interrupt,
    ) -> None:
        self._course, self._progress, self._due, self._goals = course, progress, due, goals
        self._situation, self._watch, self._levels = situation, watch, course.planner.levels
        self._atoms = {
            (case, atom): [p for p in course.atoms.patterns(atom) if course.is_possible(p, case)]
            for case in progress
            for atom in case.rule.formula.atoms()
        }
        self._goal = [literal for goal in goals for literal in goal]

    def find(self, usual: Sequence[Literal]) -> list[Literal] | None:
        """`usual` is the plan that would be taken without the rules."""
        asked = {one.name for _, one in self._patterns() if one.when != When.DONE}
        asked.update(self._qualities(), (one.name for one in self._goal))
        rules = Rules(self._levels.fine, self._actions(), asked)
        scene = self._course.planner.scene(self._situation.facts)
        named = {term for step in usual for term in step.args} | self._things()
        problem = Problem(self._levels, scene, self._goal, self._watch, named, rules)
        barred = set(self._barred(problem.wide.objects, rules.actions))

        @cache
        def is_hopeless(circle: Circle) -> bool:
            return bool(barred and reach(rules, circle.facts, self._goal, self._watch, barred).lost)

        if is_hopeless(problem.wide):
            return None
        limit = max(MAX_STEPS * 2 // 3, len(usual) + MAX_STEPS // 2)
        for circle, most in {
            next(problem.circles()): len(usual) + SHORT,
            problem.wide: limit,
        }.items():
            if is_hopeless(circle):
                continue
            if circle is next(problem.circles()) and self._is_lost(rules, circle):
                return None
            solver = Solver(
                rules,
                circle.facts,
                self._watch,
                barred=[one for one in barred if circle.objects.issuperset(one[1:])],
                more=lambda program, among=circle.objects: self._lines(program, among),  # type: ignore[misc]
            )
            if found := solver.shortest((), solver.start, most, patience=PATIENCE):
                return [literal_of(step) for step in found[0].steps]
        return None

    def _is_lost(self, rules: Rules, circle: Circle) -> bool:
        """Whether a goal's last step breaks a default rule with any of the nearest means.

        That is what asking for a hazard comes to, and a wider search takes long to fail.
        """
        if not all(case.rule.is_default for case in self._progress):
            return False
        goals = dict.fromkeys((*((one,) for one in self._goal), *self._goals))
        anytime = partial(self._lines, among=circle.objects, anytime=True)
        return bool(goals) and unattainable(rules, circle.facts, goals, self._watch, anytime)

    def _patterns(self) -> Iterator[tuple[Case, Pattern]]:
        return ((case, one) for (case, _), patterns in self._atoms.items() for one in patterns)

    def _qualities(self) -> set[str]:
        kinds = {kind for case in self._progress for kind in case.rule.classes}
        return {test.name for kind in kinds for test in self._course.classes.tests(kind, "")}

    def _actions(self) -> list[Action]:
        """Those that the goals could need, or that could make an atom as a rule would like it."""
        domain, named = self._course.planner.domain, set[str]()
        wanted = [Literal(name, (), no) for name in self._qualities() for no in (False, True)]
        asked = {action.head.name for action in useful(domain, self._goal)}
        for case in self._progress:
            if _counts_steps(case.rule.formula):
                named |= {name for name, one in domain.actions.items() if not one.irreversible}
            for atom, negated in monitor.literals(case.rule.formula):
                asked |= set() if negated else {atom.name}
                for one in self._atoms[case, atom]:
                    if one.when in (When.BEFORE, When.AFTER):
                        wanted.append(Literal(one.name, (), negated))
                    elif one.when == When.DONE and not negated:
                        named.add(one.name)
                    elif not negated:
                        wanted += [Literal(one.name), Literal(one.name, (), True)]
        found = useful(domain, [*self._goal, *wanted], named)
        return [action for action in found if not action.only_for or action.head.name in asked]

    def _things(self) -> set[str]:
        """What the rules are about, which the goal alone would not bring in."""
        listed = (self._course.candidates(a, case) for case, p in self._patterns() for a in p.args)
        found = {thing for things in listed if len(things) <= FEW for thing in things}
        return found.union(*(case.things for case in self._progress))

    def _barred(self, among: set[str], actions: Sequence[Action]) -> Iterator[Atom]:
        """The actions that would doom a rule whenever they were done."""
        for case, state in self._progress.items():
            if self._surely(case.rule.variables, case.things):
                sure: dict[Atom, set[Formula]] = {}
                for atom in set(case.rule.formula.atoms()):
                    for pattern, action in product(self._atoms[case, atom], actions):
                        for step in self._causing(pattern, action, case, among):
                            sure.setdefault(step, set()).add(atom)
                dooms = cache(lambda atoms, state=state: _dooms(state, atoms))
                yield from (step for step, atoms in sure.items() if dooms(frozenset(atoms)))

    def _causing(self, one: Pattern, action: Action, case: Case, among: set[str]) -> Iterator[Atom]:
        """The instances of an action that make a pattern true, whatever the situation."""
        direct = (law.head for law in action.causes if not (law.body or law.head.negated))
        heads = {When.DONE: [action.head], When.AFTER: (found := list(direct)), When.BEGUN: found}
        for head in (head for head in heads.get(one.when, ()) if head.name == one.name):
            sorts = zip(action.head.args, action.sorts, strict=True)
            able = {v: among & {row[0] for row in self._situation.rows(s)} for v, s in sorts}
            if not able.keys() >= set(head.args):
                continue
            for variable, arg in zip(head.args, one.args, strict=True):
                things = set(self._course.candidates(arg, case))
                if arg not in case.values:
                    things = {thing for thing in things if self._surely([("", arg)], [thing])}
                able[variable] &= things
            for values in product(*able.values()):
                yield atom_of(bind(action.head, dict(zip(able, values, strict=True))))

    def _surely(self, kinds: Sequence[tuple[str, str]], things: Sequence[str]) -> bool:
        pairs = zip(kinds, things, strict=True)
        ways = (v for (_, kind), thing in pairs for _, v in self._course.variants(kind, thing))
        return both(ways) is True

    def _lines(self, program: Program, among: set[str], anytime: bool = False) -> Iterator[str]:
        """`q(C, S, t)`: case C is in state S. `a(A, t)`: atom A holds. `k(K, X, t)`: X is a K.

        With `anytime` the monitors start in any state that they could reach, and nothing is due.
        """
        kinds = {kind for case in self._progress for kind in case.rule.classes}
        numbers = {kind: number for number, kind in enumerate(sorted(kinds))}
        atoms = {key: number for number, key in enumerate(self._atoms)}
        yield "#program state(t)."
        for kind, number in numbers.items():
            for thing in among.intersection(self._course.members(kind)):
                for qualities, verdict in self._course.variants(kind, thing):
                    if verdict is True:
                        body = [_condition(program, one, "t") for one in qualities]
                        yield rule(f"k({number},{program.number(thing)},t)", body)
        yield "met(0,t)."
        for number, goal in enumerate(self._goals, 1):
            body = [_condition(program, one, "t") for one in goal]
            yield rule(f"met({number},t)", [f"met({number - 1},t)", *body])
            if number < len(self._goals):
                yield f"met({number},t) :- met({number},t-1)."
        if not anytime:
            yield f":- last(t), not met({len(self._goals)},t)."
        yield "#program step(t). q(C,S,t) :- q(C,S,t-1), not moves(C,t)."
        for (case, atom), number in atoms.items():
            for pattern in self._atoms[case, atom]:
                yield rule(f"a({number},t)", self._body(program, pattern, case, numbers))
        for index, case in enumerate(self._progress):
            own = {atom: number for (one, atom), number in atoms.items() if one == case}
            yield from self._automaton(program, index, case, own, numbers, anytime)

    def _body(self, program: Program, one: Pattern, case: Case, kinds: dict[str, int]) -> list[str]:
        values = case.values
        terms = [
            program.number(values[a]) if a in values else f"X{i}" for i, a in enumerate(one.args)
        ]
        classes = (
            f"k({kinds[arg]},{term},t-1)"
            for arg, term in zip(one.args, terms, strict=True)
            if arg != ANY and arg not in values
        )
        if one.name in self._levels.fine.statics and one.when != When.DONE:
            after = before = f"s_{one.name}({','.join(terms)})"
        else:
            after, before = (f"h_{one.name}({','.join((*terms, t))})" for t in ("t", "t-1"))
        return [
            *{
                When.DONE: [f"do({one.name}({','.join(terms)}),t)"],
                When.AFTER: [after],
                When.BEFORE: [before],
                When.BEGUN: [after, f"not {before}"],
                When.ENDED: [before, f"not {after}"],
            }[one.when],
            *classes,
        ]

    def _automaton(
        self,
        program: Program,
        index: int,
        case: Case,
        atoms: dict[Formula, int],
        kinds: dict[str, int],
        anytime: bool,
    ) -> Iterator[str]:
        alive = (
            one for one in monitor.reachable(self._progress[case]) if not monitor.is_doomed(one)
        )
        states = {state: number for number, state in enumerate(alive)}
        pairs = zip(case.rule.variables, case.things, strict=True)
        applies = [f"k({kinds[k]},{program.number(x)},t-1)" for (_, k), x in pairs if k != ANY]
        first = f"1 {{ q({index},0..{len(states) - 1},0) }} 1" if anytime else f"q({index},0,0)"
        yield f"#program base. {first}. #program step(t)."
        for state, number in states.items():
            here = f"q({index},{number},t-1)"
            waits = applies if state == monitor.start(case.rule.formula) else []
            yield rule(f"moves({index},t)", ["busy(t)", here, *waits])
            for guard, after in monitor.transitions(state):
                tests = (f"{'not ' * (not true)}a({atoms[atom]},t)" for atom, true in guard.items())
                head = f"q({index},{states[after]},t)" if after in states else ""
                yield rule(head, [f"moves({index},t)", here, *tests])
        yield "#program state(t)."
        for state, number in states.items() if case in self._due and not anytime else ():
            if not monitor.is_at_ease(state):
                yield f":- last(t), q({index},{number},t)."


def _condition(program: Program, literal: Literal, time: str) -> str:
    return f"{'not ' * literal.negated}{program.holds(atom_of(literal), time)}"


def _dooms(state: monitor.State, true: frozenset[Formula]) -> bool:
    """Whether those atoms doom it, at any later time and whatever the other atoms are."""
    return all(
        monitor.is_doomed(after)
        for later in monitor.reachable(state)
        for guard, after in monitor.transitions(later)
        if all(guard.get(atom, True) for atom in true)
    )


def _counts_steps(formula: Formula) -> bool:
    """Whether an action that does nothing could help, by passing the time."""
    return formula.op in (ltl.NEXT, ltl.STRONG_NEXT) or any(map(_counts_steps, formula.parts))
