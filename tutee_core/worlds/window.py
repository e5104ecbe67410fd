"""A window on the simulator. It runs in a process of its own, so closing it stops nothing."""

from __future__ import annotations

import logging
import os
import pickle
import select
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any, cast

from tutee_core.robots.profile import Profile
from tutee_core.worlds import mjcf
from tutee_core.worlds.pacing import Rate
from tutee_core.worlds.simulator import Simulator

FPS = 30.0
_log = logging.getLogger(__name__)


class Window:
    """The window asks for each frame, so a slow screen never holds up the simulator."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._rate, self._open = simulator, Rate(), True
        self._model, self._builds = simulator.model, 0
        command = [sys.executable, "-m", __name__]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self._frames, self._asks = (
            cast(IO[bytes], self._process.stdin),
            cast(IO[bytes], self._process.stdout),
        )

    def update(self) -> None:
        if not (self._open and self._rate.due(FPS) and select.select([self._asks], [], [], 0)[0]):
            return
        if not self._asks.read(1):
            self._open = False
            _log.warning(
                "The window has closed, or could not be opened. The robot goes on without it."
            )
            return
        with suppress(BrokenPipeError):
            simulator = self._simulator
            self._builds += simulator.model is not self._model
            self._model, profile = simulator.model, simulator.profile.model_dump()
            model = self._builds, simulator.builder, profile, simulator.objects
            self._frames.write(pickle.dumps((*model, simulator.data.qpos)))

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


def _show() -> None:
    import mujoco.viewer  # Only this process needs a screen.

    asks, shown = os.dup(1), None
    os.dup2(2, 1)
    viewer: Any = None
    while viewer is None or viewer.is_running():
        os.write(asks, b"?")
        number, build, profile, objects, positions = pickle.load(sys.stdin.buffer)
        if number != shown:
            source = build(Profile.model_validate(profile), objects, True)
            model = mujoco.MjModel.from_xml_string(*source)
            data, shown = mujoco.MjData(model), number
            if viewer:
                viewer.close()
            viewer = mujoco.viewer.launch_passive(
                model, data, show_left_ui=False, show_right_ui=False
            )
            viewer.opt.geomgroup[mjcf.PLAIN_ARM] = 0
        data.qpos[:] = positions
        mujoco.mj_forward(model, data)
        viewer.sync()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        _show()
    os._exit(0)  # The viewer's thread does not survive an orderly exit.
