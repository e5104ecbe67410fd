"""Conditions in words, such as "there is a bottle" or "{thing} is not in the bowl"."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tutee_core import effort
from tutee_core.discourse import ellipsis
from tutee_core.discourse.references import is_table
from tutee_core.discourse.setting import Refers
from tutee_core.language import chunks, lexicon
from tutee_core.language.intents import Frame, Phrase
from tutee_core.language.phrases import UnreadableError, bounded
from tutee_core.messages import TABLE, Belief, Thing

Read = Callable[[str], Sequence[Phrase]]
_ANYTHING = Phrase("anything", "any")
_LEFT = r"(?: (?:left(?! of)|remaining|any more|anymore|around|here|there|in (?:sight|view)))*"
_BOUNDS = {
    "more than": lambda n: (n + 1, math.inf),
    "at least": lambda n: (n, math.inf),
    "fewer than": lambda n: (0, n - 1),
    "less than": lambda n: (0, n - 1),
    "at most": lambda n: (0, n),
    "exactly": lambda n: (n, n),
    "only": lambda n: (n, n),
}


@dataclass(frozen=True)
class Count:
    """So many of the things that fit `subject` also fit `quality`."""

    subject: Phrase
    quality: Phrase | None = None
    least: float = 1
    most: float = math.inf
    test: str = ""
    """A further test: "held", or "empty"."""
    negated: bool = False


Condition = tuple[tuple[Count, ...], ...]
"""It holds if all the counts of any one alternative do."""


def read(words: str, parse: Read) -> Condition:
    """Empty if the words are no condition, or one with too many ways to read it."""
    with suppress(UnreadableError), bounded():
        return _read(words, parse)
    return ()


def _read(words: str, parse: Read) -> Condition:
    line = " ".join(
        word for word in chunks.tokens(words) if word not in ("still", "already", "yet")
    )
    line = plain(line)
    if line.startswith("not , "):
        return _negated(_read(line.removeprefix("not , "), parse))
    for cut in re.finditer(r" (, )?or ", line):
        if (one := _read(line[: cut.start()], parse)) and (two := _read(line[cut.end() :], parse)):
            return one + two
    for cut in re.finditer(r" (, )?(and|but) ", line):
        if (one := _read(line[: cut.start()], parse)) and (two := _read(line[cut.end() :], parse)):
            return _both(one, two)
    count = next(filter(None, _readings(line, parse)), None)
    return ((count,),) if count else ()


def plain(words: str) -> str:
    """With "is" for its roundabout forms."""
    words = re.sub(r"\b(happen|turn out|seem) to be\b", "are", words)
    return re.sub(r"\b(happens|turns out|seems) to be\b|\blooks\b", "is", words)


def duration(words: str) -> float:
    """The seconds in "2 minutes have passed", which only a wait can be about. Otherwise 0."""
    found = re.fullmatch(r"(\S+) (second|minute)s? ha(?:s|ve) passed", words)
    return (lexicon.number(found[1]) or 0) * (1, 60)[found[2] == "minute"] if found else 0


def opposite(words: str) -> str:
    """The words for a condition's not holding."""
    if words.startswith("not, "):
        return words.removeprefix("not, ")
    if not re.search(
        r"\b(and|or|but|all|every|no|none|nothing|than|least|most|only|exactly)\b", words
    ):
        if found := re.fullmatch(
            r"there (is|are) (?:still )?(?:(?:an?|any|some) |(?=\w+s\b))(.+)", words
        ):
            return f"there {found[1]} no {found[2]}"
        if re.search(r"\b(is|are) not\b", words):
            return re.sub(r"\b(is|are) not\b", r"\1", words, count=1)
        if re.match(r"(it|the \w+( \w+)?) is ", words):
            return words.replace(" is ", " is not ", 1)
    return f"not, {words}"


def phrases(condition: Condition) -> Iterator[Phrase]:
    for count in (one for counts in condition for one in counts):
        yield from filter(None, (count.subject, count.quality))


def reworded(condition: Condition, change: Callable[[Phrase], Phrase]) -> Condition:
    def deep(phrase: Phrase) -> Phrase:
        return ellipsis.reworded([Frame("", (phrase,))], change)[0].themes[0]

    return tuple(
        tuple(
            replace(c, subject=deep(c.subject), quality=c.quality and deep(c.quality))
            for c in counts
        )
        for counts in condition
    )


def _negated(condition: Condition) -> Condition:
    found: Condition = ((),) if condition else ()
    for counts in condition:
        found = _both(found, tuple((replace(c, negated=not c.negated),) for c in counts))
    return found


def _both(one: Condition, other: Condition) -> Condition:
    effort.spend(100 * len(one) * len(other))
    return tuple(a + b for a in one for b in other)


