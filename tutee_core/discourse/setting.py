"""What the dialogue has to know about a kind of surroundings: a table, or a house."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tutee_core import tasks
from tutee_core.discourse.questions import ChoiceError, Request, Slot
from tutee_core.knowledge.semantic_map import Whereabouts
from tutee_core.language.intents import Frame, Phrase
from tutee_core.messages import TABLE, Belief, Literal, Mark, Thing
from tutee_core.planning.domain import Domain


@dataclass(frozen=True)
class Focus:
    """What was last talked about: what "it" or "them" is, and where "there" is."""

    things: tuple[str, ...] = ()
    place: str = ""
    origin: str = TABLE
    """What the thing in the hand was taken from."""


@dataclass(frozen=True)
class Grounded:
    goals: tuple[tasks.Condition, ...]
    plan: str
    """What it is going to do, in words."""
    result: str
    """What will be true afterwards, in words."""
    focus: Focus
    spared: tuple[str, ...] = ()
    meant: Mapping[Phrase, tuple[str, ...]] = field(default_factory=dict)
    """The things that each phrase was taken for."""
    marks: tuple[Mark, ...] = ()
    then: Callable[[Grounded, Sequence[Literal]], None] | None = None
    """If it is a step of something larger: what goes on, given the actions that it took."""

    @property
    def task(self) -> tasks.Task:
        return tasks.sequence(*(tasks.goal(*goal) for goal in self.goals))


class Refers(Protocol):
    def candidates(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        """The known things that a phrase could mean."""

    def named(self, phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        """Those that its noun and adjectives fit, wherever they are."""

    def loose(self) -> list[Thing]:
        """What lies about, and would be cleared away."""

    def is_empty(self, thing: Thing) -> bool: ...


class Setting(Protocol):
    domain: Domain
    sees_all: bool
    """Whether one look shows all that there is."""
    abilities: str
    """What the robot can do here, in a sentence."""

    def request(self, text: str, frames: Sequence[Frame]) -> Request: ...

    def is_deed(self, frame: Frame) -> bool:
        """Otherwise it is answered like a question."""

    def can(self, frame: Frame) -> bool:
        """Whether the robot has a way to do its verb."""

    def restorations(
        self, wanted: Mapping[str, Belief], look: Callable[[], Belief]
    ) -> Iterator[Grounded]:
        """The tasks that make each thing again as one look had it. Do each before the next."""

    def is_lasting(self, step: Literal) -> bool:
        """Whether nothing takes that action back."""

    def changes(self, before: Belief, after: Belief) -> dict[str, Literal]:
        """By thing, a goal for what somebody did to it between two looks."""

    def references(self, belief: Belief, focus: Focus) -> Refers: ...

    def which(
        self, name: str, things: Sequence[Thing], belief: Belief, request: Request, slot: Slot
    ) -> ChoiceError: ...

    def ground(
        self, request: Request, belief: Belief, focus: Focus, spared: Sequence[Thing]
    ) -> Grounded:
        """Raises a `QuestionError`, a `SearchError` or a `RequestError` when it cannot yet."""

    def worded(self, goal: tasks.Condition, belief: Belief) -> Grounded | None:
        """For a goal that nobody has put into words. None if too little is known to plan it."""

    def result(self, grounded: Grounded, before: Belief, after: Belief) -> str: ...

    def answer(self, question: Frame, belief: Belief, focus: Focus) -> tuple[str, list[Thing]]:
        """The answer, and the things that it is about."""

    def example(self, belief: Belief) -> str:
        """A command that suits what is there."""

    def whereabouts(self, belief: Belief) -> Whereabouts: ...
