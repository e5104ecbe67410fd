"""Keeps one task within the rules: it is verified before it runs, and each goal as it comes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError
from tutee_core.messages import Belief, Code, Literal
from tutee_core.planning.planner import Planner
from tutee_core.planning.rehearsal import Stage
from tutee_core.rules.book import Book
from tutee_core.rules.course import BreachError, Case, Course, owing
from tutee_core.rules.lawful import Lawful, Way, to_keep
from tutee_core.rules.moments import Situation
from tutee_core.tasks import Condition

Facts = Collection[Literal]


class Conduct:
    def __init__(
        self, book: Book, planner: Planner, belief: Callable[[], Belief], interrupt: Interrupt
    ) -> None:
        self._book, self._planner, self._belief, self._interrupt = book, planner, belief, interrupt
        self._ahead: list[Stage] = []
        """The stages that are expected, from the present one on."""
        self._ends, self._verified = False, 0
        self._kept: Condition = ()
        self._inherited: set[Case] | None = None
        """What was owed before this task began. That must not make every later task impossible."""
        self._excused: set[Case] = set()
        self._plans: dict[tuple[Condition, frozenset[Literal]], list[Literal]] = {}
        self._last: tuple[object, Way] | None = None
        """The way that verified a task is the way that begins it."""
        self.supposed: list[Literal] = []
        """In a dry run, the steps that count as taken."""

    def is_bound(self) -> bool:
        """Whether any rule could matter among the known things."""
        return self._course().is_bound()

    def verify(self, stages: Sequence[Stage], ends: bool, facts: Facts) -> None:
        """Refuses a task that has no lawful way, as far as it can be planned yet."""
        self._ahead, self._ends = list(stages), ends
        try:
            self._verified = len(self._through(self._course(), self._ahead, ends, facts).legs)
        except RequestError as error:
            if error.outcome.code not in (Code.IMPOSSIBLE, Code.NOT_FOUND, Code.INVALID):
                raise

    def plan(self, goal: Condition, facts: Facts, ends: bool = False) -> list[Literal]:
        """The goal that is expected next is planned with those after it in mind."""
        course, stages = self._course(), list[Stage]([goal])
        if not course.is_bound():
            return self._planner.plan(goal, facts, course.belief.name, self._interrupt)
        if self._ahead[:1] == stages:
            simple = self._verified > 0 and not course.is_bound(defaults=False)
            stages = stages if simple else self._ahead
            ends = self._ends and len(stages) == len(self._ahead)
            way = self._through(course, stages, ends, facts)
            self._verified = max(self._verified, len(way.legs))
        else:
            way = self._through(course, stages, ends, facts)
        return list(way.legs[0])

    def passed(self, stage: Stage) -> None:
        if self._ahead[:1] == [stage]:
            self._ahead, self._verified = self._ahead[1:], self._verified - 1
        else:
            self._ahead, self._verified = [], 0
        if not isinstance(stage, Literal):
            self._kept += to_keep(stage, self._planner.domain)

    def permits(self, steps: Sequence[Literal], facts: Facts) -> bool:
        """Whether those steps keep the rules, and leave no more owing than without the first."""
        course = self._course()
        lawful, start = self._lawful(course), self._start(course, facts)
        with suppress(RequestError):
            owed, usually = (owing(lawful.followed(start, s).progress) for s in (steps, steps[1:]))
            return set(owed) <= set(usually)
        return False

    def is_owing(self) -> bool:
        return not self._excused.issuperset(owing(self._course().progress))

    def missing(self, breach: BreachError) -> list[str]:
        """The nouns of unknown things that might be a way to keep one of the owner's rules."""
        kinds = [] if breach.case.rule.is_default else self._course().missing(breach.case)
        return [w.text for kind in kinds for w in self._book.lexicon.words(kind) if w.is_noun]

    def usual(self, goal: Condition, situation: Situation) -> list[Literal]:
        """The plan without regard to the rules."""
        if (key := (goal, frozenset(situation.facts))) not in self._plans:
            name = self._belief().name
            self._plans[key] = self._planner.plan(goal, situation.facts, name, self._interrupt)
        return self._plans[key]

    def _through(self, course: Course, stages: Sequence[Stage], ends: bool, facts: Facts) -> Way:
        if ends and stages and isinstance(stages[-1], Literal):
            stages = [*stages, ()]
        start = self._start(course, facts)
        asked = (tuple(stages), ends, frozenset(facts), start.progress, course.belief.version)
        while not self._last or self._last[0] != asked:
            try:
                self._last = asked, self._payable(course, start, stages, ends)
            except BreachError as breach:
                if not ends or breach.case not in (self._inherited or set()) - self._excused:
                    raise
                self._excused.add(breach.case)
        return self._last[1]

    def _payable(self, course: Course, start: Way, stages: Sequence[Stage], ends: bool) -> Way:
        """In mid-request a rule may be owed something, but nothing that cannot be done later."""
        way = self._lawful(course).through(start, stages, ends)
        let_off = self._excused.union(self._inherited or ())
        if "located" in self._planner.domain.signatures:  # What it takes may yet be found.
            let_off.update(filter(course.missing, owing(way.progress)))
        if ends or let_off.issuperset(owing(way.progress)):
            return way
        lawful = Lawful(course, self.usual, let_off, self._interrupt)
        try:
            lawful.through(replace(way, kept=()), [()], True)
        except BreachError:
            return lawful.through(start, [*stages, ()], True)
        return way

    def _course(self) -> Course:
        course = self._book.course(self._belief())
        if self._inherited is None:
            self._inherited = set(owing(course.progress))
        return course

    def _lawful(self, course: Course) -> Lawful:
        return Lawful(course, self.usual, self._excused, self._interrupt)

    def _start(self, course: Course, facts: Facts) -> Way:
        now = self._lawful(course).followed(Way(course.situation, course.progress), self.supposed)
        return Way(Situation(self._planner, lambda: facts), now.progress, self._kept)
