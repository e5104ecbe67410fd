"""Tries vision models on a known picture: a render of the simulator's table, with a mug and a bowl.

Both are classes of COCO, so a closed-vocabulary model can pass too.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from PIL import Image

from tutee_core.cell.doctor import check_model
from tutee_core.cell.survey import Finding, Level, fault, ok, warning
from tutee_core.errors import InputError, first_line
from tutee_core.paths import config_dir
from tutee_core.perception.choice import choose_detector, choose_masker
from tutee_core.perception.encoder import Encoder, load_encoder
from tutee_core.perception.images import Colour
from tutee_core.perception.models.boxes import overlaps
from tutee_core.perception.models.interface import Detector, Masker, Masks, Regions
from tutee_core.perception.models.pixels import resized
from tutee_core.settings import PerceptionSettings

T = TypeVar("T")
Box = tuple[int, int, int, int]

KNOWN: dict[str, Box] = {"cup": (60, 125, 115, 190), "bowl": (165, 57, 262, 124)}
"""Where they are in the picture."""
_BLOCK: Box = (110, 31, 141, 65)
_ABSENT = ("bicycle", "horse", "pizza", "laptop", "elephant", "scissors")
_BOX_IOU, _MASK_IOU = 0.5, 0.88
"""A mask that only fills the bowl's box scores 0.8."""
_LEAD = 2.0
"""How many times better than any absent thing a find must score."""
_NONE = ok("none is in use with these settings")
_FIX = "Its weights are untrained or damaged, or not for this job. Fetch them again."


def try_models(settings: PerceptionSettings) -> Iterator[tuple[str, Finding]]:
    """What perception would use, by the setting that names it. A fault does not stop the rest."""
    detectors: list[Detector] = []

    def encoder() -> Finding:
        (files,) = check_model(settings.model)
        if files.level is Level.FAULT:
            return files
        return try_encoder(settings.model, load_encoder(settings), settings.crop_size)

    def detector() -> Finding:
        detectors.extend(filter(None, [choose_detector(settings)]))
        return try_detector(detectors[0]) if detectors else _NONE

    def masker() -> Finding:
        chosen = choose_masker(settings, boxes=bool(detectors))
        return try_masker(chosen) if chosen else _NONE

    for setting, trial in (("model", encoder), ("detector", detector), ("masks", masker)):
        try:
            yield setting, trial()
        except (InputError, RuntimeError) as error:  # torch's, as when a GPU's memory is full.
            cause = first_line(error)
            yield setting, fault(cause, f"Mend that, or give --{setting} another model.")


def known_picture() -> Colour:
    with Image.open(config_dir() / "known_picture.png") as image:
        return np.array(image.convert("RGB"))


def bowl_mask() -> Masks:
    """The bowl is the one blue thing."""
    red, _, blue = known_picture().astype(int).transpose(2, 0, 1)
    return blue > red + 30


def try_detector(detector: Detector) -> Finding:
    name = detector.name
    classes = getattr(detector, "classes", None)
    if not (asked := [thing for thing in KNOWN if not classes or classes.named_by(thing)]):
        fix = "Check it on a photo of your own with tutee look."
        return warning(f"{name} has no class for a cup or a bowl, so it was not tried", fix)
    regions, took = _timed(lambda: detector.detect(known_picture(), [*asked, *_ABSENT]))
    results = [_search(regions, column, thing) for column, thing in enumerate(asked)]
    text = f"{name} {' and '.join(told for _, told in results)}, {took}"
    if all(found for found, _ in results):
        return ok(text)
    if any(found for found, _ in results):
        return warning(text, "It works, but poorly on renders. Check it with tutee look.")
    return fault(text, _FIX)


def try_masker(masker: Masker) -> Finding:
    name = masker.name
    (mask,), took = _timed(lambda: masker.masks(known_picture(), [KNOWN["bowl"]]))
    truth = bowl_mask()
    if (overlap := (mask & truth).sum() / (mask | truth).sum()) >= _MASK_IOU:
        return ok(f"{name} outlined the bowl (IoU {overlap:.2f}), {took}")
    return fault(f"{name} did not outline the bowl (IoU {overlap:.2f}), {took}", _FIX)


def try_encoder(name: str, encoder: Encoder, crop_size: int) -> Finding:
    shown = {"white mug": KNOWN["cup"], "blue bowl": KNOWN["bowl"], "green cube": _BLOCK}
    names, picture = [*shown, *_ABSENT], known_picture()
    crops = [_crop(picture, box, crop_size) for box in shown.values()]
    vectors, took = _timed(lambda: encoder.images(crops))
    fits = vectors @ encoder.phrases([f"a photo of a {thing}." for thing in names]).T
    for thing, best in zip(shown, fits.argmax(axis=1), strict=True):
        if names[best] != thing:
            return fault(f"{name} took the {thing} for '{names[best]}', {took}", _FIX)
    return ok(f"{name} named the mug, the bowl and the cube, {took}")


def _search(regions: Regions, column: int, thing: str) -> tuple[bool, str]:
    """Whether the best region for the thing is the thing, and the words for that."""
    if not len(regions.boxes):
        return False, f"found no {thing}"
    best = regions.scores[:, column].argmax()
    score, rival = regions.scores[best, column], regions.scores[best, -len(_ABSENT) :].max()
    if (overlap := overlaps(regions.boxes[best], KNOWN[thing]).item()) < _BOX_IOU:
        return False, f"missed the {thing} (IoU {overlap:.2f})"
    if not score > _LEAD * rival:
        return False, f"could not tell the {thing} from things that are not there"
    return True, f"found the {thing} (IoU {overlap:.2f}, score {score:.2f})"


def _crop(picture: Colour, box: Box, size: int) -> Colour:
    left, top, right, bottom = box
    half = max(right - left, bottom - top) // 2 + 6
    row, column = (top + bottom) // 2, (left + right) // 2
    return resized(picture[row - half : row + half, column - half : column + half], size, size)


def _timed(work: Callable[[], T]) -> tuple[T, str]:
    started = time.monotonic()
    return work(), f"in {time.monotonic() - started:.1f} s"
