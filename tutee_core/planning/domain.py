"""The action description: what is true of a kind of world, and what actions do there."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from string import Formatter
from typing import Annotated

from pydantic import StringConstraints

from tutee_core.errors import suggest
from tutee_core.files import Document, Location, Section, Versioned
from tutee_core.messages import LOOK, Literal
from tutee_core.paths import config_dir

EQUAL = "="
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Za-z0-9]*$")]
Signatures = dict[Name, tuple[Name, ...]]
Body = tuple[Literal, ...]
Naming = Callable[[str], str]

_TERM = r"[A-Za-z][A-Za-z0-9_]*"
_ATOM = re.compile(rf"(not\s+)?([a-z][a-z0-9_]*)(?:\(\s*({_TERM}(?:\s*,\s*{_TERM})*)\s*\))?")
_COMPARISON = re.compile(rf"({_TERM})\s*(!?=)\s*({_TERM})")


class ActionText(Section):
    parameters: dict[Variable, Name] = {}
    says: str
    verbs: tuple[str, ...] = ()
    offers: dict[Variable, str] = {}
    causes: tuple[str, ...] = ()
    impossible: dict[str, str] = {}
    avoid: tuple[str, ...] = ()


class _DomainText(Versioned):
    sorts: Signatures
    statics: Signatures = {}
    fluents: Signatures
    defined: Signatures = {}
    links: tuple[Name, ...] = ()
    location: tuple[Name, ...] = ()
    constraints: tuple[str, ...] = ()
    actions: dict[Name, ActionText]


@dataclass(frozen=True)
class Law:
    head: Literal
    body: Body


@dataclass(frozen=True)
class Obstacle:
    """A condition under which an action is impossible."""

    body: Body
    reason: str


@dataclass(frozen=True)
class Action:
    head: Literal
    sorts: tuple[str, ...]
    says: str
    causes: tuple[Law, ...]
    impossible: tuple[Obstacle, ...]
    avoid: tuple[Body, ...]
    verbs: tuple[str, ...]
    offers: tuple[tuple[str, str], ...]
    """A parameter, and in words what the action can do with an object there."""


def did(action: str) -> str:
    """The fluent that a robot's own action makes true, so that doing it can be a goal."""
    return f"did_{action}"


def is_variable(term: str) -> bool:
    return term.startswith("?")


def variables(*literals: Literal) -> list[str]:
    return sorted({term for literal in literals for term in literal.args if is_variable(term)})


def fill(text: str, values: dict[str, str], name: Naming) -> str:
    """Put names in a template's gaps. `values` maps variables to what they stand for."""
    return text.format_map({variable[1:]: name(value) for variable, value in values.items()})


