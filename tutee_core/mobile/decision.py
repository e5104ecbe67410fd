"""The decision node's logic for an arm on a base: that of a house, with a real hand and camera."""

from __future__ import annotations

from tutee_core.decision.run import Caller
from tutee_core.house.decision import HouseDecision
from tutee_core.messages import ExecuteResult, Literal, LookRequest, Outcome, Sighting
from tutee_core.mobile.shapes import MAPPED

SURVEYED = "surveyed"


class MobileDecision(HouseDecision):
    _hints, _stamp = LookRequest(), 0.0

    def execute(self, step: Literal, caller: Caller) -> Outcome:
        """The executor looks on its way, and a surprise at any of those looks ends the plan."""
        self.surprised = False
        return super().execute(step, caller)

    def _request(self) -> LookRequest:
        return self._hints

    def _take_in(self, sighting: Sighting) -> list[Literal]:
        mind, before, surprised = self.mind, dict(self.mind.looked), self.surprised
        fresh, self._stamp = super()._take_in(sighting), sighting.stamp
        self.surprised |= surprised
        self._hints = LookRequest(held=mind.belief(0, 0).held)
        for one in sighting.facts:
            # To be in a room is not yet to have seen it.
            if one.name == "in_room" and Literal(SURVEYED, one.args) not in mind.facts:
                del mind.looked[room := one.args[0]]
                mind.looked |= {room: before[room]} if room in before else {}
        mind.looked = {one.args[0]: 0 for one in sighting.facts if one.name == MAPPED} | mind.looked
        # A room may turn out to be part of another, and furniture may be taken away.
        extant = {one.args[0] for one in mind.facts if one.name in self.planner.domain.sorts}
        mind.things = {id_: thing for id_, thing in mind.things.items() if id_ in extant}
        return fresh

    def _now(self) -> float:
        """By the robot's clock, as the guard judges a belief's age."""
        return self._stamp

    def _executed(self, step: Literal, result: ExecuteResult) -> None:
        placed = self._hints.held if result.placed_at else ""
        self._hints = LookRequest(held=result.held, placed=placed, placed_at=result.placed_at)
        super()._executed(step, result)

    def _finished(self) -> None:
        """People come and go, so a look round the room lasts for one task."""
        with self._updating:
            self.mind.facts = {one for one in self.mind.facts if one.name != SURVEYED}
        super()._finished()
