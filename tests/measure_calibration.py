"""The figures in docs/figures.md: `python -m tests.measure_calibration`."""

import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np

from tests.markers import MarkedCell, User
from tutee_core.cell.calibration import calibrate
from tutee_core.cell.marker import WIDTH
from tutee_core.cell.poses import apart
from tutee_core.cell.storage import Files
from tutee_core.robots.profile import load_profile


def measure(robot, cell, folder, seed):
    cell.random = np.random.default_rng(seed)
    files = Files(robot, folder / f"{seed}.yaml", resume=False)
    User(cell, files).visits(cell.poses(15))
    result = calibrate(cell.kinematics, files.samples, WIDTH)
    millimetres, degrees = apart(result.mount.matrix, cell.true_mount(result.mount.frame))
    return {"true_millimetres": millimetres, "true_degrees": degrees, **asdict(result.accuracy)}


if __name__ == "__main__":
    for robot in ("panda", "ur5e"):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(MarkedCell(load_profile(robot), Path(folder))) as cell,
        ):
            runs = [measure(robot, cell, Path(folder), seed) for seed in range(10)]
        for name in runs[0]:
            values = np.array([run[name] for run in runs])
            typical = np.sqrt(np.mean(values**2))
            print(f"{robot:<7}{name:<20}rms {typical:.2f}  worst {values.max():.2f}")
