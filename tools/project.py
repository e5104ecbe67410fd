"""What setup.py and bootstrap.py both need to know: which ROS there is, and what to install."""

import os
import platform
import shutil
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
WHEELS_GLIBC = (2, 28)


class SetupError(SystemExit):
    """Ends set-up with a message that says what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(f"tutee: {message}")


def requirements(*groups: str) -> list[str]:
    """The requirements in these dependency groups of pyproject.toml."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    return [requirement for group in groups for requirement in listed[group]]


def ament_prefixes() -> list[Path]:
    return [Path(p) for p in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep) if p]


def holds_ros_wheels(prefix: Path) -> bool:
    return any(prefix.glob("lib/python3*/site-packages/ros_wheels_bootstrapper.pth"))


def sourced_ros() -> Path | None:
    """The prefix of the sourced ROS's rclpy. An environment with the ROS wheels is not one."""
    for prefix in ament_prefixes():
        marker = prefix / "share/ament_index/resource_index/packages/rclpy"
        if marker.exists() and not holds_ros_wheels(prefix):
            return prefix
    return None


def check_platform() -> None:
    """Refuse a machine on which there will be no rclpy for this Python."""
    if ros := sourced_ros():
        pythons = [path.parents[1].name for path in ros.glob("lib/python3.*/*-packages/rclpy")]
        if pythons and PYTHON not in pythons:
            raise SetupError(
                f"the ROS in {ros} is built for {pythons[0]}, and this is {PYTHON}. "
                f"Use that Python (make setup PYTHON={pythons[0]}), or a shell with no ROS sourced."
            )
        return
    libc, version = platform.libc_ver()
    recent = libc == "glibc" and tuple(map(int, version.split(".")[:2])) >= WHEELS_GLIBC
    if (platform.system(), platform.machine()) != ("Linux", "x86_64") or not recent:
        raise SetupError(
            "without ROS installed, Tutee needs Linux on x86_64 with glibc 2.28 or newer, and this "
            f"is {platform.platform()}. Install ROS 2 Jazzy (on Ubuntu 24.04, in a container or "
            "virtual machine if need be), source its setup.bash, and try again."
        )


def check_compiler() -> None:
    """Refuse a machine that cannot compile the messages."""
    compilers = [os.environ.get("CXX", "c++").partition(" ")[0], "g++", "clang++"]
    if not (any(map(shutil.which, compilers)) and shutil.which("make")):
        raise SetupError(
            "building the ROS messages needs make and a C++ compiler. "
            "Install them (Debian and Ubuntu: build-essential) and try again."
        )
