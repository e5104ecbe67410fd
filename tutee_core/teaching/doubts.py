"""Decides a condition from the camera as true, false or unsure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product

from tutee_core.discourse import wording
from tutee_core.discourse.references import asked_words
from tutee_core.discourse.setting import Refers
from tutee_core.knowledge.certainty import Doubt, Verdict, judge
from tutee_core.language import prose
from tutee_core.language.intents import Phrase
from tutee_core.messages import Belief, Match, Thing
from tutee_core.teaching import conditions
from tutee_core.teaching.conditions import Condition

LOOKS = 2
"""Before it asks."""
_MOST_TRIED = 8


def decide(
    condition: Condition,
    references: Callable[[Belief], Refers],
    belief: Belief,
    threshold: float,
    told: Mapping[Doubt, bool],
) -> Verdict:
    """It is unsure only of a doubt that could change the answer. `told` outranks the camera."""
    verdicts = {
        doubt: told.get(doubt, judge(match.fit, threshold))
        for thing in belief.things
        for match in thing.matches
        for doubt in [Doubt(thing.id, match.word)]
    }
    groups = [{*nouns, *others} for nouns, others in map(asked_words, _phrases(condition))]
    doubts = [
        doubt
        for doubt, verdict in verdicts.items()
        if verdict is None
        and any(
            doubt.word in words
            and all(verdicts.get(Doubt(doubt.thing, w)) is not False for w in words)
            for words in groups
        )
    ]
    if len(doubts) > _MOST_TRIED:
        return doubts[0]

    def holds(guesses: tuple[bool, ...]) -> bool:
        fits = verdicts | dict(zip(doubts, guesses, strict=True))

        def settled(thing: Thing) -> Thing:
            matches = (
                Match(m.word, float(bool(fits[Doubt(thing.id, m.word)]))) for m in thing.matches
            )
            return replace(thing, matches=tuple(matches))

        sure = replace(belief, things=tuple(map(settled, belief.things)))
        return conditions.holds(condition, references(sure), sure)

    answers = {guesses: holds(guesses) for guesses in product((False, True), repeat=len(doubts))}
    for at, doubt in enumerate(doubts):
        if any(answers[(*one[:at], False, *one[at + 1 :])] != answers[one] for one in answers):
            return doubt
    return answers[(False,) * len(doubts)]


def question(doubt: Doubt, condition: Condition, belief: Belief) -> str:
    is_noun = any(doubt.word in asked_words(phrase)[0] for phrase in _phrases(condition))
    word, name = prose.counted(doubt.word, 1) if is_noun else doubt.word, belief.name(doubt.thing)
    alike = [thing for thing in belief.things if thing.name == name]
    labels = wording.distinctions(alike, belief) if alike[1:] else []
    which = f" ({labels[[thing.id for thing in alike].index(doubt.thing)]})" if labels else ""
    return f"I cannot tell whether what I take for the {name}{which} is {word}. Is it?"


def _phrases(condition: Condition) -> list[Phrase]:
    return [inner for phrase in conditions.phrases(condition) for inner in phrase.walk()]
