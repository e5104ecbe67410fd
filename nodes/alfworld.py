"""An ALFWorld game in its own engine."""

from __future__ import annotations

from pathlib import Path

from tutee import srv
from tutee_core.errors import InputError, refusal
from tutee_core.messages import Code
from tutee_core.settings import HouseSettings
from tutee_core.worlds.alfworld.game import Game
from tutee_nodes.house_node import HouseNode


class AlfworldNode(HouseNode):
    def __init__(self) -> None:
        super().__init__("alfworld")
        if not (settings := self.settings(HouseSettings)).scene:
            raise InputError("ALFWorld needs a game: give a game.tw-pddl file as the scene")
        self._game, self._won = Game(Path(settings.scene).expanduser()), False
        self.get_logger().warning(f"The game's task is to: {self._game.task}")
        self.open(self._game, settings.fast)
        self.serve(srv.SimEdit, "sim/edit", self._edit)
        self.create_service(srv.SimTruth, "sim/truth", self._truth)

    def close(self) -> None:
        self._game.close()

    def acted(self) -> None:
        if self._game.won and not self._won:
            self._won = True
            self.get_logger().warning(f"The game was won in {self._game.steps} steps.")

    def _edit(self, *_: object) -> None:
        raise refusal(Code.INVALID, "an ALFWorld game cannot be edited")

    def _truth(
        self, _: srv.SimTruth.Request, response: srv.SimTruth.Response
    ) -> srv.SimTruth.Response:
        response.names, response.places = ["game"], ["won" if self._won else "open"]
        return response
