"""Undo and redo. Knowledge is put back at once, and the world by planning and moving."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from functools import partial
from textwrap import shorten

from tutee_core.dialogue.initiative import Initiative
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.requests import Requests
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import wording
from tutee_core.discourse.questions import NO_REQUEST, ConfirmationError, PausedError
from tutee_core.discourse.replies import Reply, Voice, reply
from tutee_core.errors import RequestError, check, refusal
from tutee_core.language import prose
from tutee_core.language.directives import counted
from tutee_core.messages import CRAMPED, Belief, Code, NoteKind, Outcome, Status
from tutee_core.routines import Routine
from tutee_core.teaching import telling
from tutee_core.teaching.history import LEVELS, Change, History

_MOST_QUOTED = 3
_OF_ONE_THING = (Code.IMPOSSIBLE, Code.NOT_FOUND, Code.OUT_OF_REACH, *CRAMPED, Code.RULE)
"""After these, the other things may still be put back."""


class Undoer:
    def __init__(
        self,
        senses: Senses,
        requests: Requests,
        performer: Performer,
        initiative: Initiative,
        history: History,
        voice: Voice,
        confirm: bool,
    ) -> None:
        self._senses, self._requests, self._performer = senses, requests, performer
        self._initiative, self._history, self._voice = initiative, history, voice
        self._setting, self._confirm = senses.setting, confirm

    def undo(
        self, how_many: str = "", redo: bool = False, agreed: bool = False, instead: str = ""
    ) -> None:
        """`instead` is a line that takes the place of the one that is undone."""
        self._history.begin()
        verb = "redo" if redo else "undo"
        if not (self._history.undone if redo else self._history.done):
            raise refusal(Code.IMPOSSIBLE, f"there is nothing to {verb}")
        count = (
            LEVELS
            if {"everything", "all"} & set(how_many.split())
            else max(counted(how_many) or 1, 1)
        )
        change = self._history.merged(count, redo)
        self._guard(change)
        if self._confirm and change.things and not agreed:
            now = self._senses.look()
            things = wording.the([thing for one in change.things if (thing := now.find(one))])
            asks = reply("may_undo", verb=verb, lines=_quoted(change), things=things or "myself")
            raise ConfirmationError(asks, NO_REQUEST, partial(self.undo, how_many, redo, True))
        self._performer.unfinished = None
        if count == 1 and not redo and self._initiative.has_acted(change.utterance):
            self._requests.take_back()
            return
        now = self._senses.look() if change.things else self._senses.belief
        change, inverse = self._history.take_back(count, redo, now)
        news = [_news(inverse.tasks[heading], routine) for heading, routine in change.tasks.items()]
        lasting = [] if redo else [step for step in change.steps if self._setting.is_lasting(step)]
        told = dict.fromkeys(self._setting.domain.describe(step, now.name) for step in lasting)
        said = [reply("redone" if redo else "undone", lines=_quoted(change))]
        said += [reply("answer", answer=prose.sentence(one)) for one in news[:_MOST_QUOTED]]
        said += [
            reply("rule_kept", rule=title) if text else reply("rule_dropped", rules=f'"{title}"')
            for (kind, title), text in change.notes.items()
            if kind == NoteKind.RULE
        ]
        troubles = [f"{prose.listing(list(told))} cannot be undone"] * bool(told)
        lessons = change.tasks or change.notes or len(change.lessons) or len(inverse.lessons)
        self._restore(ChainMap(change.things, inverse.things), said, troubles, bool(lessons))
        if instead:
            self._history.begin(instead, self._senses.heard.id)

    def _guard(self, change: Change) -> None:
        """Anyone may bring a rule back, but not take one back, nor what its meaning rests on."""
        book, kinds = self._senses.book, {kind for kind, _ in change.notes}
        if NoteKind.RULE in kinds and any(
            (NoteKind.RULE, rule.title) in change.notes for rule in book.own()
        ):
            self._senses.require_owner()
        if (kinds & {NoteKind.SHOWN, NoteKind.TRAIT} and book.has_rules()) or (
            NoteKind.PLACE in kinds and book.own()
        ):
            self._senses.require_owner("take back what a thing is while I have rules")

    def _restore(
        self, wanted: Mapping[str, Belief], said: list[Reply], troubles: list[str], has_effect: bool
    ) -> None:
        """`wanted` grows by whatever has to be moved out of the way."""
        again = partial(self._restore, wanted, said, troubles, has_effect)
        self._performer.unfinished, results, failed = again, list[str](), list[str]()
        try:
            for grounded in (
                self._setting.restorations(wanted, self._senses.look_around) if wanted else ()
            ):
                outcome = self._performer.run(
                    grounded.task, grounded.plan, (), grounded.marks
                ).outcome
                if outcome.code in _OF_ONE_THING:
                    failed.append(f"I could not {grounded.plan}: {outcome.reason}")
                else:
                    check(outcome)
                    results += filter(None, [grounded.result])
        except RequestError as error:
            raise (
                PausedError(error.outcome, again) if error.outcome.code == Code.LATCHED else error
            ) from None
        self._performer.unfinished, now = None, self._senses.belief
        gone = [
            then.name(one) for one, then in wanted.items() if then.find(one) and not now.find(one)
        ]
        failed = [*dict.fromkeys(failed), *(f"I no longer see the {name}" for name in gone)]
        reason = "; ".join((*troubles, *failed))
        if reason and not (results or has_effect):
            raise refusal(Code.IMPOSSIBLE, reason)
        lines = filter(None, (prose.listing(list(dict.fromkeys(results))), reason))
        outcome = Outcome(Status.FAILED, Code.IMPOSSIBLE, reason) if failed else Outcome()
        self._voice.finish(
            outcome, *said, *(reply("answer", answer=prose.sentence(one)) for one in lines)
        )


def _quoted(change: Change) -> str:
    if len(change.lines) > _MOST_QUOTED:
        return f"the last {len(change.lines)} things that you told me"
    return prose.listing([f'"{shorten(line, 80, placeholder="...")}"' for line in change.lines])


def _news(had: Routine | None, has: Routine | None) -> str:
    if has:
        return telling.account(has)
    return f"I no longer know how to {telling.name(had)}" if had else "nothing has changed"
