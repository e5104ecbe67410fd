"""The one writer of the home folder."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.qos import QoSProfile

from tutee import msg, srv
from tutee_core.language.intents import Intent
from tutee_core.memory.store import Store
from tutee_core.messages import Episode, Event, Note, Progress, Utterance, View
from tutee_core.records import entries
from tutee_core.records.logbook import Logbook
from tutee_core.recovery.outages import Notice
from tutee_core.settings import MemorySettings
from tutee_nodes.base import QUEUED, RETAINED, TuteeNode
from tutee_nodes.convert import from_ros, intent_from_ros, routine_from_ros, routine_to_ros, to_ros
from tutee_nodes.notices import storage_notifier

_Entering = Callable[[Any, int], entries.Entry | None]


class MemoryNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("memory")
        self._store = Store(self.settings(MemorySettings).home)
        self._store.erase_unnamed_views()
        self._log = Logbook(self._store.path.parent, storage_notifier(self))
        self._follow(Utterance, "awaited", RETAINED, entries.of_line)
        self._follow(Intent, "intent", QUEUED, entries.of_intent)
        self._follow(Event, "events", RETAINED, entries.of_event)
        self._follow(Progress, "plan", RETAINED, entries.of_plan)
        self._follow(Notice, "notices", RETAINED, entries.of_notice)
        self.serve(srv.Remember, "remember", self._remember)
        self.serve(srv.Recall, "recall", self._recall)
        self.serve(srv.WriteNotes, "write_notes", self._write_notes)
        self.serve(srv.ReadNotes, "read_notes", self._read_notes)
        self.serve(srv.WriteViews, "write_views", self._write_views)
        self.serve(srv.ReadViews, "read_views", self._read_views)
        self.serve(srv.WriteTasks, "write_tasks", self._write_tasks)
        self.serve(srv.ReadTasks, "read_tasks", self._read_tasks)
        self.beat()

    def close(self) -> None:
        self._log.close()

    def _follow(self, kind: Any, topic: str, qos: QoSProfile, enter: _Entering) -> None:
        def take(message: Any, info: dict[str, int]) -> None:
            with suppress(ValueError):  # A malformed message is not worth the node.
                value = intent_from_ros(message) if kind is Intent else from_ros(kind, message)
                self._log.add(enter(value, info["source_timestamp"]))

        self.create_subscription(getattr(msg, kind.__name__), topic, take, qos)

    def _remember(self, request: srv.Remember.Request, _: srv.Remember.Response) -> None:
        self._store.remember(from_ros(Episode, request.episode))

    def _recall(self, request: srv.Recall.Request, response: srv.Recall.Response) -> None:
        response.episodes = to_ros(self._store.recall(request.limit))

    def _write_notes(self, request: srv.WriteNotes.Request, _: srv.WriteNotes.Response) -> None:
        self._store.write_notes([from_ros(Note, note) for note in request.notes])

    def _read_notes(self, request: srv.ReadNotes.Request, response: srv.ReadNotes.Response) -> None:
        response.notes = to_ros(self._store.read_notes(request.kind, request.subject))

    def _write_views(self, request: srv.WriteViews.Request, _: srv.WriteViews.Response) -> None:
        self._store.write_views([from_ros(View, view) for view in request.views])

    def _read_views(self, request: srv.ReadViews.Request, response: srv.ReadViews.Response) -> None:
        response.views = to_ros(self._store.read_views(request.keys))

    def _write_tasks(
        self, request: srv.WriteTasks.Request, response: srv.WriteTasks.Response
    ) -> None:
        routines = [routine_from_ros(routine) for routine in request.routines]
        response.revision = self._store.write_tasks(routines, request.forgotten)

    def _read_tasks(self, request: srv.ReadTasks.Request, response: srv.ReadTasks.Response) -> None:
        shelf = self._store.read_tasks(request.known)
        response.revision = shelf.revision
        response.routines = [routine_to_ros(routine) for routine in shelf.routines]
