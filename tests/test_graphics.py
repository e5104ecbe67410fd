"""Choosing a rendering back end. Each start is a new process, since MuJoCo chooses on import."""

import os
import subprocess
import sys

import pytest

from tutee_core.errors import InputError
from tutee_core.worlds import graphics

RED_BALL = """
from tutee_core.worlds.graphics import prepare_rendering
prepare_rendering()
import mujoco
model = mujoco.MjModel.from_xml_string(
    "<mujoco><worldbody><geom size='1' rgba='1 0 0 1'/></worldbody></mujoco>"
)
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
with mujoco.Renderer(model, 32, 32) as renderer:
    renderer.update_scene(data)
    print(*renderer.render()[16, 16])
"""


class Machine:
    """Stands in for the child processes and the dynamic loader."""

    def __init__(self):
        self.works = set()
        self.jobs = []

    def run(self, job, seconds):
        self.jobs.append(job)
        if job not in self.works:
            return f"no {job} here"
        if job == "fetch":
            graphics._mesa().mkdir(exist_ok=True)
            graphics._vendor_file().write_text("{}")
        return None

    def start(self, **settings):
        """Prepare as a new process would, and return the environment that it ends with."""
        self.jobs.clear()
        for name in graphics._SETTINGS:
            os.environ.pop(name, None)
        os.environ.update(settings)
        graphics.prepare_rendering()
        return os.environ


@pytest.fixture
def machine(monkeypatch, tmp_path):
    machine = Machine()
    monkeypatch.setattr(os, "environ", {**os.environ, "XDG_CACHE_HOME": str(tmp_path)})
    monkeypatch.setattr(graphics, "_in_child", machine.run)
    monkeypatch.setattr(graphics.ctypes, "CDLL", lambda name: None)
    return machine


def test_a_prepared_process_renders():
    child = subprocess.run([sys.executable, "-c", RED_BALL], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr
    red, green, blue = map(int, child.stdout.split())
    assert red > 2 * max(green, blue)


def test_a_misspelt_back_end_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("MUJOCO_GL", "eagle")
    with pytest.raises(InputError, match=r"MUJOCO_GL=eagle: invalid value.*Unset MUJOCO_GL"):
        graphics.prepare_rendering()


def test_the_second_start_probes_nothing(machine):
    machine.works = {"osmesa"}
    assert machine.start()["MUJOCO_GL"] == "osmesa"
    assert machine.start()["MUJOCO_GL"] == "osmesa"
    assert machine.jobs == []


def test_the_users_back_end_beats_an_earlier_choice(machine):
    machine.works = {"egl", "osmesa"}
    assert machine.start()["MUJOCO_GL"] == "egl"
    assert machine.start(MUJOCO_GL="osmesa")["MUJOCO_GL"] == "osmesa"


def test_mesa_is_fetched_when_nothing_renders_and_again_when_deleted(machine):
    machine.works = {"fetch", graphics.FETCHED}
    environment = machine.start()
    assert environment["MUJOCO_GL"] == "egl"
    assert environment["__EGL_VENDOR_LIBRARY_FILENAMES"] == str(graphics._vendor_file())

    graphics._vendor_file().unlink()
    machine.start()
    assert "fetch" in machine.jobs


def test_a_failed_download_says_what_to_do_and_is_tried_again(machine):
    with pytest.raises(InputError, match=r"no fetch here.*libegl1"):
        machine.start()

    machine.works = {"fetch", graphics.FETCHED}
    assert machine.start()["MUJOCO_GL"] == "egl"


def test_an_unusable_cache_folder_is_named(machine, tmp_path):
    (tmp_path / "tutee").write_text("a file in the folder's place")
    with pytest.raises(InputError, match="XDG_CACHE_HOME"):
        machine.start()
