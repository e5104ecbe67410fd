"""Asks Spot about formulas. It is GPL, so its programs run as processes and it is never imported.

Spot sees atoms only as `p0`, `p1` and so on, so a user's words are never read as its syntax.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from tutee_core import conda
from tutee_core.errors import InputError
from tutee_core.installing import alone_in
from tutee_core.paths import cache_dir
from tutee_core.programs import end_with_parent
from tutee_core.rules import ltl
from tutee_core.rules.ltl import Formula
from tutee_core.verification import hoa

Case = tuple[Formula, Sequence[Collection[Formula]]]
"""A formula, and a trace: for each step, the atoms that hold."""
SECONDS = 600
_PACKAGE = "spot >=2.14,<3"
_WITHOUT_PYTHON = ("spot", "libgcc", "libstdcxx")


def find_spot() -> Path | None:
    """The folder of its programs. `ltlf2dfa` came with 2.14, so an older Spot is passed over."""
    if program := shutil.which("ltlf2dfa"):
        return Path(program).parent
    return _prefix() / "bin" if conda.is_fetched(_prefix()) else None


def require_spot() -> Path:
    if found := find_spot():
        return found
    with alone_in(_prefix().parent, "Spot"):
        if not conda.is_fetched(_prefix()):
            print(f"Fetching Spot from conda-forge into {_prefix().parent}", file=sys.stderr)
            if problem := conda.fetch([_PACKAGE], _prefix(), _WITHOUT_PYTHON):
                raise InputError(
                    f"Fetching Spot failed: {problem}. "
                    "Install Spot 2.14 or newer, or try again with a network connection."
                )
    return _prefix() / "bin"


def run(program: str, *flags: str, text: str) -> str:
    """What one of Spot's programs makes of that input."""
    environment = {name: value for name, value in os.environ.items() if name[:5] != "SPOT_"}
    try:
        done = subprocess.run(
            [require_spot() / program, *flags],
            input=text,
            capture_output=True,
            text=True,
            timeout=SECONDS,
            env=environment,
            preexec_fn=end_with_parent(),
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"Spot's {program} had no answer after {SECONDS} s") from None
    except OSError as error:
        raise InputError(f"cannot run Spot's {program}: {error}") from error
    if done.returncode not in (0, 1):  # A filter ends with 1 when nothing matched.
        raise InputError(f"Spot's {program} failed: {done.stderr.strip() or done.returncode}")
    return done.stdout


def renamed(formula: Formula) -> tuple[str, dict[str, Formula]]:
    """As Spot is shown it, and what each of the names stands for."""
    names = {one: f"p{number}" for number, one in enumerate(dict.fromkeys(formula.atoms()))}
    return ltl.written(formula, names.__getitem__), {name: one for one, name in names.items()}


def satisfiable(formulas: Iterable[Formula]) -> list[bool]:
    """Over infinite traces."""
    texts = [renamed(formula)[0] for formula in formulas]
    distinct = list(dict.fromkeys(texts))
    lines = run("ltlfilt", "--satisfiable", "--format=%L", text="\n".join(distinct)).split()
    matched = {distinct[int(line) - 1] for line in lines}
    return [text in matched for text in texts]


def equivalent(pairs: Iterable[tuple[Formula, Formula]]) -> list[bool]:
    """Over infinite traces."""
    return [not differ for differ in satisfiable(ltl.of("xor", *pair) for pair in pairs)]


def accepts(cases: Iterable[Case]) -> list[bool]:
    """Under LTL over finite traces, which gives no meaning to an empty one."""
    return [bool(last and last.marks) for _, last in _followed(cases)]


def could_accept(cases: Iterable[Case]) -> list[bool]:
    """Whether the trace is accepted as it is, or would be if it went on in some way."""
    return [bool(last and _leads_to_mark(automaton, last)) for automaton, last in _followed(cases)]


def finite_automata(texts: Iterable[str]) -> Iterator[hoa.Automaton]:
    """For formulas as `renamed` writes them. A trace is accepted if its last arc is marked."""
    return hoa.read(run("ltlf2dfa", "-Ht", text="\n".join(texts)))


def _followed(cases: Iterable[Case]) -> Iterator[tuple[hoa.Automaton, hoa.Arc | None]]:
    """Each trace's last arc in Spot's automaton. Formulas of one shape are translated once."""
    cases = list(cases)
    if not all(trace for _, trace in cases):
        raise ValueError("a trace needs at least one step")
    shapes = {formula: renamed(formula) for formula in {formula for formula, _ in cases}}
    texts = sorted({text for text, _ in shapes.values()})
    automata = dict(zip(texts, finite_automata(texts), strict=True))
    for formula, trace in cases:
        text, atoms = shapes[formula]
        letters = ({name for name, one in atoms.items() if one in step} for step in trace)
        yield automata[text], _last_arc(automata[text], letters)


def _last_arc(automaton: hoa.Automaton, letters: Iterable[set[str]]) -> hoa.Arc | None:
    state, arc = automaton.start, None
    for letter in letters:
        if not (arc := next((one for one in automaton.arcs[state] if one.allows(letter)), None)):
            break
        state = arc.target
    return arc


def _leads_to_mark(automaton: hoa.Automaton, first: hoa.Arc) -> bool:
    arcs, seen = [first], set[int]()
    for arc in arcs:
        if arc.target not in seen:
            seen.add(arc.target)
            arcs += automaton.arcs[arc.target]
    return any(arc.marks for arc in arcs)


def _prefix() -> Path:
    return cache_dir().absolute() / "spot" / "programs"
