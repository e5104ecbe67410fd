"""A request as it stands, and the questions that hold it up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tutee_core.discourse.replies import Reply, reply
from tutee_core.discourse.states import Signal
from tutee_core.errors import RequestError
from tutee_core.language.intents import Frame, Phrase
from tutee_core.messages import Code, Literal, Outcome, Status
from tutee_core.tasks import Condition

if TYPE_CHECKING:
    from tutee_core.discourse.setting import Grounded

GOAL, WHAT = -1, -2
Slot = tuple[int, int]
"""A frame's index, and in it a theme's index, GOAL, or WHAT for a theme that was left out."""


@dataclass(frozen=True)
class Request:
    """A command, with the answers that the user has given about it."""

    text: str
    frames: tuple[Frame, ...]
    chosen: dict[Slot, tuple[str, ...]] = field(default_factory=dict)
    spared: tuple[Phrase, ...] = ()
    """What the user said to leave alone."""
    approved: bool = False
    """However long it takes."""
    searched: dict[Condition, str] = field(default_factory=dict)
    """What has been looked for, and why it was not found; or "" if it was."""
    alone: bool = False
    """No idea of the robot's own is to be added."""
    joint: bool = False
    """Its last two goals may be reached in either order."""
    then: Callable[[Request, Grounded, Sequence[Literal]], None] | None = None
    """If it is a step of something larger: what goes on, in place of saying that it is done."""

    def choosing(self, slot: Slot, ids: Sequence[str]) -> Request:
        return replace(self, chosen=self.chosen | {slot: tuple(ids)})

    def changing(self, index: int, frame: Frame) -> Request:
        return replace(self, frames=(*self.frames[:index], frame, *self.frames[index + 1 :]))


NO_REQUEST = Request("", ())


@dataclass(frozen=True)
class Responses:
    accept: Callable[[], None]
    unanswered: Callable[[], None]
    veto: Callable[[], None]
    revise: Callable[[Request], None]
    wish: Callable[[str], None]


class QuestionError(Exception):
    """The request cannot go on without an answer."""

    signal = Signal.ASK_DETAIL

    def __init__(self, asks: Reply, request: Request, slot: Slot = (0, WHAT)) -> None:
        super().__init__(asks.name)
        self.asks, self.request, self.slot = asks, request, slot
        self.options: tuple[str, ...] = ()
        self.patience = 0.0
        """Seconds to wait for the answer, if not the usual time."""


class ChoiceError(QuestionError):
    signal = Signal.ASK_CHOICE

    def __init__(self, asks: Reply, request: Request, slot: Slot, options: Sequence[str]) -> None:
        """`options` are ids, in the order of their numbers."""
        super().__init__(asks, request, slot)
        self.options = tuple(options)


class ConfirmationError(QuestionError):
    signal = Signal.ASK_CONFIRM

    def __init__(
        self,
        asks: Reply,
        request: Request,
        go_ahead: Callable[[], None],
        otherwise: Callable[[], None] | None = None,
    ) -> None:
        """`otherwise` follows a "no", if there is more to do than to leave it."""
        super().__init__(asks, request)
        self.go_ahead, self.otherwise = go_ahead, otherwise


class WordsError(QuestionError):
    """Any words at all are the answer, such as a name for a task."""

    def __init__(self, question: str, answer: Callable[[str], None]) -> None:
        super().__init__(reply("detail", question=question), NO_REQUEST)
        self.answer = answer


class SubstituteError(ConfirmationError):
    """The offer of another thing. "Try again" is still about the one that was asked for."""


class ProposalError(ConfirmationError):
    """The robot has an idea of its own. Only the user's own task follows a "no"."""

    signal = Signal.ASK_VETO

    def __init__(
        self, asks: Reply, request: Request, responses: Responses, patience: float
    ) -> None:
        super().__init__(asks, request, responses.accept)
        self.responses, self.patience = responses, patience


class SearchError(Exception):
    """The request cannot be grounded until something has been looked for."""

    def __init__(self, condition: Condition, plan: str) -> None:
        super().__init__(plan)
        self.condition, self.plan = condition, plan


class SetbackError(RequestError):
    """A refusal or a failure, with something helpful to say after it."""

    def __init__(self, outcome: Outcome, *advice: Reply) -> None:
        super().__init__(outcome)
        self.advice = advice


class PausedError(RequestError):
    """The robot needs leave to move, in the middle of something that must not begin again."""

    def __init__(self, outcome: Outcome, resume: Callable[[], None]) -> None:
        super().__init__(outcome)
        self.resume = resume


class NotFoundError(RequestError):
    def __init__(self, reason: str, phrase: Phrase) -> None:
        super().__init__(Outcome(Status.FAILED, Code.NOT_FOUND, reason))
        self.phrase = phrase


def detail(question: str, request: Request, slot: Slot) -> QuestionError:
    return QuestionError(reply("detail", question=question), request, slot)


def not_understood(reason: str) -> Outcome:
    return Outcome(Status.NOT_UNDERSTOOD, Code.NOT_UNDERSTOOD, reason)
