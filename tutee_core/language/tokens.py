"""From text to words, and a cursor over them."""

from __future__ import annotations

import re
import unicodedata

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
    if not lexicon.STOP_WORDS.isdisjoint(said):
        return True
    plain = [word for word in said if word not in ("please", "robot", "tutee", "now", "hey")]
    return lexicon.SHORT_ANSWERS.get(tuple(plain)) == "stop" or set(plain) - {"no"} == {"wait"}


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

    def since(self, start: int) -> str:
        return " ".join(self.tokens[start : self.at]).replace(" ,", ",")
