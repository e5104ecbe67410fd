"""Learned tasks as YAML that a person can read, edit and keep in git.

See docs/reference/tasks.md.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BeforeValidator

from tutee_core.errors import suggest
from tutee_core.files import Document, Location, Section, Versioned
from tutee_core.memory import shapes
from tutee_core.routines import Method, Routine, Step
from tutee_core.tasks import Kind

_KEYS: dict[Kind, dict[str, str]] = {
    Kind.IF: {"if": "words", "then": "steps", "else": "otherwise"},
    Kind.UNTIL: {"until": "words", "do": "steps"},
    Kind.WAIT: {"wait": "words"},
    Kind.FOR_EACH: {"each": "words", "as": "name", "do": "steps"},
    Kind.ACTION: {"act": "words"},
}
"""The field of `Step` that each key gives. The first key tells the kind."""
_KINDS = {next(iter(keys)): kind for kind, keys in _KEYS.items()}
_LISTS, _OPTIONAL = ("steps", "otherwise"), "else"
_QUOTE_GAPS = (
    "YAML reads { as the start of a mapping when it begins a text or stands within [ ],"
    ' so put the text in quotes, as in "{thing} is red"'
)
_QUOTE_COLONS = 'put a text that has a colon in quotes, as in act: "pick: {thing}"'


def dump(routines: Iterable[Routine]) -> str:
    """In the order of their headings, and a line for each step, so that changes diff well."""
    entries = [_entry(one) for one in sorted(routines, key=lambda one: one.heading)]
    top = {"version": 1, "tasks": entries}
    text = yaml.dump(top, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**31)
    return re.sub(r"(?<!^tasks:)\n(?=  - task:)", "\n\n", text, flags=re.MULTILINE)


def load(path: Path) -> list[Routine]:
    """In the file's order. Only the form is checked: `importing` checks the sense."""
    return TaskFile(path).routines


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def choose_scalar_style(self) -> str:
        """Double quotes keep a text on one line, and let an apostrophe stand as it is."""
        return '"' if super().choose_scalar_style() else ""


def _entry(routine: Routine) -> dict[str, object]:
    entry: dict[str, object] = {"task": routine.heading}
    entry |= {key: [*texts] for key in ("also", "makes") if (texts := getattr(routine, key))}
    methods = [
        ({"when": one.when} if one.when else {}) | {"steps": [*map(_written, one.steps)]}
        for one in routine.methods
    ]
    plain = len(methods) == 1 and not routine.methods[0].when
    return entry | (methods[0] if plain else {"methods": methods})


def _written(step: Step) -> Any:
    if step.kind == Kind.GOAL:
        return step.words
    return {
        key: [*map(_written, getattr(step, field))] if field in _LISTS else getattr(step, field)
        for key, field in _KEYS[step.kind].items()
        if key != _OPTIONAL or step.otherwise
    }


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        raise ValueError("is empty")
    if isinstance(value, dict) and list(value.values()) == [None]:
        raise ValueError(f"should be text. {_QUOTE_GAPS}")
    if isinstance(value, dict):
        raise ValueError(f"should be text; {_QUOTE_COLONS}")
    if isinstance(value, list):
        raise ValueError("should be one text, not a list")
    raise ValueError("should be text; put it in quotes if it is")


