"""Asks a language model for the next task, and again while its answer is of no use."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from tutee_core.anticipation.goals import Goal, read, written
from tutee_core.clock import Interrupt, never
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.prompts import load_prompt
from tutee_core.messages import YOU
from tutee_core.planning.domain import Domain
from tutee_core.planning.terms import did, is_variable

TRIES, _FORMS = 3, 14
UNKNOWN, INFEASIBLE, UNWANTED = (
    "there is no such task",
    "it is done or impossible",
    "it is unwanted",
)


class Guess(BaseModel):
    next: str


@dataclass(frozen=True)
class Attempt:
    goal: Goal
    objection: str = ""


class Adviser:
    def __init__(self, model: LanguageModel, domain: Domain) -> None:
        self._model, self.prompt = model, load_prompt("anticipate", forms=_forms(domain))

    def attempts(
        self, brief: str, judge: Callable[[Goal], Attempt], interrupt: Interrupt = never
    ) -> Iterator[Attempt]:
        """Until one meets no objection, or the tries are spent. Raises `ModelError`."""
        for _ in range(TRIES):
            said = read(self._model.ask(self.prompt, brief, Guess, interrupt).next)
            yield (attempt := judge(said))
            line = f"\nNot {written(said) or 'that'}: {attempt.objection}"
            if not attempt.objection or line in brief:  # It would only say the same again.
                return
            brief += line


def _forms(domain: Domain) -> str:
    marks = {did(action) for action in domain.actions}
    asked = [part for verb in domain.commands.values() for one in verb for part in one.goal]
    asked = asked or [action.causes[0].head for action in domain.actions.values() if action.causes]
    forms = []
    for part in asked:
        if part.name in domain.fluents and part.name not in marks and not part.negated:
            typed = zip(part.args, domain.signatures[part.name], strict=True)
            args = (YOU if sort == "person" else sort if is_variable(a) else a for a, sort in typed)
            forms.append(f"{part.name}({', '.join(args)})")
    return ", ".join(list(dict.fromkeys(forms))[:_FORMS]) + ', with "not" before one to undo it'
