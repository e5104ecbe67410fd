"""Fits config/vision/calibration.yaml, on the half of the photos that the benchmark leaves out.

    python -m tools.fit_calibration DATA [DETECTOR] > calibration.yaml

Each photo is asked for every household class. The absent ones are weighted down to count as much
as the present ones, so a chance assumes that half of what is asked for is there.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from scipy.optimize import minimize
from tqdm import tqdm

from tutee_core.arrays import Array
from tutee_core.bench.photos import Query, photos, picture_of, queries
from tutee_core.perception.choice import choose_detector
from tutee_core.perception.photos.calibration import Evidence
from tutee_core.perception.photos.finder import Find, Finder
from tutee_core.settings import PerceptionSettings

UNSURE, FOUND = 0.3, 0.7
"""With calibrated chances, F1 is best at a threshold of half that F1, which is near 0.6."""


class Example(NamedTuple):
    terms: tuple[float, ...]
    right: bool
    weight: float


Asked = tuple[Query, list[Find], float]
"""A query, its candidates and its weight."""


def ask(finder: Finder, folder: Path) -> Iterator[Asked]:
    for row in tqdm(photos(folder, tuning=True), unit="photo"):
        asked = list(queries(row))
        present = sum(bool(len(query.truth)) for query in asked)
        answers = finder.find(picture_of(folder, row), [query.phrase for query in asked])
        for query, finds in zip(asked, answers, strict=True):
            yield query, finds, 1.0 if len(query.truth) else present / (len(asked) - present)


def regress(cases: Sequence[Example]) -> Array:
    terms = np.array([case.terms for case in cases])
    right, weights = np.array([(case.right, case.weight) for case in cases], float).T

    def loss(factors: Array) -> float:
        odds = terms @ factors
        return float(weights @ (np.logaddexp(0, odds) - right * odds))

    return np.asarray(minimize(loss, np.zeros(terms.shape[1])).x)


def fit(asked: Sequence[Asked], detected: bool) -> list[float]:
    """All candidates settle their order. Each query's best then settles the scale of the odds."""
    groups = [
        [
            Example((evidence if detected else Evidence(None, evidence.lead)).terms, hit, weight)
            for evidence, hit in ((find.evidence, query.is_hit(find.box)) for find in finds)
            if evidence.detected is not None or not detected
        ]
        for query, finds, weight in asked
    ]
    factors = regress([case for group in groups for case in group])
    best = [max(group, key=lambda case: factors @ case.terms) for group in groups if group]
    offset, scale = regress(
        [case._replace(terms=(1, float(factors @ case.terms))) for case in best]
    )
    factors *= scale
    factors[0] += offset
    return [round(float(factor), 3) for factor in factors]


def main(folder: str, detector: str = "auto") -> None:
    settings = PerceptionSettings(detector=detector)
    finder = Finder(choose_detector(settings, depth=False), settings)
    asked = list(ask(finder, Path(folder)))
    fitted = {
        "version": 1,
        "detector": finder.detector.name,
        "model": settings.model,
        "weights": {"detected": fit(asked, True), "relabelled": fit(asked, False)},
        "unsure": UNSURE,
        "found": FOUND,
    }
    print(
        "# Written by tools/fit_calibration.py, from photos of COCO train2017 (Lin et al., 2014),"
    )
    print("# whose labels are by its crowd workers, under CC BY 4.0.")
    print(yaml.safe_dump(fitted, sort_keys=False, default_flow_style=None), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
