"""Lets a language model suggest a lesson's steps. Each is run as one of the user's would be."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tutee_core.dialogue.senses import Senses
from tutee_core.dialogue.tutor import Tutor
from tutee_core.discourse.questions import NO_REQUEST, ConfirmationError, PausedError
from tutee_core.discourse.replies import Voice, reply
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.language.intents import Frame
from tutee_core.language.phrases import UnreadableError
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.endpoint import ModelError
from tutee_core.messages import Code, Outcome, Status
from tutee_core.routines import Step, walk
from tutee_core.skills.agent import Agent
from tutee_core.tasks import Kind
from tutee_core.teaching import telling
from tutee_core.teaching.reading import Reading, Sort
from tutee_core.teaching.segmenting import Segmenter

MOST_MOVES = 12
Past = list[tuple[str, str]]


class Improviser:
    def __init__(
        self,
        model: LanguageModel | None,
        senses: Senses,
        reading: Reading,
        tutor: Tutor,
        voice: Voice,
        confirm: bool,
    ) -> None:
        self._model, self._senses, self._reading = model, senses, reading
        self._tutor, self._voice, self._confirm = tutor, voice, confirm

    def attempt(self, past: Past | None = None) -> None:
        """The lesson stays open, so nothing is kept until the user says that it is right."""
        if not self._model:
            raise refusal(Code.IMPOSSIBLE, "I have no language model to work it out with")
        setting, lesson = self._senses.setting, self._tutor.open[-1]
        agent = Agent(self._model, setting.abilities, list(self._reading.library.routines.values()))
        names = {gap: one.words for gap, one in lesson.scope.items()}
        past = past or [(telling.told(step, names), "Done.") for step in lesson.steps]
        while len(past) < MOST_MOVES and self._tutor.open[-1] is lesson:
            seen = setting.answer(Frame("see"), self._senses.look_around(), self._senses.focus)[0]
            try:
                command = agent.next(lesson.name, seen, past, self._senses.interrupt).command
            except ModelError as error:
                raise failure(Code.GAVE_UP, str(error)) from None
            if not command or [command] * 2 == [one for one, _ in past[-2:]]:
                break
            if not (steps := self._known(command)):
                past.append((command, "I do not know that command."))
            elif self._confirm:
                asks = reply("may_try", plan=telling.in_turn(steps, {}))
                raise ConfirmationError(
                    asks, NO_REQUEST, partial(self._agreed, command, steps, past)
                )
            else:
                self._try(command, steps, past)
        self._voice.finish(Outcome(), reply("attempted" if lesson.steps else "no_attempt"))

    def _agreed(self, command: str, steps: Sequence[Step], past: Past) -> None:
        self._try(command, steps, past)
        self.attempt(past)

    def _try(self, command: str, steps: Sequence[Step], past: Past) -> None:
        try:
            self._tutor.take(command, steps)
        except RequestError as error:
            if isinstance(error, PausedError) or error.outcome.status == Status.STOPPED:
                raise
            self._voice.finish(error.outcome)
        past.append((command, self._voice.last.reason or "Done."))
        self._senses.interrupt()

    def _known(self, command: str) -> list[Step]:
        try:
            steps = Segmenter(self._reading).readable(command)
        except UnreadableError:
            return []
        goals = [step.words for step in walk(steps) if step.kind == Kind.GOAL]
        unsure = (
            self._reading.sort(w) == Sort.UNKNOWN
            or (self._reading.is_planned(w) and self._reading.meaning(w).doubtful)
            for w in goals
        )
        return [] if any(unsure) else steps
