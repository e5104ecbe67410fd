"""Replies that move nothing: to questions, statements and small talk, and hints after setbacks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.dialogue.initiative import Initiative
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import wording
from tutee_core.discourse.questions import not_understood
from tutee_core.discourse.replies import Reply, reply
from tutee_core.errors import RequestError
from tutee_core.knowledge.experience import Experience
from tutee_core.knowledge.names import be, turned_around
from tutee_core.language import prose, verbal
from tutee_core.language.intents import Frame, Phrase
from tutee_core.memory.protocol import Memory
from tutee_core.messages import OWN_IDEA, Belief, Episode, Status
from tutee_core.mobile.setting import Roaming

_AS_QUESTION = {"find": "where", "look": "see", "inspect": "see", "scan": "see"}


class Answers:
    def __init__(
        self, senses: Senses, naming: Naming, memory: Memory, initiative: Initiative
    ) -> None:
        self._senses, self._naming, self._memory = senses, naming, memory
        self._experience = Experience(memory)
        self._setting, self._initiative = senses.setting, initiative

    def to_question(self, question: Frame) -> list[Reply]:
        if question.verb == "help":
            example = self._setting.example(self._senses.belief)
            return [reply("help", abilities=self._setting.abilities, example=example)]
        if question.verb == "history":
            return [reply("answer", answer=about_the_past(self._memory.recall(2)))]
        belief = self._senses.look_around(question.phrases())
        if question.verb == "suggest":
            idea = self._initiative.idea(None, (), belief)
            return [reply("expectation", idea=idea.own.plan) if idea else self._suggestion(belief)]
        question = replace(question, verb=_AS_QUESTION.get(question.verb, question.verb))
        references = self._senses.references(belief)
        text, things = self._setting.answer(question, belief, self._senses.focus)
        if things and (question.themes or len(things) == 1):
            self._senses.focus = replace(self._senses.focus, things=tuple(t.id for t in things))
        sought = (
            theme
            for theme in question.themes
            if theme.noun and not (things or references.named(theme))
        )
        known = (self._senses.map.whereabouts(one.noun, one.adjectives) for one in sought)
        return [reply("answer", answer=text), *(reply("whereabouts", answer=k) for k in known if k)]

    def to_statement(self, statement: Frame) -> list[Reply]:
        if isinstance(setting := self._setting, Roaming) and (
            noted := setting.name(statement, self._senses.look(), self._senses.guard_renaming)
        ):
            self._senses.look()
            return [reply("noted", fact=noted)]
        if statement.verb == "alias":
            return [self._learn_name(statement.setting, statement.themes[0])]
        named = [theme for theme in statement.themes if theme.noun]
        if statement.verb != "at" or not named:
            raise RequestError(not_understood("I only keep note of names, and of where things are"))
        place = verbal.destination(statement)
        for theme in named:
            self._senses.map.tell(theme.text, place)
        verb = "are" if len(named) > 1 or named[0].determiner == "all" else be(named[0].noun)
        told = f"{prose.listing([theme.text for theme in named])} {verb} {place}"
        return [reply("noted", fact=turned_around(told))]

    def hint(self, setbacks: int) -> list[Reply]:
        """After so many requests in a row have come to nothing."""
        if setbacks < 2:
            return []
        return [self._suggestion(self._senses.belief) if setbacks % 2 == 0 else reply("see_help")]

    def _suggestion(self, belief: Belief) -> Reply:
        line = self._experience.suggest(belief) if self._setting.sees_all else ""
        return (
            reply("suggestion", line=line)
            if line
            else reply("step_by_step", example=self._setting.example(belief))
        )

    def _learn_name(self, alias: str, phrase: Phrase) -> Reply:
        belief = self._senses.look_around([phrase])
        names = {t.name for t in self._senses.references(belief).candidates(phrase)}
        whole_kind = phrase.noun and phrase.determiner in ("all", "any")
        meaning = (
            names.pop()
            if len(names) == 1 and not whole_kind
            else wording.name(phrase) * bool(phrase.noun)
        )
        if not meaning:
            raise RequestError(not_understood(f'I cannot tell what "{phrase.text}" is'))
        self._naming.teach(alias, meaning)
        return reply("noted", fact=f'"{alias}" means the {meaning}')


def about_the_past(episodes: Sequence[Episode]) -> str:
    if not (last := next((one for one in episodes if one.source != OWN_IDEA), None)):
        return "I have not been asked to do anything yet."
    ending = (
        "I did it"
        if last.outcome.status == Status.DONE
        else f"I did not finish: {last.outcome.reason}"
    )
    return f'I was last told "{last.text}", and {ending}.'
