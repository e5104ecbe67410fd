"""What becomes of another planner's path on its way to the arm."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

from tests.stories import PANDA, kinematics
from tutee_core.clock import never
from tutee_core.errors import RequestError
from tutee_core.motion.collision import Collisions
from tutee_core.motion.paths import Paths, require_within_limits
from tutee_core.robots.profile import Obstacle

SCREEN = Obstacle(name="screen", low=(0.45, -0.01, 0), high=(0.7, 0.01, 0.3))
ARM = kinematics(PANDA.model_copy(update={"obstacles": (SCREEN,)}))


def paths_from(*answers):
    answers = iter(answers)
    router = SimpleNamespace(route=lambda *_: [next(answers)])
    return Paths(ARM, Collisions(ARM), router, 1.0)


def over_the_screen(blend):
    """Up, across and down in close points, with corners that are rounded over `blend` radians."""
    places = (0.5, 0.25, 0.15), (0.5, 0.2, 0.4), (0.5, -0.2, 0.4), (0.5, -0.25, 0.15)
    stops = [paths_from().reach(np.array(place), 0) for place in places]
    lines = [np.linspace(a, b, int(np.abs(b - a).max() / 0.005)) for a, b in pairwise(stops)]
    width = 1 + int(blend / 0.005)
    rows = np.pad(np.vstack(lines), ((width - 1, width - 1), (0, 0)), mode="edge")
    return np.stack([np.convolve(q, np.ones(width) / width, "valid") for q in rows.T], axis=1)[
        np.r_[: len(rows) - width : 4, -1]
    ]


@pytest.mark.parametrize(("blend", "parts"), [(0, 3), (0.05, 3), (0.45, 1)])
def test_a_dense_path_with_corners_is_run_smoothly_within_limits_and_clear(blend, parts):
    planned = over_the_screen(blend)
    paths = paths_from(planned)
    assert paths.hits(np.linspace(planned[0], planned[-1], 20), 0.08) == {"screen"}

    timed = [paths.timed(leg) for leg in paths.sweep(planned[0], planned[-1], 0.08, never)]
    assert len(timed) == parts
    assert sum(trajectory.duration for trajectory in timed) < 6
    for trajectory in timed:
        require_within_limits(trajectory, ARM)
        # This is how ros2_control fills in between the points.
        run = CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)
        times = np.linspace(0, trajectory.duration, 300)
        assert run(times[[0, -1]], 1) == pytest.approx(0, abs=1e-9)
        assert (np.abs(run(times, 1)) <= ARM.max_speed).all()
        assert np.abs(run(times, 2)).max() <= PANDA.acceleration * 1.05
        assert np.abs(run(times)[:, None] - planned).max(axis=2).min(axis=1).max() < 0.02
        assert paths.hits(run(times), 0.08) == set()


def test_a_planner_whose_path_is_unsafe_is_asked_again_but_not_for_ever():
    good = over_the_screen(0)
    straight, broken = good[[0, -1]], np.array([good[0], good[0] * np.nan, good[-1]])

    assert len(paths_from(broken, straight, good).sweep(good[0], good[-1], 0.08, never)) == 3
    with pytest.raises(RequestError, match="would hit the screen"):
        paths_from(straight, straight, straight, good).sweep(good[0], good[-1], 0.08, never)
