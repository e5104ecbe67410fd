"""Counts what ALFRED's crowd workers meant by their words, for `learn_alfworld.py`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tutee_core.bench.data import Row
from tutee_core.language import wordnet
from tutee_core.language.lexicon import FUNCTION_WORDS, NUMBERS
from tutee_core.language.tokens import words
from tutee_core.planning.domain import load_domain
from tutee_core.worlds.alfworld.text import RENAMED

LEAST_USES, LEAST_ITEM_SHARE, LEAST_PLACE_SHARE = 2, 0.05, 0.003
MORE_TELLING = 0.2
_SPELLINGS = {"Glassbottle": "glass bottle", "TVStand": "tv stand"} | {
    kind.title(): name for kind, name in RENAMED.items()
}
_ONE_WORD = ("ArmChair", "BasketBall", "CounterTop", "CellPhone", "HousePlant")
_CLOSED = "|".join(
    sorted(FUNCTION_WORDS - {"top"} | {*NUMBERS.values(), "2", "using", "plus", "turn", "side"})
)
_NO_NAMES = frozenset({"object", "top", "water", "space", "kitchen", "coffee", "rinse"})
"""These say where a thing is or what is in it, or nothing."""
_RUN = rf"(?:(?!(?:{_CLOSED}) )[a-z]+ )+"
_NAMED = rf"(?:(?:the|an?|some|two|2|both) )*({_RUN}(?:of {_RUN})?)"
_THEME = re.compile(rf"(?:to )?\w+ (?:up |at |away )?{_NAMED}")
_PLACE = re.compile(rf"\b(?:[io]n ?to|[io]n|to|inside|under)(?: (?:the )?top)?(?: of)? {_NAMED}$")
RELATIONS = {
    "under": "under|underneath|below|beneath",
    "beside": "next to|near|by|beside|close to|(?:front|left|right|side) of",
}
Table = dict[str, dict[str, float]]
Uses = dict[str, Counter[str]]


def noun(kind: str) -> str:
    spaced = kind if kind in _ONE_WORD else re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind)
    return _SPELLINGS.get(kind, spaced.lower())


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


def shares(counted: Uses, least: float) -> Table:
    """A longer wording is kept only if it says more than its last words do."""
    kept: Table = {}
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


def vocabulary(nouns: set[str], rows: list[Row]) -> Table:
    also: Table = {name: {} for name in sorted(nouns)}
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


def landmarks(rows: list[Row], relation: str, also: Table) -> Table:
    """Where things were left, by the fixture that ends a goal with no other destination."""
    pattern = re.compile(rf"\b(?:{RELATIONS[relation]}) {_NAMED}$")
    counted = defaultdict[str, Counter[str]](Counter)
    fixtures = {noun(row["receptacle"]) for row in rows if row["receptacle"]} | {"toaster"}
    for row in (row for row in rows if row["receptacle"]):
        line = " ".join(words(row["text"])) + " "
        if not (found := pattern.search(line)):
            continue
        before = line[: found.start()].removesuffix("to the ").removesuffix("in ")
        fits = {kind: _share(found[1].strip(), kind, also) for kind in sorted(fixtures)}
        if any(fits.values()) and not _PLACE.search(before):
            counted[max(fits, key=fits.__getitem__)][noun(row["receptacle"])] += 1
    table: Table = {}
    for fixture, counts in sorted(counted.items()):
        (top, most), total = counts.most_common(1)[0], counts.total()
        if top != fixture and total > 2 * LEAST_USES and most >= 0.6 * total:
            table[fixture] = {kind: round(n / total, 2) for kind, n in counts.items()}
    return table


def _share(word: str, kind: str, also: Table) -> float:
    return 2 if kind == word else also[kind].get(word.replace(" ", ""), also[kind].get(word, 0))
