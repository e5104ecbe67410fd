"""Tells, changes, renames and forgets learned tasks, and the lesson that is open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tutee_core.discourse.questions import NO_REQUEST, ConfirmationError, not_understood
from tutee_core.discourse.replies import Voice, reply
from tutee_core.errors import RequestError, refusal
from tutee_core.language import chunks, prose
from tutee_core.language.intents import Directive
from tutee_core.messages import Code, Outcome
from tutee_core.routines import Method, Routine, Step, rewritten
from tutee_core.tasks import Kind
from tutee_core.teaching import editing, telling
from tutee_core.teaching.history import History
from tutee_core.teaching.index import key
from tutee_core.teaching.lessons import Lesson
from tutee_core.teaching.pronouns import Topic, folded
from tutee_core.teaching.reading import Reading, Sort
from tutee_core.teaching.running import Argument
from tutee_core.teaching.segmenting import Segmenter

ACTS = frozenset("how list rename forget change delete before after fix vary".split())
_MOST_LISTED = 20
_IN_HAND = (
    "",
    "it",
    "that",
    "this",
    "this task",
    "that task",
    "the task",
    "the lesson",
    "do it",
    "do that",
)


class Editor:
    def __init__(self, reading: Reading, history: History, voice: Voice, abilities: str) -> None:
        self._reading, self._library, self._history = reading, reading.library, history
        self._segmenter, self._voice, self._abilities = Segmenter(reading), voice, abilities
        self.latest = ""
        """The heading of the task that was last learned or talked about."""

    def find(self, words: str) -> Routine | None:
        """The task that words name, with or without its things. It may be an open lesson's."""
        lessons, index = self._history.lessons, self._library.index
        if words in _IN_HAND:
            return _draft(lessons[-1]) if lessons else self._library.routines.get(self.latest)
        said = [w for w in chunks.tokens(words) if w not in ("task", "skill", "routine", "lesson")]
        said = said[1:] if said[:1] == ["the"] else said
        words = chunks.joined(said)
        if call := index.match(words):
            return call.routine
        for lesson in (one for one in reversed(lessons) if one.heading and said):
            if key(lesson.heading)[0][0] == chunks.plain_verb(said[0]):
                return _draft(lesson)
        if len(found := index.starting(words)) == 1:
            return found[0]
        return call.routine if (call := index.guess(words)) else None

    def obey(self, meant: Directive) -> list[Step]:
        """Return any new steps, which may be unknown."""
        if meant.act == "list":
            self._list()
            return []
        if not (routine := self.find(meant.task)):
            raise self._missing(meant)
        self.latest, new = routine.heading, list[Step]()
        if meant.act == "how":
            told = telling.account(routine) if routine.methods else "I have no steps for it yet"
            self._voice.finish(Outcome(), reply("answer", answer=prose.sentence(told)))
        elif meant.act == "forget":
            self._forget(routine)
        elif meant.act == "rename":
            self._rename(routine, editing.renamed(routine.heading, meant.words))
        elif meant.act == "fix":
            self._store(routine, [editing.with_constant(routine, meant.words)])
        elif meant.act == "vary":
            self._store(routine, editing.with_parameter(routine, meant.words))
        elif (
            meant.act == "change"
            and not chunks.starts_clause(meant.words.split())
            and "step" not in meant.step
        ):
            self._store(routine, [editing.substituted(routine, meant.step, meant.words)])
        else:
            new = self._steps(routine, meant.words) if meant.act != "delete" else []
            at = editing.position(
                routine, meant.step or ("step 1" if meant.act == "before" else "last")
            )
            self._store(routine, [editing.spliced(routine, at, meant.act, new)])
        return new

    def _list(self) -> None:
        names = sorted(map(telling.name, self._library.routines.values()))
        more = [f"{len(names) - _MOST_LISTED} more"] * (len(names) > _MOST_LISTED)
        listed = prose.listing([*(f'"{name}"' for name in names[:_MOST_LISTED]), *more])
        told = (
            reply("known_tasks", tasks=listed)
            if names
            else reply("no_tasks", abilities=self._abilities)
        )
        self._voice.finish(Outcome(), told)

    def _missing(self, meant: Directive) -> RequestError:
        if meant.task in _IN_HAND:
            return RequestError(not_understood("I did not hear which task you mean"))
        if len(found := self._library.index.starting(meant.task)) > 1:
            names = prose.listing([f'"{telling.name(one)}"' for one in found[:5]], "or")
            return RequestError(not_understood(f"that could be {names}"))
        if meant.act == "how" and self._reading.sort(meant.task) == Sort.BUILT_IN:
            return RequestError(not_understood("nobody taught me that: I plan it each time"))
        return RequestError(not_understood(f'I have not been taught how to "{meant.task[:60]}"'))

    def _steps(self, routine: Routine, words: str) -> list[Step]:
        names = telling.names_for(routine.heading)
        scope = {
            gap: Argument((), {"it": "something"}.get(name, name.lower()))
            for gap, name in names.items()
        }
        topic = Topic("".join(f"{{{gap}}}" for gap in routine.gaps[:1]))
        lesson = self._lesson(routine) or Lesson(routine.heading, scope, topic=topic, moves=False)
        steps = replace(lesson, topic=topic).generalised(
            self._segmenter.readable(words), self._reading, lambda _: ()
        )
        return folded(steps, self._reading.is_planned)

    def _lesson(self, routine: Routine) -> Lesson | None:
        return next((one for one in self._history.lessons if _draft(one) == routine), None)

    def _store(self, old: Routine, new: Sequence[Routine]) -> None:
        if lesson := self._lesson(old):
            if new[0].heading != old.heading:
                raise refusal(Code.INVALID, "tell me that again once the lesson is over")
            lesson.steps = [step for method in new[0].methods for step in method.steps]
        elif not new[0].methods:
            raise refusal(
                Code.INVALID, f'that is its only step. Say "forget how to {telling.name(old)}"'
            )
        else:
            self._history.save(new, [old.heading])
        self.latest = new[0].heading
        told = telling.account(new[0]) if new[0].methods else "there are no steps"
        self._voice.finish(Outcome(), reply("changed", account=told))

    def _rename(self, old: Routine, heading: str) -> None:
        new = replace(
            old, heading=heading, also=tuple(one for one in old.also if key(one) != key(heading))
        )

        def calling(step: Step) -> str:
            call = self._library.match(step.words) if step.kind == Kind.GOAL else None
            return replace(call, routine=new).words if call and call.routine == old else step.words

        def updated(one: Routine) -> Routine:
            return replace(
                one,
                methods=tuple(replace(m, steps=rewritten(m.steps, calling)) for m in one.methods),
            )

        if lesson := self._lesson(old):
            lesson.heading = heading
        elif (other := self._library.index.holder(heading)) and other != old:
            raise refusal(Code.INVALID, f'I already know how to "{telling.name(other)}"')
        else:
            self._history.save(
                [updated(one) for one in (new, *self._library.callers(old))], [old.heading]
            )
        self.latest = heading
        self._voice.finish(
            Outcome(), reply("renamed", old=telling.name(old), new=telling.name(new))
        )

    def _forget(self, routine: Routine, warned: bool = False) -> None:
        name = telling.name(routine)
        if routine.heading not in self._library.routines:
            raise refusal(Code.INVALID, 'I am still learning that. Say "cancel the lesson"')
        if not warned and (callers := self._library.callers(routine)):
            names = prose.listing([f'"{telling.name(one)}"' for one in callers[:_MOST_LISTED]])
            asks = reply("needed_by", task=name, callers=names)
            raise ConfirmationError(asks, NO_REQUEST, partial(self._forget, routine, True))
        self._history.save([], [routine.heading])
        self._voice.finish(Outcome(), reply("forgotten", task=name))


def _draft(lesson: Lesson) -> Routine:
    return Routine(lesson.heading, (Method(tuple(lesson.steps), lesson.when),) * bool(lesson.steps))
