"""The parameters of any node that asks a language model."""

from __future__ import annotations

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from tutee_core.files import Section


def check_url(url: str) -> str:
    """The errors do not repeat it, as it may hold a key."""
    if not (url := url.strip()):
        return ""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise ValueError("should be like http://127.0.0.1:11434/v1")
    if "@" in parts.netloc or parts.query:
        raise ValueError("should hold no password or query; a key goes in OPENAI_API_KEY")
    return url


class ModelSettings(Section):
    llm_url: Annotated[str, AfterValidator(check_url)] = ""
    llm_model: str = ""
    llm_timeout: Annotated[float, Field(gt=0, le=3600)] = 30.0
    llm_context: Annotated[int, Field(ge=1024)] = 4096
