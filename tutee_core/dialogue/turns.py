"""Turn-taking between a stream of typed lines and the robot, as `tutee run` does it."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tutee_core.errors import RequestError
from tutee_core.language.tokens import is_about_progress, is_objection, is_stop
from tutee_core.messages import ASIDE, GOES_ON, Code, Event, EventKind, Outcome, Status, Utterance
from tutee_core.recovery.outages import Notice, Outages, outage
from tutee_core.worlds.edits import SimEdit, is_edit, parse_edit


class Robot(Protocol):
    def tell(self, text: str) -> int: ...

    def edit(self, edit: SimEdit) -> None: ...


class Display(Protocol):
    def taken(self, line: str) -> None:
        """A line's turn has come."""

    def overheard(self, line: str) -> None:
        """The line that is about to be taken was not typed here."""

    def pictured(self, path: Path) -> None:
        """The objects of a question have been numbered in this file."""

    def notified(self, notice: Notice) -> None: ...

    def show(self, event: Event) -> None: ...


class Turns:
    """Lines are taken in order, but a stop or a `/sim` line jumps the queue.

    Once the arm has set off, "no" and "never mind" are stops too, and "what are you doing?" is
    answered at once.

    The display hears that the robot is waiting only when it really is the user's turn. Lines that
    came before the robot was ready, as piped ones do, each get a turn of their own. While a
    node is down, it is nobody's turn.
    """

    def __init__(self, robot: Robot, display: Display) -> None:
        self._robot, self._display = robot, display
        self._early: list[str] = []
        self._queue: deque[tuple[str, bool]] = deque()
        self._unanswered: set[int] = set()
        self._waiting: Event | None = None
        self._moving = False
        self._answered: deque[int] = deque(maxlen=100)
        self._asides: deque[int] = deque(maxlen=100)
        self._told = deque([0], maxlen=1000)
        self._outages, self._lost, self._owes_turn = Outages(), set[str](), False

    @property
    def idle(self) -> bool:
        return self._waiting is not None and not self._unanswered and not self._outages.down

    @property
    def backlog(self) -> int:
        return len(self._early) + len(self._queue)

    @property
    def goes_on(self) -> bool:
        """Whether the robot will go on by itself if nobody answers."""
        return self._waiting is not None and self._waiting.status == GOES_ON

    def typed(self, line: str, own_turn: bool = False) -> None:
        if self._waiting is None:
            self._early.append(line)
        elif is_edit(line):
            self._edit(line)
            if self.idle:
                self._display.show(self._waiting)
        elif self._moving and not self.idle and is_about_progress(line[:10_000]):
            self._display.taken(line)
            with suppress(RequestError):  # A notice says why.
                self._told.append(self._robot.tell(line))
                self._asides.append(self._told[-1])
        elif self.idle or is_stop(line[:10_000]) or (self._moving and is_objection(line[:10_000])):
            while self._queue:  # The stop overrides these, and the robot says so.
                self._send(self._queue.popleft()[0])
            self._send(line)
        else:
            self._queue.append((line, own_turn))

    def overheard(self, utterance: Utterance) -> None:
        """Any line that the robot has heard. Word of it may come after the answer to it."""
        if utterance.id in self._told or utterance.id in self._unanswered:
            return
        self._display.overheard(utterance.text)
        if utterance.id not in self._answered:
            self._display.taken(utterance.text)
            self._unanswered.add(utterance.id)

    def halted(self, utterance: int) -> None:
        """A stop that came another way, such as a spoken one, also overrides the queue."""
        while self._queue and utterance > self._told[-1]:
            self._drop(self._queue.popleft()[0])

    def notified(self, notice: Notice) -> None:
        """A lost node overrides the queue too. What is typed later waits until it is back."""
        self._display.notified(notice)
        if not notice.halts:
            return
        if not self._outages.down:
            self.halted(notice.time_ns)
        self._outages.note(notice)
        self._lost.add(notice.node)
        if self._outages.down:
            return
        if self._unanswered and {"intake", "dialogue"} <= self._lost:  # Nobody else knew of them.
            self._unanswered.clear()
            self._fail(outage("dialogue"))
        self._lost.clear()
        self._go_on()

    def ended(self) -> None:
        """Call when it is idle and no more lines will come."""
        if self._waiting and self._waiting.name == "steps":
            self._robot.tell("cancel the lesson")
            reason = "the input ended before the lesson did"
            self._display.show(Event(EventKind.SAID, f"I have not kept that task: {reason}."))
            self._display.show(Event(EventKind.RESULT, reason, Code.STOPPED, Status.STOPPED))
        elif self._waiting and self._waiting.name != "command":
            self._robot.tell("never mind")  # A launched robot would take a later yes as the answer.
            reason = "the input ended before my question was answered"
            self._display.show(Event(EventKind.SAID, f"I did nothing: {reason}."))
            self._display.show(Event(EventKind.RESULT, reason, Code.STOPPED, Status.STOPPED))

    def heard(self, event: Event) -> None:
        if event.kind != EventKind.WAITING:
            self._moving |= event.kind == EventKind.ACTION
            if self.idle and self.goes_on:
                self._unanswered.add(event.utterance)
            if event.name == ASIDE and any(one < event.utterance for one in self._unanswered):
                self._unanswered.discard(event.utterance)  # In mid-task, it has no turn.
            self._display.show(event)
            return
        if event.utterance in self._asides:  # It came too late to be answered in mid-task.
            return
        is_no_news = self._waiting and not event.utterance and event.name == self._waiting.name
        self._waiting, self._moving = event, False
        self._owes_turn |= not is_no_news
        self._unanswered.discard(event.utterance)
        self._answered.append(event.utterance)
        self._go_on()

    def _go_on(self) -> None:
        if not (self.idle and self._waiting):
            return
        if self._owes_turn and (not self._queue or self._queue[0][1]):
            self._display.show(self._waiting)
        self._owes_turn = False
        if self._queue:
            self._send(self._queue.popleft()[0])
        while self._early:
            self.typed(self._early.pop(0), own_turn=True)

    def _send(self, line: str) -> None:
        self._display.taken(line)
        try:
            self._told.append(self._robot.tell(line))
        except RequestError as error:
            if error.outcome.code not in (Code.STALE, Code.BUSY):
                raise
            self._drop(line)
            self._fail(error.outcome)
        else:
            self._unanswered.add(self._told[-1])

    def _drop(self, line: str) -> None:
        self._display.show(Event(EventKind.SAID, f'I have dropped "{line[:60]}".'))

    def _fail(self, why: Outcome) -> None:
        self._display.show(Event(EventKind.RESULT, why.reason, why.code, why.status))
        self._owes_turn = True

    def _edit(self, line: str) -> None:
        self._display.taken(line)
        try:
            self._robot.edit(parse_edit(line))
        except RequestError as error:
            outcome = error.outcome
            self._display.show(
                Event(EventKind.SAID, f"The simulator refused that: {outcome.reason}")
            )
            if self.idle:
                self._display.show(
                    Event(EventKind.RESULT, outcome.reason, outcome.code, outcome.status)
                )
