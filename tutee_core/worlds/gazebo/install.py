"""Finds the machine's Gazebo, or fetches conda-forge's into the cache."""

from __future__ import annotations

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tutee_core.errors import InputError
from tutee_core.paths import cache_dir

BRIDGE = Path(__file__).with_name("bridge.py")
# With an older SQLite, Gazebo runs with no physics and only logs an error.
_PACKAGES = ("gz-sim 10.*", "gz-math-python", "mesalib", "sqlite >=3.50")
_NEEDED_BYTES = 4e9
_PROBE_SECONDS, _FETCH_SECONDS, _NEWS_SECONDS = 120, 3600, 10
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
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        with (_folder() / "lock").open("w") as lock:  # Two runs must not both download.
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _fetched():
                _fetch_in_child()
    except OSError as error:
        raise InputError(
            f"Cannot put Gazebo in {_folder()}: {error}. "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error
    found = _fetched()
    assert found
    return found


def _folder() -> Path:
    return cache_dir().absolute() / "gazebo"


def _prefix() -> Path:
    return _folder() / "jetty"


def _receipt() -> Path:
    """Written last, so it marks a whole download."""
    return _prefix() / "fetched"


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
    if not _receipt().exists():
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


def _fetch_in_child() -> None:
    """Only a process can be stopped in mid-download, and its threads may crash as it ends."""
    shutil.rmtree(_prefix(), ignore_errors=True)
    if (free := shutil.disk_usage(_folder()).free) < _NEEDED_BYTES:
        raise OSError(f"it needs {_NEEDED_BYTES / 1e9:.0f} GB, and {free / 1e9:.1f} GB are free")
    reason = "Gazebo is not installed"
    if command := shutil.which("gz"):
        reason = f"{command} is older than Harmonic or lacks Python bindings (python3-gz-sim8)"
    print(f"{reason}. Fetching conda-forge's into {_folder()}", file=sys.stderr)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], text=True, **pipes) as child:  # type: ignore[call-overload]
        problem = child.stdout.read().strip().rstrip(".")
    if not _receipt().exists():
        raise InputError(
            f"Fetching Gazebo failed: {problem or f'it ended with status {child.returncode}'}. "
            "Install Gazebo Harmonic or newer, or try again with a network connection."
        )


async def _fetch() -> None:
    import rattler

    # The child's input closes when its parent ends, in whatever way.
    asyncio.get_running_loop().add_reader(0, os._exit, 1)
    downloads = _folder() / "downloads"  # Kept after a failure, so that the next try goes on.
    records = await rattler.solve(
        ["conda-forge"],
        _PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    size, started = sum(record.size or 0 for record in records) / 1e6, time.monotonic()
    print(f"Downloading {len(records)} packages, {size:.0f} MB", file=sys.stderr)
    install = asyncio.ensure_future(
        rattler.install(records, _prefix(), cache_dir=downloads, show_progress=False)
    )
    while not (await asyncio.wait([install], timeout=_NEWS_SECONDS))[0]:
        done = len(list(_prefix().glob("conda-meta/*.json")))
        waited = time.monotonic() - started
        print(f"  {done} of {len(records)} installed after {waited:.0f} s", file=sys.stderr)
    install.result()
    shutil.rmtree(downloads, ignore_errors=True)
    _receipt().touch()


if __name__ == "__main__":
    try:
        asyncio.run(asyncio.wait_for(_fetch(), _FETCH_SECONDS))
    except (Exception, KeyboardInterrupt) as error:
        print(str(error).strip().partition("\n")[0] or type(error).__name__, flush=True)
    os._exit(0)
