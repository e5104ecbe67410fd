"""Carries out one command: finds its objects, checks it, has it done, and tells how it went."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from tutee_core.dialogue import ellipsis, wording
from tutee_core.dialogue.grounding import Grounded, ground
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.questions import (
    ChoiceError,
    ConfirmationError,
    NotFoundError,
    QuestionError,
    Request,
    SetbackError,
)
from tutee_core.dialogue.references import References
from tutee_core.dialogue.replies import Voice, reply, setback
from tutee_core.dialogue.senses import Senses
from tutee_core.dialogue.states import ActionState, action_state
from tutee_core.dialogue.subgoals import Subgoals
from tutee_core.errors import RequestError, failure
from tutee_core.language.intents import Frame, Phrase
from tutee_core.language.tokens import words
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    Belief,
    Code,
    Episode,
    Event,
    Literal,
    Note,
    NoteKind,
    Report,
    Status,
    fact,
)
from tutee_core.robots.profile import Profile

Plan = tuple[Grounded, list[Literal]]


class Requests:
    """Its methods raise a `QuestionError` to ask something, and a `RequestError` to give up."""

    def __init__(
        self,
        profile: Profile,
        senses: Senses,
        naming: Naming,
        memory: Memory,
        voice: Voice,
        emit: Report,
        long_plan: int,
    ) -> None:
        self._actions, self._subgoals = profile.actions, Subgoals(profile.domain)
        self._senses, self._naming, self._memory = senses, naming, memory
        self._voice, self._emit, self._long_plan = voice, emit, long_plan
        self.last: tuple[Frame, ...] = ()
        """The frames of the last request that was taken on."""
        self.unfinished: Callable[[], None] | None = None
        """What "continue" does."""

    def read_back(self, request: Request, sentence: str, remember: bool) -> None:
        """Check a guess against the world, and ask whether it is what was meant."""
        try:
            self._plan(request, self.look_for(request))
        except QuestionError:
            pass
        except RequestError as error:
            if error.outcome.code in (Code.NOT_FOUND, Code.IMPOSSIBLE):
                reason = f'I took that to mean "{sentence}", but {error.outcome.reason}'
                error.outcome = replace(error.outcome, reason=reason)
            raise

        def go_ahead() -> None:
            if remember:
                line = " ".join(words(request.text))
                self._record(
                    self._memory.write_notes,
                    [Note(NoteKind.PARAPHRASE, line, sentence, time.time_ns())],
                )
            self.carry_out(request)

        raise ConfirmationError(reply("read_back", sentence=sentence), request, go_ahead)

    def carry_out(self, request: Request, belief: Belief | None = None) -> None:
        """`belief` is a look that has just been taken for this request."""
        self.unfinished = partial(self.carry_out, request)
        belief, first_look = belief or self.look_for(request), True
        self._offer_other_words(request, belief)
        while True:
            try:
                grounded, steps = self._plan(request, belief)
                break
            except NotFoundError as error:
                if action_state(0, first_look=first_look) == ActionState.TARGET_NOT_FOUND:
                    raise self._missing(error) from None
                belief, first_look = self.look_for(request), False
        if len(steps) > self._long_plan and not request.approved:
            go_ahead = partial(self.carry_out, replace(request, approved=True))
            raise ConfirmationError(reply("long_plan", steps=len(steps)), request, go_ahead)
        self.last = request.frames
        self._perform(request.text, grounded, belief)

    def look_for(self, request: Request, *more: Frame) -> Belief:
        return self._senses.look_around(_phrases(request, *more))

    def _plan(self, request: Request, belief: Belief) -> Plan:
        references = References(belief, self._senses.focus)
        for frame in request.frames:
            named = [thing for theme in frame.themes for thing in references.candidates(theme)]
            self._subgoals.require_action(frame, named, belief)
        spared = [thing for phrase in request.spared for thing in references.candidates(phrase)]
        try:
            grounded = ground(
                request, belief, self._senses.focus, self._actions, self._subgoals.parts, spared
            )
        except ChoiceError as choice:
            return self._without_asking(choice, belief)
        return grounded, self._subgoals.steps(
            grounded.goals, belief, spared, self._senses.interrupt
        )

    def _without_asking(self, choice: ChoiceError, belief: Belief) -> Plan:
        """What comes of the request if it is the same for every answer. Otherwise it asks."""
        plans, errors = list[Plan](), list[RequestError]()
        for option in choice.options:
            try:
                plans.append(self._plan(choice.request.choosing(choice.slot, [option]), belief))
            except QuestionError:
                raise choice from None
            except RequestError as error:
                errors.append(error)
            if (plans and errors) or (plans and plans[0][1] != plans[-1][1]):
                raise choice from None
        if errors:
            raise errors[0] from None
        return plans[0]

    def _offer_other_words(self, request: Request, belief: Belief) -> None:
        """Ask about a word that fits nothing, when one that is like it does."""
        changes: list[tuple[Phrase, Phrase]] = []

        def nearly(phrase: Phrase) -> Phrase:
            if (other := self._naming.nearly(phrase, belief)) == phrase:
                return phrase
            changes.append((phrase, other := replace(other, text=wording.plainly(other))))
            return other

        other = replace(request, frames=ellipsis.reworded(request.frames, nearly))
        if not changes or any(self._subgoals.parts(frame.verb) is None for frame in request.frames):
            return
        references = References(self._senses.look(_phrases(other)), self._senses.focus)
        if all(references.named(new) for _, new in changes):
            missing = wording.listing(
                [wording.counted(wording.name(old), 1) for old, _ in changes], "or"
            )
            found = wording.listing([new.text for _, new in changes])
            asks = reply("did_you_mean", missing=missing, found=found)
            raise ConfirmationError(asks, other, partial(self.carry_out, other))

    def _missing(self, error: NotFoundError) -> SetbackError:
        phrase = error.phrase
        elsewhere = References(self._senses.belief, self._senses.focus).named(phrase)
        known = (
            ""
            if elsewhere or not phrase.noun
            else self._senses.map.whereabouts(phrase.noun, phrase.adjectives)
        )
        return SetbackError(error.outcome, *[reply("whereabouts", answer=known)] * bool(known))

    def _take_up(self, text: str, grounded: Grounded, known: Belief) -> None:
        """With the same objects, since "the left one" may be another by now."""
        belief = self._senses.look_around()
        for term in (term for goal in grounded.goals for part in goal for term in part.args):
            if known.find(term) and not belief.find(term):
                raise failure(Code.NOT_FOUND, f"I no longer see the {known.name(term)}")
        self._perform(text, replace(grounded, plan="go on"), belief)

    def _perform(self, text: str, grounded: Grounded, belief: Belief) -> None:
        announcement = [reply("will_do", plan=grounded.plan)]

        def report(event: Event) -> None:  # Not before, since the executor may yet refuse.
            if announcement and event.status == Status.STARTED:
                self._voice.say(announcement.pop())
            self._emit(event)

        result, heard = self._senses.perform(grounded.task, report), self._senses.heard
        outcome = result.outcome
        if outcome.code == Code.LATCHED and not result.steps:
            raise RequestError(outcome)
        self._senses.focus = grounded.focus
        steps = tuple(fact(step.name, *map(belief.name, step.args)) for step in result.steps)
        left = replace(grounded, goals=grounded.goals[result.goals :])
        self.unfinished = partial(self._take_up, text, left, belief) if left.goals else None
        self._record(
            self._memory.remember,
            Episode(heard.id, text, heard.source, outcome, steps, belief.scene),
        )
        if outcome.status != Status.DONE:
            burden = [reply("answer", answer=wording.burden(steps))] * bool(wording.burden(steps))
            self._voice.finish(outcome, setback(outcome), *burden)
            return
        holding = bool(steps) and steps[-1].name == "pick"
        done = reply("done" if steps else "already", result=grounded.result)
        self._voice.finish(outcome, done, *[reply("what_next")] * holding)

    def _record(self, write: Callable[..., None], what: object) -> None:
        try:
            write(what)
        except RequestError as error:
            self._voice.say(reply("no_record", reason=error.outcome.reason))


def _phrases(request: Request, *more: Frame) -> Sequence[Phrase]:
    return [*(p for frame in (*request.frames, *more) for p in frame.phrases()), *request.spared]
