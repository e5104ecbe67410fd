"""The public data sets that benchmarks read. The robot itself never does."""

from __future__ import annotations

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tutee_core.errors import InputError

Row = dict[str, Any]


def default_folder(data_set: str) -> Path:
    """In `shared/data`, beside the checkout."""
    folder = Path(__file__).resolve().parents[3] / "shared" / "data" / data_set
    if not folder.is_dir():
        raise InputError(f"there is no data in {folder}; name its folder with --data")
    return folder


def read_rows(path: Path, fields: Collection[str]) -> list[Row]:
    """The rows of a JSON Lines file: all of them, or only those marked `test` if any are."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    rows = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        if missing := [name for name in fields if not isinstance(row, dict) or name not in row]:
            raise InputError(f"{path}, line {number}: there is no '{missing[0]}'")
        rows.append(row)
    if not rows:
        raise InputError(f"{path} has no rows")
    return [row for row in rows if row.get("split") == "test"] or rows


def spread(rows: list[Row], count: int | None) -> list[Row]:
    """A sample from all along them, since they may be in order of kind."""
    size = min(count or len(rows), len(rows))
    return [rows[at * len(rows) // size] for at in range(size)]
