"""Writes ALFWorld's likely places and its vocabulary: `python -m tools.learn_alfworld [DATA]`.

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

from tutee_core.bench import games
from tutee_core.bench.data import Row, default_folder, read_rows
from tutee_core.language import wordnet
from tutee_core.language.lexicon import FUNCTION_WORDS, NUMBERS
from tutee_core.language.tokens import words
from tutee_core.paths import config_dir
from tutee_core.planning.domain import load_domain
from tutee_core.worlds.alfworld.text import RENAMED, TWINS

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
LEAST_USES, LEAST_ITEM_SHARE, LEAST_PLACE_SHARE = 2, 0.05, 0.003
MORE_TELLING = 0.2
_SPELLINGS = {"Glassbottle": "glass bottle", "TVStand": "tv stand"} | {
    kind.title(): name for kind, name in RENAMED.items()
}
_ONE_WORD = ("ArmChair", "BasketBall", "CounterTop", "CellPhone", "HousePlant")
_CLOSED = "|".join(sorted(FUNCTION_WORDS - {"top"} | {*NUMBERS.values(), "2", "using", "plus", "turn", "side"}))
_NO_NAMES = frozenset({"object", "top", "water", "space", "kitchen", "coffee", "rinse"})
"""These say where a thing is or what is in it, or nothing."""
_RUN = rf"(?:(?!(?:{_CLOSED}) )[a-z]+ )+"
_NAMED = rf"(?:(?:the|an?|some|two|2|both) )*({_RUN}(?:of {_RUN})?)"
_THEME = re.compile(rf"(?:to )?\w+ (?:up |at |away )?{_NAMED}")
_PLACE = re.compile(rf"\b(?:[io]n ?to|[io]n|to|inside|under)(?: (?:the )?top)?(?: of)? {_NAMED}$")
_RELATIONS = {
    "under": "under|underneath|below|beneath",
    "beside": "next to|near|by|beside|close to|(?:front|left|right|side) of",
}
_ABILITIES = {"hot": "heatable", "cold": "coolable", "clean": "cleanable"}
Uses = dict[str, Counter[str]]


def noun(kind: str) -> str:
    spaced = kind if kind in _ONE_WORD else re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind)
    return _SPELLINGS.get(kind, spaced.lower())


def stated(problem: str, predicate: str) -> list[list[str]]:
    start = problem.partition("(:goal")[0]
    return [terms.split() for terms in re.findall(rf"\({predicate} ([^()]*)\)", start)]


def kinds(problem: str, predicate: str) -> dict[str, str]:
    found = {one: noun(kind.removesuffix("Type")) for one, kind in stated(problem, predicate)}
    return {one: kind for one, kind in found.items() if kind not in TWINS}


def likely_places(problems: Iterable[str]) -> dict[str, dict[str, float]]:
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


def wordings(said: str, states: Iterable[str], one: bool) -> Iterator[str]:
    """As "small toilet paper rolls" gives "roll", "paper roll" and "toilet paper roll"."""
    kept = " ".join(word for word in said.split() if word not in states)
    whole, _, content = kept.partition(" of ")
    parts = whole.split()
    if not parts or wordnet.singular(parts[-1]) in _NO_NAMES or not _is_name(parts[-1]):
        return
    if not one:  # Otherwise a plural, such as "keys", is the name of one thing.
        parts[-1] = wordnet.singular(parts[-1])
    if content and content not in _NO_NAMES:
        yield f"{parts[-1]} of {content}"
    else:
        yield from (" ".join(parts[-size:]) for size in range(1, min(len(parts), 3) + 1))


def _is_name(word: str) -> bool:
    as_noun = wordnet.weight(word, wordnet.NOUN)
    return not wordnet.is_word(word) or as_noun > wordnet.weight(word, wordnet.ADJECTIVE) / 2


def uses(rows: Iterable[Row]) -> tuple[Uses, Uses]:
    """What each wording meant, as the thing to handle and as the place to leave it."""
    states = load_domain("alfworld").qualities.keys() - {"of"}
    items, places = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for row in rows:
        line = " ".join(words(row["text"])) + " "
        for counts, found, kind in (
            (items, _THEME.match(line), not row["sliced"] and row["object"]),
            (places, _PLACE.search(line), row["receptacle"]),
        ):
            places_so_far = len(re.findall(r"\b(?:[io]n|to|near|by|of|under|above) the\b", line))
            if found and kind and (counts is items or places_so_far < 2):
                for wording in wordings(found[1], states, "two" not in row["task_type"]):
                    counts[wording][noun(kind)] += 1
    return items, places


def shares(counted: Uses, least: float) -> dict[str, dict[str, float]]:
    """A longer wording is kept only if it says more than its last words do."""
    kept: dict[str, dict[str, float]] = {}
    for wording in sorted(counted, key=lambda wording: (wording.count(" "), wording)):
        total, parts = counted[wording].total(), wording.split()
        meant = {
            kind: round(count / total, 2) or 0.001
            for kind, count in counted[wording].most_common()
            if count >= LEAST_USES and count / total >= least
        }
        endings = () if "of" in parts else (" ".join(parts[at:]) for at in range(1, len(parts)))
        plain = next((kept[ending] for ending in endings if ending in kept), {})
        top = next(iter(meant), "")
        if sum(meant.values()) >= 0.5 and meant[top] > plain.get(top, 0) + MORE_TELLING:
            kept[wording] = meant
    return kept


def vocabulary(nouns: set[str], rows: list[Row]) -> dict[str, dict[str, float]]:
    also: dict[str, dict[str, float]] = {name: {} for name in sorted(nouns)}
    items, places = uses(rows)
    for counted, other, least in (
        (items, places, LEAST_ITEM_SHARE),
        (places, items, LEAST_PLACE_SHARE),
    ):
        for wording, meant in shares(counted, least).items():
            rivals = (other.get(wording), counted.get(wordnet.singular(wording)))
            misread = any(counted[wording].total() < one.total() / 5 for one in rivals if one)
            if not misread:
                for kind in meant.keys() - {wording}:
                    also[kind][wording] = meant[kind]
    for lamp in {noun(row["toggle"]) for row in rows if row["toggle"]}:
        also[lamp] |= dict.fromkeys(("lamp", "light", "lamplight"), 0.5)
    return also


def destinations(problems: list[str], rows: list[Row]) -> dict[str, dict[str, float]]:
    asked = Counter((noun(r["object"]), noun(r["receptacle"])) for r in rows if r["receptacle"])
    items, places = (Counter(pair[at] for pair in asked.elements()) for at in (0, 1))
    met, suited = set[tuple[str, str]](), set[tuple[str, str]]()
    for problem in problems:
        present = (kinds(problem, name).values() for name in ("objectType", "receptacleType"))
        met.update((item, place) for item, place in product(*map(set, present)))
        pairs = stated(problem, "canContain")
        suited.update((noun(x.removesuffix("Type")), noun(p.removesuffix("Type"))) for p, x in pairs)
    table: dict[str, dict[str, float]] = {item: {} for item in sorted(items)}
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


def landmarks(rows: list[Row], said: str, also: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """Where things were left, by the fixture that ends a goal with no other destination."""
    pattern, counted = re.compile(rf"\b(?:{said}) {_NAMED}$"), defaultdict[str, Counter[str]](Counter)
    fixtures = {noun(row["receptacle"]) for row in rows if row["receptacle"]} | {"toaster"}
    for row in (row for row in rows if row["receptacle"]):
        line = " ".join(words(row["text"])) + " "
        if (found := pattern.search(line)) and not _PLACE.search(line[: found.start()].removesuffix("to the ").removesuffix("in ")):
            word = found[1].strip()
            named = {k: 2 if k == word else also[k].get(word.replace(" ", ""), also[k].get(word, 0)) for k in sorted(fixtures)}
            if any(named.values()):
                counted[max(named, key=named.__getitem__)][noun(row["receptacle"])] += 1
    return {
        fixture: {kind: round(n / counts.total(), 2) for kind, n in counts.items()}
        for fixture, counts in sorted(counted.items())
        if counts.total() > 2 * LEAST_USES and max(counts, key=counts.__getitem__) != fixture and max(counts.values()) >= 0.6 * counts.total()
    }


def senses(problems: list[str], rows: list[Row], also: dict[str, dict[str, float]]) -> Iterator[str]:
    yield "destinations:"
    yield from (entry(*one) for one in destinations(problems, rows).items())
    yield "never:"
    for fluent, ability in _ABILITIES.items():
        yield wrapped(f"{fluent}: [{', '.join(k.replace(' ', '~') for k in never(problems, rows, ability))}]")
    yield "landmarks:"
    for relation, said in _RELATIONS.items():
        yield f"  {relation}:"
        yield from (textwrap.indent(entry(*one), "  ") for one in landmarks(rows, said, also).items())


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
