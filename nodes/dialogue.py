"""Intents in, tasks to the decision node, and events out."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from std_srvs.srv import Trigger

from tutee import action, msg, srv
from tutee_core.clock import Interrupt
from tutee_core.dialogue.dialogue import Dialogue, asks_what_it_is_doing
from tutee_core.errors import refusal
from tutee_core.language.intents import Intent
from tutee_core.messages import (
    Belief,
    Code,
    Event,
    EventKind,
    Explanation,
    Outcome,
    PerformResult,
    Query,
    Report,
    Utterance,
    View,
    Words,
)
from tutee_core.recovery.keepsakes import was_restarted
from tutee_core.robots.profile import load_profile
from tutee_core.settings import DialogueSettings
from tutee_core.tasks import PerformGoal
from tutee_core.uplink import AwaitedLines
from tutee_nodes.base import BEAT_PERIOD, LATEST, QUEUED, RETAINED, TuteeNode
from tutee_nodes.clients import LOOK, Action, MemoryClient, Observer, Service
from tutee_nodes.convert import from_ros, intent_from_ros, task_to_ros, to_ros
from tutee_nodes.notices import outages_of
from tutee_nodes.uplink import watch_link

LONGEST_TASK, REMINDER = 86_400.0, 30.0


class DialogueNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("dialogue")
        self._events = self.create_publisher(msg.Event, "events", RETAINED)
        self._observer, self._perform = Observer(self), Action(self, action.Perform, "perform")
        self._choices = self.create_publisher(msg.Choices, "choices", LATEST)
        automata = self.create_publisher(msg.Progress, "automaton", LATEST)
        automata.publish(msg.Progress())
        self._memory = MemoryClient(self)
        self._portray = Service(self, srv.Portray, "portray", LOOK)
        self._explain = Service(self, srv.Explain, "explain", 30.0)
        self._resume, settings = (
            Service(self, Trigger, "resume", 10.0),
            self.settings(DialogueSettings),
        )
        self._dialogue = Dialogue(
            settings,
            load_profile(settings.robot),
            self,
            self._memory,
            self._unlatch,
            self._emit,
            self._show,
            portray=self._views_of,
            show_progress=lambda progress: automata.publish(to_ros(progress)),
        )
        self.beat()
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._uplink = watch_link(self, settings.link_timeout)
        lines = AwaitedLines(self._uplink, outages_of(self), self._on_intent, self._turn_away)
        self._intents = self.create_subscription(
            msg.Intent, "intent", lambda intent: lines.parsed(intent_from_ros(intent)), QUEUED
        )
        self.create_subscription(
            msg.Utterance, "awaited", lambda line: lines.sent(from_ros(Utterance, line)), QUEUED
        )
        self.every(BEAT_PERIOD, lines.tick)
        self.obey(self._dialogue.halts)

    def prepare(self) -> None:
        self._await_graph()
        self.rejoin()
        self._show(())
        self._dialogue.greet(aloud=not was_restarted())

    def work(self) -> None:
        while True:
            with suppress(Empty):
                self.guarded(self._inbox.get(timeout=0.2))
            self.guarded(self._dialogue.tick)

    def observe(self, words: Words, interrupt: Interrupt) -> Belief:
        return self._observer.observe(words, interrupt)

    def perform(self, goal: PerformGoal, report: Report) -> PerformResult:
        message = to_ros(goal, action.Perform.Goal(task=task_to_ros(goal.task)), ("task",))
        return from_ros(PerformResult, self._perform.run(message, report, bool, LONGEST_TASK))

    def explain(self, query: Query) -> Explanation:
        return from_ros(Explanation, self._explain(to_ros(query, srv.Explain.Request())))

    def _views_of(self, thing: str) -> list[View]:
        found = self._portray(srv.Portray.Request(thing=thing), self._uplink.check).views
        return [from_ros(View, view) for view in found]

    def _on_intent(self, intent: Intent) -> None:
        """A question about the task in hand calls a service, so it needs a thread of its own."""

        def interject() -> None:
            if not self._dialogue.interject(intent):
                self._inbox.put(hear)

        hear = partial(self._dialogue.hear, intent)
        if asks_what_it_is_doing(intent):
            threading.Thread(target=self.guarded, args=(interject,), daemon=True).start()
        else:
            self._inbox.put(hear)

    def _turn_away(self, line: Utterance, why: Outcome) -> None:
        self._inbox.put(partial(self._dialogue.turn_away, line, why))

    def _unlatch(self) -> None:
        if not (answer := self._resume(Trigger.Request())).success:
            raise refusal(Code.HALTED, answer.message)

    def _show(self, things: tuple[str, ...]) -> None:
        self._choices.publish(msg.Choices(things=things))

    def _emit(self, event: Event) -> None:
        if event.kind == EventKind.SAID:
            self.get_logger().info(event.text)
        self._events.publish(to_ros(event))

    def _await_graph(self) -> None:
        """There is no deadline here, as a first start downloads a model."""
        servers = (self._observer, self._perform, self._memory)
        parts = {server.name: server.ready for server in servers}
        parts["the parser"] = lambda: self._intents.get_publisher_count() > 0
        reminded = time.monotonic()
        while missing := [name for name, ready in parts.items() if not ready()]:
            if time.monotonic() - reminded > REMINDER:
                self.get_logger().warning(f"Still waiting for {', '.join(missing)}")
                reminded = time.monotonic()
            time.sleep(0.05)
