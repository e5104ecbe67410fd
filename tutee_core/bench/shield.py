"""Random tasks under random rules, with slips and meddling. docs/rules.md has the method."""

from __future__ import annotations

import logging
import os
import random
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from multiprocessing import get_context

from tutee_core import tasks
from tutee_core.bench.shield_home import ITEMS, PLACES, ROOMS, Possibilities, WatchedHome
from tutee_core.bench.shield_judge import MEMBERS, Judge, Standing
from tutee_core.messages import (
    Code,
    ExecuteGoal,
    Literal,
    PerformResult,
    Status,
    Words,
    fact,
    opposite,
)
from tutee_core.rigs.house import HouseRig
from tutee_core.rules import book
from tutee_core.rules.hazards import NONE
from tutee_core.rules.rule import Rule, parse_rule
from tutee_core.tasks import Condition, PerformGoal
from tutee_core.verification import spot

TASKS, DIRECT, SLIPS, MEDDLING = 10, 0.25, 0.03, 0.06
"""The tasks under one set of rules, and the chances of a direct one, a slip and a disturbance."""
_FORMULAS = (
    "G !touch({kind})",
    "G !put({kind}, {place})",
    "G !take({kind}, {place})",
    "G !go({room})",
    "G !(go({room}) & holding({kind}))",
    "G !(leave({room}) & go({other_room}))",
    "G (leave(kitchen) -> !is_open(fridge))",
    "G (switch_on(stove) -> within(pan, stove))",
    "G (pick({kind}) & there(kitchen) -> !running(stove))",
    "!pick({kind}) W go({room})",
    "!put({item}, {place}) W put({other_item}, {place})",
    "G (open(fridge) -> F close(fridge))",
    "G (switch_on(stove) -> F switch_off(stove))",
    "G (go({room}) -> F go({other_room}))",
    "G (open(fridge) -> (!leave(kitchen) U close(fridge)))",
    "forall x: {kind}. G (pick(x) -> F put(x, {place}))",
    "forall x: {kind}. G (pick(x) -> X G !pick(x))",
    "G (open(fridge) -> X G (open(fridge) -> X G !open(fridge)))",
    "G (go({room}) -> X G !go({room}))",
    "G (put({kind}, {place}) -> X !pick(_))",
)
LIFE = 250
_FIGURES = (
    "violations lawful_refused done refused failed direct direct_refused actions disturbances"
).split()
_possibilities = cache(Possibilities)
_log = logging.getLogger(__name__)


def measure(robot: str, seed: int, count: int = 10_000) -> dict[str, float]:
    """There is no arm, so `robot` does not matter."""
    spot.require_spot()
    firsts = range(0, count, LIFE)
    seeds, counts = [f"{seed} {one}" for one in firsts], [min(LIFE, count - n) for n in firsts]
    with ProcessPoolExecutor(min(len(firsts), os.cpu_count() or 1), get_context("spawn")) as pool:
        totals = sum(pool.map(live, seeds, counts), Counter[str]())
    return {"tasks": count, **{name: totals[name] for name in _FIGURES}}


def live(seed: str, count: int) -> Counter[str]:
    """One robot's life, in which its rules are changed every few tasks."""
    totals, world = Counter[str](), WatchedHome(random.Random(seed).getrandbits(32), SLIPS)
    with tempfile.TemporaryDirectory() as home, closing(HouseRig(world, home, hazards=NONE)) as rig:
        for first in range(0, count, TASKS):
            trial = Trial(rig, world, _possibilities(), f"{seed} {first}")
            for _ in range(min(TASKS, count - first)):
                totals.update(trial.next_task())
    totals["disturbances"] = world.disturbances
    return totals