def _listed(value: Any) -> Any:
    """One item may stand for a list of it."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _filled(heading: str) -> str:
    if not heading.strip():
        raise ValueError("is empty")
    return heading


_Text = Annotated[str, BeforeValidator(_text)]
_Texts = Annotated[tuple[_Text, ...], BeforeValidator(_listed)]
_Items = Annotated[tuple[Any, ...], BeforeValidator(_listed)]


class _Method(Section):
    when: _Text = ""
    steps: _Items


class _Task(Section):
    task: Annotated[_Text, AfterValidator(_filled)]
    also: _Texts = ()
    makes: _Texts = ()
    steps: _Items = ()
    methods: Annotated[tuple[_Method, ...], BeforeValidator(_listed)] = ()


class _Top(Versioned):
    tasks: _Items


class TaskFile(Document):
    """Its `routines`, and the `places` where each one's steps and conditions are written."""

    max_bytes = 20_000_000

    def __init__(self, path: Path) -> None:
        super().__init__(path, "task")
        self.routines: list[Routine] = []
        self.places: list[dict[str, Location]] = []
        """For each routine, by their words."""
        headings = set[str]()
        for index, entry in enumerate(self.parse(_Top).tasks):
            self.places.append({})
            routine = self._routine(entry, at := ("tasks", index))
            if reason := shapes.flaw(routine):
                raise self.error(at, reason)
            if routine.heading in headings:
                raise self.error(at, f"the task '{routine.heading}' appears twice")
            headings.add(routine.heading)
            self.routines.append(routine)

    def advice(self, error: yaml.MarkedYAMLError) -> str:
        if not (mark := error.problem_mark) or not mark.buffer:
            return ""
        line = mark.buffer[mark.pointer - mark.column :].partition("\n")[0]
        if re.search(r"(^\s*|[-:]\s+|\[.*)\{\w+\}", line):
            return f". {_QUOTE_GAPS}"
        return f"; {_QUOTE_COLONS}" if line.count(": ") > 1 else ""

    def _routine(self, entry: Any, at: Location) -> Routine:
        task = self.validate(_Task, entry, at)
        if ("steps" in task.model_fields_set) == ("methods" in task.model_fields_set):
            raise self.error(at, "a task needs either 'steps' or 'methods'")
        methods = []
        if "steps" in task.model_fields_set:
            methods.append(Method(self._steps(task.steps, (*at, "steps"))))
        for index, one in enumerate(task.methods):
            self.places[-1].setdefault(one.when, (*at, "methods", index, "when"))
            steps = self._steps(one.steps, (*at, "methods", index, "steps"))
            methods.append(Method(steps, one.when))
        return Routine(task.task, tuple(methods), task.also, task.makes)

    def _steps(self, items: Sequence[Any], at: Location) -> tuple[Step, ...]:
        return tuple(self._step(item, (*at, index)) for index, item in enumerate(items))

    def _step(self, item: Any, at: Location) -> Step:
        if isinstance(item, dict):
            step = self._compound(item, at)
        else:
            step = Step(Kind.GOAL, self._words(item, at))
        self.places[-1].setdefault(step.words, at)
        return step

    def _compound(self, item: dict[Any, Any], at: Location) -> Step:
        given = {str(key).strip().lower(): value for key, value in item.items()}
        if not (kind := next((_KINDS[key] for key in given if key in _KINDS), None)):
            raise self.error(at, _not_a_step(given))
        keys = _KEYS[kind]
        for key in given:
            if key not in keys:
                raise self.error((*at, key), f"unknown key '{key}'; {suggest(key, keys)}")
        parts: dict[str, Any] = {}
        for key, field in keys.items():
            if key not in given and key != _OPTIONAL:
                raise self.error(at, f"'{next(iter(keys))}' needs '{key}'")
            if field in _LISTS:
                parts[field] = self._steps(_listed(given.get(key)), (*at, key))
            else:
                parts[field] = self._words(given[key], (*at, key))
        if "name" in parts:
            self.places[-1].setdefault(parts["name"], (*at, "as"))
        return Step(kind, **parts)

    def _words(self, value: Any, at: Location) -> str:
        try:
            return _text(value)
        except ValueError as error:
            raise self.error(at, str(error)) from None


def _not_a_step(given: dict[str, Any]) -> str:
    first = next(iter(given), "")
    if any(first in keys for keys in _KEYS.values()):
        return f"'{first}' belongs under the step before it, without a dash of its own"
    return (
        f"unknown kind of step '{first}'; {suggest(first, _KINDS)}"
        " (a command that has a colon, or begins with a gap, needs quotes)"
    )
