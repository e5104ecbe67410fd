"""Voice detection: cuts a stream of sound into utterances, with Silero's model."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from importlib.metadata import distribution

import numpy as np

from tutee_core.speech.sound import RATE, Samples

FRAME, _CONTEXT = 512, 64
"""Samples that the model judges at a time (32 ms), and those before them that it also reads."""
STARTS, GOES_ON = 0.5, 0.35
"""The chances of speech that open an utterance, and that keep it open."""
_LEAD, _TAIL, _LEAST = 10, 8, 3
"""Frames kept before the speech, frames kept after it, and the fewest that make a word."""
_BREATH, _PAUSE, _LONGEST = 6, 25, 900
"""Frames of quiet that may end a word and that do end an utterance; and Whisper's window."""
_LOOK_EVERY, _LOOK_BACK = 32, 110
"""Frames between early looks at speech that takes no breath, and frames that a look covers."""


@dataclass(frozen=True)
class Stretch:
    """Speech, and where it lies in the stream, in seconds."""

    samples: Samples
    began: float
    """The time of the first sample, a little before the speech starts."""
    start: float
    end: float
    whole: bool = True
    """False for an early look at an utterance that may yet go on."""
    cut: bool = False
    """It is a part of more speech than Whisper takes at once."""

    def shifted(self, by: float) -> Stretch:
        return replace(self, began=self.began + by, start=self.start + by, end=self.end + by)


class VoiceDetector:
    def __init__(self) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Importing the package would import torch, which its ONNX file does not need.
        file = distribution("silero-vad").locate_file("silero_vad/data/silero_vad.onnx")
        self._model = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
        self._state = np.zeros((2, 1, 128), np.float32)
        self._before = np.zeros(_CONTEXT, np.float32)

    def chance(self, frame: Samples) -> float:
        """That the stream's next frame is speech."""
        window = np.concatenate([self._before, frame])[None]
        inputs = {"input": window, "state": self._state, "sr": np.array(RATE)}
        chance, self._state = self._model.run(None, inputs)
        self._before = frame[-_CONTEXT:]
        return float(chance[0, 0])


class Segmenter:
    """An utterance ends at a pause. Each breath and each second before that gives an early look."""

    def __init__(self) -> None:
        self._detector = VoiceDetector()
        self._rest: Samples = np.zeros(0, np.float32)
        self._lead: deque[Samples] = deque(maxlen=_LEAD)
        self._frames: list[Samples] = []
        self._count = self._first = self._looked = self._voiced = self._quiet = 0
        self._cut = False

    def feed(self, samples: Samples) -> list[Stretch]:
        samples = np.concatenate([self._rest, samples])
        whole = len(samples) - len(samples) % FRAME
        self._rest = samples[whole:]
        steps = (self._step(frame) for frame in samples[:whole].reshape(-1, FRAME))
        return [stretch for stretch in steps if stretch]

    def flush(self) -> list[Stretch]:
        """What is left when the sound ends."""
        return [last] if (last := self._close()) else []

    def _step(self, frame: Samples) -> Stretch | None:
        chance = self._detector.chance(frame)
        self._count += 1
        if not self._frames:
            self._lead.append(frame)
            if chance >= STARTS:
                self._frames, self._first = list(self._lead), self._count - 1
                self._voiced, self._quiet, self._looked = 1, 0, self._count
                self._lead.clear()
            return None
        self._frames.append(frame)
        self._voiced += chance >= STARTS
        self._quiet = 0 if chance >= GOES_ON else self._quiet + 1
        if self._quiet >= _PAUSE or len(self._frames) >= _LONGEST:
            return self._close(cut=self._quiet < _BREATH)
        overdue = not self._quiet and self._count - self._looked >= _LOOK_EVERY
        if self._quiet != _BREATH and not overdue:
            return None
        self._looked = self._count
        return self._stretch(whole=False)

    def _close(self, cut: bool = False) -> Stretch | None:
        self._cut |= cut
        stretch = self._stretch(whole=True)
        if self._quiet:
            self._lead.extend(self._frames[-self._quiet :])
        self._frames, self._voiced, self._quiet, self._cut = [], 0, 0, cut
        return stretch

    def _stretch(self, whole: bool) -> Stretch | None:
        if self._voiced < _LEAST:
            return None
        frames = self._frames if whole else self._frames[-_LOOK_BACK:]
        began = self._count - len(frames)
        counts = began, max(self._first, began), self._count - self._quiet
        began_at, start, end = (count * FRAME / RATE for count in counts)
        samples = np.concatenate(frames[: len(frames) - max(self._quiet - _TAIL, 0)])
        return Stretch(samples, began_at, start, end, whole, self._cut)
