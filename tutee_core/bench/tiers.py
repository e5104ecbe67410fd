"""`tutee bench parser`: the first tier alone, the language model alone, and both.

It reads only what is set aside: a third of HuRIC, and every second line of clinc_oos.
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from tutee_core.bench import huric, offtopic
from tutee_core.bench.data import Row, spread
from tutee_core.errors import InputError
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.parser import Parser
from tutee_core.llm.client import WARMING_SECONDS, connect
from tutee_core.llm.endpoint import ModelError
from tutee_core.messages import Utterance
from tutee_core.robots.profile import load_profile
from tutee_core.settings import ModelSettings
from tutee_core.understanding.checks import MisreadError
from tutee_core.understanding.reader import Reader
from tutee_core.understanding.tiers import Understanding
from tutee_core.vocabulary import load_vocabulary

T = TypeVar("T")

DATA_SET = "huric"
WAYS = ("first", "model", "both")


@dataclass(frozen=True)
class _Trial:
    row: Row
    intents: dict[str, Intent]
    seconds: dict[str, float]
    passed_on: bool
    """Whether the first tier left the line to the model."""
    failed: bool


def measure(data: Path, count: int | None = None) -> dict[str, object]:
    """`count` takes that many sentences of each data set, evenly spread."""
    commands = _sample([row for row in huric.rows(data) if huric.set_aside(row)], count)
    others = _sample(offtopic.rows(data.resolve().with_name(offtopic.DATA_SET))[1::2], count)
    tiers, reader = _tiers()
    trials = [_try(row, tiers, reader) for row in tqdm([*commands, *others], unit="sentence")]
    asked, unasked = trials[: len(commands)], trials[len(commands) :]
    median = {way: statistics.median(t.seconds[way] for t in trials) for way in WAYS}
    figures: dict[str, object] = {"sentences": len(asked), "off_topic_sentences": len(unasked)}
    for way in WAYS:
        figures |= {
            f"{way}_exact": _share([huric.is_exact(t.intents[way], t.row) for t in asked]),
            f"{way}_rejected": _share([offtopic.is_rejected(t.intents[way]) for t in unasked]),
            f"{way}_median_ms": round(1000 * median[way], 1),
        }
    return figures | {
        "first_over_model_time": round(median["first"] / median["model"], 5),
        "commands_passed_on": sum(t.passed_on for t in asked),
        "off_topic_passed_on": sum(t.passed_on for t in unasked),
        "failed_calls": sum(t.failed for t in trials),
    }


def _tiers() -> tuple[Understanding, Reader]:
    # The time that a slow machine takes is a figure here, and not a failure.
    if not (model := connect(ModelSettings(llm_timeout=WARMING_SECONDS))):
        raise InputError(
            "this needs a language model: run `tutee llm serve`, and set what it prints"
        )
    vocabulary, profile = load_vocabulary(), load_profile("panda")
    reader = Reader(model, vocabulary, profile)
    try:
        with suppress(MisreadError):
            reader.read("hello")
    except ModelError as error:
        raise InputError(str(error)) from None
    reader.warm().join()
    return Understanding(Parser(vocabulary, profile.actions), reader=reader), reader


def _try(row: Row, tiers: Understanding, reader: Reader) -> _Trial:
    """The model reads each line once. Its time counts for every way that needs its answer."""
    heard = Utterance(1, row["text"])
    first, first_seconds = _timed(lambda: tiers.first(heard))
    failed, call = _timed(lambda: _fails(reader, heard.text))
    model, model_seconds = _timed(lambda: tiers.reconsider(Intent(heard, IntentKind.UNKNOWN)))
    passed_on = not tiers.is_settled(first)
    both, rest = _timed(lambda: tiers.reconsider(first) if passed_on else first)
    seconds = (first_seconds, call + model_seconds, first_seconds + call * passed_on + rest)
    intents = dict(zip(WAYS, (first, model, both), strict=True))
    return _Trial(row, intents, dict(zip(WAYS, seconds, strict=True)), passed_on, failed)


def _fails(reader: Reader, line: str) -> bool:
    try:
        with suppress(MisreadError):
            reader.read(line)
    except ModelError:
        return True
    return False


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def _sample(rows: list[Row], count: int | None) -> list[Row]:
    if not rows:
        raise InputError("the data has no sentences that are set aside")
    return spread(rows, count)


def _share(results: list[bool]) -> float:
    return round(statistics.mean(results), 3)
