"""What the worlds without physics share: they tell what is seen, and carry out actions."""

from __future__ import annotations

import threading
import time

from tutee import srv
from tutee_core.errors import check
from tutee_core.house.world import World
from tutee_core.messages import Literal
from tutee_nodes.base import TuteeNode
from tutee_nodes.convert import from_ros, to_ros

PACE, FIRST_PACE, PAUSE = 0.4, 1.0, 1.0
"""Seconds: of an action; of the first after a pause, even when fast; and of such a pause."""


class HouseNode(TuteeNode):
    def open(self, world: World, fast: bool) -> None:
        self._world, self._fast, self._acted = world, fast, -PAUSE
        self.lock = threading.Lock()
        self.serve(srv.Look, "look", self._look)
        self.serve(srv.Act, "act", self._act)

    def acted(self) -> None:
        """Called after each action."""

    def _look(self, _: srv.Look.Request, response: srv.Look.Response) -> None:
        with self.lock:
            response.sighting = to_ros(self._world.sense())

    def _act(self, request: srv.Act.Request, _: srv.Act.Response) -> None:
        rested = time.monotonic() - self._acted > PAUSE
        time.sleep(FIRST_PACE if rested else 0 if self._fast else PACE)
        with self.lock:
            outcome = self._world.act(from_ros(Literal, request.step))
        self._acted = time.monotonic()
        self.acted()
        check(outcome)
