"""Literals with variables: matching them, binding them, and putting their values into words."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from tutee_core.knowledge.names import be
from tutee_core.messages import YOU, Literal

EQUAL = "="
Naming = Callable[[str], str]


def did(action: str) -> str:
    """The fluent that an action makes true, so that doing it can be a goal."""
    return f"did_{action}"


def is_variable(term: str) -> bool:
    return term.startswith("?")


def variables(*literals: Literal) -> list[str]:
    return sorted({term for literal in literals for term in literal.args if is_variable(term)})


def match(pattern: Literal, literal: Literal) -> dict[str, str] | None:
    """The values that make the pattern's atom the literal's, if any do."""
    if pattern.name != literal.name or len(pattern.args) != len(literal.args):
        return None
    values: dict[str, str] = {}
    for term, value in zip(pattern.args, literal.args, strict=True):
        if (values.setdefault(term, value) if is_variable(term) else term) != value:
            return None
    return values


def bind(literal: Literal, values: Mapping[str, str]) -> Literal:
    return Literal(literal.name, tuple(values.get(a, a) for a in literal.args), literal.negated)


def fill(text: str, values: dict[str, str], name: Naming) -> str:
    """Put names in a template's gaps. `values` maps variables to what they stand for."""
    names = {variable[1:]: name(value) for variable, value in values.items()}
    for gap in (gap for gap, one in names.items() if one == YOU or be(one) == "are"):
        text = text.replace(f"{{{gap}}} is", f"{{{gap}}} are").replace(
            f"{{{gap}}} has", f"{{{gap}}} have"
        )
        text = text.replace(f"the {{{gap}}}", YOU) if names[gap] == YOU else text
    return text.format_map(names)
