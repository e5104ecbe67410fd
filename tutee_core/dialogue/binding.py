"""Finds the things that a learned task's words stand for, which may take a question."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.requests import Requests
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import ellipsis, wording
from tutee_core.discourse.questions import Request
from tutee_core.discourse.setting import Grounded
from tutee_core.language import chunks
from tutee_core.language.intents import REFER, Bound, Frame, Phrase
from tutee_core.messages import Literal
from tutee_core.teaching import running
from tutee_core.teaching.reading import Reading
from tutee_core.teaching.running import Argument, Run, Scope, spoken

Then = Callable[[Request, Grounded], None]


class Binder:
    """The methods that take a run return whether it can go straight on.

    `resume` takes a run further once the user has answered.
    """

    def __init__(
        self,
        senses: Senses,
        requests: Requests,
        naming: Naming,
        reading: Reading,
        resume: Callable[[Run], None],
    ) -> None:
        self._senses, self._requests, self._naming = senses, requests, naming
        self._reading, self._resume = reading, resume
        self.subject = Argument((), "")
        """The first argument of the task that ended last."""

    def argument(self, words: str, scope: Scope) -> Argument:
        """A pronoun is settled at once, since the task's own steps will change the subject."""
        if chunks.is_gap(words) and words[1:-1] in scope:
            return scope[words[1:-1]]
        named = Frame("", self._reading.phrases(words))
        phrases = ellipsis.reworded([named], partial(self.bound, scope=scope))[0].themes
        pronoun = [one.determiner for one in phrases] in (["it"], ["them"])
        if pronoun and (
            things := self._senses.references(self._senses.look()).candidates(phrases[0])
        ):
            ids, last = tuple(thing.id for thing in things), self.subject
            name = f"the {last.bare}" if last.ids == ids else wording.the(things)
            return Argument(self._reading.phrases(name) or phrases, name, ids)
        return Argument(phrases, spoken(words, scope))

    def bound(self, phrase: Phrase, scope: Scope, run: Run | None = None) -> Phrase:
        if chunks.is_gap(phrase.noun):
            return running.bound(phrase, scope)
        phrase = self._naming.unaliased(running.bound(phrase, scope))
        return (
            running.settle(phrase, run.chosen[phrase]) if run and phrase in run.chosen else phrase
        )

    def settle(
        self, run: Run, arguments: list[Argument], then: Callable[[], None] = lambda: None
    ) -> bool:
        if not (unsettled := [one for one in arguments if not one.ids]):
            then()
            return True

        def found(_: Request, grounded: Grounded) -> None:
            for one in unsettled:
                one.ids = _ids(one.phrases, grounded)
            then()

        frame = Frame(
            REFER, tuple(dict.fromkeys(phrase for one in unsettled for phrase in one.phrases))
        )
        return self.request(run, Request(run.line, (frame,)), found)

    def refer(
        self, run: Run, phrases: Sequence[Phrase], then: Callable[[tuple[str, ...]], None]
    ) -> bool:
        request = Request(run.line, (Frame(REFER, tuple(phrases)),))
        return self.request(run, request, lambda _, grounded: then(_ids(phrases, grounded)))

    def request(self, run: Run, request: Request, then: Then) -> bool:
        scope, ended = run.stack[-1].scope, list[bool]()

        def go_on(asked: Request, grounded: Grounded, actions: Sequence[Literal]) -> None:
            run.actions += len(actions)
            for phrase, ids in grounded.meant.items():
                if (
                    isinstance(phrase, Bound)
                    and phrase.gap in scope
                    and asked.frames[0].verb != REFER
                ):
                    scope[phrase.gap].ids = scope[phrase.gap].ids or ids
                elif ids in asked.chosen.values():
                    run.chosen[phrase] = ids
            then(asked, grounded)
            ended.append(True)
            self._resume(run)

        self._requests.carry_out(replace(request, alone=True, then=go_on))
        return bool(ended)


def _ids(phrases: Sequence[Phrase], grounded: Grounded) -> tuple[str, ...]:
    """The user may have agreed to other words for them."""
    found = [one for phrase in phrases for one in grounded.meant.get(phrase, ())]
    return tuple(dict.fromkeys(found or (one for ids in grounded.meant.values() for one in ids)))
