"""Gazebo's physics, camera and world files, without ROS."""

import math
import os
import socket
from contextlib import ExitStack, closing

import numpy as np
import psutil
import pytest

from tests.gazebos import GAZEBO, WORLDS, needs_gazebo
from tests.stories import PANDA, kinematics, scene
from tutee_core.control.servos import Progress
from tutee_core.errors import InputError, RequestError
from tutee_core.motion.kinematics import pointing_down
from tutee_core.motion.trajectory import Trajectory
from tutee_core.worlds.camera import RgbdCamera
from tutee_core.worlds.edits import apply_edit, parse_edit
from tutee_core.worlds.gazebo import install
from tutee_core.worlds.gazebo.simulator import GazeboSimulator
from tutee_core.worlds.gazebo.world import World, load_world
from tutee_core.worlds.props import PROPS
from tutee_core.worlds.simulator import Simulator


@pytest.fixture
def gazebo():
    with ExitStack() as stack:
        yield lambda sdf="", **objects: stack.enter_context(
            closing(GazeboSimulator(GAZEBO, PANDA, World(str(sdf)), scene(objects).objects))
        )


def world(folder, inside):
    (file := folder / "w.sdf").write_text(
        f'<sdf version="1.9"><world name="w">{inside}</world></sdf>'
    )
    return file


def finish(simulator, command):
    for _ in range(300):
        simulator.step()
        if not simulator.busy:
            break
    return command.progress


def reach(simulator, *position):
    now = simulator.joint_states()[0][:7]
    goal = kinematics().solve(pointing_down(position, math.pi / 2), now)[None]
    command = simulator.arm.follow(Trajectory(PANDA.joints, np.ones(1), goal, 0 * goal))
    assert finish(simulator, command) is Progress.REACHED


@needs_gazebo
def test_every_kind_and_every_edit_looks_as_it_does_in_mujoco(gazebo):
    objects = {
        kind: f"{('red', 'blue')[i % 2]} {kind} {0.38 + i // 4 * 0.23} {i % 4 * 0.22 - 0.33}"
        for i, kind in enumerate(PROPS)
    }
    ours, theirs = gazebo(**objects), Simulator(PANDA, scene(objects))
    with closing(RgbdCamera(theirs)) as camera:
        for line in ("", "move block 0.61 -0.11", "remove can", "add <it's> green ball 0.4 0.1"):
            for simulator in (ours, theirs) if line else ():
                apply_edit(parse_edit(f"/sim {line}"), simulator)
            (colour, depth), (their_colour, their_depth) = ours.step_and_shoot(), camera.render()

            assert np.count_nonzero(np.abs(depth.astype(int) - their_depth) > 3) < 200
            assert np.count_nonzero(np.abs(colour.astype(int) - their_colour) > 90) < 200
            assert ours.truth().centres == {
                name: pytest.approx(centre, abs=0.002)
                for name, centre in theirs.truth().centres.items()
            }
    for link, expected in zip(sorted(ours.links()), sorted(theirs.links()), strict=True):
        assert link[:2] == expected[:2]
        assert link[2] == pytest.approx(expected[2], abs=1e-3)
        assert abs(np.dot(link[3], expected[3])) == pytest.approx(1, abs=1e-5)


@needs_gazebo
def test_a_grasp_holds_by_friction_so_a_weak_one_slips(gazebo):
    simulator = gazebo(a="red can 0.45 0.1")
    reach(simulator, 0.45, 0.1, 0.2)
    reach(simulator, 0.45, 0.1, 0.07)
    assert finish(simulator, simulator.grip(0, 0)) is Progress.STALLED
    reach(simulator, 0.45, 0.1, 0.2)
    assert simulator.truth().held == "a"
    assert simulator.truth().centres["a"][2] == pytest.approx(0.1775, abs=0.005)

    simulator.grip(0, 0.3)
    for _ in range(100):
        simulator.step()
    assert simulator.truth().held == ""
    assert simulator.truth().centres["a"][2] < 0.06


