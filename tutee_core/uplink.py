"""What running on two machines adds: knowing when the link is down, and whose clock counts."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from tutee_core.errors import failure
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.tokens import is_stop
from tutee_core.messages import Code, Utterance

LOST = "I have lost the link to the workstation"


class Uplink:
    """The robot's view of the link. Until the first `beat` there is none to lose.

    It counts calls of `tick`, not seconds, so a node that is itself held up blames no link.
    """

    def __init__(self, timeout: float, period: float) -> None:
        self._allowed, self._missed = math.ceil(timeout / period), -math.inf

    def beat(self) -> None:
        self._missed = 0

    def tick(self) -> None:
        self._missed += 1

    @property
    def problem(self) -> str:
        return LOST if self._missed > self._allowed else ""

    def check(self) -> None:
        if problem := self.problem:
            raise failure(Code.STALE, problem)


class AwaitedLines:
    """Stands in for a parser that is out of reach. For one thread.

    The middleware delivers a line once the link is back, which may be minutes after it was said.
    So each line gets its answer now, and the parser's late reading of it is dropped.
    """

    def __init__(self, uplink: Uplink, take: Callable[[Intent], None]) -> None:
        self._uplink, self._take = uplink, take
        self._waiting: dict[int, Utterance] = {}
        self._answered: dict[int, bool] = {}
        """Lines that only one of `sent` and `parsed` has told of, and whether it stood in."""

    def sent(self, line: Utterance) -> None:
        if self._answered.pop(line.id, None) is None:
            self._waiting[line.id] = line

    def parsed(self, intent: Intent) -> None:
        line = intent.utterance.id
        if self._answered.pop(line, False):
            return
        if self._waiting.pop(line, None) is None:
            self._answered[line] = False
        self._take(intent)

    def tick(self) -> None:
        while self._uplink.problem and self._waiting:
            line = self._waiting.pop(min(self._waiting))
            self._answered[line.id] = True
            kind = IntentKind.STOP if is_stop(line.text) else IntentKind.UNKNOWN
            self._take(Intent(line, kind, reason=LOST))


class FollowedTime:
    """The robot's time on another machine: its latest stamp, and the time since that arrived.

    A picture has to be newer than the request for it, which no two system clocks could show.
    """

    def __init__(self, wall: Callable[[], float] = time.monotonic) -> None:
        self._wall, self._offset = wall, time.time() - wall()

    def heard(self, stamp: float) -> None:
        self._offset = stamp - self._wall()

    def now(self) -> float:
        return self._wall() + self._offset
