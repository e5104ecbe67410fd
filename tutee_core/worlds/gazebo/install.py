"""Finds the machine's Gazebo, or fetches conda-forge's into the cache."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tutee_core import conda
from tutee_core.errors import InputError
from tutee_core.installing import alone_in
from tutee_core.paths import cache_dir

BRIDGE = Path(__file__).with_name("bridge.py")
# With an older SQLite, Gazebo runs with no physics and only logs an error.
_PACKAGES = ("gz-sim 10.*", "gz-math-python", "mesalib", "sqlite >=3.50")
_NEEDED_BYTES = 4e9
_PROBE_SECONDS = 120
_FOR_ANOTHER_GAZEBO = """
    GZ_CONFIG_PATH GZ_GUI_PLUGIN_PATH GZ_RENDERING_PLUGIN_PATH GZ_RENDERING_RESOURCE_PATH
    GZ_SIM_PHYSICS_ENGINE_PATH GZ_SIM_SYSTEM_PLUGIN_PATH LD_LIBRARY_PATH PYTHONPATH
    QML2_IMPORT_PATH QT_PLUGIN_PATH RUBYLIB
""".split()


@dataclass(frozen=True)
class Gazebo:
    python: str
    """One that has Gazebo's bindings."""
    environment: dict[str, str]
    """With `gz` on its path."""


def find_gazebo() -> Gazebo | None:
    return _installed() or _fetched()


def require_gazebo() -> Gazebo:
    if found := find_gazebo():
        return found
    with alone_in(_folder(), "Gazebo"):
        if not _fetched():
            _fetch()
    found = _fetched()
    assert found
    return found


def _folder() -> Path:
    return cache_dir().absolute() / "gazebo"


def _prefix() -> Path:
    return _folder() / "jetty"


def _outside_our_python() -> dict[str, str]:
    """The ROS wheels put their own libraries first, and Gazebo must not load those."""
    environment = os.environ.copy()
    for name in ("_ROS_WHEELS_BOOTSTRAP_COMPLETE", "PYTHONHOME"):
        environment.pop(name, None)
    for name in ("LD_LIBRARY_PATH", "PYTHONPATH") if sys.prefix != sys.base_prefix else ():
        folders = filter(None, environment.pop(name, "").split(os.pathsep))
        if kept := [folder for folder in folders if not Path(folder).is_relative_to(sys.prefix)]:
            environment[name] = os.pathsep.join(kept)
    return environment


def _installed() -> Gazebo | None:
    if not (command := shutil.which("gz")):
        return None
    environment = _outside_our_python()
    for python in dict.fromkeys((str(Path(command).with_name("python3")), "/usr/bin/python3")):
        try:
            subprocess.run(
                [python, BRIDGE],
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PROBE_SECONDS,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            continue
        return Gazebo(python, environment)
    return None


def _fetched() -> Gazebo | None:
    if not conda.is_fetched(_prefix()):
        return None
    prefix = _prefix()
    kept = {k: v for k, v in _outside_our_python().items() if k not in _FOR_ANOTHER_GAZEBO}
    return Gazebo(
        str(prefix / "bin/python3"),
        kept
        | {
            "PATH": f"{prefix}/bin{os.pathsep}{kept.get('PATH', os.defpath)}",
            "PYTHONNOUSERSITE": "1",
            "OGRE2_RESOURCE_PATH": str(prefix / "lib/OGRE-Next"),
        },
    )


def _fetch() -> None:
    shutil.rmtree(_prefix(), ignore_errors=True)
    if (free := shutil.disk_usage(_folder()).free) < _NEEDED_BYTES:
        raise OSError(f"it needs {_NEEDED_BYTES / 1e9:.0f} GB, and {free / 1e9:.1f} GB are free")
    reason = "Gazebo is not installed"
    if command := shutil.which("gz"):
        reason = f"{command} is older than Harmonic or lacks Python bindings (python3-gz-sim8)"
    print(f"{reason}. Fetching conda-forge's into {_folder()}", file=sys.stderr)
    if problem := conda.fetch(_PACKAGES, _prefix()):
        raise InputError(
            f"Fetching Gazebo failed: {problem}. "
            "Install Gazebo Harmonic or newer, or try again with a network connection."
        )
