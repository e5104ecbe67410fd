"""The dialogue node's logic: it takes one turn at a time, and owns the open question."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.clock import STOPPED
from tutee_core.dialogue.album import Portray
from tutee_core.dialogue.responder import Responder
from tutee_core.dialogue.senses import Decides
from tutee_core.discourse import choosing
from tutee_core.discourse.questions import (
    NO_REQUEST,
    ConfirmationError,
    PausedError,
    ProposalError,
    QuestionError,
    SetbackError,
    WordsError,
)
from tutee_core.discourse.replies import Voice, reply, setback
from tutee_core.discourse.states import WAITS_FOR, Machine, Response, Signal
from tutee_core.errors import RequestError
from tutee_core.language.intents import Frame, Intent, IntentKind
from tutee_core.language.tokens import words
from tutee_core.language.verbal import sentence_for
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    ASIDE,
    GOES_ON,
    PROGRAM,
    Code,
    Event,
    EventKind,
    Outcome,
    Progress,
    Report,
    Status,
    Utterance,
)
from tutee_core.robots.profile import Profile
from tutee_core.settings import DialogueSettings

_SIGNALS = {
    IntentKind.COMMAND: Signal.COMMAND,
    IntentKind.FRAGMENT: Signal.ANSWER,
    IntentKind.YES: Signal.YES,
    IntentKind.NO: Signal.NO,
    IntentKind.CANCEL: Signal.NO,
    IntentKind.RESUME: Signal.RESUME,
    IntentKind.STOP: Signal.STOP,
    **dict.fromkeys((IntentKind.QUESTION, IntentKind.STATEMENT, IntentKind.CHAT), Signal.ASIDE),
}
GLANCE = 1.0
"""Seconds between looks, while a person shows a task."""
_NEED_FRAMES = (IntentKind.COMMAND, IntentKind.FRAGMENT, IntentKind.QUESTION, IntentKind.STATEMENT)


def asks_what_it_is_doing(intent: Intent) -> bool:
    return intent.kind == IntentKind.QUESTION and [f.verb for f in intent.frames] == ["doing"]


class Dialogue:
    """Call `halts.halt` from any thread, and the methods from one.

    `states.TASK` names the response to each line, and `Responder` makes it.
    """

    def __init__(
        self,
        settings: DialogueSettings,
        profile: Profile,
        decision: Decides,
        memory: Memory,
        unlatch: Callable[[], None],
        emit: Report,
        show_choices: Callable[[tuple[str, ...]], None],
        now: Callable[[], float] = time.monotonic,
        wall: Callable[[], int] = time.time_ns,
        portray: Portray | None = None,
        show_progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self._timeout, self._unlatch, self._now = settings.question_timeout, unlatch, now
        self._emit, self._show_choices = emit, show_choices
        self._machine, self._voice = Machine(), Voice(emit)
        self._responder = Responder(
            settings,
            profile,
            decision,
            memory,
            self._machine,
            self._voice,
            emit,
            self._lift_latch,
            wall,
            portray,
            show_progress,
        )
        self._senses = senses = self._responder.senses
        self.halts, self._teacher, self._glanced_at = senses.halts, self._responder.teacher, 0.0
        self._asked: QuestionError | None = None
        self._asked_at = 0.0
        self._unconfirmed: Outcome | None = None
        self._just_stopped = False
        self._intent = Intent(senses.heard, IntentKind.UNKNOWN)

    def greet(self, aloud: bool = True) -> None:
        """Take a first look, and hand the user the first turn."""
        try:
            self._senses.look()
            self._voice.say(*[reply("welcome")] * aloud)
        except RequestError as error:
            self._voice.say(reply("blind", reason=error.outcome.reason))
        self._wait()

    def hear(self, intent: Intent) -> None:
        if intent.kind != IntentKind.STOP and intent.utterance.text.lstrip().startswith("/"):
            # The grammar would pass over a "/sim", and obey the rest.
            why = "only the terminal of `tutee run` takes lines that begin with /, and only /sim"
            return self.turn_away(intent.utterance, Outcome(Status.REFUSED, Code.INVALID, why))
        self._senses.heard, self._voice.utterance = intent.utterance, intent.utterance.id
        self._take_turn(intent)

    def turn_away(self, line: Utterance, why: Outcome) -> None:
        """Answer a line that could not be read. An open question or lesson stays as it is."""
        self._senses.heard, self._voice.utterance = line, line.id
        self._voice.finish(why)
        self._wait()

    def interject(self, intent: Intent) -> bool:
        """Answer "what are you doing?" in mid-task, from another thread. Return whether it did."""
        if not (self._responder.is_busy and asks_what_it_is_doing(intent)):
            return False
        answer = self._responder.reasons.doing()
        self._emit(Event(EventKind.SAID, answer, ASIDE, utterance=intent.utterance.id))
        return True

    def tick(self) -> None:
        """Call now and then, so that an unanswered question lapses, and a demonstration is seen."""
        lessons = self._teacher.tutor.open
        if lessons and lessons[-1].watched and self._now() - self._glanced_at > GLANCE:
            self._glanced_at = self._now()
            with suppress(RequestError):
                self._teacher.tutor.glance()
        if not self._asked or self._now() - self._asked_at <= (
            self._asked.patience or self._timeout
        ):
            return
        if isinstance(self._asked, ProposalError):
            self._take_turn(self._intent, Signal.TIMEOUT)
        elif self._machine.send(Signal.TIMEOUT) == Response.LAPSE:
            self._lapse()

    def _take_turn(self, intent: Intent, signal: Signal | None = None) -> None:
        self._voice.last, asked, self._intent = Outcome(), self._asked, intent
        try:
            if not signal:
                intent, signal = self._classify(self._responder.reread(intent))
                signal = self._claimed(intent, signal)
                if not asked or signal in (Signal.COMMAND, Signal.TEACH, Signal.RULE, Signal.SHOW):
                    self._responder.history.begin(intent.utterance.text, intent.utterance.id)
                    self._senses.requester = intent.utterance.source
            response = self._machine.send(signal)
            respond = (
                self._halt if response == Response.HALT else getattr(self._responder, response)
            )
            if not self._machine.is_asking:
                self._open(None)
            self._attempt(partial(respond, intent, asked), stops=signal == Signal.STOP)
        except RequestError as error:  # Making sense of a line takes the memory node.
            self._voice.finish(error.outcome)
        except Exception as error:
            self._machine.state = Machine().state
            self._open(None)
            reason = f"I hit an internal error ({error!r:.100})"
            self._voice.finish(Outcome(Status.FAILED, Code.INTERNAL, reason))
            raise
        finally:
            self._end_turn(intent)

    def _classify(self, intent: Intent) -> tuple[Intent, Signal]:
        signal = _SIGNALS.get(intent.kind, Signal.UNCLEAR)
        if intent.kind in _NEED_FRAMES and not intent.frames:
            return intent, Signal.UNCLEAR
        if signal == Signal.NO and self._just_stopped:  # It is what halted the arm.
            return intent, Signal.STOP
        if (
            signal == Signal.YES
            and not self._asked
            and words(intent.utterance.text) == ["why", "not"]
        ):
            return replace(
                intent, kind=IntentKind.QUESTION, frames=(Frame("why_not"),)
            ), Signal.ASIDE
        if (
            signal == Signal.COMMAND
            and self._asked
            and not intent.guess
            and (answer := choosing.as_answer(intent.frames, self._asked))
        ):
            return replace(intent, frames=(answer,)), Signal.ANSWER
        if intent.kind == IntentKind.STATEMENT and self._wish(intent.frames[0]):
            wishes = tuple(filter(None, map(self._wish, intent.frames)))
            return replace(intent, frames=wishes, guess=sentence_for(wishes)), Signal.COMMAND
        return intent, signal

    def _claimed(self, intent: Intent, signal: Signal) -> Signal:
        """Showing, rules and lessons have wordings that the grammar does not know."""
        if signal != Signal.STOP and self._responder.is_about_names(intent, self._asked):
            return Signal.SHOW
        if signal != Signal.STOP and self._responder.ruler.wants(intent):
            return Signal.RULE
        return self._for_the_teacher(intent, signal)

    def _for_the_teacher(self, intent: Intent, signal: Signal) -> Signal:
        asked = self._asked
        if isinstance(asked, WordsError) and signal not in (Signal.STOP, Signal.NO):
            own = intent.kind == IntentKind.DIRECTIVE or not words(intent.utterance.text)
            signal = signal if own else Signal.ANSWER
        if isinstance(asked, ProposalError) and "undo" in (
            intent.directive.act,
            *(f.verb for f in intent.frames),
        ):
            return Signal.NO
        ends = intent.directive.act == "finish" and not isinstance(asked, WordsError)
        if signal == Signal.STOP or (asked and signal == Signal.ANSWER and not ends):
            return signal
        return Signal.TEACH if self._teacher.wants(intent, bool(asked)) else signal

    def _wish(self, statement: Frame) -> Frame | None:
        """Of something in view, "it should be in the bowl" may be a command."""
        names = {thing.noun for thing in self._senses.belief.things} | {""}
        if statement.setting == "expected" and all(t.noun in names for t in statement.themes):
            return replace(statement, verb="put", setting="", wording="should be")
        return None

    def _attempt(self, respond: Callable[[], None], stops: bool = False) -> None:
        """Respond, and turn whatever holds that up into a question or a result."""
        still_open = self._asked
        try:
            if not stops:
                self._senses.interrupt()
            respond()
        except QuestionError as question:
            self._ask(question)
        except RequestError as error:
            self._give_up(error, respond)
        if still_open and self._asked is still_open:
            self._voice.say(still_open.asks)

    def _give_up(self, error: RequestError, respond: Callable[[], None]) -> None:
        outcome = error.outcome
        if outcome.code == Code.LATCHED and self._senses.heard.source == PROGRAM:
            why = f'{outcome.reason}. A person has to say "resume"'
            self._voice.finish(replace(outcome, reason=why))
        elif outcome.code == Code.LATCHED:

            def go_ahead() -> None:
                self._lift_latch()
                (error.resume if isinstance(error, PausedError) else respond)()

            self._ask(
                ConfirmationError(reply("may_move", reason=outcome.reason), NO_REQUEST, go_ahead)
            )
        elif outcome.doubt:
            self._attempt(partial(self._responder.ask_about, outcome))
        elif outcome.status == Status.STOPPED and self._just_stopped:
            self._voice.finish(outcome, reply("dropped", line=self._senses.heard.text[:60]))
        else:
            advice = error.advice if isinstance(error, SetbackError) else ()
            self._responder.fail(outcome, setback(outcome), *advice)

    def _ask(self, question: QuestionError) -> None:
        self._machine.send(question.signal)
        self._open(question)
        self._voice.say(question.asks)

    def _open(self, question: QuestionError | None) -> None:
        before, after = (one.options if one else () for one in (self._asked, question))
        self._asked, self._asked_at = question, self._now()
        if before or after:
            self._show_choices(after)

    def _end_turn(self, intent: Intent) -> None:
        outcome = self._voice.last
        halted = outcome == STOPPED or outcome.code == Code.UNCONFIRMED
        self._just_stopped = halted and intent.kind not in (
            IntentKind.STOP,
            IntentKind.NO,
            IntentKind.CANCEL,
        )
        if outcome.code == Code.UNCONFIRMED:
            self._unconfirmed = outcome
        self._machine.send(Signal.SETTLE)
        self._resume_lesson()
        self._wait()

    def _resume_lesson(self) -> None:
        if self._teacher.tutor.open and not self._machine.is_asking:
            self._machine.send(Signal.ASK_STEPS)
            self._voice.say(self._teacher.tutor.prompt())

    def _wait(self) -> None:
        wanted = WAITS_FOR[self._machine.state]
        status = GOES_ON * isinstance(self._asked, ProposalError)
        self._emit(Event(EventKind.WAITING, "", wanted, status, self._senses.heard.id))

    def _lift_latch(self) -> None:
        if self._senses.heard.source != PROGRAM:  # It cannot see whether everyone is clear.
            self._unlatch()
            self._unconfirmed = None

    def _lapse(self) -> None:
        self._open(None)
        self._voice.finish(Outcome(Status.FAILED, Code.TIMEOUT, "I got no answer to my question"))
        self._resume_lesson()

    def _halt(self, _: Intent, asked: QuestionError | None) -> None:
        if asked or not self._just_stopped:
            self._voice.finish(
                self._unconfirmed or STOPPED, *[reply("still")] * (not self._unconfirmed)
            )
