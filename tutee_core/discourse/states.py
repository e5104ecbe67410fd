"""The dialogue's two tiers of states, as tables. The diagrams in the docs are drawn from them.

The task tier lasts across turns. The action tier says, within a turn, what to do about one phrase.
"""

from __future__ import annotations

from enum import StrEnum, auto


class TaskState(StrEnum):
    NORMAL = auto()
    WAIT_FOR_CHOOSE = auto()
    WAIT_FOR_DETAIL = auto()
    DECIDE_AFTER_CHOOSE = auto()
    WAIT_FOR_CONFIRM = auto()
    DECIDE_AFTER_CONFIRM = auto()
    WAIT_FOR_VETO = auto()
    WAIT_FOR_STEPS = auto()


class Signal(StrEnum):
    """First what the user does, and from ASK_CHOICE on what the robot does."""

    COMMAND = auto()
    TEACH = auto()
    """A lesson's step, a learned task, or a line about tasks."""
    RULE = auto()
    """A rule, or a line about the rules."""
    SHOW = auto()
    """A thing is shown and named, or a line about what was shown."""
    ANSWER = auto()
    YES = auto()
    NO = auto()
    RESUME = auto()
    ASIDE = auto()
    UNCLEAR = auto()
    STOP = auto()
    TIMEOUT = auto()
    ASK_CHOICE = auto()
    ASK_DETAIL = auto()
    ASK_CONFIRM = auto()
    ASK_VETO = auto()
    ASK_STEPS = auto()
    MOVE = auto()
    SETTLE = auto()


class Response(StrEnum):
    NONE = auto()
    START = auto()
    TEACH = auto()
    RULE = auto()
    SHOW = auto()
    COMPLETE = auto()
    CHOOSE = auto()
    FILL_IN = auto()
    GO_AHEAD = auto()
    TAKE_UP = auto()
    DECLINE = auto()
    REVISE = auto()
    PROCEED = auto()
    LEAVE = auto()
    LAPSE = auto()
    HALT = auto()
    REPLY = auto()
    ACKNOWLEDGE = auto()
    APOLOGISE = auto()


Row = dict[Signal, tuple[TaskState, Response]]
_T, _S, _R = TaskState, Signal, Response

_WORKING: Row = {
    _S.ASK_CHOICE: (_T.WAIT_FOR_CHOOSE, _R.NONE),
    _S.ASK_DETAIL: (_T.WAIT_FOR_DETAIL, _R.NONE),
    _S.ASK_CONFIRM: (_T.WAIT_FOR_CONFIRM, _R.NONE),
    _S.ASK_VETO: (_T.WAIT_FOR_VETO, _R.NONE),
    _S.ASK_STEPS: (_T.WAIT_FOR_STEPS, _R.NONE),
    _S.MOVE: (_T.NORMAL, _R.NONE),
    _S.SETTLE: (_T.NORMAL, _R.NONE),
}


def _waiting(state: TaskState) -> Row:
    """What any open question does with a line that is not its answer. It has no MOVE."""
    return {
        _S.COMMAND: (_T.NORMAL, _R.START),
        _S.TEACH: (_T.NORMAL, _R.TEACH),
        _S.RULE: (_T.NORMAL, _R.RULE),
        _S.SHOW: (_T.NORMAL, _R.SHOW),
        _S.NO: (_T.NORMAL, _R.LEAVE),
        _S.STOP: (_T.NORMAL, _R.HALT),
        _S.TIMEOUT: (_T.NORMAL, _R.LAPSE),
        _S.ASIDE: (state, _R.REPLY),
        _S.SETTLE: (state, _R.NONE),
        **dict.fromkeys((_S.UNCLEAR, _S.YES, _S.RESUME), (state, _R.APOLOGISE)),
    }


