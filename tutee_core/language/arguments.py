"""Gathers what follows a verb: each object with its links, after any self-corrections."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tutee_core.language import lexicon
from tutee_core.language.chart import Tree
from tutee_core.language.intents import Phrase
from tutee_core.language.phrases import EXCEPT, Link, PhraseReader, UnreadableError, attach, ranked

MAX_TIMES = 20
_METRES = {"metre": 1.0, "centimetre": 0.01, "foot": 0.3048, "inch": 0.0254, "step": 0.5}
_SIDE_AS_RANK = {"forward": "near", "backward": "far"}


@dataclass
class Group:
    """One object and the links after it: "the block | on the plate | in the bowl"."""

    head: Phrase | None = None
    links: list[Link] = field(default_factory=list)

    @property
    def described(self) -> Phrase:
        return attach(self.head or Phrase(), self.links)

    @property
    def phrases(self) -> list[Phrase | None]:
        return [self.head, *(link.phrase for link in self.links)]

    def set(self, at: int, phrase: Phrase) -> None:
        """Replace one of `phrases`."""
        if at:
            self.links[at - 1] = self.links[at - 1].of(phrase)
        else:
            self.head = phrase


class Arguments:
    def __init__(self, reader: PhraseReader, parts: Iterable[Tree], sides_rank: bool) -> None:
        """`sides_rank` says that "to the left" picks out an object, and is no direction."""
        self._reader, self._sides_rank = reader, sides_rank
        self.groups = [Group()]
        self.particle = self.direction = ""
        self.tower = self.contrasted = False
        self.times, self.amount, self.unit = 1, 0.0, ""
        """The unit is "little" for an amount without a number."""
        self._restart: Phrase | None = None
        for part in parts:
            if take := getattr(self, f"_take_{part.tag}", None):
                take(part)

    @property
    def themes(self) -> list[Phrase]:
        return [group.described for group in self.groups if group.head]

    def _take_phrase(self, tree: Tree) -> None:
        self._restart = None
        for phrase in self._reader.by_colour(self._reader.phrase(tree)):
            if self.groups[-1].head or self.groups[-1].links:
                self.groups.append(Group())
            self.groups[-1].head = phrase

    def _take_link(self, tree: Tree) -> None:
        if self._restart:  # As in "the red one on the blue, no, the blue on the red".
            self.groups[-1], self._restart = Group(self._restart), None
        self.groups[-1].links.append(self._reader.link(tree))

    def _take_except(self, tree: Tree) -> None:
        relative = not tree.first("phrase")
        left_out = self._reader.exceptions(tree)
        self.groups[-1].links.append(Link(EXCEPT, left_out, "but not", relative))

    def _take_particle(self, tree: Tree) -> None:
        self.particle = tree.value

    def _take_tower(self, _: Tree) -> None:
        self.tower = True

    def _take_contrast(self, _: Tree) -> None:
        self.contrasted = True

    def _take_side(self, tree: Tree) -> None:
        group = self.groups[-1]
        if tree.value != "around" and (group.links or (self._sides_rank and group.head)):
            self._qualify(tree, _SIDE_AS_RANK.get(tree.value, tree.value))
        else:
            self.direction = tree.value

    def _take_place(self, tree: Tree) -> None:
        if self.groups[-1].phrases[-1]:
            self._qualify(tree, tree.value)
        elif not self._sides_rank and tree.value in ("left", "right"):
            self.direction = tree.value
        else:
            self.groups[-1].head = Phrase(tree.text, rank=tree.value)

    def _take_property(self, tree: Tree) -> None:
        self._qualify(tree, tree.get("rank"))

    def _qualify(self, tree: Tree, rank: str) -> None:
        group = self.groups[-1]
        phrase = group.phrases[-1] or Phrase()
        more = (
            ranked(phrase, rank)
            if rank
            else replace(phrase, adjectives=(*phrase.adjectives, tree.text))
        )
        said = f"that is {tree.text}" if tree.tag == "property" else tree.text
        group.set(len(group.links), replace(more, text=f"{phrase.text} {said}".strip()))

    def _take_times(self, tree: Tree) -> None:
        word = next(tree.edges).word
        self.times = {"twice": 2, "thrice": 3, "once": 1}.get(word) or int(
            lexicon.number(word) or 0
        )
        if not 1 <= self.times <= MAX_TIMES:
            raise UnreadableError(f"I repeat a step between 1 and {MAX_TIMES} times")

    def _take_amount(self, tree: Tree) -> None:
        self.unit = "little"
        if unit := tree.first("unit"):
            word = next(tree.edges).word
            size = {"half": 0.5, "a": 1.0}.get(word) or lexicon.number(word) or 0.0
            if not size:
                raise UnreadableError("an amount has to be more than nothing")
            self.unit = unit.get("unit")
            self.amount = size * _METRES.get(self.unit, 1.0)

    def _take_fix(self, tree: Tree) -> None:
        group = self.groups[-1]
        if link := tree.first("link"):
            group.links[-1:] = [self._reader.link(link)]
            return
        meant = self._reader.phrase(tree.all("phrase")[-1])
        said = [(g, at, p) for g in self.groups for at, p in enumerate(g.phrases) if p]
        if not said:
            group.head = meant
            return
        if (
            group.head
            and group.links
            and kinship(meant, group.head) >= max(kinship(meant, group.links[-1].phrase), 1)
        ):
            self._restart = inherit(meant, group.head)
        group, at, old = max(reversed(said), key=lambda entry: kinship(meant, entry[2]))
        group.set(at, inherit(meant, old))


def kinship(one: Phrase, other: Phrase) -> int:
    """How well one phrase can stand for, or contrast with, another."""
    alike = (
        bool(one.noun and one.noun == other.noun) * 4,
        bool(one.adjectives and other.adjectives and not one.noun) * 2,
        bool(one.rank and other.rank) * 2,
    )
    return sum(alike)


def inherit(new: Phrase, old: Phrase) -> Phrase:
    """After "the red block", "the blue one" is a block too."""
    if new.noun or not old.noun or new.determiner in ("it", "them"):
        return new
    text = f"{new.text.removesuffix(' ones').removesuffix(' one')} {old.noun}"
    return replace(new, noun=old.noun, text=text if new.adjectives else new.text)
