"""From a command's frames to a task about particular objects, or to a question for the user."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutee_core import geometry, tasks
from tutee_core.discourse import wording
from tutee_core.discourse.choosing import which
from tutee_core.discourse.questions import GOAL, WHAT, NotFoundError, QuestionError, Request, detail
from tutee_core.discourse.references import References, is_table
from tutee_core.discourse.setting import Focus, Grounded
from tutee_core.discourse.states import ActionState, action_state
from tutee_core.errors import RequestError, failure, refusal
from tutee_core.language import prose
from tutee_core.language.intents import REFER, Phrase, settled
from tutee_core.language.verbal import RELATIONS, verb_for
from tutee_core.messages import TABLE, Belief, Code, Literal, Thing, fact
from tutee_core.planning.terms import did
from tutee_core.robots.primitives import Primitive

Parts = Callable[[str], int | None]
"""How many objects a verb needs."""
_WISHING = frozenset("want need like love sure go goes belongs belong be should".split())
_DESTINATIONS = ("", "in", "on", "beside", *geometry.SIDES)


@dataclass(frozen=True)
class _Context:
    """What a clause is read against, as the clauses before it have left things."""

    request: Request
    belief: Belief
    focus: Focus
    parts: Parts
    spared: Sequence[Thing]
    held: str
    handled: frozenset[str] = frozenset()


def ground(
    request: Request,
    belief: Belief,
    focus: Focus,
    actions: Mapping[str, Primitive],
    parts: Parts,
    spared: Sequence[Thing],
) -> Grounded:
    steps: list[Grounded] = []
    context = _Context(request, belief, focus, parts, spared, belief.held)
    starts = [index for index, frame in enumerate(request.frames) if not frame.alternative]
    for readings in map(range, starts, [*starts[1:], len(request.frames)]):
        verb = request.frames[readings[0]].verb
        steps.append(step := _best_reading(context, readings, actions.get(verb)))
        held = (
            step.focus.things[0]
            if verb == "pick"
            else context.held
            if verb in (*actions, REFER)
            else ""
        )
        context = replace(
            context, focus=step.focus, held=held, handled=context.handled | {*step.focus.things}
        )
    wished = all(_WISHING.intersection(frame.wording.split()) for frame in request.frames)
    # Holding something is only worth reporting when it is how things end.
    told = [step for step in steps if step is steps[-1] or not step.result.startswith("I am ")]
    goals = _together([goal for step in steps for goal in step.goals], wished)
    return Grounded(
        goals,
        (", then " if len(goals) > 1 else " and ").join(step.plan for step in told),
        prose.listing(list(dict.fromkeys(step.result for step in told))),
        context.focus,
        meant={phrase: ids for step in steps for phrase, ids in step.meant.items()},
    )


def _together(goals: list[tasks.Condition], wished: bool) -> tuple[tasks.Condition, ...]:
    """Clauses that describe how things should end up are one goal, in whatever order they come.

    So are those of a tower, as "A on B and B on C" would otherwise take A off again.
    """
    merged: list[tasks.Condition] = []
    for goal in goals:
        earlier = merged[-1] if merged else ()
        others = {one.args[:1] for one in earlier}.isdisjoint(one.args[:1] for one in goal)
        bases = {one.args[1] for one in earlier if one.name == "on"}
        beneath = any(one.name == "on" and one.args[0] in bases for one in goal)
        if earlier and others and (wished or (beneath and TABLE not in goal[0].args)):
            merged[-1] += goal
        else:
            merged.append(goal)
    return tuple(merged)


def _best_reading(context: _Context, readings: range, own: Primitive | None) -> Grounded:
    """The first that fits what is in view, but one with work to do before one with none."""
    idle, errors = list[Grounded](), list[RequestError]()
    for index in readings:
        clause = _Clause(context, index)
        try:
            grounded = clause.ground_own(own) if own else clause.ground()
        except RequestError as error:
            errors.append(error)
        else:
            grounded = replace(grounded, meant=clause.meant)
            references = References(context.belief, context.focus)
            if not all(
                grounded.focus.place in references.supports(t) for t in grounded.focus.things
            ):
                return grounded
            idle.append(grounded)
    if not idle:
        raise errors[0]
    return idle[0]


class _Clause:
    def __init__(self, context: _Context, index: int) -> None:
        self._context, self._index, self._frame = context, index, context.request.frames[index]
        self._request, self._chosen = context.request, context.request.chosen
        self._belief, self._focus, self._held = context.belief, context.focus, context.held
        focus = replace(self._focus, things=(self._held,)) if self._held else self._focus
        self._references = References(self._belief, focus)
        self.meant: dict[Phrase, tuple[str, ...]] = {}

    def ground(self) -> Grounded:
        frame = self._frame
        if frame.relation not in _DESTINATIONS:
            raise refusal(Code.IMPOSSIBLE, f"I cannot put one thing {frame.relation} others")
        places = self._places()
        themes = self._themes(places)
        if frame.verb == REFER:
            return Grounded((), "", "", self._focus)
        if frame.verb == "pick":
            if len(themes) > 1:
                raise refusal(Code.IMPOSSIBLE, "I have only one hand, so I can hold only one thing")
            taken = Focus(
                (themes[0].id,), origin=self._belief.support(themes[0].id) or self._focus.origin
            )
            holding = (fact("holding", themes[0].id),)
            offered = " for you, since I cannot hand things over" * bool(frame.recipient)
            named = wording.the(themes)
            return Grounded((holding,), f"pick up {named}", f"I am holding {named}{offered}", taken)
        if frame.verb == "return" and not frame.goal and [t.id for t in themes] == [self._held]:
            self._frame = frame = replace(frame, verb="release", relation="on")
            if origin := self._belief.find(self._focus.origin):
                return self._put(themes, origin)
        if frame.verb == "stack" and len(themes) > 1 and (not frame.goal or is_table(frame.goal)):
            return self._tower(themes[0], themes[1:])
        if frame.verb == "release" or (
            frame.goal and is_table(frame.goal) and frame.relation in ("in", "on")
        ):
            # After "take it off the plate", the plate is where "there" is.
            goal, was_on = (
                [fact("on", t.id, TABLE) for t in themes],
                self._belief.support(themes[0].id),
            )
            return self._grounded(goal, "on the table", themes, was_on * (was_on != TABLE))
        if not frame.goal or is_table(frame.goal):
            raise self._where(themes)
        return self._put(themes, self._place(frame.goal, places, themes))

    def ground_own(self, action: Primitive) -> Grounded:
        """One of the profile's actions, done once for each theme."""
        frame, places = self._frame, self._places()
        parts = self._context.parts(frame.verb)
        themes = self._themes(places) if parts else []
        rows = [[theme] for theme in themes] or [[]]
        if parts == 2:
            if not frame.goal or is_table(frame.goal):
                told = action.says.format_map(
                    dict(zip(action.parameters, (themes[0].name, "..."), strict=True))
                )
                raise self._ask(prose.sentence(f"{told.replace('the ...', 'what')}?"), GOAL)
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
        return Grounded(
            goals,
            f"start {prose.listing(done)}",
            f"I have finished {prose.listing(done)}",
            focus,
        )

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
        return self._grounded(goal, f"{RELATIONS[relation]} the {place.name}", themes, place.id)

    def _tower(self, base: Thing, above: list[Thing]) -> Grounded:
        goal = [
            fact("on", upper.id, lower.id)
            for lower, upper in zip([base, *above], above, strict=False)
        ]
        where = f"{'in a stack ' * (len(above) > 1)}on the {base.name}"
        return self._grounded(goal, where, above, base.id)

    @staticmethod
    def _grounded(
        goal: list[Literal], where: str, themes: list[Thing], place: str = ""
    ) -> Grounded:
        plan, result = f"put {wording.the(themes)} {where}", f"{wording.are(themes)} {where}"
        return Grounded((tuple(goal),), plan, result, Focus(tuple(t.id for t in themes), place))

    def _places(self) -> list[Thing]:
        """What the destination could be."""
        goal = self._frame.goal
        if goal is None or is_table(goal):
            return []
        if goal.determiner == "it":
            ids = (*self._focus.things[-1:], self._focus.place)
            anchors = (anchor for theme in self._frame.themes for anchor in theme.anchors)
            named = [thing for anchor in anchors for thing in self._references.candidates(anchor)]
            return named[:1] or [thing for one in ids if (thing := self._belief.find(one))]
        return self._candidates(goal, GOAL)

    def _place(self, goal: Phrase, places: list[Thing], themes: list[Thing]) -> Thing:
        others = [place for place in places if place not in themes]
        if goal.determiner in ("it", "there"):
            if not others:
                raise self._where(themes)
            return next((t for t in others if t.shape.level or geometry.hollow(t.shape)), others[0])
        places = others or places
        if self._frame.relation == "in":
            places = [place for place in places if geometry.hollow(place.shape)] or places
        place = self._one_of(goal, places, GOAL)[0]
        self.meant[goal] = (place.id,)
        return place

    def _themes(self, places: list[Thing]) -> list[Thing]:
        phrases = self._frame.themes
        if not phrases and self._frame.verb == "stack" and not self._frame.goal:
            raise self._ask("What should I stack?", WHAT)
        if not phrases and self._held and self._frame.verb != "pick":
            phrases = (Phrase("it", "it"),)
        if not phrases:
            if self._frame.verb == "release":
                raise refusal(Code.IMPOSSIBLE, "I am not holding anything")
            verb = "move" if self._frame.verb == "put" else verb_for(self._frame)
            raise self._ask(f"What should I {verb}?", WHAT)
        themes: list[Thing] = []
        for slot, phrase in enumerate(phrases):
            found = self._candidates(phrase, slot)
            if (self._index, slot) not in self._chosen and not settled(phrase):
                taken = (*themes, *self._context.spared)
                others = [t for t in found if t not in taken and [t] != places]
                found = self._narrow(phrase, others or found, places, slot)
            self.meant[phrase] = tuple(thing.id for thing in found)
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
        if phrase.determiner == "any":  # As in "put a block in the bowl twice".
            fresh = [thing for thing in found if thing.id not in self._context.handled]
            found = fresh if len(fresh) >= max(phrase.count, 1) else found
        elif self._frame.verb != "pick":
            found = [thing for thing in found if thing.id == self._held] or found
        return self._one_of(phrase, found, slot)[: max(phrase.count, 1)]

    def _one_of(self, phrase: Phrase, found: list[Thing], slot: int) -> list[Thing]:
        """The handiest first, unless the user has to choose."""
        if (
            action_state(len(found), any_will_do=phrase.determiner == "any")
            != ActionState.EXECUTABLE
        ):
            raise which(
                wording.name(phrase), found, self._belief, self._request, (self._index, slot)
            )
        return self._handiest(found)

    def _candidates(self, phrase: Phrase, slot: int) -> list[Thing]:
        if (ids := self._chosen.get((self._index, slot))) is not None:
            found = [thing for thing in self._belief.things if thing.id in ids]
        else:
            found = self._of_the_same_kind(phrase, slot) or self._references.candidates(phrase)
        if found or phrase.determiner == "there":
            return found
        if phrase.determiner in ("it", "them"):
            if self._focus.things:
                raise failure(Code.NOT_FOUND, f"I no longer see {phrase.determiner}")
            raise self._ask(f'What do you mean by "{phrase.text}"?', WHAT)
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
        raise NotFoundError(f"I don't see {wording.missing(phrase)}{only}. {unseen}", phrase)

    def _of_the_same_kind(self, phrase: Phrase, slot: int) -> list[Thing]:
        """In "put the red block on the blue one", the blue one is a block if there is one."""
        nouns = [t.noun for frame in self._request.frames for t in frame.themes if t.noun]
        container = slot == GOAL and self._frame.relation == "in"
        if (
            settled(phrase)
            or phrase.noun
            or container
            or not nouns
            or {"one", "ones"}.isdisjoint(phrase.text.split())
        ):
            return []
        return self._references.candidates(replace(phrase, noun=nouns[0]))

    def _where(self, themes: list[Thing]) -> QuestionError:
        text = f"Where should I put {wording.the(themes)}?"
        if self._frame.relation in geometry.SIDES and not self._frame.goal:
            text = prose.sentence(f"{RELATIONS[self._frame.relation]} what?")
        return self._ask(text, GOAL)

    def _ask(self, question: str, slot: int) -> QuestionError:
        return detail(question, self._request, (self._index, slot))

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
