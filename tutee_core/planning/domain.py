"""The action description: what is true of a kind of world, and what actions do there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Annotated

from pydantic import AfterValidator

from tutee_core.errors import suggest
from tutee_core.files import Document, Location, Name, Section, Versioned, Words
from tutee_core.messages import LOOK, Literal
from tutee_core.paths import shipped_or_file
from tutee_core.planning.terms import EQUAL, Naming, did, fill, match, variables

ROLES = THEME, PLACE, RECIPIENT, TOOL = "?X", "?P", "?U", "?T"
"""The variables of a command, which stand for the parts of its sentence."""
WORD = "word"
"""The sort of a parameter that is no thing, but any text for the world to read."""
MOST_ARGUMENTS, MOST_VARIABLES, LONGEST_BODY = 6, 8, 1000
"""Grounding cannot be interrupted, and its time is exponential in the first two."""


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", text):
        raise ValueError(f"'{text}' should be a capital, and perhaps more letters from A to Z")
    return text


Variable = Annotated[str, AfterValidator(_variable)]
Signatures = dict[Name, tuple[Name, ...]]
Body = tuple[Literal, ...]

_TERM = r"[A-Za-z][A-Za-z0-9_]*"
_ATOM = re.compile(rf"(not\s+)?([a-z][a-z0-9_]*)(?:\(\s*({_TERM}(?:\s*,\s*{_TERM})*)\s*\))?")
_COMPARISON = re.compile(rf"({_TERM})\s*(!?=)\s*({_TERM})")


class ActionText(Section):
    parameters: dict[Variable, Name] = {}
    says: str
    verbs: tuple[Words, ...] = ()
    offers: dict[Variable, str] = {}
    causes: tuple[str, ...] = ()
    impossible: dict[str, str] = {}
    avoid: tuple[str, ...] = ()
    irreversible: bool = False
    only_for: tuple[Name, ...] = ()


class _DomainText(Versioned):
    sorts: Signatures
    statics: Signatures = {}
    fluents: Signatures
    defined: Signatures = {}
    links: tuple[Name, ...] = ()
    location: tuple[Name, ...] = ()
    details: tuple[Name, ...] = ()
    constraints: tuple[str, ...] = ()
    defaults: tuple[str, ...] = ()
    actions: dict[Name, ActionText]
    events: dict[Name, ActionText] = {}
    tells: dict[str, str] = {}
    tidies: dict[Name, Name] = {}
    helps: dict[str, str] = {}
    needs: dict[str, str] = {}
    commands: dict[Words, dict[str, str]] = {}
    qualities: dict[Words, str] = {}
    teachable: bool = False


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
    irreversible: bool
    only_for: tuple[str, ...] = ()
    """If there are any, a plan has the action only when its goal asks for one of these fluents."""


@dataclass(frozen=True)
class Command:
    """What a verb asks for, when the sentence's parts are of the sorts in `when`."""

    goal: Body
    when: Body
    says: str


