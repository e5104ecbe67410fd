"""Linear temporal logic, as Spot writes it. An atom may have arguments: `touch(red block)`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tutee_core.errors import InputError

MOST_TOKENS, DEEPEST = 1500, 80
_TOO_LONG = f"a formula may have {MOST_TOKENS:,} symbols"
ATOM, NEXT, STRONG_NEXT = "atom", "X", "X[!]"
_UNARY = ("!", NEXT, STRONG_NEXT, "F", "G")
_LEVELS = (("->", "<->"), ("xor",), ("|",), ("&",), ("U", "W", "R", "M"))
"""The binary operators, the loosest first."""
_SPELLINGS = {"&&": "&", "||": "|", "~": "!", "=>": "->", "<=>": "<->", "[]": "G", "<>": "F"}
_SPELLINGS |= {"¬": "!", "∧": "&", "\N{LOGICAL OR}": "|", "→": "->", "□": "G", "◇": "F", "^": "xor"}
_TOKEN = re.compile(
    r'\s*(?:(?P<name>[a-z_][a-z0-9_]*)(?:\((?P<args>[^()]*)\))?|"(?P<quoted>[^"\\]+)"'
    r"|(?P<sign>X\[!\]|<->|<=>|->|=>|&&|\|\||\[\]|<>|[^\s]))"
)


class Formula(NamedTuple):
    op: str
    parts: tuple[Formula, ...] = ()
    name: str = ""
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return written(self, _plain)

    def atoms(self) -> Iterator[Formula]:
        if self.op == ATOM:
            yield self
        for part in self.parts:
            yield from part.atoms()

    def substituted(self, change: Callable[[Formula], Formula]) -> Formula:
        """With a change made to each atom."""
        if self.op == ATOM:
            return change(self)
        return self._replace(parts=tuple(part.substituted(change) for part in self.parts))


TRUE, FALSE = Formula("true"), Formula("false")


def atom(name: str, *args: str) -> Formula:
    return Formula(ATOM, (), name, args)


def of(op: str, *parts: Formula) -> Formula:
    """`&` and `|` take any number of parts."""
    if op in ("&", "|") and len(parts) < 2:
        return parts[0] if parts else TRUE if op == "&" else FALSE
    return Formula(op, parts)


def written(formula: Formula, name: Callable[[Formula], str]) -> str:
    """`name` writes each atom."""
    if formula.op == ATOM:
        return name(formula)
    parts = [
        f"({written(part, name)})" if len(part.parts) > 1 else written(part, name)
        for part in formula.parts
    ]
    if formula.op in _UNARY:
        return f"{formula.op}{' ' * (formula.op != '!')}{parts[0]}"
    return f" {formula.op} ".join(parts) or formula.op


def _plain(one: Formula) -> str:
    if not re.fullmatch(r"[a-z_][a-z0-9_]*", one.name):
        return f'"{one.name}"'
    return f"{one.name}({', '.join(one.args)})" if one.args else one.name


def parse(text: str, limited: bool = True) -> Formula:
    """Raises `InputError`. What a monitor makes of a formula may be larger than the limits."""
    items = [_item(found) for found in _TOKEN.finditer(text)]
    if limited and len(items) > MOST_TOKENS:
        raise InputError(_TOO_LONG)
    items.reverse()

    def take(*signs: str) -> str:
        return str(items.pop()) if items and items[-1] in signs else ""

    def unexpected() -> InputError:
        if not items:
            return InputError("the formula ends too soon")
        is_letter = isinstance(items[-1], str) and items[-1].isalpha()
        hint = "; write names in lower case, with no accents" * is_letter
        return InputError(f"the formula has '{items[-1]}' out of place{hint}")

    def operand(depth: int) -> Formula:
        if limited and depth > DEEPEST:
            raise InputError(f"a formula may be nested {DEEPEST} deep")
        if op := take(*_UNARY):
            return of(op, operand(depth + 1))
        if take("("):
            inner = binary(0, depth + 1)
            if not take(")"):
                raise unexpected()
            return inner
        if items and isinstance(found := items[-1], Formula):
            items.pop()
            return found
        raise unexpected()

    def binary(level: int, depth: int) -> Formula:
        if level == len(_LEVELS):
            return operand(depth)
        parts = [binary(level + 1, depth)]
        while op := take(*_LEVELS[level]):
            if op not in ("&", "|"):
                return of(op, parts[0], binary(level, depth + 1))
            parts.append(binary(level + 1, depth))
        return of(_LEVELS[level][0], *parts) if len(parts) > 1 else parts[0]

    formula = binary(0, 0)
    if items:
        raise unexpected()
    if limited and _size(formula) > MOST_TOKENS:
        raise InputError(f"{_TOO_LONG}, and each side of a <-> or an xor counts twice")
    return formula


def _size(formula: Formula) -> int:
    return 1 + sum(map(_size, formula.parts)) * (2 if formula.op in ("<->", "xor") else 1)


def _item(found: re.Match[str]) -> Formula | str:
    word = found["sign"] or found["name"]
    if found["quoted"]:
        return atom(found["quoted"])
    if found["args"] is None and word in ("true", "1", "false", "0"):
        return TRUE if word in ("true", "1") else FALSE
    if found["sign"] or (word == "xor" and found["args"] is None):
        return _SPELLINGS.get(word, word)
    args = [" ".join(one.casefold().split()) for one in (found["args"] or "").split(",")]
    if len(args) > 1 and not all(args):
        raise InputError(f"'{found[0].strip()}' has an empty argument")
    return atom(word, *filter(None, args))
