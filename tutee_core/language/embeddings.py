"""Sentence embeddings from a small model, run by ONNX Runtime so that the parser needs no torch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tutee_core.installing import hub_file

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 64


class SentenceEncoder:
    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(_fetch("tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(
            _fetch("onnx/model_quantized.onnx"), options, ["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, one a row. One at a time: in a batch, they would sway each other."""
        vectors = np.array([self._pooled(text) for text in texts])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _pooled(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return np.asarray(self._model.run(None, inputs)[0][0].mean(axis=0))


shared_encoder = cache(SentenceEncoder)
"""The process's one, loaded at its first use."""


def _fetch(file: str) -> str:
    return str(hub_file(MODEL, file, f"the sentence model '{MODEL}'"))
