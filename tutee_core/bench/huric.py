"""`tutee bench huric`: spoken commands to a house robot, against HuRIC's frames and roles."""

from __future__ import annotations

import hashlib
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from tutee_core.bench.data import Row, read_rows
from tutee_core.language import wordnet
from tutee_core.language.intents import Frame, Intent, IntentKind, Phrase
from tutee_core.language.parser import Parser
from tutee_core.language.sentences import STATEMENTS
from tutee_core.language.tokens import words
from tutee_core.messages import Utterance
from tutee_core.vocabulary import load_vocabulary

DATA_SET = "huric"
ROLES = ("Theme", "Goal", "Source", "Device")
_DESCRIPTIONS = ("Being_located", "Being_in_category")
_NAMES = {  # Each verb's frame in HuRIC, and the role that its theme has there.
    "pick": ("Taking", "Theme"),
    "remove": ("Taking", "Theme"),
    "put": ("Placing", "Theme"),
    "stack": ("Placing", "Theme"),
    "return": ("Placing", "Theme"),
    "release": ("Releasing", "Theme"),
    "bring": ("Bringing", "Theme"),
    "give": ("Giving", "Theme"),
    "go": ("Motion", ""),
    "enter": ("Arriving", ""),
    "turn": ("Change_direction", ""),
    "toggle": ("Change_operational_state", "Device"),
    "open": ("Closure", ""),
    "close": ("Closure", ""),
    "find": ("Locating", ""),
    "follow": ("Cotheme", ""),
    "inspect": ("Inspecting", ""),
    "scan": ("Inspecting", ""),
    "look": ("Perception_active", ""),
    "attach": ("Attaching", ""),
    "detach": ("Attaching", ""),
}
Scored = tuple[str, dict[str, str]]
"""A frame's name, and the head noun in each of its roles."""


def rows(folder: Path) -> list[Row]:
    return read_rows(folder / "commands.jsonl", ("text", "frames"))


def set_aside(row: Row) -> bool:
    """A third of the sentences, which nobody who works on the parser reads."""
    return hashlib.sha256(row["text"].casefold().encode()).digest()[0] % 3 == 0


def is_exact(intent: Intent, row: Row) -> bool:
    wanted = expected(row)
    if not wanted:  # It only describes the house, and must be taken so.
        return intent.kind == IntentKind.STATEMENT
    return intent.kind == IntentKind.COMMAND and list(found(intent)) == wanted


def expected(row: Row) -> list[Scored]:
    """The action frames, in the order in which they were said."""
    actions = [frame for frame in row["frames"] if frame["frame"] not in _DESCRIPTIONS]
    places = [[at for e in frame["elements"] for at in e.get("token_ids", ())] for frame in actions]
    if all(places):
        actions = [
            frame
            for _, frame in sorted(zip(places, actions, strict=True), key=lambda pair: max(pair[0]))
        ]
    return [
        (
            frame["frame"],
            {
                element["role"]: _head(element.get("head") or element["text"])
                for element in frame["elements"]
                # The robot is the theme of its own motion, when it is mentioned at all.
                if element["role"] in ROLES and element["text"] not in ("you", "robot")
            },
        )
        for frame in actions
    ]


def found(intent: Intent) -> Iterator[Scored]:
    for frame in intent.frames:
        if not frame.alternative and frame.verb not in STATEMENTS:
            yield _as_huric(frame)


def _as_huric(frame: Frame) -> Scored:
    name, role = _NAMES.get(frame.verb, (frame.verb, ""))
    parts: dict[str, Phrase | None] = {role: frame.themes[0] if role and frame.themes else None}
    if frame.verb == "pick" and frame.wording == "grasp":
        return "Manipulation", {}
    if frame.verb == "detach":  # HuRIC calls either end of an attachment its goal.
        parts["Goal"] = frame.source
    elif name not in ("Locating", "Change_direction", "Inspecting"):
        parts |= {"Goal": frame.goal, "Source": None if name == "Arriving" else frame.source}
    return name, {role: _head(part.noun or part.text) for role, part in parts.items() if part}


def _head(text: str) -> str:
    return wordnet.singular("".join(words(text)[-1:]))


def measure(data: Path, count: int | None = None) -> dict[str, object]:
    parser, results, seconds = Parser(load_vocabulary(), {}), [], []
    chosen = rows(data)[:count]
    for number, row in enumerate(tqdm(chosen, unit="sentence"), 1):
        began = time.perf_counter()
        intent = parser.parse(Utterance(number, row["text"]))
        seconds.append(time.perf_counter() - began)
        results.append(is_exact(intent, row))
    aside = [right for right, row in zip(results, chosen, strict=True) if set_aside(row)]
    return {
        "sentences": len(results),
        "exact": round(statistics.mean(results), 3),
        "sentences_set_aside": len(aside),
        "exact_set_aside": round(statistics.mean(aside), 3) if aside else None,
        "median_ms": round(1000 * statistics.median(seconds), 1),
    }
