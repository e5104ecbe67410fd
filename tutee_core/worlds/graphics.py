"""Finds a way for MuJoCo to render offscreen, and fetches Mesa if the machine has none.

Each way is tried in a child process: MuJoCo fixes its back end on import, and a bad driver crashes.
"""

import asyncio
import ctypes
import hashlib
import json
import os
import platform
import subprocess
import sys
from pathlib import Path

from tutee_core import conda
from tutee_core.errors import InputError, first_line
from tutee_core.installing import alone_in
from tutee_core.paths import cache_dir

FETCHED = "fetched-mesa"
"""EGL on our own copy of Mesa. Every other back end is named as in `MUJOCO_GL`."""

_MESA_PACKAGES = ("mesalib", "libegl", "libgl", "libopengl")
_LOADERS = ("libEGL.so.1", "libOpenGL.so.0", "libGL.so.1")
_SETTINGS = ("MUJOCO_GL", "MUJOCO_EGL_DEVICE_ID", "DISPLAY", "__EGL_VENDOR_LIBRARY_FILENAMES")
_PROBE_SECONDS = 120
_FETCH_SECONDS = 1800


def prepare_rendering() -> None:
    """Make this process able to render. Call it before importing `mujoco`."""
    if _activate_recorded(record := _folder() / f"choice-{_circumstances()}"):
        return
    # Nodes start together, and only one of them should probe and download.
    with alone_in(_folder(), "the renderer"):
        if not _activate_recorded(record):
            backend = _choose()
            record.write_text(backend)
            _activate(backend)


def _folder() -> Path:
    return cache_dir() / "graphics"


def _mesa() -> Path:
    return _folder() / "mesa"


def _vendor_file() -> Path:
    """Tells the EGL loader where our driver is. Written last, so it also marks a whole download."""
    return _mesa() / "egl-vendor.json"


def _circumstances() -> str:
    """A key for what a choice depends on. The linker's cache changes whenever a driver does."""
    libraries = Path("/etc/ld.so.cache")
    facts = [platform.node(), libraries.exists() and libraries.stat().st_mtime]
    facts += [os.environ.get(name, "") for name in _SETTINGS]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _activate_recorded(record: Path) -> bool:
    """Use the earlier choice, unless there is none or its files have gone."""
    try:
        backend = record.read_text()
        if backend:
            _activate(backend)
    except OSError:
        return False
    return bool(backend)


def _activate(backend: str) -> None:
    if backend == FETCHED:
        os.environ["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(_vendor_file().resolve(strict=True))
        # LD_LIBRARY_PATH is read only at start-up, but a library that is already loaded is found
        # by its name. The system's loaders come first, because a window would use them too.
        for name in _LOADERS:
            try:
                ctypes.CDLL(name)
            except OSError:
                ctypes.CDLL(str(_mesa() / "lib" / name))
    elif backend == "egl":
        ctypes.CDLL(_LOADERS[0])
    os.environ["MUJOCO_GL"] = "egl" if backend == FETCHED else backend


def _choose() -> str:
    wanted = os.environ.get("MUJOCO_GL", "").strip().lower()
    for backend in [wanted] if wanted else ["egl", "osmesa"]:
        if (problem := _in_child(backend, _PROBE_SECONDS)) is None:
            return backend
    if wanted not in ("", "egl"):
        raise InputError(
            f"MuJoCo cannot render with MUJOCO_GL={wanted}: {problem}. "
            "Unset MUJOCO_GL, and Tutee will find a back end that works."
        )

    advice = "Install your system's Mesa (Debian and Ubuntu: libegl1 libopengl0 libgl1-mesa-dri)"
    if not _vendor_file().exists():
        print(f"This machine cannot render. Fetching Mesa into {_mesa()}", file=sys.stderr)
        if problem := _in_child("fetch", _FETCH_SECONDS):
            raise InputError(
                f"This machine cannot render, and fetching Mesa failed: {problem}. "
                f"{advice}, or try again with a network connection."
            )
    if problem := _in_child(FETCHED, _PROBE_SECONDS):
        raise InputError(
            f"This machine cannot render, even with the Mesa in {_mesa()}: {problem}. "
            f"{advice}, or delete that folder to fetch it again."
        )
    return FETCHED


def _in_child(job: str, seconds: float) -> str | None:
    """Run this module on a job, and return what went wrong, if anything."""
    command = [sys.executable, "-P", "-m", __name__, job]
    try:
        child = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {seconds:.0f} s"
    if child.returncode == 0:
        return None
    return child.stdout.strip().rstrip(".") or f"it crashed with status {child.returncode}"


def _render_a_ball(backend: str) -> None:
    # A node has the system's C++ library loaded by now, so the driver must work with that one.
    ctypes.CDLL("libstdc++.so.6")
    _activate(backend)
    import mujoco

    model = mujoco.MjModel.from_xml_string(
        "<mujoco><worldbody><geom size='1'/></worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, 32, 32) as renderer:
        renderer.update_scene(data)
        if not renderer.render().any():
            raise RuntimeError("the picture is blank")


async def _fetch_mesa() -> None:
    await conda.install(_MESA_PACKAGES, _mesa())
    driver = {"library_path": str(_mesa().resolve() / "lib" / "libEGL_mesa.so.0")}
    _vendor_file().write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))


def _do(job: str) -> None:
    """The child's side of `_in_child`."""
    status = 0
    try:
        if job == "fetch":
            asyncio.run(_fetch_mesa())
        else:
            _render_a_ball(job)
    except Exception as error:
        print(first_line(error), flush=True)
        status = 1
    # Drivers and download threads can crash while Python shuts down, which is no failure.
    os._exit(status)


if __name__ == "__main__":
    _do(sys.argv[1])
