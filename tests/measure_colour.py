"""The rough room's figure in docs/figures.md: `python -m tests.measure_colour`."""

import math
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from tutee_core.bench.tabletop import play
from tutee_core.bench.trials import DESK, random_trial
from tutee_core.cell.poses import as_pose, rigid
from tutee_core.perception.labels import load_labeller
from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings
from tutee_core.worlds.optics import optics
from tutee_core.worlds.scene import Room

SCENES, METRES, DEGREES = range(440_000, 440_020), 0.003, 0.3


def miscalibrated(random):
    true = optics(load_profile("so101")).mount
    axis, way = (vector / np.linalg.norm(vector) for vector in random.normal(size=(2, 3)))
    mount = as_pose(true.frame, true.matrix @ rigid(math.radians(DEGREES) * axis, METRES * way))
    return {"extends": "so101", "camera": {"depth": "", "mount": mount.model_dump(mode="json")}}


def main(folder):
    labeller, verdicts = load_labeller(PerceptionSettings()), []
    for number in SCENES:
        random, trial = np.random.default_rng(number), random_trial(number, DESK)
        (robot := folder / f"{number}.yaml").write_text(yaml.dump(miscalibrated(random)))
        room = Room(light=(*random.uniform(-0.8, 0.8, 2), -1), noise=False, seed=number)
        trial = replace(trial, scene=trial.scene.model_copy(update={"room": room}))
        verdicts.append(verdict := play(trial, labeller, str(robot)))
        if verdict.faults:
            print(number, trial.command, verdict.faults, verdict.said, flush=True)
    print("success", np.mean([not verdict.faults for verdict in verdicts]))
    print("wrong_object", np.mean([verdict.wrong_object for verdict in verdicts]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
