"""An image tower as 8-bit integers under ONNX Runtime, which is how a CPU runs it fastest."""

from __future__ import annotations

import logging
import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from tutee_core.errors import first_line
from tutee_core.perception.models.interface import Floats

_DELICATE = ("/fc2/", "/head/")
"""Layers that stay in floating point: a few values far above the rest would use up their 8 bits."""
_log = logging.getLogger(__name__)


class Quantised:
    """A SigLIP or CLIP model's image tower, for crops of one size."""

    def __init__(self, file: Path, threads: int) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        # Idle threads would spin, on cores that the other nodes need.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])

    def __call__(self, pixels: Floats) -> Floats:
        """One crop at a time, or its rounding would depend on the others in its batch."""
        return np.vstack([self._session.run(None, {"pixels": one[None]})[0] for one in pixels])


def load_quantised(model: Any, size: int, file: Path) -> Quantised | None:
    """From the file, which is made if it is missing or damaged. None if it cannot be made."""
    import torch

    with suppress(Exception):  # ONNX Runtime's errors have no base class of their own.
        return Quantised(file, torch.get_num_threads())
    _log.warning("Making the vision model faster for this CPU. This happens once.")
    try:
        _quantise(model, size, file)
        return Quantised(file, torch.get_num_threads())
    except Exception as error:  # A full disk, or a model or a torch that the exporter fails on.
        _log.warning("That failed, so it runs as it is: %s", first_line(error))
        return None


def _quantise(model: Any, size: int, file: Path) -> None:
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic

    class Tower(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, pixels: Any) -> Any:
            return model.get_image_features(pixels, interpolate_pos_encoding=True).pooler_output

    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder, torch.no_grad(), _quiet():
        full, small, blank = (
            Path(folder, "full"),
            Path(folder, "small"),
            torch.zeros(1, 3, size, size),
        )
        torch.onnx.export(Tower().eval(), (blank,), full, input_names=["pixels"], dynamo=False)
        names = [node.name for node in onnx.load(full, load_external_data=False).graph.node]
        quantize_dynamic(
            full,
            small,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,  # Without VNNI, products with 8-bit weights overflow.
            nodes_to_exclude=[name for name in names if any(part in name for part in _DELICATE)],
        )
        os.replace(small, file)


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that is of no use to the robot's users."""
    level = logging.root.level
    logging.root.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.setLevel(level)
