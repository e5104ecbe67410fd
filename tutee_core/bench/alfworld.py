"""`tutee bench alfworld`: games in the real engine, each with a new memory and one try."""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from tutee_core.bench import games
from tutee_core.bench.data import Row, spread
from tutee_core.errors import InputError, suggest
from tutee_core.messages import EventKind
from tutee_core.rigs.house import HouseRig
from tutee_core.routines import Routine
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


@contextmanager
def robot(game: Game, skills: Sequence[Routine], domain: str) -> Iterator[HouseRig]:
    """With a new memory, which holds just the skills."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(HouseRig(game, home, "alfworld", domain=domain)) as rig,
    ):
        rig.memory.write_tasks(skills)
        yield rig


def converse(rig: HouseRig, game: Game, line: str) -> list[str]:
    """What is said by the user and by the robot, in turn."""
    said: list[str] = []
    for _ in range(1 + MOST_ANSWERS):
        events = rig.say(line)
        said += [line, *(event.text for event in events if event.kind == EventKind.SAID)]
        line = _ANSWERS.get(events[-1].name, "") if events else ""
        if game.is_over or not line:
            break
    return said


def play(game: Game, goal: str, skills: Sequence[Routine] = (), domain: str = "alfworld") -> Result:
    with robot(game, skills, domain) as rig:
        said = converse(rig, game, goal)
    return Result(game.won, game.steps, tuple(said))


def measure(data: Path, count: int | None = None, goals: str = "templated") -> dict[str, object]:
    if goals not in GOALS:
        raise InputError(f"there are no goals of the kind '{goals}'; {suggest(goals, GOALS)}")
    rows = chosen(data, count)
    results = [
        play(game, _human_goal(row) if goals == "human" else game.task)
        for row, game in opened(data, rows, "alfworld")
    ]
    return {
        "games": len(results),
        "goals": goals,
        "success": success(results),
        "mean_steps": round(statistics.mean(result.steps for result in results), 1),
        **by_kind(rows, results, "success"),
    }


def chosen(data: Path, count: int | None) -> list[Row]:
    if rows := [row for row in games.index(data) if row["split"] != games.LEARNED_FROM]:
        return spread(rows, count)
    raise InputError(f"{data} has only the games that the robot learned from")


def opened(data: Path, rows: Sequence[Row], label: str) -> Iterator[tuple[Row, Game]]:
    """Each game is closed when the next is asked for."""
    for row, content in tqdm(games.contents(data, rows), label, len(rows), unit="game"):
        with tempfile.NamedTemporaryFile(suffix=".tw-pddl") as file:
            Path(file.name).write_bytes(content)
            with closing(Game(Path(file.name), STEP_LIMIT)) as game:
                yield row, game


def by_kind(rows: Sequence[Row], results: Sequence[Result], figure: str) -> dict[str, float]:
    return {
        f"{figure}_{kind}": success(
            [one for one, row in zip(results, rows, strict=True) if row["task_type"] == kind]
        )
        for kind in sorted({row["task_type"] for row in rows})
    }


def _human_goal(row: Row) -> str:
    if not row.get("human_goals"):
        raise InputError(f"the game {row['game']} has no human_goals")
    return str(row["human_goals"][0])


def success(results: Sequence[Result]) -> float:
    return round(statistics.fmean(result.won for result in results), 3)
