"""The executor's monitors: every action is judged here, whoever sent it."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from tutee_core.errors import RequestError, refusal
from tutee_core.messages import Belief, Code, ExecuteResult, Literal, Status
from tutee_core.rules.book import Book
from tutee_core.rules.course import Course, Progress
from tutee_core.rules.moments import UNSEEN, Moment


class Passage(NamedTuple):
    """Leave for one action, and the monitors after it."""

    course: Course
    moment: Moment
    after: Progress


class Warden:
    def __init__(self, book: Book) -> None:
        self._book, self._outdated = book, 0

    def admit(self, step: Literal, belief: Belief) -> Passage:
        """Refuses an action that breaks a rule, or that may."""
        course = self._book.course(belief)
        if belief.version <= self._outdated and course.is_bound():
            raise refusal(Code.STALE, "I have not looked since my last action, as my rules need")
        unseen = {one.args[0] for one in belief.facts if one.name == UNSEEN}
        moment = course.moment(step, course.situation, unseen)
        return Passage(course, moment, course.advanced(course.progress, moment))

    def begin(self, passage: Passage) -> None:
        """It is counted before it moves, so that a crash cannot hide it."""
        self._book.save(passage.course, passage.course.progress, passage.after)

    def end(self, passage: Passage, result: ExecuteResult, version: int) -> None:
        """An action that failed is taken off the count. `version` is the latest belief's."""
        self._outdated, status = version, result.outcome.status
        was_halted = status == Status.STOPPED or result.outcome.code == Code.STALE
        if status != Status.DONE and not (was_halted and _has_gripped(passage, result)):
            with suppress(RequestError):
                self._book.save(passage.course, passage.after, passage.course.progress)


def _has_gripped(passage: Passage, result: ExecuteResult) -> bool:
    """Whether the hand took hold, or let go, as the action was to."""
    held = passage.moment.after.rows("holding")
    return result.held != passage.course.belief.held and held == {(result.held,)} - {("",)}
