"""From the name of a model to a GGUF file that llama.cpp can serve."""

from __future__ import annotations

import hashlib
import sys
import tempfile
from pathlib import Path

from tutee_core.errors import InputError, first_line
from tutee_core.llm import llamacpp

_QUANTISATION = "Q4_K_M"
_FILES = ["*.json", "*.safetensors", "*.model", "*.jinja", "merges.txt"]


def gguf_file(model: str) -> Path:
    """`model` is a GGUF file, or a transformers model by its folder or its name on the hub."""
    path = Path(model).expanduser().absolute()
    if path.is_file():
        return _checked(path)
    if model.lower().endswith(".gguf") or (model.startswith((".", "/", "~")) and not path.is_dir()):
        raise InputError(f"the model {path} does not exist")
    if not (converted := _kept_as(path) if path.is_dir() else _named(model)).exists():
        _convert(path if path.is_dir() else _download(model), converted)
    return converted


def _checked(path: Path) -> Path:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise InputError(f"{path} is not a GGUF file")
    return path


def _named(name: str) -> Path:
    return llamacpp.folder() / f"{name.replace('/', '--')}.{_QUANTISATION}.gguf"


def _kept_as(folder: Path) -> Path:
    """A folder whose weights have changed is converted again."""
    stamps = sorted((str(file), file.stat().st_mtime_ns) for file in folder.glob("*.safetensors"))
    return _named(f"{folder.name}-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]}")


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    print(f"Downloading {name}", file=sys.stderr)
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except Exception as error:  # The hub's client has errors of many families.
        cause = first_line(error)[:200]
        raise InputError(f"cannot download the model '{name}': {cause}") from None


def _convert(folder: Path, converted: Path) -> None:
    if not (folder / "config.json").exists() or not any(folder.glob("*.safetensors")):
        raise InputError(
            f"{folder} has no config.json with safetensors weights. For GGUF, name the file itself"
        )
    converter = llamacpp.sources() / "convert_hf_to_gguf.py"
    quantise = llamacpp.program("llama-quantize")
    with tempfile.TemporaryDirectory(dir=llamacpp.folder()) as scratch:
        whole, small = Path(scratch, "whole.gguf"), Path(scratch, "small.gguf")
        llamacpp.run_step(
            "Converting the model", sys.executable, converter, folder, "--outfile", whole
        )
        llamacpp.run_step("Quantising the model", quantise, whole, small, _QUANTISATION)
        small.replace(converted)
