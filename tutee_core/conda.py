"""Fetches programs from conda-forge into a folder of their own."""

from __future__ import annotations

import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from tutee_core.errors import first_line

_FETCH_SECONDS, _NEWS_SECONDS = 3600, 10


def is_fetched(prefix: Path) -> bool:
    return _receipt(prefix).exists()


def fetch(packages: Sequence[str], prefix: Path, only: Collection[str] = ()) -> str:
    """What went wrong, if anything. `only` names all that is wanted of them and what they need.

    Only a process can be stopped in mid-download, and its threads may crash as it ends.
    """
    command = [sys.executable, "-P", "-m", __name__, str(prefix), " ".join(only), *packages]
    with subprocess.Popen(
        command, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout
        problem = child.stdout.read().strip().rstrip(".")
    return "" if is_fetched(prefix) else problem or f"it ended with status {child.returncode}"


async def install(packages: Sequence[str], prefix: Path, only: Collection[str] = ()) -> None:
    """The work of `fetch`, for a caller that is already a child process."""
    import rattler

    downloads = prefix.parent / "downloads"  # Kept after a failure, so that the next try goes on.
    shutil.rmtree(prefix, ignore_errors=True)
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    records = [record for record in records if not only or record.name.normalized in only]
    size, started = sum(record.size or 0 for record in records) / 1e6, time.monotonic()
    print(f"Downloading {len(records)} packages, {size:.0f} MB", file=sys.stderr)
    work = asyncio.ensure_future(
        rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
    )
    while not (await asyncio.wait([work], timeout=_NEWS_SECONDS))[0]:
        done = len(list(prefix.glob("conda-meta/*.json")))
        waited = time.monotonic() - started
        print(f"  {done} of {len(records)} installed after {waited:.0f} s", file=sys.stderr)
    work.result()
    shutil.rmtree(downloads, ignore_errors=True)
    _receipt(prefix).touch()


def _receipt(prefix: Path) -> Path:
    """Written last, so it marks a whole download."""
    return prefix / "fetched"


async def _in_child(prefix: str, only: str, *packages: str) -> None:
    # The child's input closes when its parent ends, in whatever way.
    asyncio.get_running_loop().add_reader(0, os._exit, 1)
    await asyncio.wait_for(install(packages, Path(prefix), only.split()), _FETCH_SECONDS)


if __name__ == "__main__":
    try:
        asyncio.run(_in_child(*sys.argv[1:]))
    except (Exception, KeyboardInterrupt) as error:
        print(first_line(error), flush=True)
    os._exit(0)
