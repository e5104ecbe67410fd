"""A simulator behind a robot's standard interfaces. Only the main thread touches it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack

from geometry_msgs.msg import Point

from tutee import msg, srv
from tutee_core.messages import EventKind
from tutee_core.worlds.edits import SimEdit, apply_edit
from tutee_core.worlds.optics import Pictures
from tutee_core.worlds.pacing import Pacer, Rate
from tutee_core.worlds.rooms.edits import edit_rooms
from tutee_core.worlds.simulation import Simulation
from tutee_nodes.arm_node import ArmNode
from tutee_nodes.convert import from_ros
from tutee_nodes.sim_base import SimBase
from tutee_nodes.sim_sensors import SimSensors

STATE_RATE, TF_RATE = 50.0, 10.0
"""In hertz of wall time."""


class SimulationNode(ArmNode):
    """A subclass builds its simulator, hands it to `offer`, and says how to `advance` it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.cleanup = ExitStack()

    def advance(self) -> Callable[[], Pictures] | None:
        """Take one step. If pictures of its end are due, return what gives them."""
        raise NotImplementedError

    def show(self) -> None:
        """Called after each step, for whoever watches."""

    def offer(self, simulator: Simulation, fast: bool) -> None:
        self._sim = simulator
        self._sensors, self._pacer = SimSensors(self, simulator), Pacer(simulator, fast)
        self.serve_arm(simulator)
        self._base = SimBase(self, simulator.carriage, self._soon) if simulator.carriage else None
        self.serve(srv.SimEdit, "sim/edit", self._edit)
        self.create_service(srv.SimTruth, "sim/truth", self._truth, callback_group=self.concurrent)
        self.create_subscription(msg.Event, "events", self._on_event, 100)

    def work(self) -> None:
        state, links = Rate(), Rate()
        while True:
            self._run_jobs(self._pacer.spare_time)
            shoot = self.advance()
            ended = self._ended_goals()
            base = self._base if self._base and (self._base.due or shoot) else None
            if shoot or ended or base or (self._sim.busy and state.due(STATE_RATE)):
                self._sensors.publish_state()
            if base:
                base.publish()
            self._answer(ended)
            if shoot:
                self._sensors.publish_pictures(shoot())
            if links.due(TF_RATE):
                self._sensors.publish_links()
            self.show()

    def close(self) -> None:
        self.cleanup.close()

    def _edit(self, request: srv.SimEdit.Request, _: srv.SimEdit.Response) -> None:
        def edit() -> None:
            if carriage := self._sim.carriage:
                edit_rooms(from_ros(SimEdit, request), self._sim, carriage)
            else:
                apply_edit(from_ros(SimEdit, request), self._sim)
            self._sensors.publish_state()  # So that any later look asks for a later frame.

        self._soon(edit).result()

    async def _truth(
        self, _: srv.SimTruth.Request, response: srv.SimTruth.Response
    ) -> srv.SimTruth.Response:
        answer = self._soon(self._sim.truth)
        await self.offload(answer.result)
        truth = answer.result()
        response.names, response.held = list(truth.centres), truth.held
        response.collisions = truth.collisions
        response.centres = [Point(x=x, y=y, z=z) for x, y, z in truth.centres.values()]
        return response

    def _on_event(self, event: msg.Event) -> None:
        if event.kind == EventKind.WAITING:
            self._pacer.expect_request()
