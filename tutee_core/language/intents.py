"""What an utterance means, before it is matched to the world. `msgs/` describes the fields."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from tutee_core.messages import Utterance


class IntentKind(StrEnum):
    COMMAND = "command"
    QUESTION = "question"
    FRAGMENT = "fragment"
    STOP = "stop"
    CANCEL = "cancel"
    RESUME = "resume"
    YES = "yes"
    NO = "no"
    CHAT = "chat"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Phrase:
    text: str = ""
    determiner: str = "the"
    count: int = 0
    noun: str = ""
    adjectives: tuple[str, ...] = ()
    rank: str = ""
    ordinal: int = 0
    relation: str = ""
    anchor: Phrase | None = None
    exceptions: tuple[Phrase, ...] = ()

    def walk(self) -> Iterator[Phrase]:
        """This phrase, and all that are inside it."""
        yield self
        for inner in (self.anchor, *self.exceptions):
            if inner:
                yield from inner.walk()


@dataclass(frozen=True)
class Frame:
    verb: str
    themes: tuple[Phrase, ...] = ()
    relation: str = ""
    goal: Phrase | None = None
    alternative: bool = False

    def phrases(self) -> Iterator[Phrase]:
        for phrase in (*self.themes, self.goal):
            if phrase:
                yield from phrase.walk()


@dataclass(frozen=True)
class Intent:
    utterance: Utterance
    kind: IntentKind
    frames: tuple[Frame, ...] = ()
    reason: str = ""
