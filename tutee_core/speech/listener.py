"""Live sound to lines for intake. A stop has a quick way through, on a thread of its own."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from tutee_core.language.intake import FLOODED, Intake
from tutee_core.language.tokens import is_stop
from tutee_core.speech.attention import Attention
from tutee_core.speech.cancelling import SLACK, without_echo
from tutee_core.speech.detection import Segmenter, Stretch
from tutee_core.speech.echoes import RINGING, Echoes
from tutee_core.speech.recognition import Recogniser
from tutee_core.speech.recordings import text_of
from tutee_core.speech.sound import RATE, Samples, loudness

SOURCE = "speech"
LULL, DEAF = 1.0, 5.0
"""Seconds without any sound arriving that end an utterance, and that are a fault."""
STALE = 30.0
"""Seconds of waiting to be transcribed after which a line is no longer acted on."""
FAINT = 0.35
"""Speech with less than this share of the loudness, the rest being echo, can only be a stop."""
_log = logging.getLogger(__name__)


class Listener:
    """`feed` is quick, and is for any thread. `hush` cuts the robot's reply short."""

    def __init__(
        self,
        recogniser: Recogniser,
        attention: Attention,
        echoes: Echoes,
        intake: Intake,
        hush: Callable[[], None],
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._recogniser, self._attention, self._echoes = recogniser, attention, echoes
        self._intake, self._hush, self._now = intake, hush, now
        self._segmenter, self._lock = Segmenter(), threading.Lock()
        self._glances, self._readings = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._length, self._fed_at = 0.0, now()
        self._newest_glance = (0.0, 0.0)
        self._stop_spoken = -math.inf

    @property
    def deaf(self) -> bool:
        return self._now() - self._fed_at > DEAF

    def feed(self, samples: Samples) -> None:
        with self._lock:
            self._length, self._fed_at = self._length + len(samples) / RATE, self._now()
            self._queue(self._segmenter.feed(samples))

    def tick(self) -> None:
        """Call now and then, as a stream may break off in the middle of an utterance."""
        with self._lock:
            if self._now() - self._fed_at > LULL:
                self._queue(self._segmenter.flush())

    def settle(self, patience: float = 120.0) -> None:
        """Wait until all that was fed has been dealt with."""
        for pool in (self._glances, self._readings):
            pool.submit(bool).result(patience)

    def _queue(self, stretches: list[Stretch]) -> None:
        for stretch in stretches:
            # With its id taken now, a stop overrides what was spoken before it but is read after.
            heard, id_ = stretch.shifted(self._fed_at - self._length), self._intake.next_id()
            if heard.whole:
                self._readings.submit(_logged, self._read, heard, id_)
            else:
                self._newest_glance = heard.began, heard.end
                self._glances.submit(_logged, self._glance, heard, id_)

    def _glance(self, stretch: Stretch, id_: int) -> None:
        began, end = self._newest_glance
        if end > stretch.end and began <= max(stretch.start, stretch.end - 2):
            return  # A newer one covers it.
        for text, part in self._users_lines(stretch, lambda s: self._recogniser.glance(s.samples)):
            if self._attention.halts(text):
                self._intake.halt(id_)
            if is_stop(text):
                self._stop_spoken = stretch.end
            if self._attention.concerns(text, part.start):
                self._hush()

    def _read(self, stretch: Stretch, id_: int) -> None:
        if self._now() - stretch.end > STALE:
            _log.warning("Speech is coming faster than I can transcribe it, so I passed some over.")
            return
        lines = list(self._users_lines(stretch, lambda s: text_of(s, self._recogniser)))
        text = " ".join(text for text, _ in lines)
        if lines and (line := self._attention.admit(text, lines[0][1].start, stretch.end)):
            if not self._intake.hear(line, SOURCE, id_):
                _log.warning("I passed over what was said, as %s.", FLOODED.reason)
        elif stretch.began <= self._stop_spoken <= stretch.end + RINGING:
            self._intake.hear("stop", SOURCE, id_)  # The halt alone would leave a question open.

    def _users_lines(
        self, stretch: Stretch, read: Callable[[Stretch], str]
    ) -> Iterator[tuple[str, Stretch]]:
        for part, faint in self._without_own_voice(stretch):
            text = self._echoes.users_part(read(part), part.start, part.end)
            if text and not faint:
                yield text, part
            elif is_stop(text):
                yield "stop", part

    def _without_own_voice(self, stretch: Stretch) -> Iterator[tuple[Stretch, bool]]:
        """The speech that is left, and whether it is too faint to be sure of."""
        mixed = stretch.samples
        played = self._echoes.played(stretch.began - SLACK, len(mixed) + round(2 * SLACK * RATE))
        if not played.any() or (rest := without_echo(mixed, played)) is None:
            # An early look at one word is too little to find an echo in.
            brief = not stretch.whole and stretch.end - stretch.start < 0.9
            yield stretch, brief and bool(played.any())
            return
        segmenter = Segmenter()
        for part in (*segmenter.feed(rest), *segmenter.flush()):
            if part.whole:
                span = _loud_span(rest, part)
                faint = loudness(rest[span]) < FAINT * loudness(mixed[span])
                trimmed = replace(part, start=span.start / RATE, cut=stretch.cut)
                yield trimmed.shifted(stretch.began), faint


def _loud_span(sound: Samples, part: Stretch) -> slice:
    """Without the traces of echo that the voice detector joins to either end of a person's line."""
    first = round(part.start * RATE)
    levels = np.abs(sound[first : round(part.end * RATE)])
    loud = first + np.flatnonzero(levels >= 0.3 * levels.max())
    return slice(int(loud[0]), int(loud[-1]) + 1)


def _logged(work: Callable[[Stretch, int], None], stretch: Stretch, id_: int) -> None:
    try:
        work(stretch, id_)
    except Exception as error:  # A pool would keep it to itself.
        _log.warning("I could not make out some speech: %r", error)
