"""What a person has just put on the table, or moved on it: the likeliest meaning of "this"."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tutee_core import geometry
from tutee_core.discourse.setting import Focus
from tutee_core.messages import Belief, Literal, Thing

MOVED = 0.03
"""In metres. Less may be the camera's noise, or a nudge."""


class Attention:
    def __init__(self) -> None:
        self._last: Belief | None = None
        self._handled: set[str] = set()
        self._moved: tuple[str, ...] = ()
        self._focus: Focus | None = None

    def moved(self, focus: Focus) -> tuple[str, ...]:
        """Nothing, once something has been talked about since."""
        return self._moved if focus is self._focus else ()

    def handled(self, steps: Sequence[Literal]) -> None:
        """By the robot itself."""
        self._handled.update(thing for step in steps for thing in step.args[:1])

    def saw(self, belief: Belief, focus: Focus) -> None:
        last, own = self._last, {*self._handled, belief.held}
        if last and (moved := [t.id for t in belief.things if t.id not in own and _new(t, last)]):
            self._moved, self._focus = tuple(moved), focus
        self._last, self._handled = belief, set()


def _new(thing: Thing, last: Belief) -> bool:
    before = last.find(thing.id)
    return not before or math.dist(*(geometry.centre(t.shape) for t in (thing, before))) > MOVED
