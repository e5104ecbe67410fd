"""The log's entries, gathered into an account of each line for people to read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from tutee_core.messages import OWNER, PROGRAM, Status
from tutee_core.records.entries import Entry

PLANNED = "planned"
"""The status of an action that was never begun."""
_SPEAKERS = {
    OWNER: "the owner",
    PROGRAM: "a program",
    "speech": "someone speaking",
    "topic": "the command topic",
    "service": "the tell service",
}
_ENDINGS: dict[str, str] = {
    Status.DONE: "",
    Status.FAILED: " (failed)",
    Status.STOPPED: " (stopped)",
    Status.STARTED: " (not seen to end)",
}


@dataclass
class Deed:
    action: str
    status: str = PLANNED
    reason: str = ""
    plan: list[str] = field(default_factory=list)
    """If the robot made a new plan, which begins with this action."""


@dataclass
class Account:
    """Of one line, or of one notice."""

    time: str
    notice: str = ""
    source: str = ""
    heard: str = ""
    understood: str = ""
    actions: list[Deed] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    status: str = ""
    code: str = ""
    reason: str = ""

    def rows(self) -> Iterator[tuple[str, str]]:
        """Each with its label. The first is the heading."""
        when = self.time[:19].replace("T", " ")
        if self.notice:
            yield when, f"Notice: {self.notice}"
            return
        speaker = _SPEAKERS.get(self.source, self.source)
        yield when, f'From {speaker}: "{self.heard}"' if speaker else "No line was recorded."
        if self.understood:
            yield "Understood", self.understood
        for deed in self.actions:
            if deed.plan:
                yield "Planned", ", then ".join(deed.plan)
            if deed.status != PLANNED:
                yield "Did", deed.action + _ENDINGS.get(deed.status, f" ({deed.status})")
                yield from [("  because", deed.reason)] * bool(deed.reason)
        if self.said:
            yield "Said", " ".join(self.said)
        if self.status:
            yield "Outcome", ": ".join(filter(None, (self.status.replace("_", " "), self.reason)))

    def mentions(self, words: str) -> bool:
        return any(words.casefold() in " ".join(row).casefold() for row in self.rows())


def accounts(entries: Iterable[Entry]) -> list[Account]:
    """The oldest first. A line's id is the time at which it was heard."""
    found, lines = list[tuple[int, Account]](), dict[int, list[Entry]]()
    for entry in sorted(entries, key=lambda entry: entry.time_ns):
        if entry.utterance:
            lines.setdefault(entry.utterance, []).append(entry)
        elif entry.kind in ("notice", "said"):  # What it says as it starts answers no line.
            text = entry.text if entry.kind == "notice" else f'I started, and said "{entry.text}"'
            notice = Account(_time(entry.time_ns), notice=text, code=entry.code)
            found.append((entry.time_ns, notice))
    found += [(id_, _account(id_, own)) for id_, own in lines.items()]
    return [account for _, account in sorted(found, key=lambda one: one[0])]


def _account(utterance: int, entries: list[Entry]) -> Account:
    account = Account(_time(utterance), actions=_deeds(entries))
    for entry in entries:
        if entry.kind == "heard":
            account.source, account.heard = entry.source, entry.text
        elif entry.kind == "understood":
            account.understood = entry.text
        elif entry.kind == "said":
            account.said.append(entry.text)
        elif entry.kind == "result":
            account.status, account.code, account.reason = entry.status, entry.code, entry.reason
    return account


def _deeds(entries: list[Entry]) -> list[Deed]:
    """Plans and actions come on two topics, so they are paired by their words, and not by time."""
    deeds, expected, at = list[Deed](), list[str](), -1
    for entry in (one for one in entries if one.kind == "plan"):
        plan = [entry.text, *entry.ahead]
        deeds.append(Deed(entry.text, PLANNED, entry.reason, plan * (plan != expected)))
        expected = plan[1:]
    for entry in (one for one in entries if one.kind == "action"):
        is_open = at >= 0 and (deeds[at].action, deeds[at].status) == (entry.text, Status.STARTED)
        if entry.status == Status.STARTED or not is_open:
            later = (n for n in range(at + 1, len(deeds)) if deeds[n].action == entry.text)
            if (planned := next(later, None)) is None:
                deeds.insert(planned := at + 1, Deed(entry.text))
            at = planned
        deeds[at].status = entry.status
    return deeds


def _time(time_ns: int) -> str:
    return datetime.fromtimestamp(time_ns / 1e9).astimezone().isoformat(timespec="milliseconds")
