"""A model as YAML that a person can edit. See docs/reference/verification.md."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator

from tutee_core.errors import InputError, suggest
from tutee_core.files import Document, Location, Name, Section, Versioned
from tutee_core.rules import ltl
from tutee_core.rules.ltl import FALSE, TRUE, Formula
from tutee_core.verification import logic
from tutee_core.verification.model import Action, Environment, Model, Outcome, outcomes


def _text(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("should be text; put a text that has a colon, or begins with {, in quotes")
    return str(value).lower() if isinstance(value, bool) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [] if value is None else [value]


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
"""One may stand for a list of it."""
Timing = Annotated[Environment, BeforeValidator(lambda word: str(word).strip().lower())]


class _ActionText(Section):
    needs: Text = "true"
    makes: Texts = ()


class _ModelText(Versioned):
    propositions: Annotated[tuple[Name, ...], BeforeValidator(_listed)]
    environment: Timing = Environment.ALWAYS
    changes: Texts = ()
    initially: Text = "true"
    actions: dict[Name, _ActionText]
    defined: dict[Name, Text] = {}


class FormulaFile(Document):
    def advice(self, error: yaml.MarkedYAMLError) -> str:
        return ". Put a formula in quotes if it begins with one of ! [ { & or has a colon"

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Gives an error its file and line."""
        try:
            yield
        except logic.TooLargeError:
            raise
        except InputError as error:
            raise self.error(place, str(error)) from None


def load(path: Path) -> Model:
    file = FormulaFile(path, "model")
    text = file.parse(_ModelText)

    def known(one: Formula) -> Formula:
        if (name := logic.slug(one.name, *one.args)) not in text.propositions:
            raise InputError(f"unknown proposition '{name}'; {suggest(name, text.propositions)}")
        return ltl.atom(name)

    def condition(words: str, *place: str | int) -> Formula:
        with file.at(*place):
            return as_condition(ltl.parse(words).substituted(known))

    def action(name: str, at: Location) -> Action:
        given = text.actions[name]
        with file.at(*at, "makes"):
            if name == logic.IDLE:
                raise InputError("Tutee uses this name itself")
            effects = [ltl.parse(one).substituted(known) for one in given.makes or ("true",)]
            found = tuple(one for effect in effects for one in outcomes(effect))
        return Action(condition(given.needs, *at, "needs"), found)

    with file.at("changes"):
        changes = tuple(dict.fromkeys(known(ltl.atom(name)).name for name in text.changes))
    return Model(
        tuple(dict.fromkeys(text.propositions)),
        {name: action(name, ("actions", name)) for name in text.actions},
        text.environment,
        changes,
        condition(text.initially, "initially"),
        {name: condition(words, "defined", name) for name, words in text.defined.items()},
    )


def as_condition(formula: Formula) -> Formula:
    if not logic.is_boolean(formula) or any(one.args for one in formula.atoms()):
        raise InputError("should be about one state, with no temporal operator and no action")
    return logic.simplified(formula)


def dump(model: Model) -> str:
    actions = {}
    for name, action in model.actions.items():
        makes = [_written(one) for one in action.outcomes]
        actions[name] = {"needs": str(action.needs), "makes": makes if makes[1:] else makes[0]}
    defined = {name: str(condition) for name, condition in model.defined.items()}
    return as_yaml(
        {
            "propositions": list(model.propositions),
            "environment": str(model.environment),
            "changes": list(model.changes),
            "initially": str(model.initially),
            "actions": actions,
            **({"defined": defined} if defined else {}),
        }
    )


def _written(outcome: Outcome) -> str:
    parts = []
    for name, after in outcome.items():
        now = ltl.atom(name)
        for true, literal in ((True, now), (False, logic.negation(now))):
            # Only a proposition that has the other value needs changing.
            before = FALSE if true else TRUE
            comes = logic.simplified(after, lambda one: before if one == now else one)  # noqa: B023
            if (when := comes if true else logic.negation(comes)) != FALSE:
                flips = after not in (TRUE, FALSE) and true
                when = logic.all_of((when, logic.negation(now))) if flips else when
                parts.append(literal if when == TRUE else ltl.of("->", when, literal))
    return str(ltl.of("&", *parts))


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def as_yaml(fields: Mapping[str, object]) -> str:
    top = {"version": 1, **fields}
    return yaml.dump(top, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**31)
