"""The executor node against a stand-in Panda that misbehaves as real drivers do."""

import pytest

from tests.ros.cells import running_cell


@pytest.fixture(scope="module")
def shared():
    with running_cell("panda") as cell:
        yield cell


@pytest.fixture
def cell(shared):
    shared.reset()
    return shared


def test_joint_states_are_matched_by_name_and_merged(cell):
    start = cell.arm.positions
    result = cell.do("pick", "o1")

    assert (result.outcome.status, result.held) == ("done", "o1")
    assert cell.arm.goals[0].trajectory.points[0].positions == pytest.approx(start, abs=0.001)
    for goal in cell.arm.goals:
        assert len(goal.goal_tolerance) == len(goal.path_tolerance) == 7
        assert goal.goal_time_tolerance.sec > 0


@pytest.mark.parametrize(
    ("ends", "code", "cause"),
    [
        ("succeed", "controller", "reported success"),
        ("abort", "controller", "overheated"),
        ("never", "timeout", "did not answer"),
    ],
)
def test_an_arm_that_falls_short_has_failed_whatever_its_controller_says(cell, ends, code, cause):
    cell.arm.short, cell.arm.ends = 0.3, ends
    outcome = cell.do("pick", "o1").outcome

    assert (outcome.status, outcome.code, len(cell.arm.goals)) == ("failed", code, 1)
    assert cause in outcome.reason
    assert "panda_joint4 is 0.30 rad from its goal" in outcome.reason
    assert cell.arm.cancels == (ends == "never")
    assert cell.do("pick", "o1").outcome.code == "latched"


@pytest.mark.parametrize(
    ("ends", "slips", "held", "code"),
    [
        ("abort", False, "o1", ""),
        ("succeed", True, "", "missed"),
        ("never", False, "o1", ""),
        ("never", True, "", "missed"),
    ],
)
def test_a_grasp_is_judged_by_the_measured_gap(cell, ends, slips, held, code):
    cell.gripper.closing_ends, cell.slippery, cell.pace = ends, slips, 1.0
    result = cell.do("pick", "o1")

    assert (result.held, result.outcome.code) == (held, code)


def test_nothing_moves_without_joint_states(cell):
    cell.silent, cell.pace = True, 1.0
    cell.reports("I hear nothing about the arm on joint_states")

    assert "joint_states" in cell.do("pick", "o1").outcome.reason
    assert cell.arm.goals == []
