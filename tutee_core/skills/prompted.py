"""Learns skills by prompt: a model proposes them, and then says where each demonstration uses them.

Nothing that it says becomes a step. The steps come from the commands that it points to.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from tutee_core.errors import InputError
from tutee_core.llm.client import WARMING_SECONDS, LanguageModel, connect
from tutee_core.llm.endpoint import ModelError
from tutee_core.llm.prompts import load_prompt
from tutee_core.settings import ModelSettings
from tutee_core.skills.agent import Short, capitals
from tutee_core.skills.deeds import PICK
from tutee_core.skills.generalising import generalise
from tutee_core.skills.labels import call, relabel
from tutee_core.skills.learning import Learned
from tutee_core.skills.mentions import tidied
from tutee_core.skills.parts import Part, Reading

AT_ONCE = 3
"""Demonstrations in one question."""


class Proposal(BaseModel):
    example: Annotated[list[Short], Field(json_schema_extra={"maxItems": 8})]
    name: Short
    instructions: Short


class Proposals(BaseModel):
    skills: Annotated[list[Proposal], Field(json_schema_extra={"maxItems": 2})]


class Use(BaseModel):
    call: Short
    first: int
    last: int


class Uses(BaseModel):
    uses: Annotated[list[Use], Field(json_schema_extra={"maxItems": 3})]


def configured_model(flag: str) -> LanguageModel:
    """The one that the environment names, with time for a small one to read a long prompt."""
    if model := connect(ModelSettings(llm_timeout=WARMING_SECONDS)):
        return model
    raise InputError(f"{flag} needs a language model; `tutee llm serve` says how to set one")


def learn_by_prompt(readings: Sequence[Reading], model: LanguageModel) -> Learned:
    """Raises `InputError` if no question for skills is answered."""
    examples, advice, remarks = dict[str, Part](), dict[str, str](), list[str]()
    for proposal, batch in _proposals(readings, model, remarks):
        part = next(filter(None, (_example(proposal, reading) for reading in batch)), None)
        if reason := _fault(part, batch[0]):
            remarks.append(f'Not learned: "{tidied(proposal.name)}", as {reason}.')
        elif part and part.heading not in examples:
            examples[part.heading], advice[part.heading] = (
                part,
                " ".join(proposal.instructions.split()),
            )
    parts = list(examples.values())
    listed = "\n".join(capitals(heading) for heading in examples)
    for reading in (r for r in readings if any(_could_use(r, one) for one in examples.values())):
        try:
            uses = list(_uses(reading, listed, model))
        except ModelError as error:
            remarks.append(f'Not relabelled: "{reading.demonstration.goal}", as {error}.')
            continue
        for part in uses:
            known = examples.get(part.heading)
            if known and known.core == part.core and not any(_overlap(part, p) for p in parts):
                parts.append(part)
    skills = generalise(parts, readings, 1)
    routines = tuple(skill.routine for skill in skills)
    return Learned(
        routines, tuple(relabel(readings, skills)), tuple(dict.fromkeys(remarks)), advice
    )


def _proposals(
    readings: Sequence[Reading], model: LanguageModel, remarks: list[str]
) -> Iterator[tuple[Proposal, Sequence[Reading]]]:
    prompt, errors = load_prompt("extract_skills"), list[ModelError]()
    batches = [readings[at : at + AT_ONCE] for at in range(0, len(readings), AT_ONCE)]
    for batch in batches:
        text = "\n".join(f"{_goal(one)}\n{'; '.join(_without_search(one))}" for one in batch)
        try:
            proposals = model.ask(prompt, text, Proposals).skills
        except ModelError as error:
            errors.append(error)
            remarks.append(f"{len(batch)} demonstrations were passed over, as {error}.")
        else:
            yield from ((proposal, batch) for proposal in proposals)
    if errors and len(errors) == len(batches):
        raise InputError(str(errors[0]))


def _example(proposal: Proposal, reading: Reading) -> Part | None:
    """Its commands have to be the demonstration's, in order. A search between may be left out."""
    commands, at, found = _commands(reading), 0, list[int]()
    for command in map(tidied, proposal.example):
        if command not in commands[at:]:
            return None
        found.append(commands.index(command, at))
        at = found[-1] + 1
    return reading.between(tidied(proposal.name), found[0], found[-1]) if found else None


def _fault(part: Part | None, reading: Reading) -> str:
    if not part:
        return "its example is in no demonstration"
    if not all(piece.step for piece in part.pieces):
        return "this robot has no way to do one of its commands"
    if reading.is_plain(call(part.heading, part.names).text):
        return "the planner does that already"
    return ""


def _uses(reading: Reading, skills: str, model: LanguageModel) -> Iterator[Part]:
    lines = (f"{number}. {one}" for number, one in enumerate(_commands(reading), 1))
    text = "\n".join((_goal(reading), *lines))
    for use in model.ask(load_prompt("relabel", skills=skills), text, Uses).uses:
        if part := reading.between(tidied(use.call), use.first - 1, use.last - 1):
            yield part


def _could_use(reading: Reading, example: Part) -> bool:
    """If not, no answer would pass, so the model is not asked."""
    return {piece.key[0] for piece in example.pieces} <= {deed.sense for deed in reading.deeds}


def _overlap(one: Part, other: Part) -> bool:
    shared = {piece.index for piece in one.pieces} & {piece.index for piece in other.pieces}
    return one.demonstration == other.demonstration and bool(shared)


def _goal(reading: Reading) -> str:
    return f"Goal: {tidied(reading.demonstration.goal)}."


def _without_search(reading: Reading) -> list[str]:
    """Each end, the command before it, and each thing that was picked up."""
    ends = {deed.index for deed in reading.ends}
    kept = (
        d for d in reading.deeds if d.verb == PICK or not ends.isdisjoint((d.index, d.index + 1))
    )
    return [_commands(reading)[deed.index] for deed in kept]


def _commands(reading: Reading) -> list[str]:
    return [tidied(command) for command in reading.demonstration.commands]
