"""Makes docs/demo.gif and docs/console.jpg from the real console and the simulated arm.

    .venv/bin/python -m tools.record_demo

Each part is played back in a set time, however long it took. The pointer is drawn in afterwards.
"""

from __future__ import annotations

import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.by import By

from tools.chromium import chromium, resize

DOCS = Path(__file__).parents[1] / "docs"
SIZE, STILL_SIZE = (960, 750), (1280, 760)
LESSON = "to tidy up, for each block on the table, put it in the bowl"
COMMAND = "put the block in the bowl"
PATIENCE = 600.0
POINTER = (0, 0), (0, 21), (5, 16), (9, 25), (13, 23), (9, 15), (16, 15)


class Film:
    def __init__(self, browser: Chrome) -> None:
        self._browser = browser
        self.frames: list[tuple[Image.Image, float]] = []

    def shot(self) -> Image.Image:
        return Image.open(io.BytesIO(self._browser.get_screenshot_as_png())).convert("RGB")

    def add(self, shots: list[Image.Image], seconds: float) -> None:
        """At most 10 a second."""
        count = min(len(shots), round(10 * seconds))
        self.frames += [(shots[n * len(shots) // count], seconds / count) for n in range(count)]

    def until(
        self, selector: str, meanwhile: Callable[[], object] = lambda: time.sleep(0.2)
    ) -> None:
        deadline = time.monotonic() + PATIENCE
        while not self._browser.find_elements(By.CSS_SELECTOR, selector):
            if time.monotonic() > deadline:
                raise SystemExit(f"The page never showed {selector}.")
            meanwhile()

    def save(self, path: Path) -> None:
        """With one palette, so that only what changes is stored."""
        sample = [frame for frame, _ in self.frames[::8]]
        sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(sample)))
        for row, frame in enumerate(sample):
            sheet.paste(frame, (0, row * SIZE[1]))
        palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (
            f.quantize(palette=palette, dither=Image.Dither.NONE) for f, _ in self.frames
        )
        durations = [round(1000 * seconds) for _, seconds in self.frames]
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def with_pointer(shot: Image.Image, x: float, y: float) -> Image.Image:
    drawn = shot.copy()
    ImageDraw.Draw(drawn).polygon([(x + dx, y + dy) for dx, dy in POINTER], "black", "white")
    return drawn


def record(browser: Chrome) -> None:
    film = Film(browser)
    film.until("#camera .tag")
    film.until("#status.good")
    line = browser.find_element(By.ID, "line")
    line.send_keys(LESSON, Keys.ENTER)
    film.until(".task")
    film.add([film.shot()], 0.8)
    for word in COMMAND.split():
        line.send_keys(f"{word} ")
        film.add([film.shot()], 0.25)
    line.send_keys(Keys.ENTER)
    film.until("#camera .tag.option")

    resize(browser, *STILL_SIZE)
    time.sleep(1)
    film.shot().save(DOCS / "console.jpg", quality=80, optimize=True)
    resize(browser, *SIZE)
    time.sleep(1)

    film.add([asking := film.shot()], 1.6)
    target = browser.find_element(By.XPATH, "//*[@id='camera']//button[contains(., 'red')]")
    x, y = target.rect["x"] + 60, target.rect["y"] + 16
    left = [(1 - n / 8) ** 2 for n in range(9)]
    film.add([with_pointer(asking, x - 330 * one, y + 260 * one) for one in left], 0.9)
    film.add([with_pointer(asking, x, y)], 0.5)
    target.click()
    film.until(".action")
    motion: list[Image.Image] = []
    film.until("#status.good", lambda: motion.append(film.shot()))
    film.add(motion, 7.5)
    film.add([film.shot()], 2.2)
    film.save(DOCS / "demo.gif")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        tutee = Path(sys.executable).with_name("tutee")
        command = [str(tutee), "run", "--json", "--console", "--home", home]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        ) as robot:
            try:
                said = next(event for event in robot.stdout or () if "http://" in event)
                with chromium(*SIZE) as browser:
                    browser.get(said[said.index("http://") :].partition('"')[0])
                    record(browser)
            finally:
                robot.terminate()


if __name__ == "__main__":
    main()
