"""`tutee bench dialogue`: does it ask when it should, and end on the object that was meant?

The simulator, the camera, perception, the parser and the dialogue are the robot's own. To save
time the arm moves only to look: the task that the dialogue hands to decision is noted instead of
run, and judged by which of the simulator's objects stand where that task's objects do.
"""

from __future__ import annotations

import math
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

from tqdm import tqdm

from tutee_core import geometry
from tutee_core.bench.cases import Case, random_case
from tutee_core.bench.trials import name
from tutee_core.bench.user import User
from tutee_core.messages import Cancelled, Outcome, PerformResult, Report
from tutee_core.perception.labels import Labeller, load_labeller
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.rigs.table import Rig
from tutee_core.rigs.talking import said_in
from tutee_core.settings import PerceptionSettings
from tutee_core.tasks import PerformGoal, all_literals
from tutee_core.worlds.scene import SceneObject

MOST_TURNS = 5
"""The user gives up after so many lines."""
ASTRAY = 0.06
"""Metres from an object's centre beyond which a place is not that object's."""

Pair = tuple[SceneObject | None, ...]
"""What a goal moves and, unless it is only held, where to. None is no real object."""


@dataclass(frozen=True)
class Verdict:
    ambiguous: bool
    asked: bool
    """For an ambiguous command, to choose. For a clear one, anything at all."""
    intended: bool
    wrong_object: bool
    repeated: bool
    """It asked again after an answer that left no doubt."""
    turns: int
    transcript: str

    @property
    def faults(self) -> list[str]:
        found = {
            "it did not ask": self.ambiguous and not self.asked,
            "it asked needlessly": self.asked and not self.ambiguous,
            "it took a wrong object": self.wrong_object,
            "it did nothing": not self.intended and not self.wrong_object,
            "it asked again": self.repeated,
        }
        return [fault for fault, true in found.items() if true]


class _Onlooker:
    """Stands between dialogue and decision, and lets only a look at the table through."""

    def __init__(self, rig: Rig, objects: Sequence[SceneObject]) -> None:
        self.goals: list[Pair] = []
        self._rig, self._objects, self._perform = rig, objects, rig.decision.perform
        rig.decision.perform = self._note  # type: ignore[method-assign]

    def numbers(self) -> dict[SceneObject, int]:
        """As read off the picture."""
        picture = self._rig.perception.numbered(self._rig.choices)
        marks = picture.marks if picture else ()
        return {item: mark.number for mark in marks if (item := self._at(mark.point[:2]))}

    def _note(
        self, goal: PerformGoal, report: Report, cancelled: Cancelled = bool
    ) -> PerformResult:
        if not (literals := list(all_literals(goal.task))):
            return self._perform(goal, report, cancelled)
        for literal in literals:
            things = filter(None, map(self._rig.decision.belief.find, literal.args))
            self.goals.append(tuple(self._at(geometry.centre(t.shape).tolist()) for t in things))
        return PerformResult(Outcome(), goals=len(goal.task.children))

    def _at(self, place: Sequence[float]) -> SceneObject | None:
        centres = self._rig.simulator.truth().centres
        away = {item: math.dist(centres[item.name][:2], place) for item in self._objects}
        nearest = min(away, key=away.__getitem__)
        return nearest if away[nearest] < ASTRAY else None


def play(case: Case, seed: int, labeller: Labeller, robot: str = "panda") -> Verdict:
    settings, user = CAREFREE.model_copy(update={"robot": robot}), User(case, random.Random(seed))
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Rig(case.scene, labeller, home, settings)) as rig,
    ):
        onlooker, line, repeated = _Onlooker(rig, case.scene.objects), case.command, False
        turns, questions = list[str](), list[str]()
        for _ in range(MOST_TURNS):
            said = said_in(events := rig.say(line))
            turns.append(f"  > {line}\n  {said}")
            if (wanted := events[-1].name) == "command" or onlooker.goals:
                break
            repeated |= case.ambiguous and user.has_been_clear and wanted != "confirmation"
            questions.append(wanted)
            line = user.answer(wanted, said, onlooker.numbers())
    asked = "choice" in questions if case.ambiguous else bool(questions)
    intended = _as_meant(case, onlooker.goals)
    wrong = bool(onlooker.goals) and not intended
    return Verdict(case.ambiguous, asked, intended, wrong, repeated, len(turns), "\n".join(turns))


def _as_meant(case: Case, goals: Sequence[Pair]) -> bool:
    """One object is moved, and both it and the place where it ends are right."""
    pairs = [(item, case.other) if case.other else (item,) for item in case.acceptable]
    if case.is_destination:
        pairs = [pair[::-1] for pair in pairs]
    return bool(goals) and goals[-1] in pairs and len({goal[:1] for goal in goals}) == 1


def measure(robot: str, seed: int, count: int = 500) -> dict[str, float]:
    labeller, verdicts, began = load_labeller(PerceptionSettings()), [], time.monotonic()
    numbers = range(seed * 10_000, seed * 10_000 + count)
    for number in (progress := tqdm(numbers, "dialogue", unit="scene")):
        case = random_case(number)
        verdicts.append(verdict := play(case, number, labeller, robot))
        if verdict.faults:
            table = ", ".join(
                f"{'*' * (item == case.meant)}{name(item)} {item.at[0]:.2f} {item.at[1]:.2f}"
                for item in case.scene.objects
            )
            heading = f"scene {number} ({case.family}): {'; '.join(verdict.faults)}"
            progress.write(f"{heading}\n  {table}\n{verdict.transcript}", file=sys.stderr)
    ambiguous = [verdict for verdict in verdicts if verdict.ambiguous]
    return {
        "scenes": count,
        "ambiguous": len(ambiguous),
        "asked_ambiguous": _mean(verdict.asked for verdict in ambiguous),
        "asked_clear": _mean(verdict.asked for verdict in verdicts if not verdict.ambiguous),
        "intended": _mean(verdict.intended for verdict in verdicts),
        "wrong_object": _mean(verdict.wrong_object for verdict in verdicts),
        "asked_again": _mean(verdict.repeated for verdict in ambiguous),
        "turns_per_task": _mean(verdict.turns for verdict in verdicts),
        "wall_s": round(time.monotonic() - began),
    }


def _mean(values: Iterable[float]) -> float:
    return round(statistics.fmean(list(values) or [0]), 4)
