"""What the rigs share: the way from a typed line to the dialogue, and from a stop to all."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tutee_core.control.guard import Guard
from tutee_core.decision.decider import Decider
from tutee_core.dialogue.dialogue import Dialogue
from tutee_core.language.intake import Intake
from tutee_core.language.intents import Intent
from tutee_core.messages import OWNER, Event, EventKind, Progress, Utterance
from tutee_core.settings import IntakeSettings
from tutee_core.understanding.tiers import Understanding


class Talking:
    """`on_event` lets a test act in the middle of a request."""

    executor: Guard
    decision: Decider
    dialogue: Dialogue

    def __init__(self, parser: Understanding) -> None:
        self.events: list[Event] = []
        self.choices: tuple[str, ...] = ()
        """The ids that the open question is about, in the order of their numbers."""
        self.automaton = Progress()
        self.on_event: Callable[[Event], None] = lambda _: None
        self._parser, self._intake = parser, Intake(IntakeSettings(), self._halt, self._heard)
        self._inbox: list[Intent] = []
        self._talking = False

    def say(self, text: str, source: str = OWNER) -> list[Event]:
        """Return the events up to the user's next turn. During a request, a line is queued."""
        start = len(self.events)
        self._intake.hear(text, source)
        if not self._talking:
            self._talking = True
            try:
                while self._inbox:
                    self.dialogue.hear(self._inbox.pop(0))
            finally:
                self._talking = False
        return self.events[start:]

    def _heard(self, utterance: Utterance) -> None:
        if not self.dialogue.interject(intent := self._parser.parse(utterance)):
            self._inbox.append(intent)

    def _show(self, things: tuple[str, ...]) -> None:
        self.choices = things

    def _follow(self, automaton: Progress) -> None:
        self.automaton = automaton

    def _halt(self, utterance: int) -> None:
        for part in (self.executor, self.decision, self.dialogue):
            part.halts.halt(utterance)

    def _emit(self, event: Event) -> None:
        self.events.append(event)
        self._intake.notice(event)
        self.on_event(event)


def said_in(events: Iterable[Event]) -> str:
    return " ".join(event.text for event in events if event.kind == EventKind.SAID)
