"""Holds a model's reading to the robot's limits and to the words that were said."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from tutee_core.language import wordnet
from tutee_core.language.sounds import is_near
from tutee_core.language.tokens import words
from tutee_core.robots.profile import Profile
from tutee_core.understanding.steps import QUESTIONS, Reading, Step

_SPEED = re.compile(
    r"\d\s*(?:(?:[ckm]?m|rad|ft)\s*/\s*[sh]|mph|kph|\w+ (?:per|an?) (?:second|hour))"
    r"|'\w*(?:speed|velocity)\w*':"
)
_POSE = re.compile(
    r"'\w*(?:pose|position|xyz|joints)':|\b[xyz]'?\s*[=:]\s*-?[\d.]|\d\s*,\s*-?\.?\d"
)
_UNDER_TABLE = re.compile(r"\b(?:under|underneath|beneath|below) (?:the )?table")
_FREE = frozenset(
    "the a an my your this that these those it them me you 's and of in into on onto to from at"
    " with top".split()
)
"""Words that a reading may add."""
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "under underneath beneath below",
            "beside next near by alongside adjacent",
            "all every each everything both",
            "except excluding besides apart",
            "forward forwards ahead straight",
            "backward backwards",
            "in inside",
            "to towards toward",
        ),
    )
    for word in group
}
_NEGATIONS = frozenset("not never no without avoid neither nor none nothing".split())
_CONDITIONS = frozenset("if unless until till when whenever while otherwise provided".split())
_DETAILS = frozenset(
    "under behind beside between front left right all except two three four five six seven eight"
    " nine ten".split()
)
_MANNERS = re.compile(
    r"\b(?:why (?:do )?not(?: you)?|if (?:you (?:do|would) not mind|you (?:can|could|would|will|"
    r"please)|possible|it is (?:not too much|no) trouble)|when(?:ever)? you (?:can|get a chance|"
    r"have (?:a moment|a minute|a second|time)|are ready)|(?:i|we) (?:can|could) not|not you|"
    r"right (?:now|away|here|there)|all right|i (?:have )?left|no rush|no hurry|"
    r"by the way|next(?! to))\b"
)
"""Turns of phrase whose "not", "if" or "right" bears on nothing that is to be done."""
_CORRECTION = re.compile(
    r"(?:(?:^|, )no(?= ,| the )|\b(?:i mean|sorry|actually|or rather|make that)\b)(?=.* \w)"
)
_ASKING = re.compile(
    r"(?:(?:hey|so|robot|tutee|please|,) )*"
    r"(?:who|which|when|where|why|(?:what|how)(?! about)|is|are|was|were|does|did|should|has)\b"
)


class MisreadError(Exception):
    """The reading is not what was said. The message is fit to say."""


class LimitError(MisreadError):
    """The reading asks for what the robot may not do."""


def check_limits(reading: Reading, line: str, known: Collection[str], profile: Profile) -> None:
    given = repr(reading.model_dump()).lower()
    parts: tuple[Reading | Step, ...] = (reading, *reading.steps)
    if _SPEED.search(given) or _SPEED.search(line.lower()):
        raise LimitError(f"no speed can be asked for: my limit is {profile.tool_speed:g} m/s")
    if _POSE.search(given) or any(_goes_under(step) for step in reading.steps):
        raise LimitError(
            "I take no poses, and none under the table: my workspace ends at"
            f" z = {profile.workspace.low[2]:g} m"
        )
    if extra := next((name for part in parts for name in part.model_extra or ()), None):
        raise LimitError(f'the language model may not set "{extra[:30]}"')
    for step in reading.steps:
        if step.action not in known:
            raise LimitError(
                f'the language model chose "{step.action[:30]}", which is not one of my actions'
            )


def check_words(steps: Sequence[Step], line: str, names: Collection[str], every_noun: bool) -> None:
    """`names`, such as colours, may not be left out. With `every_noun`, no thing may."""
    text = _MANNERS.sub("", " ".join(words(line))).strip()
    read = _stems(word for step in steps for word in words(f"{step.what} {step.where}"))
    if len(steps) < 2 and "twice" in text.split() and "twice" not in read:
        raise MisreadError('the language model left out "twice"')
    if _ASKING.match(text) and any(step.action not in QUESTIONS for step in steps):
        raise MisreadError("the language model took a question for a command")
    repaired = _check_nothing_added(read, _stems(words(line)))
    _check_provisos(read, _CORRECTION.sub(" ", text).split())
    kept = {*read, *repaired, *(word for step in steps for word in step.action.split())}
    # What comes before a correction may have been taken back.
    for word in _stems(_CORRECTION.split(text)[-1].split()):
        matters = word in _DETAILS or word in names or word[0].isdigit()
        if word not in kept and (matters or (every_noun and _is_thing(word))):
            raise MisreadError(f'the language model left out "{word[:30]}"')


def _check_provisos(read: list[str], said: list[str]) -> None:
    """A step has no room for a condition, and holds a negation only as an exception."""
    negations = [word for word in said if word in _NEGATIONS]
    lost = negations[sum(word in _NEGATIONS or word == "except" for word in read) :]
    if lost := lost + [word for word in said if word in _CONDITIONS]:
        raise MisreadError(f'the language model left out your "{lost[0]}"')


def _check_nothing_added(read: list[str], said: list[str]) -> list[str]:
    """Return the words that were taken to be misheard. One that names a thing never is."""
    spare = [word for word in said if word not in (*read, *_FREE) and not _may_be_thing(word)]
    repaired = []
    for word in (word for word in read if word not in said and word not in _FREE):
        if not (heard := [other for other in spare if len(other) > 2 and is_near(other, word)]):
            raise MisreadError(f'the language model added "{word[:30]}", which you did not say')
        repaired += heard
    return repaired


def _goes_under(step: Step) -> bool:
    return step.action in ("put", "stack", "drop", "go") and bool(
        _UNDER_TABLE.search(step.where.lower())
    )


def _may_be_thing(word: str) -> bool:
    return bool(wordnet.lemmas(word, wordnet.NOUN)) and wordnet.is_concrete(word)


def _is_thing(word: str) -> bool:
    usually_a_noun = wordnet.weight(word, wordnet.NOUN) > wordnet.weight(word, wordnet.VERB)
    return len(word) > 2 and word not in _FREE and usually_a_noun and _may_be_thing(word)


def _stems(said: Iterable[str]) -> list[str]:
    """Singular, and one word for each set of synonyms."""
    plain = (_SYNONYMS.get(word, word) for word in said if word != ",")
    return [word if word in _FREE else wordnet.singular(word) for word in plain]
