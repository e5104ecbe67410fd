"""`tutee bench alfworld`: games in the real engine, each with a new memory and one try."""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from tutee_core.bench import games
from tutee_core.bench.data import Row
from tutee_core.errors import InputError, suggest
from tutee_core.house.rig import HouseRig
from tutee_core.messages import EventKind
from tutee_core.worlds.alfworld.game import Game

DATA_SET = "alfworld"
GOALS = ("templated", "human")
STEP_LIMIT, MOST_ANSWERS = 50, 6
_ANSWERS = {"choice": "any", "confirmation": "yes"}
"""Those of a user who knows nothing of the game."""


@dataclass(frozen=True)
class Result:
    won: bool
    steps: int
    said: tuple[str, ...]
    """By the user and by the robot, in turn."""


def play(game: Game, goal: str) -> Result:
    said: list[str] = []
    with tempfile.TemporaryDirectory() as home, closing(HouseRig(game, home, "alfworld")) as rig:
        for _ in range(1 + MOST_ANSWERS):
            events = rig.say(goal)
            said += [goal, *(event.text for event in events if event.kind == EventKind.SAID)]
            goal = _ANSWERS.get(events[-1].name, "") if events else ""
            if game.is_over or not goal:
                break
    return Result(game.won, game.steps, tuple(said))


def measure(data: Path, count: int | None = None, goals: str = "templated") -> dict[str, object]:
    if goals not in GOALS:
        raise InputError(f"there are no goals of the kind '{goals}'; {suggest(goals, GOALS)}")
    rows = [row for row in games.index(data) if row["split"] != games.LEARNED_FROM]
    if not rows:
        raise InputError(f"{data} has only the games that the robot learned from")
    rows, results = _spread(rows, count), list[Result]()
    for row, content in tqdm(games.contents(data, rows), "alfworld", len(rows), unit="game"):
        with tempfile.NamedTemporaryFile(suffix=".tw-pddl") as file:
            Path(file.name).write_bytes(content)
            with closing(Game(Path(file.name), STEP_LIMIT)) as game:
                results.append(play(game, _human_goal(row) if goals == "human" else game.task))
    kinds = sorted({row["task_type"] for row in rows})
    return {
        "games": len(results),
        "goals": goals,
        "success": _success(results),
        "mean_steps": round(statistics.mean(result.steps for result in results), 1),
        **{
            f"success_{kind}": _success(
                [one for one, row in zip(results, rows, strict=True) if row["task_type"] == kind]
            )
            for kind in kinds
        },
    }


def _spread(rows: list[Row], count: int | None) -> list[Row]:
    """The index is in order of task type, so a sample is taken from all along it."""
    size = min(count or len(rows), len(rows))
    return [rows[at * len(rows) // size] for at in range(size)]


def _human_goal(row: Row) -> str:
    if not row.get("human_goals"):
        raise InputError(f"the game {row['game']} has no human_goals")
    return str(row["human_goals"][0])


def _success(results: Sequence[Result]) -> float:
    return round(statistics.fmean(result.won for result in results), 3)
