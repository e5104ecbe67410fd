"""Finds what people name in a photo. A detector proposes, and an image-text model corrects it.

This is SlugJARVIS's self-correction. The second model reranks a phrase's candidates, and is also
shown the regions that were found under other names, in case the detector mistook the target.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

import numpy as np

from tutee_core.errors import InputError
from tutee_core.knowledge import states
from tutee_core.perception.encoder import Encoder, Vectors, load_encoder
from tutee_core.perception.images import Colour
from tutee_core.perception.models.boxes import overlaps
from tutee_core.perception.models.interface import Detector, Floats, Regions
from tutee_core.perception.models.pixels import resized
from tutee_core.perception.photos.calibration import Evidence, load_calibration, load_rivals
from tutee_core.perception.photos.candidates import SAME, detect_closely, distinct
from tutee_core.perception.photos.wording import Wanted, read_phrase
from tutee_core.settings import PerceptionSettings
from tutee_core.vocabulary import load_vocabulary

_CANDIDATES, _CLOSE, _FAINT = 6, 0.5, 0.05
"""A phrase's candidates: how many, and their least score, as a share of the best and outright."""
_OTHER_REGIONS = 8
_SAME_CROP, _CONTEXT = 0.75, 1.2
_log = logging.getLogger(__name__)


class Verdict(StrEnum):
    FOUND = "found"
    UNSURE = "unsure"
    ABSENT = "not here"


@dataclass(frozen=True)
class Find:
    box: Floats
    evidence: Evidence
    chance: float
    verdict: Verdict


class _Crops:
    """A photo's regions as the image-text model sees them. Each is shown to it once."""

    def __init__(self, picture: Colour, encoder: Encoder, size: int) -> None:
        self._picture, self._encoder, self._size = picture, encoder, size
        self._boxes: list[Floats] = []
        self._embeddings: list[Vectors] = []

    def embedding(self, box: Floats) -> Vectors:
        if self._boxes and (alike := overlaps(box, self._boxes)[0]).max() > _SAME_CROP:
            return self._embeddings[alike.argmax()]
        middle, sides = (box[:2] + box[2:]) / 2, box[2:] - box[:2]
        half = np.maximum(sides, sides[::-1] / 2) * _CONTEXT / 2 + 4
        (left, top), (right, bottom) = np.rint([middle - half, middle + half]).clip(0).astype(int)
        crop = resized(self._picture[top:bottom, left:right], self._size, self._size)
        self._boxes.append(box)
        self._embeddings.append(self._encoder.images([crop])[0])
        return self._embeddings[-1]


class Finder:
    def __init__(self, detector: Detector | None, settings: PerceptionSettings) -> None:
        if detector is None:
            raise InputError("finding things in a photo needs a detector, and there is none")
        self.detector, self._encoder = detector, load_encoder(settings)
        self._crop_size, self._colours = (
            settings.crop_size,
            load_vocabulary(settings.vocabulary).colours,
        )
        self.calibration, self._rivals = load_calibration(), load_rivals()
        self._rival_vectors = self._vectors(self._rivals)
        if (fitted := (self.calibration.detector, self.calibration.model)) != (
            detector.name,
            settings.model,
        ):
            _log.warning(
                "The chances are calibrated for %s with %s, so take these as rough.", *fitted
            )

    def find(self, picture: Colour, phrases: Sequence[str]) -> list[list[Find]]:
        """For each phrase its candidates, the likeliest first, with those that it rules out."""
        wanted = [read_phrase(phrase, self._colours) for phrase in phrases]
        regions = detect_closely(self.detector, picture, [*(w.noun for w in wanted), *self._rivals])
        crops = _Crops(picture, self._encoder, self._crop_size)
        objects = distinct(regions.boxes, regions.scores[:, len(wanted) :].max(axis=1))
        others = [candidate.box for candidate in islice(objects, _OTHER_REGIONS)]
        return [
            self._judge(one, _candidates(regions, column, others), crops)
            for column, one in enumerate(wanted)
        ]

    def _judge(
        self, wanted: Wanted, candidates: list[tuple[Floats, float | None]], crops: _Crops
    ) -> list[Find]:
        finds, phrase = [], self._vectors([wanted.noun])[0]
        for box, detected in candidates:
            embedding = crops.embedding(box)
            rivals = self._rival_vectors @ embedding
            evidence = Evidence(
                detected, float((phrase @ embedding - rivals.mean()) / rivals.std())
            )
            chance = self.calibration.chance(evidence) * self._qualities(wanted, embedding)
            finds.append(Find(box, evidence, chance, self._verdict(chance)))
        return sorted(finds, key=lambda find: -find.chance)

    def _qualities(self, wanted: Wanted, embedding: Vectors) -> float:
        """Each colour or state costs as much as the best of its rivals beats it by."""
        behind = 0.0
        for words in wanted.qualities:
            cosines = (
                self._vectors([states.phrase(word, wanted.noun) for word in words]) @ embedding
            )
            behind += float(cosines.max() - cosines[0])
        return math.exp(-behind * self._encoder.sharpness)

    def _verdict(self, chance: float) -> Verdict:
        if chance < self.calibration.unsure:
            return Verdict.ABSENT
        return Verdict.UNSURE if chance < self.calibration.found else Verdict.FOUND

    def _vectors(self, names: Sequence[str]) -> Vectors:
        return self._encoder.phrases([f"a photo of a {name}." for name in names])


def _candidates(
    regions: Regions, column: int, others: list[Floats]
) -> list[tuple[Floats, float | None]]:
    """A phrase's own close candidates, and then the other regions, each with its score for it."""
    scores = regions.scores[:, column]
    if not scores.any():
        return [(box, None) for box in others]
    least = max(_CLOSE * scores.max(), _FAINT)
    own = [c for c in islice(distinct(regions.boxes, scores), _CANDIDATES) if c.score >= least]
    new = (box for box in others if not (overlaps(box, [c.box for c in own]) > SAME).any())
    return [
        *own,
        *(
            (box, float(scores[overlaps(box, regions.boxes)[0] > SAME].max(initial=0)))
            for box in new
        ),
    ]
