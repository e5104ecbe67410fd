"""Text to sound, by espeak-ng or Piper. Both are under the GPL, and run as separate programs."""

from __future__ import annotations

import importlib.util
import io
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Protocol

import soundfile

from tutee_core.errors import InputError
from tutee_core.installing import hub_file
from tutee_core.messages import Event
from tutee_core.speech.markup import plain, ssml
from tutee_core.speech.sound import Samples, resampled, silence

ESPEAK, PIPER_VOICES = "espeak-ng", "rhasspy/piper-voices"
PATIENCE = 120.0
"""Seconds for one reply."""
_PIPER_NAME = re.compile(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)")


class Voice(Protocol):
    def render(self, said: Event) -> Samples:
        """Raises `InputError` when the program fails."""

    def close(self) -> None: ...


def load_voice(name: str) -> Voice:
    """`espeak-ng`, a Piper voice's name, or a Piper voice's file."""
    return Espeak() if name == ESPEAK else Piper(name)


class Espeak:
    def __init__(self) -> None:
        if not shutil.which(ESPEAK):
            raise InputError(f"the voice needs the program {ESPEAK}, which is not installed")

    def render(self, said: Event) -> Samples:
        command = [ESPEAK, "-m", "-b", "1", "-v", "en-us", "-s", "160", "--stdin", "--stdout"]
        try:
            done = subprocess.run(
                command, input=ssml(said).encode(), capture_output=True, timeout=PATIENCE
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"{ESPEAK} failed: {error}") from None
        if done.returncode or not done.stdout:
            raise InputError(f"{ESPEAK} failed: {done.stderr.decode(errors='replace').strip()}")
        return _read(io.BytesIO(done.stdout))

    def close(self) -> None:
        """It runs only while it renders."""


class Piper:
    """One process serves every reply, as a voice takes seconds to load. It ends with its input.

    A `steady` voice says the same words in the same way each time.
    """

    def __init__(self, name: str, steady: bool = False) -> None:
        model = piper_file(name)
        self._name, self._folder = name, tempfile.TemporaryDirectory(prefix="tutee-voice-")
        command = [sys.executable, "-P", "-X", "utf8", "-m", "piper", "--model", str(model)]
        command += ["--output-dir", self._folder.name, "--sentence-silence", "0.2"]
        command += ["--noise-scale", "0", "--noise-w-scale", "0"] * steady
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        self._written: SimpleQueue[Path] = SimpleQueue()
        self._complaint = ""
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def render(self, said: Event) -> Samples:
        assert self._process.stdin
        if not any(map(str.isalnum, text := plain(said.text))):
            return silence(0)
        with suppress(OSError, ValueError):  # The wait below says why it has gone.
            print(text, file=self._process.stdin, flush=True)
        file = self._next_file()
        try:
            return _read(file)
        finally:
            file.unlink()

    def close(self) -> None:
        self._process.kill()
        self._watcher.join(PATIENCE)
        with suppress(OSError), self._process:
            self._folder.cleanup()

    def _next_file(self) -> Path:
        for _ in range(round(PATIENCE * 10)):
            with suppress(Empty):
                return self._written.get(timeout=0.1)
            if not self._watcher.is_alive():
                raise InputError(f"Piper cannot speak as '{self._name}': {self._complaint}")
        self._process.kill()  # Or its late answer would pass for the next reply's.
        raise InputError(f"Piper made no sound in {PATIENCE:g} s")

    def _watch(self) -> None:
        for line in self._process.stderr or ():
            if wrote := re.search(rf"Wrote ({re.escape(self._folder.name)}.*)", line):
                self._written.put(Path(wrote[1]))
            elif line.strip():
                self._complaint = line.strip()


def piper_file(name: str) -> Path:
    """A voice's model, beside its description. One that is named is downloaded once."""
    if not name.endswith(".onnx") and not _PIPER_NAME.fullmatch(name):
        raise InputError(
            f"unknown voice '{name}'; give {ESPEAK}, a Piper voice such as en_US-ljspeech-medium,"
            " or a Piper voice's .onnx file"
        )
    if not importlib.util.find_spec("piper"):
        raise InputError(
            f"the voice '{name}' needs Piper: {sys.executable} -m pip install piper-tts"
        )
    if parts := _PIPER_NAME.fullmatch(name):
        stem = "/".join([*parts.group(2, 1, 3, 4), name])
        hub_file(PIPER_VOICES, f"{stem}.onnx.json", f"the voice '{name}'")
        return hub_file(PIPER_VOICES, f"{stem}.onnx", f"the voice '{name}'")
    model = Path(name).expanduser().absolute()
    for file in (model, Path(f"{model}.json")):
        if not file.is_file():
            raise InputError(f"the voice's file {file} does not exist")
    return model


def _read(file: Path | IO[bytes]) -> Samples:
    return resampled(*soundfile.read(file, dtype="float32"))
