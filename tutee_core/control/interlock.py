"""What keeps the arm from moving: a latch, and the parts of the system that have gone quiet."""

from __future__ import annotations

from tutee_core.clock import Clock, Interrupt, Stopwatch
from tutee_core.errors import RequestError, refusal
from tutee_core.messages import Code, Outcome, Status
from tutee_core.recovery.keepsakes import keep, kept, was_restarted

FIRST_MOTION = "I have not moved this arm yet"
_FORGOTTEN = "I was started again, and cannot tell whether I had been halted"


class Interlock:
    """For any thread.

    A hold lasts while its source says so, as a pressed button does. It also sets the latch, which
    only `resume` clears, so nothing starts again merely because a hold has ended.
    """

    def __init__(self, clock: Clock, silence: float, latched: bool) -> None:
        self.silence, self.scale = silence, 1.0
        """The share of full speed that the pendant allows."""
        self._clock, self._latchings = clock, (0, "")
        unknown = _FORGOTTEN if was_restarted() else FIRST_MOTION * latched
        self._latch, self._holds = kept("latch", (unknown, dict[str, str]()))
        self._keep()
        self._beats: dict[str, tuple[Stopwatch, str]] = {}
        self._required: list[Interrupt] = []

    def latch(self, reason: str) -> None:
        self._latch, self._latchings = reason, (self._latchings[0] + 1, reason)
        self._keep()

    def watching(self, interrupt: Interrupt) -> Interrupt:
        """For one action: a latch ends it, even one that is cleared again before it is noticed."""
        before = self._latchings

        def check() -> None:
            interrupt()
            if (latest := self._latchings) != before:
                raise RequestError(Outcome(Status.STOPPED, Code.HALTED, self._held() or latest[1]))

        return check

    def hold(self, source: str, reason: str) -> None:
        """An empty reason ends this source's hold."""
        if self._holds.get(source) != reason:
            self._holds[source] = reason
            self._keep()
        if reason and not self._latch:
            self.latch(f"I was halted, because {reason}")

    def set_scale(self, scale: float) -> None:
        self.scale = min(max(scale, 0.0), 1.0)
        paused = "the arm is paused on its pendant, or in a protective stop"
        self.hold("speed scaling", "" if self.scale > 0 else paused)

    def set_running(self, running: bool) -> None:
        stopped = "the arm's program is not running, as after a protective stop"
        self.hold("program", "" if running else stopped)

    def beat(self, node: str, problem: str) -> None:
        """From its first heartbeat on, a node must keep them coming."""
        self._beats[node] = Stopwatch(self._clock), problem

    def require(self, check: Interrupt) -> None:
        """Nothing moves while this raises."""
        self._required.append(check)

    def resume(self) -> None:
        if held := self._held():
            raise refusal(Code.HALTED, held)
        self._latch = ""
        self._keep()

    def check(self, moving: bool = False) -> None:
        """Raise unless the arm may move."""
        if reason := self._held() or (self._latch if moving else ""):
            raise RequestError(Outcome(Status.STOPPED, Code.HALTED, reason))
        for required in self._required:
            required()
        for node, (since, problem) in self._beats.copy().items():
            if since.elapsed > self.silence:
                problem = f"the heartbeat of the {node} node has stopped"
            if problem:
                raise RequestError(Outcome(Status.FAILED, Code.STALE, problem))
        if self._latch:
            raise refusal(Code.LATCHED, self._latch)

    def _keep(self) -> None:
        keep("latch", (self._latch, self._holds.copy()))

    def _held(self) -> str:
        return next(filter(None, self._holds.copy().values()), "")
