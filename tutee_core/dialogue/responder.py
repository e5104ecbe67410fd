"""What the dialogue does about each kind of line. Each method is one of `states.Response`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

from tutee_core.anticipation.anticipator import Anticipator
from tutee_core.clock import STOPPED
from tutee_core.dialogue import reasons
from tutee_core.dialogue.album import Album, Portray
from tutee_core.dialogue.answers import Answers
from tutee_core.dialogue.initiative import Initiative
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.places import PlaceNames
from tutee_core.dialogue.reasons import Reasons
from tutee_core.dialogue.requests import Requests
from tutee_core.dialogue.rereading import Rereader
from tutee_core.dialogue.ruling import Ruler
from tutee_core.dialogue.runner import Runner
from tutee_core.dialogue.senses import Decides, Senses
from tutee_core.dialogue.showing import Shower
from tutee_core.dialogue.teacher import Teacher
from tutee_core.dialogue.undoing import Undoer
from tutee_core.discourse import choosing, ellipsis, wording
from tutee_core.discourse.questions import (
    ConfirmationError,
    ProposalError,
    QuestionError,
    Request,
    SubstituteError,
    WordsError,
    not_understood,
)
from tutee_core.discourse.replies import Reply, Voice, reply
from tutee_core.discourse.setting import Setting
from tutee_core.discourse.states import Machine
from tutee_core.discourse.subgoals import Subgoals
from tutee_core.errors import RequestError
from tutee_core.house.setting import House
from tutee_core.house.state import load_house_domain
from tutee_core.knowledge.semantic_map import SemanticMap
from tutee_core.language.intents import Frame, Intent, IntentKind
from tutee_core.language.parser import Parser
from tutee_core.language.verbal import sentence_for
from tutee_core.llm.client import connect
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Code, Outcome, Progress, Report
from tutee_core.mobile.setting import Roaming
from tutee_core.robots.profile import Profile
from tutee_core.rules.book import Book
from tutee_core.settings import DialogueSettings
from tutee_core.table.setting import Table
from tutee_core.teaching.history import History
from tutee_core.teaching.library import Library
from tutee_core.teaching.reading import Reading
from tutee_core.vocabulary import load_vocabulary


class Responder:
    """A response takes the intent, and the question that was open when it came."""

    def __init__(
        self,
        settings: DialogueSettings,
        profile: Profile,
        decision: Decides,
        memory: Memory,
        machine: Machine,
        voice: Voice,
        emit: Report,
        lift_latch: Callable[[], None],
        wall: Callable[[], int],
        portray: Portray | None,
        show: Callable[[Progress], None],
    ) -> None:
        vocabulary = load_vocabulary(settings.vocabulary)
        self._machine, self._voice, self._lift_latch = machine, voice, lift_latch
        self._naming = Naming(vocabulary, memory)
        self._setting: Setting = (
            (Roaming if profile.base else House)(
                load_house_domain(settings.domain), vocabulary, memory
            )
            if settings.domain
            else Table(profile)
        )
        on_wrist = self._setting.sees_all and bool(profile.camera.views)
        known, subgoals = SemanticMap(memory, wall, vocabulary), Subgoals(self._setting.domain)
        library, model = Library(memory), connect(settings)
        self.history = history = History(library, memory)
        book = Book(subgoals.planner, settings, memory)
        self.senses = senses = Senses(
            self._setting, decision, machine, known, emit, on_wrist, history, book
        )
        anticipator = Anticipator(self._setting.domain, memory, vocabulary, model)
        self._initiative = initiative = Initiative(
            senses, subgoals, anticipator, memory, settings.anticipate, wall
        )
        self._performer = performer = Performer(senses, memory, self._voice, emit, initiative, wall)
        self._requests = Requests(settings, senses, subgoals, self._naming, performer, initiative)
        self._answers = Answers(senses, self._naming, memory, initiative)
        self.reasons = Reasons(senses, self._requests, performer, self._voice, memory)
        parser = Parser(vocabulary, profile.actions)
        reading = Reading(
            parser,
            library,
            vocabulary,
            self._setting.can,
            self._naming.unaliased,
        )
        runner = Runner(senses, self._requests, performer, self._naming, reading, settings, show)
        undoer = Undoer(
            senses, self._requests, performer, initiative, history, voice, settings.confirm
        )
        self.teacher = Teacher(
            senses, performer, reading, runner, undoer, history, model, voice, settings.confirm
        )
        self.ruler = Ruler(senses, performer, history, memory, voice, wall)
        self.reread = Rereader(vocabulary, profile.actions, self._naming.taught).reread
        self.shower: Shower | None = None
        """Only a robot with a camera can be shown things."""
        if portray and not settings.domain:
            album, start = Album(senses, history, memory, portray), partial(self.start, _=None)
            self.shower = Shower(senses, performer, album, self._naming, parser, voice, start)
        self._places = PlaceNames(senses, history, memory, voice)
        voice.closing = performer.settle

    @property
    def is_busy(self) -> bool:
        return bool(self._performer.under_way)

    def teach(self, intent: Intent, _: object) -> None:
        if intent.directive.act == "list" and self.shower and (shown := self.shower.listing()):
            self._voice.say(shown)
        self.teacher.hear(intent)

    def is_about_names(self, intent: Intent, asked: QuestionError | None) -> bool:
        """Whether it is for `show`: about what things were shown as, or places were called."""
        if self.shower:
            return self.shower.wants(intent, asked)
        with suppress(RequestError):  # Other lines do not wait on a broken memory.
            return bool(self._places.unwanted(intent.utterance.text))
        return False

    def show(self, intent: Intent, _: object) -> None:
        if self.shower:
            self.shower.hear(intent.utterance.text)
        elif notes := self._places.unwanted(intent.utterance.text):
            self._places.forget(notes)

    def rule(self, intent: Intent, _: object) -> None:
        self.ruler.hear(intent)

    def ask_about(self, outcome: Outcome) -> None:
        raise self.ruler.question(outcome)

    def start(self, intent: Intent, _: object) -> None:
        self.teacher.last = []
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
        else:
            self.acknowledge()

    def complete(self, intent: Intent, asked: QuestionError | None) -> None:
        """A fragment that answers nothing: it may correct a request, or be a terse one."""
        fragment = ellipsis.reworded(intent.frames, self._naming.unaliased)[0]
        before = asked.request.frames if asked else self._requests.last
        if terse := ellipsis.telegraphic(fragment, bool(self.senses.look().held)):
            frames = terse
        elif before and self.senses.references(self.senses.look(fragment.phrases())).candidates(
            next(fragment.phrases())
        ):
            frames = ellipsis.amended(fragment, before)
        elif asked:
            self._voice.finish(not_understood("that does not answer my question"))
            raise asked
        else:
            self._ask_what_to_do(fragment)
            return
        if self.teacher.tutor.open and not asked:
            self.teacher.correct(frames, replaces=not terse)
        request = Request(sentence_for(frames), frames, then=asked.request.then if asked else None)
        self._requests.read_back(request, request.text, remember=False)

    def _ask_what_to_do(self, fragment: Frame) -> None:
        references = self.senses.references(self.senses.look(fragment.phrases()))
        things = [thing for theme in fragment.themes for thing in references.candidates(theme)]
        outcome = not_understood("I did not hear what to do")
        if not things:
            raise RequestError(outcome)
        self.senses.focus = replace(self.senses.focus, things=tuple(t.id for t in things))
        self.fail(outcome, reply("what_with", thing=wording.the(things)))

    def choose(self, intent: Intent, asked: QuestionError) -> None:
        answer = ellipsis.reworded(intent.frames, self._naming.unaliased)[0]
        belief = self._requests.look_for(asked.request, answer)
        options = [thing for one in asked.options if (thing := belief.find(one))]
        if len(options) < len(asked.options):  # The table has changed, and so has the question.
            self._requests.carry_out(asked.request, belief)
            return
        found = choosing.picked(answer, options, self.senses.references(belief))
        if not found:
            self._voice.say(reply("none_of_them"))
            raise asked
        if len(found) > 1 and not choosing.takes_several(answer, asked):
            raise self._setting.which("one", found, belief, asked.request, asked.slot)
        self._requests.carry_out(asked.request.choosing(asked.slot, [t.id for t in found]), belief)

    def fill_in(self, intent: Intent, asked: QuestionError) -> None:
        if isinstance(asked, WordsError):
            asked.answer(intent.utterance.text)
            return
        answer = ellipsis.reworded(intent.frames, self._naming.unaliased)[0]
        self._requests.carry_out(choosing.filled_in(answer, asked))

    def go_ahead(self, intent: Intent, asked: ConfirmationError) -> None:
        again = intent.kind == IntentKind.RESUME and isinstance(asked, SubstituteError)
        (self.take_up if again else asked.go_ahead)()

    def decline(self, intent: Intent, asked: ProposalError) -> None:
        (self.leave if intent.kind == IntentKind.CANCEL else asked.responses.veto)()

    def revise(self, intent: Intent, asked: ProposalError) -> None:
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

    def proceed(self, _: Intent, asked: ProposalError) -> None:
        asked.responses.unanswered()

    def take_up(self, *_: object) -> None:
        self._lift_latch()
        if self._performer.unfinished:
            self.history.carry_on()
            self._performer.unfinished()
        else:
            self._voice.finish(Outcome(), reply("idle"))

    def leave(self, intent: Intent | None = None, asked: QuestionError | None = None) -> None:
        if (
            intent
            and intent.kind == IntentKind.NO
            and isinstance(asked, ConfirmationError)
            and asked.otherwise
        ):
            asked.otherwise()
            return
        if not isinstance(asked, SubstituteError):
            self._performer.unfinished = None
        self._voice.finish(replace(STOPPED, reason="I was told to leave it"), reply("left"))

    def reply(self, intent: Intent, _: object) -> None:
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
            self._voice.finish(Outcome(), reply("answer", answer=self.reasons.answer(frames)))
            return
        with self.history.noting() if intent.kind == IntentKind.STATEMENT else nullcontext():
            replies = [one for frame in frames for one in answer(frame)]
        self._voice.finish(Outcome(), *replies)

    def acknowledge(self, *_: object) -> None:
        self._voice.finish(Outcome(), reply("all_right"))

    def apologise(self, intent: Intent, asked: QuestionError | None) -> None:
        unanswered = "that does not answer my question" if asked else "I did not hear what to do"
        outcome = not_understood(intent.reason or unanswered)
        name = "off_topic" if intent.kind == IntentKind.OFF_TOPIC else "not_understood"
        first = not asked and not self._voice.setbacks and name != "off_topic"
        self.fail(
            outcome,
            reply(name, reason=outcome.reason, abilities=self._setting.abilities),
            *[reply("see_help")] * first,
        )

    def fail(self, outcome: Outcome, *replies: Reply) -> None:
        hints: Sequence[Reply] = ()
        if (
            outcome.code in (Code.NOT_UNDERSTOOD, Code.NOT_FOUND, Code.IMPOSSIBLE)
            and not self._machine.is_asking
        ):
            with suppress(RequestError):
                hints = self._answers.hint(self._voice.setbacks + 1)
        self._voice.finish(outcome, *replies, *hints)
