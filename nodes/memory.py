"""The one writer of the home folder."""

from __future__ import annotations

from tutee import srv
from tutee_core.memory.store import Store
from tutee_core.messages import Episode
from tutee_core.settings import MemorySettings
from tutee_nodes.base import TuteeNode
from tutee_nodes.convert import from_ros, to_ros


class MemoryNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("memory")
        self._store = Store(self.settings(MemorySettings).home)
        self.serve(srv.Remember, "remember", self._remember)
        self.serve(srv.Recall, "recall", self._recall)

    def _remember(self, request: srv.Remember.Request, _: srv.Remember.Response) -> None:
        self._store.remember(from_ros(Episode, request.episode))

    def _recall(self, request: srv.Recall.Request, response: srv.Recall.Response) -> None:
        response.episodes = to_ros(self._store.recall(request.limit))
