"""Notices about the nodes, and what follows from them for everyone who hears them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from tutee_core.clock import Interrupt
from tutee_core.errors import RequestError, failure
from tutee_core.messages import Code, Outcome

BYSTANDERS = ("console", "recorder")
"""The robot goes on without these nodes."""


class News(StrEnum):
    DIED = "died"
    FROZE = "froze"
    BACK = "back"
    TROUBLE = "trouble"
    WELL = "well"


@dataclass(frozen=True)
class Notice:
    node: str
    code: str
    text: str
    time_ns: int

    @property
    def halts(self) -> bool:
        """Whether it overrides every line that came before it, as a stop does."""
        return self.code in (News.DIED, News.FROZE, News.BACK) and self.node not in BYSTANDERS


def outage(node: str) -> Outcome:
    return failure(Code.STALE, f"the {node} node stopped working").outcome


class Outages:
    """Which nodes are down. One thread calls `note`, and any may ask."""

    def __init__(self) -> None:
        self.down: tuple[str, ...] = ()
        self._losses, self._latest = Counter[str](), (0, "")

    def note(self, notice: Notice) -> None:
        if not notice.halts:
            return
        self._latest = max(self._latest, (notice.time_ns, notice.node))
        others = tuple(node for node in self.down if node != notice.node)
        self.down = others if notice.code == News.BACK else (*others, notice.node)
        self._losses[notice.node] += notice.code != News.BACK

    @property
    def has_had_any(self) -> bool:
        return bool(self._losses)

    def check(self) -> None:
        for node in self.down:
            raise RequestError(outage(node))

    def spoiling(self, utterance: int) -> Outcome | None:
        """Why a line is not carried out, if it came before every node was back."""
        until, node = self._latest
        return outage((*self.down, node)[0]) if self.down or utterance < until else None

    def awaiting(self, nodes: Collection[str], interrupt: Interrupt) -> Interrupt:
        """For one call, which gets no answer once any of these nodes has been lost."""
        before = {node: self._losses[node] for node in nodes}

        def check() -> None:
            interrupt()
            for node, losses in before.items():
                if node in self.down or self._losses[node] != losses:
                    raise RequestError(outage(node))

        return check
