"""The robot's ears and voice, put together as the intake node's parameters say."""

from __future__ import annotations

import time
from collections.abc import Callable

from tutee_core.language.intake import Intake
from tutee_core.messages import Event, EventKind
from tutee_core.settings import IntakeSettings
from tutee_core.speech.attention import Attention
from tutee_core.speech.conversion import converted
from tutee_core.speech.echoes import WORD, Echoes, Reply
from tutee_core.speech.listener import Listener
from tutee_core.speech.recognition import load_recogniser
from tutee_core.speech.speaker import Play, Speaker
from tutee_core.speech.transcripts import Transcripts
from tutee_core.speech.voices import ESPEAK, load_voice, piper_file


class Station:
    """It has a `listener` if `audio` is set, and speaks if `voice` is.

    `play` stands in for this machine's loudspeaker.
    """

    def __init__(
        self,
        settings: IntakeSettings,
        intake: Intake,
        report_speaking: Callable[[bool], None],
        play: Play | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._attention, self._echoes, self._now = Attention(settings.wake_word), Echoes(), now
        self._speaker: Speaker | None = None
        self.listener: Listener | None = None
        self.transcripts = Transcripts(self._attention, self._echoes, intake, self.hush, now)
        if settings.audio:
            recogniser = load_recogniser(settings)
            self.listener = Listener(
                recogniser, self._attention, self._echoes, intake, self.hush, now
            )
        if settings.voice:
            play, voice = play or _loudspeaker(), load_voice(settings.voice)
            self._speaker = Speaker(voice, play, self._echoes, report_speaking, now)

    def notice(self, event: Event, voiced_elsewhere: bool = False) -> None:
        """`voiced_elsewhere` says that another program may be reading the replies aloud."""
        self._attention.notice(event)
        if event.kind == EventKind.SAID and self._speaker:
            self._speaker.say(event)
        elif event.kind == EventKind.SAID:
            lasts = WORD * len(event.text.split()) * voiced_elsewhere
            self._echoes.add(Reply(event.text, now := self._now(), now + lasts))

    def hush(self) -> None:
        if self._speaker:
            self._speaker.hush()

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()


def download(settings: IntakeSettings) -> None:
    """Whatever a station would otherwise fetch as it starts."""
    if settings.voice not in ("", ESPEAK):
        piper_file(settings.voice)
    if settings.audio:
        converted(settings.speech_model)


def _loudspeaker() -> Play:
    from tutee_core.speech.devices import Loudspeaker

    return Loudspeaker().play
