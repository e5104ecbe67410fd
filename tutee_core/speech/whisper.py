"""Whisper, run by CTranslate2: several readings of one utterance, each with its likelihood."""

from __future__ import annotations

import ctypes
import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tutee_core.speech.conversion import FILTERS, TOKENIZER, converted
from tutee_core.speech.sound import RATE, Samples

WINDOW = 30.0
"""Seconds that Whisper was trained to take at once."""
PROMPT = 200
"""Tokens of a prompt that it reads."""
_FFT, _HOP = 400, 160
# glibc would keep what a reading has freed, and the process would grow by 300 MB.
_give_memory_back = getattr(ctypes.CDLL(None), "malloc_trim", int)


@dataclass(frozen=True)
class Reading:
    text: str
    score: float
    """The logarithm of its likelihood."""
    tokens: int
    no_speech: float
    """Whisper's own chance that nobody spoke."""


class Whisper:
    def __init__(self, name: str) -> None:
        import ctranslate2
        import tokenizers

        folder = converted(name)
        threads = int(os.environ.get("OMP_NUM_THREADS") or min(len(os.sched_getaffinity(0)), 4))
        # Two workers share the weights, so that a look for a stop waits behind no transcription.
        self._model = ctranslate2.models.Whisper(
            str(folder), inter_threads=2, intra_threads=threads
        )
        self._view = ctranslate2.StorageView.from_array
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # A word that looks like one stays a word.
        self._filters = np.load(folder / FILTERS)
        task = ("en", "transcribe") if self._model.is_multilingual else ()
        self._opening = [self._special(n) for n in ("startoftranscript", *task, "notimestamps")]

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids)

    def read(
        self, samples: Samples, prompt: str = "", beams: int = 1, window: float = WINDOW
    ) -> list[Reading]:
        """The likeliest first. A shorter `window` is quicker in proportion, and less exact."""
        before = [self._special("startofprev"), *self.tokens(prompt)[-PROMPT:]] if prompt else []
        # Nobody speaks faster than this, and a decoder that loops would go on for seconds.
        longest = min(12 + round(7 * len(samples) / RATE), 220)
        (result,) = self._model.generate(
            self._view(log_mel(samples, self._filters, window)[None]),
            [before + self._opening],
            beam_size=beams,
            num_hypotheses=beams,
            length_penalty=0,
            max_length=max(2 * longest, len(before) + len(self._opening) + longest),
            return_scores=True,
            return_no_speech_prob=True,
        )
        _give_memory_back(0)
        return [
            Reading(self._tokenizer.decode(ids).strip(), score, len(ids), result.no_speech_prob)
            for ids, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def _special(self, name: str) -> int:
        return self._tokenizer.token_to_id(f"<|{name}|>") or 0


def log_mel(samples: Samples, filters: NDArray[np.float32], window: float) -> NDArray[np.float32]:
    """Whisper's input: a row a band, and a column every 10 ms."""
    size = round(window * RATE / _HOP) * _HOP
    padded = np.pad(np.pad(samples[:size], (0, max(size - len(samples), 0))), _FFT // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1].astype(np.float32))) ** 2
    levels = np.log10(np.maximum(power @ filters, 1e-10)).T
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)
