"""The parser node's logic: the grammar first, then what the user confirmed before, then a model."""

from __future__ import annotations

import logging
import threading
from contextlib import suppress
from dataclasses import replace

from tutee_core.clock import Interrupt, never
from tutee_core.errors import RequestError
from tutee_core.language.chunks import clauses, joined, tokens
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.parser import Parser
from tutee_core.language.tokens import is_stop, words
from tutee_core.language.verbal import gist
from tutee_core.llm.client import connect
from tutee_core.llm.endpoint import ModelError
from tutee_core.memory.protocol import Memory
from tutee_core.messages import NoteKind, Utterance
from tutee_core.robots.profile import load_profile
from tutee_core.settings import ParserSettings
from tutee_core.teaching.library import Library
from tutee_core.understanding.checks import LimitError, MisreadError
from tutee_core.understanding.reader import Reader
from tutee_core.vocabulary import load_vocabulary

K = IntentKind
_ANSWERS = (K.STOP, K.YES, K.NO, K.CANCEL, K.RESUME, K.FRAGMENT)
"""These belong to the dialogue, of which a model is told nothing."""
_REJECTED = (K.UNKNOWN, K.OFF_TOPIC, K.TASK)
_log = logging.getLogger(__name__)


class Understanding:
    """Safe to call from several threads. Only `reconsider` can be slow."""

    def __init__(
        self,
        parser: Parser,
        memory: Memory | None = None,
        reader: Reader | None = None,
        model_first: bool = False,
    ) -> None:
        self._parser, self._memory, self._reader = parser, memory, reader
        self._model_first = model_first and reader is not None
        self._library = Library(memory) if memory else None
        self._lock = threading.Lock()

    def warm(self) -> None:
        """Returns at once."""
        if self._reader:
            self._reader.warm()

    def parse(self, utterance: Utterance) -> Intent:
        first = self.first(utterance)
        return first if self.is_settled(first) else self.reconsider(first)

    def first(self, utterance: Utterance) -> Intent:
        with self._lock:
            return self._parser.parse(utterance)

    def is_settled(self, first: Intent) -> bool:
        """Whether the first tier has the last word."""
        if first.utterance.truncated or not words(first.utterance.text):
            return True
        if is_stop(first.utterance.text) or first.kind in (K.YES, K.NO) or first.directive.act:
            return True
        return first.in_full and (first.kind in _ANSWERS or not self._model_first)

    def reconsider(self, first: Intent, interrupt: Interrupt = never) -> Intent:
        if confirmed := self._confirmed(first.utterance):
            return confirmed
        if self._is_learned(first.utterance.text):
            return first
        try:
            return self._second_opinion(first, interrupt) or first
        except (ModelError, LimitError) as error:
            _log.warning("No reading of a line: %s.", error)
            return _explained(first, error)
        except MisreadError as error:
            return first if first.kind == K.OFF_TOPIC else _explained(first, error)

    def _confirmed(self, utterance: Utterance) -> Intent | None:
        if not self._memory:
            return None
        try:
            notes = self._memory.read_notes(NoteKind.PARAPHRASE, " ".join(words(utterance.text)))
        except RequestError as error:
            _log.warning("Cannot look for a confirmed reading: %s.", error)
            return None
        if not notes or (meant := self._as_if(utterance, notes[0].value)).kind in _REJECTED:
            return None
        return replace(meant, guess="")

    def _is_learned(self, line: str) -> bool:
        """A learned task is asked for without a model."""
        if not (self._library and self._reader):
            return False
        with suppress(RequestError):
            self._library.refresh()
        return any(self._library.match(joined(clause)) for clause in clauses(tokens(line)))

    def _second_opinion(self, first: Intent, interrupt: Interrupt) -> Intent | None:
        line, reader = first.utterance.text, self._reader
        if not (reader and (sentence := reader.read(line, interrupt, first.kind == K.OFF_TOPIC))):
            return None
        second = self._as_if(first.utterance, sentence)
        if second.kind not in (K.COMMAND, K.QUESTION) or second.guess:
            raise MisreadError("I could not follow the language model's reading either")
        if second.kind == first.kind and gist(second.frames) == gist(first.frames):
            return None
        if first.guess and not self._model_first and _nouns(second) <= _nouns(first):
            return None  # The model has found nothing that the grammar's own guess lacks.
        if _displaces(first, second) and not reader.is_paraphrase(line, sentence, interrupt):
            return None
        return replace(second, guess=sentence)

    def _as_if(self, utterance: Utterance, sentence: str) -> Intent:
        return replace(self.first(replace(utterance, text=sentence)), utterance=utterance)


def load_understanding(settings: ParserSettings, memory: Memory | None = None) -> Understanding:
    """With the model that the parameters or the environment name, if any."""
    vocabulary, profile = load_vocabulary(settings.vocabulary), load_profile(settings.robot)
    model = connect(settings)
    reader = Reader(model, vocabulary, profile) if model else None
    return Understanding(Parser(vocabulary, profile.actions), memory, reader, settings.llm_first)


def _displaces(first: Intent, second: Intent) -> bool:
    """Whether the reading would take the place of something else, such as a lesson."""
    if first.kind == K.OFF_TOPIC:
        verbs = {word for frame in second.frames for word in frame.wording.split()}
        return not verbs or not verbs <= set(words(first.utterance.text))
    return first.kind not in (K.UNKNOWN, second.kind)


def _nouns(intent: Intent) -> set[str]:
    return {phrase.noun for frame in intent.frames for phrase in frame.phrases()}


def _explained(first: Intent, error: Exception) -> Intent:
    if first.kind not in _REJECTED:
        return first
    return replace(first, reason=", and ".join(filter(None, (first.reason, str(error)))))
