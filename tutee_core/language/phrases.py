"""The grammar of noun phrases."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tutee_core.language import lexicon as lex
from tutee_core.language.intents import Phrase
from tutee_core.language.tokens import Cursor
from tutee_core.vocabulary import Vocabulary, headwords

MAX_WORDS, MAX_LINKS = 4, 5
_BOUNDARIES = (
    lex.TOWER,
    lex.RELATIONS,
    lex.PLACES,
    lex.EXCEPT,
    lex.RELATIVE,
    lex.JOINERS,
    lex.PARTICLES,
    lex.ANYWHERE,
)
_ADVERBS = frozenset("right straight back down up over away out".split())
_NOT_NOUNS = set("is are do you i me of with there here for at it them".split())
_NOT_NOUNS |= set("the a an that which what who how why where go goes else".split())
_NOT_NOUNS |= lex.NEGATIONS | lex.CONDITIONS


class UnreadableError(Exception):
    """The grammar does not cover a sentence. The message says where it gave up."""


@dataclass(frozen=True)
class Link:
    """A relation and the phrase after it. It describes the phrase before, or is a destination."""

    relation: str
    phrase: Phrase
    said: str
    describes: bool
    """Introduced by "that is", and so no destination."""


def attach(head: Phrase, links: list[Link]) -> Phrase:
    """The head as described by the links, each of which describes the one before it."""
    if not links:
        return head
    first, anchor = links[0], attach(links[0].phrase, links[1:])
    relation = lex.DESTINATIONS.get(first.relation, first.relation).replace("from", "on")
    return replace(
        head, text=f"{head.text} {first.said} {anchor.text}", relation=relation, anchors=(anchor,)
    )


def singular(word: str) -> str:
    for ending, stem in (("ives", "ife"), ("ies", "y"), ("sses", "ss"), ("xes", "x"), ("hes", "h")):
        if word.endswith(ending):
            return word.removesuffix(ending) + stem
    plural = word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 3
    return word[:-1] if plural else word


class PhraseGrammar:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def knows(self, word: str) -> bool:
        entries = self._vocabulary.nouns | self._vocabulary.colours
        return bool(headwords(singular(word), entries))

    def chain(self, cursor: Cursor) -> tuple[Phrase | None, list[Link]]:
        """A phrase and the relations after it: "the block | on the plate | in the bowl"."""
        head, links = self.phrase(cursor), list[Link]()
        while len(links) < MAX_LINKS:
            start = cursor.at
            describes = bool(cursor.take(lex.RELATIVE))
            cursor.skip(lex.RELATIVE)
            if link := self._link(cursor, describes):
                links.append(link)
            elif head and self._excepts(cursor):
                head = replace(head, exceptions=self._exceptions(cursor))
            else:
                cursor.at = start
                break
        return head, links

    def phrase(self, cursor: Cursor) -> Phrase | None:
        start = cursor.at
        phrase = self._pronoun(cursor) or self._description(cursor)
        if phrase is None:
            cursor.at = start
            return None
        before_place = cursor.at
        cursor.skip(lex.RELATIVE)
        if cursor.length(lex.PLACES) > cursor.length(lex.RELATIONS) and not self._names_next(
            cursor
        ):
            phrase = replace(phrase, rank=cursor.take(lex.PLACES))
        else:
            cursor.at = before_place
        return replace(phrase, text=cursor.since(start))

    def _names_next(self, cursor: Cursor) -> bool:
        """Whether "on the left" goes on as in "on the left plate"."""
        start = cursor.at
        cursor.take(lex.PLACES)
        named = self._is_content(cursor)
        cursor.at = start
        return named

    def _link(self, cursor: Cursor, describes: bool) -> Link | None:
        if cursor.peek(lex.TOWER):
            return None
        start = cursor.at
        for _ in range(3):  # As in "back down on the table" and "right next to it".
            opening = cursor.at
            if relation := cursor.take(lex.RELATIONS):
                said = cursor.since(opening)
                if phrase := self.phrase(cursor):
                    return Link(relation, phrase, said, describes)
            cursor.at = opening
            if cursor.word not in _ADVERBS:
                break
            cursor.advance()
        cursor.at = start
        return None

    @staticmethod
    def _excepts(cursor: Cursor) -> bool:
        if cursor.word == ",":
            cursor.advance()
        return bool(cursor.take(lex.EXCEPT))

    def _exceptions(self, cursor: Cursor) -> tuple[Phrase, ...]:
        found = []
        while phrase := self.phrase(cursor):
            found.append(phrase)
            start = cursor.at
            if cursor.word == "," and cursor.advance() and cursor.peek(lex.RELATIONS):
                break
            cursor.at = start
            if cursor.advance() != "and" or cursor.peek(lex.VERBS) or cursor.peek(lex.JOINERS):
                cursor.at = start
                break
        if not found:
            raise UnreadableError("I could not tell what to leave out")
        return tuple(found)

    def _pronoun(self, cursor: Cursor) -> Phrase | None:
        start, meaning = cursor.at, cursor.take(lex.PRONOUNS)
        goes_on = tuple(cursor.tokens[start : cursor.at]) in lex.DETERMINERS and self._is_content(
            cursor
        )
        if not meaning or goes_on or cursor.word == "of":
            cursor.at = start
            return None
        return Phrase("", "all", rank="other") if meaning == "rest" else Phrase(determiner=meaning)

    def _description(self, cursor: Cursor) -> Phrase | None:
        opening = cursor.word
        determiner, count, ordinal, rank, said = cursor.take(lex.DETERMINERS), 0, 0, "", list[str]()
        if cursor.word in lex.NUMBERS and not (cursor.word == "one" and determiner):
            count = lex.NUMBERS[cursor.advance()]
            determiner = "all" if determiner else "any"
            if cursor.word == "of":
                cursor.advance()
                cursor.take(lex.DETERMINERS)
        while len(said) < MAX_WORDS:
            if cursor.word in lex.ORDINALS and not said:
                ordinal = lex.ORDINALS[cursor.advance()]
            elif not said and self._is_rank(cursor, bool(determiner)):
                rank = cursor.take(lex.RANKS)
            elif self._is_content(cursor):
                said.append(cursor.advance())
            else:
                break
        if not (
            said
            or rank
            or ordinal
            or count
            or opening in ("both", "all", "either", "any", "another")
        ):
            return None
        noun, adjectives, plural = self._head(said)
        if plural and determiner in ("the", ""):
            determiner = "all"
        return Phrase("", determiner or "the", count, noun, adjectives, rank, ordinal)

    @staticmethod
    def _is_rank(cursor: Cursor, determined: bool) -> bool:
        """As in "the near one", and unlike "near the bowl" or "right in the bowl"."""
        size, after = cursor.length(lex.RANKS), Cursor(cursor.tokens)
        if size < max(cursor.length(lex.RELATIONS), 1):
            return False
        after.at = cursor.at + size
        leads_on = after.peek(lex.DETERMINERS) or after.word == "it" or after.peek(lex.RELATIONS)
        return determined or not (leads_on or cursor.peek(lex.PARTICLES))

    def _head(self, said: list[str]) -> tuple[str, tuple[str, ...], bool]:
        """The noun, the adjectives, and whether it is plural."""
        noun, plural = "", False
        if said and not headwords(said[-1], self._vocabulary.colours):
            last = said.pop()
            noun = last if headwords(last, self._vocabulary.nouns) else singular(last)
            plural = noun != last
            if said and headwords(f"{said[-1]} {noun}", self._vocabulary.nouns):
                noun = f"{said.pop()} {noun}"
        adjectives: list[str] = []
        for word in said:
            if adjectives and adjectives[-1] in lex.SHADES:
                adjectives[-1] += f" {word}"
            else:
                adjectives.append(word)
        return "" if noun in lex.GENERIC_NOUNS else noun, tuple(adjectives), plural

    @staticmethod
    def _is_content(cursor: Cursor) -> bool:
        if not cursor.word or cursor.word in _NOT_NOUNS:
            return False
        after = Cursor(cursor.tokens[cursor.at + 1 :])
        if (cursor.word, after.word) == ("can", "you"):
            return False
        if cursor.word in ("right", "straight") and after.peek(lex.RELATIONS):
            return False
        return not any(cursor.peek(table) for table in _BOUNDARIES)
