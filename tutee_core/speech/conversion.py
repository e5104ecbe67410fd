"""Turns a Whisper model of transformers' kind into CTranslate2's, in 8 bits, once.

That takes torch and half a gigabyte, so it runs in a process of its own, and the node that listens
never holds either.
"""

from __future__ import annotations

import hashlib
import logging
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tutee_core.errors import InputError, first_line
from tutee_core.paths import cache_dir
from tutee_core.programs import end_with_parent

TOKENIZER, FILTERS = "tokenizer.json", "mel_filters.npy"
PATIENCE = 3600.0
"""Seconds, for the download too."""
_log = logging.getLogger(__name__)


def converted(name: str) -> Path:
    """The folder of the converted model. `name` is a hub name or a folder."""
    local = Path(name).expanduser()
    source = str(local.resolve()) if local.is_dir() else name
    changed = max((file.stat().st_mtime_ns for file in local.glob("*.safetensors")), default=0)
    folder = (
        cache_dir() / "whisper" / hashlib.sha256(f"{source}{changed}".encode()).hexdigest()[:16]
    )
    if not folder.is_dir():
        _log.warning("Preparing %s. This happens once.", name)
        try:
            _convert_apart(source, folder)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"cannot prepare the speech model '{name}': {error}") from None
    return folder


def _convert_apart(source: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, source, str(draft)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            preexec_fn=end_with_parent(),
        )
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or [f"status {done.returncode}"])[-1]
            raise InputError(f"cannot load the speech model '{source}': {cause}")
        with suppress(OSError):  # Another robot may have got there first.
            draft.rename(folder)


def _convert(source: str, folder: Path) -> None:
    import numpy as np
    import transformers
    from ctranslate2.converters import TransformersConverter

    if transformers.AutoConfig.from_pretrained(source).model_type != "whisper":
        raise ValueError("it is not a Whisper model")
    TransformersConverter(source).convert(str(folder), quantization="int8")
    processor = transformers.WhisperProcessor.from_pretrained(source)
    processor.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    np.save(folder / FILTERS, processor.feature_extractor.mel_filters.astype(np.float32))


if __name__ == "__main__":
    try:
        _convert(sys.argv[1], Path(sys.argv[2]))
    except (OSError, ValueError) as error:
        sys.exit(first_line(error))
