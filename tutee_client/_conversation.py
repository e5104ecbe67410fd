"""Gathers the events of one line into a result, while other people may be talking too."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Protocol

from tutee_client._results import Question, Result
from tutee_core.clock import STOPPED, Halts, Interrupt, never
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.language.intake import FLOODED
from tutee_core.language.tokens import is_stop
from tutee_core.messages import GOES_ON, PROGRAM, Code, Event, EventKind, Outcome, Status

_NO_LINE = -1
_HALTING = 15.0
"""Seconds to wait for word that the robot has stopped, after a deadline or on leaving."""


class Teller(Protocol):
    @property
    def sought(self) -> str: ...

    def tell(self, text: str, source: str, interrupt: Interrupt) -> int: ...


def unfinished(outcome: Outcome) -> Result:
    return Result(str(outcome.status), str(outcome.code), outcome.reason)


class Conversation:
    """For any thread. Calls are numbered, and a stop overrides those with smaller numbers."""

    def __init__(self) -> None:
        self._halts, self._speaking, self._is_up = Halts(), threading.Lock(), threading.Event()
        self._listeners: list[SimpleQueue[Event]] = []
        self._waiting = Event(EventKind.WAITING, name="command")
        self._line = _NO_LINE
        """The id of this client's last line."""

    def connect(self, link: Teller, options: Callable[[], tuple[str, ...]]) -> None:
        self._link, self._options = link, options

    def heard(self, event: Event) -> None:
        if event.kind == EventKind.WAITING:
            self._waiting = event
        elif event.kind == EventKind.RESULT and self._waiting.name != "steps":
            self._waiting = replace(self._waiting, name="command")  # A question may have lapsed.
        self._is_up.set()
        for listener in self._listeners.copy():
            listener.put(event)

    def await_robot(self, interrupt: Interrupt) -> None:
        while not self._is_up.wait(0.05):
            try:
                interrupt()
            except RequestError as error:
                if error.outcome == STOPPED:
                    raise
                raise failure(Code.TIMEOUT, f"no robot is ready at {self._link.sought}") from None

    def say(self, number: int, text: str, in_time: Interrupt, is_answer: bool) -> Result:
        if not self._speaking.acquire(blocking=False):
            if is_stop(text[:10_000]):
                return self.stop(number, in_time)
            raise refusal(Code.BUSY, "my last command has not finished; wait for it, or stop it")
        try:
            if is_answer and not self._open_question:
                raise refusal(Code.INVALID, "I have no question open to this client")

            def wanted() -> None:
                self._halts.interrupt(number)()
                in_time()

            self.await_robot(wanted)
            wanted()
            return self._exchange(number, text, in_time)
        finally:
            self._speaking.release()

    def stop(self, number: int, in_time: Interrupt) -> Result:
        self._halts.halt(number)
        events: list[Event] = []
        with self._listening() as inbox:
            _gather(inbox, self._link.tell("stop", PROGRAM, in_time), events, in_time)
        return self._result(events, STOPPED)

    def leave(self) -> None:
        """A launched robot must not go on moving, or take someone's later yes as the answer."""
        self._halts.halt(2**63)
        if self._speaking.locked() and self._is_up.is_set():
            self._link.tell("stop", PROGRAM, within(_HALTING))
            self._speaking.acquire(timeout=_HALTING)
        elif kind := self._open_question:
            line = "cancel the lesson" if kind == "steps" else "stop"
            self._link.tell(line, PROGRAM, within(_HALTING))

    @property
    def _open_question(self) -> str:
        waiting = self._waiting
        return waiting.name * (waiting.utterance == self._line and waiting.name != "command")

    @contextmanager
    def _listening(self) -> Iterator[SimpleQueue[Event]]:
        """From before the line is sent, as events may overtake its id."""
        self._listeners.append(inbox := SimpleQueue[Event]())
        try:
            yield inbox
        finally:
            self._listeners.remove(inbox)

    def _exchange(self, number: int, text: str, in_time: Interrupt) -> Result:
        events, self._line = list[Event](), _NO_LINE
        with self._listening() as inbox:
            try:
                self._line = self._link.tell(text, PROGRAM, in_time)
                if self._halts.overrides(number):  # That stop may have got there first.
                    self._link.tell("stop", PROGRAM, never)
                _gather(inbox, self._line, events, in_time)
            except RequestError as error:
                if error.outcome == FLOODED:  # It was not taken, and what runs is someone else's.
                    raise
                halting = within(_HALTING)
                with suppress(RequestError):
                    stop = self._link.tell("stop", PROGRAM, halting)
                    _gather(inbox, stop if self._line == _NO_LINE else self._line, events, halting)
                ended = unfinished(error.outcome)
                return replace(ended, said=_said(events), actions=_actions(events))
        return self._result(events, Outcome())

    def _result(self, events: list[Event], otherwise: Outcome) -> Result:
        said = [event.text for event in events if event.kind == EventKind.SAID]
        ending = Result("asking")
        if (kind := events[-1].name) == "command":
            question, ending = None, unfinished(otherwise)
        else:
            options = {"choice": self._options, "confirmation": lambda: ("yes", "no")}
            question = Question("".join(said[-1:]), kind, options.get(kind, tuple)())
        for event in (one for one in events if one.kind == EventKind.RESULT):
            ending = Result(event.status, event.name, event.text)
        return replace(ending, said=_said(events), question=question, actions=_actions(events))


def within(seconds: float) -> Interrupt:
    deadline = time.monotonic() + seconds

    def check() -> None:
        if time.monotonic() > deadline:
            raise failure(Code.TIMEOUT, f"the robot had not finished after {seconds:g} s")

    return check


def _gather(inbox: SimpleQueue[Event], line: int, events: list[Event], in_time: Interrupt) -> None:
    """Until the robot is at rest after that line, an idea of its own included."""
    while True:
        in_time()
        with suppress(Empty):
            event = inbox.get(timeout=0.05)
            is_rest = event.kind == EventKind.WAITING and event.status != GOES_ON
            # Someone else's turn may end it, by a veto, or if it was answered in mid-task.
            if event.utterance == line or (events and is_rest and event.utterance):
                events.append(event if event.utterance == line else replace(event, name="command"))
                if is_rest:
                    return


def _said(events: list[Event]) -> str:
    return " ".join(event.text for event in events if event.kind == EventKind.SAID)


def _actions(events: list[Event]) -> tuple[str, ...]:
    return tuple(e.text for e in events if (e.kind, e.status) == (EventKind.ACTION, Status.DONE))
