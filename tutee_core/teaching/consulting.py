"""A language model's suggestions for a lesson. Each is checked here, and confirmed by the user."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence

from pydantic import BaseModel

from tutee_core.clock import Interrupt
from tutee_core.language import chunks, wordnet
from tutee_core.llm.answers import A
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.endpoint import ModelError
from tutee_core.llm.paraphrase import are_paraphrases
from tutee_core.llm.prompts import load_prompt
from tutee_core.routines import GAP, Routine
from tutee_core.teaching import telling
from tutee_core.teaching.index import Call

MOST_OFFERED, LONG_NAME = 15, 5
_log = logging.getLogger(__name__)


class _Steps(BaseModel):
    steps: list[str]


class _Choice(BaseModel):
    number: int


class _Things(BaseModel):
    things: list[str]


class _Name(BaseModel):
    name: str


class Consultant:
    """With no model, or one that fails, it has no suggestions."""

    def __init__(self, model: LanguageModel | None) -> None:
        self._model = model

    def segment(self, line: str, interrupt: Interrupt) -> str:
        """The line as plain steps, if they name no thing that it did not."""
        answer = self._ask("segment", line, _Steps, interrupt)
        steps = [chunks.tokens(step) for step in answer.steps] if answer else []
        named = {w for step in steps for a, b in chunks.noun_phrases(step) for w in step[a:b]}
        said = set(map(wordnet.singular, chunks.tokens(line)))
        faithful = all(wordnet.singular(word) in said for word in filter(chunks.is_content, named))
        return ", then ".join(map(chunks.joined, steps)) if faithful else ""

    def recognise(
        self, command: str, routines: Collection[Routine], interrupt: Interrupt
    ) -> Call | None:
        """Map the command to a task, ground its gaps, put that into words, and compare the two."""
        if not (self._model and routines):
            return None
        said = set(chunks.tokens(command))
        offered = sorted(routines, key=lambda one: (-len(said & _words(one)), one.heading))[
            :MOST_OFFERED
        ]
        menu = "\n".join(f"{n}. {telling.account(one)[:150]}" for n, one in enumerate(offered, 1))
        choice = self._ask("map", f"{menu}\nCommand: {command}", _Choice, interrupt)
        if not choice or not 0 < choice.number <= len(offered):
            return None
        routine, things = offered[choice.number - 1], list[str]()
        if routine.gaps:
            text = f"Task: {GAP.sub('___', routine.heading)}\nCommand: {command}"
            answer = self._ask("ground", text, _Things, interrupt)
            things = [chunks.joined(chunks.tokens(one)) for one in answer.things] if answer else []
        if len(things) != len(routine.gaps) or not all(
            one and f" {one} " in f" {command} " for one in things
        ):
            return None
        call = Call(routine, dict(zip(routine.gaps, things, strict=True)))
        try:
            return call if are_paraphrases(self._model, command, call.words, interrupt) else None
        except ModelError:
            return None

    def name(self, routine: Routine, interrupt: Interrupt) -> str:
        """A short heading for a task with a long one."""
        if len(routine.heading.split()) <= LONG_NAME or len(routine.gaps) > 1:
            return ""
        answer = self._ask("name", telling.account(routine), _Name, interrupt)
        said = [w for w in chunks.tokens(answer.name) if w not in chunks.GENERIC] if answer else []
        plain = (
            0 < len(said) <= 3
            and not any(map(chunks.is_gap, said))
            and chunks.starts_clause([*said, "it"])
        )
        return " ".join([*said, *(f"{{{gap}}}" for gap in routine.gaps)]) if plain else ""

    def constants(self, command: str, things: Sequence[str], interrupt: Interrupt) -> list[str]:
        """Of several things that a command names, those that will always be the same."""
        if len(things) < 2:
            return []
        answer = self._ask(
            "generalise", f"Task: {command}\nThings: {'; '.join(things)}", _Things, interrupt
        )
        varying = (
            {one.casefold().strip() for one in answer.things} & set(things) if answer else set()
        )
        return [one for one in things if varying and one not in varying]

    def _ask(self, prompt: str, text: str, answer: type[A], interrupt: Interrupt) -> A | None:
        try:
            return (
                self._model.ask(load_prompt(prompt), text, answer, interrupt)
                if self._model
                else None
            )
        except ModelError as error:
            _log.warning("No suggestion from the language model: %s.", error)
            return None


def _words(routine: Routine) -> set[str]:
    texts = (routine.heading, *(step.words for step in routine.steps()))
    return {word for text in texts for word in text.split() if chunks.is_content(word)}
