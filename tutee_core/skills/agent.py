"""Reasons and acts over the skill library, for goals that the planner cannot express.

It only suggests. Each command is for the dialogue, which treats it as it does a user's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from tutee_core.clock import Interrupt, never
from tutee_core.language.tokens import words
from tutee_core.llm.client import LanguageModel
from tutee_core.llm.prompts import Prompt, load_prompt
from tutee_core.routines import GAP, Routine, Step
from tutee_core.tasks import Kind

MOST_SKILLS, MOST_PAST = 12, 10
_LONGEST_LINE = 240
_FURTHER = re.compile(r"\n|[.;] |,? (?:and )?then |, (?!(?:and )?(?:the|an?|some) )")
Short = Annotated[str, Field(json_schema_extra={"maxLength": 120})]
"""A server that keeps to the schema cuts a rambling model short. Longer answers are still read."""
Shown = tuple[str, Sequence[str]]
"""A goal, and the commands that reached it."""


def _line(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_LINE]


def _first_command(text: str) -> str:
    """A model may go on to its whole plan, or imagine the reply."""
    return _line(_FURTHER.split(text.strip().lstrip("> "))[0])


class Move(BaseModel):
    thought: Annotated[Short, AfterValidator(_line)]
    command: Annotated[Short, AfterValidator(_first_command)]


class Agent:
    def __init__(
        self,
        model: LanguageModel,
        abilities: str,
        routines: Sequence[Routine],
        shown: Sequence[Shown] = (),
        advice: Mapping[str, str] | None = None,
    ) -> None:
        """`advice` has instructions by heading, for the skills that came with any."""
        self._model, self._abilities, self._routines = model, abilities, routines
        self._shown, self._advice = shown, advice or {}

    def next(
        self, goal: str, seen: str, past: Sequence[tuple[str, str]], interrupt: Interrupt = never
    ) -> Move:
        """`past` is each command with the robot's reply. Raises `ModelError`.

        The move has no command when the model thinks that the goal is reached.
        """
        lines = [f"Goal: {_line(goal)}"]
        for command, reply in past[-MOST_PAST:]:
            lines += [f"> {_line(command)}", _line(reply)]
        # What is seen changes at each step. Coming last, it leaves the rest cached by the server.
        lines += [f"Seen: {_line(seen)}"] * bool(seen)
        return self._model.ask(self.prompt(goal), "\n".join(lines), Move, interrupt)

    def prompt(self, goal: str) -> Prompt:
        """The same for every goal, unless there are too many skills to list."""
        said = set(words(goal))
        ranked = sorted(self._routines, key=lambda one: -len(said & _keywords(one)))
        skills = sorted(map(self._entry, ranked[:MOST_SKILLS]))
        shown = [f"{_line(aim)} = {'; '.join(commands)}" for aim, commands in self._shown]
        return load_prompt(
            "act",
            abilities=self._abilities,
            skills=_section("Its skills are commands too, with a thing for each CAPITAL:", skills),
            shown=_section("Goals that it has reached:", shown),
        )

    def _entry(self, routine: Routine) -> str:
        ways = (
            f"if {method.when}: " * bool(method.when) + ", ".join(_told(method.steps))
            for method in routine.methods
        )
        how = self._advice.get(routine.heading) or "; ".join(ways)
        makes = f" (makes it {', '.join(routine.makes)})" * bool(routine.makes)
        return capitals(_line(f"{routine.heading}{makes}: {how}"))


def capitals(text: str) -> str:
    """Gaps as a model is shown them, since it would copy braces."""
    return GAP.sub(lambda gap: gap[1].upper(), text)


def _told(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if step.kind == Kind.ACTION:  # Its words are not a command that the model could give.
            yield "do it"
        elif step.kind == Kind.GOAL:
            yield step.words
        else:
            yield f"{step.kind.replace('_', ' ')} {step.words} ({', '.join(_told(step.steps))})"
            if step.otherwise:
                yield f"otherwise ({', '.join(_told(step.otherwise))})"


def _keywords(routine: Routine) -> set[str]:
    return set(words(GAP.sub("", " ".join((routine.heading, *routine.also, *routine.makes)))))


def _section(title: str, lines: Sequence[str]) -> str:
    return "".join(f"\n{line}" for line in (title, *lines)) if lines else ""
