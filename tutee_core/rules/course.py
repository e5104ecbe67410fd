"""The rules' monitors in one belief, and where an action would take them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from functools import cache
from itertools import product
from typing import NamedTuple

from tutee_core.errors import RequestError
from tutee_core.knowledge.certainty import Doubt, Verdict, both, either
from tutee_core.messages import Belief, Code, Literal, Outcome, Status
from tutee_core.planning.planner import Planner
from tutee_core.rules import monitor
from tutee_core.rules.atoms import Atoms, Pattern
from tutee_core.rules.classes import Classes
from tutee_core.rules.ltl import Formula
from tutee_core.rules.moments import Moment, Situation
from tutee_core.rules.monitor import State
from tutee_core.rules.rule import ANY, Rule

STRANGER = ""
"""A variable's value that stands for the things not seen yet. It is followed, but binds nothing."""


class Case(NamedTuple):
    """A rule, with a thing for each of its variables."""

    rule: Rule
    things: tuple[str, ...] = ()

    @property
    def values(self) -> dict[str, str]:
        return dict(zip(dict(self.rule.variables), self.things, strict=True))


Progress = Mapping[Case, State]


class BreachError(RequestError):
    def __init__(self, case: Case, reason: str, culprits: tuple[str, ...]) -> None:
        super().__init__(Outcome(Status.REFUSED, Code.RULE, reason, culprits))
        self.case = case


def named(rule: Rule) -> str:
    return f'{"the safety" if rule.is_default else "your"} rule "{rule.title}"'


class Course:
    """`progress` is where the monitors stand in `situation`, which is the belief's."""

    def __init__(self, planner: Planner, atoms: Atoms, classes: Classes, belief: Belief) -> None:
        self.planner, self.atoms, self.classes, self.belief = planner, atoms, classes, belief
        self.situation = Situation(planner, lambda: belief.facts)
        self.progress: dict[Case, State] = {}
        self.members = cache(self._members)

    def is_bound(self, defaults: bool = True) -> bool:
        """Whether an action on the known things could affect any monitor."""
        cases = (case for case in self.progress if defaults or not case.rule.is_default)
        return any(self._is_live(case, self.progress[case]) for case in cases)

    def moment(self, step: Literal, before: Situation, unseen: Set[str] = frozenset()) -> Moment:
        return Moment(self.atoms, self.classes, step, before, unseen)

    def advanced(self, progress: Progress, moment: Moment) -> dict[Case, State]:
        """Refuses an action that dooms a rule, or else one whose effect on a rule is in doubt."""
        after, doubts = dict(progress), list[RequestError]()
        for case, state in progress.items():
            applies = self.applies(case, moment.before)
            if applies is False and state == monitor.start(case.rule.formula):
                continue
            ways, doubt = _ways(case, state, moment)
            kept = {way for way in ways if not monitor.is_doomed(way)}
            if STRANGER in case.things:
                after[case] = min(kept, key=monitor.to_text, default=state)
            elif len(ways) == len(kept) == 1:
                after[case] = kept.pop()
            elif doubt := doubt if kept else applies if isinstance(applies, Doubt) else None:
                doubts.append(self.unsure(case, doubt))
            else:
                told = self.planner.domain.describe(moment.step, self.belief.name)
                raise BreachError(case, f"{told} would break {named(case.rule)}", moment.step.args)
        if doubts:
            raise doubts[0]
        return after

    def require_at_ease(self, progress: Progress, situation: Situation) -> None:
        for case in owing(progress):
            if isinstance(applies := self.applies(case, situation), Doubt):
                raise self.unsure(case, applies)
            raise BreachError(case, f"that would leave {named(case.rule)} unmet", case.things)

    def applies(self, case: Case, situation: Situation) -> Verdict:
        """Whether its things are of their variables' classes."""
        pairs = zip(case.rule.variables, case.things, strict=True)
        return both(
            self.classes.judge(kind, thing, situation.holds)
            for (_, kind), thing in pairs
            if thing != STRANGER
        )

    def unsure(self, case: Case, doubt: Doubt) -> RequestError:
        name = self.belief.name(doubt.thing)
        what = (
            f"whether the {name} counts as '{doubt.word}'"
            if doubt.word
            else f"what is in the {name}"
        )
        reason = f"I cannot tell {what}, which matters for {named(case.rule)}"
        return RequestError(Outcome(Status.REFUSED, Code.UNSURE, reason, doubt[:1], doubt.word))

    def variants(self, kind: str, term: str) -> Iterator[tuple[list[Literal], Verdict]]:
        """Each way that the thing's changing qualities could be, and whether it is then so."""
        statics = self.planner.domain.statics
        changing = [one for one in self.classes.tests(kind, term) if one.name not in statics]
        for values in product((True, False), repeat=len(changing)):
            given = dict(zip(changing, values, strict=True))

            def holds(one: Literal, given: Mapping[Literal, bool] = given) -> bool:
                return given[one] if one in given else self.situation.holds(one)

            literals = [Literal(one.name, one.args, not true) for one, true in given.items()]
            yield literals, self.classes.judge(kind, term, holds)

    def candidates(self, arg: str, case: Case) -> list[str]:
        """What could stand at one of a pattern's arguments."""
        values = case.values
        return [values[arg]] * (values[arg] != STRANGER) if arg in values else self.members(arg)

    def is_possible(self, pattern: Pattern, case: Case) -> bool:
        return all(arg == ANY or self.candidates(arg, case) for arg in pattern.args)

    def missing(self, case: Case) -> list[str]:
        """The classes that could help to keep a rule, and of which no thing is known."""
        helpful = (atom for atom, negated in monitor.literals(case.rule.formula) if not negated)
        args = dict.fromkeys(arg for atom in helpful for arg in atom.args if arg != ANY)
        return [arg for arg in args if not self.candidates(arg, case)]

    def _members(self, kind: str) -> list[str]:
        """The things and constants that are of the class, or may be, or may become so."""
        terms = (*self.classes.things, *self.planner.encoding.constants)
        return [one for one in terms if either(v for _, v in self.variants(kind, one)) is not False]

    def _is_live(self, case: Case, state: State) -> bool:
        @cache
        def may_hold(atom: Formula) -> bool:
            return any(self.is_possible(one, case) for one in self.atoms.patterns(atom))

        return STRANGER not in case.things and (
            not monitor.is_at_ease(state)
            or any(
                after != state and all(may_hold(atom) for atom, true in guard.items() if true)
                for guard, after in monitor.transitions(state)
            )
        )


def owing(progress: Progress) -> list[Case]:
    """The cases that a request may not end in."""
    return [
        case
        for case, state in progress.items()
        if STRANGER not in case.things and not monitor.is_at_ease(state)
    ]


def _ways(case: Case, state: State, moment: Moment) -> tuple[set[State], Doubt | None]:
    """Where the action leads, for each answer to what is in doubt; and the first such doubt."""
    values, verdicts = case.values, dict[Formula, Verdict]()
    ways, guesses = set[State](), [dict[Formula, bool]()]

    def truth(atom: Formula) -> bool:
        if atom not in verdicts:
            verdicts[atom] = moment.judge(atom, values)
        return guess[atom] if isinstance(verdict := verdicts[atom], Doubt) else verdict

    while guesses:
        guess = guesses.pop()
        try:
            ways.add(monitor.step(state, truth))
        except KeyError as open_atom:
            guesses += [guess | {open_atom.args[0]: value} for value in (False, True)]
    return ways, next((one for one in verdicts.values() if isinstance(one, Doubt)), None)
