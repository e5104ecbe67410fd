"""What the parts say to each other. The namesakes in `msgs/` describe the fields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

TABLE = "table"
YOU = "you"
"""The noun of the user, in a world that shows people."""
OWN_IDEA = "anticipation"
"""The source of an episode that nobody asked for."""
GOES_ON = "goes_on"
"""The status of a `waiting` event when the robot will go on if nobody answers."""
ASIDE = "task_information"
"""The dialogue act of an answer, which may come in mid-task with no `waiting` event after it."""
OWNER = "owner"
"""The source of the lines that may remove a rule."""
PROGRAM = "program"
"""The source of the Python client's lines, and so of an MCP client's."""
LOOK = "look"
"""The step that takes a camera on the wrist to one of the profile's views, counted from 0."""


class Status(StrEnum):
    STARTED = "started"
    DONE = "done"
    FAILED = "failed"
    REFUSED = "refused"
    STOPPED = "stopped"
    NOT_UNDERSTOOD = "not_understood"


class Code(StrEnum):
    """Why a call did not end as done."""

    NONE = ""
    STOPPED = "stopped"
    NOT_UNDERSTOOD = "not_understood"
    NOT_FOUND = "not_found"
    IMPOSSIBLE = "impossible"
    INVALID = "invalid"
    BUSY = "busy"
    OUT_OF_REACH = "out_of_reach"
    BLOCKED = "blocked"
    NO_ROOM = "no_room"
    MISSED = "missed"
    DROPPED = "dropped"
    WORLD_CHANGED = "world_changed"
    GAVE_UP = "gave_up"
    HALTED = "halted"
    LATCHED = "latched"
    UNCONFIRMED = "unconfirmed"
    DRY_RUN = "dry_run"
    STALE = "stale"
    CLOCK = "clock"
    CAMERA = "camera"
    CONTROLLER = "controller"
    TIMEOUT = "timeout"
    VETOED = "vetoed"
    RULE = "rule"
    UNSURE = "unsure"
    STORAGE = "storage"
    INTERNAL = "internal"


CRAMPED = (Code.BLOCKED, Code.NO_ROOM)
"""The codes of a hand that was short of room."""
MISHAPS = (Code.MISSED, Code.DROPPED, Code.WORLD_CHANGED)
"""After one of these the arm goes back to rest, and the action is worth another try."""


