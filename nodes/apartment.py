"""The simulated home."""

from __future__ import annotations

from tutee import srv
from tutee_core.settings import HouseSettings
from tutee_core.worlds.edits import SimEdit
from tutee_core.worlds.home.layout import load_layout
from tutee_core.worlds.home.simulator import Home
from tutee_nodes.convert import from_ros
from tutee_nodes.house_node import HouseNode


class ApartmentNode(HouseNode):
    def __init__(self) -> None:
        super().__init__("apartment")
        settings = self.settings(HouseSettings)
        self._home = Home(load_layout(settings.scene))
        self.open(self._home, settings.fast)
        self.serve(srv.SimEdit, "sim/edit", self._edit)
        self.create_service(srv.SimTruth, "sim/truth", self._truth)

    def _edit(self, request: srv.SimEdit.Request, _: srv.SimEdit.Response) -> None:
        with self.lock:
            self._home.edit(from_ros(SimEdit, request))

    def _truth(
        self, _: srv.SimTruth.Request, response: srv.SimTruth.Response
    ) -> srv.SimTruth.Response:
        with self.lock:
            places, response.held = self._home.places(), self._home.rules.held
        response.names, response.places = list(places), list(places.values())
        return response
