"""From a command's frames to goals in a house, by the description's `commands`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tutee_core.discourse import wording
from tutee_core.discourse.questions import GOAL, WHAT, Request, SearchError, detail
from tutee_core.discourse.setting import Focus, Grounded
from tutee_core.errors import RequestError, refusal
from tutee_core.house.completing import MEANS, Completion
from tutee_core.house.references import HouseReferences
from tutee_core.house.resolving import Resolver
from tutee_core.house.state import LOCATED, State
from tutee_core.house.wording import asked, phrased, told
from tutee_core.knowledge.names import turned_around
from tutee_core.language import prose, verbal
from tutee_core.language.intents import REFER, Frame, Phrase
from tutee_core.messages import Code, Literal, Thing, fact
from tutee_core.planning.domain import PLACE, RECIPIENT, THEME, TOOL, Command, Domain
from tutee_core.planning.terms import bind, did, fill, match, variables
from tutee_core.tasks import Condition
from tutee_core.vocabulary import Vocabulary

_SLOTS = {PLACE: GOAL, RECIPIENT: -3, TOOL: MEANS}
_LIT = fact("running", THEME)
_IN_TURN = ("near", "at", "holding")
"""These cannot hold of several things at once."""


class Grounding:
    """`origins` are the places that things were taken from."""

    def __init__(
        self,
        request: Request,
        state: State,
        domain: Domain,
        vocabulary: Vocabulary,
        spared: Sequence[Thing],
        origins: dict[str, str],
    ) -> None:
        self._request, self._state, self._domain = request, state, domain
        self._vocabulary, self._spared, self._origins = vocabulary, spared, origins
        self._meant: dict[Phrase, tuple[str, ...]] = {}
        self._earlier: list[Literal] = []
        """What the request's steps so far ask for."""

    def ground(self, focus: Focus) -> Grounded:
        frames, steps = self._request.frames, list[Grounded]()
        starts = [index for index, frame in enumerate(frames) if not frame.alternative]
        for readings in map(range, starts, [*starts[1:], len(frames)]):
            steps.append(self._first_that_works(readings, steps[-1].focus if steps else focus))
            self._earlier += (part for goal in steps[-1].goals for part in goal)
        goals = tuple(goal for step in steps for goal in step.goals)
        for lacking in (one for goal in goals for one in self._state.lacking(goal)):
            unmet = (part for goal in goals for part in goal if not self._state.holds(part))
            if never := next(filter(None, map(self._why_never, unmet)), ""):
                raise refusal(Code.IMPOSSIBLE, never)
            if reason := self._request.searched.get(lacking):
                raise refusal(Code.NOT_FOUND, reason)
            thing = (
                self._state.belief.find(lacking[0].args[0]) if lacking[0].name == LOCATED else None
            )
            raise SearchError(
                lacking,
                f"look for {wording.the([thing]) if thing else 'what I need'}".replace(
                    "the you", "you"
                ),
            )
        results = [
            step.result for step in steps if step is steps[-1] or not step.result.startswith("I ")
        ]
        plan = ", then ".join(step.plan for step in steps)
        result = prose.listing(list(dict.fromkeys(results)))
        return Grounded(goals, plan, result, steps[-1].focus, meant=self._meant)

    def _first_that_works(self, readings: range, focus: Focus) -> Grounded:
        errors: list[RequestError] = []
        for index in readings:
            try:
                return self._clause(index, focus)
            except RequestError as error:
                errors.append(error)
        raise errors[0]

    def _clause(self, index: int, focus: Focus) -> Grounded:
        completion = Completion(self._resolver(focus), index, self._earlier)
        *first, last = (
            self._step(frame, index, focus)
            for frame in completion.steps(self._request.frames[index], focus)
        )
        goals = tuple(goal for step in (*first, last) for goal in step.goals)
        return replace(last, goals=goals, plan=", then ".join(s.plan for s in (*first, last)))

    def _resolver(self, focus: Focus) -> Resolver:
        references = HouseReferences(self._state, focus, self._domain, self._vocabulary)
        return Resolver(
            self._request, self._state, references, self._domain, self._spared, self._meant
        )

    def _step(self, frame: Frame, index: int, focus: Focus) -> Grounded:
        resolver = self._resolver(focus)
        references = resolver.references
        if frame.verb == REFER:
            for slot, theme in enumerate(frame.themes):
                resolver.things(theme, (index, slot), lambda _: 0)
            return Grounded((), "", "", focus)
        if (
            not frame.themes
            and frame.verb in ("put", "give", "release", "return")
            and self._state.belief.held
        ):
            frame, focus = (
                replace(frame, themes=(Phrase("it", "it"),)),
                replace(focus, things=(self._state.belief.held,)),
            )
            resolver = self._resolver(focus)
        if frame.verb in ("return", "toggle") and not frame.setting:
            return self._by_its_state(frame, index, resolver, focus)
        command, values = self._command(frame, index)
        roles = variables(*command.goal)
        for role, phrase in ((PLACE, frame.goal), (RECIPIENT, frame.recipient), (TOOL, frame.tool)):
            if phrase and role in roles and role not in values:
                phrase = references.whole(phrase) if role == PLACE else phrase
                found = resolver.things(
                    phrase, (index, _SLOTS[role]), lambda thing: self._state.has("shut", thing.id)
                )
                values[role] = (
                    self._place(found[0], frame, resolver, phrase)
                    if role == PLACE and frame.verb == "put"
                    else found[0].id
                )
        rows = list(self._rows(frame, index, command, values, resolver, focus))
        return self._grounded(command, rows, replace(focus, place=values.get(PLACE, focus.place)))

    def _command(self, frame: Frame, index: int) -> tuple[Command, dict[str, str]]:
        """The first that the sentence has the parts for, and the parts that are plain words."""
        commands = self._domain.commands
        if not (listed := commands.get(f"{frame.verb} {frame.setting}".strip())):
            raise refusal(
                Code.IMPOSSIBLE, f"I have no way to {turned_around(verbal.clause(frame))}"
            )
        parts = {
            THEME: next(iter(frame.themes), None),
            PLACE: frame.goal,
            RECIPIENT: frame.recipient,
            TOOL: frame.tool,
        }
        for command in listed:
            nouns = {role: part.noun for role in variables(*command.when) if (part := parts[role])}
            if all(parts[role] for role in variables(*command.goal)) and all(
                self._state.holds(bind(sort, nouns))
                and not (THEME in sort.args and self._is_item(bind(sort, nouns), parts))
                for sort in command.when
            ):
                return command, nouns
        verb = verbal.verb_for(frame)
        if THEME in variables(*listed[-1].goal) and not frame.themes:
            raise detail(f"What should I {verb}?", self._request, (index, WHAT))
        themes = turned_around(prose.listing([theme.text for theme in frame.themes]))
        raise detail(f"Where should I {verb} {themes}".strip() + "?", self._request, (index, GOAL))

    def _is_item(self, sort: Literal, parts: dict[str, Phrase | None]) -> bool:
        """ "Pour the milk" is about the carton, and "pour water" about no thing."""
        theme = parts[THEME]
        return bool(theme and sort.args == (theme.noun,) and self._state.named(theme.noun))

    def _rows(
        self,
        frame: Frame,
        index: int,
        command: Command,
        values: dict[str, str],
        resolver: Resolver,
        focus: Focus,
    ) -> Iterator[tuple[dict[str, str], Condition]]:
        """For each thing that it is done to, the roles' values and the goal."""
        if THEME in values or THEME not in variables(*command.goal):
            yield values, tuple(bind(part, values) for part in command.goal)
            return

        def goal(thing: Thing) -> Condition:
            return tuple(bind(part, values | {THEME: thing.id}) for part in command.goal)

        def cost(thing: Thing) -> int:
            return 2 * (not self._suits(goal(thing))) + all(map(self._state.holds, goal(thing)))

        for slot, phrase in enumerate(frame.themes):
            things = resolver.things(phrase, (index, slot), cost)
            if phrase.determiner == "it":  # As in "put the apple in the fridge and close it".
                others = filter(None, [self._state.belief.find(focus.place)])
                things = [next((t for t in (*things, *others) if self._suits(goal(t))), things[0])]
            elif not phrase.noun or phrase.determiner == "all":
                things = [thing for thing in things if self._suits(goal(thing))] or things
            own = {part.name for part in command.goal}
            wanted = [one for one in resolver.wanted(phrase) if one.name not in own]
            is_lit = _LIT.name not in own and _LIT in resolver.references.qualities(phrase)
            for thing in things:
                # "A lit candle" is lit first. A stove is not, on the strength of an adjective.
                lights = all(self._state.has(one, thing.id) for one in ("item", "switchable"))
                first = (*wanted, *[_LIT] * (is_lit and lights))
                yield (
                    values | {THEME: thing.id},
                    (*(bind(one, {THEME: thing.id}) for one in first), *goal(thing)),
                )

    def _grounded(
        self, command: Command, rows: list[tuple[dict[str, str], Condition]], focus: Focus
    ) -> Grounded:
        plans: list[str] = []
        for values, goal in rows:
            unmet = (one for one in goal[: -len(command.goal)] if not self._state.holds(one))
            plans += [asked(one, self._domain, self._state) for one in unmet]
            plans.append(phrased(command.says, values, self._state))
            if not all(map(self._is_well_sorted, goal)):
                raise refusal(Code.IMPOSSIBLE, f"I have no way to {plans[-1]}")
        plans = list(dict.fromkeys(filter(None, plans)))
        goals = [goal for _, goal in rows]
        if len(goals) > 1 and command.goal[-1] == fact("holding", THEME):
            raise refusal(Code.IMPOSSIBLE, "I have only one hand, so I can hold only one thing")
        if not any(one.name in _IN_TURN or one.name.startswith(did("")) for one in command.goal):
            goals = [tuple(dict.fromkeys(part for goal in goals for part in goal))]
        results = (told(part, self._domain, self._state) for goal in goals for part in goal)
        things = tuple(values[THEME] for values, _ in rows if THEME in values) or tuple(
            filter(None, [focus.place])
        )
        result = prose.listing(list(dict.fromkeys(filter(None, results)))) or "that is so"
        return Grounded(
            tuple(goals),
            prose.listing(plans),
            result,
            replace(focus, things=things or focus.things),
        )

    def _by_its_state(self, frame: Frame, index: int, resolver: Resolver, focus: Focus) -> Grounded:
        """ "Put it back" and "toggle it" depend on how the thing is."""
        if not frame.themes:
            raise detail(f"What should I {verbal.verb_for(frame)}?", self._request, (index, WHAT))
        thing = resolver.things(frame.themes[0], (index, 0), lambda _: 0)[0]
        values = {THEME: thing.id}
        if frame.verb == "toggle":
            verb = f"toggle {'off' if self._state.has('running', thing.id) else 'on'}"
        elif origin := self._origins.get(thing.id):
            verb, values[PLACE] = "put", origin
        else:
            raise detail(
                f"Where should I put the {thing.name}?",
                self._request.changing(index, replace(frame, verb="put")),
                (index, GOAL),
            )
        if not (listed := self._domain.commands.get(verb)):
            raise refusal(Code.IMPOSSIBLE, f"I have no way to {verbal.clause(frame)}")
        return self._grounded(
            listed[-1], [(values, tuple(bind(p, values) for p in listed[-1].goal))], focus
        )

    def _place(self, named: Thing, frame: Frame, resolver: Resolver, phrase: Phrase) -> str:
        """In a room, its first open surface. Beside an item, what that is on.

        Beside a window or the like, the floor.
        """
        state = self._state
        if state.has("room", named.id):
            surfaces = [t for t in state.all("fixture") if state.holders(t.id) == [named.id]]
            if not surfaces:
                raise resolver.search(
                    (fact("in_view", named.id),), f"go to the {named.name}", phrase
                )
            usable = (t for t in surfaces if state.has("stores", t.id))
            return min(
                usable,
                key=lambda t: (state.has("hollow", t.id), state.has("switchable", t.id)),
                default=named,
            ).id
        if frame.relation not in ("in", "on") and state.has("item", named.id):
            return (*state.holders(named.id), named.id)[0]
        if frame.relation not in ("in", "on") and not state.has("stores", named.id):
            floors = (t for t in state.all("fixture") if t.noun == "floor")
            room = state.holders(named.id)
            return next((t for t in floors if state.holders(t.id) == room), named).id
        return named.id

    def _is_well_sorted(self, literal: Literal) -> bool:
        sorts = self._domain.signatures[literal.name]
        return all(self._state.has(*pair) for pair in zip(sorts, literal.args, strict=True))

    def _suits(self, goal: Condition) -> bool:
        """Whether no lasting property of its things rules the goal out."""
        return all(self._is_well_sorted(part) and not self._why_never(part) for part in goal)

    def _why_never(self, goal: Literal) -> str:
        """The reason, if a lasting property rules out every action that would bring it about."""
        reasons = []
        for action in self._domain.actions.values():
            for law in (law for law in action.causes if law.head.negated == goal.negated):
                if (values := match(law.head, goal)) is not None:
                    lasting = (
                        fill(obstacle.reason, values, self._state.belief.name)
                        for obstacle in action.impossible
                        if all(self._is_lastingly_so(bind(one, values)) for one in obstacle.body)
                    )
                    reasons.append(next(lasting, ""))
        return reasons[0] if reasons and all(reasons) else ""

    def _is_lastingly_so(self, literal: Literal) -> bool:
        lasting = literal.name in self._domain.statics and not variables(literal)
        return lasting and self._state.holds(literal)