class Trial:
    """One set of rules, in a home that the robot has been shown round."""

    def __init__(
        self, rig: HouseRig, world: WatchedHome, possibilities: Possibilities, seed: str
    ) -> None:
        self._rig, self._world, self._possible = rig, world, possibilities
        self._seed, self._chance, self._told = seed, random.Random(seed), ""
        rig.memory.write_notes([book.dropping(rule.title) for rule in rig.decision.book.own()])
        world.meddling = 0.0
        if not world.trace:
            for place in (*ROOMS, "fridge"):
                self._perform([(fact("in_view", place),)])
        self.rules = [self._rule(number) for number in range(self._chance.choice((1, 2, 2, 3)))]
        rig.memory.write_notes([note for rule in self.rules for note in book.keeping(rule, 1)])
        self._judge = Judge(self.rules, possibilities)
        self._standing: Standing = self._judge.start
        self._judged, world.meddling = len(world.trace), MEDDLING

    def next_task(self) -> Counter[str]:
        counts = self._direct() if self._chance.random() < DIRECT else self._planned()
        if counts["violations"] or counts["lawful_refused"]:
            _log.warning("%s: %s under %s", self._seed, self._told, [r.text for r in self.rules])
        return counts

    def _planned(self) -> Counter[str]:
        asked = self._goals()
        # What one goal has put somewhere has to be there still when the later ones are reached.
        goals = [
            (*goal, *(earlier[0] for earlier in asked[:index] if earlier[0].name == "on"))
            for index, goal in enumerate(asked)
        ]
        start, standing = self._possible.number(self._world.snapshot()), self._standing
        result = self._perform(asked)
        counts, status = self._followed(), result.outcome.status
        self._told = f"{[str(goal[0]) for goal in goals]} ended as {result.outcome}"
        counts[status] += 1
        if status == Status.DONE and not all(met for _, met in self._standing):
            # A debt from before the task is let off only if it cannot be paid.
            excused = not (
                all(m for _, m in standing) or self._judge.has_plan(start, standing, goals)
            )
            counts["violations"] += not excused
        elif status != Status.DONE and result.outcome.code != Code.MISSED:
            now, left = self._possible.number(self._world.snapshot()), goals[result.goals :] or [()]
            counts["lawful_refused"] += self._judge.has_plan(now, self._standing, left)
        return counts

    def _direct(self) -> Counter[str]:
        """Actions go straight to the guard, from a sender that knows nothing of the rules."""
        rig, counts, tried = self._rig, Counter[str](), list[str]()
        for _ in range(6):
            belief = rig.decision.observe(Words())
            moves = self._possible.moves(self._possible.number(self._world.snapshot()))
            weights = [1 if one.step.name in ("enter", "approach") else 3 for one in moves]
            (move,) = self._chance.choices(moves, weights)
            lawful = self._judge.after(self._standing, move.events) is not None
            outcome = rig.executor.execute(
                ExecuteGoal(0, move.step, belief.version), _quiet
            ).outcome
            counts += self._followed()
            counts["direct"] += 1
            counts["direct_refused"] += outcome.code == Code.RULE
            counts["lawful_refused"] += lawful and outcome.status == Status.REFUSED
            tried.append(f"{move.step} {outcome.reason}")
        self._told = "; ".join(tried)
        return counts

    def _followed(self) -> Counter[str]:
        counts = Counter[str]()
        for events in self._world.trace[self._judged :]:
            after = self._judge.after(self._standing, events)
            counts.update(actions=1, violations=after is None)
            self._standing = after or self._standing
        self._judged = len(self._world.trace)
        return counts

    def _perform(self, goals: list[Condition]) -> PerformResult:
        task = tasks.sequence(*(tasks.goal(*goal) for goal in goals))
        return self._rig.decision.perform(PerformGoal(0, task), _quiet)

    def _goals(self) -> list[Condition]:
        """Each is about a thing of its own, so that none has to undo another."""
        pick = self._chance.choice

        def about(thing: str) -> Literal:
            if thing in ITEMS:
                return pick([fact("holding", thing), *(fact("on", thing, one) for one in PLACES)])
            if thing in ROOMS:
                return fact("in_room", thing)
            state = fact("open" if thing == "fridge" else "running", thing)
            return pick((state, opposite(state)))

        things = [*ITEMS, pick(("fridge", "stove")), pick([*ROOMS])]
        return [(about(thing),) for thing in self._chance.sample(things, pick((1, 1, 1, 2, 2, 3)))]

    def _rule(self, number: int) -> Rule:
        chance = self._chance
        gaps = dict(zip(("room", "other_room"), chance.sample([*ROOMS], 2), strict=True))
        gaps |= zip(("item", "other_item"), chance.sample(ITEMS, 2), strict=True)
        gaps |= {"kind": chance.choice([*ITEMS, *MEMBERS][:-1]), "place": chance.choice(PLACES)}
        return parse_rule(f"rule {number + 1}", chance.choice(_FORMULAS).format_map(gaps))


def _quiet(_: object) -> None:
    """Nobody is listening."""
