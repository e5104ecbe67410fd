"""Replies that move nothing: to questions, statements and small talk, and hints after setbacks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tutee_core import geometry
from tutee_core.dialogue import wording
from tutee_core.dialogue.naming import Naming
from tutee_core.dialogue.questions import not_understood
from tutee_core.dialogue.references import References, is_table
from tutee_core.dialogue.replies import Reply, reply
from tutee_core.dialogue.senses import Senses
from tutee_core.errors import RequestError
from tutee_core.knowledge.experience import Experience
from tutee_core.language import verbal
from tutee_core.language.intents import Frame, Phrase
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Belief, Episode, Status, Thing, fact
from tutee_core.robots.profile import Profile

_AS_QUESTION = {"find": "where", "look": "see", "inspect": "see", "scan": "see"}


class Answers:
    def __init__(self, profile: Profile, senses: Senses, naming: Naming, memory: Memory) -> None:
        self._senses, self._naming, self._memory = senses, naming, memory
        self._experience = Experience(memory)
        self._own = [
            (one.verbs or (name.replace("_", " "),))[0] for name, one in profile.actions.items()
        ]

    def to_question(self, question: Frame) -> list[Reply]:
        if question.verb == "help":
            own = f" This robot can also {wording.listing(self._own)}." if self._own else ""
            return [reply("help", own=own, example=example(self._senses.belief))]
        if question.verb == "history":
            return [reply("answer", answer=about_the_past(self._memory.recall(1)))]
        belief = self._senses.look_around(question.phrases())
        if question.verb == "suggest":
            return [self._suggestion(belief)]
        question = replace(question, verb=_AS_QUESTION.get(question.verb, question.verb))
        references = References(belief, self._senses.focus)
        text, things = about_the_table(question, belief, references)
        if things and (question.themes or len(things) == 1):
            self._senses.focus = replace(self._senses.focus, things=tuple(t.id for t in things))
        sought = (theme for theme in question.themes if theme.noun and not references.named(theme))
        known = (self._senses.map.whereabouts(one.noun, one.adjectives) for one in sought)
        return [reply("answer", answer=text), *(reply("whereabouts", answer=k) for k in known if k)]

    def to_statement(self, statement: Frame) -> list[Reply]:
        if statement.verb == "alias":
            return [self._learn_name(statement.setting, statement.themes[0])]
        named = [theme for theme in statement.themes if theme.noun]
        if statement.verb != "at" or not named:
            raise RequestError(not_understood("I only keep note of names, and of where things are"))
        place = verbal.destination(statement)
        for theme in named:
            self._senses.map.tell(theme.text, place)
        be = "are" if len(named) > 1 or named[0].determiner == "all" else "is"
        told = f"{wording.listing([theme.text for theme in named])} {be} {place}"
        return [reply("noted", fact=wording.turned_around(told))]

    def hint(self, setbacks: int) -> list[Reply]:
        """After so many requests in a row have come to nothing."""
        if setbacks < 2:
            return []
        return [self._suggestion(self._senses.belief) if setbacks % 2 == 0 else reply("see_help")]

    def _suggestion(self, belief: Belief) -> Reply:
        line = self._experience.suggest(belief)
        return (
            reply("suggestion", line=line)
            if line
            else reply("step_by_step", example=example(belief))
        )

    def _learn_name(self, alias: str, phrase: Phrase) -> Reply:
        belief = self._senses.look_around([phrase])
        names = {t.name for t in References(belief, self._senses.focus).candidates(phrase)}
        whole_kind = phrase.noun and phrase.determiner in ("all", "any")
        meaning = (
            names.pop()
            if len(names) == 1 and not whole_kind
            else wording.name(phrase) * bool(phrase.noun)
        )
        if not meaning:
            raise RequestError(not_understood(f'I cannot tell what "{phrase.text}" is'))
        self._naming.teach(alias, meaning)
        return reply("noted", fact=f'"{alias}" means the {meaning}')


def example(belief: Belief) -> str:
    """A command that suits what is on the table."""
    loose = (t for t in belief.things if fact("graspable", t.id) in belief.facts)
    small = next((thing for thing in loose if not geometry.roomy(thing.shape)), None)
    wide = next((thing for thing in belief.things if geometry.roomy(thing.shape)), None)
    if small and wide and belief.support(small.id) != wide.id:
        return f"put the {small.name} {geometry.preposition(wide.shape)} the {wide.name}"
    return f"pick up the {small.name if small else 'red block'}"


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
    lead, found = "", references.candidates(every)
    if not found and question.verb == "exists" and phrase.determiner == "the":
        lead, found = (
            "No. ",
            references.named(phrase)
            or references.named(Phrase(noun=phrase.noun)) * bool(phrase.noun),
        )
    if not found:
        return f"I don't see {wording.missing(phrase)}.", []
    if question.verb == "colour":
        colours = wording.listing(list(dict.fromkeys(thing.colour for thing in found)))
        return f"{'It is' if len(found) == 1 else 'They are'} {colours}.", found
    if question.verb == "where" or lead:
        told = (
            f"{'the' if len(found) == 1 else 'one'} {t.name} is {wording.whereabouts(t, belief)}"
            for t in found
        )
        return lead + " ".join(map(wording.sentence, told)), found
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
