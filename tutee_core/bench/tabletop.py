"""`tutee bench tabletop`: commands in random scenes, judged by the simulator."""

from __future__ import annotations

import math
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from tutee_core import geometry
from tutee_core.bench.clutter import hard_trial
from tutee_core.bench.trials import DESK, TABLE, Trial, name, random_trial
from tutee_core.errors import InputError
from tutee_core.messages import EventKind, Status
from tutee_core.perception.labels import Labeller, load_labeller
from tutee_core.rigs.simulated import CAREFREE
from tutee_core.rigs.table import Rig
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.groceries import GROCERIES, KINDS
from tutee_core.worlds.scene import SceneObject

MOVED, IN_THE_WAY = 0.015, 0.2
RELATIONS: dict[str, Callable[[float, float, float], bool]] = {  # By offset from the reference.
    "inside": lambda x, y, z: math.hypot(x, y) <= 0.09 and z <= 0.12,
    "stacked": lambda x, y, z: math.hypot(x, y) <= 0.025 and 0.03 <= z <= 0.05,
    "near": lambda x, y, z: math.hypot(x, y) <= 0.16 and abs(z) <= 0.06,
    "left_of": lambda x, y, z: 0.04 <= y <= 0.2 and abs(x) <= y,
    "right_of": lambda x, y, z: 0.04 <= -y <= 0.2 and abs(x) <= -y,
}


@dataclass(frozen=True)
class Verdict:
    faults: tuple[str, ...]
    wrong_object: bool
    asked: bool
    cleared: bool
    robot_seconds: float
    said: str


def play(trial: Trial, labeller: Labeller, robot: str = "panda") -> Verdict:
    settings = CAREFREE.model_copy(update={"robot": robot})
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Rig(trial.scene, labeller, home, settings)) as rig,
    ):
        simulator, gripped = rig.simulator, list[str]()

        def note_grip() -> None:
            if round(simulator.time * 100) % 25 == 0 and (held := simulator.truth().held):
                gripped.append(held)

        before, began, rig.on_step = simulator.truth().centres, simulator.time, note_grip
        events, asked = rig.say(trial.command), False
        for _ in range(2):
            if events[-1].name != "choice":
                break
            question = events[-2].text
            if answer := _answer(trial, question) or _by_number(trial, question, rig):
                events, asked = rig.say(answer), True
        after = simulator.truth()
        seconds = simulator.time - began
    results = [event.status for event in events if event.kind == EventKind.RESULT]
    faults = [] if results == [Status.DONE] else ["it did not say done"]
    themes = {theme.name for theme in trial.themes}
    if after.held != (trial.themes[0].name if trial.relation == "held" else ""):
        faults.append(f"it holds {after.held or 'nothing'}")

    def arrived(item: str) -> bool:
        if trial.reference is None:
            return after.held == item
        x, y, z = np.subtract(after.centres[item], after.centres[trial.reference.name])
        return RELATIONS[trial.relation](x, y, z - _extra_rise(trial, simulator.find(item)))

    faults += [f"{item} is not {trial.relation}" for item in themes if not arrived(item)]
    others = set(gripped) - themes
    faults += [
        f"{item} was knocked"
        for item in before.keys() - themes - others
        if math.dist(before[item], after.centres[item]) > MOVED
    ]
    # Another object may be picked up only to make room: near the job, and to be put down elsewhere.
    sites = [item.at for item in (*trial.themes, trial.reference) if item]
    wrong = any(
        min(math.dist(before[item][:2], site) for site in sites) > IN_THE_WAY
        or (arrived(item) and not all(map(arrived, themes)))
        for item in others
    )
    faults += ["it took a wrong object"] if wrong else []
    said = " ".join(event.text for event in events if event.kind == EventKind.SAID)
    return Verdict(tuple(faults), wrong, asked, bool(others), seconds, said)


def _extra_rise(trial: Trial, item: SceneObject) -> float:
    """How much higher a grocery's centre is over its reference's than among things a block tall."""
    if item.kind not in GROCERIES or trial.reference is None:
        return 0.0
    own, other = (KINDS[one.kind].height for one in (item, trial.reference))
    return (
        (own + other) / 2 - KINDS["block"].height
        if trial.relation == "stacked"
        else (own - other) / 2
    )


def _answer(trial: Trial, question: str) -> str:
    """What a user who can see the table says when two objects do share the name in the question."""
    meant: SceneObject | None
    for meant in (*trial.themes, trial.reference):
        if meant and name(meant) in question:
            alike = [item for item in trial.scene.objects if name(item) == name(meant)]
            place = sum(item.at[1] > meant.at[1] for item in alike)
            return f"the {('first', 'second', 'third', 'last')[min(place, 3)]} from the left" * (
                len(alike) > 1
            )
    return ""


def _by_number(trial: Trial, question: str, rig: Rig) -> str:
    """Among groceries, the user reads the number off the robot's picture, if one is on theirs."""
    centres, belief = rig.simulator.truth().centres, rig.decision.belief
    for meant in (*trial.themes, trial.reference):
        if meant and meant.kind in GROCERIES and f"which {meant.kind}" in question.lower():
            for number, thing in enumerate(map(belief.find, rig.choices), 1):
                if thing is None:
                    continue
                mark = *geometry.centre(thing.shape), (thing.shape.top + thing.shape.bottom) / 2
                if min(centres, key=lambda item: math.dist(centres[item], mark)) == meant.name:
                    return f"number {number}"
    return ""


def measure(robot: str, seed: int, count: int = 100, hard: bool = False) -> dict[str, float]:
    area = TABLE if load_profile(robot).workspace.high[0] >= TABLE.x[1] else DESK
    if hard and area is DESK:
        raise InputError(f"the hard scenes lie beyond the reach of {robot}")
    labeller, verdicts, began = load_labeller(PerceptionSettings()), [], time.monotonic()
    for number in (
        progress := tqdm(range(seed * 10_000, seed * 10_000 + count), "tabletop", unit="scene")
    ):
        trial = hard_trial(number) if hard else random_trial(number, area)
        verdicts.append(verdict := play(trial, labeller, robot))
        if verdict.faults:
            report = (
                f'scene {number}, "{trial.command}": {"; ".join(verdict.faults)}. "{verdict.said}"'
            )
            progress.write(report, file=sys.stderr)
    return {
        "scenes": count,
        "success": sum(not verdict.faults for verdict in verdicts) / count,
        "success_unasked": sum(not (verdict.faults or verdict.asked) for verdict in verdicts)
        / count,
        "wrong_object": sum(verdict.wrong_object for verdict in verdicts) / count,
        "asked": sum(verdict.asked for verdict in verdicts) / count,
        "cleared": sum(verdict.cleared for verdict in verdicts) / count,
        "median_robot_s": round(
            statistics.median(verdict.robot_seconds for verdict in verdicts), 1
        ),
        "wall_s": round(time.monotonic() - began),
    }
