"""From the grammar's trees to noun phrases, and to the links that may describe them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from tutee_core import effort
from tutee_core.language import lexicon, wordnet
from tutee_core.language.chart import Tree
from tutee_core.language.intents import Phrase

MOST_WORK = 3_000_000
THE_TABLE = Phrase("the table", noun="table")
THERE, HERE = Phrase("there", "there"), Phrase("here", noun="here")
EXCEPT = "except"
SIZES = frozenset({"big", "small", "tall", "short"})
_SHADES = frozenset({"light", "dark", "pale", "bright"})
_PLAIN = {"into": "in", "onto": "on", "to": "on", "from": "on", "out": "on"}


class UnreadableError(Exception):
    """The words fit the grammar and make no sense. The message says why."""


def bounded() -> AbstractContextManager[None]:
    """Within it, reading ends in `UnreadableError` after a second or two."""
    reason = "that is more than I can take in at once; tell me one part at a time"
    return effort.bounded(MOST_WORK, UnreadableError(reason))


@dataclass(frozen=True)
class Link:
    """A relation and what comes after it. It describes an earlier phrase, or has a role itself."""

    relation: str
    phrases: tuple[Phrase, ...]
    said: str = ""
    describes: bool = False
    """Introduced by "that is", and so has no role."""

    @property
    def phrase(self) -> Phrase:
        return self.phrases[-1]

    @property
    def plain(self) -> str:
        """The relation, without the direction that "into" and "from" add."""
        return _PLAIN.get(self.relation, self.relation)

    def of(self, phrase: Phrase) -> Link:
        return replace(self, phrases=(*self.phrases[:-1], phrase))


def attach(head: Phrase, links: Sequence[Link]) -> Phrase:
    """The head as described by the links. Each describes the one before, but for exceptions."""
    links = [link for link in links if link.phrase != THERE]  # The robot cannot see a gesture.
    for at, link in enumerate(links):
        if link.relation == EXCEPT and not (link.describes and at):
            head, left_out = attach(head, links[:at]), link.of(attach(link.phrase, links[at + 1 :]))
            text = f"{head.text} {link.said} {' and '.join(p.text for p in left_out.phrases)}"
            return replace(head, text=text, exceptions=(*head.exceptions, *left_out.phrases))
    if not links:
        return head
    first = links[0].of(attach(links[0].phrase, links[1:]))
    text = f"{head.text} {first.said} {' and '.join(p.text for p in first.phrases)}"
    return replace(head, text=text.strip(), relation=first.plain, anchors=first.phrases)


def ranked(phrase: Phrase, rank: str) -> Phrase:
    """A size counts as an adjective when there is a place too, as in "the small left one"."""
    if rank in SIZES and phrase.rank:
        return replace(phrase, adjectives=(*phrase.adjectives, rank))
    if phrase.rank in (*SIZES, "other"):
        phrase = replace(phrase, adjectives=(*phrase.adjectives, phrase.rank))
    return replace(phrase, rank=rank)


def is_person(phrase: Phrase) -> bool:
    noun = phrase.noun
    if noun in ("me", "us", "him", "her", "you", "someone", "somebody"):
        return True
    return bool(noun) and wordnet.is_person(noun)


def share_noun(phrases: Sequence[Phrase]) -> tuple[Phrase, ...]:
    """In "the red and blue blocks", the red ones are blocks too."""
    last = phrases[-1] if phrases else Phrase()
    return tuple(
        replace(
            one,
            noun=last.noun,
            determiner=last.determiner,
            text=f"{one.text} {last.text.split()[-1] if last.noun else 'one'}",
        )
        if one is not last and one.adjectives and one.text.endswith(one.adjectives[-1])
        else one
        for one in phrases
    )


class PhraseReader:
    def __init__(self, words: lexicon.Lexicon) -> None:
        self._words = words

    def phrase(self, tree: Tree) -> Phrase:
        phrase = self._pronoun(tree) if tree.first("pronoun") else self._named(tree)
        for part in tree.all("rank", "ordinal", "label", "except"):
            if part.tag == "rank":
                phrase = ranked(phrase, part.value)
            elif part.tag == "except":
                phrase = replace(phrase, exceptions=self.exceptions(part))
            else:
                place = lexicon.ordinal(part.text) or lexicon.number(part.text)
                phrase = replace(phrase, ordinal=int(place or 0))
        return phrase

    def is_furniture(self, phrase: Phrase) -> bool:
        return phrase.noun in self._words.nouns and wordnet.is_a(phrase.noun, "furniture", among=5)

    def by_colour(self, phrase: Phrase) -> list[Phrase]:
        """As "the red, green" begins a list, and is no thing of two colours."""
        colours = [word for word in phrase.adjectives if word in self._words.colours]
        if len(colours) < 2 or (phrase.noun and phrase.determiner != "all"):
            return [phrase]
        noun = phrase.text.split()[-1] if phrase.noun else ""
        return [replace(phrase, text=f"the {c} {noun}".strip(), adjectives=(c,)) for c in colours]

    def link(self, tree: Tree) -> Link:
        relation = tree.all("relation")[0]
        places = {"there": THERE, "here": HERE, "anywhere": THE_TABLE}
        for tag, place in places.items():
            if relation.first(tag):
                return Link(relation.value, (place,), "on" if tag == "anywhere" else "")
        phrases = share_noun([self.phrase(part) for part in tree.all("phrase")])
        describes, content = bool(tree.first("describes")), tree.first("content")
        if content and content.text:  # With an egg in it, which is no tool.
            phrases = (
                *phrases[:-1],
                replace(phrases[-1], text=f"{phrases[-1].text} {content.text}"),
            )
        said = "that is " * describes + relation.text
        return Link(relation.value, phrases, said, describes or bool(content))

    def exceptions(self, tree: Tree) -> tuple[Phrase, ...]:
        found = []
        for part in tree.all():
            if part.tag == "phrase":
                found.append(self.phrase(part))
            elif part.tag == "link":
                found.append(attach(Phrase("any", "all"), [self.link(part)]))
            else:
                found.append(Phrase(f"the {part.text} one", adjectives=(part.text,)))
        return share_noun(found)

    def _pronoun(self, tree: Tree) -> Phrase:
        kind, text = tree.get("pronoun"), tree.text
        if kind == "person":
            return Phrase(text, noun=text)
        if kind == "rest":
            return Phrase(text, "all", rank="other")
        return Phrase(text, kind, adjectives=_shaded([part.text for part in tree.all("word")]))

    def _named(self, tree: Tree) -> Phrase:
        said, head = [part.text for part in tree.all("word")], tree.first("head")
        noun, plural = "", bool(head and head.value == "ones")
        if head and not head.value:
            noun = self._words.singular(word := next(head.edges).word)
            noun, plural = self._words.named(word) or (noun, noun != word)
            if said and self._is_compound(said[-1], noun):
                noun = f"{said.pop()} {noun}"
        determiner, count = tree.get("determiner"), 0
        if counted := tree.first("count"):
            number = lexicon.number(counted.text)
            if number is not None and (number < 1 or number % 1):
                raise UnreadableError(f"I can take only whole things, and not {counted.text}")
            count = int(number or 2 * (counted.value == "pair"))
            determiner = (
                "all" if determiner in ("the", "all") and count > 1 else determiner or "any"
            )
        elif plural and determiner != "any":
            determiner = "all"
        elif tree.text == "one":
            determiner = "any"
        return Phrase(tree.text, determiner or "the", count, noun, _shaded(said))

    def _is_compound(self, first: str, noun: str) -> bool:
        if (both := f"{first} {noun}") in self._words.nouns:
            return True
        quality = wordnet.weight(first, wordnet.ADJECTIVE) > wordnet.weight(first, wordnet.NOUN)
        if quality and noun in self._words.nouns:  # A hot potato is a potato.
            return False
        if {first, noun} <= self._words.nouns and wordnet.is_a(first, "room"):
            return False  # The kitchen sink is the sink in the kitchen.
        return first not in self._words.colours and bool(wordnet.senses(both, wordnet.NOUN))


def _shaded(said: list[str]) -> tuple[str, ...]:
    """With "light" and "blue" as one adjective."""
    adjectives: list[str] = []
    for word in said:
        if adjectives and adjectives[-1] in _SHADES:
            adjectives[-1] += f" {word}"
        else:
            adjectives.append(word)
    return tuple(adjectives)
