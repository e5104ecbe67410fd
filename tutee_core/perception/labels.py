"""Names objects with an open-vocabulary model, and scores other people's words against them.

The model's absolute scores cannot prove that something is absent. So a word is judged against its
rivals: "green" fits an object only about as well as it beats the best colour for that object,
and "open" as well as it beats "closed".
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from tutee_core.knowledge import states
from tutee_core.knowledge.certainty import PLAUSIBLE
from tutee_core.messages import Match, Words
from tutee_core.perception.cloud import Cloud, Pixels
from tutee_core.perception.encoder import Encoder, Vectors, load_encoder
from tutee_core.perception.hints import Measured, named_by
from tutee_core.perception.images import Colour
from tutee_core.perception.portrait import portrait
from tutee_core.perception.resemblance import Likeness, paint_of, size_of
from tutee_core.settings import PerceptionSettings
from tutee_core.vocabulary import Vocabulary, load_vocabulary

PROMPTS = ("a photo of a {}.", "a 3d render of a {}.")
BACKDROP = (205, 195, 175)
CROP_MARGIN = 1.35
_NEAR = 2.5
"""In log odds."""


@dataclass(frozen=True)
class Appearance:
    embedding: Vectors
    nouns: dict[str, float]
    colours: dict[str, float]
    """The log odds of each word of the vocabulary."""
    likeness: Likeness
    """What it can be known again by."""

    @property
    def noun(self) -> str:
        return max(self.nouns, key=self.nouns.__getitem__)

    @property
    def colour(self) -> str:
        return max(self.colours, key=self.colours.__getitem__)

    @property
    def name(self) -> str:
        return f"{self.colour} {self.noun}"

    def could_be(self, other: Appearance) -> bool:
        """Whether some noun and some colour are near the best for both."""
        return all(
            min(max(a.values()) - a[word] + max(b.values()) - b[word] for word in a) < _NEAR
            for a, b in ((self.nouns, other.nouns), (self.colours, other.colours))
        )


def scene_embedding(appearances: Sequence[Appearance]) -> tuple[float, ...]:
    """A unit vector for which objects there are, wherever they stand. Empty for none."""
    if not appearances:
        return ()
    total = np.sum([appearance.embedding for appearance in appearances], axis=0, dtype=float)
    return tuple((total / np.linalg.norm(total)).tolist())


def crop(cloud: Cloud, pixels: Pixels, size: int) -> Colour:
    """The object alone on a plain backdrop, with any gaps that other things hide painted over."""
    if cloud.noise:
        return portrait(cloud, pixels, size, BACKDROP)
    rows, columns = np.divmod(pixels, cloud.width)
    side = round(max(np.ptp(rows), np.ptp(columns)) * CROP_MARGIN) + 4
    top, left = ((axis.min() + axis.max() - side) // 2 for axis in (rows, columns))
    picture, own = np.full((side, side, 3), BACKDROP, np.uint8), np.zeros((side, side), np.uint8)
    picture[rows - top, columns - left], own[rows - top, columns - left] = cloud.colour[pixels], 1
    outline = cv2.convexHull(np.stack([columns - left, rows - top], axis=1).astype(np.int32))
    gap_rows, gap_columns = np.nonzero(cv2.fillConvexPoly(np.zeros_like(own), outline, (1,)) > own)
    gaps = (gap_rows + top) * cloud.width + gap_columns + left
    if (hidden := cloud.points(gaps)[:, 2] > cloud.table + 0.01).sum() > 0.02 * len(pixels):
        own[:] = 0
        own[gap_rows[hidden], gap_columns[hidden]] = 1
        picture = cv2.inpaint(picture, own, 3, cv2.INPAINT_TELEA).astype(np.uint8)
    smooth = cv2.GaussianBlur(np.rot90(picture, cloud.quarter_turns).copy(), (3, 3), 0.6)
    return cv2.resize(smooth, (size, size), interpolation=cv2.INTER_CUBIC).astype(np.uint8)


class Labeller:
    def __init__(self, encoder: Encoder, vocabulary: Vocabulary, crop_size: int) -> None:
        self._encoder, self.vocabulary, self._crop_size = encoder, vocabulary, crop_size
        weights = hashlib.sha256(self._vectors(["thing"]).tobytes()).hexdigest()[:8]
        self.model = f"{encoder.name} {weights} at {crop_size} px"
        """Embeddings can be compared only if this is the same."""
        self._nouns = {
            word: self._vectors((word, *entry.also)) for word, entry in vocabulary.nouns.items()
        }
        self._colours = {word: self._vectors([f"{word} object"]) for word in vocabulary.colours}

    def describe(self, segments: Sequence[tuple[Cloud, Pixels]]) -> list[Appearance]:
        if not segments:
            return []
        pictures = [crop(*part, self._crop_size) for part in segments]
        seen = zip(pictures, self.embed(pictures), segments, strict=True)
        return [self._judge(picture, embedding, *part) for picture, embedding, part in seen]

    def reconsider(self, seen: Appearance, cloud: Cloud, pixels: Pixels) -> Appearance:
        """The same look of an object, with other measurements. The model is not run."""
        return self._judge(seen.likeness.picture, seen.embedding, cloud, pixels)

    def embed(self, pictures: Sequence[Colour]) -> Vectors:
        """Square crops, of any size."""
        size = self._crop_size, self._crop_size
        scaled = [cv2.resize(one, size, interpolation=cv2.INTER_CUBIC) for one in pictures]
        return self._encoder.images([one.astype(np.uint8) for one in scaled])

    def matches(self, appearance: Appearance, words: Words) -> Iterator[Match]:
        nouns = [self._match(appearance, word, is_noun=True) for word in words.nouns]
        yield from nouns
        # "An open box" is a better question than "an open block", if the user calls it a box.
        best = max(nouns, key=lambda match: match.fit, default=Match("", 0.0))
        noun = best.word if best.fit >= PLAUSIBLE else appearance.noun
        for word in words.adjectives:
            if states.opposite(word):
                yield Match(word, self._state(appearance, word, noun))
            else:
                yield self._match(appearance, word, is_noun=False)

    def _match(self, appearance: Appearance, word: str, is_noun: bool) -> Match:
        rivals = appearance.nouns if is_noun else appearance.colours
        if heads := named_by(word, self.vocabulary.nouns if is_noun else self.vocabulary.colours):
            odds = max(rivals[head] for head in heads)
        else:
            phrase = word if is_noun else f"{word} object"
            odds = self._odds(appearance.embedding, self._vectors([phrase]))
        return Match(word, math.exp(min(odds - max(rivals.values()), 0)))

    def _state(self, appearance: Appearance, word: str, noun: str) -> float:
        """Its share of the odds beside its opposite's, so that a close call is near a half."""
        said, other = (
            self._odds(appearance.embedding, self._vectors([states.phrase(one, noun)]))
            for one in (word, states.opposite(word))
        )
        return float(expit(said - other))

    def _judge(
        self, picture: Colour, embedding: Vectors, cloud: Cloud, pixels: Pixels
    ) -> Appearance:
        measured = Measured.of(cloud, pixels)
        nouns = {
            word: self._odds(embedding, self._nouns[word]) - measured.oddness(entry)
            for word, entry in self.vocabulary.nouns.items()
        }
        colours = {word: self._odds(embedding, vectors) for word, vectors in self._colours.items()}
        likeness = Likeness(picture, embedding, size_of(measured.shape), paint_of(cloud, pixels))
        return Appearance(embedding, nouns, colours, likeness)

    def _odds(self, embedding: Vectors, names: Vectors) -> float:
        return float((names @ embedding).max()) * self._encoder.sharpness

    def _vectors(self, names: Sequence[str]) -> Vectors:
        vectors = self._encoder.phrases(
            [prompt.format(name) for name in names for prompt in PROMPTS]
        )
        summed = vectors.reshape(len(names), len(PROMPTS), -1).sum(axis=1)
        return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True))


def load_labeller(settings: PerceptionSettings) -> Labeller:
    vocabulary = load_vocabulary(settings.vocabulary)
    return Labeller(load_encoder(settings), vocabulary, settings.crop_size)
