"""The recent conversation, whichever front end each line came from, and whose turn it is."""

from __future__ import annotations

from bisect import insort
from dataclasses import dataclass, replace

from tutee_core.messages import ASIDE, GOES_ON, OWNER, Event, EventKind, Status, Utterance

KEPT = 200


@dataclass
class Entry:
    time: int
    """Nanoseconds of the wall clock."""
    kind: str
    """`line`, `said`, `action` or `notice`."""
    text: str
    note: str = ""
    """A line's source, unless it is the owner; a reply's tone; or an action's status."""


@dataclass(frozen=True)
class Turn:
    id: str = ""
    """Of the line that led to it, as text, since JavaScript's numbers would round it."""
    wants: str = ""
    """What a `waiting` event names. Empty until the robot has started."""
    busy: bool = False
    goes_on: bool = False
    stopped: bool = False
    """The last request was cut short in mid-motion, and can be taken up again."""


class Conversation:
    """Lines and events come by different topics, so their times decide the order."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._turn, self._action = Turn(), Entry(0, "action", "")
        self._asked = self._answered = 0

    @property
    def turn(self) -> Turn:
        return replace(self._turn, busy=self._turn.busy or self._asked > self._answered)

    def line(self, line: Utterance) -> None:
        """Intake repeats the unanswered ones for a dialogue that has been restarted."""
        self._asked, text = max(self._asked, line.id), line.text + "…" * line.truncated
        entry = Entry(line.id, "line", text, "" if line.source == OWNER else line.source)
        if entry not in self.entries:
            self.add(entry)

    def event(self, event: Event, time: int) -> None:
        time, self._answered = max(time, event.utterance + 1), max(self._answered, event.utterance)
        if event.kind == EventKind.SAID:
            self.add(Entry(time, "said", event.text, event.status))
        elif event.kind == EventKind.ACTION and event.status == Status.STARTED:
            self._end_action(Status.FAILED)
            self._action = self.add(Entry(time, "action", event.text, event.status))
        elif event.kind == EventKind.ACTION:
            self._end_action(event.status)
        elif event.kind == EventKind.WAITING:
            self._end_action(Status.FAILED)  # Its node died before it could say.
            if not event.utterance:  # A dialogue that has just started owes no answers.
                self._answered = self._asked
        self._turn = self._after(event)

    def add(self, entry: Entry) -> Entry:
        insort(self.entries, entry, key=lambda one: one.time)
        del self.entries[:-KEPT]
        return entry

    def _end_action(self, status: str) -> None:
        if self._action.note == Status.STARTED:
            self._action.note = status

    def _after(self, event: Event) -> Turn:
        turn = self._turn
        if event.kind == EventKind.WAITING:
            goes_on = event.status == GOES_ON
            return Turn(str(event.utterance), event.name, False, goes_on, turn.stopped)
        if event.kind == EventKind.ACTION:
            return replace(turn, busy=True, stopped=event.status == Status.STOPPED)
        if event.name == ASIDE:
            return turn
        if str(event.utterance) == turn.id and not (turn.busy or turn.goes_on):
            # The question has lapsed, and only a lesson asks on.
            return replace(
                turn, wants="steps" if event.name == "ask_for_instruction" else "command"
            )
        return replace(turn, busy=True, stopped=turn.stopped and event.status != Status.DONE)
