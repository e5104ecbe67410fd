"""This machine's microphone and loudspeaker, through PulseAudio, PipeWire, ALSA or JACK."""

from __future__ import annotations

import threading
from collections.abc import Generator
from contextlib import closing
from typing import Any

import miniaudio
import numpy as np

from tutee_core.errors import InputError
from tutee_core.speech.decoding import Sink
from tutee_core.speech.sound import RATE, Samples

PERIOD = 0.06
"""Seconds of sound that a device takes or gives at a time."""
# Left to choose, miniaudio falls back on a device that only pretends.
BACKENDS = [miniaudio.Backend.PULSEAUDIO, miniaudio.Backend.ALSA, miniaudio.Backend.JACK]


class Microphone:
    """The default one, or the first with `name` in its own. The sink is called on its thread."""

    def __init__(self, name: str, sink: Sink) -> None:
        self._device = _open(miniaudio.CaptureDevice, "microphone", _find(name) if name else None)
        taker = _taker(sink)
        next(taker)
        self._device.start(taker)

    def close(self) -> None:
        self._device.close()


class Loudspeaker:
    """The default one. It is opened for each reply, so one that is plugged in again works."""

    def __init__(self) -> None:
        _open(miniaudio.PlaybackDevice, "loudspeaker").close()

    def play(self, samples: Samples, hushed: threading.Event) -> None:
        giver = _giver(samples)
        next(giver)
        with closing(_open(miniaudio.PlaybackDevice, "loudspeaker")) as device:
            device.start(giver)
            hushed.wait(len(samples) / RATE + 3 * PERIOD)


def _open(kind: Any, what: str, id_: object = None) -> Any:
    try:
        floats = miniaudio.SampleFormat.FLOAT32
        return kind(floats, 1, RATE, round(PERIOD * 1000), id_, backends=BACKENDS, app_name="tutee")
    except miniaudio.MiniaudioError as error:
        raise InputError(f"this machine has no {what} that opens ({error.args[0]})") from None


def _find(name: str) -> object:
    try:
        found = miniaudio.Devices(BACKENDS).get_captures()
    except miniaudio.MiniaudioError:
        found = []
    for device in found:
        if name.casefold() in device["name"].casefold():
            return device["id"]
    known = ", ".join(f"'{device['name']}'" for device in found) or "none"
    raise InputError(f"no microphone is named '{name}'; this machine has {known}")


def _taker(sink: Sink) -> Generator[None, Any, None]:
    while True:
        sink(np.nan_to_num(np.frombuffer((yield), np.float32)))


def _giver(samples: Samples) -> Generator[bytes, int, None]:
    wanted = yield b""
    while True:
        piece, samples = samples[:wanted], samples[wanted:]
        wanted = yield np.pad(piece, (0, wanted - len(piece))).tobytes()
