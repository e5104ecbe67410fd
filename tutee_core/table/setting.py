"""The dialogue's setting for an arm at a table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from tutee_core import geometry
from tutee_core.discourse import choosing, ellipsis, wording
from tutee_core.discourse.questions import Request
from tutee_core.discourse.references import References, is_table
from tutee_core.discourse.setting import Focus, Grounded
from tutee_core.discourse.subgoals import Subgoals
from tutee_core.knowledge import states
from tutee_core.knowledge.certainty import judge
from tutee_core.knowledge.semantic_map import on_the_table
from tutee_core.language import prose
from tutee_core.language.intents import REFER, Frame, Phrase
from tutee_core.language.verbal import RELATIONS
from tutee_core.messages import TABLE, Belief, Literal, Thing, fact
from tutee_core.robots.profile import Profile
from tutee_core.table import restoring
from tutee_core.table.grounding import ground
from tutee_core.tasks import Condition


class Table:
    sees_all = True
    references, which = staticmethod(References), staticmethod(choosing.which)
    whereabouts, changes = staticmethod(on_the_table), staticmethod(restoring.changes)

    def __init__(self, profile: Profile) -> None:
        self.domain, self._own, self._area = profile.domain, profile.actions, profile.placing
        self._subgoals = Subgoals(self.domain)
        own = [(one.verbs or (name.replace("_", " "),))[0] for name, one in self._own.items()]
        self.abilities = (
            "I can pick things up, put them in, on or beside other things, and stack them."
        )
        self.abilities += f" This robot can also {prose.listing(own)}." * bool(own)

    def request(self, text: str, frames: Sequence[Frame]) -> Request:
        plain = ellipsis.plain_request(text, frames)
        return replace(plain, frames=tuple(map(ellipsis.as_handling, plain.frames)))

    def is_deed(self, frame: Frame) -> bool:
        return frame.verb in self._own or frame.verb not in ellipsis.LOOKING

    def can(self, frame: Frame) -> bool:
        frame = ellipsis.as_handling(frame)
        return not self.is_deed(frame) or self._subgoals.parts(frame.verb) is not None

    def restorations(
        self, wanted: Mapping[str, Belief], look: Callable[[], Belief]
    ) -> Iterator[Grounded]:
        return restoring.restorations(wanted, look, self._area)

    def is_lasting(self, step: Literal) -> bool:
        return step.name in self._own

    def ground(
        self, request: Request, belief: Belief, focus: Focus, spared: Sequence[Thing]
    ) -> Grounded:
        references = References(belief, focus)
        for frame in (frame for frame in request.frames if frame.verb != REFER):
            named = [thing for theme in frame.themes for thing in references.candidates(theme)]
            self._subgoals.require_action(frame, named, belief)
        return ground(request, belief, focus, self._own, self._subgoals.parts, spared)

    def worded(self, goal: Condition, belief: Belief) -> Grounded | None:
        plans, results = [], []
        for part in goal:
            if part.negated or not part.args or not (thing := belief.find(part.args[0])):
                return None
            if part.name == "holding":
                plans.append(f"pick up the {thing.name}")
                results.append(f"I am holding the {thing.name}")
            elif where := _destination(part, belief):
                plans.append(f"put the {thing.name} {where}")
                results.append(f"the {thing.name} is {where}")
            else:
                return None
        focus = Focus(tuple(part.args[0] for part in goal))
        return Grounded((goal,), prose.listing(plans), prose.listing(results), focus)

    def result(self, grounded: Grounded, before: Belief, after: Belief) -> str:
        return grounded.result

    def answer(self, question: Frame, belief: Belief, focus: Focus) -> tuple[str, list[Thing]]:
        return about_the_table(question, belief, References(belief, focus))

    def example(self, belief: Belief) -> str:
        return example(belief)


def _destination(part: Literal, belief: Belief) -> str:
    if part.args[-1] == TABLE:
        return "on the table"
    if part.name not in ("on", "within", "beside") or not (place := belief.find(part.args[-1])):
        return ""
    relation = part.args[1] if part.name == "beside" else geometry.preposition(place.shape)
    return f"{RELATIONS.get(relation, 'next to')} the {place.name}"


def example(belief: Belief) -> str:
    """A command that suits what is on the table."""
    loose = (t for t in belief.things if fact("graspable", t.id) in belief.facts)
    small = next((thing for thing in loose if not geometry.roomy(thing.shape)), None)
    wide = next((thing for thing in belief.things if geometry.roomy(thing.shape)), None)
    if small and wide and belief.support(small.id) != wide.id:
        return f"put the {small.name} {geometry.preposition(wide.shape)} the {wide.name}"
    return f"pick up the {small.name if small else 'red block'}"


def _state(phrase: Phrase, references: References) -> tuple[str, list[Thing]] | None:
    """The answer to "is the box open?", which may be that it cannot tell."""
    word = phrase.adjectives[-1] if phrase.adjectives else ""
    if phrase.determiner not in ("the", "it") or not (other := states.opposite(word)):
        return None
    things = references.candidates(replace(phrase, adjectives=phrase.adjectives[:-1]))
    verdicts = [judge(sum(m.fit for m in t.matches if m.word == word)) for t in things]
    told = [
        f"I cannot tell whether the {thing.name} is {word} or {other}."
        if verdict is None
        else f"The {thing.name} looks {word if verdict else other}."
        for thing, verdict in zip(things, verdicts, strict=True)
    ]
    lead = "Yes. " * ({*verdicts} == {True}) + "No. " * ({*verdicts} == {False})
    return (lead + " ".join(told), things) if things else None


def about_the_table(
    question: Frame, belief: Belief, references: References
) -> tuple[str, list[Thing]]:
    """The answer, and the objects that it is about."""
    if question.verb == "holding":
        return wording.in_hand(belief)
    phrase = question.themes[0] if question.themes else Phrase("anything")
    if phrase.anchor and is_table(phrase.anchor) and not (phrase.noun or phrase.adjectives):
        phrase = Phrase("anything")
    every = (
        phrase
        if phrase.determiner in ("it", "them") or phrase.rank
        else replace(phrase, determiner="all")
    )
    if question.verb == "exists" and (state := _state(phrase, references)):
        return state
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
        colours = prose.listing(list(dict.fromkeys(thing.colour for thing in found)))
        return f"{'It is' if len(found) == 1 else 'They are'} {colours}.", found
    if question.verb == "where" or lead:
        told = (
            f"{'the' if len(found) == 1 else 'one'} {t.name} is {wording.whereabouts(t, belief)}"
            for t in found
        )
        return lead + " ".join(map(prose.sentence, told)), found
    seen = [thing for thing in found if thing.id != belief.held]
    lead = {"count": f"{prose.number(len(found)).title()}. ", "exists": "Yes. "}.get(
        question.verb, ""
    )
    lines = [f"I see {wording.inventory(seen)}."] if seen else []
    places: dict[str, list[Thing]] = {}
    for thing in found:
        places.setdefault(wording.resting(thing, belief), []).append(thing)
    lines += [prose.sentence(f"{wording.are(things)} {at}") for at, things in places.items() if at]
    return lead + " ".join(lines), found
