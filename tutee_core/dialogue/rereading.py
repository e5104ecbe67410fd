"""The parser does not know the names that were taught, and may take "Fred" for a slip of "red"."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.lexicon import FUNCTION_WORDS
from tutee_core.language.parser import Parser
from tutee_core.language.tokens import words
from tutee_core.robots.primitives import Primitive
from tutee_core.vocabulary import Entry, Vocabulary

K = IntentKind
_MAY_NAME = (K.COMMAND, K.QUESTION, K.STATEMENT, K.FRAGMENT, K.TASK, K.OFF_TOPIC, K.UNKNOWN)
_UNDERSTOOD = (K.COMMAND, K.QUESTION, K.STATEMENT, K.FRAGMENT)


class Rereader:
    def __init__(
        self,
        vocabulary: Vocabulary,
        actions: Mapping[str, Primitive],
        names: Callable[[], Sequence[str]],
    ) -> None:
        self._vocabulary, self._actions, self._names = vocabulary, actions, names

    def reread(self, intent: Intent) -> Intent:
        """With those names for nouns, if the line has one that its reading lost."""
        if intent.kind not in _MAY_NAME or intent.utterance.truncated:
            return intent
        verbs = {w for f in intent.frames for w in words(f.wording)} if intent.in_full else ()
        read = {w for f in intent.frames for p in f.phrases() for w in words(p.text)}
        lost = (
            set(words(intent.utterance.text)) - FUNCTION_WORDS - (read if intent.in_full else set())
        )
        lost |= {word.removesuffix("s") for word in lost}
        lost -= {*self._vocabulary.nouns, *self._vocabulary.colours, *verbs}
        if not (new := lost and lost & {word for name in self._names() for word in words(name)}):
            return intent
        nouns = self._vocabulary.nouns | dict.fromkeys(new, Entry())
        parser = Parser(self._vocabulary.model_copy(update={"nouns": nouns}), self._actions)
        again = parser.parse(intent.utterance)
        return again if again.kind in _UNDERSTOOD and again.in_full else intent
