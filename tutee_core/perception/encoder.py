"""An image-text model, SigLIP or CLIP, run through transformers or ONNX Runtime."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutee_core.errors import InputError
from tutee_core.paths import cache_dir
from tutee_core.perception.images import Colour
from tutee_core.perception.models.pixels import CLIP, SIGLIP, normalised
from tutee_core.perception.models.pretrained import Network, load_part, load_tokenizer
from tutee_core.perception.quantised import load_quantised
from tutee_core.settings import PerceptionSettings

Vectors = NDArray[np.float32]
"""Unit vectors, one a row."""

BATCH = 8


class Encoder:
    """Puts pictures and phrases in one space. Phrases are slow, so they are cached on disk.

    Crops of the size `fast_at` go through an 8-bit copy of the model, unless there is a GPU.
    """

    def __init__(self, name: str, fast_at: int = 0) -> None:
        import torch  # Seconds to import, and only this class needs it.

        kind = load_part("AutoConfig", name).model_type
        if not is_encoder(kind):
            raise InputError(f"the vision model '{name}' is not a SigLIP or CLIP model")
        network = Network("AutoModel", name)
        self._torch, self.name, self._is_clip = torch, name, kind == "clip"
        self._model, self._device = network.model, network.device
        self._tokenizer = load_tokenizer(name)
        self.sharpness = float(self._model.logit_scale.detach().exp())
        """Turns a difference of cosines into a difference of log odds."""
        model = self._model
        last = model.text_projection.weight if self._is_clip else model.text_model.head.bias
        weights = last.detach().cpu().numpy().tobytes()
        self._cache = cache_dir() / "phrases" / hashlib.sha256(weights).hexdigest()[:16]
        self._fast_at, self._fast = fast_at, None
        if fast_at and self._device == "cpu":
            file = cache_dir() / "quantised" / f"{_fingerprint(model)}-{fast_at}.onnx"
            self._fast = load_quantised(model, fast_at, file)

    def images(self, crops: Sequence[Colour]) -> Vectors:
        """Square RGB crops of one size, which need not be the size the model was trained at."""
        pixels = normalised(np.stack(crops), CLIP if self._is_clip else SIGLIP)
        if self._fast and pixels.shape[-1] == self._fast_at:
            vectors = self._fast(pixels)
            return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
        tower, tensor = self._model.get_image_features, self._torch.from_numpy(pixels)
        return self._encode(tower, tensor, interpolate_pos_encoding=True)

    def phrases(self, texts: Sequence[str]) -> Vectors:
        known = {text: self._read(text) for text in texts}
        if new := [text for text, vector in known.items() if vector is None]:
            vectors = self._encode(self._model.get_text_features, self._tokens(new))
            for text, vector in zip(new, vectors, strict=True):
                known[text] = vector
                self._write(text, vector)
        return np.array([known[text] for text in texts])

    def _tokens(self, texts: list[str]) -> Any:
        """SigLIP reads out at its last position, and CLIP at the end of the text."""
        return self._tokenizer(
            texts,
            padding="longest" if self._is_clip else "max_length",
            max_length=self._model.config.text_config.max_position_embeddings,
            truncation=True,
            return_tensors="pt",
        )["input_ids"]

    def _encode(self, tower: Any, inputs: Any, **options: Any) -> Vectors:
        with self._torch.inference_mode():
            batches = inputs.to(self._device).split(BATCH)
            vectors = self._torch.cat([tower(batch, **options).pooler_output for batch in batches])
            return np.asarray(self._torch.nn.functional.normalize(vectors, dim=-1).cpu().numpy())

    def _file(self, text: str) -> Path:
        return self._cache / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.npy"

    def _read(self, text: str) -> Vectors | None:
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(self._file(text)))
        return None

    def _write(self, text: str, vector: Vectors) -> None:
        draft = self._cache / f"draft{os.getpid()}.npy"
        with suppress(OSError):  # A cache that cannot be written costs only time.
            self._cache.mkdir(parents=True, exist_ok=True)
            np.save(draft, vector)
            draft.replace(self._file(text))


def is_encoder(model_type: str) -> bool:
    return model_type == "clip" or model_type.startswith("siglip")


def load_encoder(settings: PerceptionSettings) -> Encoder:
    return Encoder(settings.model, settings.crop_size if settings.int8 else 0)


def _fingerprint(model: Any) -> str:
    """Of a few values from each layer, so that a model that was trained further has another."""
    digest = hashlib.sha256()
    for weights in model.parameters():
        digest.update(weights.detach().flatten()[:64].numpy().tobytes())
    return digest.hexdigest()[:16]
