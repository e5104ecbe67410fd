"""The console node's logic: it keeps the pages' board up to date, and passes on what they ask."""

from __future__ import annotations

import base64
import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Protocol

from tutee_core.console import maps
from tutee_core.console.board import Board
from tutee_core.console.conversation import Conversation, Entry
from tutee_core.console.tasks import Edit, Tasks
from tutee_core.errors import RequestError, refusal
from tutee_core.language.tokens import is_stop
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Code, Event, EventKind, NoteKind, Utterance, Viewfinder
from tutee_core.routines import Shelf

MOTION = "tutee: motion"
SILENT = 5.0
"""Seconds after which a report of health no longer counts, and a picture is no longer live."""
REREAD = 5.0
"""Seconds between readings of the tasks and the rules, which another program may have changed."""
STALE = 30.0
"""Seconds of waiting for a recording's words after which they are shown, and not acted on."""
RECORDINGS = 3
"""How many may wait for their words at once, so that a spoken stop can overtake a command."""
MOST_REPORTS = 100


class Robot(Protocol):
    def tell(self, text: str) -> None:
        """Give intake a line of the owner's."""

    def halt(self, line: str) -> None:
        """Halt the robot without intake's help, and then offer intake the line. It never waits."""

    def transcribe(self, sound: bytes) -> str: ...


class Console:
    """For any thread. What the pages ask for raises `RequestError` when it is refused."""

    def __init__(
        self, robot: Robot, memory: Memory, now: Callable[[], float] = time.monotonic
    ) -> None:
        self.board, self._robot, self._memory, self._now = Board(), robot, memory, now
        self._conversation, self._lock = Conversation(), threading.Lock()
        self._tasks, self._read_at = Tasks(Shelf(0)), -math.inf
        self._reports: dict[str, tuple[float, str, str]] = {}
        self._picture = math.nan, -math.inf
        """The stamp of the last one, and when that first came."""
        self._recordings, self._halts = threading.BoundedSemaphore(RECORDINGS), 0
        self._post_conversation()

    def heard(self, line: Utterance) -> None:
        with self._lock:
            self._conversation.line(line)
            self._post_conversation()

    def event(self, event: Event, time_ns: int) -> None:
        with self._lock:
            self._conversation.event(event, time_ns)
            self._post_conversation()
        if event.kind == EventKind.WAITING:
            self._read_at = -math.inf

    def notice(self, text: str, time_ns: int) -> None:
        with self._lock:
            self._conversation.add(Entry(time_ns, "notice", text))
            self._post_conversation()

    def halted(self) -> None:
        """Someone has said "stop", by whatever way."""
        self._halts += 1

    def believe(self, belief: Belief) -> None:
        self.board.post(map=maps.map_of(belief))

    def see(self, view: Viewfinder) -> None:
        if view.stamp != self._picture[0]:
            self._picture = view.stamp, self._now()
        self.board.post(
            picture=base64.b64encode(view.jpeg).decode(),
            camera={"width": view.width, "height": view.height, "regions": view.regions},
        )

    def report(self, statuses: Mapping[str, tuple[str, str]]) -> None:
        """By name, each with its level (ok, warn or error) and its message."""
        with self._lock:
            for name, status in statuses.items():
                if name in self._reports or len(self._reports) < MOST_REPORTS:
                    self._reports[name] = self._now(), *status

    def tick(self) -> None:
        """Call now and then, so that silence shows."""
        self.board.post(health=self._health(), live=self._now() - self._picture[1] < SILENT / 2)

    def reread(self) -> None:
        """Call now and then, from a thread that may wait for memory."""
        if not self.board.readers or self._now() - self._read_at < REREAD:
            return
        self._read_at = self._now()
        with suppress(RequestError):  # The pages keep what they have, and health tells why.
            rules = self._memory.read_notes(NoteKind.RULE)
            self.board.post(rules=[note.subject for note in reversed(rules)])
            self._current_tasks()

    def stop(self, line: str = "stop") -> bool:
        """It never waits. Return whether the executor is known to be there, to act on it."""
        self.halted()
        self._robot.halt(line)
        return MOTION in self._reports and self._now() - self._reports[MOTION][0] < SILENT

    def say(self, text: str, answers: str = "") -> None:
        """`answers` is the id of the turn whose question a button was shown for."""
        turn = self._conversation.turn
        if answers and (turn.busy or turn.id != answers):
            raise refusal(Code.STALE, "that question is no longer open")
        self._robot.tell(text)

    def edit(self, edit: Edit) -> None:
        if self._conversation.turn.busy:  # By its turn, a step's number might mean another step.
            raise refusal(Code.BUSY, "I am busy, so wait until I have finished, or stop me")
        self._robot.tell(self._current_tasks().line_for(edit))

    def listen(self, sound: bytes) -> tuple[str, bool]:
        """Return a recording's words, and whether they were passed on."""
        halts, began = self._halts, self._now()
        if not self._recordings.acquire(blocking=False):
            raise refusal(Code.BUSY, f"I am still making out {RECORDINGS} other recordings")
        try:
            text = self._robot.transcribe(sound)
        finally:
            self._recordings.release()
        if is_stop(text):
            self.stop(text)
        elif text and halts == self._halts and self._now() - began < STALE:
            self._robot.tell(text)
        else:
            return text, False
        return text, True

    def _current_tasks(self) -> Tasks:
        known = self._tasks
        if (shelf := self._memory.read_tasks(known.revision)).revision != known.revision:
            self._tasks = known = Tasks(shelf)
            self.board.post(tasks={"revision": known.revision, "trees": known.trees()})
        return known

    def _health(self) -> list[dict[str, str]]:
        with self._lock:
            reports = sorted(self._reports.items())
        return [
            {"name": name, "level": level, "message": message}
            if self._now() - time < SILENT
            else {"name": name, "level": "error", "message": "there is no word of it"}
            for name, (time, level, message) in reports
        ]

    def _post_conversation(self) -> None:
        self.board.post(chat=self._conversation.entries, turn=self._conversation.turn)
