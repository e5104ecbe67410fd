"""Writes ALFWorld's places, vocabulary and senses: `python -m tools.learn_alfworld [DATA]`.

DATA holds the folders `alfworld` and `alfred`. Only the games of the training split are opened, and
no sentence about any indexed game is read.
"""

from __future__ import annotations

import json
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from pathlib import Path

from tools.alfred_words import RELATIONS, Table, landmarks, noun, vocabulary
from tutee_core.bench import games
from tutee_core.bench.data import Row, default_folder, read_rows
from tutee_core.paths import config_dir
from tutee_core.worlds.alfworld.text import TWINS

PLACES = """\
# The chance of finding a kind of thing in one such place, for each step that it takes to look.
# Counted by tools/learn_alfworld.py in the valid_train games of ALFWorld (Shridhar et al., ICLR
# 2021; MIT).
version: 1

places:
"""
VOCABULARY = """\
# The names in ALFWorld's games, and people's words for them, with the share of a word's uses that
# meant this noun. Counted by tools/learn_alfworld.py in the goals that crowd workers wrote for
# ALFRED's training set (Shridhar et al., CVPR 2020; MIT).
version: 1

colours: {red: {}, orange: {}, yellow: {}, green: {}, blue: {}, purple: {}, pink: {}, brown: {},
  black: {}, white: {}, grey: {also: [gray]}}

nouns:
"""
SENSES = """\
# What settles a loose word; tutee_core/house/senses.py describes the tables. Counted by
# tools/learn_alfworld.py in ALFWorld's valid_train games (Shridhar et al., ICLR 2021; MIT) and in
# ALFRED's training goals (Shridhar et al., CVPR 2020; MIT).
version: 1
"""
PRIOR_LOOKS = 8
"""How many looks the usual yield of a place counts for."""
_ABILITIES = {"hot": "heatable", "cold": "coolable", "clean": "cleanable"}


def stated(problem: str, predicate: str) -> list[list[str]]:
    start = problem.partition("(:goal")[0]
    return [terms.split() for terms in re.findall(rf"\({predicate} ([^()]*)\)", start)]


def kinds(problem: str, predicate: str) -> dict[str, str]:
    found = {one: noun(kind.removesuffix("Type")) for one, kind in stated(problem, predicate)}
    return {one: kind for one, kind in found.items() if kind not in TWINS}


def likely_places(problems: Iterable[str]) -> Table:
    looks, finds = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    steps, suited = defaultdict[str, list[int]](list), set[tuple[str, str]]()
    for problem in problems:
        items, places = kinds(problem, "objectType"), kinds(problem, "receptacleType")
        shut = {one for (one,) in stated(problem, "openable")}
        kept = {
            (items[x], p) for x, p in stated(problem, "inReceptacle") if x in items and p in places
        }
        finds.update((item, places[place]) for item, place in kept)
        looks.update((item, place) for item in {x for x, _ in kept} for place in places.values())
        for one, place in places.items():
            steps[place].append(1 + (one in shut))
        for pair in stated(problem, "canContain"):
            place, item = (noun(kind.removesuffix("Type")) for kind in pair)
            suited.add((item, place))
    weights = defaultdict[str, dict[str, float]](dict)
    for item, place in sorted(suited := suited | set(finds)):
        alike = [pair for pair in suited if pair[1] == place]
        if place in steps:
            usual = sum(finds[pair] for pair in alike) / max(sum(looks[pair] for pair in alike), 1)
            chance = (finds[item, place] + PRIOR_LOOKS * usual) / (looks[item, place] + PRIOR_LOOKS)
            weights[item][place] = round(chance * len(steps[place]) / sum(steps[place]), 3)
    return weights


def destinations(problems: list[str], rows: list[Row]) -> Table:
    asked = Counter((noun(r["object"]), noun(r["receptacle"])) for r in rows if r["receptacle"])
    items, places = (Counter(pair[at] for pair in asked.elements()) for at in (0, 1))
    met, suited = set[tuple[str, str]](), set[tuple[str, str]]()
    for problem in problems:
        present = (kinds(problem, name).values() for name in ("objectType", "receptacleType"))
        met.update((item, place) for item, place in product(*map(set, present)))
        pairs = stated(problem, "canContain")
        suited.update(
            (noun(x.removesuffix("Type")), noun(p.removesuffix("Type"))) for p, x in pairs
        )
    table: Table = {item: {} for item in sorted(items)}
    for item, place in product(items, places):
        if count := asked[item, place]:
            by_chance = items[item] * places[place] / asked.total()
            table[item][place] = round((count + 1) / (by_chance + 1), 1)
        elif (item, place) in met - suited:
            table[item][place] = 0
    return table


def never(problems: list[str], rows: list[Row], ability: str) -> list[str]:
    able = {kinds(p, "objectType").get(one) for p in problems for (one,) in stated(p, ability)}
    seen = {kind for problem in problems for kind in kinds(problem, "objectType").values()}
    return sorted({noun(row["object"]) for row in rows} & seen - able)


def senses(problems: list[str], rows: list[Row], also: Table) -> Iterator[str]:
    yield "destinations:"
    yield from (entry(*one) for one in destinations(problems, rows).items())
    yield "never:"
    for fluent, ability in _ABILITIES.items():
        yield wrapped(
            f"{fluent}: [{', '.join(k.replace(' ', '~') for k in never(problems, rows, ability))}]"
        )
    yield "landmarks:"
    for relation in RELATIONS:
        yield f"  {relation}:"
        yield from (
            textwrap.indent(entry(*one), "  ") for one in landmarks(rows, relation, also).items()
        )


def entry(name: str, values: Mapping[str, float], form: str = "{%s}") -> str:
    ranked = sorted(values.items(), key=lambda pair: (-pair[1], pair[0]))
    listed = ", ".join(f"{key}: {value:g}".replace(" ", "~") for key, value in ranked)
    return wrapped(f"{name}: {form % listed if listed else '{}'}")


def wrapped(line: str) -> str:
    """A tilde is a space at which no line may end."""
    return textwrap.fill(line, 110, initial_indent="  ", subsequent_indent="    ").replace("~", " ")


def main(data: Path) -> None:
    indexed = games.index(data / "alfworld")
    training = [row for row in indexed if row["split"] == games.LEARNED_FROM]
    problems = [
        json.loads(game)["pddl_problem"] for _, game in games.contents(data / "alfworld", training)
    ]
    lines = [entry(*one) for one in likely_places(problems).items()]
    (config_dir() / "places/alfworld.yaml").write_text(PLACES + "\n".join(lines) + "\n")
    played = {row["id"] for row in indexed}
    rows = [
        row
        for row in read_rows(data / "alfred/goals.jsonl", ("id", "text"))
        if row["id"].partition("#")[0] not in played and not row["movable_receptacle"]
    ]
    nouns = {
        name
        for problem in problems
        for predicate in ("objectType", "receptacleType")
        for name in kinds(problem, predicate).values()
    }
    also = vocabulary(nouns, rows)
    lines = list(senses(problems, rows, also))
    (config_dir() / "senses/alfworld.yaml").write_text(SENSES + "\n" + "\n".join(lines) + "\n")
    lines = [entry(*one, "{also: {%s}}") for one in also.items()]
    (config_dir() / "vocabularies/alfworld.yaml").write_text(VOCABULARY + "\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else default_folder("alfworld").parent)
