"""Builds the wheel: the Python sources, and what CMake generates from msgs/ and compat/.

colcon does not run this file. It builds the package from CMakeLists.txt alone.
"""

import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from setuptools import Command, Distribution, find_namespace_packages, setup
from setuptools.command.build import build
from setuptools.command.install import install

sys.path.insert(0, str(Path(__file__).resolve().parent))
from tools import project

SITE = f"lib/{project.PYTHON}/site-packages"
ROS = project.sourced_ros()
FOLDERS = {"tutee_client": "tutee_client", "tutee_core": "tutee_core", "tutee_nodes": "nodes"}


def ros_prefixes() -> list[Path]:
    """Where CMake finds ROS: the sourced one, or wherever pip put the wheels for this build."""
    if ROS:
        return project.ament_prefixes()
    spec = importlib.util.find_spec("rosidl_adapter")
    if spec is None or spec.origin is None:
        raise project.SetupError("the ROS build tools are missing. Let pip isolate the build.")
    return [Path(spec.origin).parents[4]]


def cmake_environment(prefixes: list[Path]) -> dict[str, str]:
    ament_path = os.pathsep.join(map(str, prefixes))
    environment = {**os.environ, "AMENT_PREFIX_PATH": ament_path, "CMAKE_PREFIX_PATH": ament_path}
    # The environment's cmake comes first even when the environment is not activated.
    environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    if ROS:
        # pip's build isolation replaces the PYTHONPATH that ROS's generators are on.
        folders = [os.environ.get("PYTHONPATH"), *(str(prefix / SITE) for prefix in prefixes)]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return environment


def python_headers() -> str:
    folder = os.environ.get("TUTEE_PYTHON_HEADERS") or sysconfig.get_path("include")
    if not Path(folder, "Python.h").exists():
        raise project.SetupError(
            f"building the ROS messages needs Python.h, which is not in {folder}. Install it "
            f"(Debian and Ubuntu: {project.PYTHON}-dev), or use `make setup`, which fetches it."
        )
    return folder


class BuildRos(Command):
    """Run CMake, and install what it made into a staging prefix."""

    editable_mode = False

    def initialize_options(self) -> None:
        self.folder = project.ROOT / "build" / f"ros-{project.PYTHON}"
        self.stage = self.folder / "stage"

    def finalize_options(self) -> None:
        pass

    def run(self) -> None:
        project.check_compiler()
        prefixes = ros_prefixes()
        self._discard_stale_build(prefixes)
        options = {
            "BUILD_TESTING": "OFF",
            "CMAKE_BUILD_TYPE": "MinSizeRel",
            "CMAKE_INSTALL_MESSAGE": "NEVER",
            "CMAKE_INSTALL_PREFIX": self.stage,
            "PYTHON_INSTALL_DIR": SITE,
            "Python3_EXECUTABLE": sys.executable,
            "Python3_INCLUDE_DIR": python_headers(),
            "TUTEE_WHEEL": "ON",
        }
        definitions = [f"-D{name}={value}" for name, value in options.items()]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        for arguments in (
            ["-S", str(project.ROOT), "-B", str(self.folder), "-Wno-dev", *definitions],
            ["--build", str(self.folder), "--parallel", jobs],
            ["--install", str(self.folder), "--strip"],
        ):
            subprocess.run(["cmake", *arguments], env=cmake_environment(prefixes), check=True)
        # An editable install skips the install command, so its files are added from here.
        if self.editable_mode:
            self.copy_into(self.get_finalized_command("install"))

    def _discard_stale_build(self, prefixes: list[Path]) -> None:
        """CMake's cache outlives the ROS that it found, and rosidl keeps removed interfaces."""
        inputs = [str([sys.prefix, *prefixes]), *map(str, project.ROOT.glob("msgs/*/*"))]
        record = self.folder / "inputs.txt"
        usable = record.exists() and set(record.read_text().splitlines()) <= set(inputs)
        shutil.rmtree(self.stage if usable else self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        record.write_text("\n".join(inputs))

    def copy_into(self, wheel: install) -> None:
        """Lay the files out as the ROS wheels do, with the environment as the ament prefix."""
        generated = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(self.stage / SITE, wheel.install_lib, ignore=generated, dirs_exist_ok=True)
        # Other packages cannot build against a wheel, so it has no CMake files or shell hooks.
        for folder, left_out in (
            ("lib", [project.PYTHON]),
            ("share", ["cmake", "environment", "local_setup.*", "*.dsv", "parent_prefix_path"]),
        ):
            ignore = shutil.ignore_patterns(*left_out)
            target = Path(wheel.install_data, folder)
            shutil.copytree(self.stage / folder, target, ignore=ignore, dirs_exist_ok=True)


class Build(build):
    sub_commands = [*build.sub_commands, ("build_ros", None)]


class Install(install):
    def run(self) -> None:
        super().run()
        self.get_finalized_command("build_ros").copy_into(self)
        config = Path(self.install_lib, "tutee_core", "config")
        shutil.copytree(project.ROOT / "config", config, dirs_exist_ok=True)


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


def packages(folder: str, name: str) -> list[str]:
    found = find_namespace_packages(folder, exclude=["*__pycache__"])
    return [name, *(f"{name}.{package}" for package in found)]


project.check_platform()
setup(
    version=ElementTree.parse(project.ROOT / "package.xml").findtext("version"),
    packages=[one for name, folder in FOLDERS.items() for one in packages(folder, name)],
    package_dir=FOLDERS,
    install_requires=project.requirements("run", *([] if ROS else ["ros-interfaces"])),
    setup_requires=project.requirements("build", *([] if ROS else ["ros-interfaces", "ros-build"])),
    distclass=BinaryDistribution,
    cmdclass={"build": Build, "build_ros": BuildRos, "install": Install},
)
