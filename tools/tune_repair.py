"""Fits `config/language/mishearing.yaml`: which word was meant, given one that came out wrong.

    python -m tutee_core.bench.mishearing 1 200 | python -m tools.tune_repair

Half of the errors are Whisper's, read as JSON lines. The others are slips of the finger, made here.
"""

import json
import random
import sys
from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tutee_core.language import sounds
from tutee_core.language.tokens import words
from tutee_core.paths import config_dir

KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
HEADER = """\
# A logistic model of the chance that one word was meant for another. tools/tune_repair.py fits
# it to {heard} words that whisper-tiny misheard from Piper's voices, and to as many typos.
version: 1
weights:
"""


def misheard(said: list[str], heard: list[str]) -> Iterator[tuple[str, str]]:
    for kind, start, end, first, last in SequenceMatcher(None, said, heard).get_opcodes():
        if kind == "replace" and end - start == last - first:
            yield from zip(heard[first:last], said[start:end], strict=True)


def mistyped(word: str, rng: random.Random) -> str:
    at = rng.randrange(len(word) - 1) + 1
    before, letter, after = word[:at], word[at], word[at + 1 :]
    row = next((row for row in KEYS if letter in row), letter)
    beside = row[max(row.index(letter) - 1, 0) : row.index(letter) + 2].replace(letter, "")
    slips = (before, before + letter * 2, before[:-1] + letter + before[-1], before + beside[-1:])
    return rng.choice(slips) + after


def fit(errors: list[tuple[str, str]], known: set[str]) -> dict[str, float]:
    pairs = [(heard, word, word == meant) for heard, meant in errors for word in sorted(known)]
    pairs = [pair for pair in pairs if sounds.is_near(*pair[:2])]
    rows = [sounds.features(heard, word) for heard, word, _ in pairs]
    x, y = np.array([[*row.values()] for row in rows], float), np.array([p[2] for p in pairs])

    def loss(weights: np.ndarray) -> float:
        chances = expit(x @ weights)
        return float(0.05 * weights @ weights - np.log(np.where(y, chances, 1 - chances)).sum())

    return dict(zip(rows[0], minimize(loss, np.zeros(x.shape[1])).x.round(2), strict=True))


def main() -> None:
    lines = [
        [[word for word in words(row[key]) if word != ","] for key in ("said", "heard")]
        for row in map(json.loads, sys.stdin)
    ]
    known = {word for said, _ in lines for word in said}
    heard, rng = [pair for line in lines for pair in misheard(*line)], random.Random(0)
    long = rng.choices(sorted(word for word in known if len(word) > 2), k=len(heard))
    weights = fit(heard + [(mistyped(word, rng), word) for word in long], known)
    text = HEADER.format(heard=len(heard)) + "".join(f"  {k}: {v}\n" for k, v in weights.items())
    (config_dir() / "language/mishearing.yaml").write_text(text)


if __name__ == "__main__":
    main()
