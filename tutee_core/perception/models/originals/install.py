"""Keeps `groundingdino-py` and `segment-anything` in a Python environment of their own.

They need torchvision and transformers 4, neither of which goes with Tutee's libraries.
"""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from tutee_core.installing import alone_in, run_step
from tutee_core.paths import cache_dir, config_dir

_NAME = "the original vision packages"
_STEP_SECONDS = 7200
_TUTEES_OWN = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE")
_TRIAL = "import groundingdino.models, segment_anything"


def python() -> Path:
    return _folder() / "env" / "bin" / "python"


def environment() -> dict[str, str]:
    """Without what would lead that Python to Tutee's libraries, or to ROS's."""
    return {key: value for key, value in os.environ.items() if key not in _TUTEES_OWN}


def is_prepared() -> bool:
    """With today's pins, and for a Python that is still there."""
    return python().exists() and _receipt().is_file() and _receipt().read_text() == _pins()


def prepare() -> None:
    with alone_in(_folder(), _NAME):
        if is_prepared():
            return
        prefix = python().parents[1]
        shutil.rmtree(prefix, ignore_errors=True)
        print(f"Installing {_NAME} in {prefix}, which takes 6 GB", file=sys.stderr)
        _run(sys.executable, "-m", "venv", "--without-pip", prefix)
        pip = (sys.executable, "-m", "pip", "--python", python(), "install", "--no-compile")
        # The two packages also ask for what only their demos use, at versions that clash.
        _run(*pip, "--no-deps", *(pin for pin in _pins().split() if _is_original(pin)))
        _run(*pip, *(pin for pin in _pins().split() if not _is_original(pin)))
        _run(python(), "-I", "-c", _TRIAL)
        _receipt().write_text(_pins())


def _is_original(pin: str) -> bool:
    return pin.startswith(("groundingdino-py==", "segment-anything=="))


def _run(*command: object) -> None:
    log = _folder() / "install.log"
    run_step(f"installing {_NAME}", command, log, _STEP_SECONDS, env=environment())


def _pins() -> str:
    lines = (config_dir() / "originals.txt").read_text().splitlines()
    return "\n".join(line for line in lines if line and not line.startswith("#"))


def _folder() -> Path:
    return cache_dir().absolute() / "originals"


def _receipt() -> Path:
    """Written last, so it marks a whole installation."""
    return _folder() / "env" / "installed.txt"
