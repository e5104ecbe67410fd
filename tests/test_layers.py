"""The design's boundaries, checked on what really gets imported."""

import ast
import subprocess
import sys
from pathlib import Path

import tutee_core
from tutee_nodes.graph import SIM_GRAPH

# From the bottom up: each of tutee_core's packages and modules imports only those before it.
LAYERS = """
    messages errors effort paths files clock arrays geometry programs installing conda vocabulary
    settings recovery tasks routines memory language records uplink llm
    knowledge planning robots motion rules
    control perception so101 speech cell decision discourse teaching understanding
    table house mobile skills anticipation verification
    worlds dialogue console rigs bench
""".split()
CORE = Path(tutee_core.__file__).parent


def core_imports():
    """(file, the part of the core that it is in, a part that it imports), even in a function."""
    for file in CORE.rglob("*.py"):
        name = file.relative_to(CORE).with_suffix("")
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for top, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                    if top == "tutee_core" and rest[0] != name.parts[0]:
                        yield str(name), name.parts[0], rest[0]


def imported_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split())


def test_imports_in_the_core_point_one_way():
    imports = set(core_imports())
    assert {part for _, *parts in imports for part in parts} == set(LAYERS)
    assert not {
        f"{file} imports {used}"
        for file, part, used in imports
        if LAYERS.index(used) > LAYERS.index(part)
    }


def test_in_the_core_only_rigs_benchmarks_and_typed_sim_lines_reach_a_simulator():
    users = {file for file, _, used in core_imports() if used == "worlds"}
    assert {file for file in users if not file.startswith(("rigs/", "bench/"))} == {
        "dialogue/turns"
    }


def test_the_core_imports_neither_ros_nor_the_model_libraries():
    modules = imported_by(
        "import pkgutil, importlib, tutee_core\n"
        "for found in pkgutil.walk_packages(tutee_core.__path__, 'tutee_core.'):\n"
        "    if not found.name.endswith('originals.worker'):\n"  # A program of its own.
        "        importlib.import_module(found.name)"
    )
    assert "tutee_core.rigs.table" in modules
    assert modules.isdisjoint(
        {"rclpy", "tutee", "tutee_nodes", "std_msgs", "torch", "transformers"}
    )


def test_no_robot_node_can_reach_the_simulator_or_a_scene():
    nodes = [f"tutee_nodes.{node.name}" for node in SIM_GRAPH if node.name != "simulator"]
    assert imported_by(f"import {', '.join(nodes)}").isdisjoint({"mujoco", "tutee_core.worlds"})


def test_the_node_list_needs_only_the_standard_library():
    assert imported_by("import tutee_nodes.graph").isdisjoint({"tutee_core", "numpy", "rclpy"})


def test_the_watchdog_is_quick_to_start():
    assert imported_by("import tutee_nodes.watchdog").isdisjoint({"scipy", "clingo", "pinocchio"})
