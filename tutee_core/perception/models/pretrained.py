"""Loads transformers' models, by hub name or from a folder, onto the best device."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tutee_core.errors import InputError, first_line
from tutee_core.perception.images import Colour
from tutee_core.perception.models.interface import Floats

_UNUSED = ".swin.layernorm."
"""A Swin backbone has this layer but does not use it, and published checkpoints lack it."""
_log = logging.getLogger(__name__)

# Left on, the hub's client goes online even to load a model from its cache.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def load_part(
    class_name: str, name: str, whole: Callable[[Any], bool] = lambda _: True, **options: Any
) -> Any:
    """A configuration, a tokenizer, a processor or a model, by its class in transformers."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    load = getattr(transformers, class_name).from_pretrained
    try:
        # From the local cache when it is there, so that a start needs no network.
        with suppress(OSError, TypeError, ValueError):
            if whole(part := load(name, local_files_only=True, **options)):
                return part
        if not os.path.exists(name):
            _log.warning("Downloading %s. This happens once.", name)
        return load(name, **options)
    except Exception as error:  # Each of the libraries that read a damaged file has its own.
        cause = first_line(error)
        raise InputError(f"cannot load the vision model '{name}': {cause}") from None


def load_tokenizer(name: str) -> Any:
    if not _knows_words(tokenizer := load_part("AutoTokenizer", name, _knows_words)):
        raise InputError(f"the vision model '{name}' has no tokenizer files")
    return tokenizer


def _knows_words(tokenizer: Any) -> bool:
    """Where its files are missing or not yet fetched, transformers makes an empty one."""
    return len(tokenizer) > len(tokenizer.all_special_tokens)


class Network:
    """A whole model. transformers would make up the weights that a checkpoint lacks."""

    def __init__(self, class_name: str, name: str, **options: Any) -> None:
        import torch

        model, report = load_part(
            class_name,
            name,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
            **options,
        )
        missing = (key for key in report["missing_keys"] if _UNUSED not in key)
        if unfit := sorted([*missing, *(key for key, *_ in report["mismatched_keys"])]):
            raise InputError(
                f"the weights of the vision model '{name}' do not fit a {type(model).__name__}: "
                f"{len(unfit)} are missing or of another size, such as {unfit[0]}"
            )
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model = model.eval().requires_grad_(False).to(self.device)

    def tensor(self, values: NDArray[Any]) -> Any:
        import torch

        return torch.from_numpy(values).to(self.device)

    def run(self, processor: Any, picture: Colour) -> Any:
        inputs = processor(Image.fromarray(picture), return_tensors="pt")
        return self.model(inputs["pixel_values"].to(self.device))


def array(tensor: Any) -> Floats:
    return np.asarray(tensor.cpu().numpy())
