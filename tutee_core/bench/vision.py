"""`tutee bench vision`: perception's CPU time, beside a stock detector and SAM on each query."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count as count_from
from itertools import groupby, islice
from statistics import fmean
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from tutee_core import geometry
from tutee_core.arrays import Array
from tutee_core.bench.clutter import hard_trial
from tutee_core.bench.footage import Frame, Player, record
from tutee_core.bench.trials import Trial, random_trial
from tutee_core.messages import Sighting
from tutee_core.perception.choice import LIGHT_DETECTOR, MASKERS, has_gpu
from tutee_core.perception.labels import Labeller, load_labeller
from tutee_core.perception.models.interface import Detector
from tutee_core.perception.models.loading import load_detector, load_masker
from tutee_core.settings import PerceptionSettings

T = TypeVar("T")

_NEAR = 0.04
"""How far an answer's middle may lie from the thing's, across the picture, in metres."""


@dataclass
class _Tally:
    first_looks: list[float] = field(default_factory=list)
    seconds: float = 0.0
    right: list[bool] = field(default_factory=list)
    detections: list[float] = field(default_factory=list)
    stock_right: list[bool] = field(default_factory=list)
    sample: tuple[Frame, Array] | None = None

    def play(self, frames: list[Frame], labeller: Labeller) -> None:
        """Every look is charged to the queries, the first and the robot's own too."""
        player = Player(labeller)
        for frame in frames:
            sighting, seconds = _timed(partial(player.look, frame))
            self.seconds += seconds
            if frame is frames[0]:
                self.first_looks.append(seconds)
            if frame.asked:
                self.right.append(
                    bool(sighting.things) and _is_right(frame, _best(frame, sighting))
                )

    def detect(self, frames: list[Frame], detector: Detector) -> None:
        """One pass scores all of a moment's queries, as passes of their own would."""
        for _, group in groupby((frame for frame in frames if frame.asked), lambda f: f.moment):
            asked = list(group)
            phrases, picture = [frame.asked for frame in asked], asked[0].picture.colour
            if asked[0].moment == 0:
                detector.detect(picture[:64, :64].copy(), phrases)  # The phrases are then cached.
            regions, seconds = _timed(partial(detector.detect, picture, phrases))
            self.detections.append(seconds)
            for frame, box in zip(asked, regions.boxes[regions.scores.argmax(axis=0)], strict=True):
                self.stock_right.append(_is_right(frame, (box[:2] + box[2:]) / 2))
                self.sample = frame, box.astype(float)

    def figures(self, sam: float) -> dict[str, float]:
        ours, detection = self.seconds / len(self.right), fmean(self.detections)
        return {
            "queries": len(self.right),
            "query_s": round(ours, 3),
            "stock_query_s": round(detection + sam, 1),
            "speedup": round((detection + sam) / ours),
            "accuracy": round(fmean(self.right), 3),
            "stock_accuracy": round(fmean(self.stock_right), 3),
            "first_look_s": round(fmean(self.first_looks), 2),
            "stock_detection_s": round(detection, 2),
        }


def measure(robot: str, seed: int, count: int = 3) -> dict[str, float]:
    if robot != "panda" or has_gpu():
        print("vision measures the Panda's camera, and only time on the CPU.", file=sys.stderr)
    labeller, detector = load_labeller(PerceptionSettings()), load_detector(LIGHT_DETECTOR)
    masker, figures = load_masker(MASKERS[0]), dict[str, float]()
    for prefix, make in (("", random_trial), ("hard_", hard_trial)):
        tally = _Tally()
        for trial in tqdm(islice(_carrying(make, seed), count), f"{prefix}scenes", count):
            frames = record(trial, labeller)
            tally.play(frames, labeller)
            tally.detect(frames, detector)
        assert tally.sample
        frame, box = tally.sample  # SAM takes the same time on any picture.
        sam = _timed(partial(masker.masks, frame.picture.colour, box))[1]
        figures |= {prefix + name: value for name, value in tally.figures(sam).items()}
    return figures


def _carrying(make: Callable[[int], Trial], seed: int) -> Iterator[Trial]:
    return (trial for trial in map(make, count_from(seed * 10_000)) if trial.reference)


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.process_time()
    return work(), time.process_time() - began


def _best(frame: Frame, sighting: Sighting) -> Array:
    shape = max(sighting.things, key=lambda one: math.prod(m.fit for m in one.matches)).shape
    middle = np.r_[geometry.centre(shape), (shape.top + shape.bottom) / 2]
    return np.asarray(frame.project(middle[None])[0][0])


def _is_right(frame: Frame, pixel: Array) -> bool:
    pixels, scale = frame.project(np.array(frame.truth))
    return bool((np.linalg.norm(pixels - pixel, axis=1) < _NEAR * scale).any())
