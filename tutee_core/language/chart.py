"""Finds the cheapest way for a grammar to cover a lattice of words."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tutee_core import effort
from tutee_core.language.grammar import ANY_WORD, NO_WORD, Item


class Edge(NamedTuple):
    """One way to read the tokens from some place up to `end`."""

    word: str
    end: int
    cost: float = 0.0
    doubtful: bool = False
    """It is not what was heard, and what was heard is a word too."""
    heard: str = ""
    """The token, if this word is a repair of it."""


Lattice = Sequence[Sequence[Edge]]
"""The edges that leave each place, and none for the place after the last token."""


@dataclass(frozen=True)
class Tree:
    """What a tag in the grammar covered."""

    tag: str
    value: str
    parts: tuple[Tree | Edge, ...]

    @property
    def edges(self) -> Iterator[Edge]:
        for part in self.parts:
            yield from part.edges if isinstance(part, Tree) else (part,)

    @property
    def text(self) -> str:
        return _joined(edge.word for edge in self.edges)

    @property
    def as_heard(self) -> str:
        """Without repairs."""
        return _joined(edge.heard or edge.word for edge in self.edges)

    def all(self, *tags: str) -> list[Tree]:
        """The children with one of these tags, or all children."""
        trees = (part for part in self.parts if isinstance(part, Tree))
        return [tree for tree in trees if not tags or tree.tag in tags]

    def first(self, *tags: str) -> Tree | None:
        return next(iter(self.all(*tags)), None)

    def get(self, tag: str) -> str:
        """The value of the first child with that tag."""
        return found.value if (found := self.first(tag)) else ""


Parts = tuple[Tree | Edge, ...]
Ways = dict[int, tuple[float, Parts]]
"""The cheapest match that ends at each place."""


class Chart:
    def __init__(self, lattice: Lattice, judge: Callable[[str, str], float | None]) -> None:
        """`judge` tells what a word costs as a member of an open class, if it can be one."""
        self._lattice, self._judge = lattice, judge
        self._ahead = [{NO_WORD, ANY_WORD, *(edge.word for edge in edges)} for edges in lattice]
        self._known: dict[tuple[Item, int], Ways] = {}

    def match(self, item: Item, at: int) -> Ways:
        if item.firsts.isdisjoint(self._ahead[at]):
            return {}
        if item.kind == "rule":
            if (item, at) not in self._known:
                self._known[item, at] = self.match(item.parts[0], at)
            return self._known[item, at]
        ways: Ways = getattr(self, f"_{item.kind}")(item, at)
        return ways

    def _word(self, item: Item, at: int) -> Ways:
        ways: Ways = {}
        for edge in self._lattice[at]:
            if edge.word == item.text:
                _keep(ways, edge.end, edge.cost, (edge,))
        return ways

    def _class(self, item: Item, at: int) -> Ways:
        ways: Ways = {}
        for edge in self._lattice[at]:
            if (cost := self._judge(item.text, edge.word)) is not None:
                _keep(ways, edge.end, edge.cost + cost, (edge,))
        return ways

    @staticmethod
    def _cost(item: Item, at: int) -> Ways:
        return {at: (float(item.text), ())}

    def _tag(self, item: Item, at: int) -> Ways:
        tag, _, value = item.text.partition("=")
        inner = self.match(item.parts[0], at).items()
        return {end: (cost, (Tree(tag, value, parts),)) for end, (cost, parts) in inner}

    def _choice(self, item: Item, at: int) -> Ways:
        ways: Ways = {}
        for number in sorted({n for word in self._ahead[at] for n in item.by_first.get(word, ())}):
            for end, (cost, parts) in self.match(item.parts[number], at).items():
                _keep(ways, end, cost, parts)
        return ways

    def _row(self, item: Item, at: int) -> Ways:
        ways: Ways = {at: (0.0, ())}
        for part in item.parts:
            longer: Ways = {}
            for start, so_far in ways.items():
                self._extend(longer, so_far, part, start)
            if not (ways := longer):
                break
        return ways

    def _repeat(self, item: Item, at: int) -> Ways:
        ways: Ways = {at: (0.0, ())}
        while at < len(self._lattice):
            self._extend(ways, ways[at], item.parts[0], at)
            at = min((end for end in ways if end > at), default=len(self._lattice))
        return ways

    def _extend(self, ways: Ways, so_far: tuple[float, Parts], item: Item, at: int) -> None:
        found, (paid, before) = self.match(item, at), so_far
        effort.spend(5 + len(found))
        for end, (cost, parts) in found.items():
            if end not in ways or paid + cost < ways[end][0]:  # Few are, and joining is slow.
                _keep(ways, end, paid + cost, before + parts)


def _joined(words: Iterable[str]) -> str:
    return " ".join(word for word in words if word != ",").replace(" 's", "'s")


def _keep(ways: Ways, end: int, cost: float, parts: Parts) -> None:
    """Of two that cost the same, the one written first in the grammar stays."""
    if end not in ways or cost < ways[end][0] - 1e-9:
        ways[end] = cost, parts
