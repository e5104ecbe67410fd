"""Seeded robot commands, spoken by three synthetic voices, and the noises of a room."""

from __future__ import annotations

import random
import string
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

import numpy as np

from tutee_core.messages import Event, EventKind
from tutee_core.speech.sound import RATE, Samples, loudness, silence
from tutee_core.speech.voices import Piper

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
STEADY_NOISES = ("hiss", "fan", "rumble", "hum")
NOISES = (*STEADY_NOISES, "motor", "clatter", "beeps")


def sentences(
    wordings: Sequence[str], gaps: Mapping[str, Sequence[str]], seed: int, count: int
) -> list[str]:
    """The wordings in turn. A gap such as {thing} or {thing2} takes one of the words for it."""
    chance, made = random.Random(seed), []
    order = chance.sample(wordings, len(wordings))
    for index in range(count):
        wording = order[index % len(order)]
        fillers: dict[str, str] = {}
        for name in filter(None, (part[1] for part in string.Formatter().parse(wording))):
            unused = [word for word in gaps[name.rstrip("23")] if word not in fillers.values()]
            fillers[name] = chance.choice(unused)
        made.append(wording.format(**fillers))
    return made


def spoken(texts: Sequence[str]) -> Iterator[tuple[str, Samples]]:
    """A third of the texts in each voice, one voice after another."""
    for index, name in enumerate(VOICES[: len(texts)]):
        with closing(Piper(name, steady=True)) as voice:
            for text in texts[index :: len(VOICES)]:
                yield text, voice.render(Event(EventKind.SAID, f"{text}."))


def in_noise(speech: Samples, decibels: float, chance: np.random.Generator) -> Samples:
    """With a second before and after it, in a steady noise that is so much quieter than it is."""
    padded = 0.3 * np.concatenate([silence(1), speech, silence(1)])
    level = 0.3 * loudness(speech) * 10 ** (-decibels / 20)
    kind = str(chance.choice(STEADY_NOISES))
    return (padded + level * noise(kind, len(padded), chance)).astype(np.float32)


def noise(kind: str, length: int, chance: np.random.Generator) -> Samples:
    """So many samples, with a loudness of 1."""
    time = np.arange(length) / RATE
    match kind:
        case "hiss" | "fan" | "rumble":
            sound = _coloured(length, ("hiss", "fan", "rumble").index(kind), chance)
        case "hum":
            sound = _buzz(np.full(length, chance.choice([50, 60]))) + _coloured(length, 1, chance)
        case "motor":
            pitch = chance.uniform(120, 400) * (1 + 0.4 * np.sin(time * chance.uniform(1, 4)))
            sound = _buzz(pitch) + 0.3 * _coloured(length, 1, chance)
        case "clatter":
            knocks = (chance.random(length) < 3 / RATE) * chance.uniform(0.2, 1, length)
            ring = np.exp(-time[:2000] * 50) * np.sin(time[:2000] * chance.uniform(2e3, 2e4))
            sound = np.convolve(knocks, ring)[:length] + 0.002 * _coloured(length, 0, chance)
        case _:
            sound = np.sin(time * chance.uniform(3e3, 1.2e4)) * (
                time % chance.uniform(0.4, 1) < 0.2
            )
    return np.asarray(sound / loudness(sound), np.float32)


def _coloured(length: int, slope: int, chance: np.random.Generator) -> np.ndarray:
    """Power falls as the frequency to the power of `slope`, from 50 Hz up."""
    hertz = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 50)
    sound = np.fft.irfft(np.fft.rfft(chance.normal(size=length)) / hertz ** (slope / 2), length)
    return sound / sound.std()


def _buzz(hertz: np.ndarray) -> np.ndarray:
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    return np.sum([np.sin(phase * harmonic) / harmonic for harmonic in range(1, 9)], axis=0)
