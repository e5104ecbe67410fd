"""One request to a server with OpenAI's interface, in whichever dialect it turns out to take."""

from __future__ import annotations

import ipaddress
import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from tutee_core.errors import InputError
from tutee_core.llm.prompts import Message
from tutee_core.settings import ModelSettings, check_url

OPENAI = "https://api.openai.com/v1"
_FORMATS = ("json_schema", "json_object", "")
_REFUSALS = {
    401: "did not accept the key in OPENAI_API_KEY",
    403: "did not accept the key in OPENAI_API_KEY",
    404: "does not have that model, or its URL is wrong",
    429: "is taking no more requests for now",
}


class ModelError(Exception):
    """No usable answer came. The message is fit to say, and holds nothing that the server wrote."""

    def __init__(self, reason: str, passing: bool = False, pause: float = 0.0) -> None:
        super().__init__(reason)
        self.passing = passing
        """Whether another try might work."""
        self.pause = pause
        """Seconds that the server asked to be left alone."""


@dataclass
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)
    _given_up: set[str] = field(default_factory=set, repr=False)
    """The options that the server has turned down."""

    async def complete(self, messages: list[Message], schema: dict[str, Any], room: int) -> str:
        """What the model wrote, in at most `room` tokens. The caller keeps the deadline."""
        import openai

        given_up = set(self._given_up)
        while True:
            options = _options(schema, room, given_up)
            try:
                written = await self._send(messages, options)
            except openai.APIStatusError as error:
                if not (option := _culprit(error.status_code, str(error.body), given_up)):
                    raise _refusal(error.status_code, error.response.headers) from None
                given_up.add(option)
            except openai.APIConnectionError:
                place = urlsplit(self.url).netloc
                raise ModelError(f"I cannot reach the language model at {place}", True) from None
            except (openai.OpenAIError, ValueError, TypeError, AttributeError, LookupError):
                raise ModelError("the language model's server sent no answer", True) from None
            else:
                self._given_up = given_up  # Only now is it known that these were the trouble.
                return written.replace(self.key, "...") if len(self.key) > 11 else written

    async def _send(self, messages: Any, options: dict[str, Any]) -> str:
        import openai

        async with openai.AsyncOpenAI(
            base_url=self.url,
            api_key=self.key or "none",
            max_retries=0,
            timeout=None,
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not _is_loopback(self.url)),
        ) as client:
            reply = await client.chat.completions.create(
                model=self.model, messages=messages, **options
            )
        if reply.choices[0].finish_reason == "length":
            raise ModelError("the language model's answer was cut off", True)
        if not isinstance(written := reply.choices[0].message.content or "", str):
            raise TypeError
        return written


def find_endpoint(settings: ModelSettings) -> Endpoint | None:
    """None when no model is set. A parameter outranks the environment."""
    if not (model := settings.llm_model.strip() or os.getenv("TUTEE_LLM_MODEL", "").strip()):
        return None
    key = os.getenv("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY has characters that no key has")
    try:
        url = settings.llm_url or check_url(os.getenv("OPENAI_BASE_URL", ""))
    except ValueError as error:
        raise InputError(f"OPENAI_BASE_URL {error}") from None
    if not (url or key):
        raise InputError(
            "a language model is set, but no server for it: set OPENAI_BASE_URL for your own, "
            "or OPENAI_API_KEY for OpenAI's"
        )
    return Endpoint(url or OPENAI, model, key)


def _options(schema: dict[str, Any], room: int, given_up: set[str]) -> dict[str, Any]:
    options: dict[str, Any] = {} if "temperature" in given_up else {"temperature": 0}
    options["max_completion_tokens" if "max_tokens" in given_up else "max_tokens"] = room
    if form := next(form for form in _FORMATS if form not in given_up):
        details = {form: {"name": "answer", "strict": True, "schema": schema}}
        options["response_format"] = {"type": form} | (details if form == "json_schema" else {})
    return options


def _culprit(status: int, complaint: str, given_up: set[str]) -> str:
    """The option to do without next: one that the server names, or else the format."""
    about_format = "response_format" in complaint or "json_schema" in complaint
    if status not in (400, 422) and not (status in (500, 501) and about_format):
        return ""
    named = (option for option in ("max_tokens", "temperature") if option in complaint)
    return next((option for option in (*named, *_FORMATS) if option not in given_up), "")


def _refusal(status: int, headers: Any) -> ModelError:
    pause = headers.get("retry-after", "")
    return ModelError(
        f"the language model's server {_REFUSALS.get(status, 'failed')} (HTTP {status})",
        passing=status in (408, 409, 429) or status >= 500,
        pause=float(pause) if pause.isdecimal() else 0.0,
    )


def _is_loopback(url: str) -> bool:
    """A proxy that the environment names could not reach such a server."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
