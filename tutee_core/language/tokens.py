"""From text to words, and the words that halt the robot before any parser has seen them."""

from __future__ import annotations

import re
import unicodedata
from itertools import dropwhile, takewhile

from tutee_core import effort

_CONTRACTIONS = (
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|is|are|did|should)nt\b", r"\1 not"),
    (r"\b(what|that|where|there|here)s\b", r"\1 is"),
    (r"\bim\b", "i am"),
    (r"\b(you|they)re\b", r"\1 are"),
    (r"\b(i|you|we)ve\b", r"\1 have"),
    (r"\blet ?'?s\b", "let us"),
    (r"\b(what|that|where|there|it|who|how|here) ?'s\b", r"\1 is"),
    (r"n't\b", " not"),
    (r"'re\b", " are"),
    (r"'d\b", " would"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'m\b", " am"),
    (r"&", " and "),
    (r"#(?=\d)|\bno\. ?(?=\d)", " number "),
    (r"\s[-\N{EN DASH}]+\s|\N{EM DASH}|--", ","),
)
_TOKEN = re.compile(r"\d+\.\d+|'s\b|[^\W_]+|[.,;:!?][\s.,;:!?]*")
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
"""Between the words of a name such as TennisRacket."""
_ADDRESS = frozenset({",", "please", "robot", "tutee", "now", "hey"})
STOP_WORDS = frozenset({"stop", "halt", "freeze", "abort"})
_PAUSES = frozenset(
    "wait,hold on,hold it,hold still,pause,whoa,do not move,stand still,enough,hang on,hold up,"
    "that is enough,stay still".split(",")
)
_A_WHILE = re.compile(r"( (for |just )*(a|one))? (second|sec|minute|moment|mo|bit)$")
_PROGRESS = frozenset(
    "what are you doing,what are you up to,what is going on,what is your plan,"
    "why are you doing that,why are you doing this".split(",")
)
_OBJECTIONS = frozenset(
    "no,nope,no thanks,do not,do not do that,not that,not that one,wrong,wrong one,that is wrong,"
    "that is the wrong one,cancel,cancel that,never mind,nevermind,forget it,forget that,"
    "forget about it".split(",")
)


def words(text: str) -> list[str]:
    """Lower-case words, with a comma for any punctuation that parts clauses."""
    effort.spend(100 + 3 * len(text))
    text = _HUMP.sub(" ", unicodedata.normalize("NFKC", text)).casefold()
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for pattern, expansion in _CONTRACTIONS:
        text = re.sub(pattern, expansion, text)
    found = ("," if token[0] in ".,;:!?" else token for token in _TOKEN.findall(text))
    return " ".join(found).strip(", ").split()


def is_stop(text: str) -> bool:
    """Whether a line asks the robot to stop. It errs toward stopping."""
    said = words(text)
    if any(re.sub(r"(.)\1{2,}", r"\1", word) in STOP_WORDS for word in said):
        return True
    plain = [word for word in said if word not in _ADDRESS]
    if set(plain) - {"no"} == {"wait"} or (len(plain) > 1 and set(plain) == {"no"}):
        return True
    return _A_WHILE.sub("", " ".join(plain)) in _PAUSES


def is_objection(text: str) -> bool:
    """Whether a line opens with a "no" or a "never mind", which halts a robot that is moving."""
    opening = takewhile(lambda word: word != ",", dropwhile(_ADDRESS.__contains__, words(text)))
    said = " ".join(word for word in opening if word not in _ADDRESS)
    return said in _OBJECTIONS or is_stop(said)


def halts(text: str) -> bool:
    return is_stop(text) or is_objection(text)


def is_about_progress(text: str) -> bool:
    """Whether a line asks what the robot is doing, which need not wait for it to finish."""
    return " ".join(word for word in words(text) if word not in _ADDRESS) in _PROGRESS
