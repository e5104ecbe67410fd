"""What a line is about, judged by its embedding against `config/language/examples.yaml`."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tutee_core.files import Versioned
from tutee_core.language.embeddings import MODEL, SentenceEncoder
from tutee_core.language.tokens import words
from tutee_core.paths import cache_dir, config_dir

SAME = 0.7
"""The cosine from which a line counts as another way to say an example."""
_RIDGE, _SHARPNESS = 0.3, 2.0


class _Examples(Versioned):
    questions: dict[str, tuple[str, ...]]
    chat: dict[str, tuple[str, ...]]
    robot: tuple[str, ...]
    elsewhere: tuple[str, ...]


@dataclass(frozen=True)
class Topic:
    concern: float
    """About 1 for a line that concerns a household robot, and -1 for one that does not."""
    question: str = ""
    chat: str = ""


class Topics:
    def __init__(self) -> None:
        examples = _Examples.load(config_dir() / "language/examples.yaml", "examples")
        self._encoder = SentenceEncoder()
        groups = (("question", examples.questions), ("chat", examples.chat))
        known = [
            (kind, name, line)
            for kind, group in groups
            for name, lines in group.items()
            for line in lines
        ]
        self._labels = [{kind: name} for kind, name, _ in known]
        vectors = self._encoded(
            [*(line for *_, line in known), *examples.robot, *examples.elsewhere]
        )
        self._known, self._sides = vectors[: len(known)], vectors[len(known) :]
        truth = np.repeat([1.0, -1.0], [len(examples.robot), len(examples.elsewhere)])
        self._weights = np.linalg.solve(
            self._kernel(self._sides) + _RIDGE * np.eye(len(truth)), truth
        )

    def of(self, text: str) -> Topic:
        vector = self._encoder.encode([_plain(text)])[0]
        cosines = self._known @ vector
        label = self._labels[cosines.argmax()] if cosines.max() >= SAME else {}
        return Topic(float(self._kernel(vector) @ self._weights), **label)

    def _kernel(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(np.exp(_SHARPNESS * (vectors @ self._sides.T - 1)))

    def _encoded(self, lines: list[str]) -> NDArray[np.float32]:
        digest = hashlib.sha256(repr((MODEL, lines)).encode()).hexdigest()[:16]
        path = cache_dir() / "sentences" / f"{digest}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path))
        vectors = self._encoder.encode([*map(_plain, lines)])
        with suppress(OSError):  # A cache that cannot be written costs only time.
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(draft := path.with_name(f"draft{os.getpid()}.npy"), vectors)
            draft.replace(path)
        return vectors


@cache
def topics() -> Topics:
    """Loaded when a line first needs it. Most commands do not."""
    return Topics()


def _plain(text: str) -> str:
    return " ".join(word for word in words(text) if word != ",")
