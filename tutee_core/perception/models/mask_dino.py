"""A Mask DINO exported to ONNX.

docs/reference/vision-models.md gives its inputs, outputs and label file.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scipy.special import expit

from tutee_core.errors import InputError, first_line
from tutee_core.files import read_text
from tutee_core.perception.images import Colour
from tutee_core.perception.models.boxes import corners, mask_confidence, regions_in
from tutee_core.perception.models.classes import Classes
from tutee_core.perception.models.interface import Floats, Regions
from tutee_core.perception.models.pixels import (
    COCO_SIDES,
    IMAGENET,
    fitted,
    normalised,
    padded,
)

_STRIDE = 32
_LOGITS, _BOXES, _MASKS = "pred_logits", "pred_boxes", "pred_masks"
_PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


class MaskDino:
    def __init__(self, name: str) -> None:
        self.name = name
        self._session = _open(name)
        self._input = self._only_input()
        outputs = {output.name: output.shape for output in self._session.get_outputs()}
        for needed in (_LOGITS, _BOXES):
            if len(outputs.get(needed, ())) != 3:
                raise InputError(
                    f"the detector {name} needs an output {needed} with three dimensions; "
                    f"it has {', '.join(f'{key} {shape}' for key, shape in outputs.items())}"
                )
        self._outputs = [key for key in (_LOGITS, _BOXES, _MASKS) if key in outputs]
        self._label_file = _label_file(Path(name))
        self._labels = read_labels(self._label_file)
        self._check_count(outputs[_LOGITS][-1])
        self.classes = Classes(name, dict(enumerate(self._labels)))

    def detect(self, picture: Colour, phrases: Sequence[str]) -> Regions:
        scaled, (height, width) = self._scaled(picture)
        logits, centred, *masks = self._run(padded(normalised(scaled, IMAGENET), height, width))
        self._check_count(logits.shape[-1])
        scores = self.classes.scores(expit(logits), phrases)
        if masks:
            rows = math.ceil(masks[0].shape[1] * scaled.shape[0] / height)
            columns = math.ceil(masks[0].shape[2] * scaled.shape[1] / width)
            scores *= mask_confidence(masks[0][:, :rows, :columns])[:, None]
        # Its boxes are fractions of the input, padding and all.
        tall, wide = (picture.shape[axis] / scaled.shape[axis] for axis in (0, 1))
        return regions_in(picture, corners(centred, height * tall, width * wide), scores)

    def _scaled(self, picture: Colour) -> tuple[Colour, tuple[int, int]]:
        """And the height and width to pad it to."""
        height, width = self._input.shape[2:]
        if isinstance(height, int) and isinstance(width, int):
            scale = min(height / picture.shape[0], width / picture.shape[1])
            limit = max(picture.shape[:2]) * scale
            return fitted(picture, limit, limit), (height, width)
        scaled = fitted(picture, *COCO_SIDES)
        height, width = (_STRIDE * math.ceil(side / _STRIDE) for side in scaled.shape[:2])
        return scaled, (height, width)

    def _run(self, pixels: Floats) -> list[Floats]:
        try:
            outputs = self._session.run(self._outputs, {self._input.name: pixels})
        except Exception as error:  # ONNX Runtime's errors share no base of their own.
            raise InputError(
                f"the detector {self.name} fails on an input of {pixels.shape}: {_cause(error)}"
            ) from None
        return [output[0] for output in outputs]

    def _only_input(self) -> Any:
        inputs = self._session.get_inputs()
        if [(one.type, len(one.shape), *one.shape[1:2]) for one in inputs] != [
            ("tensor(float)", 4, 3)
        ]:
            raise InputError(
                f"the detector {self.name} must take one float32 input of (1, 3, height, width); "
                f"it takes {', '.join(f'{one.type} {one.shape}' for one in inputs)}"
            )
        return inputs[0]

    def _check_count(self, classes: int | str | None) -> None:
        if isinstance(classes, int) and classes != len(self._labels):
            raise InputError(
                f"the detector {self.name} has {classes} classes, but {self._label_file} names "
                f"{len(self._labels)}; give one name a line, and nothing else"
            )


def read_labels(path: Path) -> list[str]:
    lines = (line.strip() for line in read_text(path, f"label file {path}").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _label_file(model: Path) -> Path:
    own, shared = model.with_suffix(".txt"), model.with_name("labels.txt")
    if not own.exists() and not shared.exists():
        raise InputError(
            f"the detector {model} has no label file; list its classes, one a line, "
            f"in {own.name} or {shared.name} beside it"
        )
    return own if own.exists() else shared


def _open(name: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # Its errors are raised too.
    providers = [one for one in _PROVIDERS if one in onnxruntime.get_available_providers()]
    try:
        return onnxruntime.InferenceSession(name, options, providers)
    except Exception as error:
        raise InputError(f"cannot load the detector {name}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    return first_line(error).rpartition(" : ")[2]
