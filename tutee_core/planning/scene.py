"""The facts of one moment, indexed so that a few objects' share of them is found quickly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from copy import copy

from tutee_core.planning.analysis import Ties, subsorts
from tutee_core.planning.encoding import Atom, Encoding

NOBODY = ""
"""Stands for the robot: what a fact without arguments is about."""
Pull = tuple[frozenset[str], Atom]
"""Once all of the first objects matter, the second do."""


class Scene:
    def __init__(self, encoding: Encoding, facts: Iterable[Atom]) -> None:
        domain = encoding.domain
        self.constants = frozenset((NOBODY, *encoding.constants))
        self._kinds = {sort: list(subsorts(domain, sort)) for sort in domain.sorts}
        self.facts = {
            fact
            for fact in facts
            if fact[0] not in domain.defined
            and fact[0] in domain.signatures
            and len(fact) == len(domain.signatures[fact[0]]) + 1
        }
        self.facts.update(
            (s, one) for s, members in domain.sorts.items() for one in members
            if one not in domain.sorts
        )  # fmt: skip
        self.about: dict[str, list[Atom]] = defaultdict(list)
        self.named: dict[str, list[Atom]] = defaultdict(list)
        for fact in self.facts:
            self.named[fact[0]].append(fact)
            for one in fact[1:] or (NOBODY,):
                self.about[one].append(fact)

    def changed(self, ended: Set[Atom], begun: Set[Atom]) -> Scene:
        """Another scene, which shares with this one all that is the same."""
        other = copy(self)
        other.facts = self.facts - ended | begun
        other.about, other.named = self.about.copy(), self.named.copy()
        for fact in ended | begun:
            places = [(other.about, one) for one in fact[1:] or (NOBODY,)]
            for index, key in (*places, (other.named, fact[0])):
                index[key] = [one for one in index[key] if one != fact] + [fact] * (fact in begun)
        return other

    def holds(self, atom: Atom) -> bool:
        """Whether it is a fact, or follows from one about a narrower sort."""
        return any((name, *atom[1:]) in self.facts for name in self._kinds.get(atom[0], atom[:1]))

    def members(self, sort: str) -> set[str]:
        return {fact[1] for kind in self._kinds[sort] for fact in self.named[kind]}

    def pulls(self, fact: Atom, ties: Ties) -> Iterator[Pull]:
        for tie in ties.by_name.get(fact[0], ()):
            if all(self.holds((sort, fact[i + 1])) for i, sort in tie.sorts):
                yield frozenset(fact[i + 1] for i in tie.given), fact[1:]

    def closure(self, objects: Iterable[str], ties: Ties, robot: bool = True) -> set[str]:
        """The objects, and all that conditions on them, or on the `robot`, refer to."""
        found = {*objects, *self.constants}
        for name, listed in ties.by_name.items():
            if robot and any(not tie.given for tie in listed):
                found.update(one for fact in self.named[name] for one in fact[1:])
        waiting = list(found)
        for one in waiting:
            for fact in self.about.get(one, ()):
                for given, pulled in self.pulls(fact, ties):
                    if given <= found and not found.issuperset(pulled):
                        waiting += set(pulled) - found
                        found.update(pulled)
        return found

    def among(self, objects: Set[str]) -> set[Atom]:
        """The facts that are about these objects only."""
        return {
            fact
            for one in objects
            for fact in self.about.get(one, ())
            if all(other in objects for other in fact[1:])
        }
