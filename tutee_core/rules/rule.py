"""A rule: what it is called, and a formula about classes of things. docs/rules.md has the atoms."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from tutee_core.errors import InputError
from tutee_core.rules import ltl
from tutee_core.rules.ltl import Formula

ANY = "_"
MOST_VARIABLES, MOST_ATOMS = 3, 60
_FOR_ALL = re.compile(r"\s*forall\s+([^.]*)\.(.*)", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    title: str
    """The rule in words, as it follows "your rule": never touch the knife."""
    formula: Formula
    variables: tuple[tuple[str, str], ...] = ()
    """Each with its class. The formula has to hold for every choice of things."""
    is_default: bool = False

    def __hash__(self) -> int:  # Hashing the formula at each step of a plan would be slow.
        return hash(self.title)

    @property
    def classes(self) -> set[str]:
        names = dict(self.variables)
        args = {arg for one in self.formula.atoms() for arg in one.args if arg not in names}
        return args.union(names.values()) - {ANY}

    @property
    def text(self) -> str:
        listed = ", ".join(f"{name}: {kind}" for name, kind in self.variables)
        return f"forall {listed}. " * bool(listed) + str(self.formula)


@lru_cache(1000)
def parse_rule(title: str, text: str) -> Rule:
    """As in `forall x: knife. G (pick(x) -> F put(x, drawer))`. Raises `InputError`."""
    variables = []
    if found := _FOR_ALL.fullmatch(text):
        for part in found[1].split(","):
            name, _, kind = (" ".join(one.casefold().split()) for one in part.partition(":"))
            if not re.fullmatch(r"[a-z]\d?", name):
                raise InputError(f"'{name}' is no variable; write it as in 'forall x: knife.'")
            variables.append((name, kind or ANY))
    if len(dict(variables)) != len(variables) or len(variables) > MOST_VARIABLES:
        raise InputError(f"a rule may have {MOST_VARIABLES} variables, each with a name of its own")
    formula = ltl.parse(found[2] if found else text)
    if len(set(formula.atoms())) > MOST_ATOMS:
        raise InputError(f"a rule may have {MOST_ATOMS} different atoms")
    return Rule(title, formula, tuple(variables))
