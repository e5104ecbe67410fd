"""Builds ALFWorld's engine in the cache, apart from Tutee's own libraries.

Its Fast Downward is under the GPL and comes only as source, so it is not one of the dependencies.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tutee_core.errors import InputError
from tutee_core.installing import alone_in, run_step
from tutee_core.paths import cache_dir

_PACKAGES = """
    alfworld==0.4.2 textworld==1.8.0 fast-downward-textworld==20.6.4 tatsu==5.8.3 numpy==2.4.6
    networkx==3.6.1 more-itertools==11.2.1 hashids==1.3.1 mementos==1.3.1 termcolor==3.4.0
    tqdm==4.70.2 prompt-toolkit==3.0.53 wcwidth==0.9.6
""".split()
_TOOLS = ("g++", "make")
_NAME, _BUILD_SECONDS = "ALFWorld's engine", 3600
# The compiled part only applies actions, so optimising it would only lengthen the build.
_TUNING = "add_compile_options(-O0 -g0)\n"


def folder() -> Path:
    """Where the engine is, once it has been built."""
    pins = hashlib.sha256(" ".join(_PACKAGES).encode()).hexdigest()[:8]
    return cache_dir().absolute() / "alfworld" / f"{sys.implementation.cache_tag}-{pins}"


def is_ready() -> bool:
    return folder().is_dir()


def prepare() -> Path:
    """Fetch and build the engine unless that has been done, and give its folder."""
    if not is_ready():
        with alone_in(home := folder().parent, _NAME):
            if not is_ready():
                _build(home)
    return folder()


def _build(home: Path) -> None:
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        raise InputError(f"building {_NAME} needs {' and '.join(missing)}")
    with tempfile.TemporaryDirectory(dir=home) as name:
        scratch = Path(name)
        (scratch / "tuning.cmake").write_text(_TUNING)
        (scratch / "python").symlink_to(sys.executable)  # Its build calls Python by this name.
        environment = os.environ | {
            "CMAKE_TOOLCHAIN_FILE": str(scratch / "tuning.cmake"),
            "PATH": f"{scratch}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            "TMPDIR": name,
        }
        install = ("install", "--no-deps", "--target", scratch / "engine", *_PACKAGES)
        command, log = (sys.executable, "-m", "pip", *install), home / "build.log"
        print(f"Building {_NAME}, which takes a few minutes once", file=sys.stderr)
        run_step(f"building {_NAME}", command, log, _BUILD_SECONDS, env=environment)
        (scratch / "engine").rename(folder())
