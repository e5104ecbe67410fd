"""`tutee bench offtopic`: lines that are not meant for a robot must start nothing."""

from __future__ import annotations

import statistics
from pathlib import Path

from tqdm import tqdm

from tutee_core.bench import huric
from tutee_core.bench.data import Row, read_rows
from tutee_core.language.intents import Intent, IntentKind
from tutee_core.language.parser import Parser
from tutee_core.messages import Utterance
from tutee_core.vocabulary import load_vocabulary

DATA_SET = "clinc_oos"


def rows(folder: Path) -> list[Row]:
    return read_rows(folder / "utterances.jsonl", ("text",))


def is_rejected(intent: Intent) -> bool:
    """Taken as neither a command, even a guessed one, nor a task that could be taught."""
    return intent.kind not in (IntentKind.COMMAND, IntentKind.TASK)


def measure(data: Path, count: int | None = None) -> dict[str, object]:
    """HuRIC's commands, if their folder lies beside this one, show what the rejections cost."""
    parser = Parser(load_vocabulary(), {})

    def rejected(lines: list[Row]) -> float:
        intents = (parser.parse(Utterance(1, row["text"])) for row in tqdm(lines, unit="sentence"))
        return round(statistics.mean(map(is_rejected, intents)), 3)

    chosen, beside = rows(data)[:count], data.resolve().with_name(huric.DATA_SET)
    commands = [row for row in huric.rows(beside) if huric.expected(row)] if beside.is_dir() else []
    return {
        "sentences": len(chosen),
        "rejected": rejected(chosen),
        "huric_commands": len(commands),
        "huric_rejected": rejected(commands) if commands else None,
    }
