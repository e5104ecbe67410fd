"""Finds rules that cannot be kept together, from their formulas alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from tutee_core.errors import InputError
from tutee_core.rules import ltl, monitor
from tutee_core.rules.atoms import Atoms, Pattern
from tutee_core.rules.classes import Lexicon, Word
from tutee_core.rules.ltl import Formula, of
from tutee_core.rules.rule import ANY, Rule

MOST_TOGETHER = 4


class Conflict(NamedTuple):
    others: tuple[Rule, ...]
    lost: Formula | None
    """What each allows, but not all of them together. None if nothing at all is allowed."""


class Conflicts:
    def __init__(self, atoms: Atoms, lexicon: Lexicon) -> None:
        self._atoms, self._lexicon = atoms, lexicon

    def require_keepable(self, rule: Rule) -> None:
        """Raises `InputError` for a rule that is too large, or that nothing could keep or break."""
        states = monitor.states(rule.formula)
        with monitor.bounded():
            if not self._allows([rule], ltl.TRUE):
                raise InputError("nothing that I could do would keep it")
        if all(map(monitor.is_at_ease, states)):
            raise InputError("nothing that I could do would break it")

    def find(self, rule: Rule, others: Sequence[Rule]) -> Conflict | None:
        """With one other rule if possible, and otherwise with the owner's that bear on it."""
        related = [part for one in others if (part := self._bearing(one, rule))]
        own = tuple(one for one in related if not one.is_default)
        groups = [(one,) for one in related] + [own] * (1 < len(own) <= MOST_TOGETHER)
        found = []
        with suppress(InputError), monitor.bounded():
            for group in groups:
                with suppress(InputError):  # Too many to follow at once.
                    found += [Conflict(group, lost) for lost in self._losses(rule, group)]
        return min(found, key=lambda one: one.lost is not None, default=None)

    def _losses(self, rule: Rule, group: Sequence[Rule]) -> Iterator[Formula | None]:
        if not self._allows([rule, *group], ltl.TRUE):
            yield None
            return
        for atom in dict.fromkeys(a for one in (rule, *group) for a in _general(one).atoms()):
            alone = self._allows([rule], atom) and self._allows(group, atom)
            if alone and not self._allows([rule, *group], atom):
                yield atom
                return

    def _allows(self, rules: Sequence[Rule], event: Formula) -> bool:
        """Whether some trace keeps the rules, and has the event in it."""
        formulas = [*map(_general, rules), of("F", event)]
        atoms = dict.fromkeys(atom for one in formulas for atom in one.atoms())
        facts = [of("G", of("->", a, b)) for a, b in permutations(atoms, 2) if self._implies(a, b)]
        first = monitor.transitions(monitor.start(of("&", *facts, *formulas)))
        return not all(monitor.is_doomed(after) for _, after in first)

    def _bearing(self, other: Rule, rule: Rule) -> Rule | None:
        """The other rule, with only those of its clauses that share an atom with this one."""
        formula, mine = _general(other), set(_general(rule).atoms())
        clauses = [
            clause
            for clause in (formula.parts if formula.op == "&" else [formula])
            if any(self._implies(a, b) or self._implies(b, a) for a in mine for b in clause.atoms())
        ]
        return replace(other, formula=of("&", *clauses), variables=()) if clauses else None

    def _implies(self, atom: Formula, other: Formula) -> bool:
        """To put something somewhere counts as moving it, though that is an earlier action."""
        if atom.name in ("put", "place", "give") and other.name in ("move", "pick", "touch"):
            atom = ltl.atom("pick", *atom.args[:1])
        elif atom.name == "move":
            atom = ltl.atom("pick", *atom.args)
        narrow, wide = self._atoms.patterns(atom), self._atoms.patterns(other)
        return bool(narrow) and all(any(self._covers(w, n) for w in wide) for n in narrow)

    def _covers(self, wide: Pattern, narrow: Pattern) -> bool:
        return wide[:2] == narrow[:2] and all(map(self._includes, wide.args, narrow.args))

    def _includes(self, wide: str, narrow: str) -> bool:
        if wide in (ANY, narrow):
            return True
        (wanted, unwanted), (given, _) = self._lexicon.read(wide), self._lexicon.read(narrow)
        return not unwanted and all(
            any(all(self._follows(word, words) for word in way) for way in wanted)
            for words in given
        )

    def _follows(self, word: Word, words: Sequence[Word]) -> bool:
        lexicon, nouns = self._lexicon, [one.text for one in words if one.is_noun]
        return word in words or any(
            lexicon.names(word.text, noun)
            if word.is_noun
            else lexicon.hazards.has(noun, word.text) == (not word.negated)
            for noun in nouns
        )


def _general(rule: Rule) -> Formula:
    """With each variable's class in its place."""
    kinds = dict(rule.variables)
    return rule.formula.substituted(
        lambda atom: atom._replace(args=tuple(kinds.get(arg, arg) for arg in atom.args))
    )
