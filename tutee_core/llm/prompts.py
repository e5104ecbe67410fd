"""A narrow question as a file in `config/prompts/`, and as messages that fit a budget of tokens."""

from __future__ import annotations

import json
import re
from string import Template
from typing import Any

from tutee_core.files import Section, Versioned
from tutee_core.paths import config_dir

Message = dict[str, str]
_PIECE = re.compile(rb"[A-Za-z]{1,4}|[^ ]| (?=[ 0-9])", re.DOTALL)
_FRAMING = 6
"""Tokens that a chat template puts around each message."""


class Example(Section):
    text: str
    answer: dict[str, Any]


class Prompt(Versioned):
    instructions: str
    examples: tuple[Example, ...] = ()

    def messages(self, text: str, budget: int) -> list[Message] | None:
        """With as many of the first examples as fit. None if even the text alone does not.

        The text comes last and in a message of its own, so that it stays apart from the
        instructions, and a server need not read the rest again.
        """
        kept, last = [_message("system", self.instructions)], _message("user", text)
        if (left := budget - count_tokens([*kept, last])) < 0:
            return None
        for example in self.examples:
            answer = json.dumps(example.answer, separators=(",", ":"))
            pair = [_message("user", example.text), _message("assistant", answer)]
            if (left := left - count_tokens(pair)) < 0:
                break
            kept += pair
        return [*kept, last]


def load_prompt(name: str, **gaps: str) -> Prompt:
    """`gaps` fill each `$name` in the instructions."""
    prompt = Prompt.load(config_dir() / "prompts" / f"{name}.yaml", "prompt")
    instructions = Template(prompt.instructions.strip()).safe_substitute(gaps)
    return prompt.model_copy(update={"instructions": instructions})


def count_tokens(messages: list[Message]) -> int:
    """An estimate on the high side: four letters to a token, and one for any other byte."""
    contents = (message["content"].encode(errors="replace") for message in messages)
    return sum(_FRAMING + len(_PIECE.findall(content)) for content in contents)


def _message(role: str, content: str) -> Message:
    return {"role": role, "content": content}
