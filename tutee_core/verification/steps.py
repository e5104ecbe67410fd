"""Turns numbered steps into a task, which the one compiler makes an automaton of.

An action is guarded by its precondition, and the controller does nothing until that holds.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count

from tutee_core import tasks
from tutee_core.errors import InputError, suggest
from tutee_core.messages import Literal, fact
from tutee_core.routines import Step
from tutee_core.rules import ltl
from tutee_core.rules.ltl import ATOM, FALSE, TRUE, Formula
from tutee_core.tasks import Condition, Kind, Task
from tutee_core.verification import logic, names
from tutee_core.verification.grammar import BAN, END, NOT, Grammar
from tutee_core.verification.logic import IDLE, all_of, any_of, negation
from tutee_core.verification.model import Action

Define = Callable[[str], tuple[str, Action] | None]
"""For a verb phrase that names no known action: a new one, if somebody can say what it does."""
_IDLE = tasks.action(fact(IDLE))
_NEGATION = re.compile(r"\b(no longer|no more|not|no|never)\b ?")
_STAYING = re.compile(r"(stay|remain|stand still|keep still|wait)\b")


class Meanings:
    """What phrases stand for. It grows as they bring in new actions and propositions."""

    def __init__(
        self,
        actions: Mapping[str, Action],
        propositions: Iterable[str] = (),
        defined: Mapping[str, Formula] | None = None,
        define: Define = lambda _: None,
    ) -> None:
        self.actions, self._define = dict(actions), define
        self._defined = dict(defined or {})
        own = (name for action in actions.values() for name in action.propositions)
        self.propositions = dict.fromkeys((*propositions, *own))
        self.notes: list[str] = []
        self.grammar = Grammar(self._is_action)
        self._settled: dict[str, str] = {}

    def known(self, words: str) -> str:
        return self._settled.get(words) or names.action_for(words, self.actions)

    def defined(self, words: str) -> str:
        """Empty if nobody can say what the action does."""
        if not (new := self._define(words)):
            return ""
        self._settled[words], self.actions[new[0]] = new[0], new[1]
        self.propositions |= dict.fromkeys(new[1].propositions)
        return new[0]

    def action(self, words: str) -> str:
        if names.exact(words) == IDLE:
            return IDLE
        if name := self.known(words) or (IDLE if _STAYING.match(words) else self.defined(words)):
            return name
        hint = suggest(logic.slug(words), list(self.actions)[:12])
        raise InputError(f'nothing says what "{words}" needs and does; {hint}')

    def condition(self, words: str, awaited: bool = False) -> Formula:
        """What is `awaited` may be an event, and then stands for its effect."""
        if words.startswith(NOT):
            return negation(self.condition(words.removeprefix(NOT), awaited))
        if found := re.fullmatch(r"(.*)\bneither (.+) nor (.+)", words):
            parts = (self.condition(found[1] + one, awaited) for one in found.groups()[1:])
            return negation(any_of(parts))
        words = re.sub(r"^(either|both) ", "", words)
        commas = "" if re.search(r" (and|but) ", words) else "| , "
        for joint, join in (
            (f" (?:, )?or {commas * (' or ' in words)}", any_of),
            (" (?:, )?(?:and|but) | , ", all_of),
        ):
            if len(phrases := re.split(joint, words)) > 1:
                return join(self.condition(one, awaited) for one in phrases)
        if not (known := self._proposition(words)) and _NEGATION.search(words):
            return negation(self.condition(_NEGATION.sub("", words, 1).strip()))
        if known:
            return known
        if name := self.known(words) or (self.defined(words) if awaited else ""):
            if (effect := self.actions[name].effect) == TRUE:
                raise InputError(
                    f'"{words}" changes nothing, so there is no telling when it is done'
                )
            return effect
        if not (name := names.exact(words) or " ".join(names.stems(words))):
            raise InputError(f'"{words}" is no condition')
        self.propositions[name := logic.slug(name)] = None
        self.notes.append(f'"{words}" is a new proposition, {name}, which no action changes.')
        return ltl.atom(name)

    def _proposition(self, words: str) -> Formula | None:
        name = names.proposition_for(words, [*self.propositions, *self._defined])
        if name and not set(names.stems(name)) <= set(names.stems(words)):
            self.notes.append(f'"{words}" is read as {name}.')
        return self._defined.get(name, ltl.atom(name)) if name else None

    def _is_action(self, words: str) -> bool:
        try:
            return bool(self.known(words))
        except InputError:  # It is several.
            return True


class Builder:
    """`waits` is whether an "if" with no "else" waits for its condition, or is passed over."""

    def __init__(self, meanings: Meanings, steps: int, waits: bool = True) -> None:
        self._meanings, self._steps, self._waits = meanings, steps, waits
        self._labels, self._number = (f"_{number}" for number in count()), 0

    def step(self, parts: Sequence[Step], number: int) -> Task:
        self._number = number
        return tasks.sequence(self._sequence(parts, False), label=str(number))

    @staticmethod
    def task(steps: Iterable[Task]) -> Task:
        return tasks.sequence(*steps, tasks.sequence(label=END))

    def _sequence(self, parts: Sequence[Step], acted: bool) -> Task:
        """`acted` is whether a tick has passed since the step began."""
        built, rest = [], list(parts)
        while rest:
            chain = [first := rest.pop(0)]
            while rest and chain[-1].kind == rest[0].kind == Kind.IF and not chain[-1].otherwise:
                chain.append(rest.pop(0))
            built.append(
                self._branches(chain, acted) if first.kind == Kind.IF else self._one(first, acted)
            )
            acted |= first.kind in (Kind.ACTION, Kind.CALL)
        return tasks.sequence(*built)

    def _one(self, step: Step, acted: bool) -> Task:
        match step.kind:
            case Kind.ACTION:
                act = tasks.action(fact(self._name(step)))
                return tasks.sequence(self._until(self._needs([step])), act)
            case Kind.CALL:
                return self._first_of(
                    [(self._needs([one]), self._one(one, acted)) for one in step.steps]
                )
            case Kind.GO_TO:
                return self._jump(step.name, acted)
            case Kind.WAIT:
                ready = all_of(
                    (self._meanings.condition(step.words, True), self._needs(step.steps))
                )
                return tasks.sequence(self._until(ready), self._sequence(step.steps, acted))
            case Kind.UNTIL:
                body = self._sequence(step.steps, acted)
                takes_time = any(
                    one.kind in (Kind.ACTION, Kind.CALL, Kind.GO_TO) for one in step.steps
                )
                body = body if takes_time else tasks.sequence(body, _IDLE)
                body = self._if(self._needs(step.steps), body, _IDLE)
                return self._until(self._meanings.condition(step.words, True), body)
        return tasks.sequence()

    def _jump(self, label: str, acted: bool) -> Task:
        if label != END and not 1 <= int(label) <= self._steps:
            raise InputError(f"there is no step {label}")
        instant = acted or label == END or int(label) > self._number
        return tasks.sequence(*[_IDLE] * (not instant), tasks.go_to(label))

    def _branches(self, chain: Sequence[Step], acted: bool) -> Task:
        conditions = [self._meanings.condition(one.words) for one in chain]
        ways = [(when, one.steps) for when, one in zip(conditions, chain, strict=True)]
        deeds = (one for _, steps in ways for one in steps if one.name != BAN)
        waits = self._waits and any(one.kind not in (Kind.GO_TO, Kind.SEQUENCE) for one in deeds)
        if chain[-1].otherwise or not waits:
            ways.append((negation(any_of(conditions)), chain[-1].otherwise))
        return self._first_of(
            [
                (all_of((when, self._needs(steps))), self._sequence(steps, acted))
                for when, steps in ways
            ]
        )

    def _first_of(self, ways: Sequence[tuple[Formula, Task]]) -> Task:
        """It waits until one of the conditions holds."""
        start, done = next(self._labels), next(self._labels)
        tries = (self._if(when, tasks.sequence(then, tasks.go_to(done))) for when, then in ways)
        again = tasks.sequence(*tries, _IDLE, tasks.go_to(start), label=start)
        return tasks.sequence(again, tasks.sequence(label=done))

    def _name(self, step: Step) -> str:
        return IDLE if step.name == BAN else self._meanings.action(step.words)

    def _needs(self, steps: Sequence[Step]) -> Formula:
        """For the first of them to be done in this very tick."""
        if steps and steps[0].kind == Kind.CALL:
            return any_of(self._needs([one]) for one in steps[0].steps)
        if not steps or steps[0].kind != Kind.ACTION or (name := self._name(steps[0])) == IDLE:
            return TRUE
        return self._meanings.actions[name].needs

    def _until(self, condition: Formula, body: Task | None = None) -> Task:
        if condition == TRUE:
            return tasks.sequence()
        if literals := _literals(condition):
            return tasks.until(literals, body) if body else tasks.wait(*literals)
        start = next(self._labels)
        again = tasks.sequence(body or _IDLE, tasks.go_to(start))
        return tasks.sequence(self._if(negation(condition), again), label=start)

    def _if(self, condition: Formula, then: Task, *otherwise: Task) -> Task:
        """A task's condition is a conjunction, so any other takes several tests."""
        other = otherwise[0] if otherwise else tasks.sequence()
        if condition in (TRUE, FALSE):
            return then if condition == TRUE else other
        if literals := _literals(condition):
            return tasks.when(literals, then, *otherwise)
        if condition.op == "!":
            return self._if(condition.parts[0], other, then)
        decided, done = next(self._labels), next(self._labels)
        early, late = (then, other) if condition.op == "|" else (other, then)
        tests = condition.parts if condition.op == "|" else map(negation, condition.parts)
        return tasks.sequence(
            *(self._if(one, tasks.go_to(decided)) for one in tests),
            late,
            tasks.go_to(done),
            tasks.sequence(early, label=decided),
            tasks.sequence(label=done),
        )


def _literals(condition: Formula) -> Condition:
    """Empty if it is no conjunction of literals."""
    parts = [
        (one.parts[0], True) if one.op == "!" else (one, False)
        for one in logic.conjuncts(condition)
    ]
    plain = all(one.op == ATOM for one, _ in parts)
    return tuple(Literal(one.name, (), negated) for one, negated in parts) if plain else ()
