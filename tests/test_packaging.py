"""What set-up and the installed package promise. The full installs are too slow to repeat here."""

import ctypes
import importlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ament_index_python import get_package_prefix

from tools import bootstrap, project
from tools.project import ROOT, SetupError
from tutee_nodes.graph import EXECUTABLES

# From the upstream packages' Jazzy branches, and moveit_msgs 2.6.0. Nodes with different hashes
# have different types. A hash covers every nested message, in other packages too.
UPSTREAM_HASHES = {
    "control_msgs/action/FollowJointTrajectory": (
        "738ebcb7a2d7cfa42f9f1001cc99ce3a4383d1cfe508015d9be8485e4b1c66f6"
    ),
    "control_msgs/action/GripperCommand": (
        "e17c0e644eccf14bea84a0a93e0977182872c2eb7873ca6694900059b46dbc84"
    ),
    "control_msgs/action/ParallelGripperCommand": (
        "adfd3c1ebe8abc38ebcc0e454b6423d291d4010dd5697d14eca5b9be4726ae18"
    ),
    "moveit_msgs/srv/ApplyPlanningScene": (
        "8e6134783db0987c0acedbfd2f16f608a8f7a54e83a7bbb372e851af419f4d72"
    ),
    "moveit_msgs/srv/GetMotionPlan": (
        "0e118e1d8d53d5fea8eea309fc06a58239fa0e617864127e7de8399ab7335b27"
    ),
    "moveit_msgs/srv/GetPlanningScene": (
        "7ed7e96238b902174d985b0eb739ea08c95377e8e46a6a9014c22497faf79cd2"
    ),
    "moveit_msgs/srv/GetStateValidity": (
        "e9fcd24ae0fd8c2f16d4afe397efaf03427d1f899fe91ecf6cb7f7f1c6ca8720"
    ),
    "tf2_msgs/msg/TFMessage": ("e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087"),
}


def write(path, text="", mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def load_interface(name):
    package, kind, interface = name.split("/")
    loaded = getattr(importlib.import_module(f"{package}.{kind}"), interface)
    loaded.__import_type_support__()
    return loaded


@pytest.fixture
def no_ros(monkeypatch):
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)


@pytest.fixture
def sourced_ros(monkeypatch, tmp_path):
    prefix = tmp_path / "jazzy"
    write(prefix / "share/ament_index/resource_index/packages/rclpy")
    write(prefix / "lib" / project.PYTHON / "site-packages/rclpy/__init__.py")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(prefix))
    return prefix


@pytest.fixture
def checkout(tmp_path):
    """The build files around empty sources."""
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "tools", folder / "tools")
    for name in ("Makefile", "README.md", "package.xml", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, folder)
    for package in ("nodes", "tutee_client", "tutee_core"):
        write(folder / package / "__init__.py")
    return folder


def test_every_interface_in_msgs_is_generated():
    names = [f"tutee/{path.parent.name}/{path.stem}" for path in ROOT.glob("msgs/*/*")]
    assert "tutee/msg/Utterance" in names
    assert [name for name in names if load_interface(name)._TYPE_SUPPORT is None] == []


@pytest.mark.parametrize("name", UPSTREAM_HASHES)
def test_standard_interfaces_have_upstreams_type_hash(name):
    load_interface(name)
    library = ctypes.CDLL(f"lib{name.split('/')[0]}__rosidl_generator_c.so")
    get_hash = getattr(library, f"{name.replace('/', '__')}__get_type_hash")
    get_hash.restype = ctypes.c_void_p
    version_and_hash = ctypes.string_at(get_hash(None), 33)
    assert version_and_hash[1:].hex() == UPSTREAM_HASHES[name]


@pytest.mark.parametrize(
    "package", sorted(path.parent.name for path in ROOT.glob("compat/*/package.xml"))
)
def test_compat_gives_way_to_a_package_sourced_later(package, tmp_path):
    write(tmp_path / package / "__init__.py", "print('the real one')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert (
        run(sys.executable, "-c", f"import {package}", env=environment).stdout == "the real one\n"
    )
    # The ROS wheels put this folder on the library path, in no fixed order.
    assert list(Path(sys.prefix, "lib").glob(f"lib{package}__*")) == []


@pytest.mark.parametrize("name", EXECUTABLES)
def test_each_node_has_an_executable_that_runs_in_this_environment(name, tmp_path):
    write(tmp_path / "tutee_nodes/__init__.py")
    report = "import sys\ndef run_node(name): print(name, sys.prefix, *sys.argv[1:], sep='|')"
    write(tmp_path / "tutee_nodes/main.py", report)
    executable = Path(sys.prefix, "lib/tutee", name)
    bare = {"PATH": os.defpath, "PYTHONPATH": str(tmp_path)}
    said = run(executable, "--ros-args", "two words", env=bare).stdout
    assert said == f"{name}|{Path(sys.prefix).resolve()}|--ros-args|two words\n"


