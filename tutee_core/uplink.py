"""What running on two machines adds: knowing when the link is down, and whose clock counts."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable

from tutee_core.errors import failure
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.tokens import is_stop
from tutee_core.messages import Code, Outcome, Utterance
from tutee_core.recovery.outages import Outages

LOST = "I have lost the link to the workstation"
_SETTLED = 5
"""After so many beats, a node that was started again has been found by all the others."""
_LONGEST_PARSE = 120.0


class Uplink:
    """The robot's view of the link. Until the first `beat` there is none to lose.

    It counts calls of `tick`, not seconds, so a node that is itself held up blames no link.
    """

    def __init__(self, timeout: float, period: float) -> None:
        self._allowed, self._missed = math.ceil(timeout / period), 0
        self._owed: dict[str, int] = {}
        """The beats that each node has yet to send before the link counts as back."""

    def beat(self, node: str) -> None:
        self._missed, self._owed = 0, self._owed | {node: max(self._owed.get(node, 0) - 1, 0)}

    def tick(self) -> None:
        self._missed += 1
        if self._missed > self._allowed:
            self._owed = dict.fromkeys(self._owed, _SETTLED)

    @property
    def exists(self) -> bool:
        return bool(self._owed)

    @property
    def is_lost(self) -> bool:
        return any(self._owed.values())

    def check(self) -> None:
        if self.is_lost:
            raise failure(Code.STALE, LOST)


class AwaitedLines:
    """Answers the lines that the parser cannot, or that a lost node has spoilt. For one thread.

    The middleware delivers a line once the link is back, which may be minutes after it was said.
    So each line gets its answer now, and the parser's late reading of it is dropped.
    """

    def __init__(
        self,
        uplink: Uplink,
        outages: Outages,
        take: Callable[[Intent], None],
        turn_away: Callable[[Utterance, Outcome], None],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._uplink, self._take, self._turn_away, self._now = uplink, take, turn_away, now
        self._outages = outages
        self._waiting: dict[int, tuple[Utterance, float]] = {}
        self._parsed: deque[int] = deque(maxlen=100)
        self._answered: set[int] = set()

    def sent(self, line: Utterance) -> None:
        if line.id not in self._parsed and line.id not in self._answered:
            self._waiting[line.id] = line, self._now() + _LONGEST_PARSE

    def parsed(self, intent: Intent) -> None:
        if (line := intent.utterance).id and line.id in self._parsed:  # Intake sent it again.
            return
        self._parsed.append(line.id)
        self._waiting.pop(line.id, None)
        if line.id in self._answered:
            return
        if why := self._outages.spoiling(line.id):
            self._answer(line, why)
        else:
            self._take(intent)

    def tick(self) -> None:
        for line, deadline in list(self._waiting.values()):
            if why := self._outages.spoiling(line.id) or self._unread(deadline):
                del self._waiting[line.id]
                self._answer(line, why)

    def _unread(self, deadline: float) -> Outcome | None:
        if self._uplink.is_lost:
            return failure(Code.STALE, LOST).outcome
        late = f"the parser did not read that in {_LONGEST_PARSE:g} s"
        is_late = self._now() >= deadline and (self._uplink.exists or self._outages.has_had_any)
        return failure(Code.TIMEOUT, late).outcome if is_late else None

    def _answer(self, line: Utterance, why: Outcome) -> None:
        self._answered.add(line.id)
        if is_stop(line.text):
            self._take(Intent(line, IntentKind.STOP))
        else:
            self._turn_away(line, why)


class FollowedTime:
    """The robot's time on another machine: its latest stamp, and the time since that arrived.

    A picture has to be newer than the request for it, which no two system clocks could show.
    """

    def __init__(self, wall: Callable[[], float] = time.monotonic) -> None:
        self._wall, self._offset = wall, time.time() - wall()
        self._is_known = threading.Event()

    def heard(self, stamp: float) -> None:
        self._offset = stamp - self._wall()
        self._is_known.set()

    def require(self, topic: str, timeout: float) -> None:
        """Pictures may begin to arrive before the topic that tells the time does."""
        if not self._is_known.wait(timeout):
            raise failure(Code.STALE, f"I hear nothing about the arm on {topic}")

    def now(self) -> float:
        return self._wall() + self._offset
