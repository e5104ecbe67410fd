"""The second tier: a model's reading of a line, as a plain sentence that has been checked."""

from __future__ import annotations

from threading import Thread

from tutee_core.clock import Interrupt, never
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.paraphrase import Verdict, are_paraphrases
from tutee_core.llm.prompts import load_prompt
from tutee_core.robots.profile import Profile
from tutee_core.understanding import steps
from tutee_core.understanding.checks import check_limits, check_words
from tutee_core.vocabulary import Vocabulary


class Reader:
    def __init__(self, model: LanguageModel, vocabulary: Vocabulary, profile: Profile) -> None:
        self._model, self._profile = model, profile
        self._actions = steps.actions(profile.actions)
        self._steps = load_prompt("steps", actions=", ".join(self._actions))
        self._paraphrase = load_prompt("paraphrase")
        self._names = {*vocabulary.colours, *vocabulary.nouns} - {"can"}

    def warm(self) -> Thread:
        form = steps.reading_of(self._actions, 1)
        return self._model.warm((self._paraphrase, Verdict), (self._steps, form))

    def read(self, line: str, interrupt: Interrupt = never, off_topic: bool = False) -> str:
        """Nothing if it is no request, or one that the robot has no action for.

        A line that looks off topic is held to more of its words.
        """
        form = steps.reading_of(self._actions, steps.most_steps(line))
        reading = self._model.ask(self._steps, line, form, interrupt)
        unknown = any(step.action == steps.UNKNOWN for step in reading.steps)
        if reading.kind != "request" or unknown or not reading.steps:
            return ""
        check_limits(reading, line, self._actions, self._profile)
        kept = steps.without_empty_puts(reading.steps)
        check_words(kept, line, self._names, every_noun=off_topic)
        return steps.sentence(kept)

    def is_paraphrase(self, line: str, sentence: str, interrupt: Interrupt) -> bool:
        return are_paraphrases(self._model, line, sentence, interrupt)
