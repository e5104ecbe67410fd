"""The audio messages of ROS drivers, read by their fields, as none of their packages is required.

Two packages are both called `audio_common_msgs`. That of ros-drivers sends bytes, MP3 unless told
otherwise, and does not say which. That of mgonzs13 sends typed samples with their format.
"""

from __future__ import annotations

import array
from dataclasses import replace
from typing import Any

from tutee_core.errors import InputError
from tutee_core.speech.decoding import MP3, Format, Mp3Stream, RawStream, Sink

_BY_TYPECODE = {"h": "S16LE", "i": "S32LE", "f": "F32LE", "b": "S8"}
_TYPED_FIELDS = ("float32_data", "int32_data", "int16_data", "int8_data", "uint8_data")
_MP3_FRAMES = {bytes([0xFF, second]) for second in (0xE2, 0xE3, 0xF2, 0xF3, 0xFA, 0xFB)}
_CONVINCED = 3
"""Messages in a row that must open like an MP3 frame. Raw sound does now and then by chance."""


class AudioMessages:
    """`assumed` is the format, as far as the messages do not give it."""

    def __init__(self, assumed: Format, sink: Sink) -> None:
        self._assumed, self._sink = assumed, sink
        self._format: Format | None = None
        self._stream: RawStream | Mp3Stream | None = None
        self._held: list[bytes] = []

    def take(self, message: Any) -> None:
        values, layout = _unpacked(message, self._assumed)
        if not (data := bytes(values)):
            return
        if values.typecode == "B" and self._format and self._format.encoding == MP3:
            layout = self._format
        elif values.typecode == "B" and data[:2] in _MP3_FRAMES:
            if len(self._held) + 1 < _CONVINCED:
                self._held.append(data)
                return
            layout = Format(MP3)
        if not self._stream or layout != self._format:
            self.close()
            mp3, self._format = layout.encoding == MP3, layout
            self._stream = Mp3Stream(self._sink) if mp3 else RawStream(layout, self._sink)
        self._stream.write(b"".join([*self._held, data]))
        self._held.clear()

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = self._format = None


def _unpacked(message: Any, layout: Format) -> tuple[array.array[Any], Format]:
    inner = getattr(message, "audio", message)
    if info := getattr(inner, "info", None) or getattr(message, "info", None):
        rate = getattr(info, "rate", 0) or getattr(info, "sample_rate", 0) or layout.rate
        encoding = getattr(info, "sample_format", "") or layout.encoding
        layout = Format(encoding, rate, getattr(info, "channels", 0) or layout.channels)
    inner = getattr(inner, "audio_data", inner)
    typed = [getattr(inner, name) for name in _TYPED_FIELDS if hasattr(inner, name)]
    values = max(typed, key=len) if typed else getattr(inner, "data", inner)
    if not isinstance(values, array.array) or values.typecode not in (*_BY_TYPECODE, "B"):
        raise InputError(f"a {type(message).__name__} message holds no sound that I can read")
    encoding = _BY_TYPECODE.get(values.typecode, "U8" if typed else layout.encoding)
    return values, replace(layout, encoding=encoding)