def test_the_environment_is_an_ament_prefix_with_the_launch_file(monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", sys.prefix)
    assert Path(get_package_prefix("tutee"), "share/tutee/launch/sim.launch.py").is_file()


def test_every_requirement_has_a_tested_version():
    wanted = project.requirements("run", "build", "dev", "ros-interfaces", "ros-build")
    names = {re.split(r"[^\w-]", line)[0].lower().replace("_", "-") for line in wanted}
    pins = set(re.findall(r"^([\w-]+)==", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    assert names - pins == set()
    assert "lark" not in pins


def wheel_metadata(checkout):
    build = "from setuptools.build_meta import prepare_metadata_for_build_wheel as f; f('.')"
    child = run(sys.executable, "-c", build, cwd=checkout)
    assert child.returncode == 0, child.stderr
    return next(checkout.glob("*.dist-info/METADATA")).read_text()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the ROS wheels are for x86_64")
def test_without_ros_the_package_brings_the_ros_wheels(no_ros, checkout):
    assert "Requires-Dist: ros-jazzy-rclpy" in wheel_metadata(checkout)


def test_the_ros_wheels_are_never_installed_over_a_sourced_ros(sourced_ros, checkout):
    metadata = wheel_metadata(checkout)
    assert "Requires-Dist: mujoco" in metadata
    assert "ros-jazzy" not in metadata


def test_the_ros_wheels_do_not_pass_for_a_sourced_ros(sourced_ros):
    assert project.sourced_ros() == sourced_ros
    write(sourced_ros / "lib" / project.PYTHON / "site-packages/ros_wheels_bootstrapper.pth")
    assert project.sourced_ros() is None


def test_an_environment_with_the_ros_wheels_is_not_reused_under_a_sourced_ros(
    sourced_ros, monkeypatch, tmp_path
):
    write(tmp_path / "venv/lib" / project.PYTHON / "site-packages/ros_wheels_bootstrapper.pth")
    monkeypatch.setattr(bootstrap, "VENV", tmp_path / "venv")
    with pytest.raises(SetupError, match=r"a ROS of its own.*rm -r \.venv"):
        bootstrap.check_existing_environment(sourced_ros)


def test_an_unsupported_platform_is_told_to_install_ros(no_ros, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    with pytest.raises(SetupError, match="Install ROS 2 Jazzy"):
        project.check_platform()


def test_a_ros_built_for_another_python_is_named(sourced_ros):
    (sourced_ros / "lib" / project.PYTHON).rename(sourced_ros / "lib/python3.10")
    with pytest.raises(SetupError, match=r"built for python3\.10"):
        project.check_platform()


def test_an_unsupported_python_is_told_which_to_use(checkout):
    child = run("make", "setup", "PYTHON=false", cwd=checkout)
    assert child.returncode != 0
    assert "3.11, 3.12 or 3.13" in child.stderr


def test_set_up_leaves_piped_input_and_output_to_the_robot(checkout):
    write(checkout / "tools/bootstrap.py", "import sys; sys.stdin.read(); print('progress')")
    write(checkout / ".venv/bin/tutee", '#!/bin/sh\necho "$@"\ncat\n', mode=0o755)
    settings = (f"PYTHON={sys.executable}", "ARGS=--json")
    child = run("make", "run", *settings, cwd=checkout, input="stop\n", env={"PATH": os.defpath})
    assert (child.stdout, child.stderr) == ("run --json\nstop\n", "progress\n")


def test_a_step_runs_again_only_after_a_change_or_a_failure(monkeypatch, tmp_path):
    monkeypatch.setattr(bootstrap, "ROOT", tmp_path)
    monkeypatch.setattr(bootstrap, "VENV", tmp_path)
    builds = []

    def set_up(step=lambda: builds.append("built")):
        bootstrap.once("package", bootstrap.digest(bootstrap.BUILD_INPUTS), step)

    write(tmp_path / "msgs/msg/Ping.msg", "bool a")
    set_up()
    set_up()
    assert len(builds) == 1

    write(tmp_path / "msgs/msg/Ping.msg", "bool b")
    with pytest.raises(SystemExit):
        set_up(step=sys.exit)
    write(tmp_path / "msgs/msg/Ping.msg", "bool a")
    set_up()
    assert len(builds) == 2
