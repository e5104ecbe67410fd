"""What people said of a thing outranks what the model makes of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.knowledge import likeness
from tutee_core.knowledge.certainty import PLAUSIBLE
from tutee_core.knowledge.ownership import is_short_for, owner
from tutee_core.messages import Match, Sense, Tag, Thing
from tutee_core.vocabulary import Vocabulary, headwords

KINDS = (Sense.KIND, Sense.CORRECTED)
NAMES = (Sense.ONE, Sense.CALLED)


def as_shown(thing: Thing, own: Sequence[Tag], known: Sequence[Tag], words: Vocabulary) -> Thing:
    """`own` are the tags that it was recognised by, the nearest first, and `known` are all."""
    if not known:
        return thing
    kind = next((tag for tag in own if tag.sense in KINDS), None)
    colour = next((tag.name for tag in own if tag.sense == Sense.COLOUR), "")
    denied = [tag.name for tag in own if tag.sense == Sense.NOT]
    names = [tag.name for tag in own if tag.sense in NAMES or tag is kind]
    # To call a ball a toy is not to say that it is no ball.
    if kind and kind.sense == Sense.KIND and _covers(kind.name, thing.noun, words):
        kind = None
    unnamed = any(_covers(name, thing.noun, words) for name in denied)
    noun = kind.name if kind else "thing" if unnamed else thing.noun
    closed = [t.name for t in known if t.sense in NAMES and not headwords(t.name, words.nouns)]

    def fit(match: Match) -> float:
        word = match.word
        if headwords(word, words.colours) and word not in names:
            return float(colour in (word, *headwords(word, words.colours))) if colour else match.fit
        is_whole = owner(word) and word in closed  # Then "my mug" is not "my old mug" too.
        if word in names or (not is_whole and any(is_short_for(word, name) for name in names)):
            return 1.0
        if word in closed or owner(word) or any(_covers(name, word, words) for name in denied):
            return 0.0
        if kind and _covers(word, noun, words):
            return 1.0
        if kind and headwords(word, words.nouns):
            return min(match.fit, PLAUSIBLE if kind.sense == Sense.KIND else 0.0)
        return match.fit

    matches = tuple(Match(match.word, fit(match)) for match in thing.matches)
    others = tuple(name for name in names if name != noun)
    return replace(thing, noun=noun, colour=colour or thing.colour, matches=matches, names=others)


def _covers(word: str, noun: str, words: Vocabulary) -> bool:
    """Whether whatever is a `noun` is a `word`."""
    if owner(word) or owner(noun):
        return word == noun
    return likeness.fit(word, Thing("", noun, ""), words) >= likeness.KIND
