"""Answers to questions about the table and about the past."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core.dialogue import wording
from tutee_core.dialogue.references import References, is_table
from tutee_core.language.intents import Frame, Phrase
from tutee_core.messages import Belief, Episode, Status, Thing


def about_the_table(
    question: Frame, belief: Belief, references: References
) -> tuple[str, list[Thing]]:
    """The answer, and the objects that it is about."""
    if question.verb == "holding":
        held = belief.find(belief.held)
        return (f"I am holding the {held.name}.", [held]) if held else ("My hand is empty.", [])
    phrase = question.themes[0] if question.themes else Phrase("anything")
    if phrase.anchor and is_table(phrase.anchor) and not (phrase.noun or phrase.adjectives):
        phrase = Phrase("anything")
    every = (
        phrase
        if phrase.determiner in ("it", "them") or phrase.rank
        else replace(phrase, determiner="all")
    )
    if not (found := references.candidates(every)):
        return f"I don't see {wording.missing(phrase)}.", []
    if question.verb == "where":
        told = (
            f"{'the' if len(found) == 1 else 'one'} {t.name} is {wording.whereabouts(t, belief)}"
            for t in found
        )
        return " ".join(map(wording.sentence, told)), found
    seen = [thing for thing in found if thing.id != belief.held]
    lead = {"count": f"{wording.number(len(found)).title()}. ", "exists": "Yes. "}.get(
        question.verb, ""
    )
    lines = [f"I see {wording.inventory(seen)}."] if seen else []
    places: dict[str, list[Thing]] = {}
    for thing in found:
        places.setdefault(wording.resting(thing, belief), []).append(thing)
    lines += [
        wording.sentence(f"{wording.are(things)} {at}") for at, things in places.items() if at
    ]
    return lead + " ".join(lines), found


def about_the_past(episodes: Sequence[Episode]) -> str:
    if not episodes:
        return "I have not been asked to do anything yet."
    last = episodes[0]
    ending = (
        "I did it"
        if last.outcome.status == Status.DONE
        else f"I did not finish: {last.outcome.reason}"
    )
    return f'I was last told "{last.text}", and {ending}.'
