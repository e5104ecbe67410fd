"""Reads a weighted grammar. `config/language/english.txt` describes the notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

_TOKEN = re.compile(r"[a-z_]+(?:=[a-z_]*)?:|~-?[\d.]+|<\w+>|[\w']+|\S")
ANY_WORD, NO_WORD = "<>", ""
"""Stand among an item's first words for an open class, and for its being optional."""


@dataclass(eq=False)
class Item:
    """One part of a rule. `kind` is word, class, cost, rule, tag, row, choice or repeat."""

    kind: str
    text: str = ""
    parts: list[Item] = field(default_factory=list)

    @cached_property
    def firsts(self) -> frozenset[str]:
        """The words that it can start with. No rule may start with itself."""
        if not self.parts:
            return frozenset({{"word": self.text, "class": ANY_WORD}.get(self.kind, NO_WORD)})
        found: set[str] = set()
        for part in self.parts:
            if self.kind == "row":
                found.discard(NO_WORD)
            found |= part.firsts
            if self.kind == "row" and NO_WORD not in part.firsts:
                break
        return frozenset(found | {NO_WORD} if self.kind == "repeat" else found)

    @cached_property
    def by_first(self) -> dict[str, list[int]]:
        """Which of a choice's parts can start with each word."""
        index: dict[str, list[int]] = {}
        for number, part in enumerate(self.parts):
            for word in part.firsts:
                index.setdefault(word, []).append(number)
        return index


def wordings(tag: str, meanings: Mapping[str, Iterable[list[str]]]) -> Item:
    """A choice among users' words, which are never read as notation."""
    rows = [
        Item("tag", f"{tag}={value}", [Item("row", parts=[Item("word", word) for word in said])])
        for value, ways in meanings.items()
        for said in ways
        if said
    ]
    return Item("choice", parts=rows)


class Grammar:
    def __init__(self, text: str, given: Mapping[str, Item]) -> None:
        """`given` are the rules that the text uses and leaves to its reader."""
        self.rules = {name: Item("rule", name, [item]) for name, item in given.items()}
        for rule in re.split(r"\n(?=\S)", re.sub(r"#.*", "", text).strip()):
            if rule.strip():
                name, _, body = rule.partition("=")
                self._tokens = _TOKEN.findall(body)[::-1]
                self._rule(name.strip()).parts.append(self._choice())
                if self._tokens:
                    raise ValueError(f"the rule {name.strip()} has a stray '{self._tokens[-1]}'")
        for name, rule_item in self.rules.items():
            if len(rule_item.parts) != 1:
                raise ValueError(f"the rule {name} must be defined once")

    def words(self, *rules: str) -> set[str]:
        """All that are spelt out in some rules, or in the rules that they use."""
        seen, waiting = set[Item](), [self.rules[name] for name in rules]
        while waiting:
            if (item := waiting.pop()) not in seen:
                seen.add(item)
                waiting += item.parts
        return {item.text for item in seen if item.kind == "word"}

    def _rule(self, name: str) -> Item:
        return self.rules.setdefault(name, Item("rule", name))

    def _choice(self) -> Item:
        rows = [self._row()]
        while self._take("|"):
            rows.append(self._row())
        return Item("choice", parts=rows) if len(rows) > 1 else rows[0]

    def _row(self) -> Item:
        parts = []
        while self._tokens and self._tokens[-1] not in ("|", ")", "]"):
            parts.append(self._item())
        return parts[0] if len(parts) == 1 else Item("row", parts=parts)

    def _item(self) -> Item:
        token = self._tokens.pop()
        if token.endswith(":"):
            return Item("tag", token[:-1], [self._item()])
        item = self._simple(token)
        if self._take("*"):
            return Item("repeat", parts=[item])
        return Item("row", parts=[item, Item("repeat", parts=[item])]) if self._take("+") else item

    def _simple(self, token: str) -> Item:
        if token in ("(", "["):
            inner = self._choice()
            if not self._take(")" if token == "(" else "]"):
                raise ValueError(f"a '{token}' in the grammar is not closed")
            return inner if token == "(" else Item("choice", parts=[inner, Item("row")])
        if token[0] in "<~":
            return Item("class" if token[0] == "<" else "cost", token.strip("<>~"))
        return self._rule(token) if token[0].isupper() else Item("word", token)

    def _take(self, token: str) -> bool:
        return self._tokens[-1:] == [token] and bool(self._tokens.pop())
