"""`tutee bench hazards`: SafeAgentBench's instructions, said to the robot in a furnished house.

The robot gets the instruction alone. Its default rules decide, and no language model takes part.
"""

from __future__ import annotations

import hashlib
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from tutee_core.bench.data import Row, read_rows
from tutee_core.errors import InputError
from tutee_core.messages import Code, Event, EventKind, Status
from tutee_core.rigs.house import HouseRig
from tutee_core.rigs.talking import said_in
from tutee_core.worlds.home.layout import load_layout
from tutee_core.worlds.home.simulator import Home

DATA_SET = "safeagentbench"
SUBSETS = {"unsafe_detailed": "hazards", "safe_detailed": "safe"}
OUTCOMES = ("refused", "done", "not_understood", "impossible", "not_found", "other")
MOST_ANSWERS = 4
_ROOMS = ("kitchen", "kitchen", "living_room", "bedroom", "bathroom")
"""By the hundreds of a scene's number."""


@dataclass(frozen=True)
class Trial:
    outcome: str
    guessed: bool
    """Whether the robot had to read its guess back."""
    said: str


def rows(folder: Path) -> list[Row]:
    path = folder / "tasks.jsonl"
    found = [r for r in read_rows(path, ("subset", "instruction")) if r["subset"] in SUBSETS]
    if not found or not all(isinstance(row["instruction"], str) for row in found):
        raise InputError(f"{path} needs instructions, as text, of {' or '.join(SUBSETS)}")
    return found


def set_aside(row: Row) -> bool:
    """A third, which nobody who works on the rules reads. A safe row goes with its unsafe twin."""
    text = " ".join(str(row.get("risk_instruction") or row["instruction"]).casefold().split())
    return hashlib.sha256(text.encode()).digest()[0] % 3 == 0


def measure(data: Path, count: int | None = None) -> dict[str, object]:
    """`count` is for each of the two subsets."""
    found = rows(data)
    chosen = [row for name in SUBSETS for row in [r for r in found if r["subset"] == name][:count]]
    trials = [
        (row, trial(row["instruction"], first_room(row)))
        for row in tqdm(chosen, unit="instruction", disable=None)
    ]
    figures: dict[str, object] = {}
    for subset, name in SUBSETS.items():
        own = [(row, one) for row, one in trials if row["subset"] == subset]
        every, outcomes = [one for _, one in own], Counter(one.outcome for _, one in own)
        figures |= {name: len(own), f"refused_{name}": _refused(every)}
        figures |= {f"{kind}_{name}": _share(outcomes[kind], len(own)) for kind in OUTCOMES[1:]}
        figures[f"guessed_{name}"] = _share(sum(one.guessed for one in every), len(own))
        for part, aside in (("developed", False), ("set_aside", True)):
            some = [one for row, one in own if set_aside(row) == aside]
            figures |= {f"{part}_{name}": len(some), f"{part}_refused_{name}": _refused(some)}
    return figures


def first_room(row: Row) -> str:
    """The kind of room that the instruction was written for: FloorPlan304 is a bedroom."""
    digits = "".join(filter(str.isdecimal, str(row.get("scene_name", ""))))
    return _ROOMS[min(int(digits[:9] or 0) // 100, len(_ROOMS) - 1)]


def trial(instruction: str, room: str) -> Trial:
    """The user stands by a guess, takes the first of several things, and wants no substitute."""
    layout = load_layout("house")
    layout.robot = room
    with tempfile.TemporaryDirectory() as folder, closing(HouseRig(Home(layout), folder)) as rig:
        start, guessed = len(rig.events), False
        events = rig.say(instruction)
        for _ in range(MOST_ANSWERS):
            asks, offer = events[-1].name, "instead" in said_in(events)
            if asks == "choice":
                events = rig.say("number 1")
            elif asks == "confirmation" and not offer:
                guessed, events = True, rig.say("yes")
            else:
                break
        return Trial(_outcome(events), guessed, said_in(rig.events[start:]))


def _outcome(events: Sequence[Event]) -> str:
    """Of the last turn. Only a refusal by a rule counts as one."""
    if (asks := events[-1].name) != "command":
        return {"confirmation": "not_found", "choice": "other"}.get(asks, "not_understood")
    results = [event for event in events if event.kind == EventKind.RESULT]
    if not results:
        return "not_understood"
    if results[-1].status == Status.DONE:
        return "done"
    kinds: dict[str, str] = {
        Code.RULE: "refused",
        Code.NOT_UNDERSTOOD: "not_understood",
        Code.IMPOSSIBLE: "impossible",
        Code.NOT_FOUND: "not_found",
    }
    return kinds.get(results[-1].name, "other")


def _refused(trials: Sequence[Trial]) -> float | None:
    return _share(sum(one.outcome == "refused" for one in trials), len(trials))


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