class Domain:
    def __init__(self, path: Path) -> None:
        self._document = Document(path, "domain")
        text = self._document.parse(_DomainText)
        self.sorts, self.links, self.location = text.sorts, text.links, text.location
        self.fluents, self.defined = text.fluents, text.defined
        self.statics = {**{sort: (sort,) for sort in text.sorts}, **text.statics}
        self.signatures = {**self.statics, **self.fluents, **self.defined}
        for group in ("statics", "fluents", "defined"):
            for name, sorts in getattr(text, group).items():
                self._require_sorts(sorts, (group, name))
        self.constraints = tuple(
            self._law(law, ("constraints", i), {**self.fluents, **self.defined})
            for i, law in enumerate(text.constraints)
        )
        self.actions = {name: self._action(name, action) for name, action in text.actions.items()}

    def extend(
        self,
        document: Document,
        fluents: Mapping[str, tuple[str, ...]],
        actions: Mapping[str, ActionText],
    ) -> None:
        """Add a robot's own fluents and actions, as written in `document`."""
        self._document = document
        for group, names, taken in (
            ("fluents", fluents, self.signatures),
            ("actions", actions, (*self.actions, LOOK)),
        ):
            for name in set(names).intersection(taken):
                raise document.error((group, name), "Tutee uses this name itself")
        marks = {did(name): tuple(action.parameters.values()) for name, action in actions.items()}
        self.fluents = {**self.fluents, **fluents, **marks}
        self.signatures |= self.fluents
        for name, text in actions.items():
            action = self._action(name, text)
            mark = Law(Literal(did(name), action.head.args), ())
            self.actions[name] = replace(action, causes=(*action.causes, mark))

    def describe(self, step: Literal, name: Naming) -> str:
        action = self.actions[step.name]
        return fill(action.says, dict(zip(action.head.args, step.args, strict=True)), name)

    def _action(self, name: str, text: ActionText) -> Action:
        at, sorts = ("actions", name), tuple(text.parameters.values())
        self._require_sorts(sorts, (*at, "parameters"))
        head = Literal(name, tuple(f"?{variable}" for variable in text.parameters))
        causes = [
            self._law(law, (*at, "causes", i), self.fluents) for i, law in enumerate(text.causes)
        ]
        impossible = []
        for condition, reason in text.impossible.items():
            body = self._body(condition, where := (*at, "impossible", condition))
            self._require_bound(where, head, *body)
            impossible.append(Obstacle(body, self._template(reason, where, head, *body)))
        avoid = [self._body(body, (*at, "avoid", i)) for i, body in enumerate(text.avoid)]
        says = self._template(text.says, (*at, "says"), head)
        offers = tuple(
            (f"?{one}", self._template(offer, (*at, "offers", one), Literal(name, (f"?{one}",))))
            for one, offer in text.offers.items()
        )
        return Action(
            head, sorts, says, tuple(causes), tuple(impossible), tuple(avoid), text.verbs, offers
        )

    def _require_sorts(self, sorts: tuple[str, ...], at: Location) -> None:
        for sort in sorts:
            if sort not in self.sorts:
                raise self._document.error(
                    at, f"unknown sort '{sort}'; {suggest(sort, self.sorts)}"
                )

    def _require_bound(self, at: Location, *scope: Literal) -> None:
        """A comparison cannot introduce a variable, as it has no sort to draw values from."""
        typed = variables(*(literal for literal in scope if literal.name != EQUAL))
        for variable in set(variables(*scope)).difference(typed):
            raise self._document.error(at, f"nothing says what '{variable[1:]}' is")

    def _template(self, text: str, at: Location, *scope: Literal) -> str:
        known = [variable[1:] for variable in variables(*scope)]
        try:
            gaps = [gap for _, gap, _, _ in Formatter().parse(text) if gap is not None]
        except ValueError as error:
            raise self._document.error(at, str(error)) from None
        for gap in gaps:
            if gap not in known:
                raise self._document.error(at, f"unknown variable '{gap}'; {suggest(gap, known)}")
        return text

    def _law(self, text: str, at: Location, heads: dict[str, tuple[str, ...]]) -> Law:
        effect, _, condition = text.partition(" if ")
        head, *extra = self._body(effect, at)
        if extra or head.name not in heads or (head.negated and head.name in self.defined):
            raise self._document.error(at, f"'{effect}' is not one fluent that a law can change")
        return Law(head, self._body(condition, at) if condition else ())

    def _body(self, text: str, at: Location) -> Body:
        return tuple(self._literal(part.strip(), at) for part in _conjuncts(text))

    def _literal(self, text: str, at: Location) -> Literal:
        if comparison := _COMPARISON.fullmatch(text):
            return Literal(EQUAL, _terms(comparison[1], comparison[3]), comparison[2] != EQUAL)
        if not (atom := _ATOM.fullmatch(text)):
            raise self._document.error(
                at, f"cannot read '{text}'; write it like 'not on(X, table)'"
            )
        name, args = atom[2], _terms(*re.findall(_TERM, atom[3] or ""))
        if name not in self.signatures:
            raise self._document.error(
                at, f"unknown name '{name}'; {suggest(name, self.signatures)}"
            )
        if len(args) != (arity := len(self.signatures[name])):
            raise self._document.error(at, f"'{name}' takes {arity} arguments, not {len(args)}")
        return Literal(name, args, bool(atom[1]))


def _terms(*words: str) -> tuple[str, ...]:
    return tuple(f"?{word}" if word[0].isupper() else word for word in words)


def _conjuncts(text: str) -> Iterator[str]:
    yield from re.split(r",(?![^()]*\))", text)


def tabletop() -> Domain:
    return Domain(config_dir() / "domains/tabletop.yaml")
