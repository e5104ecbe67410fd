"""Short recordings to words, for a front end that has a button to talk."""

from __future__ import annotations

import threading
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from tutee_core.errors import InputError, failure, refusal
from tutee_core.messages import Code
from tutee_core.settings import IntakeSettings
from tutee_core.speech.recognition import load_recogniser
from tutee_core.speech.recordings import lines_in
from tutee_core.speech.sound import resampled, silence

LONGEST = 30
"""Seconds."""
RATES = range(8_000, 192_001)
_loading, _recogniser = threading.Lock(), cache(load_recogniser)


def transcribe(samples: ArrayLike, rate: int, settings: IntakeSettings) -> str:
    """Of one channel in 16 bits. Nothing, if it was not speech.

    For any thread. The first call loads the model, so an empty one gets it ready.
    """
    sound = np.asarray(samples, np.float32) / np.float32(2**15)
    if rate not in RATES:
        raise refusal(Code.INVALID, f"the rate has to be from {RATES[0]:,} to {RATES[-1]:,} Hz")
    if len(sound) > LONGEST * rate:
        raise refusal(Code.INVALID, f"a recording may last {LONGEST} seconds")
    try:
        with _loading:
            recogniser = _recogniser(settings)
    except InputError as error:
        raise failure(Code.IMPOSSIBLE, str(error)) from None
    pieces = silence(0.3), resampled(sound, rate), silence(0.3)
    return " ".join(line.text for line in lines_in(pieces, recogniser))
