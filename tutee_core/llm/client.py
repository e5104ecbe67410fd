"""Asks a language model narrow questions, each under a schema and a deadline."""

from __future__ import annotations

import asyncio
import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from pydantic import BaseModel

from tutee_core.clock import Interrupt, never
from tutee_core.llm.answers import A, find_answer, strict_schema
from tutee_core.llm.endpoint import Endpoint, ModelError, find_endpoint
from tutee_core.llm.prompts import Message, Prompt, count_tokens
from tutee_core.settings import ModelSettings

T = TypeVar("T")

TRIES, CACHED, WARMING_SECONDS = 3, 1000, 300.0
ANSWER_TOKENS = 256
"""The part of the context that a prompt leaves free."""
_LONGEST_ANSWER = 4096
_FIRST_PAUSE, _POLL = 0.25, 0.02
_AGAIN = "\n\nAnswer with the JSON object alone."
_log = logging.getLogger(__name__)


class LanguageModel:
    def __init__(self, endpoint: Endpoint, settings: ModelSettings) -> None:
        self._endpoint, self._settings = endpoint, settings
        self._cache: OrderedDict[tuple[type, str], Any] = OrderedDict()
        self._lock = threading.Lock()

    def ask(self, prompt: Prompt, text: str, answer: type[A], interrupt: Interrupt = never) -> A:
        """Raises `ModelError` if no answer of that form comes in time, all retries included."""
        return self._ask(prompt, text, answer, self._settings.llm_timeout, interrupt)

    def warm(self, *questions: tuple[Prompt, type[BaseModel]]) -> threading.Thread:
        """Have the server load the model and read these prompts, while the caller goes on."""

        def work() -> None:
            try:
                for prompt, answer in questions:
                    self._ask(prompt, "hello", answer, WARMING_SECONDS, never)
            except ModelError as error:
                _log.warning("The language model is not ready: %s.", error)

        (thread := threading.Thread(target=work, daemon=True)).start()
        return thread

    def _ask(
        self, prompt: Prompt, text: str, answer: type[A], seconds: float, interrupt: Interrupt
    ) -> A:
        context = self._settings.llm_context
        if not (messages := prompt.messages(text, context - ANSWER_TOKENS)):
            raise ModelError(f"that does not fit the language model's {context} tokens of context")
        with self._lock:
            if (key := (answer, repr(messages))) in self._cache:
                self._cache.move_to_end(key)
                return self._cache[key]
        deadline = time.monotonic() + seconds
        found = _run(lambda: self._persist(messages, answer, deadline), deadline, interrupt)
        if found is None:
            raise ModelError(f"the language model did not answer in {seconds:g} s")
        with self._lock:
            self._cache[key] = found
            if len(self._cache) > CACHED:
                self._cache.popitem(last=False)
        return found

    async def _persist(self, messages: list[Message], answer: type[A], deadline: float) -> A:
        schema, asked, tried = strict_schema(answer), messages, 0
        while True:
            room = min(self._settings.llm_context - count_tokens(asked), _LONGEST_ANSWER)
            try:
                if found := find_answer(await self._endpoint.complete(asked, schema, room), answer):
                    return found
                # The same words would only get the same answer.
                asked = [*messages[:-1], {**asked[-1], "content": messages[-1]["content"] + _AGAIN}]
                raise ModelError("I could not read the language model's answer", passing=True)
            except ModelError as error:
                pause, tried = max(error.pause, _FIRST_PAUSE * 2**tried), tried + 1
                if not error.passing or tried == TRIES or time.monotonic() + pause > deadline:
                    raise
                await asyncio.sleep(pause)


def connect(settings: ModelSettings) -> LanguageModel | None:
    """The model that the parameters or the environment name, if any. Nothing is sent yet."""
    endpoint = find_endpoint(settings)
    return LanguageModel(endpoint, settings) if endpoint else None


def _run(
    start: Callable[[], Coroutine[Any, Any, T]], deadline: float, interrupt: Interrupt
) -> T | None:
    """None past the deadline. Work that is given up hangs up too, which frees the server."""
    result, given_up = Future[T](), threading.Event()

    async def watch() -> None:
        task = asyncio.ensure_future(start())
        while not (task.done() or given_up.is_set()):
            await asyncio.wait([task], timeout=_POLL)
        if task.done() and (error := task.exception()):
            result.set_exception(error)
        elif task.done():
            result.set_result(task.result())

    threading.Thread(target=lambda: asyncio.run(watch()), daemon=True).start()
    try:
        while not wait([result], _POLL).done:
            interrupt()
            if time.monotonic() > deadline:
                return None
        return result.result()
    finally:
        given_up.set()