@needs_gazebo
def test_a_world_of_ones_own_is_told_in_the_base_frame_and_a_crash_is_named(gazebo):
    simulator = gazebo(WORLDS / "workshop.sdf")
    assert simulator.truth().centres == {
        "green_cube": pytest.approx((0.48, 0.12, -0.0975), abs=0.001),
        "blue_cube": pytest.approx((0.45, -0.15, -0.1025), abs=0.001),
    }
    with pytest.raises(RequestError, match="not a world of your own"):
        apply_edit(parse_edit("/sim remove blue_cube"), simulator)

    children = psutil.Process().children()
    next(child for child in children if str(install.BRIDGE) in child.cmdline()).kill()
    with pytest.raises(InputError, match="Gazebo has ended"):
        simulator.step()


@needs_gazebo
def test_a_crash_at_the_start_gets_one_more_try(tmp_path):
    (python := tmp_path / "python").write_text(
        f'#!/bin/sh\nmkdir "$0.ran" && kill -KILL $$\nexec "{GAZEBO.python}" "$@"\n'
    )
    python.chmod(0o755)
    flaky = install.Gazebo(str(python), GAZEBO.environment)
    with closing(GazeboSimulator(flaky, PANDA, World(""), ())) as simulator:
        assert simulator.step_and_shoot()[0].any()


@needs_gazebo
def test_what_gazebo_rejects_is_reported_in_its_words(gazebo, tmp_path):
    with pytest.raises(InputError, match="model://no_such_bench"):
        gazebo(world(tmp_path, "<include><uri>model://no_such_bench</uri></include>"))


@needs_gazebo
def test_a_model_inside_another_is_not_downloaded_either(gazebo, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as fuel:
        address = f"http://127.0.0.1:{fuel.getsockname()[1]}/1.0/someone/models/bench"
        model = f'<model name="m"><include><uri>{address}</uri></include></model>'
        (tmp_path / "outer.sdf").write_text(f'<sdf version="1.9">{model}</sdf>')
        with pytest.raises(InputError, match="models/bench"):
            gazebo(world(tmp_path, "<include><uri>outer.sdf</uri></include>"))
        fuel.setblocking(False)
        with pytest.raises(BlockingIOError):
            fuel.accept()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "does not exist"),
        ("<sdf>\n<world></sdf>", "not valid XML: mismatched tag: line 2"),
        ("<sdf><model name='m'/></sdf>", "should hold one <world>"),
        ("<sdf><world name='w'><model name='tutee_robot'/></world></sdf>", "adds that itself"),
        (
            "<sdf><world name='w'><include><uri>https://fuel.invalid/Sun</uri></include></world></sdf>",
            "needs https://fuel.invalid/Sun, and Tutee downloads no models",
        ),
    ],
)
def test_a_bad_world_file_gets_a_plain_message(tmp_path, text, message):
    if text:
        (tmp_path / "w.sdf").write_text(text)
    with pytest.raises(InputError, match=message):
        load_world(str(tmp_path / "w.sdf"), "")


def test_a_scene_and_a_world_together_are_refused():
    with pytest.raises(InputError, match="not both"):
        load_world(str(WORLDS / "workshop.sdf"), "scene.yaml")


def test_a_gazebo_whose_bindings_do_not_load_is_passed_over(tmp_path, monkeypatch):
    for name in ("gz", "python3"):
        (tmp_path / name).write_text("#!/bin/sh\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert install.find_gazebo().python == str(tmp_path / "python3")

    (tmp_path / "python3").write_text("#!/bin/sh\nexit 1\n")
    found = install.find_gazebo()
    assert not found or found.python != str(tmp_path / "python3")


def test_a_fetch_that_fails_says_why_and_leaves_no_gazebo(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "_installed", lambda: None)
    monkeypatch.setattr(install, "_NEEDED_BYTES", 1e18)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(InputError, match="GB are free"):
        install.require_gazebo()

    monkeypatch.setattr(install, "_NEEDED_BYTES", 0)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for spelt in (str.lower, str.upper):
            monkeypatch.setenv(spelt("https_proxy"), f"http://127.0.0.1:{deaf.getsockname()[1]}")
            monkeypatch.setenv(spelt("no_proxy"), "")
        with pytest.raises(InputError, match=r"Fetching Gazebo failed: .*conda"):
            install.require_gazebo()
    assert install.find_gazebo() is None
