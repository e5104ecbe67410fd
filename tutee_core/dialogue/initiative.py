"""The robot's own ideas: a task that it expects next, planned together with the one asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tutee_core.anticipation.anticipator import Anticipator, Goal
from tutee_core.dialogue.senses import Senses
from tutee_core.discourse.setting import Grounded
from tutee_core.discourse.subgoals import Subgoals
from tutee_core.errors import RequestError, refusal
from tutee_core.language import prose
from tutee_core.memory.protocol import Memory
from tutee_core.messages import (
    OWN_IDEA,
    Belief,
    Code,
    Episode,
    Literal,
    Note,
    NoteKind,
    Outcome,
    Status,
    Thing,
    opposite,
)
from tutee_core.planning.controller import holds
from tutee_core.planning.terms import bind, did
from tutee_core.tasks import Condition

VETOED = Outcome(Status.STOPPED, Code.VETOED, "you did not want it")
_SWITCH = "anticipate"
_PLACES = ("on", "has", "holding", "within", "beside")


@dataclass(frozen=True)
class Idea:
    named: Goal
    own: Grounded
    joint: Grounded
    lasting: tuple[Literal, ...]
    """The irreversible steps that it adds."""
    before: Sequence[Literal]
    """The facts as they would be without it."""


def by_name(goals: Sequence[Condition], belief: Belief) -> Goal:
    names = {thing.id: thing.name for thing in belief.things}
    return tuple(bind(part, names) for goal in goals for part in goal)


class Initiative:
    def __init__(
        self,
        senses: Senses,
        subgoals: Subgoals,
        anticipator: Anticipator,
        memory: Memory,
        on: bool,
        wall: Callable[[], int],
    ) -> None:
        self._senses, self._subgoals, self._anticipator = senses, subgoals, anticipator
        self._memory, self._on, self._wall = memory, on, wall
        self._acted: tuple[Idea, Sequence[Literal]] | None = None
        self._acted_at = 0

    def has_acted(self, since: int = 0) -> bool:
        """Whether it has an idea to take back, from that line or a later one."""
        return self._acted is not None and self._acted_at >= since

    @property
    def is_on(self) -> bool:
        """The user's last word outranks the parameter."""
        with suppress(RequestError):
            notes = self._memory.read_notes(NoteKind.SETTING, _SWITCH)
            return notes[0].value == "on" if notes else self._on
        return False

    def switch(self, on: bool) -> None:
        self._memory.write_notes(
            [Note(NoteKind.SETTING, _SWITCH, "on" if on else "off", self._wall())]
        )

    def idea(
        self, asked: Grounded | None, steps: Sequence[Literal], belief: Belief, wish: str = ""
    ) -> Idea | None:
        """`steps` are the plan for what was asked, if anything was."""
        after, ideas = self._subgoals.after(steps, belief.facts), dict[Goal, Idea]()
        state = self._subgoals.planner.state(after)

        def feasible(named: Goal) -> bool:
            own = self._grounded(named, belief, after)
            if (
                not own
                or holds(own.goals[0], state)
                or (asked and clash(asked.goals[-1], own.goals[0]))
            ):
                return False
            joint = joined(asked, own) if asked else own
            try:
                plan = self._subgoals.steps(joint.goals, belief, (), self._senses.interrupt)
            except RequestError:
                return False
            actions = self._senses.setting.domain.actions
            lasting = tuple(s for s in plan if actions[s.name].irreversible and s not in steps)
            ideas[named] = Idea(named, own, joint, lasting, after)
            return True

        current = by_name(asked.goals, belief) if asked else ()
        with suppress(RequestError):  # What was asked for does not wait on a broken memory.
            found = self._anticipator.predict(
                current, belief, after, self._wall(), feasible, wish, self._senses.interrupt
            )
            return ideas[found[0]] if found else None
        return None

    def note(self, idea: Idea, outcome: Outcome, steps: Sequence[Literal] = ()) -> None:
        """How an idea fared, and the steps that were taken with it."""
        heard = self._senses.heard.id
        if steps:
            self._acted, self._acted_at = (idea, steps), heard
        episode = Episode(
            heard, idea.own.plan, OWN_IDEA, outcome, goal=idea.named, time_ns=self._wall()
        )
        self._memory.remember(episode)

    def reversal(self, belief: Belief) -> Grounded:
        """The task that takes back the last idea. Either way, the idea counts as vetoed."""
        if not self._acted:
            raise refusal(
                Code.IMPOSSIBLE, "I take back only what I did on my own, and there is nothing"
            )
        (idea, steps), self._acted = self._acted, None
        self.note(idea, VETOED)
        domain = self._senses.setting.domain
        if lasting := [domain.describe(s, belief.name) for s in idea.lasting if s in steps]:
            raise refusal(Code.IMPOSSIBLE, f"{prose.listing(lasting)} cannot be undone")
        goal = tuple(
            dict.fromkeys(one for part in idea.own.goals[0] for one in _undoing(part, idea.before))
        )
        if not goal or not (back := self._senses.setting.worded(goal, belief)):
            raise refusal(Code.IMPOSSIBLE, f'I know no way to take back "{idea.own.plan}"')
        return back

    def _grounded(self, named: Goal, belief: Belief, after: Sequence[Literal]) -> Grounded | None:
        """Of several things of one name, one that the user does not have already."""
        given = {one.args[0] for one in after if one.name == "has"}
        placed = {arg for one in after if one.name in _PLACES for arg in one.args[:1]}

        def handiness(thing: Thing) -> tuple[bool, bool]:
            return thing.id in placed, thing.id not in given

        things = sorted(belief.things, key=handiness)
        ids = {thing.noun: thing.id for thing in things} | {
            thing.name: thing.id for thing in things
        }
        return self._senses.setting.worded(tuple(bind(part, ids) for part in named), belief)


def joined(first: Grounded, second: Grounded) -> Grounded:
    """With the last goal of one and the first of the other as a single goal."""
    goals = (*first.goals[:-1], first.goals[-1] + second.goals[0], *second.goals[1:])
    return replace(
        first,
        goals=goals,
        plan=f"{first.plan}, and {second.plan}",
        result=f"{first.result}, and {second.result}",
    )


def clash(first: Condition, second: Condition) -> bool:
    """Goals about one thing keep their order: it may be wanted before it is put away."""
    return not {one.args[:1] for one in first}.isdisjoint(one.args[:1] for one in second)


def _undoing(part: Literal, before: Sequence[Literal]) -> list[Literal]:
    if part.name in _PLACES:
        return [one for one in before if one.name in _PLACES[:2] and one.args[0] == part.args[0]]
    return [] if part.name.startswith(did("")) else [opposite(part)]
