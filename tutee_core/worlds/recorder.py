"""A video of the simulator."""

from __future__ import annotations

from pathlib import Path

import imageio_ffmpeg

from tutee_core.worlds.camera import View
from tutee_core.worlds.simulator import Simulator
from tutee_core.worlds.videos import CODECS, check_video_path

SIZE, FPS = (848, 480), 15
LONGEST_PAUSE = 1.0


class Recorder:
    """It follows simulated time, which waits for each frame. Long pauses are cut short."""

    def __init__(self, simulator: Simulator, path: str) -> None:
        file: Path = check_video_path(path)
        self._simulator, self._view = simulator, View(simulator, "audience", SIZE, fine=True)
        codec, pixels, options = CODECS[file.suffix.lower()]
        self._writer = imageio_ffmpeg.write_frames(
            str(file),
            SIZE,
            pix_fmt_out=pixels,
            fps=FPS,
            codec=codec,
            quality=None,
            output_params=options,
        )
        self._writer.send(None)
        self._due, self._moved = 0.0, simulator.time
        self.update()

    def update(self) -> None:
        if (now := self._simulator.time) < self._due:
            return
        self._due = max(self._due + 1 / FPS, now)
        if self._view.outdated:
            self._moved = now
        if now - self._moved <= LONGEST_PAUSE:
            self._writer.send(self._view.render()[0])

    def close(self) -> None:
        self._writer.close()
        self._view.close()
