"""The parts of one demonstration that its goal has words for and the description has not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from tutee_core.language.chunks import DETERMINERS
from tutee_core.language.intents import Frame
from tutee_core.planning.domain import WORD, Domain
from tutee_core.routines import GAP_NAMES, Step, do
from tutee_core.skills.conditions import Replay
from tutee_core.skills.deeds import Deed, Reader, passed_on, verb_of
from tutee_core.skills.demonstrations import Demonstration
from tutee_core.skills.mentions import Mention, clauses, mentions
from tutee_core.tasks import Kind
from tutee_core.vocabulary import headwords

Key = tuple[str, ...]
"""What a step means, however it is worded: its sense, and then its gaps and constants."""


@dataclass(frozen=True)
class Piece:
    """A deed with gaps for the things that its part is about."""

    index: int
    key: Key
    step: Step | None
    """None if the description has no action that could pass it to the world."""
    conditions: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Part:
    """One use of what may turn out to be a skill."""

    demonstration: int
    heading: str
    names: dict[str, str]
    """For each gap, its thing."""
    pieces: tuple[Piece, ...]
    traits: frozenset[tuple[str, str]] = frozenset()
    """Gaps, with what could be said of their things beforehand."""

    @property
    def core(self) -> tuple[Key, ...]:
        return (tuple(sorted(self.names)), *(piece.key for piece in self.pieces))


class Reading:
    """`number` tells the demonstration from the others."""

    def __init__(self, number: int, shown: Demonstration, reader: Reader, replay: Replay) -> None:
        self.number, self.demonstration, self._reader, self._replay = number, shown, reader, replay
        self.deeds = reader.deeds(shown)
        self.ends = reader.ends(self.deeds)
        self._names = {name for deed in self.deeds for name in deed.names}
        self._clauses = list(self._spelled_out(clauses(shown.goal)))
        self.wanted = {
            (adjective, mention.name)
            for clause in filter(reader.frame, self._clauses)
            for mention in mentions(clause, self._names)
            for adjective in filter(self._is_new, mention.adjectives)
        }
        """The adjectives that the goal asks for and the description lacks, with their things."""

    def parts(self) -> list[Part]:
        frames = {one: frame for one in self._clauses if (frame := self._reader.frame(one))}
        if left := self._unclaimed(frames):  # So a verb may mean more than the parser guessed.
            frames = {one: f for one, f in frames.items() if not self._reader.is_guess(f)}
            left = self._unclaimed(frames)
        if named := [clause for clause in self._clauses if clause not in frames]:
            shares = self._shares(named, left)
        else:
            changed = {name for _, name in self.wanted}
            shares = (
                (f"{deed.words.partition(' {')[0]} the {deed.names[0]}", [deed])
                for deed in left
                if not deed.verb and deed.names[0] in changed
            )
        return list(filter(None, (self.part(clause, deeds) for clause, deeds in shares)))

    def is_plain(self, command: str) -> bool:
        """Whether the description has a command for it."""
        return bool((frame := self._reader.frame(command)) and not self._reader.is_guess(frame))

    def between(self, call: str, first: int, last: int) -> Part | None:
        """The commands from one index to another, as a use of `call`."""
        deeds = [deed for deed in self.deeds if first <= deed.index <= last]
        return self.part(call, self._reader.ends(deeds))

    def part(self, clause: str, deeds: Sequence[Deed]) -> Part | None:
        """The things that the clause names become gaps, if its deeds have to do with them."""
        said = mentions(clause, self._names)
        before = [self._conditions(deed, [one.name for one in said], deeds) for deed in deeds]
        handled = {name for deed in chain(deeds, *before) for name in deed.names}
        said = [mention for mention in said if mention.name in handled]
        if (
            not deeds
            or clause.partition(" ")[0] in ("", *DETERMINERS)
            or len(said) > len(GAP_NAMES)
        ):
            return None
        gaps = {one.name: f"{{{gap}}}" for one, gap in zip(said, GAP_NAMES, strict=False)}
        pieces = (
            replace(self._piece(deed, gaps), conditions=tuple(_goal(one, gaps) for one in met))
            for deed, met in zip(deeds, before, strict=True)
        )
        for mention in reversed(said):
            clause = clause[: mention.start] + gaps[mention.name] + clause[mention.end :]
        traits = frozenset((gaps[one.name], word) for one in said for word in self._traits(one))
        names = {gap: name for name, gap in gaps.items()}
        return Part(self.number, clause, names, tuple(pieces), traits)

    def _spelled_out(self, said: Sequence[str]) -> Iterator[str]:
        it = next((name for deed in self.ends for name in deed.names), "")
        for clause in said:
            yield (clause := re.sub(r"\bit\b", f"the {it}", clause) if it else clause)
            it = next((mention.name for mention in mentions(clause, self._names)), it)

    def _is_new(self, adjective: str) -> bool:
        vocabulary, known = self._reader.vocabulary, self._reader.domain.qualities
        return adjective not in known and not headwords(adjective, vocabulary.colours)

    def _traits(self, mention: Mention) -> set[str]:
        if mention.name in self._reader.vocabulary.nouns:
            return {*mention.adjectives}
        return {*mention.adjectives, *mention.name.split()[:-1]}

    def _unclaimed(self, frames: dict[str, Frame]) -> list[Deed]:
        """The deeds that none of these clauses accounts for."""
        left = list(self.ends)
        for clause, frame in frames.items():
            names = {mention.name for mention in mentions(clause, self._names)}
            own = [deed for deed in left if deed.verb == verb_of(frame) and names <= {*deed.names}]
            count = max((theme.count for theme in frame.themes), default=0) or 1
            left = [deed for deed in left if deed not in own[-count:]]
        return left

    def _shares(self, named: list[str], left: list[Deed]) -> Iterator[tuple[str, list[Deed]]]:
        """A clause's deeds end with the one that has its verb, or else the last with its things."""
        for clause, later in pairwise(named):
            own, theirs = ({m.name for m in mentions(one, self._names)} for one in (clause, later))
            ends = [deed for deed in left if deed.words.split()[0] == clause.split()[0]][:1]
            if not (ends := ends or [deed for deed in left if (own - theirs) & set(deed.names)]):
                return
            cut = left.index(ends[-1]) + 1
            yield clause, left[:cut]
            left = left[cut:]
        yield named[-1], left

    def _conditions(self, deed: Deed, about: list[str], part: Sequence[Deed]) -> list[Deed]:
        """The planner sees to those of its own deeds."""
        if deed.verb:
            return []
        earlier = [one for one in self.deeds if one.index < deed.index]
        reached = [one.goal for one in part if one.index < deed.index]
        held = self._replay.conditions(deed, earlier, about)
        return [one for one in held if one.goal not in reached]

    def _piece(self, deed: Deed, gaps: dict[str, str]) -> Piece:
        step = _goal(deed, gaps) if deed.verb else _action(deed, gaps, self._reader.domain)
        return Piece(deed.index, (deed.sense, *_phrases(deed, gaps)), step)


def _phrases(deed: Deed, gaps: dict[str, str]) -> list[str]:
    return [gaps.get(name, f"the {name}") for name in deed.names]


def _goal(deed: Deed, gaps: dict[str, str]) -> Step:
    return do(deed.words.format(*_phrases(deed, gaps)))


def _action(deed: Deed, gaps: dict[str, str], domain: Domain) -> Step | None:
    if not (passing := passed_on(deed, domain)):
        return None
    phrases = dict(zip(deed.things, _phrases(deed, gaps), strict=True))
    typed = zip(domain.actions[passing.name].sorts, passing.args, strict=True)
    args = (f'"{arg}"' if sort == WORD else phrases[arg] for sort, arg in typed)
    return Step(Kind.ACTION, f"{passing.name}: {', '.join(args)}")
