"""Reads a data set's files, from its folder or from archives that were left packed there."""

from __future__ import annotations

import tarfile
from collections.abc import Collection
from pathlib import Path

from tutee_core.errors import InputError


def read_files(folder: Path, names: Collection[str]) -> dict[str, bytes]:
    """By name. Nothing is unpacked on disk."""
    found, wanted = dict[Path, bytes](), set(map(Path, names))
    for name in wanted:
        if (folder / name).is_file():
            found[name] = (folder / name).read_bytes()
    for path in sorted(folder.glob("*.tar.gz")):
        if packed := wanted - found.keys():
            found |= _members(path, packed)
    if missing := wanted - found.keys():
        raise InputError(f"{min(missing)} is in none of the archives in {folder}")
    return {name: found[Path(name)] for name in names}


def read_file(folder: Path, name: str) -> bytes:
    return read_files(folder, [name])[name]


def _members(path: Path, wanted: set[Path]) -> dict[Path, bytes]:
    try:
        with tarfile.open(path) as archive:
            return {
                name: file.read()
                for member in archive
                if (name := Path(member.name)) in wanted
                and member.isfile()
                and (file := archive.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
