"""The dialogue's ways to the robot: looking, and having a task done."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from tutee_core.clock import Halts, Interrupt
from tutee_core.dialogue.attention import Attention
from tutee_core.discourse.references import asked_words
from tutee_core.discourse.setting import Focus, Refers, Setting
from tutee_core.discourse.states import Machine, Signal
from tutee_core.errors import RequestError, check, refusal
from tutee_core.knowledge.semantic_map import SemanticMap
from tutee_core.language.intents import Phrase
from tutee_core.messages import (
    OWNER,
    Belief,
    Code,
    Event,
    EventKind,
    Explanation,
    Mark,
    Outcome,
    PerformResult,
    Query,
    Report,
    Status,
    Thing,
    Utterance,
    Words,
)
from tutee_core.rules.book import Book
from tutee_core.tasks import PerformGoal, Task, all_literals, sequence
from tutee_core.teaching.history import History
from tutee_core.teaching.tidying import Tidying


class Decides(Protocol):
    def observe(self, words: Words, interrupt: Interrupt) -> Belief: ...

    def perform(self, goal: PerformGoal, report: Report) -> PerformResult: ...

    def explain(self, query: Query) -> Explanation: ...


class Senses:
    """All motion passes through here, and none while a question is open."""

    def __init__(
        self,
        setting: Setting,
        decision: Decides,
        machine: Machine,
        known: SemanticMap,
        emit: Report,
        on_wrist: bool,
        history: History,
        book: Book,
    ) -> None:
        self._decision, self._machine, self._emit, self._on_wrist = (
            decision,
            machine,
            emit,
            on_wrist,
        )
        self.setting, self.explain, self.book = setting, decision.explain, book
        self.map, self.halts, self._history = known, Halts(), history
        self.heard, self.focus = Utterance(0, ""), Focus()
        self.requester = OWNER
        """The source of the line that began the request in hand."""
        self.attention = Attention()
        self._tidying = Tidying(setting.domain.tidies)
        self.belief = Belief()
        """As of the last look."""
        self.has_moved = False
        """Since the rules were last given their due."""

    @property
    def interrupt(self) -> Interrupt:
        return self.halts.interrupt(self.heard.id)

    def references(self, belief: Belief) -> Refers:
        return self.setting.references(belief, self.focus)

    def look_around(self, phrases: Iterable[Phrase] = ()) -> Belief:
        """A camera on the wrist is taken round the table, unless the arm has to keep still."""
        if self._on_wrist and self.heard.id and not self._machine.is_asking:
            check(self.perform(sequence(), self._emit).outcome)  # Any task starts with a scan.
        return self.look(phrases)

    def look(self, phrases: Iterable[Phrase] = ()) -> Belief:
        asked = [asked_words(inner) for phrase in phrases for inner in phrase.walk()]
        nouns, adjectives = (
            tuple(sorted({word for one in asked for word in one[role]})) for role in (0, 1)
        )
        self.belief = self._decision.observe(Words(nouns, adjectives), self.interrupt)
        if self.setting.sees_all:
            self.attention.saw(self.belief, self.focus)
        with suppress(RequestError):  # Storing the episode will report a full disk.
            self.map.see(self.setting.whereabouts(self.belief))
        return self.belief

    def perform(
        self,
        task: Task,
        report: Report,
        spared: tuple[str, ...] = (),
        marks: tuple[Mark, ...] = (),
        last: bool = False,
    ) -> PerformResult:
        """The `last` task of a request has to leave nothing that a rule asks for undone."""
        self._machine.send(Signal.MOVE)
        goal = PerformGoal(self.heard.id, task, spared, marks, unfinished=not last)
        begun: list[Event] = []

        def note(event: Event) -> None:
            if (event.kind, event.status) == (EventKind.ACTION, Status.STARTED):
                begun.append(event)
            report(event)

        result = self._decision.perform(goal, note)
        self._history.moved(self._tidying.without(result.steps, task), self.belief)
        if begun and result.outcome.status != Status.DONE:
            meant = (one for literal in all_literals(task) for one in literal.args[:1])
            self._history.cut_short(filter(self.belief.find, meant), self.belief)
        self.attention.handled(result.steps)
        self.has_moved |= bool(result.steps)
        return result

    def rehearse(self, task: Task) -> Outcome:
        """What the rules say to a task. Nothing moves."""
        goal = PerformGoal(self.heard.id, task, unfinished=True, rehearse=True)
        return self._decision.perform(goal, self._emit).outcome

    @property
    def is_in_mid_request(self) -> bool:
        return self._machine.is_asking or bool(self._history.lessons)

    @property
    def by_owner(self) -> bool:
        """The owner's answer to a question lends no rights to someone else's request."""
        return self.heard.source == self.requester == OWNER

    def require_owner(self, deed: str = "remove a rule") -> None:
        if not self.by_owner:
            raise not_the_owner(deed)

    def guard_renaming(self, before: Thing, after: Thing) -> None:
        """To change what a rule is about is as good as removing the rule."""
        if not self.by_owner and (rule := self.book.upset_by(before, after)):
            raise not_the_owner(f'change what the rule "{rule.title}" is about')


def not_the_owner(deed: str) -> RequestError:
    return refusal(Code.RULE, f"only my owner, at my terminal or console, may {deed}")
