"""One use of clingo: numbers the objects on the way in, and names them on the way out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import clingo

from tutee_core.clock import Interrupt, never
from tutee_core.errors import refusal
from tutee_core.messages import Code
from tutee_core.planning.encoding import Atom, Encoding

QUICK = "1000"
"""The conflicts that a search may meet before it moves to a thread, where it can be stopped."""
_FLUENT = re.compile(r"(?<=[(,])_f_(\w+)(?:\(([\d,]*)\))?")
_STEP = re.compile(r"(?<=[(,])do\((\w+)(?:\(([\d,]*)\))?,(\d+)\)")
_BROKEN = re.compile(r"(?<=[(,])broken\((\w+)(?:\([\d,]*\))?,(\d+),values(?:\(([\d,]*)\))?,(\d+)\)")


class Breach(NamedTuple):
    """An action done despite one of its obstacles, with the values of their variables."""

    time: int
    obstacle: int
    action: str
    values: tuple[str, ...]


class Answer(NamedTuple):
    fluents: frozenset[Atom]
    steps: tuple[Atom, ...]
    breaches: tuple[Breach, ...]
    cost: tuple[int, ...]


class Program:
    def __init__(self, encoding: Encoding, *options: str) -> None:
        self._encoding, self._numbers = encoding, dict(encoding.constants)
        self._names = {number: name for name, number in self._numbers.items()}
        self.control = clingo.Control(["--warn=none", f"--solve-limit={QUICK}", *options])
        self.control.enable_cleanup = False
        self.conflicts = 0
        """Met so far by the searches that were not quick."""

    def term(self, atom: Atom, prefix: str = "", *more: str) -> str:
        return f"{prefix}{atom[0]}({','.join((*map(self.number, atom[1:]), *more))})"

    def number(self, name: str) -> str:
        if (number := self._numbers.get(name)) is None:
            number = self._numbers[name] = str(len(self._numbers))
            self._names[number] = name
        return number

    def holds(self, atom: Atom, time: int | str = 0) -> str:
        static = atom[0] in self._encoding.statics
        return self.term(atom, "s_") if static else self.term(atom, "h_", str(time))

    def load(self, facts: Iterable[Atom], *rules: str) -> None:
        """Add what is true at step 0, and rules, and ground the base part."""
        lines = [f"{self.holds(fact)}." for fact in sorted(facts)]
        self.control.add("\n".join(["#show.", *lines, self._encoding.sorts, *rules]))
        self.ground(("base", None), ("state", 0))

    def ground(self, *parts: tuple[str, int | None]) -> None:
        self.control.ground([(p, [] if t is None else [clingo.Number(t)]) for p, t in parts])

    def literal(self, text: str) -> int:
        """The solver's number for an atom. 0 when nothing could make it true."""
        found = self.control.symbolic_atoms[clingo.parse_term(text)]
        return found.literal if found else 0

    def solve(
        self, assumptions: Sequence[int] = (), watch: Interrupt = never, patience: int | None = None
    ) -> list[Answer]:
        """The cheapest answers found. Empty if there are none, or after `patience` conflicts."""
        found: list[tuple[list[int], str]] = []

        def keep(model: clingo.Model) -> None:
            # As one term, which is turned to text much faster than its parts.
            found.append((model.cost, str(clingo.Tuple_(model.symbols(shown=True)))))

        watch()
        result = self.control.solve(assumptions, on_model=keep)
        if not result.exhausted and (not found or found[-1][0]):
            self._limit("umax" if patience is None else str(patience))
            with self.control.solve(assumptions, on_model=keep, async_=True) as solving:
                while not solving.wait(0.01):
                    watch()
            self.conflicts += int(self.control.statistics["solving"]["solvers"]["conflicts"])
            self._limit(QUICK)
        least = min((cost for cost, _ in found), default=[])
        texts = dict.fromkeys(text for cost, text in found if cost == least)
        return [self._read(text, tuple(least)) for text in texts]

    def consequences(self, watch: Interrupt = never) -> Answer:
        """For a program that asks for nothing, and so has an answer unless its laws are absurd."""
        if not (answers := self.solve(watch=watch)):
            raise refusal(Code.INVALID, "my action description contradicts itself")
        return answers[0]

    def names(self, numbers: str) -> tuple[str, ...]:
        return tuple(map(self._names.__getitem__, numbers.split(","))) if numbers else ()

    def _limit(self, conflicts: str) -> None:
        self.control.configuration.solve.solve_limit = conflicts  # type: ignore[union-attr]

    def _read(self, text: str, cost: tuple[int, ...]) -> Answer:
        fluents = frozenset((name, *self.names(args)) for name, args in _FLUENT.findall(text))
        steps = sorted((int(t), (name, *self.names(args))) for name, args, t in _STEP.findall(text))
        breaches = sorted(
            Breach(int(time), int(index), action, self.names(values))
            for action, index, values, time in _BROKEN.findall(text)
        )
        return Answer(fluents, tuple(step for _, step in steps), tuple(breaches), cost)
