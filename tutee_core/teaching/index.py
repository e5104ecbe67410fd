"""Finds the learned task that a command asks for, in a time that does not grow with their number.

Headings are kept in a tree of their words. Articles, inflections and the place of a particle make
no difference.
"""

from __future__ import annotations

import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tutee_core.language import chunks, wordnet
from tutee_core.language.chunks import ARTICLES, PARTICLES, Tokens, is_gap
from tutee_core.routines import GAP, Routine, gaps

_ANY, _WORD = "{}", "{word}"
_VAGUE = frozenset("things stuff everything here a bit little".split())
_SURROUNDINGS = frozenset("the table desk room place this all it".split())
_ROLES = frozenset("to into onto for using then if until".split())
_LINKS = ("with", "for", "to")
"""WordNet has "deal" as a synonym of "handle", without its "with"."""
_AFTER_A_PARTICLE = frozenset("at with to into in for from".split())
_LONGEST_ARGUMENT = 24
Key = tuple[tuple[str, ...], frozenset[str]]


@dataclass(frozen=True)
class Call:
    routine: Routine
    arguments: dict[str, str]
    """The words for each gap."""
    loose: bool = False
    """An argument says where something is, which might instead be where it is to go."""

    @property
    def words(self) -> str:
        return GAP.sub(lambda gap: self.arguments.get(gap[1], gap[0]), self.routine.heading)


@dataclass
class _Node:
    after: dict[str, _Node] = field(default_factory=dict)
    ends: dict[frozenset[str], tuple[Routine, str]] = field(default_factory=dict)
    """By their particles: each task, with the one of its headings that leads here."""


def key(heading: str) -> Key:
    """Headings with the same key ask for the same task."""
    said, particles = _parted(chunks.command(chunks.tokens(heading)) or heading.split())
    path = (
        (_WORD if chunks.is_word_gap(said, at) else _ANY) if is_gap(word) else _stem(word, at)
        for at, word in enumerate(said)
        if word not in ARTICLES
    )
    return tuple(path), particles


def _parted(said: Tokens) -> tuple[list[str], frozenset[str]]:
    """The particles after the verb, before a preposition and at the end, and the rest."""
    rest, particles = list(said), set[str]()
    while len(rest) > 1 and rest[1] in PARTICLES:
        particles.add(rest.pop(1))
    while len(rest) > 2 and rest[-1] in PARTICLES and rest[-2] != "the":
        particles.add(rest.pop())
    for at in reversed(range(2, len(rest) - 2)):
        if rest[at] in PARTICLES and rest[at + 1] in _AFTER_A_PARTICLE and rest[at - 1] != "the":
            particles.add(rest.pop(at))
    return rest, frozenset(particles)


def _stem(word: str, at: int) -> str:
    return wordnet.singular(word) if at and word.endswith("s") and wordnet.is_word(word) else word


