"""The dialogue node's logic: it takes one turn at a time, and owns the open question."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.anticipation.anticipator import Anticipator
from tutee_core.clock import STOPPED
from tutee_core.dialogue import choosing, ellipsis, reasons, wording
from tutee_core.dialogue.answers import Answers
from tutee_core.dialogue.initiative import Initiative
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.questions import (
    ConfirmationError,
    ProposalError,
    QuestionError,
    Request,
    SetbackError,
    SubstituteError,
    not_understood,
)
from tutee_core.dialogue.reasons import Reasons
from tutee_core.dialogue.replies import Reply, Voice, reply, setback
from tutee_core.dialogue.requests import Requests
from tutee_core.dialogue.senses import Decides, Senses
from tutee_core.dialogue.setting import Setting
from tutee_core.dialogue.states import WAITS_FOR, Machine, Signal
from tutee_core.dialogue.subgoals import Subgoals
from tutee_core.dialogue.table import Table
from tutee_core.errors import RequestError
from tutee_core.house.setting import House
from tutee_core.knowledge.semantic_map import SemanticMap
from tutee_core.language.intents import Frame, Intent, IntentKind
from tutee_core.language.tokens import words
from tutee_core.language.verbal import sentence_for
from tutee_core.llm.client import connect
from tutee_core.memory.protocol import Memory
from tutee_core.messages import GOES_ON, Code, Event, EventKind, Outcome, Report, Status
from tutee_core.planning.domain import load_domain
from tutee_core.robots.profile import Profile
from tutee_core.settings import DialogueSettings
from tutee_core.vocabulary import load_vocabulary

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
_NEED_FRAMES = (IntentKind.COMMAND, IntentKind.FRAGMENT, IntentKind.QUESTION, IntentKind.STATEMENT)


def asks_what_it_is_doing(intent: Intent) -> bool:
    return intent.kind == IntentKind.QUESTION and [f.verb for f in intent.frames] == ["doing"]


class Dialogue:
    """Call `halts.halt` from any thread, and the methods from one.

    `states.TASK` names the response to each line, and each response is the method of that name.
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
    ) -> None:
        vocabulary = load_vocabulary(settings.vocabulary)
        self._timeout, self._unlatch, self._now = settings.question_timeout, unlatch, now
        self._emit, self._show_choices = emit, show_choices
        self._machine, self._voice, self._naming = (
            Machine(),
            Voice(emit),
            Naming(vocabulary, memory),
        )
        self._setting: Setting = (
            House(load_domain(settings.domain), vocabulary, memory)
            if settings.domain
            else Table(profile)
        )
        on_wrist = self._setting.sees_all and bool(profile.camera.views)
        known, subgoals = SemanticMap(memory, wall, vocabulary), Subgoals(self._setting.domain)
        self._senses = senses = Senses(
            self._setting, decision, self._machine, known, emit, on_wrist
        )
        anticipator = Anticipator(self._setting.domain, memory, vocabulary, connect(settings))
        self._initiative = initiative = Initiative(
            senses, subgoals, anticipator, memory, settings.anticipate, wall
        )
        self._performer = performer = Performer(senses, memory, self._voice, emit, initiative, wall)
        self._requests = Requests(settings, senses, subgoals, self._naming, performer, initiative)
        self._answers = Answers(senses, self._naming, memory, initiative)
        self._reasons = Reasons(senses, self._requests, performer, self._voice, memory)
        self.halts = senses.halts
        self._asked: QuestionError | None = None
        self._asked_at = 0.0
        self._unconfirmed: Outcome | None = None
        self._just_stopped = False
        self._intent = Intent(senses.heard, IntentKind.UNKNOWN)

    def greet(self) -> None:
        """Take a first look, and hand the user the first turn."""
        try:
            self._senses.look()
            self._voice.say(reply("welcome"))
        except RequestError as error:
            self._voice.say(reply("blind", reason=error.outcome.reason))
        self._wait()

    def hear(self, intent: Intent) -> None:
        self._senses.heard, self._voice.utterance = intent.utterance, intent.utterance.id
        self._take_turn(intent)

    def interject(self, intent: Intent) -> bool:
        """Answer "what are you doing?" in mid-task, from another thread. Return whether it did."""
        if not (self._performer.under_way and asks_what_it_is_doing(intent)):
            return False
        answer = self._reasons.doing()
        self._emit(Event(EventKind.SAID, answer, "task_information", utterance=intent.utterance.id))
        return True

    def tick(self) -> None:
        """Call now and then, so that an unanswered question lapses."""
        if not self._asked or self._now() - self._asked_at <= (
            self._asked.patience or self._timeout
        ):
            return
        if isinstance(self._asked, ProposalError):
            self._take_turn(self._intent, Signal.TIMEOUT)
        else:
            getattr(self, f"_{self._machine.send(Signal.TIMEOUT)}")()

    def _take_turn(self, intent: Intent, signal: Signal | None = None) -> None:
        self._voice.last, asked, self._intent = Outcome(), self._asked, intent
        try:
            if not signal:
                intent, signal = self._classify(intent)
            respond = getattr(self, f"_{self._machine.send(signal)}")
            if not self._machine.is_asking:
                self._open(None)
            self._attempt(partial(respond, intent, asked), stops=signal == Signal.STOP)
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
        if outcome.code == Code.LATCHED:

            def go_ahead() -> None:
                self._lift_latch()
                respond()

            self._ask(
                ConfirmationError(
                    reply("may_move", reason=outcome.reason), Request("", ()), go_ahead
                )
            )
        elif outcome.status == Status.STOPPED and self._just_stopped:
            self._voice.finish(outcome, reply("dropped", line=self._senses.heard.text[:60]))
        else:
            advice = error.advice if isinstance(error, SetbackError) else ()
            self._fail(outcome, setback(outcome), *advice)

    def _fail(self, outcome: Outcome, *replies: Reply) -> None:
        hints: Sequence[Reply] = ()
        if (
            outcome.code in (Code.NOT_UNDERSTOOD, Code.NOT_FOUND, Code.IMPOSSIBLE)
            and not self._asked
        ):
            with suppress(RequestError):
                hints = self._answers.hint(self._voice.setbacks + 1)
        self._voice.finish(outcome, *replies, *hints)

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
        self._wait()

    def _wait(self) -> None:
        wanted = WAITS_FOR[self._machine.state]
        status = GOES_ON * isinstance(self._asked, ProposalError)
        self._emit(Event(EventKind.WAITING, "", wanted, status, self._senses.heard.id))

    def _lift_latch(self) -> None:
        self._unlatch()
        self._unconfirmed = None

    # The responses.

    def _start(self, intent: Intent, _: object) -> None:
        if (first := intent.frames[0]).verb in ("anticipate", "undo"):
            self._about_its_own(first, len(intent.frames))
            return
        frames: list[Frame] = []
        for frame in ellipsis.reworded(intent.frames, self._naming.unaliased):
            if frame.verb == "repeat" and not self._requests.last:
                raise RequestError(not_understood("I have done nothing that I could do again"))
            frames += (
                ellipsis.repeated(frame, self._requests.last) if frame.verb == "repeat" else [frame]
            )
        request = self._setting.request(intent.utterance.text, frames)
        deeds = [f for f in request.frames if self._setting.is_deed(f)]
        if not request.frames:
            self._voice.finish(Outcome(), reply("forbidden"))
        elif not deeds:
            self._voice.finish(
                Outcome(),
                *(one for frame in request.frames for one in self._answers.to_question(frame)),
            )
        elif intent.guess:
            remember = intent.kind == IntentKind.COMMAND
            self._requests.read_back(replace(request, frames=tuple(deeds)), intent.guess, remember)
        else:
            self._requests.carry_out(replace(request, frames=tuple(deeds)))

    def _about_its_own(self, frame: Frame, frames: int) -> None:
        if frames > 1:
            raise RequestError(not_understood("please tell me that by itself"))
        if frame.verb == "anticipate":
            self._initiative.switch(on := (frame.setting == "on") != frame.negated)
            self._voice.finish(Outcome(), reply("own_on" if on else "own_off"))
        elif frame.negated:
            self._acknowledge()
        else:
            self._requests.take_back()

    def _complete(self, intent: Intent, asked: QuestionError | None) -> None:
        """A fragment that answers nothing: it may correct a request, or be a terse one."""
        fragment = ellipsis.reworded(intent.frames, self._naming.unaliased)[0]
        before = asked.request.frames if asked else self._requests.last
        if terse := ellipsis.telegraphic(fragment, bool(self._senses.look().held)):
            frames = terse
        elif before and self._senses.references(self._senses.look(fragment.phrases())).candidates(
            next(fragment.phrases())
        ):
            frames = ellipsis.amended(fragment, before)
        elif asked:
            self._voice.finish(not_understood("that does not answer my question"))
            raise asked
        else:
            self._ask_what_to_do(fragment)
            return
        request = Request(sentence_for(frames), frames)
        self._requests.read_back(request, request.text, remember=False)

    def _ask_what_to_do(self, fragment: Frame) -> None:
        references = self._senses.references(self._senses.look(fragment.phrases()))
        things = [thing for theme in fragment.themes for thing in references.candidates(theme)]
        outcome = not_understood("I did not hear what to do")
        if not things:
            raise RequestError(outcome)
        self._senses.focus = replace(self._senses.focus, things=tuple(t.id for t in things))
        self._fail(outcome, reply("what_with", thing=wording.the(things)))

    def _choose(self, intent: Intent, asked: QuestionError) -> None:
        answer = ellipsis.reworded(intent.frames, self._naming.unaliased)[0]
        belief = self._requests.look_for(asked.request, answer)
        options = [thing for one in asked.options if (thing := belief.find(one))]
        if len(options) < len(asked.options):  # The table has changed, and so has the question.
            self._requests.carry_out(asked.request, belief)
            return
        found = choosing.picked(answer, options, self._senses.references(belief))
        if not found:
            self._voice.say(reply("none_of_them"))
            raise asked
        if len(found) > 1 and not choosing.takes_several(answer, asked):
            raise self._setting.which("one", found, belief, asked.request, asked.slot)
        self._requests.carry_out(asked.request.choosing(asked.slot, [t.id for t in found]), belief)

    def _fill_in(self, intent: Intent, asked: QuestionError) -> None:
        answer = ellipsis.reworded(intent.frames, self._naming.unaliased)[0]
        self._requests.carry_out(choosing.filled_in(answer, asked))

    def _go_ahead(self, intent: Intent, asked: ConfirmationError) -> None:
        again = intent.kind == IntentKind.RESUME and isinstance(asked, SubstituteError)
        (self._take_up if again else asked.go_ahead)()

    def _decline(self, intent: Intent, asked: ProposalError) -> None:
        (self._leave if intent.kind == IntentKind.CANCEL else asked.responses.veto)()

    def _revise(self, intent: Intent, asked: ProposalError) -> None:
        text, first = intent.utterance.text, intent.frames[0]
        other = self._setting.request(
            text, ellipsis.reworded(intent.frames, self._naming.unaliased)
        )
        if intent.kind == IntentKind.FRAGMENT:
            asked.responses.wish(text)
        elif first.verb == "anticipate":
            self._initiative.switch((first.setting == "on") != first.negated)
            asked.responses.veto()
        elif first.verb == "undo" or not other.frames or intent.guess:
            asked.responses.veto()
        else:
            asked.responses.revise(other)

    def _proceed(self, _: Intent, asked: ProposalError) -> None:
        asked.responses.unanswered()

    def _take_up(self, *_: object) -> None:
        self._lift_latch()
        if self._performer.unfinished:
            self._performer.unfinished()
        else:
            self._voice.finish(Outcome(), reply("idle"))

    def _leave(self, _: object = None, asked: QuestionError | None = None) -> None:
        if not isinstance(asked, SubstituteError):
            self._performer.unfinished = None
        self._voice.finish(replace(STOPPED, reason="I was told to leave it"), reply("left"))

    def _lapse(self) -> None:
        self._open(None)
        self._voice.finish(Outcome(Status.FAILED, Code.TIMEOUT, "I got no answer to my question"))

    def _halt(self, _: Intent, asked: QuestionError | None) -> None:
        if asked or not self._just_stopped:
            self._voice.finish(
                self._unconfirmed or STOPPED, *[reply("still")] * (not self._unconfirmed)
            )

    def _reply(self, intent: Intent, _: object) -> None:
        if intent.kind == IntentKind.CHAT:
            known = (
                intent.reason
                in ("greeting thanks farewell wellbeing identity apology rude").split()
            )
            self._voice.finish(Outcome(), reply(intent.reason if known else "all_right"))
            return
        answer = (
            self._answers.to_question
            if intent.kind == IntentKind.QUESTION
            else self._answers.to_statement
        )
        frames = ellipsis.reworded(intent.frames, self._naming.unaliased)
        if frames[0].verb in reasons.QUESTIONS:
            self._voice.finish(Outcome(), reply("answer", answer=self._reasons.answer(frames)))
        else:
            self._voice.finish(Outcome(), *(one for frame in frames for one in answer(frame)))

    def _acknowledge(self, *_: object) -> None:
        self._voice.finish(Outcome(), reply("all_right"))

    def _apologise(self, intent: Intent, asked: QuestionError | None) -> None:
        unanswered = "that does not answer my question" if asked else "I did not hear what to do"
        outcome = not_understood(intent.reason or unanswered)
        name = "off_topic" if intent.kind == IntentKind.OFF_TOPIC else "not_understood"
        first = not asked and not self._voice.setbacks and name != "off_topic"
        self._fail(
            outcome,
            reply(name, reason=outcome.reason, abilities=self._setting.abilities),
            *[reply("see_help")] * first,
        )
