"""Hearing: real recordings against a menu, synthetic commands in noise, and noise alone.

All three go through the voice detector and the recogniser that the robot listens with.
"""

from __future__ import annotations

import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from tqdm import tqdm

from tutee_core.bench.archives import read_files
from tutee_core.bench.data import Row, read_rows
from tutee_core.bench.utterances import NOISES, VOICES, in_noise, noise, sentences, spoken
from tutee_core.errors import InputError
from tutee_core.language.parser import Parser
from tutee_core.messages import Utterance
from tutee_core.settings import IntakeSettings
from tutee_core.speech.decoding import read_file
from tutee_core.speech.recognition import BEAMS, Recogniser, load_recogniser
from tutee_core.speech.recordings import lines_in
from tutee_core.speech.sound import RATE, Samples, silence
from tutee_core.speech.voices import piper_file
from tutee_core.speech.whisper import Whisper
from tutee_core.vocabulary import load_vocabulary

DATA_SET = "picovoice_speech"
DECIBELS, QUIET_SECONDS, SEED = 15.0, 300, 0
"""How far the commands are above the noise, and how long the room is left to itself."""
WORDINGS = (
    "pick up the {colour} {thing}",
    "please pick up a {thing}",
    "put the {colour} {thing} in the {holder}",
    "put the {thing} on the {colour} {surface}",
    "place the {colour} {thing} next to the {thing2}",
    "move the {thing} to the {side} of the {colour} {thing2}",
    "stack the {colour} block on top of the {colour2} block",
    "take the {colour} {thing} out of the {holder}",
    "put all the {colour} blocks on the {surface}",
    "can you put the {thing} behind the {holder}",
    "pick up the {thing} and put it in the {colour} {holder}",
    "move the {colour} {thing} in front of the {surface}",
    "grab the {thing} on the {side}",
    "bring me the {colour} {thing}",
    "find the {colour} {thing}",
    "give me the {thing} that is on the {surface}",
)
_NUMBERS = dict(
    enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
        " fifteen sixteen seventeen eighteen nineteen twenty".split()
    )
)
_SPELLINGS = {str(n): word for n, word in _NUMBERS.items()} | {"oz": "ounce", "ounces": "ounce"}


def measure(data: Path, count: int = 100) -> dict[str, object]:
    """`count` commands, and at most as many recordings."""
    rows = _orders(data / "labels.jsonl")
    menu = sorted({value.strip() for row in rows for value in row["slots"].values()}, key=_brevity)
    for voice in VOICES:  # Fail now, not minutes in.
        piper_file(voice)
    whisper = Whisper(model := IntakeSettings().speech_model)
    robot = load_recogniser(IntakeSettings(), whisper)
    return {
        "model": model,
        **hear_orders(data, rows[:count], whisper, menu),
        **hear_commands(robot, count),
        "noise_seconds": QUIET_SECONDS,
        "noise_turns": len(list(lines_in(empty_room(QUIET_SECONDS, SEED), robot))),
    }


def hear_orders(
    data: Path, rows: Sequence[Row], whisper: Whisper, menu: Sequence[str]
) -> dict[str, object]:
    """Plain Whisper is the same model and search on the whole clip, with no words given."""
    recogniser, biased, plain = Recogniser(whisper, menu), [], []
    for row, sound in tqdm(_clips(data, rows), "Recordings", len(rows), disable=None):
        heard = " ".join(line.text for line in lines_in([sound], recogniser))
        biased += slots_heard(row, heard)
        plain += slots_heard(row, whisper.read(sound, beams=BEAMS)[0].text)
    return {
        "recordings": len(rows),
        "slots": len(biased),
        "slot_recall": round(sum(biased) / max(len(biased), 1), 3),
        "plain_slot_recall": round(sum(plain) / max(len(plain), 1), 3),
    }


def slots_heard(row: Row, text: str) -> list[bool]:
    """A slot counts when all its words are there in a row. "12 oz" is "twelve ounce"."""
    return [_spelt_out(value) in _spelt_out(text) for value in row["slots"].values()]


def hear_commands(recogniser: Recogniser, count: int, seed: int = SEED) -> dict[str, object]:
    parser, chance = Parser(load_vocabulary(), {}), np.random.default_rng(seed)
    same, seconds = 0, []
    commands = spoken(sentences(WORDINGS, gaps(), seed, count))
    for text, speech in tqdm(commands, "Commands", count, disable=None):
        sound, began = in_noise(speech, DECIBELS, chance), time.monotonic()
        heard = [meaning(parser, line.text) for line in lines_in([sound], recogniser)]
        seconds.append(time.monotonic() - began)
        same += (meant := meaning(parser, text)) is not None and heard == [meant]
    return {
        "commands": count,
        "commands_same_parse": same,
        "command_median_s": round(median(seconds), 2),
    }


def gaps() -> dict[str, list[str]]:
    vocabulary, holders, surfaces = load_vocabulary(), ["bowl", "mug"], ["plate", "tray"]
    return {
        "colour": list(vocabulary.colours),
        "thing": [noun for noun in vocabulary.nouns if noun not in holders + surfaces],
        "holder": holders,
        "surface": surfaces,
        "side": ["left", "right"],
    }


def meaning(parser: Parser, text: str) -> object:
    """A line's frames without the words that they quote, or None if it has none."""
    intent = parser.parse(Utterance(0, text))
    return (intent.kind, _unquoted(intent.frames)) if intent.frames else None


def empty_room(seconds: int, seed: int) -> Iterator[Samples]:
    """Silence and each noise in turn, for five seconds each, from faint to loud."""
    chance, kinds = np.random.default_rng(seed), ("", *NOISES)
    for index in tqdm(range(seconds // 5), "Noise", disable=None):
        kind, level = kinds[index % len(kinds)], 10 ** chance.uniform(-3, -0.7)
        yield np.clip(level * noise(kind, 5 * RATE, chance), -1, 1) if kind else silence(5)


def _unquoted(value: Any) -> object:
    if isinstance(value, tuple):
        return [_unquoted(inner) for inner in value]
    if not hasattr(value, "__dataclass_fields__"):
        return value
    return {k: _unquoted(v) for k, v in vars(value).items() if k not in ("text", "wording")}


def _brevity(phrase: str) -> tuple[int, str]:
    return len(phrase.split()), phrase


def _spelt_out(text: str) -> str:
    found = re.findall(r"\d+|[^\W\d_]+", text.casefold())
    return f" {' '.join(_SPELLINGS.get(word, word) for word in found)} "


def _orders(path: Path) -> list[Row]:
    rows = read_rows(path, ("audio", "slots"))
    for row in rows:
        slots = row["slots"]
        if not isinstance(slots, dict) or not all(isinstance(v, str) for v in slots.values()):
            raise InputError(f"{path}: the slots of {row['audio']} should map names to text")
    return rows


def _clips(data: Path, rows: Sequence[Row]) -> Iterator[tuple[Row, Samples]]:
    recordings = read_files(data, [row["audio"] for row in rows])
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            file = Path(scratch, Path(row["audio"]).name)
            file.write_bytes(recordings[row["audio"]])
            yield row, np.concatenate([silence(0), *read_file(file)])