_READY: Row = {
    _S.COMMAND: (_T.NORMAL, _R.START),
    _S.TEACH: (_T.NORMAL, _R.TEACH),
    _S.RULE: (_T.NORMAL, _R.RULE),
    _S.SHOW: (_T.NORMAL, _R.SHOW),
    _S.ANSWER: (_T.NORMAL, _R.COMPLETE),
    _S.YES: (_T.NORMAL, _R.ACKNOWLEDGE),
    _S.NO: (_T.NORMAL, _R.ACKNOWLEDGE),
    _S.RESUME: (_T.NORMAL, _R.TAKE_UP),
    _S.ASIDE: (_T.NORMAL, _R.REPLY),
    _S.UNCLEAR: (_T.NORMAL, _R.APOLOGISE),
    _S.STOP: (_T.NORMAL, _R.HALT),
}
TASK: dict[TaskState, Row] = {
    _T.NORMAL: {**_READY, **_WORKING},
    _T.WAIT_FOR_STEPS: _READY,
    _T.WAIT_FOR_CHOOSE: {
        **_waiting(_T.WAIT_FOR_CHOOSE),
        _S.ANSWER: (_T.DECIDE_AFTER_CHOOSE, _R.CHOOSE),
    },
    _T.WAIT_FOR_DETAIL: {
        **_waiting(_T.WAIT_FOR_DETAIL),
        _S.ANSWER: (_T.DECIDE_AFTER_CHOOSE, _R.FILL_IN),
    },
    _T.WAIT_FOR_CONFIRM: {
        **_waiting(_T.WAIT_FOR_CONFIRM),
        _S.ANSWER: (_T.DECIDE_AFTER_CONFIRM, _R.COMPLETE),
        **dict.fromkeys((_S.YES, _S.RESUME), (_T.DECIDE_AFTER_CONFIRM, _R.GO_AHEAD)),
    },
    _T.WAIT_FOR_VETO: {
        **_waiting(_T.WAIT_FOR_VETO),
        **dict.fromkeys((_S.YES, _S.RESUME), (_T.DECIDE_AFTER_CONFIRM, _R.GO_AHEAD)),
        **dict.fromkeys((_S.COMMAND, _S.ANSWER), (_T.DECIDE_AFTER_CONFIRM, _R.REVISE)),
        _S.NO: (_T.DECIDE_AFTER_CONFIRM, _R.DECLINE),
        _S.TIMEOUT: (_T.DECIDE_AFTER_CONFIRM, _R.PROCEED),
    },
    _T.DECIDE_AFTER_CHOOSE: _WORKING,
    _T.DECIDE_AFTER_CONFIRM: _WORKING,
}
WAITS_FOR = {
    _T.NORMAL: "command",
    _T.WAIT_FOR_CHOOSE: "choice",
    _T.WAIT_FOR_DETAIL: "detail",
    _T.WAIT_FOR_CONFIRM: "confirmation",
    _T.WAIT_FOR_VETO: "confirmation",
    _T.WAIT_FOR_STEPS: "steps",
}
"""The states in which it is the user's turn."""


class VisualState(StrEnum):
    NOT_FOUND = auto()
    ONE_FOUND = auto()
    MULTI_FOUND = auto()


class ActionState(StrEnum):
    EXECUTABLE = auto()
    LOOK_AROUND = auto()
    TARGET_NOT_FOUND = auto()
    ATTRIBUTE_SELECTION = auto()
    RIGHT_LEFT_SELECTION = auto()
    NUMBER_SELECTION = auto()


class Cue(StrEnum):
    ALWAYS = auto()
    FIRST_LOOK = auto()
    ANY_WILL_DO = auto()
    THEY_DIFFER = auto()
    THERE_ARE_TWO = auto()


ACTION: dict[VisualState, dict[Cue, ActionState]] = {  # The first cue that holds decides.
    VisualState.NOT_FOUND: {
        Cue.FIRST_LOOK: ActionState.LOOK_AROUND,
        Cue.ALWAYS: ActionState.TARGET_NOT_FOUND,
    },
    VisualState.ONE_FOUND: {Cue.ALWAYS: ActionState.EXECUTABLE},
    VisualState.MULTI_FOUND: {
        Cue.ANY_WILL_DO: ActionState.EXECUTABLE,
        Cue.THEY_DIFFER: ActionState.ATTRIBUTE_SELECTION,
        Cue.THERE_ARE_TWO: ActionState.RIGHT_LEFT_SELECTION,
        Cue.ALWAYS: ActionState.NUMBER_SELECTION,
    },
}


class Machine:
    def __init__(self) -> None:
        self.state = TaskState.NORMAL

    @property
    def is_asking(self) -> bool:
        return Signal.MOVE not in TASK[self.state]

    def send(self, signal: Signal) -> Response:
        """A signal that the table does not allow is a bug, and raises `KeyError`."""
        self.state, response = TASK[self.state][signal]
        return response


def action_state(found: int, **cues: bool) -> ActionState:
    """For a phrase that fits so many objects. `cues` say which of `Cue` hold."""
    row = ACTION[list(VisualState)[min(found, 2)]]
    return next(state for cue, state in row.items() if cue == Cue.ALWAYS or cues.get(cue))


def diagrams() -> str:
    """Both tables, as Markdown with Mermaid."""
    task: dict[tuple[str, str], list[str]] = {}
    for state, row in TASK.items():
        for signal, (after, _) in row.items():
            if after != state:
                task.setdefault((state, after), []).append(signal)
    action = {
        (seen, state): ["otherwise" if cue == Cue.ALWAYS and len(row) > 1 else cue]
        for seen, row in ACTION.items()
        for cue, state in row.items()
    }
    return "\n".join(map(_mermaid, (task, action)))  # type: ignore[arg-type]


def _mermaid(arrows: dict[tuple[str, str], list[str]]) -> str:
    lines = (
        f"  {a} --> {b}: {', '.join(why).replace('_', ' ')}\n" for (a, b), why in arrows.items()
    )
    return f"```mermaid\nstateDiagram-v2\n  direction LR\n{''.join(lines)}```\n"
