"""The dialogue node's logic: it takes one turn at a time, and owns the open question."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from tutee_core.clock import STOPPED, Halts, Interrupt
from tutee_core.dialogue import answers, wording
from tutee_core.dialogue.grounding import GOAL, Grounded, QuestionError, Request, ground
from tutee_core.dialogue.references import Focus, References, is_table
from tutee_core.errors import RequestError, check, failure
from tutee_core.language.intents import Frame, Intent, IntentKind, Phrase
from tutee_core.messages import (
    Belief,
    Code,
    Episode,
    Event,
    EventKind,
    Outcome,
    PerformResult,
    Report,
    Status,
    Utterance,
    Words,
    fact,
)
from tutee_core.planning.tasks import PerformGoal, sequence
from tutee_core.robots.profile import Profile
from tutee_core.settings import DialogueSettings


class Decides(Protocol):
    def observe(self, words: Words, interrupt: Interrupt) -> Belief: ...

    def perform(self, goal: PerformGoal, report: Report) -> PerformResult: ...


class Remembers(Protocol):
    def remember(self, episode: Episode) -> None: ...

    def recall(self, limit: int) -> Sequence[Episode]: ...


@dataclass(frozen=True)
class _Open:
    request: Request
    question: QuestionError
    asked_at: float


@dataclass(frozen=True)
class _Permission:
    """The executor's latch is set, and the user has been asked whether it may be lifted."""

    text: str
    go_on: Callable[[], None]
    asked_at: float


