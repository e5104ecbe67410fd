"""A room for tests of speech: two synthetic voices, and a loudspeaker that the microphone hears."""

import functools
import importlib.util
import threading
from contextlib import closing

import numpy as np
import pytest
from scipy import signal

from tests.stories import Reply
from tutee_core.bench.utterances import noise
from tutee_core.language.intake import Intake
from tutee_core.messages import Event, EventKind
from tutee_core.settings import IntakeSettings
from tutee_core.speech.attention import Attention
from tutee_core.speech.echoes import Echoes
from tutee_core.speech.echoes import Reply as Said
from tutee_core.speech.listener import Listener
from tutee_core.speech.recognition import load_recogniser
from tutee_core.speech.sound import RATE, loudness, silence
from tutee_core.speech.voices import Piper
from tutee_core.speech.whisper import Whisper

USER, ROBOT = "en_US-john-medium", "en_US-ljspeech-medium"
needs_piper = pytest.mark.skipif(
    not importlib.util.find_spec("piper"), reason="piper-tts is not installed"
)


@functools.cache
def whisper():
    return Whisper(IntakeSettings().speech_model)


class Voices:
    """`voices(text)` is the user saying it, and `voices(text, ROBOT)` the robot."""

    def __init__(self, stack):
        self._voice = functools.cache(lambda name: stack.enter_context(closing(Piper(name, True))))

    def __call__(self, text, name=USER):
        sound = self._voice(name).render(Event(EventKind.SAID, text))
        return sound * (0.05 / loudness(sound))


def mixed(*sounds):
    """Each is a start in seconds and its samples."""
    total = silence(max(start + len(sound) / RATE for start, sound in sounds) + 0.01)
    for start, sound in sounds:
        total[round(start * RATE) :][: len(sound)] += sound
    return total


def echo_of(sound, delay=0.15):
    """Through a small loudspeaker that distorts, and a room that rings for a third of a second."""
    time = np.arange(RATE // 3) / RATE
    room = 0.02 * np.random.default_rng(0).normal(size=len(time)) * np.exp(-time * 20)
    room[0] = 1
    driven = signal.lfilter(*signal.butter(2, 250, "high", fs=RATE), np.tanh(3 * sound) / 3)
    return mixed((delay, signal.fftconvolve(driven, room)))


class Room:
    """The real listener, on a clock that the sound drives, and the robot at its table if any."""

    def __init__(self, table=None, wake_word=""):
        settings = IntakeSettings(wake_word=wake_word)
        self.table, self.time, self.halts, self.lines = table, 0.0, [], []
        self.attention, self.echoes, self.hushed = Attention(wake_word), Echoes(), threading.Event()
        self.intake = Intake(settings, self.halts.append, self.lines.append)
        self.listener = Listener(
            load_recogniser(settings, whisper()),
            self.attention,
            self.echoes,
            self.intake,
            self.hushed.set,
            lambda: self.time,
        )
        if table:
            table.on_event = self.attention.notice

    def robot_says(self, text, sound, known=True):
        """The sound of another program's voice is not `known` to the listener."""
        end = self.time + len(sound) / RATE
        self.echoes.add(Said(text, self.time, end, sound if known else silence(0)))

    def play(self, sound, settle=True):
        sound = sound + 0.001 * noise("fan", len(sound), np.random.default_rng(0))
        for start in range(0, len(sound), 1000):
            piece = sound[start : start + 1000]
            self.time += len(piece) / RATE
            self.listener.feed(piece)
        if settle:
            self.listener.settle()

    def hears(self, sound):
        """The lines that come of it, and of the pause after it."""
        before = len(self.lines)
        self.play(np.concatenate([sound, silence(1.5)]))
        return [line.text for line in self.lines[before:]]

    def reply_to(self, sound):
        return Reply([event for line in self.hears(sound) for event in self.table.say(line)])
