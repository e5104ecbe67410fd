"""Lessons: it asks how, does or notes each step, and stores the task when the user is done."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tutee_core.dialogue.editor import Editor
from tutee_core.dialogue.performing import Performer
from tutee_core.dialogue.runner import Runner
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse import wording
from tutee_core.discourse.questions import NO_REQUEST, ConfirmationError, WordsError
from tutee_core.discourse.replies import Reply, Voice, reply
from tutee_core.errors import RequestError, refusal
from tutee_core.knowledge.names import turned_around
from tutee_core.language import chunks, prose
from tutee_core.language.intents import Phrase
from tutee_core.messages import Code, Outcome
from tutee_core.routines import Method, Routine, Step, do, walk
from tutee_core.tasks import Kind
from tutee_core.teaching import editing, lessons, telling, watching
from tutee_core.teaching.consulting import Consultant
from tutee_core.teaching.history import History
from tutee_core.teaching.index import Call, Index, key
from tutee_core.teaching.lessons import Lesson
from tutee_core.teaching.pronouns import Topic, folded, resolved
from tutee_core.teaching.reading import Reading, Sort
from tutee_core.teaching.running import Argument, Run, Scope, spoken, with_words

DEEPEST, _MOST_RESULTS = 12, 4


class Tutor:
    def __init__(
        self,
        senses: Senses,
        performer: Performer,
        runner: Runner,
        reading: Reading,
        history: History,
        editor: Editor,
        consultant: Consultant,
        voice: Voice,
    ) -> None:
        self._senses, self._performer, self._runner, self._reading = (
            senses,
            performer,
            runner,
            reading,
        )
        self._history, self._editor, self._consultant, self._voice = (
            history,
            editor,
            consultant,
            voice,
        )
        self._library, self.open, runner.listener = reading.library, history.lessons, self
        self._taught: list[Step] = []
        """The steps that have been done since unknown ones were last asked about."""

    def prompt(self) -> Reply:
        lesson = self.open[-1]
        task = turned_around(lesson.name)
        if lesson.watched:
            return reply("watching")
        return reply("next_step" if lesson.steps else "how", task=task)

    def begin(self, command: str, scope: Scope | None = None) -> Lesson:
        """`scope` fills any gaps in the command."""
        if len(self.open) >= DEEPEST:
            raise refusal(Code.INVALID, f"I can keep track of {DEEPEST} lessons within each other")
        lesson = self.named(command, scope or {})
        if any(one.heading and key(one.heading) == key(lesson.heading) for one in self.open):
            raise refusal(Code.INVALID, f'"{lesson.name}" would call itself without end')
        self.open.append(lesson)
        return lesson

    def named(self, command: str, scope: Scope) -> Lesson:
        lesson = lessons.begin(command, self._reading, partial(self._runner.argument, scope=scope))
        if not lesson.heading:
            raise refusal(Code.INVALID, "a task needs a name")
        held = (self._senses.belief.held,)
        lesson.kept |= {
            gap
            for gap, one in lesson.scope.items()
            if one.phrases and held[0] and held[0] in self._fit(one.phrases[0])
        }
        return lesson

    def take(self, line: str, steps: Sequence[Step], closes: bool = False) -> None:
        """Do a line's steps. In a lesson they are also the task's next."""
        if not self.open:
            self._runner.go(
                Run(line, folded(resolved(steps, Topic())[0], self._reading.is_planned))
            )
            return
        lesson = self.open[-1]
        self._stop_watching(lesson)
        self._history.tried()
        if not (lesson.steps or lesson.topic.thing) and lesson.moves:  # "It" must outlast today.
            things = list(filter(None, map(self._senses.belief.find, self._senses.focus.things)))
            lesson.topic = Topic(wording.the(things) * (len(things) == 1))
        steps = folded(
            lesson.generalised(steps, self._reading, self._fit), self._reading.is_planned
        )
        lesson.moves &= not lesson.lacks_an_example(steps)
        self._taught = []
        if lesson.moves:
            self._runner.go(Run(line, steps, lesson.scope, closes))
            return
        self._require_an_end(lesson, steps)
        lesson.steps += steps
        told = telling.in_turn(steps, telling.names_for(lesson.heading))
        self._voice.finish(Outcome(), reply("noted", fact=f"the next step is to {told}"))
        if closes:
            self.finish()
        self.ask_about(steps, lesson.heading)

    def define(self, task: str, when: str, steps: Sequence[Step]) -> None:
        """A whole task, with nothing moving. If the robot had asked how, it then does it."""
        lesson = replace(self.named(task, {}), moves=False)
        self.condition(lesson, when)
        lesson.steps = lesson.generalised(steps, self._reading, self._fit)
        routine, said = self._store(lesson)
        self._voice.finish(Outcome(), *said)
        waiting = self.open[-1] if self.open and not self.open[-1].steps else None
        if waiting and Index([routine]).match(waiting.name):
            self.open.pop()
            if waiting.interrupted:
                self._runner.go(waiting.interrupted)
                return
        self.ask_about(lesson.steps, lesson.heading)

    def condition(self, lesson: Lesson, when: str) -> None:
        """One that was said; or "to stow a ball", when it already knows how to stow things."""
        if when:
            lesson.when = (
                replace(lesson)
                .generalised([Step(Kind.WAIT, when)], self._reading, self._fit)[0]
                .words
            )
            return
        known = self._library.index.holder(lesson.heading)
        for gap, argument in list(lesson.scope.items())[:1]:
            first, _, rest = argument.words.partition(" ")
            if first in chunks.GENERIC and rest:
                lesson.when = f"{{{gap}}} is {rest}"
            elif known and first in ("a", "an") and rest not in ("thing", "object", "item"):
                lesson.when = f"{{{gap}}} is {argument.words}"

    def ask_about(self, steps: Sequence[Step], heading: str = "") -> None:
        """Open a lesson, in which nothing moves, for each step that is unknown."""
        names = telling.names_for(heading)
        for step in reversed([one for one in walk(steps) if one.kind == Kind.GOAL]):
            if self._reading.sort(step.words) == Sort.UNKNOWN:
                scope = {
                    gap: Argument((), "something" if name in ("it", "them") else name.lower())
                    for gap, name in names.items()
                }
                with suppress(RequestError):  # One is open for it already.
                    self.begin(
                        spoken(step.words, scope).replace(" each", " something")
                    ).moves = False

    def watch(self, task: str) -> None:
        belief = self._senses.look_around()
        if task and not (
            self.open and key(self.named(task, {}).heading) == key(self.open[-1].heading)
        ):
            self.begin(task)
        elif not self.open:
            self.open.append(Lesson(""))
        self.open[-1].watched = self.open[-1].watched or [belief]

    def glance(self) -> None:
        """While a person shows a task, so that the order of the moves is known."""
        looks, belief = self.open[-1].watched, self._senses.look()
        looks += [belief] * bool(self._senses.setting.changes(looks[-1], belief))

    def finish(self, name: str = "") -> None:
        lesson = self.open[-1]
        if name:
            self.open[-1] = lesson = replace(
                self.named(name, {}), watched=lesson.watched, steps=lesson.steps
            )
        if not lesson.heading:
            raise WordsError("What do you call that task?", self.finish)
        watched = bool(lesson.watched)
        self._stop_watching(lesson)
        if not lesson.steps:
            self.cancel(everything=False, why="nothing_shown" if watched else "no_steps")
            return
        varying = {
            gap: one.words
            for gap, one in lesson.scope.items()
            if f"{{{gap}}}" in lesson.final_heading()
        }
        fixed = self._consultant.constants(
            lesson.name, list(varying.values()), self._senses.interrupt
        )
        if fixed:
            asks = reply("always_the_same", task=lesson.name, things=prose.listing(fixed))
            gaps = [gap for gap, words in varying.items() if words in fixed]
            raise ConfirmationError(
                asks, NO_REQUEST, partial(self._close, gaps), partial(self._close, [])
            )
        self._close([])

    def cancel(self, everything: bool, why: str = "cancelled") -> None:
        lesson = self.open[0 if everything else -1]
        del self.open[0 if everything else -1 :]
        self._performer.unfinished = None
        self._voice.finish(Outcome(), reply(why, task=turned_around(lesson.name) or "do that"))

    def unknown(self, run: Run, words: str, has_other_ways: bool) -> None:
        scope = run.stack[-1].scope
        said = spoken(words, scope)

        def learn() -> None:
            self._performer.unfinished = None
            lesson = self.begin(words, scope)
            lesson.interrupted = run
            if has_other_ways:
                self._voice.say(reply("no_method", task=said))

        def accept(call: Call) -> None:
            heading = chunks.joined(chunks.command(chunks.tokens(said)))
            for gap, filler in call.arguments.items():
                heading = re.sub(rf"(?<= ){re.escape(filler)}\b", f"{{{gap}}}", heading, count=1)
            with suppress(RequestError):
                self._history.save([replace(call.routine, also=(*call.routine.also, heading))])
            if not self._reading.call(words):
                raise refusal(Code.INVALID, f'I could not keep that wording. Say "{call.words}"')
            self._runner.go(run)

        interrupt, routines = self._senses.interrupt, self._library.routines.values()
        if not has_other_ways:
            if (
                len(run.stack) == 1
                and len(found := self._library.index.starting(said)) == 1
                and len(found[0].gaps) == 1
            ):
                question = f"What should I {said}?"
                raise WordsError(
                    question,
                    lambda answer: self.take(
                        run.line,
                        [
                            do(
                                Call(
                                    found[0],
                                    {found[0].gaps[0]: chunks.joined(chunks.tokens(answer))},
                                ).words
                            ),
                            *run.steps[1:],
                        ],
                    ),
                )
            if call := self._reading.guess(said) or self._consultant.recognise(
                said, routines, interrupt
            ):
                asks = reply("read_back", sentence=call.words)
                raise ConfirmationError(asks, NO_REQUEST, partial(accept, call), learn)
        learn()

    def step_done(self, step: Step) -> None:
        if self.open:
            self.open[-1].steps.append(step)
            self._taught.append(step)

    def ended(self, run: Run) -> None:
        results = [one for one in run.results.values() if one]
        told = [one for one in results if not one.startswith("I ")]
        if not run.remark.startswith("that was") or "holding" in "".join(results[-1:]):
            told += results[-1:]
        result = prose.listing(list(dict.fromkeys(told))[-_MOST_RESULTS:])
        if result or not run.taught:
            name = "done" if run.actions else "already"
            self._voice.finish(
                Outcome(),
                reply(name, result=result or run.remark or "there is nothing that it applies to"),
            )
        steps, self._taught = self._taught, []
        heading = self.open[-1].heading if self.open else ""
        if run.closes and self.open:
            self.finish()
        self.ask_about(steps, heading)

    def _close(self, constants: Sequence[str]) -> None:
        lesson = self.open[-1]
        _, said = self._store(lesson.with_constants(constants))
        self.open.pop()
        self._performer.unfinished = None
        while self.open and self._is_needless(self.open[-1]):
            self.open.pop()
        self._voice.finish(Outcome(), *said)
        if run := lesson.interrupted:
            if lesson.moves:
                run.stack[-1].advance()
            run.taught = True
            self._runner.go(run)

    def _is_needless(self, lesson: Lesson) -> bool:
        """It was opened for an unknown step that another lesson has since explained."""
        return not (lesson.steps or lesson.moves) and bool(self._library.match(lesson.name))

    def _store(self, lesson: Lesson) -> tuple[Routine, list[Reply]]:
        heading = lesson.final_heading()
        old = self._library.index.holder(heading)
        method = Method(tuple(folded(lesson.steps, self._reading.is_planned)), lesson.when)
        routine = editing.with_method(old, heading, method)
        short = self._consultant.name(routine, self._senses.interrupt)
        if short and self._reading.sort(spoken(short, lesson.scope)) == Sort.UNKNOWN:
            routine = replace(routine, also=(*routine.also, short))
        self._history.save([routine])
        self._editor.latest = routine.heading
        replaced = old and any(one.when == method.when for one in old.methods)
        said = [reply("relearned" if replaced else "learned", account=telling.account(routine))]
        examples = [
            lesson.scope[gap].words
            for gap in lesson.scope
            if f"{{{gap}}}" in heading and not lessons.is_generic(lesson.scope[gap])
        ]
        said += [reply("generalised", things=prose.listing(examples))] * bool(
            examples and not lesson.when
        )
        said += [reply("also_called", name=telling.name(replace(routine, heading=short)))] * (
            short in routine.also
        )
        return routine, said

    def _require_an_end(self, lesson: Lesson, steps: Sequence[Step]) -> None:
        itself = Index([Routine(lesson.heading, ())])
        if not lesson.when and any(
            step.kind == Kind.GOAL and itself.match(with_words(step.words, {})) for step in steps
        ):
            raise refusal(Code.INVALID, f'"{lesson.name}" would call itself without end')

    def _stop_watching(self, lesson: Lesson) -> None:
        if lesson.watched:
            looks, lesson.watched, lesson.moves = (
                [*lesson.watched, self._senses.look_around()],
                [],
                True,
            )
            single = any(not one.is_several for one in lesson.scope.values())
            for step in watching.shown(looks, self._senses.setting, sets=not single):
                lesson.steps += lesson.generalised([step], self._reading, self._fit)

    def _fit(self, phrase: Phrase) -> tuple[str, ...]:
        references = self._senses.references(self._senses.look([phrase]))
        return tuple(thing.id for thing in references.candidates(phrase))
