"""Steps through a learned task's controller, finding the things for each step as it comes.

Each goal is a request like any other, so it may ask a question or be stopped, and go on later.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from tutee_core import tasks
from tutee_core.dialogue import foreseeing
from tutee_core.dialogue.awaiting import Awaiting
from tutee_core.dialogue.binding import Binder
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.requests import Requests
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import ellipsis, wording
from tutee_core.discourse.questions import NotFoundError, PausedError, Request, not_understood
from tutee_core.discourse.setting import Grounded
from tutee_core.errors import RequestError, check, failure, refusal
from tutee_core.language import chunks
from tutee_core.language.intents import Bound, Frame, Phrase
from tutee_core.language.verbal import sentence_for
from tutee_core.messages import Code, Literal, Progress
from tutee_core.planning.controller import END, Op
from tutee_core.routines import Method, Routine, Step, do
from tutee_core.settings import DialogueSettings
from tutee_core.teaching import running, telling
from tutee_core.teaching.index import Call
from tutee_core.teaching.progress import progress
from tutee_core.teaching.reading import Reading, Sort
from tutee_core.teaching.running import Activation, Argument, Run, Scope, spoken, with_words

DEEPEST, MOST_TRANSITIONS = 40, 10_000


class Listener(Protocol):
    def unknown(self, run: Run, words: str, has_other_ways: bool) -> None:
        """The run has come to a command that it cannot do, and stays there."""

    def step_done(self, step: Step) -> None: ...

    def ended(self, run: Run) -> None: ...


class Runner:
    """The methods that take a run return whether it can go straight on."""

    listener: Listener

    def __init__(
        self,
        senses: Senses,
        requests: Requests,
        performer: Performer,
        naming: Naming,
        reading: Reading,
        settings: DialogueSettings,
        show: Callable[[Progress], None],
    ) -> None:
        self._show, self._shown = show, Progress()
        self._senses, self._requests, self._performer = senses, requests, performer
        self._reading, self._setting, self._inside = reading, senses.setting, False
        self._binder = Binder(senses, requests, naming, reading, self._resume)
        self._awaiting = Awaiting(senses, performer, reading, self._binder, settings, self.go)
        self.argument = self._binder.argument
        self._foreseen = 0
        """How many commands, from the last one on, have been checked against the rules."""

    def go(self, run: Run) -> None:
        self._inside, self._foreseen = True, 0
        self._awaiting.begin()
        try:
            while run.steps:
                self._performer.unfinished = partial(self.go, run)
                if not self._advance(run):
                    return
        except RequestError as error:
            if error.outcome.code == Code.LATCHED:
                raise PausedError(error.outcome, partial(self.go, run)) from None
            raise
        finally:
            self._inside, self._performer.task = False, ""
            self._tell(Progress())
        self._performer.unfinished = None
        self.listener.ended(run)

    def maker(self, words: str) -> tuple[Routine, str, str] | None:
        """For "a hot egg": a task that makes things hot, those words, and "an egg"."""
        domain, said = self._setting.domain, chunks.tokens(words)
        for at, word in enumerate(said[1:-1], 1):
            quality = domain.qualities.get(word)
            if any(need.head == quality for need in domain.needs):
                continue
            alike = [word, *(w for w, one in domain.qualities.items() if one == quality)]
            routine = next(filter(None, map(self._reading.library.maker, alike)), None)
            start, end = next(
                (s for s in chunks.noun_phrases(said) if s[0] < at < s[1] - 1), (0, 0)
            )
            if routine and len(routine.gaps) == 1 and end:
                return (
                    routine,
                    chunks.joined(said[start:end]),
                    telling.filled(chunks.joined(said[start:at] + said[at + 1 : end]), {}),
                )
        return None

    def _resume(self, run: Run) -> None:
        if not self._inside:
            self.go(run)

    def _tell(self, now: Progress) -> None:
        if now != self._shown:
            self._show(now)
            self._shown = now

    def _advance(self, run: Run) -> bool:
        self._senses.interrupt()
        if not run.stack:
            run.enter([Method((run.steps[0],))], run.scope)
        if (top := run.stack[-1]).at == END:
            self._leave(run)
            return True
        run.transitions += 1
        if run.transitions > MOST_TRANSITIONS:
            raise failure(Code.GAVE_UP, f"the task had not ended after {MOST_TRANSITIONS} steps")
        words = with_words(top.words, top.scope)
        self._performer.task = next((one.call for one in run.stack if one.call), "")
        self._tell(progress(run, self._senses.heard.id))
        match top.state.op:
            case Op.ACHIEVE:
                return self._command(run, top, words)
            case Op.ACT:
                return self._action(run, top)
            case Op.TEST if words:
                return self._awaiting.test(run, top, words)
            case Op.CHOOSE:
                return self._choose(run, top, words)
            case Op.PAUSE:
                self._awaiting.pause(top)
            case Op.FAIL:
                run.stack.pop()
                self.listener.unknown(
                    run, with_words(run.stack[-1].words, run.stack[-1].scope), True
                )
                return False
        top.advance()
        return True

    def _leave(self, run: Run) -> None:
        done = run.stack.pop()
        if done.call and (first := next(iter(done.scope.values()), None)) and first.ids:
            self._binder.subject, self._senses.focus = (
                first,
                replace(self._senses.focus, things=first.ids),
            )
        if done.call and (held := self._senses.belief.held) not in ("", done.held):
            self._senses.focus = replace(self._senses.focus, things=(held,))
        if done.call and run.actions:
            run.remark = f'that was "{done.call}"'
        if run.stack:
            run.stack[-1].advance()
        else:
            self.listener.step_done(run.steps.pop(0))

    def _command(self, run: Run, top: Activation, words: str) -> bool:
        if made := self.maker(words):
            routine, wanted, plain = made
            making = routine.heading.replace(f"{{{routine.gaps[0]}}}", "{made}")
            steps = (do(making), do(words.replace(wanted, "{made}", 1)))
            return self._enter(
                run, [Method(steps)], top.scope | {"made": self.argument(plain, top.scope)}
            )
        if repeats := self._one_by_one(words):
            return self._enter(run, [Method(repeats)], top.scope)
        if call := self._reading.call(words):
            return self._call(run, top, call)
        if (sort := self._reading.sort(words)) == Sort.UNKNOWN:
            self.listener.unknown(run, words, False)
            return False
        if sort == Sort.UNREADABLE:
            raise RequestError(
                not_understood(f'I could not follow "{spoken(words, top.scope)[:60]}"')
            )
        request = self._setting.request(
            run.line, self._frames(run, top, self._reading.meaning(words).frames)
        )
        deeds = tuple(filter(self._setting.is_deed, request.frames))

        def done(asked: Request, grounded: Grounded) -> None:
            if self._setting.domain.teachable:  # Any primitive may undo what was last told.
                run.results.clear()
            run.results.pop(grounded.focus.things, None)
            run.results[grounded.focus.things] = grounded.result
            if (
                len(run.stack) == 1
                and run.steps[0].words == top.words
                and (asked.chosen or asked.frames != deeds)
            ):
                run.steps[0] = do(self._as_answered(asked, grounded))
            top.advance()

        self._foresee(run)
        try:
            if deeds:
                return self._binder.request(run, replace(request, frames=deeds), done)
        except NotFoundError as error:  # Tidying up does not fail for want of a mess.
            needless = error.phrase.determiner == "all" and any(
                error.phrase in f.themes for f in deeds
            )
            if not needless or (len(run.stack) == 1 and run.steps[0].kind == tasks.Kind.GOAL):
                raise
        top.advance()
        return True

    def _one_by_one(self, words: str) -> tuple[Step, ...]:
        """Where nothing is planned, "add two tomatoes" is "add a tomato" twice.

        They may come from a dispenser, so that there are no two to choose beforehand.
        """
        if not self._setting.domain.teachable:
            return ()
        call = self._reading.call(words)
        if call and (not call.arguments or any(map(running.is_plural, call.arguments))):
            return ()
        single, times = running.counted_out(words)
        return (do(single),) * times

    def _foresee(self, run: Run) -> None:
        """Each stretch between two conditions is checked against the rules before it begins."""
        self._foreseen -= 1
        if self._foreseen > 0 or not self._senses.book.has_rules():
            return
        commands = foreseeing.commands_ahead(run, self._reading, self.argument)
        if len(commands) > 1:
            frames = (
                frame
                for words, scope in commands
                for frame in ellipsis.reworded(
                    self._reading.meaning(words).frames,
                    partial(self._binder.bound, scope=scope, run=run),
                )
            )
            request = self._setting.request(run.line, tuple(frames))
            deeds = tuple(filter(self._setting.is_deed, request.frames))
            self._requests.foresee(replace(request, frames=deeds))
        self._foreseen = len(commands)

    def _call(self, run: Run, top: Activation, call: Call) -> bool:
        scope = {gap: self.argument(call.arguments[gap], top.scope) for gap in call.routine.gaps}
        for gap, argument in scope.items():
            if argument.is_several and not running.is_plural(gap):
                return self._enter(
                    run, running.for_each_of(call.routine, gap), scope | {"several": argument}
                )
        if len(run.stack) == 1 and self._setting.sees_all:
            self._require_in_view(call, scope)
        self._enter(run, call.routine.methods, scope, spoken(call.words, top.scope))
        return self._binder.settle(run, [one for one in scope.values() if len(one.phrases) > 1])

    def _enter(self, run: Run, methods: Sequence[Method], scope: Scope, call: str = "") -> bool:
        if len(run.stack) > DEEPEST:
            raise failure(Code.GAVE_UP, f'"{call or run.line}" kept on calling itself')
        run.enter(methods, scope, call)
        run.stack[-1].held = self._senses.belief.held
        return True

    def _require_in_view(self, call: Call, scope: Scope) -> None:
        """What the task is sure to need, before anything moves."""
        needed = [
            p
            for p in foreseeing.needs(call.routine, self._reading, set())
            if not chunks.is_gap(p.noun)
        ]
        needed += [p for one in scope.values() if not one.ids for p in one.phrases]
        if not (
            needed := [
                p for p in needed if p.determiner != "all" and self._reading.is_listed(p.noun)
            ]
        ):
            return
        references = self._senses.references(self._senses.look_around(needed))
        for phrase in (one for one in needed if not references.named(one)):
            task = spoken(call.words, {})
            raise failure(
                Code.NOT_FOUND, f"I cannot {task}, because I don't see {wording.missing(phrase)}"
            )

    def _action(self, run: Run, top: Activation) -> bool:
        name, _, listed = top.words.partition(":")
        terms = [term.strip() for term in re.findall(r'\s*"[^"]*"|[^,]+', listed) if term.strip()]
        things = {
            t: self.argument(with_words(t, top.scope), top.scope) for t in terms if t[0] != '"'
        }
        if unread := [term for term, one in things.items() if not one.phrases]:
            raise RequestError(not_understood(f'I cannot tell what "{unread[0]}" is'))

        def act() -> None:
            step = Literal(
                name.strip(), tuple(things[t].ids[0] if t in things else t[1:-1] for t in terms)
            )
            if (action := self._setting.domain.actions.get(step.name)) is None or len(
                action.sorts
            ) != len(terms):
                raise refusal(Code.IMPOSSIBLE, f'I have no action "{top.words}"')
            told = self._setting.domain.describe(step, self._senses.look().name)
            check(self._performer.run(tasks.action(step), f"start {told}").outcome)
            run.actions += 1
            run.results[step.args] = f"I have finished {told}"
            top.advance()

        return self._binder.settle(run, list(things.values()), act)

    def _choose(self, run: Run, top: Activation, words: str) -> bool:
        at, source = top.at, self.argument(words, top.scope)
        if not source.phrases:
            raise RequestError(not_understood(f'I cannot tell what "{source.words}" are'))
        top.tested.clear()
        # At a table, more may have turned up since.
        grows = self._setting.sees_all and all(
            p.determiner == "all" and not p.count for p in source.phrases
        )

        def found(ids: tuple[str, ...]) -> None:
            served = top.served.setdefault(at, [])
            if left := [one for one in ids if one not in served]:
                top.left[at] = left[1:]
                served.append(left[0])
                name = f"the {self._senses.belief.name(left[0])}"
                each = Argument(self._reading.phrases(name) or source.phrases, name, (left[0],))
                top.scope = top.scope | {top.state.name[1:]: each}
            else:
                del top.served[at]
            top.advance(bool(left))

        if top.left.get(at) or source.ids or (at in top.served and not grows):
            found(tuple(top.left.get(at, ())) or source.ids)
            return True
        try:
            return self._binder.refer(run, source.phrases, found)
        except NotFoundError:
            if at not in top.served and "several" in top.scope and len(run.stack) == 2:
                raise
            found(())
        return True

    def _frames(self, run: Run, top: Activation, frames: Sequence[Frame]) -> tuple[Frame, ...]:
        return ellipsis.reworded(frames, partial(self._binder.bound, scope=top.scope, run=run))

    def _as_answered(self, request: Request, grounded: Grounded) -> str:
        """The step, with what the user added when asked."""

        def named(phrase: Phrase) -> Phrase:
            if isinstance(phrase, Bound) and phrase.gap:
                return replace(phrase, text=f"{{{phrase.gap}}}")
            things = [self._senses.belief.find(one) for one in grounded.meant.get(phrase, ())]
            chosen = grounded.meant.get(phrase) in request.chosen.values() and not phrase.anchors
            return replace(phrase, text=wording.the([t for t in things if t])) if chosen else phrase

        return sentence_for(ellipsis.reworded(request.frames, named))
