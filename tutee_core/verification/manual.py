"""The paper's Text2Model: a model from the actions that a manual speaks of."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from tutee_core.errors import InputError
from tutee_core.language import chunks
from tutee_core.routines import Step
from tutee_core.rules.ltl import TRUE, Formula
from tutee_core.tasks import Kind
from tutee_core.verification import names
from tutee_core.verification.grammar import BAN, unnumbered
from tutee_core.verification.logic import IDLE, all_of, any_of, negation
from tutee_core.verification.model import Action
from tutee_core.verification.steps import Meanings

ALIKE = 0.4
"""The least cosine between the embeddings of two phrases that are taken for one action."""
Align = Callable[[str, Sequence[str]], tuple[str, str]]
"""For a phrase and some actions: the one with the same effect, if any, and how that is known."""
_OPPOSITES = (
    "open close|open shut|on off|up down|lock unlock|start stop|enter leave|add remove"
    "|restore delete|fill empty|push pull|raise lower"
)


def by_likeness(phrase: str, actions: Sequence[str]) -> tuple[str, str]:
    """In place of a language model. Opposites have similar embeddings, so they are ruled out."""
    from tutee_core.language.embeddings import SentenceEncoder

    pairs = [set(pair.split()) for pair in _OPPOSITES.split("|")]
    said = set(names.stems(phrase))
    actions = [
        name
        for name in actions
        if not any(said & pair and (pair - said) & set(names.stems(name)) for pair in pairs)
    ]
    if not actions:
        return "", ""
    own, *others = SentenceEncoder().encode([phrase, *(one.replace("_", " ") for one in actions)])
    score, name = max((float(own @ other), one) for other, one in zip(others, actions, strict=True))
    return (name, f"a guess, from a likeness of {score:.2f}") if score >= ALIKE else ("", "")


class Manual:
    """`used` are the controller's actions. `same` gives the action of a phrase, and is added to."""

    def __init__(
        self, meanings: Meanings, used: Sequence[str], same: Mapping[str, str], align: Align
    ) -> None:
        self._meanings, self._used, self._align, self._notes = meanings, used, align, meanings.notes
        self.same, self._found = dict(same), dict[str, str]()

    def actions(self, text: str) -> dict[str, Action]:
        """Those of the manual and the controller, with the conditions that the manual sets."""
        sentences = [one for one in map(self._read, _sentences(text)) if one]
        phrases = dict.fromkeys(phrase for one in sentences for phrase in _phrases(one))
        # Those that are sure come first, which leaves fewer to guess among.
        self._found = {phrase: self._named(phrase) for phrase in phrases}
        for phrase in [phrase for phrase, name in self._found.items() if not name]:
            self._found[phrase] = self._aligned(phrase)
        allowed, banned = dict[str, list[Formula]](), dict[str, list[Formula]]()
        for steps in sentences:
            for step, condition in self._mentions(steps, TRUE):
                if name := self._found.get(step.words):
                    (banned if step.name == BAN else allowed).setdefault(name, []).append(condition)
        for name in (one for one in self._used if one not in (*allowed, *banned)):
            self._notes.append(
                f"The manual does not speak of {name}, so its definition is trusted."
            )
        actions = {}
        for name in dict.fromkeys((*self._used, *allowed, *banned)):
            action = self._meanings.actions[name]
            # A mention with no condition takes nothing away from another's.
            stated = [one for one in allowed.get(name, ()) if one != TRUE] or [TRUE]
            needs = action.needs, any_of(stated), *map(negation, banned.get(name, ()))
            actions[name] = replace(action, needs=all_of(needs))
        return actions

    def _read(self, sentence: str) -> list[Step]:
        try:
            steps = self._meanings.grammar.read(sentence, 0)
        except InputError as error:
            self._notes.append(f'The manual\'s "{sentence:.60}" is left out: {error}.')
            return []
        if all(self._is_command(phrase) for phrase in _phrases(steps)):
            return steps
        self._notes.append(f'The manual\'s "{sentence:.60}" is left out: it is no instruction.')
        return []

    def _is_command(self, phrase: str) -> bool:
        said = phrase.split()
        return said[0] not in chunks.DETERMINERS and bool(
            self._named(phrase)
            or chunks.starts_clause(said)
            or (chunks.starts_clause([said[0], "it"]) and len(said) < 3)
        )

    def _named(self, phrase: str) -> str:
        given = (
            name
            for words, name in self.same.items()
            if names.stems(words.lower()) == names.stems(phrase)
        )
        return next(given, "") or self._meanings.known(phrase)

    def _aligned(self, phrase: str) -> str:
        taken = set(self._found.values())
        name, how = self._align(phrase, [one for one in self._used if one not in taken])
        if name:
            self.same[phrase] = name
            self._notes.append(f'The manual\'s "{phrase}" is taken for {name} ({how}).')
        elif not (name := self._meanings.defined(phrase)):
            self._notes.append(f'The manual\'s "{phrase}" is left out: nothing says what it does.')
        return name

    def _mentions(self, steps: Sequence[Step], when: Formula) -> Iterator[tuple[Step, Formula]]:
        """Each action, with the condition under which it is called for, or ruled out."""
        for step in steps:
            if step.kind == Kind.ACTION:
                yield step, when
            elif step.steps:
                asked = (
                    self._meanings.condition(step.words, step.kind != Kind.IF)
                    if step.words
                    else TRUE
                )
                banned = [one.name for one in step.steps] == [BAN]
                if step.kind == Kind.UNTIL:  # "Stir until it is thick" does not forbid more.
                    asked = negation(asked) if banned else TRUE
                yield from self._mentions(step.steps, all_of((when, asked)))
                yield from self._mentions(step.otherwise, all_of((when, negation(asked))))
            when = TRUE  # The first action may have ended it.


def _sentences(text: str) -> Iterator[str]:
    """A line that begins in lower case goes on from the one before, and so does "otherwise"."""
    for line in re.split(r"\n(?![ \t]*[a-z])", text):
        for one in re.split(r"(?<=[.!?])\s+(?![Oo]therwise|[Ee]lse)", unnumbered(line)[1]):
            if re.search("[a-zA-Z]", one):
                yield " ".join(one.split())


def _phrases(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        if step.kind == Kind.ACTION and names.exact(step.words) != IDLE:
            yield step.words
        yield from _phrases((*step.steps, *step.otherwise))
