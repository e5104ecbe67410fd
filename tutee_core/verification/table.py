"""Propositions as what the arm's camera sees, and actions as goals for its planner."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Protocol

from tutee_core import tasks
from tutee_core.clock import Interrupt, never
from tutee_core.discourse.references import References, asked_words, is_table
from tutee_core.discourse.setting import Focus
from tutee_core.errors import InputError, check, failure, suggest
from tutee_core.knowledge.certainty import Doubt
from tutee_core.language.intents import IntentKind, Phrase
from tutee_core.language.parser import Parser
from tutee_core.messages import TABLE, Belief, Code, Literal, PerformResult, Report, Words
from tutee_core.robots.profile import Profile
from tutee_core.rules import ltl
from tutee_core.tasks import PerformGoal
from tutee_core.teaching import conditions, doubts
from tutee_core.teaching.conditions import Condition
from tutee_core.verification import logic
from tutee_core.verification.case import Deed
from tutee_core.verification.grounding import Unsure
from tutee_core.vocabulary import load_vocabulary


class Arm(Protocol):
    def observe(self, words: Words, interrupt: Interrupt) -> Belief: ...

    def perform(self, goal: PerformGoal, report: Report) -> PerformResult: ...


class Table:
    """ "It" is the thing that was chosen last. The one that has waited longest is chosen next."""

    arm: Arm

    def __init__(
        self,
        profile: Profile,
        sees: Mapping[str, str],
        does: Mapping[str, Deed],
        threshold: float = 0.0,
    ) -> None:
        self._profile, self._threshold = profile, threshold
        self._parser = Parser(load_vocabulary(), profile.actions)
        self._sees = {name: self._condition(words) for name, words in sees.items()}
        self._choices = {
            name: self._condition(one.choose) for name, one in does.items() if one.choose
        }
        self._named: dict[str, Phrase] = {}
        self._goals = {name: self._goal(one.goal) for name, one in does.items() if one.goal}
        self.shown, self._belief = sees.keys(), Belief()
        self._told, self._chosen = dict[Doubt, bool](), list[str]()
        self._began = time.time_ns()  # As an utterance's id, so that any later "stop" ends the run.

    def look(self) -> None:
        phrases = [
            p
            for one in (*self._sees.values(), *self._choices.values())
            for p in conditions.phrases(one)
        ]
        asked = [
            asked_words(inner) for one in (*phrases, *self._named.values()) for inner in one.walk()
        ]
        nouns, adjectives = (
            tuple(sorted({w for one in asked for w in one[role]})) for role in (0, 1)
        )
        if self._profile.camera.views:  # Any task starts with a scan.
            self._perform(tasks.sequence())
        self._belief = self.arm.observe(Words(nouns, adjectives), never)

    def sees(self, name: str) -> bool | Unsure:
        return self._decide(self._sees[name], self._chosen[-1:])

    def do(self, action: str) -> bool | Unsure:
        if action in self._choices or action in self._goals:
            self.look()
        if condition := self._choices.get(action):
            turns = {thing: turn for turn, thing in enumerate(self._chosen)}
            for thing in sorted(self._belief.things, key=lambda thing: turns.get(thing.id, -1)):
                if isinstance(fits := self._decide(condition, [thing.id]), Unsure):
                    return fits
                if fits:
                    self._chosen = [*(one for one in self._chosen if one != thing.id), thing.id]
                    break
            else:
                raise failure(Code.NOT_FOUND, f"I see nothing to choose for {action}")
        if goal := self._goals.get(action):
            literals = (
                Literal(one.name, tuple(map(self._thing, one.args)), one.negated) for one in goal
            )
            return bool(self._perform(tasks.goal(*literals)).steps)
        return False

    def _perform(self, task: tasks.Task) -> PerformResult:
        result = self.arm.perform(PerformGoal(self._began, task), lambda _: None)
        check(result.outcome)
        return result

    def _decide(self, condition: Condition, it: list[str]) -> bool | Unsure:
        references: Callable[[Belief], References] = partial(References, focus=Focus(tuple(it)))
        verdict = doubts.decide(condition, references, self._belief, self._threshold, self._told)
        if isinstance(verdict, bool):
            return verdict
        question = doubts.question(verdict, condition, self._belief)
        return Unsure(question, partial(self._told.__setitem__, verdict))

    def _thing(self, words: str) -> str:
        if not (phrase := self._named.get(words)):
            return words
        references = References(self._belief, Focus(tuple(self._chosen[-1:])))
        if is_table(phrase):
            return TABLE
        if len(found := references.candidates(phrase)) != 1:
            raise failure(
                Code.NOT_FOUND, f'I see {len(found) or "no"} things that "{words}" could be'
            )
        return found[0].id

    def _phrases(self, words: str) -> tuple[Phrase, ...]:
        meaning = self._parser.meaning(f"i mean {words}")
        return meaning.frames[0].themes if meaning.kind == IntentKind.FRAGMENT else ()

    def _condition(self, words: str) -> Condition:
        if not (condition := conditions.read(words, self._phrases)):
            raise InputError(f'I cannot tell how to check "{words:.60}"')
        return condition

    def _goal(self, text: str) -> tuple[Literal, ...]:
        domain, literals = self._profile.domain, []
        constants = {
            one for members in domain.sorts.values() for one in members if one not in domain.sorts
        }
        for part in logic.conjuncts(ltl.parse(text)):
            one = part.parts[0] if part.op == "!" else part
            if one.op != ltl.ATOM or one.name not in domain.fluents:
                raise InputError(f"'{part}' is no goal; {suggest(one.name, domain.fluents)}")
            if len(one.args) != len(sorts := domain.fluents[one.name]):
                raise InputError(f"'{one.name}' needs exactly: {', '.join(sorts)}")
            for words in (words for words in one.args if words not in constants):
                if len(phrases := self._phrases(words)) != 1:
                    raise InputError(f'I cannot tell what "{words}" is')
                self._named[words] = phrases[0]
            literals.append(Literal(one.name, one.args, part.op == "!"))
        return tuple(literals)