class Dialogue:
    """Call `halts.halt` from any thread, and the methods from one."""

    def __init__(
        self,
        settings: DialogueSettings,
        profile: Profile,
        decision: Decides,
        memory: Remembers,
        unlatch: Callable[[], None],
        emit: Report,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.halts = Halts()
        self._settings, self._decision, self._memory = settings, decision, memory
        self._actions, self._on_wrist = profile.actions, bool(profile.camera.views)
        self._unlatch, self._emit, self._now = unlatch, emit, now
        self._permission: _Permission | None = None
        self._unconfirmed: Outcome | None = None
        self._heard, self._focus = Utterance(0, ""), Focus()
        self._open: _Open | None = None
        self._just_stopped = False
        self._unfinished: Callable[[], None] | None = None
        """What "continue" does."""

    def greet(self) -> None:
        """Take a first look, and hand the user the first turn."""
        try:
            self._observe(())
            self._say("Hello. What shall I do?")
        except RequestError as error:
            self._say(wording.sentence(f"I cannot see yet: {error.outcome.reason}"))
        self._wait()

    def hear(self, intent: Intent) -> None:
        self._heard, stopped, self._just_stopped = intent.utterance, self._just_stopped, False
        try:
            objects = stopped and intent.kind in (IntentKind.CANCEL, IntentKind.NO)
            if intent.kind == IntentKind.STOP or objects:
                self._stop(stopped)
            else:
                self.halts.interrupt(self._heard.id)()
                self._respond_or_ask_leave(intent)
        except RequestError as error:
            if stopped and error.outcome.status == Status.STOPPED:
                self._finish(error.outcome, f'I have dropped "{self._heard.text[:60]}" as well.')
            else:
                self._finish(error.outcome)
        except Exception as error:
            self._open = None
            self._finish(
                Outcome(Status.FAILED, Code.INTERNAL, f"I hit an internal error ({error!r:.100})")
            )
            raise
        finally:
            self._wait()

    def tick(self) -> None:
        """Call now and then, so that an unanswered question lapses."""
        asked = self._permission or self._open
        if asked and self._now() - asked.asked_at > self._settings.question_timeout:
            self._open = self._permission = None
            self._finish(Outcome(Status.FAILED, Code.TIMEOUT, "I got no answer to my question"))

    def _respond_or_ask_leave(self, intent: Intent) -> None:
        asked, self._permission = self._permission, None
        go_on = partial(self._respond, intent)
        if asked and intent.kind in (IntentKind.NO, IntentKind.CANCEL):
            self._leave_it()
            return
        if asked and intent.kind in (IntentKind.YES, IntentKind.RESUME):
            self._lift_latch()
            asked.go_on()
            return
        if asked and intent.kind == IntentKind.UNKNOWN:
            self._permission = asked
            self._say(f"Please say yes or no. {asked.text}")
            return
        was_open = self._open
        try:
            go_on()
        except RequestError as error:
            if error.outcome.code != Code.LATCHED:
                raise
            self._open = was_open
            text = (
                f"{wording.sentence(error.outcome.reason)} Is everyone clear of it, and may I move?"
            )
            self._permission = _Permission(text, go_on, self._now())
            self._say(text)

    def _lift_latch(self) -> None:
        self._unlatch()
        self._unconfirmed = None

    def _leave_it(self) -> None:
        self._open = self._unfinished = None
        self._finish(replace(STOPPED, reason="I was told to leave it"), "All right, I'll leave it.")

    def _respond(self, intent: Intent) -> None:
        match intent.kind:
            case IntentKind.COMMAND if self._open and (answer := _as_answer(intent, self._open)):
                self._answer(answer, self._open)
            case IntentKind.COMMAND:
                self._unfinished = partial(self._respond, intent)
                self._carry_out(Request(intent.utterance.text, list(intent.frames)))
            case IntentKind.QUESTION:
                self._finish(Outcome(), self._reply(intent.frames[0]))
            case IntentKind.FRAGMENT if self._open:
                self._answer(intent.frames[0], self._open)
            case IntentKind.CANCEL | IntentKind.NO if self._open:
                self._leave_it()
            case IntentKind.RESUME if not self._open:
                self._resume()
            case IntentKind.CHAT:
                self._finish(Outcome(), "Hello." if intent.reason == "greeting" else "My pleasure.")
            case IntentKind.CANCEL | IntentKind.NO | IntentKind.YES if not self._open:
                self._finish(Outcome(), "All right.")
            case _:
                reason = intent.reason or (
                    "that does not answer my question"
                    if self._open
                    else "I did not hear what to do"
                )
                outcome = Outcome(Status.NOT_UNDERSTOOD, Code.NOT_UNDERSTOOD, reason)
                self._finish(
                    outcome,
                    wording.setback(outcome)
                    + ("" if self._open else ' Say "help" for what I can do.'),
                )

    def _stop(self, already_said: bool) -> None:
        had_question, self._open, self._permission = self._open or self._permission, None, None
        if had_question or not already_said:
            self._finish(
                self._unconfirmed or STOPPED,
                "" if self._unconfirmed else "Stopped. I am not moving.",
            )
        self._just_stopped = False

    def _reply(self, question: Frame) -> str:
        if question.verb == "help":
            own = [
                (action.verbs or (name.replace("_", " "),))[0]
                for name, action in self._actions.items()
            ]
            return wording.HELP + (f" This robot can also {wording.listing(own)}." if own else "")
        if question.verb == "history":
            return answers.about_the_past(self._memory.recall(1))
        belief = self._observe([question])
        text, things = answers.about_the_table(question, belief, References(belief, self._focus))
        if things and (question.themes or len(things) == 1):
            self._focus = replace(self._focus, things=tuple(thing.id for thing in things))
        return text

    def _answer(self, answer: Frame, asked: _Open) -> None:
        request, (index, slot) = asked.request, asked.question.slot
        frame, phrase = request.frames[index], answer.themes[0] if answer.themes else None
        if asked.question.options:
            belief = self._observe([*request.frames, answer])
            self._choose(
                phrase
                or Phrase(
                    "", relation=answer.relation, anchors=(answer.goal,) if answer.goal else ()
                ),
                asked,
                belief,
            )
            return
        if slot == GOAL and phrase and (side := _direction(phrase)):
            request.frames[index] = replace(frame, relation=side, goal=None)
        elif slot == GOAL and answer.relation in ("", *wording.RELATIONS):
            relation = answer.relation or (frame.relation if not frame.goal else "") or "on"
            request.frames[index] = replace(frame, relation=relation, goal=answer.goal or phrase)
        elif slot != GOAL and phrase:
            request.frames[index] = replace(frame, themes=answer.themes)
        self._carry_out(request)

    def _choose(self, phrase: Phrase, asked: _Open, belief: Belief) -> None:
        question = asked.question
        options = [thing for thing in belief.things if thing.id in question.options]
        if len(options) < len(question.options):  # The table has changed, and so has the question.
            self._carry_out(asked.request, belief)
            return
        found = References(belief, self._focus).candidates(phrase, options)
        if phrase.determiner == "any":
            found = found[: max(phrase.count, 1)]
        several = phrase.determiner in ("all", "them", "any") and question.slot[1] != GOAL
        if len(found) == 1 or (found and several):
            asked.request.chosen[question.slot] = tuple(thing.id for thing in found)
            self._carry_out(asked.request, belief)
        elif found:
            text = f"Which one: {wording.choices(found, belief)}?"
            self._ask(asked.request, QuestionError(text, question.slot, found))
        else:
            self._say("That is none of them.")
            self._ask(asked.request, question)

    def _carry_out(self, request: Request, belief: Belief | None = None) -> None:
        self._open = None
        belief = belief or self._observe(request.frames)
        try:
            grounded = ground(request, belief, self._focus, self._actions)
        except QuestionError as question:
            self._ask(request, question)
            return
        self._perform(request.text, grounded, belief)

    def _resume(self) -> None:
        self._lift_latch()
        if self._unfinished:
            self._unfinished()
        else:
            self._finish(Outcome(), "I am ready, and have nothing unfinished to go on with.")

    def _take_up(self, text: str, grounded: Grounded, known: Belief) -> None:
        """With the same objects, since "the left one" may be another by now."""
        belief = self._observe(())
        for term in (term for goal in grounded.goals for part in goal for term in part.args):
            if known.find(term) and not belief.find(term):
                raise failure(Code.NOT_FOUND, f"I no longer see the {known.name(term)}")
        self._perform(text, grounded, belief)

    def _perform(self, text: str, grounded: Grounded, belief: Belief) -> None:
        result = self._decision.perform(PerformGoal(self._heard.id, grounded.task), self._emit)
        if result.outcome.code == Code.LATCHED and not result.steps:
            raise RequestError(result.outcome)
        self._focus = grounded.focus
        steps = tuple(fact(step.name, *map(belief.name, step.args)) for step in result.steps)
        left = replace(grounded, goals=grounded.goals[result.goals :])
        self._unfinished = partial(self._take_up, text, left, belief) if left.goals else None
        done = f"Done: {grounded.result}." if steps else f"Nothing to do: {grounded.result}."
        try:
            self._memory.remember(
                Episode(self._heard.id, text, self._heard.source, result.outcome, steps)
            )
        except RequestError as error:
            self._say(f"I could not keep a record of this: {error.outcome.reason}.")
        if result.outcome.status == Status.DONE:
            self._finish(result.outcome, done)
        else:
            self._finish(result.outcome, wording.setback(result.outcome) + wording.burden(steps))

    def _observe(self, frames: Iterable[Frame]) -> Belief:
        phrases = [phrase for frame in frames for phrase in frame.phrases() if not is_table(phrase)]
        nouns = {phrase.noun for phrase in phrases if phrase.noun}
        adjectives = {word for phrase in phrases for word in phrase.adjectives}
        words = Words(tuple(sorted(nouns)), tuple(sorted(adjectives)))
        if self._on_wrist and self._heard.id:  # Any task starts with a scan, even an empty one.
            check(
                self._decision.perform(PerformGoal(self._heard.id, sequence()), self._emit).outcome
            )
        return self._decision.observe(words, self.halts.interrupt(self._heard.id))

    def _ask(self, request: Request, question: QuestionError) -> None:
        self._open = _Open(request, question, self._now())
        self._say(question.text)

    def _finish(self, outcome: Outcome, text: str = "") -> None:
        self._just_stopped = outcome == STOPPED or outcome.code == Code.UNCONFIRMED
        if outcome.code == Code.UNCONFIRMED:
            self._unconfirmed = outcome
        self._say(text or wording.setback(outcome))
        self._emit(
            Event(EventKind.RESULT, outcome.reason, outcome.code, outcome.status, self._heard.id)
        )
        if self._open and not self._just_stopped:
            self._say(self._open.question.text)

    def _say(self, text: str) -> None:
        self._emit(Event(EventKind.SAID, text, utterance=self._heard.id))

    def _wait(self) -> None:
        wanted = self._open.question.kind if self._open else "command"
        wanted = "confirmation" if self._permission else wanted
        self._emit(Event(EventKind.WAITING, name=wanted, utterance=self._heard.id))


def _direction(phrase: Phrase) -> str:
    """The side that "to the left" names. "The left one" names an object instead."""
    if phrase.noun or phrase.adjectives or phrase.ordinal or "one" in phrase.text.split():
        return ""
    return {"left": "left", "right": "right", "near": "front", "far": "behind"}.get(phrase.rank, "")


def _as_answer(intent: Intent, asked: _Open) -> Frame | None:
    """A whole sentence may answer too: "take the left one", or "put it on the plate"."""
    if len(intent.frames) != 1 or len((frame := intent.frames[0]).themes) != 1:
        return None
    theme, slot = frame.themes[0], asked.question.slot[1]
    if asked.question.options:
        vague = not theme.noun and theme.determiner != "it"
        return frame if frame.verb == "pick" and vague else None
    if slot == GOAL and frame.goal and theme.determiner in ("it", "them"):
        return replace(frame, themes=())
    return None
