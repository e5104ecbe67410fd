"""Keeps the Overcooked-AI package in the cache, apart from Tutee's own libraries.

It asks for Gym, Pygame and IPython, but its rules need only NumPy, so it is no dependency.
"""

from __future__ import annotations

import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from tutee_core.installing import run_step, writing_in
from tutee_core.paths import cache_dir

_VERSION, _PACKAGE = "1.1.0", "overcooked_ai_py"
_SECONDS = 600


def prepare() -> Path:
    """Fetch the package unless that has been done, and give its folder."""
    folder = cache_dir().absolute() / "overcooked" / _VERSION
    if not folder.is_dir():
        with writing_in(folder.parent, "Overcooked-AI"):
            _fetch(folder)
    return folder / _PACKAGE


@cache
def engine(module: str) -> Any:
    """One of the package's modules, such as `mdp.actions`."""
    if _PACKAGE not in sys.modules:  # Its own first module only registers the game with Gym.
        package = ModuleType(_PACKAGE)
        package.__path__ = [str(prepare())]
        sys.modules[_PACKAGE] = package
    return import_module(f"{_PACKAGE}.{module}")


def _fetch(folder: Path) -> None:
    print("Fetching Overcooked-AI, which takes a few seconds once", file=sys.stderr)
    log = folder.parent / "install.log"
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        target = Path(scratch, "engine")
        install = ("install", "--no-deps", "--target", target, f"overcooked-ai=={_VERSION}")
        run_step("fetching Overcooked-AI", (sys.executable, "-m", "pip", *install), log, _SECONDS)
        try:
            target.rename(folder)
        except OSError:
            if not folder.is_dir():  # Or else another process fetched it meanwhile.
                raise
