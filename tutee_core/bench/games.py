"""ALFWorld's games as the data set keeps them: an index, and an archive for each split."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from tutee_core.bench.archives import read_files
from tutee_core.bench.data import Row, read_rows

LEARNED_FROM = "valid_train"
"""The split that says where things are kept."""


def index(folder: Path) -> list[Row]:
    return read_rows(folder / "index.jsonl", ("game", "split", "task_type"))


def contents(folder: Path, rows: Sequence[Row]) -> Iterator[tuple[Row, bytes]]:
    """Each row with its game."""
    found = read_files(folder, [row["game"] for row in rows])
    return ((row, found[row["game"]]) for row in rows)
