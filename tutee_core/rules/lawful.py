"""Plans that keep the rules: the usual plan if it does, and otherwise the shortest detour."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError, refusal
from tutee_core.messages import Code, Literal
from tutee_core.planning.domain import Domain
from tutee_core.planning.rehearsal import Stage
from tutee_core.rules.course import BreachError, Case, Course, Progress, named, owing
from tutee_core.rules.detours import Detour
from tutee_core.rules.moments import Situation
from tutee_core.tasks import Condition

Usual = Callable[[Condition, Situation], list[Literal]]


@dataclass(frozen=True)
class Way:
    """A plan for each stage so far, and where they lead."""

    situation: Situation
    progress: Progress
    kept: Condition = ()
    """What earlier goals have made so. A detour must not undo where they put a thing, nor how they
    left one that the goal at hand is about: a candle that was lit for the drawer stays lit."""
    legs: tuple[tuple[Literal, ...], ...] = ()


class Lawful:
    """`usual` plans without the rules. The `excused` cases need not end at ease."""

    def __init__(
        self, course: Course, usual: Usual, excused: set[Case], interrupt: Interrupt
    ) -> None:
        self._course, self._usual, self._excused = course, usual, excused
        self._interrupt = interrupt

    def through(self, start: Way, stages: Sequence[Stage], ends: bool) -> Way:
        """With `ends`, no rule is owed anything afterwards. Refuses if there is no such way.

        It goes as far as a later stage that cannot be planned yet for some other reason.
        """
        way = base = start
        for index, stage in enumerate(stages):
            last = ends and index == len(stages) - 1
            if isinstance(stage, Literal):
                way = base = self.followed(way, [stage])
                continue
            try:
                way = self._to(way, [stage], last)
            except RequestError as error:
                if error.outcome.code == Code.RULE and len(way.legs) > len(base.legs):
                    goals = stages[len(base.legs) - len(start.legs) : index + 1]
                    way = self._to(base, [g for g in goals if not isinstance(g, Literal)], last)
                elif index and error.outcome.code in (Code.IMPOSSIBLE, Code.NOT_FOUND):
                    break
                else:
                    raise
        return way

    def followed(self, way: Way, steps: Sequence[Literal], ends: bool = False) -> Way:
        """Refuses steps that break a rule."""
        situation, progress = way.situation, way.progress
        for step in steps:
            moment = self._course.moment(step, situation)
            situation, progress = moment.after, self._course.advanced(progress, moment)
        if ends:
            due = {case: progress[case] for case in owing(progress) if case not in self._excused}
            self._course.require_at_ease(due, situation)
        return Way(situation, progress, way.kept, (*way.legs, tuple(steps)))

    def _to(self, start: Way, goals: Sequence[Condition], ends: bool) -> Way:
        """Only the monitors that some plan was seen to break are put to the solver."""
        situation, kept = start.situation.afresh() if start.legs else start.situation, start.kept
        start, usual, wanted = replace(start, situation=situation), list[Literal](), []
        for goal in goals:
            for step in (steps := self._usual(goal, situation)):
                situation = situation.after(step)
            usual += steps
            kept = tuple(filter(situation.holds, kept)) if kept else ()
            about = {term for one in goal for term in one.args}
            bearing = (one for one in kept if len(one.args) > 1 or about.intersection(one.args))
            wanted.append((*goal, *bearing))
            kept = (*kept, *to_keep(goal, self._course.planner.domain))
            situation = situation.afresh() if len(wanted) < len(goals) else situation
        final = tuple(one for one in wanted[-1] if one in goals[-1] or len(one.args) > 1)
        wanted += [final] * (ends and final != wanted[-1])  # The stove may be turned off again.
        steps, breaches = usual, list[BreachError]()
        while True:
            try:
                return replace(self._split(start, steps, wanted[: len(goals)], ends), kept=kept)
            except BreachError as breach:
                is_news = all(breach.case != earlier.case for earlier in breaches)
                breaches.append(breach)
            found = self._detour(start, wanted, breaches, usual, ends) if is_news else None
            if found is None:
                raise _no_way(breaches, goals)
            steps = found

    def _split(self, way: Way, steps: list[Literal], goals: list[Condition], ends: bool) -> Way:
        """Each goal's leg ends as soon as it holds."""
        for goal in goals[:-1]:
            count, situation = 0, way.situation
            while count < len(steps) and not all(map(situation.holds, goal)):
                count, situation = count + 1, situation.after(steps[count])
            way, steps = self.followed(way, steps[:count]), steps[count:]
        return self.followed(way, steps, ends)

    def _detour(
        self,
        way: Way,
        goals: Sequence[Condition],
        breaches: Sequence[BreachError],
        usual: Sequence[Literal],
        ends: bool,
    ) -> list[Literal] | None:
        progress = {breach.case: way.progress[breach.case] for breach in breaches}
        due = [case for case in progress if ends and case not in self._excused]
        watch = self._course.planner.watch(self._interrupt)
        try:
            return Detour(self._course, progress, due, way.situation, goals, watch).find(usual)
        except RequestError as error:
            if error.outcome.code != Code.TIMEOUT:
                raise
            reason = f"{breaches[0].outcome.reason}, and {error.outcome.reason} that keeps it"
            raise refusal(Code.RULE, reason) from None


def to_keep(goal: Condition, domain: Domain) -> Condition:
    """What was opened is only a means, and may be closed again."""
    return tuple(one for one in goal if not (one.negated or one.name in domain.tidies))


def _no_way(breaches: Sequence[BreachError], goals: Sequence[Condition]) -> BreachError:
    """It leads with a step on what was asked for, rather than one that only frees the hand."""
    asked = {term for goal in goals for one in goal for term in one.args}
    told = sorted(breaches, key=lambda breach: asked.isdisjoint(breach.outcome.culprits))
    _, *others = dict.fromkeys(breach.case.rule for breach in told)
    also = f", and the other ways break {' or '.join(map(named, others))}" if others else ""
    first = told[0].outcome
    return BreachError(breaches[-1].case, first.reason + also, first.culprits)
