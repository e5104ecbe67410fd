"""`tutee bench planner`: the same household problems for this planner and for Fast Downward."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from tqdm import tqdm

from tutee_core.bench import planner_rival as rival
from tutee_core.bench.planner_problems import SMALLEST, Chore, accepts, chore
from tutee_core.errors import RequestError
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import Planner

SIZES: tuple[int, ...] = (SMALLEST, 10 * SMALLEST, 100 * SMALLEST)
GOALS = (1, 2, 4, 6, 9, 13)
"""How many literals the timed problems' goals have, in turn."""
FEWER_GOALS = (2, 3, 4, 5)
"""Likewise for further problems, small enough that the optimum is mostly found."""
FURTHER = 4
"""How many of those there are for each timed one."""
LIMIT, OPTIMUM_LIMIT = 120, 8
"""Seconds of processor time."""


@dataclass(frozen=True)
class Race:
    """A planner that found no plan is charged the time limit."""

    ours: rival.Solution | None
    theirs: rival.Solution | None
    valid: bool
    rival_valid: bool

    @property
    def seconds(self) -> float:
        return self.ours.seconds if self.ours else LIMIT

    @property
    def rival_seconds(self) -> float:
        return self.theirs.seconds if self.theirs else LIMIT


def race(problem: Chore) -> Race:
    planner, began = Planner(load_domain("home"), LIMIT), time.process_time()
    try:
        plan = planner.plan(problem.goal, problem.facts, str)
        ours = rival.Solution(plan, time.process_time() - began)
    except RequestError:
        ours = None
    theirs = rival.solve(problem, rival.SATISFICING, LIMIT)
    valid, rival_valid = (not one or accepts(problem, one.plan) for one in (ours, theirs))
    return Race(ours, theirs, valid, rival_valid)


def measure(robot: str, seed: int, count: int = len(GOALS)) -> dict[str, object]:
    """`count` problems are timed at every size. The robot plays no part."""
    wanted = [(GOALS[i % len(GOALS)], SIZES) for i in range(count)]
    wanted += [(FEWER_GOALS[i % len(FEWER_GOALS)], SIZES[:1]) for i in range(FURTHER * count)]
    rows, optima = [], []
    for index, (goals, sizes) in enumerate(tqdm(wanted, file=sys.stderr, disable=None)):
        problems = [chore(f"{seed}/{index}", goals, size) for size in sizes]
        rows.append([race(problem) for problem in problems])
        optima.append(rival.solve(problems[0], rival.OPTIMAL, OPTIMUM_LIMIT))
    races = [one for row in rows for one in row]
    return {
        "problems": len(races),
        "solved": sum(one.ours is not None for one in races),
        "rival_solved": sum(one.theirs is not None for one in races),
        "valid": fmean(one.valid for one in races),
        "rival_valid": fmean(one.rival_valid for one in races),
        **_times(rows[:count]),
        **_lengths(rows, optima),
    }


def _times(rows: list[list[Race]]) -> dict[str, object]:
    columns = list(zip(*rows, strict=True))
    ours = [geometric_mean(one.seconds for one in column) for column in columns]
    theirs = [geometric_mean(one.rival_seconds for one in column) for column in columns]
    return {
        "time_ratio": round(geometric_mean(ours) / geometric_mean(theirs), 3),
        **{f"seconds_{size}": round(t, 3) for size, t in zip(SIZES, ours, strict=True)},
        **{f"rival_seconds_{size}": round(t, 3) for size, t in zip(SIZES, theirs, strict=True)},
        "tenfold_time_factor": round(max(ours[1] / ours[0], ours[2] / ours[1]), 2),
    }


def _lengths(rows: list[list[Race]], optima: list[rival.Solution | None]) -> dict[str, object]:
    """Clutter shortens no plan, so a problem's optimum is the same at every size."""
    solved = [
        (len(one.ours.plan), one.theirs, best)
        for row, best in zip(rows, optima, strict=True)
        for one in row
        if one.ours
    ]
    over = [length / len(best.plan) for length, _, best in solved if best]
    against = [length / len(theirs.plan) for length, theirs, _ in solved if theirs]
    lengths = [length for length, _, _ in solved]
    return {
        "fewest_steps": min(lengths, default=None),
        "most_steps": max(lengths, default=None),
        "optimum_found": len(over),
        "longest_optimum": max((len(best.plan) for best in optima if best), default=None),
        "over_optimum_worst": round(max(over), 3) if over else None,
        "over_optimum_mean": round(fmean(over), 3) if over else None,
        "over_rival_mean": round(fmean(against), 3) if against else None,
    }