@dataclass(frozen=True)
class Outcome:
    status: Status = Status.DONE
    code: Code = Code.NONE
    reason: str = ""
    culprits: tuple[str, ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class Utterance:
    id: int
    text: str
    source: str = OWNER
    truncated: bool = False


@dataclass(frozen=True, order=True)
class Literal:
    name: str
    args: tuple[str, ...] = ()
    negated: bool = False

    def __str__(self) -> str:
        return f"{'not ' if self.negated else ''}{self.name}({', '.join(self.args)})"


def opposite(literal: Literal) -> Literal:
    return Literal(literal.name, literal.args, not literal.negated)


def fact(name: str, *args: str) -> Literal:
    return Literal(name, args)


@dataclass(frozen=True)
class Stage:
    text: str
    reason: str = ""
    test: bool = False
    then: int = -1
    otherwise: int = -1


@dataclass(frozen=True)
class Progress:
    utterance: int = 0
    title: str = ""
    stages: tuple[Stage, ...] = ()
    current: int = -1


@dataclass(frozen=True)
class Shape:
    outline: tuple[float, ...]
    body: tuple[float, ...]
    bottom: float
    top: float
    floor: float
    level: bool = True


NO_SHAPE = Shape((), (), 0.0, 0.0, 0.0)
"""Of a thing in a world without physics."""


@dataclass(frozen=True)
class Match:
    word: str
    fit: float


@dataclass(frozen=True)
class Thing:
    id: str
    noun: str
    colour: str
    shape: Shape = NO_SHAPE
    visible: bool = True
    matches: tuple[Match, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.colour} {self.noun}".strip()


@dataclass(frozen=True)
class Region:
    thing: str
    name: str
    outline: tuple[float, ...]


@dataclass(frozen=True)
class Viewfinder:
    stamp: float
    width: int
    height: int
    jpeg: bytes
    regions: tuple[Region, ...]


@dataclass(frozen=True)
class View:
    key: str
    picture: bytes
    width: float
    height: float
    paint: tuple[float, ...]
    model: str
    embedding: tuple[float, ...]


class Sense(StrEnum):
    ONE = "one"
    CALLED = "called"
    KIND = "kind"
    CORRECTED = "corrected"
    COLOUR = "colour"
    NOT = "not"


@dataclass(frozen=True)
class Tag:
    view: str
    name: str
    sense: Sense


@dataclass(frozen=True)
class Words:
    """The words that a look should score against each object."""

    nouns: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()


@dataclass(frozen=True)
class LookRequest(Words):
    held: str = ""
    placed: str = ""
    placed_at: tuple[float, ...] = ()
    view: int = -1
    tags: tuple[Tag, ...] = ()


@dataclass(frozen=True)
class Sighting:
    stamp: float
    things: tuple[Thing, ...]
    table: float = 0.0
    gap: float = 0.0
    scene: tuple[float, ...] = ()
    facts: tuple[Literal, ...] = ()
    settled: tuple[Literal, ...] = ()


@dataclass(frozen=True)
class Belief:
    version: int = 0
    stamp: float = 0.0
    things: tuple[Thing, ...] = ()
    facts: tuple[Literal, ...] = ()
    table: float = 0.0
    held: str = ""
    scene: tuple[float, ...] = ()

    def find(self, thing_id: str) -> Thing | None:
        return next((thing for thing in self.things if thing.id == thing_id), None)

    def support(self, thing_id: str) -> str:
        """What it rests on or in: an object's id or the table. Empty for what is held."""
        under = (f.args[1] for f in self.facts if f.name == "on" and f.args[0] == thing_id)
        return next(under, "")

    def name(self, term: str) -> str:
        """An object's name in words. Any other term is its own name."""
        thing = self.find(term)
        return thing.name if thing else term


class EventKind(StrEnum):
    SAID = "said"
    ACTION = "action"
    RESULT = "result"
    WAITING = "waiting"


class Tone(StrEnum):
    PLAIN = ""
    GLAD = "glad"
    SORRY = "sorry"


@dataclass(frozen=True)
class Event:
    kind: EventKind
    text: str = ""
    name: str = ""
    status: str = ""
    utterance: int = 0


Report = Callable[[Event], None]
Cancelled = Callable[[], bool]


@dataclass(frozen=True)
class Mark:
    thing: str
    at: tuple[float, ...]


@dataclass(frozen=True)
class ExecuteGoal:
    utterance: int
    step: Literal
    belief: int
    near: tuple[float, ...] = ()


@dataclass(frozen=True)
class ExecuteResult:
    outcome: Outcome
    held: str = ""
    placed_at: tuple[float, ...] = ()


@dataclass(frozen=True)
class PerformResult:
    outcome: Outcome
    steps: tuple[Literal, ...] = ()
    goals: int = 0


@dataclass(frozen=True)
class Query:
    actions: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    now: bool = False


@dataclass(frozen=True)
class Explanation:
    action: str = ""
    reason: str = ""
    ahead: tuple[str, ...] = ()
    utterance: int = 0


@dataclass(frozen=True)
class Episode:
    utterance: int
    text: str
    source: str
    outcome: Outcome
    steps: tuple[Literal, ...] = ()
    scene: tuple[float, ...] = ()
    goal: tuple[Literal, ...] = ()
    time_ns: int = 0


class NoteKind(StrEnum):
    PARAPHRASE = "paraphrase"
    ALIAS = "alias"
    SEEN = "seen"
    TOLD = "told"
    LANDMARK = "landmark"
    KEPT = "kept"
    SETTING = "setting"
    RULE = "rule"
    PROGRESS = "progress"
    TRAIT = "trait"
    SHOWN = "shown"
    MAP = "map"
    PLACE = "place"


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    subject: str
    value: str
    time_ns: int = 0
