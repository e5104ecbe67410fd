"""From text to words, and a cursor over them."""

from __future__ import annotations

import re
import unicodedata
from itertools import dropwhile, takewhile

from tutee_core.language import lexicon
from tutee_core.language.lexicon import Table

_CONTRACTIONS = (
    (r"\bcan't\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\bdont\b", "do not"),
    (r"\bwhats\b", "what is"),
    (r"\blet's\b", "let us"),
    (r"n't\b", " not"),
    (r"'re\b", " are"),
    (r"'s\b", " is"),
    (r"'d\b", " would"),
)
_LONGEST = 8
_ADDRESS = frozenset({",", "please", "robot", "tutee", "now", "hey"})


def words(text: str) -> list[str]:
    """Lower-case words, with a comma for any punctuation that parts clauses."""
    text = (
        unicodedata.normalize("NFKC", text)
        .casefold()
        .replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    )
    for pattern, expansion in _CONTRACTIONS:
        text = re.sub(pattern, expansion, text.replace("&", " and "))
    found = " ".join(re.findall(r"[^\W_]+|,", re.sub(r"[.,;:!?][\s.,;:!?]*", ",", text)))
    return found.strip(", ").split()


def is_stop(text: str) -> bool:
    """Whether a line asks the robot to stop. It errs toward stopping."""
    said = [word for word in words(text) if word != ","]
    if any(re.sub(r"(.)\1{2,}", r"\1", word) in lexicon.STOP_WORDS for word in said):
        return True
    return short_answer(said) == "stop" or set(said) - _ADDRESS - {"no"} == {"wait"}


def is_objection(text: str) -> bool:
    """Whether a line opens with a "no" or a "never mind", which halts a robot that is moving."""
    opening = takewhile(lambda word: word != ",", dropwhile(_ADDRESS.__contains__, words(text)))
    return short_answer(list(opening)) in ("cancel", "no", "stop")


def short_answer(said: list[str]) -> str:
    plain = tuple(word for word in said if word not in _ADDRESS)
    if len(plain) > 1 and set(plain) == {"no"}:
        return "stop"
    return lexicon.SHORT_ANSWERS.get(plain or tuple(said[:1]), "")


class Cursor:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens, self.at = tokens, 0

    @property
    def word(self) -> str:
        """The next word, or nothing at the end."""
        return self.tokens[self.at] if self.at < len(self.tokens) else ""

    def advance(self) -> str:
        word, self.at = self.word, self.at + 1
        return word

    def length(self, table: Table) -> int:
        """How many words the longest of the table's wordings covers here."""
        ahead = tuple(self.tokens[self.at : self.at + _LONGEST])
        return next((size for size in range(len(ahead), 0, -1) if ahead[:size] in table), 0)

    def peek(self, table: Table) -> str:
        return table.get(tuple(self.tokens[self.at : self.at + self.length(table)]), "")

    def take(self, table: Table) -> str:
        """Move past the longest wording here, and return its meaning."""
        meaning = self.peek(table)
        self.at += self.length(table)
        return meaning

    def skip(self, *tables: Table) -> None:
        while any(self.take(table) for table in tables):
            pass

    def skip_openers(self) -> None:
        """Past "please" and "next", but not into "next to"."""
        while self.word == "," or self.length(lexicon.OPENERS) > self.length(lexicon.RELATIONS):
            self.at += self.length(lexicon.OPENERS) or 1

    def since(self, start: int) -> str:
        return " ".join(self.tokens[start : self.at]).replace(" ,", ",")
