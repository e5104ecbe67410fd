"""Sound files and streams in other people's formats, as `Samples`."""

from __future__ import annotations

import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Self

import imageio_ffmpeg
import numpy as np
import soxr

from tutee_core.errors import InputError
from tutee_core.speech.sound import RATE, Samples

Sink = Callable[[Samples], None]
MP3 = "MP3"
ENCODINGS = {"S16LE": "<i2", "S32LE": "<i4", "F32LE": "<f4", "S8": "i1", "U8": "u1"}
"""By GStreamer's names, which ROS's audio drivers use."""


@dataclass(frozen=True)
class Format:
    encoding: str = "S16LE"
    rate: int = RATE
    channels: int = 1

    def __post_init__(self) -> None:
        if not (4000 <= self.rate <= 384_000 and 1 <= self.channels <= 64):
            raise InputError(f"no sound has {self.channels} channels at {self.rate} Hz")
        if self.encoding not in (*ENCODINGS, MP3):
            raise InputError(
                f"unknown encoding '{self.encoding}'; use {', '.join(ENCODINGS)} or MP3"
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        if text.strip().upper() == MP3:
            return cls(MP3)
        if not (parts := re.fullmatch(r"(\w+) +(\d{1,9}) +(\d{1,9})", text.strip().upper())):
            raise InputError(f"the audio format '{text}' should be MP3, or like 'S16LE 16000 1'")
        return cls(parts[1], int(parts[2]), int(parts[3]))


def read_file(path: Path) -> Iterator[Samples]:
    """Piece by piece, from any file with a sound track that ffmpeg reads."""
    if not path.is_file():
        raise InputError(f"the audio file {path} does not exist")
    # A playlist may name addresses, and a file's name may look like one.
    command = _ffmpeg("-protocol_whitelist", "file", "-i", f"file:{path.absolute()}")
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
        ) as decoder:
            assert decoder.stdout
            yield from _pieces(decoder.stdout, RATE)
        if decoder.returncode:
            log.seek(0)
            cause = (log.read().decode(errors="replace").strip().splitlines() or ["no reason"])[-1]
            raise InputError(f"cannot read sound from {path}: {cause}")


class RawStream:
    """Interleaved samples, which may be cut anywhere."""

    def __init__(self, layout: Format, sink: Sink) -> None:
        self._type, self._channels = np.dtype(ENCODINGS[layout.encoding]), layout.channels
        self._resampler = soxr.ResampleStream(layout.rate, RATE, 1, quality="MQ")
        self._sink, self._rest = sink, b""

    def write(self, data: bytes) -> None:
        data = self._rest + data
        whole = len(data) - len(data) % (self._type.itemsize * self._channels)
        self._rest, values = data[whole:], np.frombuffer(data[:whole], self._type)
        if self._type.kind != "f":
            values = values / 2 ** (8 * self._type.itemsize - 1) - (self._type.kind == "u")
        mixed = _bounded(values).reshape(-1, self._channels).mean(axis=1)
        self._sink(self._resampler.resample_chunk(mixed))

    def close(self) -> None:
        """It holds nothing."""


class Mp3Stream:
    """`write` never waits for the decoder, whose sound reaches the sink on another thread."""

    def __init__(self, sink: Sink) -> None:
        self._decoder = subprocess.Popen(
            _ffmpeg("-probesize", "32", "-analyzeduration", "0", "-f", "mp3", "-i", "pipe:"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._sink = sink
        self._waiting: SimpleQueue[bytes | None] = SimpleQueue()
        for work in (self._fill, self._drain):
            threading.Thread(target=work, daemon=True).start()

    def write(self, data: bytes) -> None:
        if self._decoder.poll() is None:
            self._waiting.put(data)

    def close(self) -> None:
        self._waiting.put(None)

    def _fill(self) -> None:
        assert self._decoder.stdin
        with suppress(OSError), self._decoder.stdin as pipe:
            for data in iter(self._waiting.get, None):
                pipe.write(data)
                pipe.flush()

    def _drain(self) -> None:
        assert self._decoder.stdout
        with self._decoder.stdout as pipe:
            for piece in _pieces(pipe, 512):
                self._sink(piece)
        self._decoder.wait()


def _ffmpeg(*source: str) -> list[str]:
    # Every channel counts alike: a microphone array's are not those of a cinema.
    mix = "pan=mono|c0<" + "+".join(f"c{channel}" for channel in range(64))
    sound = ["-vn", "-af", mix, "-ar", str(RATE), "-f", "f32le", "-flush_packets", "1", "pipe:"]
    return [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-loglevel", "error", *source, *sound]


def _pieces(pipe: IO[bytes], size: int) -> Iterator[Samples]:
    while data := pipe.read(4 * size):
        yield _bounded(np.frombuffer(data, "<f4", len(data) // 4))


def _bounded(values: np.ndarray) -> Samples:
    """One NaN would stay in the voice detector's state for good."""
    return np.clip(np.nan_to_num(values), -1, 1).astype(np.float32)
