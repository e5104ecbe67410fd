"""`tutee bench masks`: outlines the things in a real picture of a full bin."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from tutee_core.bench.archives import read_file
from tutee_core.perception.choice import LIGHT_DETECTOR, MASKERS
from tutee_core.perception.models.loading import load_detector, load_masker
from tutee_core.perception.outlines import Outliner
from tutee_core.vocabulary import load_vocabulary

DATA_SET = "arc2017_rgbd"


def measure(folder: Path, count: int | None = None) -> dict[str, object]:
    """It is told no names. Each object is matched with a mask of its own."""
    frame = np.load(io.BytesIO(read_file(folder, "data.npz")))
    detector, masker = load_detector(LIGHT_DETECTOR), load_masker(MASKERS[-1])
    masks = Outliner(detector, masker, list(load_vocabulary().nouns)).outlines(frame["rgb"])
    truths = frame["masks"][:count] == 1
    overlaps = np.zeros((len(truths), max(len(masks), len(truths))))
    for column, mask in enumerate(masks):
        overlaps[:, column] = (truths & mask).sum((1, 2)) / (truths | mask).sum((1, 2))
    matched = overlaps[linear_sum_assignment(overlaps, maximize=True)]
    return {
        "objects": len(truths),
        "masked": int((matched >= 0.5).sum()),
        "masks": len(masks),
        "iou": matched.round(2).tolist(),
    }
