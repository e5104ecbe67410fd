"""Lines about the rules themselves: listing them, removing them, and giving one as a formula."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product, starmap
from typing import NamedTuple

from tutee_core.language import chunks, wordnet
from tutee_core.language.directives import counted
from tutee_core.rules.rule import Rule

LIST, DEFAULTS, REMOVE, ALLOW, ADD = "list", "defaults", "remove", "allow", "add"
_KIND = r"((safety|default|household|hazard|built in|standard) )"
_RULES = rf"(all )?(of )?((the|your|my|our|any) )?(current )?{_KIND}?rules?"
_DROP = r"(forget|remove|delete|drop|cancel|lift|scrap|erase|revoke|clear|get rid of)( about)?"
_PATTERNS = {
    LIST: (
        rf"(what are|list|show( me)?|tell me( about)?|read( me| out)?|do you have|are there) "
        rf"{_RULES}( again| so far| now)?( (that )?you (have|keep|follow|know))?",
        rf"(tell me )?(what|which) {_KIND}?rules? (are there|are in force|(do |must )?you .+|"
        r"(have|did) i .+|are you .+)",
        r"what (are you not allowed to do|must you (not|never) do|is forbidden)|rules",
    ),
    REMOVE: (
        rf"{_DROP} (?P<words>(.+ )?rules?( .+)?)",
        r"(?P<words>(.+ )?rules?( .+)?) (no longer applies|does not apply any ?more|is lifted)",
    ),
    ALLOW: (
        r"you (may|can|are allowed to) (?P<words>.+ (again|now|from now on|after all))",
        r"(it is (ok|okay|fine) to|you (may|can) now|you are now allowed to) (?P<words>.+)",
    ),
}
_LABEL = re.compile(
    r"\s*(?:(?:add|here is|here's) )?(?:an? )?(?:new )?(?:rule|ltl)\s*[:,]\s*", re.I
)
_FORMULA = re.compile(r"\s*(forall\s+[a-z]\d?\s*[:.,]|[GFX]+[\s(!]|\[\]|<>|[!(□◇¬]|[a-z_]+\()")
_FILLERS = frozenset(
    "rule about against regarding concerning saying say that which not never number again now "
    "from on after all to of for you i the a an my your gave told do it ,".split()
)


class Asked(NamedTuple):
    act: str = ""
    words: str = ""


def asked(text: str) -> Asked:
    """One with no act, if the line is none of these."""
    if label := _LABEL.match(text):
        return Asked(ADD, text[label.end() :])
    if is_formula(text):
        return Asked(ADD, text)
    said = chunks.tokens(text)
    lines = " ".join(said).rstrip(" ."), " ".join(chunks.closed(chunks.opened(said)))
    for act, patterns in _PATTERNS.items():
        for found in filter(None, starmap(re.fullmatch, product(patterns, lines))):
            is_default = act == LIST and re.search(_KIND, found[0])
            return Asked(DEFAULTS if is_default else act, found.groupdict().get("words") or "")
    return Asked()


def is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text) and re.search(r"\w\(|^\s*(forall|[GF]) ", text))


def is_the_latest(words: str) -> bool:
    return bool(re.fullmatch(r"(that|this|(the |my )?(new|last|latest|newest)) rule", words))


def meant(words: str, rules: Sequence[Rule]) -> list[Rule]:
    """By number, or else those that have all of the words that matter."""
    said = words.split()
    if re.fullmatch(r"(all|every) (of )?(the |your |my )?rules?|(the |your |my )rules", words):
        return list(rules)
    if is_the_latest(words):
        return list(rules[-1:])
    if re.fullmatch(r"(the )?(\S+ rule|rule (number )?\S+)", words) and (at := counted(words)):
        return list(rules[-1:] if at < 0 else rules[at - 1 : at])
    wanted = _stems(said) - _FILLERS
    return [one for one in rules if wanted <= _stems(chunks.tokens(f"{one.title} {_plain(one)}"))]


def _plain(rule: Rule) -> str:
    return re.sub(r"[\W_]+", " ", rule.text)


def _stems(said: Sequence[str]) -> set[str]:
    return {w if w in _FILLERS else chunks.plain_verb(wordnet.singular(w)) for w in said}
