"""From a command's frames to a task about particular objects, or to a question for the user."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tutee_core import geometry
from tutee_core.dialogue import wording
from tutee_core.dialogue.references import Focus, References, is_table
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.language.intents import Frame, Phrase
from tutee_core.messages import TABLE, Belief, Code, Literal, Thing, fact
from tutee_core.planning import tasks
from tutee_core.planning.domain import did
from tutee_core.robots.primitives import Primitive

GOAL, WHAT = -1, -2
Slot = tuple[int, int]
"""A frame's index, and in it a theme's index, GOAL, or WHAT for a theme that was left out."""


@dataclass
class Request:
    """A command, with the answers that the user has given about it."""

    text: str
    frames: list[Frame]
    chosen: dict[Slot, tuple[str, ...]] = field(default_factory=dict)


class QuestionError(Exception):
    """The command cannot go on without an answer."""

    def __init__(self, text: str, slot: Slot, options: Sequence[Thing] = ()) -> None:
        super().__init__(text)
        self.text, self.slot, self.options = text, slot, tuple(thing.id for thing in options)

    @property
    def kind(self) -> str:
        return "choice" if self.options else "detail"


@dataclass(frozen=True)
class Grounded:
    goals: tuple[tasks.Condition, ...]
    result: str
    """What will be true afterwards, in words."""
    focus: Focus

    @property
    def task(self) -> tasks.Task:
        return tasks.sequence(*(tasks.goal(*goal) for goal in self.goals))


def ground(
    request: Request, belief: Belief, focus: Focus, actions: Mapping[str, Primitive]
) -> Grounded:
    steps: list[Grounded] = []
    held = belief.held
    for readings in _readings(request.frames):
        errors: list[RequestError] = []
        for index in readings:
            try:
                clause, own = (
                    _Clause(request, index, belief, focus, held),
                    actions.get(request.frames[index].verb),
                )
                steps.append(clause.ground_own(own) if own else clause.ground())
                break
            except RequestError as error:
                errors.append(error)
        else:
            raise errors[-1]
        focus = steps[-1].focus
        held = focus.things[0] if request.frames[index].verb == "pick" else held if own else ""
    # Holding something is only worth reporting when it is how things end.
    results = [
        step.result for step in steps if step is steps[-1] or not step.result.startswith("I am ")
    ]
    return Grounded(
        tuple(goal for step in steps for goal in step.goals), wording.listing(results), focus
    )


def _readings(frames: Sequence[Frame]) -> Iterator[range]:
    starts = [index for index, frame in enumerate(frames) if not frame.alternative]
    yield from map(range, starts, [*starts[1:], len(frames)])


class _Clause:
    def __init__(
        self, request: Request, index: int, belief: Belief, focus: Focus, held: str
    ) -> None:
        self._chosen, self._index, self._frame = request.chosen, index, request.frames[index]
        self._belief, self._focus, self._held = belief, focus, held
        self._references = References(belief, replace(focus, things=(held,)) if held else focus)

    def ground(self) -> Grounded:
        frame = self._frame
        places = self._places()
        themes = self._themes(places)
        if frame.verb == "pick":
            if len(themes) > 1:
                raise refusal(Code.IMPOSSIBLE, "I have only one hand, so I can hold only one thing")
            taken = Focus(
                (themes[0].id,), origin=self._belief.support(themes[0].id) or self._focus.origin
            )
            holding = (fact("holding", themes[0].id),)
            return Grounded((holding,), f"I am holding {wording.the(themes)}", taken)
        if frame.verb == "return" and not frame.goal and [t.id for t in themes] == [self._held]:
            self._frame = frame = replace(frame, verb="release", relation="on")
            if origin := self._belief.find(self._focus.origin):
                return self._put(themes, origin)
        if frame.verb == "stack" and len(themes) > 1 and (not frame.goal or is_table(frame.goal)):
            return self._tower(themes[0], themes[1:])
        if frame.verb == "release" or (
            frame.goal and is_table(frame.goal) and frame.relation in ("in", "on")
        ):
            return self._grounded(
                [fact("on", t.id, TABLE) for t in themes],
                f"{wording.are(themes)} on the table",
                themes,
            )
        if not frame.goal or is_table(frame.goal):
            raise self._where(themes)
        return self._put(themes, self._place(frame.goal, places, themes))

    def ground_own(self, action: Primitive) -> Grounded:
        """One of the profile's actions, done once for each theme."""
        frame, places = self._frame, self._places()
        themes = self._themes(places) if action.parameters else []
        rows = [[theme] for theme in themes] or [[]]
        if len(action.parameters) == 2:
            if not frame.goal or is_table(frame.goal):
                told = action.says.format_map(
                    dict(zip(action.parameters, (themes[0].name, "..."), strict=True))
                )
                raise QuestionError(
                    wording.sentence(f"{told.replace('the ...', 'what')}?"), (self._index, GOAL)
                )
            rows = [[theme, self._place(frame.goal, places, themes)] for theme in themes]
        goals = tuple((fact(did(frame.verb), *(thing.id for thing in row)),) for row in rows)
        done = [
            action.says.format_map(
                {name: thing.name for name, thing in zip(action.parameters, row, strict=True)}
            )
            for row in rows
        ]
        focus = replace(
            self._focus, things=tuple(thing.id for thing in themes) or self._focus.things
        )
        return Grounded(goals, f"I have finished {wording.listing(done)}", focus)

    def _put(self, themes: list[Thing], place: Thing) -> Grounded:
        relation, shape = self._frame.relation, place.shape
        if relation == "in" and not geometry.hollow(shape):
            raise refusal(
                Code.IMPOSSIBLE, f"nothing can go in the {place.name}, because it is solid"
            )
        if relation not in ("in", "on"):
            side = "any" if relation == "beside" else relation
            goal = [fact("beside", thing.id, side, place.id) for thing in themes]
        elif (not geometry.hollow(shape) and not geometry.roomy(shape)) or (
            self._frame.verb == "stack" and len(themes) > 1
        ):
            return self._tower(place, themes)
        else:
            relation = geometry.preposition(shape)
            # The hand cannot get down beside something tall, so short things go first.
            ordered = sorted(themes, key=lambda t: round(t.shape.top - t.shape.bottom, 2))
            goal = [fact("within", thing.id, place.id) for thing in ordered]
        result = f"{wording.are(themes)} {wording.RELATIONS[relation]} the {place.name}"
        return self._grounded(goal, result, themes, place.id)

    def _tower(self, base: Thing, above: list[Thing]) -> Grounded:
        goal = [
            fact("on", upper.id, lower.id)
            for lower, upper in zip([base, *above], above, strict=False)
        ]
        result = f"{wording.are(above)} {'stacked ' * (len(above) > 1)}on the {base.name}"
        return self._grounded(goal, result, above, base.id)

    @staticmethod
    def _grounded(
        goal: list[Literal], result: str, themes: list[Thing], place: str = ""
    ) -> Grounded:
        return Grounded((tuple(goal),), result, Focus(tuple(thing.id for thing in themes), place))

    def _places(self) -> list[Thing]:
        """What the destination could be."""
        goal = self._frame.goal
        if goal is None or is_table(goal):
            return []
        if goal.determiner == "it":
            ids = (*self._focus.things[-1:], self._focus.place)
            return [thing for thing_id in ids if (thing := self._belief.find(thing_id))]
        return self._candidates(goal, GOAL)

    def _place(self, goal: Phrase, places: list[Thing], themes: list[Thing]) -> Thing:
        others = [place for place in places if place not in themes]
        if goal.determiner in ("it", "there"):
            if not others:
                raise self._where(themes)
            return others[0]
        places = others or places
        if self._frame.relation == "in":
            places = [place for place in places if geometry.hollow(place.shape)] or places
        if len(places) > 1 and goal.determiner != "any":
            raise self._which(goal, places, GOAL)
        return self._handiest(places)[0]

    def _themes(self, places: list[Thing]) -> list[Thing]:
        phrases = self._frame.themes
        if not phrases and self._frame.verb == "stack" and not self._frame.goal:
            raise QuestionError("What should I stack?", (self._index, WHAT))
        if not phrases and self._held and self._frame.verb != "pick":
            phrases = (Phrase("it", "it"),)
        if not phrases:
            if self._frame.verb == "release":
                raise refusal(Code.IMPOSSIBLE, "I am not holding anything")
            verb = {"pick": "pick up", "put": "move"}.get(
                self._frame.verb, self._frame.verb.replace("_", " ")
            )
            raise QuestionError(f"What should I {verb}?", (self._index, WHAT))
        themes: list[Thing] = []
        for slot, phrase in enumerate(phrases):
            found = self._candidates(phrase, slot)
            if (self._index, slot) not in self._chosen:
                others = [t for t in found if t not in themes and [t] != places]
                found = self._narrow(phrase, others or found, places, slot)
            themes += [thing for thing in found if thing not in themes]
        return themes

    def _narrow(
        self, phrase: Phrase, found: list[Thing], places: list[Thing], slot: int
    ) -> list[Thing]:
        if phrase.determiner in ("it", "them"):
            return found
        if not (phrase.noun or phrase.adjectives):  # "Everything" is not the crockery too.
            found = [thing for thing in found if not geometry.roomy(thing.shape)] or found
        if len(found) < phrase.count:
            raise failure(Code.NOT_FOUND, f"I see only {wording.inventory(found)}")
        if phrase.determiner == "all" and phrase.count in (0, len(found)):
            return sorted(
                found, key=lambda t: (t.id != self._held, not t.shape.level, t.shape.bottom)
            )
        if len(places) == 1 and self._frame.relation in ("in", "on"):
            away = [
                thing for thing in found if places[0].id not in self._references.supports(thing.id)
            ]
            found = away if len(away) >= max(phrase.count, 1) else found
        if phrase.determiner == "any":
            return self._handiest(found)[: max(phrase.count, 1)]
        if self._frame.verb != "pick":
            found = [thing for thing in found if thing.id == self._held] or found
        if len(found) > 1:
            raise self._which(phrase, found, slot)
        return found

    def _candidates(self, phrase: Phrase, slot: int) -> list[Thing]:
        if (ids := self._chosen.get((self._index, slot))) is not None:
            found = [thing for thing in self._belief.things if thing.id in ids]
        else:
            found = self._references.candidates(phrase)
        if found or phrase.determiner == "there":
            return found
        if phrase.determiner in ("it", "them"):
            if self._focus.things:
                raise failure(Code.NOT_FOUND, f"I no longer see {phrase.determiner}")
            raise QuestionError(f'What do you mean by "{phrase.text}"?', (self._index, WHAT))
        visible = [thing for thing in self._belief.things if thing.id != self._belief.held]
        alike = (
            self._references.candidates(Phrase(noun=phrase.noun), visible) if phrase.noun else []
        )
        only = (
            f", only {wording.inventory(alike)}"
            if alike and phrase.adjectives and not phrase.anchor
            else ""
        )
        unseen = "I cannot see what is hidden or far out of reach"
        raise failure(Code.NOT_FOUND, f"I don't see {wording.missing(phrase)}{only}. {unseen}")

    def _where(self, themes: list[Thing]) -> QuestionError:
        text = f"Where should I put {wording.the(themes)}?"
        if self._frame.relation in geometry.SIDES and not self._frame.goal:
            text = wording.sentence(f"{wording.RELATIONS[self._frame.relation]} what?")
        return QuestionError(text, (self._index, GOAL))

    def _which(self, phrase: Phrase, options: list[Thing], slot: int) -> QuestionError:
        name = " ".join([*phrase.adjectives, phrase.noun or "one"])
        text = f"Which {name} do you mean: {wording.choices(options, self._belief)}?"
        return QuestionError(text, (self._index, slot), options)

    def _handiest(self, things: list[Thing]) -> list[Thing]:
        facts = self._belief.facts

        def effort(thing: Thing) -> tuple[bool, bool, bool, float]:
            usable = fact("reachable", thing.id) in facts and fact("graspable", thing.id) in facts
            covered = any(f.name == "on" and f.args[1] == thing.id for f in facts)
            return (
                thing.id != self._held,
                not usable,
                covered,
                float(np.linalg.norm(geometry.centre(thing.shape))),
            )

        return sorted(things, key=effort)