class Domain:
    def __init__(self, path: Path) -> None:
        self._document = Document(path, "domain")
        text = self._document.parse(_DomainText)
        self.name, self.teachable = path.stem, text.teachable
        self.sorts, self.links, self.location = text.sorts, text.links, text.location
        self.fluents, self.defined = text.fluents, text.defined
        self.statics = {**{sort: (sort,) for sort in text.sorts}, **text.statics}
        self.signatures = {**self.statics, **self.fluents, **self.defined}
        self._require_declared_once(text)
        self.constraints = tuple(
            self._law(law, ("constraints", i), {**self.fluents, **self.defined})
            for i, law in enumerate(text.constraints)
        )
        for group in ("links", "location", "details"):
            for index, name in enumerate(getattr(text, group)):
                if name not in self.signatures:
                    hint = suggest(name, self.signatures)
                    raise self._document.error((group, index), f"unknown name '{name}'; {hint}")
        self.details = text.details
        self.defaults = tuple(
            self._law(law, ("defaults", i), self.fluents) for i, law in enumerate(text.defaults)
        )
        self.actions = {name: self._action(name, action) for name, action in text.actions.items()}
        self.events = {
            name: self._action(name, event, "events") for name, event in text.events.items()
        }
        for name in (name for pair in text.tidies.items() for name in pair):
            if name not in self.actions:
                hint = suggest(name, self.actions)
                raise self._document.error(("tidies",), f"unknown action '{name}'; {hint}")
        self.tidies = text.tidies
        asked = " ".join(goal for goals in text.commands.values() for goal in goals)
        for name in self.actions:
            if re.search(rf"\b{did(name)}\b", asked):
                self._mark(name)
        self._tells, self._helps = (
            [self._wording(group, *entry) for entry in getattr(text, group).items()]
            for group in ("tells", "helps")
        )
        self.needs = tuple(
            Law(self._relation(goal, ("needs", goal)), self._body(means, ("needs", goal)))
            for goal, means in text.needs.items()
        )
        self.commands = {
            verb: tuple(self._command(verb, *one) for one in goals.items())
            for verb, goals in text.commands.items()
        }
        self.qualities = {
            word.strip(): self._relation(literal, ("qualities", listed))
            for listed, literal in text.qualities.items()
            for word in listed.split(",")
        }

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
        self.fluents = {**self.fluents, **fluents}
        self.signatures |= self.fluents
        for name, text in actions.items():
            self.actions[name] = self._action(name, text)
            self._mark(name)

    def tell(self, literal: Literal, name: Naming) -> str:
        """A literal in words, if the description has any for it."""
        return _worded(self._tells, literal, name)

    def remedy(self, literal: Literal, name: Naming) -> str:
        """What a person could do about a literal that holds the robot up, if anything."""
        return _worded(self._helps, literal, name)

    def describe(self, step: Literal, name: Naming) -> str:
        """An action or an event in words."""
        action = self.actions.get(step.name) or self.events[step.name]
        return fill(action.says, dict(zip(action.head.args, step.args, strict=True)), name)

    def _require_declared_once(self, text: _DomainText) -> None:
        for groups in (("sorts", "statics", "fluents", "defined"), ("actions", "events")):
            under: dict[str, str] = {}
            for group in groups:
                for name in getattr(text, group):
                    if under.setdefault(name, group) != group:
                        raise self._document.error((group, name), f"is among the {under[name]} too")
        for group in ("statics", "fluents", "defined"):
            for name, sorts in getattr(text, group).items():
                self._require_sorts(sorts, (group, name))

    def _mark(self, name: str) -> None:
        action = self.actions[name]
        if did(name) in self.signatures and self.fluents.get(did(name)) != action.sorts:
            problem = f"'{did(name)}' has to be a fluent with this action's parameters"
            raise self._document.error(("actions", name), problem)
        self.fluents = {**self.fluents, did(name): action.sorts}
        self.signatures |= self.fluents
        mark = Law(Literal(did(name), action.head.args), ())
        self.actions[name] = replace(action, causes=(*action.causes, mark))

    def _wording(self, group: str, text: str, words: str) -> tuple[Literal, str]:
        pattern = self._literal(text, at := (group, text))
        return pattern, self._template(words, at, pattern)

    def _command(self, verb: str, text: str, says: str) -> Command:
        at, (wanted, _, sorts) = ("commands", verb, text), text.partition(" if ")
        goal, when = self._body(wanted, at), self._body(sorts, at) if sorts else ()
        if strange := set(variables(*goal, *when)).difference(ROLES):
            hint = suggest(min(strange)[1:], (role[1:] for role in ROLES))
            raise self._document.error(at, f"'{min(strange)[1:]}' is no part of a sentence; {hint}")
        return Command(goal, when, self._template(says, at, *goal, *when))

    def _action(self, name: str, text: ActionText, group: str = "actions") -> Action:
        at, sorts = (group, name), tuple(text.parameters.values())
        self._require_sorts(sorts, (*at, "parameters"))
        head = Literal(name, tuple(f"?{variable}" for variable in text.parameters))
        causes = [
            self._law(law, (*at, "causes", i), self.fluents, head)
            for i, law in enumerate(text.causes)
        ]
        impossible = []
        for condition, reason in text.impossible.items():
            body = self._body(condition, where := (*at, "impossible", condition))
            self._require_bound(where, head, *body)
            impossible.append(Obstacle(body, self._template(reason, where, head, *body)))
        avoid = [self._body(body, (*at, "avoid", i)) for i, body in enumerate(text.avoid)]
        for index, body in enumerate(avoid):
            self._require_bound((*at, "avoid", index), head, *body)
        for one in set(text.offers).difference(text.parameters):
            problem = f"unknown parameter '{one}'; {suggest(one, text.parameters)}"
            raise self._document.error((*at, "offers"), problem)
        says = self._template(text.says, (*at, "says"), head)
        offers = tuple(
            (f"?{one}", self._template(offer, (*at, "offers", one), Literal(name, (f"?{one}",))))
            for one, offer in text.offers.items()
        )
        effects = {did(name), *(law.head.name for law in causes if not law.head.negated)}
        for purpose in set(text.only_for) - effects:
            problem = f"it does not cause '{purpose}'; {suggest(purpose, effects)}"
            raise self._document.error((*at, "only_for"), problem)
        laws = tuple(causes), tuple(impossible), tuple(avoid)
        return Action(
            head, sorts, says, *laws, text.verbs, offers, text.irreversible, text.only_for
        )

    def _require_sorts(self, sorts: tuple[str, ...], at: Location) -> None:
        if len(sorts) > MOST_ARGUMENTS:
            raise self._document.error(at, f"there may be {MOST_ARGUMENTS} arguments")
        for sort in sorts:
            if sort not in self.sorts:
                raise self._document.error(
                    at, f"unknown sort '{sort}'; {suggest(sort, self.sorts)}"
                )

    def _require_bound(self, at: Location, *scope: Literal) -> None:
        """A comparison cannot introduce a variable, as it has no sort to draw values from."""
        typed = variables(*(literal for literal in scope if literal.name != EQUAL))
        if len(typed) > MOST_VARIABLES:
            raise self._document.error(at, f"a law may have {MOST_VARIABLES} variables")
        for variable in set(variables(*scope)).difference(typed):
            raise self._document.error(at, f"nothing says what '{variable[1:]}' is")

    def _template(self, text: str, at: Location, *scope: Literal) -> str:
        known = [variable[1:] for variable in variables(*scope)]
        try:
            gaps = [
                gap + f"!{conversion}" * bool(conversion) + f":{form}" * bool(form)
                for _, gap, form, conversion in Formatter().parse(text)
                if gap is not None
            ]
        except ValueError as error:
            raise self._document.error(at, str(error)) from None
        for gap in gaps:
            if gap not in known:
                raise self._document.error(at, f"unknown variable '{gap}'; {suggest(gap, known)}")
        return text

    def _law(
        self, text: str, at: Location, heads: dict[str, tuple[str, ...]], *scope: Literal
    ) -> Law:
        effect, _, condition = text.partition(" if ")
        head, *extra = self._body(effect, at)
        if extra or head.name not in heads or (head.negated and head.name in self.defined):
            raise self._document.error(at, f"'{effect}' is not one fluent that a law can change")
        body = self._body(condition, at) if condition else ()
        self._require_bound(at, head, *body, *scope)
        return Law(head, body)

    def _body(self, text: str, at: Location) -> Body:
        if len(text) > LONGEST_BODY:
            raise self._document.error(at, f"a condition may have {LONGEST_BODY:,} characters")
        return tuple(self._literal(part.strip(), at) for part in _conjuncts(text))

    def _relation(self, text: str, at: Location) -> Literal:
        if (literal := self._literal(text, at)).name == EQUAL:
            raise self._document.error(at, f"'{text}' should be no comparison")
        return literal

    def _literal(self, text: str, at: Location) -> Literal:
        if comparison := _COMPARISON.fullmatch(text):
            return Literal(EQUAL, _terms(comparison[1], comparison[3]), comparison[2] != EQUAL)
        if not (atom := _ATOM.fullmatch(text)):
            advice = "write it like 'not on(X, table)': names in lower case, with no accents"
            raise self._document.error(at, f"cannot read '{text}'; {advice}")
        name, args = atom[2], _terms(*re.findall(_TERM, atom[3] or ""))
        if name not in self.signatures:
            raise self._document.error(
                at, f"unknown name '{name}'; {suggest(name, self.signatures)}"
            )
        if len(args) != (arity := len(self.signatures[name])):
            raise self._document.error(at, f"'{name}' takes {arity} arguments, not {len(args)}")
        return Literal(name, args, bool(atom[1]))


def _worded(wordings: list[tuple[Literal, str]], literal: Literal, name: Naming) -> str:
    for pattern, words in wordings:
        values = match(pattern, literal)
        if values is not None and pattern.negated == literal.negated:
            return fill(words, values, name)
    return ""


def _terms(*words: str) -> tuple[str, ...]:
    return tuple(f"?{word}" if word[0].isupper() else word for word in words)


def _conjuncts(text: str) -> Iterator[str]:
    yield from re.split(r",(?![^()]*\))", text)


def load_domain(name: str) -> Domain:
    """A shipped description by its name, or the one in a file."""
    path = shipped_or_file("domains", name)
    return Domain(path) if path == Path(name) else _shipped(path)


_shipped = cache(Domain)


def tabletop() -> Domain:
    """A copy of its own, as a profile extends it."""
    return Domain(shipped_or_file("domains", "tabletop"))
