"""`tutee bench photos`: asks COCO's photos for what is in them, and for what is not."""

from __future__ import annotations

import hashlib
import io
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from tutee_core.bench.archives import read_file
from tutee_core.bench.data import Row, read_rows
from tutee_core.errors import InputError
from tutee_core.perception.choice import choose_detector
from tutee_core.perception.images import Colour
from tutee_core.perception.models.boxes import as_boxes, overlaps
from tutee_core.perception.models.interface import Floats
from tutee_core.perception.photos.files import read_photo
from tutee_core.perception.photos.finder import Find, Finder, Verdict
from tutee_core.settings import PerceptionSettings

DATA_SET = "coco_household"
HOUSEHOLD = (
    "bottle,wine glass,cup,fork,knife,spoon,bowl,banana,apple,sandwich,orange,broccoli,carrot,"
    "hot dog,pizza,donut,cake,chair,couch,potted plant,bed,dining table,toilet,tv,laptop,mouse,"
    "remote,keyboard,cell phone,microwave,oven,toaster,sink,refrigerator,book,clock,vase,scissors,"
    "teddy bear,hair drier,toothbrush"
).split(",")
"""COCO's classes of the kinds kitchen, food, furniture, electronic, appliance and indoor."""


@dataclass(frozen=True)
class Query:
    phrase: str
    truth: Floats
    """The boxes of all that it names. None, if it is absent."""

    def is_hit(self, box: Floats) -> bool:
        return bool((overlaps(box, self.truth) >= 0.5).any())


class Answers:
    """One method's best box for each query, and what each threshold on its score would find."""

    def __init__(self, scored: Sequence[tuple[float, bool]], present: int) -> None:
        ranked = sorted(scored, key=lambda answer: -answer[0])
        self.scores = np.array([score for score, _ in ranked])
        self.right: NDArray[np.intp] = np.cumsum([hit for _, hit in ranked])
        self.false = np.arange(1, len(ranked) + 1) - self.right
        self.f1 = 2 * self.right / (self.right + self.false + present)

    def down_to(self, threshold: float) -> int:
        """The index of the last answer that passes, or of the first if none does."""
        return max(int(np.count_nonzero(self.scores >= threshold)) - 1, 0)

    def false_for(self, right: int) -> int:
        return int(self.false[np.argmax(self.right >= right)])


def photos(folder: Path, tuning: bool) -> list[Row]:
    """One half of them, by a hash of their ids, without those that show no household class."""
    rows = read_rows(folder / "annotations.jsonl", ("id", "image", "objects"))
    half = [
        row
        for row in rows
        if (hashlib.sha256(str(row["id"]).encode()).digest()[0] % 2 == 0) == tuning
        and any(item["label"] in HOUSEHOLD for item in row["objects"])
    ]
    if not half:
        raise InputError(f"{folder} has too few photos of household things to halve")
    return half


def queries(row: Row) -> Iterator[Query]:
    """One for each household class."""
    for name in HOUSEHOLD:
        boxes = as_boxes([item["bbox_xywh"] for item in row["objects"] if item["label"] == name])
        yield Query(name, np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]))


def picture_of(folder: Path, row: Row) -> Colour:
    return read_photo(io.BytesIO(read_file(folder, row["image"])))


def _balanced(row: Row) -> list[Query]:
    present = [query for query in queries(row) if len(query.truth)]
    absent = [query for query in queries(row) if not len(query.truth)]
    return present + random.Random(str(row["id"])).sample(absent, min(len(present), len(absent)))


def measure(folder: Path, count: int | None = None) -> dict[str, object]:
    settings, began = PerceptionSettings(), time.monotonic()
    finder = Finder(choose_detector(settings, depth=False), settings)
    rows = photos(folder, tuning=False)[:count]
    stock: list[tuple[float, bool]] = []
    ours: list[tuple[Query, list[Find]]] = []
    for row in tqdm(rows, "photos", unit="photo"):
        picture, asked = picture_of(folder, row), _balanced(row)
        phrases = [query.phrase for query in asked]
        regions = finder.detector.detect(picture, phrases)
        for query, scores in zip(asked, regions.scores.T, strict=True):
            stock.append((float(scores.max()), query.is_hit(regions.boxes[scores.argmax()])))
        ours += zip(asked, finder.find(picture, phrases), strict=True)
    return {
        "detector": finder.detector.name,
        "photos": len(rows),
        **_compare(stock, ours, finder.calibration.unsure),
        **_meanings(ours),
        "wall_s": round(time.monotonic() - began),
    }


def _compare(
    stock: list[tuple[float, bool]], ours: list[tuple[Query, list[Find]]], threshold: float
) -> dict[str, float]:
    present = sum(bool(len(query.truth)) for query, _ in ours)
    best = [(query, finds[0]) for query, finds in ours if finds]
    detected = [(query, max(finds, key=_detected)) for query, finds in ours if finds]
    plain = Answers(stock, present)
    tiled = Answers(
        [(_detected(find), query.is_hit(find.box)) for query, find in detected], present
    )
    corrected = Answers([(find.chance, query.is_hit(find.box)) for query, find in best], present)
    theirs, mine = int(plain.f1.argmax()), corrected.down_to(threshold)
    equal = int(min(plain.right[theirs], corrected.right[mine]))
    figures = {
        "f1": corrected.f1[mine],
        "f1_detector": plain.f1[theirs],
        "f1_tiles_alone": tiled.f1.max(),
        "f1_gain": corrected.f1[mine] - plain.f1[theirs],
        "equal_recall": equal / present,
        "phantom_ratio": corrected.false_for(equal) / max(plain.false_for(equal), 1),
    }
    return {
        "queries": len(ours),
        **{name: round(float(value), 3) for name, value in figures.items()},
        "phantoms": corrected.false_for(equal),
        "phantoms_detector": plain.false_for(equal),
    }


def _detected(find: Find) -> float:
    return find.evidence.detected or 0.0


def _meanings(ours: list[tuple[Query, list[Find]]]) -> dict[str, float]:
    """How often each verdict was given, and how often the box was right, or the thing absent."""
    right: dict[Verdict, list[bool]] = {verdict: [] for verdict in Verdict}
    for query, finds in ours:
        if not finds or finds[0].verdict is Verdict.ABSENT:
            right[Verdict.ABSENT].append(not len(query.truth))
        else:
            right[finds[0].verdict].append(query.is_hit(finds[0].box))
    figures: dict[str, float] = {}
    for verdict, outcomes in right.items():
        name = verdict.replace(" ", "_")
        figures |= {name: len(outcomes), f"{name}_right": sum(outcomes)}
    return figures
