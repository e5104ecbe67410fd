"""The web console: the graph's topics out to browsers, and the owner's lines and stops in."""

from __future__ import annotations

import os
import time
from array import array
from collections.abc import Callable
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import String

from tutee import msg, srv
from tutee_core.console.access import TOKEN
from tutee_core.console.console import Console
from tutee_core.console.maps import floor_of
from tutee_core.console.server import SOUND_RATE, Server
from tutee_core.errors import failure
from tutee_core.messages import OWNER, Belief, Code, Event, Progress, Utterance, Viewfinder
from tutee_core.settings import ConsoleSettings
from tutee_nodes.base import LATEST, RETAINED, TuteeNode
from tutee_nodes.clients import MemoryClient, Service, told
from tutee_nodes.convert import from_ros
from tutee_nodes.wheels import FLOOR, FLOOR_POSE, floor_from_ros, pose_from_ros

TELLING, TRANSCRIBING = 10.0, 600.0
"""Seconds for intake to take a line, and to make out a recording, which may need a download."""
_LEVELS = {DiagnosticStatus.OK: "ok", DiagnosticStatus.WARN: "warn"}


class ConsoleNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("console")
        settings = self.settings(ConsoleSettings)
        self._halts = self.create_publisher(msg.Halt, "halt", RETAINED)
        self._tell = Service(self, srv.Tell, "tell", TELLING)
        self._transcribe = Service(self, srv.Transcribe, "transcribe", TRANSCRIBING)
        self._told_to_stop = 0.0
        self._console = console = Console(self, MemoryClient(self))
        self._follow(console)
        self._watching: list[Any] = []
        self.every(0.25, self._tick)
        self._server = Server(console, settings.console_host, settings.console_port)
        address = self._server.address
        self.create_publisher(String, "console/address", LATEST).publish(String(data=address))
        secret = f"?token=${TOKEN}" if os.environ.get(TOKEN) else ""
        self.get_logger().info(f"The console is at {address}{secret}")

    def work(self) -> None:
        while True:
            self.guarded(self._console.reread)
            time.sleep(0.1)

    def close(self) -> None:
        self._server.close()

    def tell(self, text: str) -> None:
        told(self._require(self._tell)(_line(text)))

    def halt(self, line: str) -> None:
        """Intake is on this machine, so a line's id is a time on this clock."""
        self._halts.publish(msg.Halt(utterance=time.time_ns()))
        # A key that is held down must not fill the dialogue's queue.
        if self._tell.ready() and time.monotonic() - self._told_to_stop > 0.5:
            self._told_to_stop = time.monotonic()
            self._tell.send(_line(line))

    def transcribe(self, sound: bytes) -> str:
        samples = array("h", sound[: len(sound) // 2 * 2])
        request = srv.Transcribe.Request(samples=samples, rate=SOUND_RATE)
        return str(self._require(self._transcribe)(request).text)

    def _require(self, service: Service) -> Service:
        """A line must not wait for intake, and be acted on long after it was typed."""
        if not service.ready():
            raise failure(Code.TIMEOUT, "I cannot take that in, as my intake node is not running")
        return service

    def _follow(self, console: Console) -> None:
        def follow(kind: Any, topic: str, take: Callable[[Any], object], qos: Any = LATEST) -> None:
            self.create_subscription(kind, topic, lambda m: self.guarded(partial(take, m)), qos)

        def on_event(event: msg.Event, info: dict[str, int]) -> None:
            console.event(from_ros(Event, event), info["source_timestamp"])

        post = console.board.post
        self.create_subscription(msg.Event, "events", on_event, RETAINED)
        follow(msg.Utterance, "awaited", lambda m: console.heard(from_ros(Utterance, m)), RETAINED)
        follow(msg.Notice, "notices", lambda m: console.notice(m.text, m.time_ns), RETAINED)
        follow(msg.Halt, "halt", lambda _: console.halted(), 10)
        follow(msg.Choices, "choices", lambda m: post(choices=list(m.things)))
        follow(msg.Progress, "plan", lambda m: post(plan=from_ros(Progress, m)))
        follow(msg.Progress, "automaton", lambda m: post(automaton=from_ros(Progress, m)))
        follow(msg.Belief, "belief", lambda m: console.believe(from_ros(Belief, m)))
        follow(OccupancyGrid, FLOOR, lambda m: post(floor=floor_of(floor_from_ros(m))))
        follow(DiagnosticArray, "diagnostics", self._on_diagnostics, 10)

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        ours = (one for one in report.status if one.name.startswith("tutee: "))
        self._console.report({s.name: (_LEVELS.get(s.level, "error"), s.message) for s in ours})

    def _tick(self) -> None:
        """Perception draws only for subscribers, so this is one only while a page is open."""
        console = self._console
        console.tick()
        if console.board.readers and not self._watching:
            self._watching = [
                self.create_subscription(
                    msg.Viewfinder, "viewfinder", lambda m: console.see(from_ros(Viewfinder, m)), 1
                ),
                self.create_subscription(
                    PoseStamped,
                    FLOOR_POSE,
                    lambda m: console.board.post(pose=[round(v, 2) for v in pose_from_ros(m.pose)]),
                    1,
                ),
            ]
        while self._watching and not console.board.readers:
            self.destroy_subscription(self._watching.pop())


def _line(text: str) -> srv.Tell.Request:
    return srv.Tell.Request(text=text.replace("\0", " "), source=OWNER)