class Index:
    def __init__(self, routines: Iterable[Routine] = ()) -> None:
        self._root = _Node()
        for routine in routines:
            self.add(routine)

    def add(self, routine: Routine) -> None:
        """A task's own heading outranks another's `also`."""
        for heading in (*routine.also, routine.heading):
            ends, particles = self._ends(heading)
            if heading == routine.heading or particles not in ends:
                ends[particles] = routine, heading

    def remove(self, routine: Routine) -> None:
        for heading in (*routine.also, routine.heading):
            ends, particles = self._ends(heading)
            if particles in ends and ends[particles][0].heading == routine.heading:
                del ends[particles]

    def holder(self, heading: str) -> Routine | None:
        """The task that has this heading, whatever its gaps are called."""
        ends, particles = self._ends(heading)
        return ends[particles][0] if particles in ends else None

    def match(self, command: str) -> Call | None:
        """Of several, the one that leaves the least to its gaps."""
        said = chunks.command(chunks.tokens(command))
        plain = [word for word in said if word not in _VAGUE]
        found = self._best(said) or (self._best(plain) if plain != said else None)
        if found or len(said) < 3:
            return found
        if said[1] in ("me", "us"):
            return self._best([said[0], *said[2:]])
        if said[0] in ("get", "have") and said[-1].endswith("ed"):  # As in "get the book archived".
            verbs = (*wordnet.lemmas(said[-1], wordnet.VERB), *(said[-1][:-n] for n in (1, 2, 3)))
            return next(filter(None, (self._best([verb, *said[1:-1]]) for verb in verbs)), None)
        if said[-1] not in PARTICLES:
            return None
        name = " ".join(said[-2:])  # As in "use the drop off".
        return (
            self._best([*said[:-2], name])
            if wordnet.senses(name.replace(" ", "-"), wordnet.NOUN)
            else None
        )

    def guess(self, command: str) -> Call | None:
        """By a verb that means or looks much the same, other particles, or a word or two fewer."""
        said, particles = _parted(chunks.command(chunks.tokens(command)))
        if not said:
            return None
        verb, rest = said[0], [word for word in said[1:] if word not in _VAGUE - {"a"}]
        phrasal = [f"{verb} {one}" for one in particles if wordnet.senses(f"{verb} {one}")]
        alike = [other for one in phrasal or [verb] for other in wordnet.synonyms(one, among=3)]
        slips = [] if wordnet.is_word(verb) or len(verb) < 4 else _slips(verb)
        clipped = [
            verb[:end]
            for end in range(4, len(verb))
            if not wordnet.senses(verb[:end], wordnet.VERB)
        ]
        for other in (verb, *alike, *slips, *clipped):
            if (first := other.split()[0]) not in self._root.after:
                continue
            wanted = frozenset(other.split()[1:]) or (
                frozenset() if other in alike and other != verb else None
            )
            linked = ([word, *rest] for word in _LINKS if other in alike)
            for words in (rest, *[[]] * _SURROUNDINGS.issuperset(rest), *linked):
                if call := self._best([first, *words], wanted, lenient=True):
                    return call
        return None

    def starting(self, command: str) -> list[Routine]:
        """The tasks that would match if their gaps were filled."""
        said, particles = _parted(chunks.command(chunks.tokens(command)))
        nodes = [self._root]
        for at, word in enumerate(said):
            if word not in ARTICLES:
                stem = _stem(word, at)
                nodes = [one.after[stem] for one in _over_gaps(nodes) if stem in one.after]
        ends = (one.ends[particles][0] for one in _over_gaps(nodes) if particles in one.ends)
        return list({routine.heading: routine for routine in ends}.values()) if said else []

    def _ends(
        self, heading: str
    ) -> tuple[dict[frozenset[str], tuple[Routine, str]], frozenset[str]]:
        (path, particles), node = key(heading), self._root
        for word in path:
            node = node.after.setdefault(word, _Node())
        return node.ends, particles

    def _best(
        self, said: Tokens, wanted: frozenset[str] | None = None, lenient: bool = False
    ) -> Call | None:
        rest, particles = _parted(said)
        found = [
            (routine, heading, values)
            for node, values in _walk(self._root, rest, 0, ())
            for theirs, (routine, heading) in node.ends.items()
            if theirs == (particles if wanted is None else wanted) or (lenient and wanted is None)
        ]
        if not found:
            return None
        routine, heading, values = min(found, key=lambda one: sum(map(len, one[2])))
        loose = any(len(chunks.noun_phrases(one, 0)) > 1 and "and" not in one for one in values)
        return Call(
            routine, dict(zip(gaps(heading), map(chunks.joined, values), strict=False)), loose
        )


def _walk(
    node: _Node, said: Tokens, at: int, values: tuple[Tokens, ...]
) -> Iterator[tuple[_Node, tuple[Tokens, ...]]]:
    if at == len(said):
        yield node, values
        return
    start = at + (said[at] in ARTICLES and at + 1 < len(said))
    if after := node.after.get(_stem(said[start], start)):
        yield from _walk(after, said, start + 1, values)
    if after := node.after.get(_WORD):
        for end in (start + 1, start + 2):
            if end <= len(said) and all(map(_is_a_word, said[start:end])):
                yield from _walk(after, said, end, (*values, said[start:end]))
    if after := node.after.get(_ANY):
        for end in range(at + 1, min(len(said), at + _LONGEST_ARGUMENT) + 1):
            if _names_things(said[at:end]):
                yield from _walk(after, said, end, (*values, said[at:end]))


def _is_a_word(word: str) -> bool:
    return chunks.is_content(word) or is_gap(word)


def _names_things(said: Tokens) -> bool:
    spans = chunks.noun_phrases(said, 0)
    if not spans:
        return len(said) < 4 and all(map(chunks.is_content, said))
    placed = (
        w
        for at, w in enumerate(said)
        if at == 0 or said[at - 1] not in ("next", "closest", "and", ",")
    )
    return spans[0][0] == 0 and spans[-1][1] == len(said) and _ROLES.isdisjoint(placed)


def _over_gaps(nodes: list[_Node]) -> list[_Node]:
    found = list(nodes)
    for node in found:
        found += [node.after[gap] for gap in (_ANY, _WORD) if gap in node.after]
    return found


def _slips(word: str) -> list[str]:
    """The words that are one keystroke away."""
    halves = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    found = [a + b[1:] for a, b in halves] + [a + b[1:2] + b[:1] + b[2:] for a, b in halves]
    found += [a + c + b[n:] for a, b in halves for c in string.ascii_lowercase for n in (0, 1)]
    return found
