"""Has tasks done for a request, tells the user how they went, and keeps the record."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core import tasks
from tutee_core.dialogue.initiative import Idea, Initiative, by_name
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import wording
from tutee_core.discourse.questions import SearchError
from tutee_core.discourse.replies import Reply, Voice, reply, setback
from tutee_core.discourse.setting import Grounded
from tutee_core.errors import RequestError, check, failure
from tutee_core.knowledge.names import turned_around
from tutee_core.language.tokens import words
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    CRAMPED,
    Belief,
    Code,
    Episode,
    Event,
    Literal,
    Mark,
    Note,
    NoteKind,
    Outcome,
    PerformResult,
    Report,
    Status,
    fact,
)
from tutee_core.rules.course import named, owing

_FREE_TO_MOVE = (
    *(Code.NONE, Code.NOT_UNDERSTOOD, Code.NOT_FOUND, Code.IMPOSSIBLE, Code.RULE, Code.GAVE_UP),
    *(Code.OUT_OF_REACH, Code.MISSED, Code.DROPPED, Code.WORLD_CHANGED, *CRAMPED),
)


class Performer:
    def __init__(
        self,
        senses: Senses,
        memory: Memory,
        voice: Voice,
        emit: Report,
        initiative: Initiative,
        wall: Callable[[], int],
    ) -> None:
        self._senses, self._memory, self._voice, self._emit = senses, memory, voice, emit
        self._initiative, self._wall, self.say = initiative, wall, voice.say
        self.unfinished: Callable[[], None] | None = None
        """What "continue" does."""
        self.under_way = ""
        """The task that is running, in words."""
        self.task = self._announced = ""
        """The learned task that it is a step of. That is announced, once, in its place."""

    def search(self, text: str, search: SearchError) -> str:
        """Return why it found nothing, or "" if it did."""
        result = self.run(tasks.find(*search.condition), search.plan)
        if result.outcome.status != Status.DONE and result.steps:
            self._remember(text, result, self._senses.belief, ())
        if result.outcome.code != Code.NOT_FOUND:
            check(result.outcome)
        return result.outcome.reason

    def perform(self, text: str, grounded: Grounded, belief: Belief) -> Outcome | None:
        """It ends the request, unless a search has shown one of its things to be gone."""
        last = not grounded.then
        result = self.run(grounded.task, grounded.plan, grounded.spared, grounded.marks, last)
        outcome = result.outcome
        if text:
            self._remember(text, result, belief, grounded.goals)
        if (
            outcome.code == Code.NOT_FOUND
            and outcome.culprits
            and not self._senses.setting.sees_all
        ):
            return outcome
        self._conclude(text, grounded, result, belief)
        return None

    def perform_jointly(self, text: str, asked: Grounded, idea: Idea, belief: Belief) -> bool:
        """Return whether that ended the request."""
        result = self.run(idea.joint.task, idea.joint.plan, asked.spared, last=True)
        if ended := result.outcome.status in (Status.DONE, Status.STOPPED):
            self._remember(text, result, belief, asked.goals)
        self.record(partial(self._initiative.note, idea, result.outcome, result.steps))
        if ended:
            self._conclude(text, idea.joint, result, belief, asked)
        else:
            self.say(reply("idea_failed", idea=idea.own.plan, reason=result.outcome.reason))
        return ended

    def settle(self, outcome: Outcome) -> Outcome:
        """As a request ends, do what the rules still ask for, unless it has to keep still."""
        senses, is_free = self._senses, outcome.code in _FREE_TO_MOVE
        if is_free and senses.is_in_mid_request:
            return outcome
        moved, senses.has_moved = senses.has_moved, False
        with suppress(RequestError):
            if moved and is_free and senses.book.is_owing():
                self.task, before = "", self._voice.last_setback
                ending = self.run(
                    tasks.sequence(), "do what your rules still ask for", last=True
                ).outcome
                senses.has_moved, self._voice.last_setback = False, before
                if ending.status != Status.DONE:
                    return ending
                unmet = {case.rule for case in owing(senses.book.course(senses.look()).progress)}
                self.say(*(reply("rule_unmet", rule=named(rule)) for rule in unmet))
        return outcome

    def confirmed(self, text: str, sentence: str) -> None:
        note = Note(NoteKind.PARAPHRASE, " ".join(words(text)), sentence, self._wall())
        self.record(partial(self._memory.write_notes, [note]))

    def meaning_of(self, text: str) -> str:
        """The sentence that a line was confirmed to mean, if any."""
        with suppress(RequestError):
            said = " ".join(words(text))
            notes = self._memory.read_notes(NoteKind.PARAPHRASE, said) if said else ()
            return notes[0].value if notes else ""
        return ""

    def record(self, write: Callable[[], None]) -> None:
        try:
            write()
        except RequestError as error:
            self.say(reply("no_record", reason=error.outcome.reason))

    def run(
        self,
        task: tasks.Task,
        plan: str,
        spared: tuple[str, ...] = (),
        marks: tuple[Mark, ...] = (),
        last: bool = False,
    ) -> PerformResult:
        name = f"{self._senses.heard.id} {self.task}"
        news = not self.task or name != self._announced
        announcement = [reply("will_do", plan=turned_around(self.task) or plan)] * news

        def report(event: Event) -> None:  # Not before, since the executor may yet refuse.
            if announcement and event.status == Status.STARTED:
                self.say(announcement.pop())
                self._announced = name
            self._emit(event)

        self.under_way, self._voice.last_setback = plan, ""
        try:
            result = self._senses.perform(task, report, spared, marks, last)
        finally:
            self.under_way = ""
        if result.outcome.code == Code.LATCHED and not result.steps:
            raise RequestError(result.outcome)
        return result

    def _remember(
        self, text: str, result: PerformResult, belief: Belief, goals: tuple[tasks.Condition, ...]
    ) -> None:
        heard, steps, goal = self._senses.heard, _named(result, belief), by_name(goals, belief)
        episode = Episode(
            heard.id, text, heard.source, result.outcome, steps, belief.scene, goal, self._wall()
        )
        self.record(partial(self._memory.remember, episode))

    def _conclude(
        self,
        text: str,
        grounded: Grounded,
        result: PerformResult,
        belief: Belief,
        asked: Grounded | None = None,
    ) -> None:
        """What is left for "continue" is only what was `asked`."""
        outcome, steps, setting = result.outcome, _named(result, belief), self._senses.setting
        self._senses.focus = grounded.focus
        left = replace(asked or grounded, goals=(asked or grounded).goals[result.goals :])
        self.unfinished = partial(self._take_up, text, left, belief) if left.goals else None
        if outcome.doubt:
            raise RequestError(outcome)
        if outcome.status != Status.DONE:
            burden = [reply("answer", answer=wording.burden(steps))] * bool(wording.burden(steps))
            self._voice.finish(outcome, setback(outcome), *burden, *_plea(outcome, belief))
            return
        told = setting.result(grounded, belief, belief if setting.sees_all else self._senses.look())
        if grounded.then:
            grounded.then(replace(grounded, result=told), result.steps)
            return
        holding = bool(steps) and steps[-1].name == "pick"
        self._voice.finish(
            outcome,
            reply("done" if steps else "already", result=told),
            *[reply("what_next")] * holding,
        )

    def _take_up(self, text: str, grounded: Grounded, known: Belief) -> None:
        """With the same objects, since "the left one" may be another by now."""
        belief = self._senses.look_around()
        for term in (term for goal in grounded.goals for part in goal for term in part.args):
            if known.find(term) and not belief.find(term):
                raise failure(Code.NOT_FOUND, f"I no longer see the {known.name(term)}")
        if gone := self.perform(text, replace(grounded, plan="go on"), belief):
            raise RequestError(gone)


def _named(result: PerformResult, belief: Belief) -> tuple[Literal, ...]:
    return tuple(fact(step.name, *map(belief.name, step.args)) for step in result.steps)


def _plea(outcome: Outcome, belief: Belief) -> list[Reply]:
    culprits = [thing for thing in belief.things if thing.id in outcome.culprits]
    return (
        [reply("make_room", things=wording.the(culprits))]
        if culprits and outcome.code in CRAMPED
        else []
    )
