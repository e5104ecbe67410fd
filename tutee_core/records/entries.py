"""What the log keeps of each message. docs/programs.md describes the format."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.verbal import sentence_for
from tutee_core.messages import Event, EventKind, Progress, Utterance
from tutee_core.recovery.outages import Notice

Nanoseconds = Annotated[int, Field(ge=0, lt=2**63)]
_K = IntentKind
_PLAINLY = {
    _K.QUESTION: "a question",
    _K.STATEMENT: "something to take note of",
    _K.STOP: "a stop",
    _K.CANCEL: "a request to leave it",
    _K.RESUME: "a request to go on",
    _K.YES: "a yes",
    _K.NO: "a no",
    _K.CHAT: "small talk",
}


class Entry(BaseModel, frozen=True):
    version: Literal[1]
    kind: Literal["heard", "understood", "plan", "action", "said", "result", "notice"]
    time_ns: Nanoseconds
    """When the message was sent, which is the same when a retained one comes again."""
    utterance: Nanoseconds = 0
    text: str = ""
    source: str = ""
    status: str = ""
    code: str = ""
    reason: str = ""
    ahead: tuple[str, ...] = ()


def of_line(line: Utterance, _: int) -> Entry:
    """It goes by its id, as intake sends a line again to a dialogue that was restarted."""
    return _entry("heard", line.id, utterance=line.id, text=line.text, source=line.source)


def of_intent(intent: Intent, time_ns: int) -> Entry:
    return _entry("understood", time_ns, utterance=intent.utterance.id, text=_meaning(intent))


def of_event(event: Event, time_ns: int) -> Entry | None:
    if event.kind == EventKind.WAITING:
        return None
    fields = {
        EventKind.SAID: {"text": event.text},
        EventKind.ACTION: {"text": event.text, "status": event.status},
        EventKind.RESULT: {"reason": event.text, "status": event.status, "code": event.name},
    }
    return _entry(event.kind.value, time_ns, utterance=event.utterance, **fields[event.kind])


def of_plan(plan: Progress, time_ns: int) -> Entry | None:
    if not 0 <= plan.current < len(plan.stages):
        return None
    now, *rest = plan.stages[plan.current :]
    ahead = [stage.text for stage in rest]
    return _entry(
        "plan", time_ns, utterance=plan.utterance, text=now.text, reason=now.reason, ahead=ahead
    )


def of_notice(notice: Notice, time_ns: int) -> Entry:
    return _entry("notice", time_ns, text=notice.text, code=notice.code)


def _entry(kind: str, time_ns: int, **fields: object) -> Entry:
    return Entry.model_validate({"version": 1, "kind": kind, "time_ns": time_ns, **fields})


def _meaning(intent: Intent) -> str:
    """Empty where the grammar leaves it to the dialogue, as it does a rule or a task's name."""
    if intent.kind != _K.DIRECTIVE and intent.directive.act:
        return ""
    if any(f.verb == "put" and not (f.goal or f.setting) for f in intent.frames):
        return ""  # As in "put away the cup".
    if intent.kind == _K.COMMAND and intent.frames:
        negated = all(frame.negated for frame in intent.frames)
        what = "a guess" if intent.guess else "a prohibition" if negated else "a command"
        return f"{what}: {intent.guess or sentence_for(intent.frames)}"
    if intent.kind == _K.FRAGMENT:
        named = dict.fromkeys(one.text for frame in intent.frames for one in frame.phrases())
        return f"an answer: {next(iter(named), intent.utterance.text)}"
    if intent.kind == _K.DIRECTIVE:
        meant = intent.directive
        about = ", ".join(filter(None, (meant.task, meant.words)))
        return f"an instruction about tasks ({meant.act})" + f": {about}" * bool(about)
    return _PLAINLY.get(intent.kind, "")
