"""Carries out one command: finds its objects, checks it, has it done, and tells how it went."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.dialogue.initiative import VETOED, Idea, Initiative, clash
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.senses import Senses
from tutee_core.dialogue.substitutes import substitutes
from tutee_core.discourse import ellipsis, wording
from tutee_core.discourse.questions import (
    ChoiceError,
    ConfirmationError,
    NotFoundError,
    ProposalError,
    QuestionError,
    Request,
    Responses,
    SearchError,
    SetbackError,
    SubstituteError,
)
from tutee_core.discourse.replies import Reply, reply
from tutee_core.discourse.setting import Grounded
from tutee_core.discourse.states import ActionState, action_state
from tutee_core.discourse.subgoals import Subgoals
from tutee_core.errors import RequestError, failure
from tutee_core.knowledge.ownership import owner
from tutee_core.language import prose
from tutee_core.language.intents import REFER, Bound, Frame, Phrase, settled
from tutee_core.language.phrases import is_person
from tutee_core.messages import Belief, Code, Literal
from tutee_core.settings import DialogueSettings

Plan = tuple[Grounded, list[Literal]]
MOST_SEARCHES, MOST_CHOICES = 40, 12


class Requests:
    """Its methods raise a `QuestionError` to ask something, and a `RequestError` to give up."""

    def __init__(
        self,
        settings: DialogueSettings,
        senses: Senses,
        subgoals: Subgoals,
        naming: Naming,
        performer: Performer,
        initiative: Initiative,
    ) -> None:
        self._settings, self._senses, self._setting = settings, senses, senses.setting
        self._subgoals, self._naming = subgoals, naming
        self._performer, self._initiative = performer, initiative
        self.last: tuple[Frame, ...] = ()
        """The frames of the last request that was taken on."""
        self.tried: tuple[Frame, ...] = ()
        """Those of the last request, whatever came of it."""

    def read_back(self, request: Request, sentence: str, remember: bool) -> None:
        """Check a guess against the world, and ask whether it is what was meant."""
        try:
            self.plan(request, self.look_for(request))
        except (QuestionError, SearchError):
            pass
        except RequestError as error:
            if error.outcome.code in (Code.NOT_FOUND, Code.IMPOSSIBLE):
                reason = f'I took that to mean "{sentence}", but {error.outcome.reason}'
                error.outcome = replace(error.outcome, reason=reason)
            raise

        def go_ahead() -> None:
            if remember:
                self._performer.confirmed(request.text, sentence)
            self.carry_out(request)

        raise ConfirmationError(reply("read_back", sentence=sentence), request, go_ahead)

    def carry_out(self, request: Request, belief: Belief | None = None) -> None:
        """`belief` is a look that has just been taken for this request."""
        self._performer.unfinished = partial(self.carry_out, replace(request, searched={}))
        self.tried, belief = request.frames, belief or self.look_for(request)
        if self._setting.sees_all:
            self._offer_other_words(request, belief)
        request, belief, (grounded, steps) = self._find_and_plan(request, belief)
        if request.then and not grounded.goals:
            request.then(request, grounded, ())
            return
        request, (grounded, steps) = self._lawfully_chosen(request, belief, (grounded, steps))
        if len(steps) > self._settings.long_plan and not request.approved:
            go_ahead = partial(self.carry_out, replace(request, approved=True))
            raise ConfirmationError(reply("long_plan", steps=len(steps)), request, go_ahead)
        self.last = request.frames
        if not request.alone and self._initiative.is_on:
            self._propose(request, (grounded, steps), belief)
        self._perform(request, grounded, belief)

    def foresee(self, request: Request) -> None:
        """Refuse steps that are still to come, if they would break a rule. It asks nothing."""
        belief = self._senses.look(_phrases(request))
        for count in range(len(request.frames), 1, -1):
            some = replace(request, frames=request.frames[:count])
            try:
                plan = self._lawfully_chosen(some, belief, self.plan(some, belief))[1]
            except (QuestionError, SearchError, RequestError):
                continue
            if (outcome := self._senses.rehearse(plan[0].task)).code == Code.RULE:
                raise RequestError(outcome)
            return

    def take_back(self) -> None:
        """Revert what the robot last did on its own."""
        belief = self._senses.look_around()
        self._performer.perform("", self._initiative.reversal(belief), belief)

    def look_for(self, request: Request, *more: Frame) -> Belief:
        return self._senses.look_around(_phrases(request, *more))

    def plan(self, request: Request, belief: Belief) -> Plan:
        references = self._senses.references(belief)
        spared = [thing for phrase in request.spared for thing in references.candidates(phrase)]
        try:
            grounded = self._setting.ground(request, belief, self._senses.focus, spared)
        except ChoiceError as choice:
            return self._without_asking(choice, belief)
        grounded = replace(grounded, spared=tuple(thing.id for thing in spared))
        check = partial(
            self._subgoals.steps, belief=belief, spared=spared, interrupt=self._senses.interrupt
        )
        if request.joint and len(goals := grounded.goals) > 1 and not clash(*goals[-2:]):
            with suppress(RequestError):
                together = (*goals[:-2], goals[-2] + goals[-1])
                return replace(grounded, goals=together), check(together)
        return grounded, check(grounded.goals)

    def _find_and_plan(self, request: Request, belief: Belief) -> tuple[Request, Belief, Plan]:
        first_look = self._setting.sees_all
        for _ in range(MOST_SEARCHES):
            try:
                return request, belief, self.plan(request, belief)
            except SearchError as search:
                why_not = self._performer.search(request.text, search)
                request = replace(request, searched=request.searched | {search.condition: why_not})
            except NotFoundError as error:
                if action_state(0, first_look=first_look) == ActionState.TARGET_NOT_FOUND:
                    raise self._missing(error, request, belief) from None
                first_look = False
            belief = self.look_for(request)
        raise failure(Code.GAVE_UP, "things kept being moved while I looked for them")

    def _lawfully_chosen(
        self, request: Request, belief: Belief, plan: Plan
    ) -> tuple[Request, Plan]:
        """Where any thing will do, one that a rule forbids is passed over, if another serves."""
        other, found = request, plan
        with suppress(QuestionError, SearchError, RequestError):
            for _ in range(MOST_CHOICES if self._senses.book.has_rules() else 0):
                meant = found[0].meant
                if not (free := [one for one in meant if _is_free(one)]):
                    break
                if (outcome := self._senses.rehearse(found[0].task)).code != Code.RULE:
                    return other, found
                passed = {one: ids for one in free if (ids := {*meant[one]} & {*outcome.culprits})}
                if not passed:
                    break
                frames = ellipsis.reworded(other.frames, partial(_without, passed))
                found = self.plan(other := replace(other, frames=frames), belief)
        return request, plan

    def _perform(self, request: Request, grounded: Grounded, belief: Belief) -> None:
        """If something turns out to be gone, begin again: another may do, or a substitute."""
        grounded = replace(grounded, then=partial(request.then, request) if request.then else None)
        if gone := self._performer.perform(request.text, grounded, belief):
            searched = request.searched | {(Literal("located", (gone.culprits[0],)),): gone.reason}
            self.carry_out(replace(request, searched=searched, alone=True))

    def _propose(self, request: Request, plan: Plan, belief: Belief, wish: str = "") -> None:
        if not (idea := self._initiative.idea(*plan, belief, wish)):
            return
        if (
            self._senses.book.has_rules()
            and self._senses.rehearse(idea.joint.task).code == Code.RULE
        ):
            return
        alone = replace(request, alone=True)

        def veto(then: Callable[[], None]) -> None:
            self._performer.record(partial(self._initiative.note, idea, VETOED))
            then()

        def revise(other: Request) -> None:
            frames, spared = request.frames + other.frames, request.spared + other.spared
            text = f"{request.text}, and {other.text}"
            self.carry_out(replace(alone, text=text, frames=frames, spared=spared, joint=True))

        def grant(words: str) -> None:
            self._propose(request, plan, belief, words)
            self._performer.say(reply("no_idea"))
            self.carry_out(alone)

        accept = partial(self._perform_jointly, alone, plan[0], idea, belief)
        responses = Responses(
            accept,
            partial(self.carry_out, alone) if idea.lasting else accept,
            lambda: veto(partial(self.carry_out, alone)),
            lambda other: veto(partial(revise, other)),
            lambda words: veto(partial(grant, words)),
        )
        seconds = self._settings.veto_time
        asks = reply(
            "may_also" if idea.lasting else "will_also",
            plan=plan[0].plan,
            idea=idea.own.plan,
            seconds=f"{seconds:g}",
        )
        raise ProposalError(asks, request, responses, seconds)

    def _perform_jointly(
        self, request: Request, asked: Grounded, idea: Idea, belief: Belief
    ) -> None:
        """The user's own task is not to suffer if the robot's idea fails."""
        if not self._performer.perform_jointly(request.text, asked, idea, belief):
            self.carry_out(request)

    def _without_asking(self, choice: ChoiceError, belief: Belief) -> Plan:
        """What comes of the request if it is the same for every answer. Otherwise it asks."""
        plans, errors = list[Plan](), list[RequestError]()
        for option in choice.options:
            try:
                plans.append(self.plan(choice.request.choosing(choice.slot, [option]), belief))
            except (QuestionError, SearchError):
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
        references = self._senses.references(self._senses.look(_phrases(other)))
        if all(references.named(new) for _, new in changes):
            missing = prose.listing(
                [prose.counted(wording.name(old), 1) for old, _ in changes], "or"
            )
            found = prose.listing([new.text for _, new in changes])
            asks = reply("did_you_mean", missing=missing, found=found)
            raise ConfirmationError(asks, other, partial(self.carry_out, other))

    def _missing(self, error: NotFoundError, request: Request, belief: Belief) -> Exception:
        phrase, known = error.phrase, self._senses.map
        if request.then and (phrase.determiner == "all" or request.frames[0].verb == REFER):
            return error  # The task that it is a step of may do without.
        if owner(phrase.noun):  # The notes on places know things by colour and kind alone.
            return SetbackError(error.outcome)
        if not phrase.noun or (
            self._setting.sees_all and self._senses.references(belief).named(phrase)
        ):
            return SetbackError(error.outcome)
        advice: list[Reply] = [reply("tell_me_where")] * (not is_person(phrase))
        if self._setting.sees_all:
            answer = known.whereabouts(phrase.noun, phrase.adjectives)
            advice = [reply("whereabouts", answer=answer)] * bool(answer)
            if not (gone := known.last_seen(phrase.noun, phrase.adjectives)):
                return SetbackError(error.outcome, *advice)
        reason = f"the {gone} is gone" if self._setting.sees_all else error.outcome.reason
        return self._substitute(request, phrase, belief, reason) or SetbackError(
            error.outcome, *advice
        )

    def _substitute(
        self, request: Request, gone: Phrase, belief: Belief, reason: str
    ) -> ConfirmationError | None:
        references = self._senses.references(belief)
        others = (phrase for phrase in _phrases(request) if phrase != gone and phrase.noun)
        taken = [thing for phrase in others for thing in references.named(phrase)]
        free = [thing for thing in references.named(Phrase()) if thing not in taken]
        for thing, other in substitutes(request, gone, free):
            with suppress(RequestError):
                plan = None
                with suppress(QuestionError, SearchError):
                    plan = self.plan(other, self.look_for(other))
                if not plan or plan[1]:
                    instead = plan[0].plan if plan else f"use the {thing.name}"
                    asks = reply("substitute", reason=reason, plan=instead)
                    return SubstituteError(asks, other, partial(self.carry_out, other))
        return None


def _phrases(request: Request, *more: Frame) -> Sequence[Phrase]:
    return [*(p for frame in (*request.frames, *more) for p in frame.phrases()), *request.spared]


def _is_free(phrase: Phrase) -> bool:
    return phrase.determiner == "any" and not settled(phrase)


def _without(passed: Mapping[Phrase, set[str]], phrase: Phrase) -> Phrase:
    if phrase not in passed:
        return phrase
    those = Bound(ids=tuple(sorted(passed[phrase])))
    return replace(phrase, exceptions=(*phrase.exceptions, those))
