"""`make setup`: makes .venv, installs the libraries, builds the messages and fetches the model.

Each step records a digest of its inputs in .venv, and runs again only when they change.
"""

import argparse
import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import urllib.parse
import urllib.request
import venv
from collections.abc import Callable, Iterable
from pathlib import Path

from tools import progress, project
from tools.project import ROOT, SetupError

VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
TUTEE = VENV / "bin" / "tutee"
ROS_SCRIPT = VENV / "ros.sh"
SITE = VENV / "lib" / project.PYTHON / "site-packages"
PIP_INSTALL = (str(PYTHON), "-m", "pip", "install", "--constraint", "constraints.txt")

TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
DEFAULT_INDEX = "https://pypi.org/simple"
BUILD_INPUTS = (
    "CMakeLists.txt",
    "cmake/*",
    "compat/**/*",
    "msgs/*/*",
    "nodes/graph.py",
    "package.xml",
    "setup.py",
    "tools/project.py",
)
ROS_VARIABLES = (
    "AMENT_PREFIX_PATH",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "ROS_DISTRO",
    "ROS_PYTHON_VERSION",
    "ROS_VERSION",
)
NETWORK_ADVICE = "Check the network and the free disk space, and run the same command again."


def digest(patterns: Iterable[str], *facts: object) -> str:
    """Changes when a matching file is edited, added, renamed or removed, or when a fact does."""
    files = sorted(path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
    contents = [(path, path.read_bytes()) for path in files]
    return hashlib.sha256(repr((contents, facts)).encode()).hexdigest()


def once(name: str, inputs: str, step: Callable[[], None]) -> None:
    """Run a step unless it last finished with these inputs."""
    stamp = VENV / f"tutee-{name}.stamp"
    if not (stamp.exists() and stamp.read_text() == inputs):
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(inputs)


def pinned(name: str) -> str:
    pins = (line.partition("==") for line in (ROOT / "constraints.txt").read_text().splitlines())
    return next(version for package, _, version in pins if package == name)


def pip_environment() -> dict[str, str]:
    """Without PYTHONPATH, or pip would count a library there as installed."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def check_existing_environment(ros: Path | None) -> None:
    """Two builds of ROS, or of Python, must never mix in one environment."""
    if ros and project.holds_ros_wheels(VENV):
        problem = f"holds a ROS of its own, and the one in {ros} is sourced"
    elif not ros and ROS_SCRIPT.exists():
        problem = "was made for an installed ROS that is no longer there"
    elif (VENV / "lib").exists() and not (SITE.exists() and PYTHON.exists()):
        problem = f"was made with another Python than {sys.executable}"
    else:
        return
    raise SetupError(f"{VENV} {problem}. Remove it (rm -r .venv) and run the same command again.")


def make_environment() -> None:
    if not PYTHON.exists():
        progress.say(f"==> Making .venv with {project.PYTHON}")
        venv.create(VENV, symlinks=True)
    (VENV / "COLCON_IGNORE").touch()
    if (SITE / "pip").exists():
        return
    if subprocess.run([PYTHON, "-m", "ensurepip"], capture_output=True).returncode:
        with tempfile.TemporaryDirectory() as folder:
            wheel = download_pip(Path(folder))
            command = [str(PYTHON), str(wheel / "pip"), "install", "--no-index", str(wheel)]
            progress.run("Installing pip", command, NETWORK_ADVICE, pip_environment())


def download_pip(folder: Path) -> Path:
    """For Debian and Ubuntu, which keep ensurepip in a package that only root can install."""
    page = f"{os.environ.get('PIP_INDEX_URL', DEFAULT_INDEX).rstrip('/')}/pip/"
    wheel = folder / f"pip-{pinned('pip')}-py3-none-any.whl"
    try:
        with urllib.request.urlopen(page, timeout=60) as listing:
            pattern = rf'href="([^"]*{re.escape(wheel.name)})#sha256=(\w+)'
            link = re.search(pattern, listing.read().decode())
        if link is None:
            raise OSError(f"the package index does not list {wheel.name}")
        with urllib.request.urlopen(urllib.parse.urljoin(page, link[1]), timeout=60) as download:
            wheel.write_bytes(download.read())
        if hashlib.sha256(wheel.read_bytes()).hexdigest() != link[2]:
            raise OSError("its checksum is wrong")
    except OSError as error:
        raise SetupError(
            f"this Python has no ensurepip, and downloading pip failed: {error}. Check the "
            f"network, or install ensurepip (Debian and Ubuntu: {project.PYTHON}-venv)."
        ) from error
    return wheel


def install_cpu_torch() -> None:
    """The usual build brings several GB of CUDA libraries, so it is the last resort."""
    index = os.environ.get("TUTEE_TORCH_INDEX", TORCH_CPU_INDEX)
    version = pinned("torch")
    if not index or any(SITE.glob(f"torch-{version}*.dist-info")):
        return
    command = [*PIP_INSTALL, "--no-deps", "--retries", "1", f"torch=={version}+cpu"]
    for title, options in (
        ("Looking for torch's CPU build in pip's own sources", []),
        ("Installing torch's CPU build from its makers' index", ["--index-url", index]),
    ):
        if progress.attempt(title, [*command, *options], pip_environment())[0]:
            return
    progress.say("    It is not to be had, so the next step takes the usual build (several GB).")


def install_libraries(groups: list[str]) -> None:
    install_cpu_torch()
    command = [*PIP_INSTALL, *project.requirements(*groups)]
    progress.run("Installing the libraries", command, NETWORK_ADVICE, pip_environment())


def build_package() -> None:
    environment = pip_environment()
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        headers = VENV / "include" / "fetched"
        environment["TUTEE_PYTHON_HEADERS"] = str(headers)
        if not (headers / "Python.h").exists():
            progress.run(
                "Fetching Python's headers, which this machine lacks",
                [PYTHON, "-m", "tools.fetch_headers", headers],
                f"Check the network, or install them (Debian and Ubuntu: {project.PYTHON}-dev).",
            )
    progress.run(
        "Building the ROS messages (a few minutes the first time)",
        [*PIP_INSTALL, "--verbose", "--no-build-isolation", "--no-deps", "--editable", "."],
        "Look for the first error, which usually names a file in msgs/ or the compiler.",
        environment,
    )
    if ROS_SCRIPT.exists():
        # pip's own script cannot do this: the library path must be set before Python starts.
        start = "import sys; sys.argv.pop(0); from tutee_nodes.cli import main; sys.exit(main())"
        command = shlex.join([str(PYTHON), "-P", "-c", start, str(TUTEE)])
        TUTEE.write_text(f'#!/bin/sh\n. {shlex.quote(str(ROS_SCRIPT))}\nexec {command} "$@"\n')


def remember_ros() -> None:
    """Let `.venv/bin/tutee` and make find the sourced ROS from a shell that has none."""
    present = [name for name in ROS_VARIABLES if name in os.environ]
    exports = "".join(f"  export {name}={shlex.quote(os.environ[name])}\n" for name in present)
    ROS_SCRIPT.write_text(f'if [ -z "${{AMENT_PREFIX_PATH:-}}" ]; then\n{exports}fi\n')


def refresh_shared_files() -> None:
    """Keep the copies that `ros2 launch` reads as fresh as the editable Python sources."""
    for name in ("config", "launch"):
        ignore = shutil.ignore_patterns("__pycache__")
        target = VENV / "share" / "tutee" / name
        shutil.copytree(ROOT / name, target, ignore=ignore, dirs_exist_ok=True)


def prepare() -> None:
    progress.say("==> Fetching the models and checking that this machine can render")
    if subprocess.run([TUTEE, "prepare"], stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        raise SetupError("`tutee prepare` failed, for the reason above. The other steps are kept.")


def set_up(workspace: bool) -> None:
    ros = project.sourced_ros()
    if workspace and not ros:
        raise SetupError("source ROS 2 Jazzy's setup.bash first. Without ROS, use `make setup`.")
    check_existing_environment(ros)
    project.check_platform()
    project.check_compiler()
    make_environment()
    if ros:
        remember_ros()

    # colcon needs the build tools here if it is run with the environment activated.
    groups = ["run", "build"] if workspace else ["run", "build", "dev"]
    if not ros:
        groups += ["ros-interfaces", "ros-build"]
    libraries = digest(["constraints.txt"], project.requirements(*groups))
    once("workspace" if workspace else "libraries", libraries, lambda: install_libraries(groups))
    if workspace:
        return

    package = digest([*BUILD_INPUTS, "pyproject.toml"], libraries, ros)
    once("package", package, build_package)
    refresh_shared_files()
    caches = [os.environ.get(name) for name in ("HOME", "XDG_CACHE_HOME", "HF_HOME")]
    once("prepare", digest([], libraries, caches), prepare)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", action="store_true", help="leave the build to colcon")
    workspace = parser.parse_args().workspace
    # Two makes at once must not install over each other.
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            set_up(workspace)
        except KeyboardInterrupt:
            raise SetupError("set-up was interrupted. The same command resumes it.") from None


if __name__ == "__main__":
    main()
