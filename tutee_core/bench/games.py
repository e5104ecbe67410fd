"""ALFWorld's games as the data set keeps them: an index, and an archive for each split."""

from __future__ import annotations

import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tutee_core.bench.data import Row, read_rows
from tutee_core.errors import InputError

LEARNED_FROM = "valid_train"
"""The split that says where things are kept."""


def index(folder: Path) -> list[Row]:
    return read_rows(folder / "index.jsonl", ("game", "split", "task_type"))


def contents(folder: Path, rows: Sequence[Row]) -> Iterator[tuple[Row, bytes]]:
    """Each row with its game, from a file of that name or from any archive. Nothing is unpacked."""
    wanted = {PurePosixPath(row["game"]) for row in rows}
    found = {name: (folder / name).read_bytes() for name in wanted if (folder / name).is_file()}
    for path in sorted(folder.glob("*.tar.gz")):
        if wanted - found.keys():
            found |= _members(path, wanted)
    if missing := wanted - found.keys():
        raise InputError(f"the game {min(missing)} is in none of the archives in {folder}")
    return ((row, found[PurePosixPath(row["game"])]) for row in rows)


def _members(path: Path, wanted: set[PurePosixPath]) -> dict[PurePosixPath, bytes]:
    try:
        with tarfile.open(path) as archive:
            return {
                name: file.read()
                for member in archive
                if (name := PurePosixPath(member.name)) in wanted
                and member.isfile()
                and (file := archive.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
