"""Puts the robot's replies into words, from `config/language/replies.yaml`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from tutee_core.files import Section, Versioned
from tutee_core.language.prose import capitalised
from tutee_core.messages import Code, Event, EventKind, Outcome, Report, Status, Tone
from tutee_core.paths import config_dir

_BY_CODE = {
    Code.NOT_FOUND: "plainly",
    Code.DRY_RUN: "plainly",
    Code.HALTED: "halted",
    Code.UNCONFIRMED: "unconfirmed",
}


class _Wordings(Section):
    say: Annotated[tuple[str, ...], Field(min_length=1)]
    tone: Tone = Tone.PLAIN


class Replies(Versioned):
    acts: dict[str, dict[str, _Wordings]]


def load_replies() -> Replies:
    return Replies.load(config_dir() / "language/replies.yaml", "replies")


@dataclass(frozen=True)
class Reply:
    """A reply's name in the file, and what goes in its gaps."""

    name: str
    gaps: tuple[tuple[str, object], ...] = ()


def reply(name: str, /, **gaps: object) -> Reply:
    return Reply(name, tuple(gaps.items()))


def setback(outcome: Outcome) -> Reply:
    return reply(_BY_CODE.get(outcome.code, outcome.status), reason=outcome.reason)


class Voice:
    """Says things and ends requests, on behalf of the line that was last heard."""

    def __init__(self, emit: Report) -> None:
        self._emit, self._said = emit, Counter[str]()
        acts = load_replies().acts
        self._replies = {name: (act, one) for act in acts for name, one in acts[act].items()}
        self.utterance = 0
        self.last = Outcome()
        self.last_setback = ""
        """Why the last request came to nothing, if it did."""
        self.setbacks = 0
        """How many requests in a row have come to nothing."""
        self.closing: Callable[[Outcome], Outcome] = lambda outcome: outcome
        """What is left to do before any request ends. It may make the outcome worse."""

    def say(self, *replies: Reply) -> None:
        for one in replies:
            act, wordings = self._replies[one.name]
            gaps = {name: str(value) for name, value in one.gaps}
            gaps |= {name.title(): capitalised(text) for name, text in gaps.items()}
            text = wordings.say[self._said[one.name] % len(wordings.say)].format_map(gaps)
            self._said[one.name] += 1
            text = text[:-1] if text.endswith(("..", "?.")) else text
            self._emit(Event(EventKind.SAID, text, act, wordings.tone, self.utterance))

    def finish(self, outcome: Outcome, *replies: Reply) -> None:
        """With no replies, it says what went wrong."""
        self.say(*replies or [setback(outcome)])
        if (final := self.closing(outcome)) != outcome:
            self.say(setback(outcome := final))
        self.last = outcome
        if outcome.status != Status.STOPPED and outcome.code != Code.DRY_RUN:
            self.setbacks = 0 if outcome.status == Status.DONE else self.setbacks + 1
        if outcome.status not in (Status.DONE, Status.NOT_UNDERSTOOD):
            self.last_setback = outcome.reason
        self._emit(
            Event(EventKind.RESULT, outcome.reason, outcome.code, outcome.status, self.utterance)
        )
