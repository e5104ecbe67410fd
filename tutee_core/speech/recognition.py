"""Speech to text, biased toward known words, and wary of what Whisper makes up."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from jellyfish import levenshtein_distance, metaphone
from rapidfuzz import fuzz

from tutee_core.language.grammar import Grammar, wordings
from tutee_core.language.tokens import is_stop, words
from tutee_core.paths import config_dir
from tutee_core.robots.primitives import Primitive
from tutee_core.robots.profile import load_profile
from tutee_core.settings import IntakeSettings
from tutee_core.speech.sound import RATE, Samples
from tutee_core.speech.whisper import PROMPT, WINDOW, Reading, Whisper
from tutee_core.vocabulary import Vocabulary, load_vocabulary

BEAMS = 5
STRANGER = 1.5
"""What each unknown word costs a reading, in the logarithm of its likelihood."""
NO_SPEECH = 0.6
"""Whisper is not believed when it gives silence a greater chance than this."""
SURE, LIKELY, POSSIBLE = -0.5, -1.0, -1.5
"""Scores for each token: of a line that needs no second look, of any line, and of a glance."""
VERBS = (
    "stop", "pick up", "put", "place", "move", "stack", "take", "grab", "drop", "bring", "give",
    "find", "follow", "go to", "look", "turn", "open", "close", "slice", "pour",
)  # fmt: skip
EXAMPLES = (
    "Stop. No, wait. Pick up the ball. Put the cube in the bowl. Take a ball out of the mug."
    " Move it to the left of the tray."
)
"""They end the robot's prompt: from a bare list, Whisper takes a ball for a bowl."""
# From the subtitles that Whisper learned from, where they stand over silence and music.
_MADE_UP = re.compile(r"you|the end|.*\b(for watching|please subscribe|subtitles by)\b.*|")


def robot_words(
    vocabulary: Vocabulary, actions: Mapping[str, Primitive], wake_word: str = ""
) -> list[str]:
    """The most needed first, as a prompt has room for only so many."""
    own = [verb for name, action in actions.items() for verb in (name, *action.verbs)]
    entries = vocabulary.colours | vocabulary.nouns
    others = [word for entry in entries.values() for word in entry.also]
    known = (wake_word, *(verb.replace("_", " ") for verb in own), *VERBS, *entries, *others)
    return list(dict.fromkeys(filter(None, known)))


class Recogniser:
    """Known phrases are Whisper's prompt, and readings in their words or the grammar's win.

    Any other word can still be heard. Two threads may use it at once.
    """

    def __init__(
        self,
        whisper: Whisper,
        phrases: Sequence[str],
        examples: str = "",
        spellings: Mapping[str, str] | None = None,
    ) -> None:
        self._whisper, self._spellings, listed = whisper, spellings or {}, ""
        self._known = _grammar_words().union(*map(words, phrases))
        for phrase in phrases[:PROMPT]:
            if len(whisper.tokens(f"{listed}{phrase}, {examples}")) <= PROMPT:
                listed += f"{phrase}, "
        self._prompt = (re.sub(r", $", ". ", listed) + examples).strip()

    def transcribe(self, samples: Samples) -> str:
        """Nothing, if it was not speech."""
        readings = self._whisper.read(samples, self._prompt, BEAMS)
        text = _believed(best := max(readings, key=self._merit), LIKELY)
        text = re.sub(r"\w+", lambda word: self._spellings.get(word[0].lower(), word[0]), text)
        if not text or _believed(best, SURE) or is_stop(text):
            return text
        # Given a mumble, Whisper may make a command out of the prompt alone.
        return text if fuzz.ratio(text.lower(), self.glance(samples).lower()) >= 60 else ""

    def glance(self, samples: Samples) -> str:
        """Rough and unbiased, in a fraction of the time: enough to tell a stop."""
        window = min(len(samples) / RATE + 3, WINDOW)
        return _once(_believed(self._whisper.read(samples, window=window)[0], POSSIBLE))

    def _merit(self, reading: Reading) -> float:
        strangers = sum(
            word.isalpha() and self._known.isdisjoint({word, word.removesuffix("s")})
            for word in words(reading.text)
        )
        return reading.score - STRANGER * strangers


def load_recogniser(settings: IntakeSettings, whisper: Whisper | None = None) -> Recogniser:
    vocabulary, profile = load_vocabulary(settings.vocabulary), load_profile(settings.robot)
    known = robot_words(vocabulary, profile.actions, settings.wake_word)
    return Recogniser(
        whisper or Whisper(settings.speech_model), known, EXAMPLES, _spellings(vocabulary)
    )


def _spellings(vocabulary: Vocabulary) -> dict[str, str]:
    """The robot's own, for a word that is written in two ways, as grey and gray are."""
    return {
        other: word
        for word, entry in (vocabulary.colours | vocabulary.nouns).items()
        for other in entry.also
        if levenshtein_distance(word, other) == 1 and metaphone(word) == metaphone(other)
    }


def _grammar_words() -> set[str]:
    text = (config_dir() / "language/english.txt").read_text(encoding="utf-8")
    return Grammar(text, {"Own": wordings("own", {})}).words("Line")


def _once(text: str) -> str:
    """In a short window, Whisper says a short line over and over."""
    said = [word for word in words(text) if word != ","]
    period = next((n for n in range(1, len(said) // 2 + 1) if said[n:] == said[:-n]), 0)
    return " ".join(said[:period]) if period else text


def _believed(reading: Reading, least: float) -> str:
    doubtful = reading.no_speech > NO_SPEECH or reading.score < least * (reading.tokens + 1)
    made_up = _MADE_UP.fullmatch(" ".join(words(reading.text)))
    return "" if doubtful or made_up else reading.text
