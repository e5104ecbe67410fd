"""Decides a learned task's conditions by looking, and waits for those that do not yet hold."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.dialogue.binding import Binder
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse.questions import (
    NO_REQUEST,
    ConfirmationError,
    NotFoundError,
    not_understood,
)
from tutee_core.discourse.replies import reply
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.knowledge.names import turned_around
from tutee_core.language.intents import Bound, Phrase
from tutee_core.messages import Code
from tutee_core.routines import gaps
from tutee_core.settings import DialogueSettings
from tutee_core.teaching import conditions, doubts
from tutee_core.teaching.reading import Reading
from tutee_core.teaching.running import Activation, Run, spoken

_PAUSE = 0.2


class Awaiting:
    """`resume` takes a run further once the user has answered."""

    def __init__(
        self,
        senses: Senses,
        performer: Performer,
        reading: Reading,
        binder: Binder,
        settings: DialogueSettings,
        resume: Callable[[Run], None],
    ) -> None:
        self._senses, self._setting, self._performer = senses, senses.setting, performer
        self._reading, self._binder, self._resume = reading, binder, resume
        self._patience, self._threshold = settings.wait_timeout, settings.threshold
        self._waited = 0.0

    def begin(self) -> None:
        self._waited = 0.0

    def pause(self, top: Activation) -> None:
        if self._waited > self._patience:
            raise failure(
                Code.TIMEOUT, f"what I was waiting for did not happen in {self._patience:g} s"
            )
        if not self._waited:
            awaited = top.controller.states[top.state.then].literals[0].args[0]
            self._performer.say(
                reply("waiting", condition=turned_around(spoken(awaited, top.scope)))
            )
        time.sleep(_PAUSE)
        self._waited += _PAUSE
        top.tested.clear()

    def test(self, run: Run, top: Activation, words: str) -> bool:
        """Returns whether the run can go straight on."""
        if seconds := conditions.duration(words):
            return self._let_pass(run, top, seconds)
        if not (condition := conditions.read(words, self._reading.phrases)):
            raise RequestError(
                not_understood(f'I cannot tell how to check "{spoken(words, top.scope)}"')
            )
        if unsettled := [top.scope[gap] for gap in gaps(words) if not top.scope[gap].ids]:
            return self._binder.settle(run, unsettled)
        condition = conditions.reworded(
            condition, partial(self._binder.bound, scope=top.scope, run=run)
        )
        phrases = list(conditions.phrases(condition))
        if not self._setting.sees_all and top.sought.get(top.at) != run.actions:
            top.sought[top.at] = run.actions
            self._seek(run, condition)
        if top.tested.get(top.at) == run.actions:
            reason = f'doing it again brings me no nearer to "{spoken(words, top.scope)}"'
            raise failure(Code.GAVE_UP, reason)
        holds = self._decide(run, condition, phrases)
        top.tested[top.at] = run.actions
        if not run.actions or len(run.stack) == 1:
            run.remark = "it is not so that " * (not holds) + turned_around(
                spoken(words, top.scope)
            )
        top.advance(holds)
        self._waited *= not holds
        return True

    def _decide(self, run: Run, condition: conditions.Condition, phrases: list[Phrase]) -> bool:
        """When it is unsure, it looks again, and then asks. Either answer lets the run go on."""
        for _ in range(doubts.LOOKS):
            belief, references = self._senses.look_around(phrases), self._senses.references
            found = doubts.decide(condition, references, belief, self._threshold, run.told)
            if isinstance(found, bool):
                return found
            doubt = found

        def answered(yes: bool) -> None:
            run.told[doubt] = yes
            self._resume(run)

        asks = reply("detail", question=doubts.question(doubt, condition, belief))
        raise ConfirmationError(asks, NO_REQUEST, partial(answered, True), partial(answered, False))

    def _let_pass(self, run: Run, top: Activation, seconds: float) -> bool:
        if seconds > self._patience:
            raise refusal(Code.INVALID, f"I wait for at most {self._patience:g} s")
        if over := self._waited > seconds - _PAUSE / 2:
            self._waited, run.actions = 0.0, run.actions + 1
            run.results[()] = "I have waited"
        top.advance(over)
        return True

    def _seek(self, run: Run, condition: conditions.Condition) -> None:
        """In a house, what a condition is about may be out of sight."""
        for count in (one for counts in condition for one in counts):
            for word in count.quality.adjectives if count.quality else ():
                if word not in self._setting.domain.qualities and not self._reading.is_colour(word):
                    raise refusal(
                        Code.IMPOSSIBLE, f"I have no way to tell whether something is {word}"
                    )
            subject = count.subject
            if (
                count.test != "held"
                and not isinstance(subject, Bound)
                and (subject.noun or subject.anchor)
            ):
                every = subject.anchor or subject.determiner == "all" or count.least > 1
                with suppress(NotFoundError):
                    self._binder.refer(
                        run,
                        [replace(subject, determiner="all" if every else "any")],
                        lambda _: None,
                    )
