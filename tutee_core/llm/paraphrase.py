"""Asks a model whether two sentences mean the same."""

from __future__ import annotations

from pydantic import BaseModel

from tutee_core.clock import Interrupt
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.prompts import load_prompt


class Verdict(BaseModel):
    same: bool


def are_paraphrases(model: LanguageModel, line: str, sentence: str, interrupt: Interrupt) -> bool:
    pair = f"A: {' '.join(line.split())}\nB: {sentence}"
    return model.ask(load_prompt("paraphrase"), pair, Verdict, interrupt).same
