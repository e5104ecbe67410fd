"""Puts Python.h for this Python's version in the given folder, on a machine that lacks it.

The headers come from conda-forge's Python: the ABI is the same throughout a minor version.
"""

import asyncio
import os
import shutil
import sys
import tempfile
from pathlib import Path

import rattler

from tools.project import PYTHON


async def fetch(folder: Path) -> None:
    version = PYTHON.removeprefix("python")
    # The build string leaves out the free-threaded builds, whose ABI differs.
    build = "*_cpython" if sys.version_info < (3, 13) else f"*_cp{version.replace('.', '')}"
    with tempfile.TemporaryDirectory() as temporary:
        downloads, prefix = Path(temporary, "downloads"), Path(temporary, "prefix")
        records = await rattler.solve(
            ["conda-forge"],
            [f"python {version}.* {build}"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        python = [record for record in records if record.name.normalized == "python"]
        await rattler.install(python, prefix, cache_dir=downloads, show_progress=False)
        shutil.copytree(prefix / "include" / PYTHON, folder, dirs_exist_ok=True)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1])))
    # rattler's threads can crash while Python shuts down.
    os._exit(0)
