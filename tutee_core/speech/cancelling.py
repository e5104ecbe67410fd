"""Takes the robot's own voice out of what the microphone heard, as the sound played is known.

The path through the loudspeaker and the room is fitted afresh to each stretch, band by band.
"""

from __future__ import annotations

import numpy as np
from scipy import ndimage, signal

from tutee_core.speech.sound import RATE, Samples

SLACK = 0.8
"""Seconds by which the echo may be out of step with the playback's clock."""
PROMINENCE = 12.0
"""How many deviations the correlation's peak stands out when there is an echo."""
_TAPS = range(-1, 14)
"""Frames of 16 ms over which the room rings."""
_STFT = signal.ShortTimeFFT(signal.windows.hann(512, sym=False) ** 0.5, 256, RATE)
_TINY = 1e-12


def without_echo(heard: Samples, played: Samples) -> Samples | None:
    """`played` runs `SLACK` longer at both ends. None when the microphone did not pick it up."""
    if (offset := _offset(heard, played)) is None:
        return None
    mixed, source = _STFT.stft(heard), _STFT.stft(played[offset : offset + len(heard)])
    echo = _fitted(mixed, source)
    rest = mixed - echo
    return np.asarray(_STFT.istft(rest * _gain(rest, echo), k1=len(heard)), np.float32)


def _offset(heard: Samples, played: Samples) -> int | None:
    """By correlation of the phases alone, which two different voices do not share."""
    size = len(played) + len(heard)
    cross = np.fft.rfft(played, size) * np.fft.rfft(heard, size).conj()
    match = np.abs(np.fft.irfft(cross / (np.abs(cross) + _TINY), size))
    match = match[: len(played) - len(heard) + 1]
    return int(match.argmax()) if match.max() > PROMINENCE * np.sqrt(np.mean(match**2)) else None


def _fitted(mixed: np.ndarray, source: np.ndarray) -> np.ndarray:
    """Least squares, weighted away from the moments at which someone else is speaking."""
    wide, frames = np.pad(source, ((0, 0), (_TAPS[-1], -_TAPS[0]))), source.shape[1]
    past = np.stack([wide[:, _TAPS[-1] - tap :][:, :frames] for tap in _TAPS], axis=-1)
    weights = np.ones(mixed.shape)
    for _ in range(3):
        weighted = (past.conj() * weights[..., None]).swapaxes(1, 2)
        normal = weighted @ past
        ridge = 1e-4 * np.einsum("bii->b", normal).real[:, None, None] / len(_TAPS) + _TINY
        path = np.linalg.solve(normal + ridge * np.eye(len(_TAPS)), weighted @ mixed[..., None])
        echo = (past @ path)[..., 0]
        left = ndimage.uniform_filter(np.abs(mixed - echo) ** 2, (9, 3))
        weights = 1 / (left + 0.01 * left.mean(axis=1, keepdims=True) + _TINY)
    return echo


def _gain(rest: np.ndarray, echo: np.ndarray) -> np.ndarray:
    """Mutes what is left of the echo: a loudspeaker distorts, and a room rings on."""
    left, power = np.abs(rest) ** 2, np.abs(echo) ** 2
    loud = power.sum(axis=0) >= power.sum(axis=0).mean()
    leak = np.median(left.sum(axis=0)[loud] / (power.sum(axis=0)[loud] + _TINY))
    ringing = signal.lfilter([0.15], [1, -0.85], power, axis=1)
    leaked = 4 * min(leak, 0.1) * np.maximum(power, ringing)
    return np.clip(1 - leaked / (left + _TINY), 0, 1)
