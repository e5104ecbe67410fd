"""Puts the roundabout ways to give a condition or a loop into the forms that are read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from tutee_core.language import chunks, wordnet
from tutee_core.routines import Step
from tutee_core.tasks import Kind
from tutee_core.teaching import conditions

EACH = "each"
_IF_SO = r"(?:[,.] )?(?:and )?if (?:so|yes|(?:there|it) (?:is|are)(?: one)?(?= ,))(?: ,)?"
_NOTHING = (
    r"(?:just )?(?:do nothing|do not(?: bother| do anything| move anything)?|stay put|"
    r"leave (?:it|them|everything)(?: alone| be| there| where (?:it is|they are))?)"
)
_ELSE = r"(?:[,.] )?(?:and |or |but )?(?:otherwise|else|if not)(?: ,)?"
_REWRITES = (
    (rf"\b(?:check|see|look(?: to see)?|find out) (?:if|whether) ([^,.]+?) {_IF_SO}", r"if \1 ,"),
    (rf"\b(is|are) there ([^,.]+?) {_IF_SO}", r"if there \1 \2 ,"),
    (rf"\b(?:do|can) you see ([^,.]+?) {_IF_SO}", r"if you see \1 ,"),
    (r"\b(?:but )?only (if|when)\b|\bprovided(?: that)?(?= there| the| it| you)", "if"),
    (r"( if [^,.]+?) (?:, )?(?:and|or) ([^,.]+) (?:otherwise|if not)$", r"\1 , otherwise \2"),
    (rf" {_ELSE} {_NOTHING}$", ""),
    (rf"\bif ([^,.]+?) (?:, )?(?:then )?{_NOTHING} {_ELSE}", r"unless \1 ,"),
    (r"\bshould there be\b", "if there is"),
    (r"\brepeat(?= \w+ing )", "keep"),
    (r" (?:again and again|over and over(?: again)?|repeatedly)(?= until| till| while)", ""),
    (r"\b(until|till) you (?:have )?run out(?: of them)?(?! of)", r"\1 none are left"),
    (r"\b(until|till) you (?:have )?run out of ([^,.]+)", r"\1 no \2 are left"),
)
_PRESENT = re.compile(
    r"(?:there (?:is|are)|you (?:can )?(?:still )?see) (?:still )?(?:(?:any|an?|some|more) )?"
    r"(?P<things>(?!no\b|not\b).+?)(?: left| remaining)?(?P<where> (?:on|in) .+)?"
)
_LEFT = r"(?: (?:are|is))?(?: (?:left|remaining|remains?))?"


def plainer(said: Sequence[str]) -> list[str]:
    line = conditions.plain(" ".join(said))
    for pattern, plain in _REWRITES:
        line = re.sub(pattern, plain, line)
    return line.split()


def spelt_out(condition: str, body: Sequence[Step]) -> str:
    """With the loop's things for "none" or "they", as in "until there are none left"."""
    if not (things := _things(body)[1]):
        return condition
    condition = re.sub(r"\bthey (are|have) all gone$", "none are left", condition)
    vague = r"\b(none( of them)?|(no|not any) more(?= left| on| in|$)|not any(?= left| on| in|$))"
    condition = re.sub(vague, f"no {things}", condition)
    return re.sub(r"^(they are all|they are|all of them are)\b", f"every {things} is", condition)


def over_all(condition: str, body: Sequence[Step]) -> Step | None:
    """For "until no blocks are left", if it names no place: moving them makes them no fewer."""
    said, things = _things(body)
    found = re.fullmatch(rf"(?:there (?:is|are) )?(?:no more|no|not any) (.+?){_LEFT}", condition)
    if not (things and found) or wordnet.singular(found[1].split()[-1]) != things.split()[-1]:
        return None
    if not all(map(chunks.is_content, found[1].split())):
        return None
    first = body[0].words
    if source := re.search(rf"{re.escape(said)} (?:from|off|out of) (the \w+)", first):
        return Step(Kind.UNTIL, f"there is no {things} on {source[1]}", steps=tuple(body))
    steps = (replace(body[0], words=first.replace(f" {said}", " it", 1)), *body[1:])
    return Step(Kind.FOR_EACH, f"every {things}", EACH, steps)


def about_those(condition: str, body: Sequence[Step], loops: bool) -> list[Step]:
    """After "there are cups on the desk", "one" is one of those, and "them" is all."""
    found = _PRESENT.fullmatch(condition)
    said = re.match(rf"(\w+(?: up)?) (one(?: of them)?|them{'|it' * loops})\b", body[0].words)
    if not (found and said) or not all(map(chunks.is_content, found["things"].split())):
        return list(body)
    *adjectives, noun = found["things"].split()
    named = ["every" if said[2] == "them" else "any", *adjectives, wordnet.singular(noun)]
    named += [f"that is{found['where']}"] * bool(found["where"])
    words = " ".join([said[1], *named]) + body[0].words[said.end() :]
    return [replace(body[0], words=words), *body[1:]]


def _things(body: Sequence[Step]) -> tuple[str, str]:
    """The first step's object: as it was said, and in the singular with no determiner."""
    said = chunks.tokens(body[0].words) if body and body[0].kind == Kind.GOAL else []
    phrase = []
    for word in said[1 + (said[1:2] in (["up"], ["away"])) :]:
        if word not in chunks.DETERMINERS and not chunks.is_content(word):
            break
        phrase.append(word)
    if not (named := [word for word in phrase if word not in chunks.DETERMINERS]):
        return "", ""
    return " ".join(phrase), " ".join([*named[:-1], wordnet.singular(named[-1])])