def _readings(line: str, parse: Read) -> Iterator[Count | None]:
    if found := re.fullmatch(
        r"your (?:hand|hands|gripper) (?:is|are) (not )?(empty|free|full)", line
    ):
        yield Count(_ANYTHING, test="held", negated=bool(found[1]) == (found[2] == "full"))
    if found := re.fullmatch(
        r"you (?:are (not )?(?:holding|carrying)|(do not )?(?:hold|have)) (.+)", line
    ):
        count = _quantity(found[3], parse)
        yield count and replace(count, test="held", negated=bool(found[1] or found[2]))
    if found := re.fullmatch(
        r"(?:there (?:is|are)( not)?|(?:you|i) (?:can |do )?(not )?(?:see|find|spot)) (.+)", line
    ):
        count = _quantity(found[3], parse)
        yield count and replace(count, negated=bool(found[1] or found[2]))
    if found := re.fullmatch(r"(.+?) remains?( .+)?", line):
        yield _quantity(found[1] + (found[2] or ""), parse)
    if found := re.fullmatch(
        r"(.+?) (does not )?(?:has|have|contains?|holds?) (.+?)( (in|on) it)?", line
    ):
        count = _quantity(f"{found[3]} in {found[1]}", parse)
        yield count and replace(count, negated=bool(found[2]))
    for found in re.finditer(r" (?:is|are|'s|gets|has been|have been)( not)?( all)? ", line):
        if count := _quantity(line[: found.start()], parse):
            subject = replace(count.subject, determiner="all") if found[2] else count.subject
            described = _described(replace(count, subject=subject), line[found.end() :], parse)
            yield described and replace(described, negated=described.negated != bool(found[1]))


def _quantity(words: str, parse: Read) -> Count | None:
    least, most = 1.0, math.inf
    words = re.sub(_LEFT.replace("*", "+") + r"(?= (?:on|in) |$)", "", words) or words
    if found := re.match(r"(no more|no|none of|nothing( else)?)\b", words):
        rest, least, most = words[found.end() :], 0, 0
        words = ("anything" if "nothing" in found[0] else "any" * (found[0] != "none of")) + rest
    elif (found := re.match(rf"({'|'.join(_BOUNDS)}) (\w+) ", words)) and (
        number := lexicon.number(found[2])
    ) is not None:
        (least, most), words = _BOUNDS[found[1]](number), f"any {words[found.end() :]}"
    if len(named := parse(words.strip())) != 1:
        return None
    subject = named[0]
    if subject.count and most == math.inf:
        least, subject = max(least, subject.count), replace(subject, count=0)
    return Count(subject if least == 1 else replace(subject, determiner="any"), None, least, most)


def _described(count: Count, words: str, parse: Read) -> Count | None:
    words = re.sub(r"^(left|remaining) (?=on|in)", "", words)
    if re.fullmatch(r"left|there|here|present|around|visible|remaining|in (sight|view)", words):
        return replace(count, subject=replace(count.subject, determiner=_some(count.subject)))
    if words in ("gone", "missing", "absent"):
        return replace(
            count, subject=replace(count.subject, determiner=_some(count.subject)), negated=True
        )
    if words in ("empty", "clear"):
        return replace(count, test="empty")
    if (plain := re.sub(r"^(switched|turned) ", "", words)) in ("on", "off") or " " not in plain:
        quality = Phrase(plain, "any", adjectives=(plain,))
        sized = parse(f"the {plain} one")
        return replace(
            count,
            quality=replace(sized[0], determiner="all") if sized and sized[0].rank else quality,
        )
    named = parse(words if words.split()[0] in chunks.DETERMINERS else f"anything {words}")
    return replace(count, quality=named[0]) if len(named) == 1 else None


def _some(phrase: Phrase) -> str:
    return "any" if phrase.determiner == "all" else phrase.determiner


def holds(condition: Condition, references: Refers, belief: Belief) -> bool:
    return any(all(_holds(one, references, belief) for one in counts) for counts in condition)


def _holds(count: Count, references: Refers, belief: Belief) -> bool:
    def fitting(phrase: Phrase, among: Sequence[Thing] | None = None) -> list[Thing]:
        found = references.candidates(phrase, among)
        if phrase.anchor and is_table(phrase.anchor) and not references.named(phrase.anchor):
            return [thing for thing in found if belief.support(thing.id) == TABLE]
        return found

    if is_table(count.subject) and count.test == "empty" and not references.named(count.subject):
        return (not references.loose()) != count.negated
    kept = found = fitting(count.subject)
    if not (count.subject.noun or count.subject.adjectives) and count.subject.determiner != "it":
        kept = found = [
            t for t in found if t in references.loose() or belief.support(t.id) != TABLE
        ]
    if count.quality:
        kept = [thing for thing in found if thing in fitting(count.quality, belief.things)]
    if count.test == "held":
        kept = [thing for thing in found if thing.id == belief.held]
    elif count.test == "empty":
        kept = [thing for thing in found if references.is_empty(thing)]
    if (
        count.subject.determiner == "all"
        and count.most == math.inf
        and (count.quality or count.test == "empty")
    ):
        return (len(kept) == len(found)) != count.negated
    return (count.least <= len(kept) <= count.most) != count.negated
