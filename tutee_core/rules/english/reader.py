"""Reads a rule in plain words, with no language model.

docs/reference/rule-wording.md lists the wordings.
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from tutee_core import effort
from tutee_core.errors import InputError
from tutee_core.language.chart import Tree
from tutee_core.language.phrases import MOST_WORK
from tutee_core.planning.domain import Domain
from tutee_core.rules.atoms import Atoms
from tutee_core.rules.english.deeds import Deeds
from tutee_core.rules.english.facts import OF_KIND
from tutee_core.rules.english.guessing import told
from tutee_core.rules.english.meaning import Meaning
from tutee_core.rules.english.spotting import sounds_like_rule
from tutee_core.rules.english.statements import Statements
from tutee_core.rules.english.states import States
from tutee_core.rules.english.things import Scope
from tutee_core.rules.english.words import Words, beyond_rules
from tutee_core.rules.hazards import Hazards
from tutee_core.rules.requests import is_formula
from tutee_core.rules.rule import Rule, parse_rule
from tutee_core.vocabulary import Vocabulary


class Reading(NamedTuple):
    rule: Rule
    liberties: str = ""
    """If it is a guess, what was done to the words, as it follows "I"."""


class RuleReader:
    def __init__(self, domain: Domain, vocabulary: Vocabulary, hazards: Hazards) -> None:
        self._domain, self._hazards = domain, hazards
        self._words, self._atoms = Words(domain, vocabulary, hazards), Atoms(domain)

    def is_rule(self, text: str) -> bool:
        """Whether it states a standing rule, even one that `read` has to refuse."""
        return sounds_like_rule(text)

    def read(self, text: str) -> Rule:
        """Its title says what was understood. Raises `InputError`, with a reason to speak."""
        try:
            return self._read(self._words.parse(text))
        except InputError as error:
            raise InputError(beyond_rules(text) or str(error)) from None

    def guess(self, text: str) -> Reading:
        """As `read`, but it may change a few words rather than refuse. The user must hear which.

        It takes a formula too, which is its own title.
        """
        if is_formula(text):
            self._atoms.require_known(rule := parse_rule("", text))
            return Reading(parse_rule(rule.text, rule.text))
        with effort.bounded(MOST_WORK, InputError("it is more than I can take in at once")):
            try:
                return Reading(self.read(text))
            except InputError:
                if not beyond_rules(text) and (found := self._words.guess(text)):
                    with suppress(InputError):
                        return Reading(self._read(found[0]), told(found[1]))
                raise

    def _read(self, line: Tree) -> Rule:
        scope = Scope(self._words)
        states = States(self._domain, self._hazards, scope)
        deeds = Deeds(self._domain, states, scope)
        statements = Statements(deeds, states, scope).read(line)
        norm = Meaning(deeds, scope).read(statements, {note.value for note in line.all("note")})
        for one in norm.formula.atoms():
            if one.name == OF_KIND:
                raise InputError(f"I cannot tell when something is {one.args[1]}")
        formula, variables = scope.finished(norm.formula)
        rule = Rule(scope.spoken(norm.title), formula, variables)
        self._atoms.require_known(rule)
        return parse_rule(rule.title, rule.text)  # So it is as it will be once it has been stored.
