"""What docs/safety.md promises, of the executor node on a stand-in UR5e."""

import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool

from tests.ros.cells import running_cell
from tests.ros.graphs import eventually
from tutee_core.robots.profile import load_profile
from tutee_nodes.base import LATEST, QUEUED

LOOK, PICK = ("look", "0"), ("pick", "o1")
SLOW = 0.1
"""So that a motion that is not hurried lasts until the test has done with it."""


@pytest.fixture(scope="module")
def shared():
    with running_cell("ur5e", speed=SLOW) as cell:
        yield cell


@pytest.fixture
def cell(shared):
    shared.reset()
    return shared


def assert_halted(cell, motion, code, words):
    """The one goal was cancelled on its way, and nothing more is sent."""
    outcome = motion.result().outcome
    assert (outcome.code, cell.arm.cancels, cell.arm.handle) == (code, 1, None)
    assert words in outcome.reason
    cell.reports(words)
    assert cell.do(*LOOK).outcome.status != "done"
    assert len(cell.arm.goals) == 1


def assert_moves(cell):
    cell.hurry, before = True, len(cell.arm.goals)
    assert cell.do(*LOOK).outcome.reason == ""
    assert len(cell.arm.goals) > before


def assert_moves_only_after_resume(cell):
    assert cell.reports("I was halted").level == DiagnosticStatus.WARN
    assert cell.do(*LOOK).outcome.code == "latched"
    assert cell.resume().success
    assert cell.reports("ready").level == DiagnosticStatus.OK
    assert len(cell.arm.goals) == 1
    assert_moves(cell)


def test_the_stop_service_halts_it_until_resume(cell):
    motion = cell.set_off(*LOOK)
    assert cell.stop().success

    assert_halted(cell, motion, "halted", "stop service")
    assert_moves_only_after_resume(cell)


@pytest.mark.parametrize(
    "qos", [LATEST, QUEUED, qos_profile_sensor_data], ids=["latched", "reliable", "best effort"]
)
def test_the_stop_topic_holds_it_while_true(cell, qos):
    button = cell.node.create_publisher(Bool, "stop", qos)
    motion = cell.set_off(*LOOK)
    eventually(lambda: button.publish(Bool(data=True)) or motion.done())

    assert_halted(cell, motion, "halted", "the stop topic is true")
    assert cell.resume().message == "the stop topic is true"
    eventually(lambda: button.publish(Bool()) or "I was halted" in cell.status.message)
    assert_moves_only_after_resume(cell)
    cell.node.destroy_publisher(button)


def test_a_controller_that_ignores_the_cancel_leaves_the_stop_unconfirmed(cell):
    cell.arm.deaf, cell.pace = True, 1.0
    motion = cell.set_off(*LOOK)
    cell.stop()

    assert "the stop is unconfirmed" in motion.result().outcome.reason
    cell.reports("my last stop was not confirmed")
    assert (cell.do(*LOOK).outcome.code, cell.do(*PICK).outcome.code) == ("latched", "latched")
    assert (len(cell.arm.goals), cell.arm.cancels, cell.gripper.goals) == (1, 1, [])

    cell.arm.deaf = False
    eventually(lambda: not cell.arm.handle)
    cell.let_pass(0.2)
    assert cell.resume().success
    assert_moves(cell)


def test_speed_scaling_stretches_the_deadline(cell):
    cell.arm.scale = 0.0
    cell.reports("paused on its pendant")
    cell.arm.scale = 0.25
    eventually(lambda: cell.resume().success)
    started = cell.time

    assert_moves(cell)
    assert cell.time - started > 3 * cell.arm.times[-1]


@pytest.mark.parametrize("sign", ["speed scaling", "program"])
def test_nothing_resumes_after_a_protective_stop(cell, sign):
    def set_running(running):
        if sign == "program":
            cell.running.publish(Bool(data=running))
        else:
            cell.arm.scale = float(running)

    motion = cell.set_off(*LOOK)
    set_running(False)
    assert_halted(cell, motion, "halted", "protective stop")
    assert not cell.resume().success

    set_running(True)
    assert_moves_only_after_resume(cell)


@pytest.mark.parametrize(
    ("part", "fault", "words"),
    [
        ("beating", False, "the heartbeat of the perception node has stopped"),
        ("silent", True, "I hear nothing about the arm on joint_states"),
        ("problem", "no new pictures are arriving", "no new pictures are arriving"),
    ],
)
def test_silence_halts_it_until_all_is_well_again(cell, part, fault, words):
    motion, usual, cell.pace = cell.set_off(*LOOK), getattr(cell, part), 1.0
    setattr(cell, part, fault)
    assert_halted(cell, motion, "stale", words)
    assert cell.status.level == DiagnosticStatus.ERROR

    setattr(cell, part, usual)
    cell.reports("ready")
    assert len(cell.arm.goals) == 1
    assert_moves(cell)


def test_a_stop_lets_the_fingers_close_and_keep_hold_and_a_quick_resume_starts_nothing(cell):
    motion = cell.start(*PICK)
    eventually(lambda: len(cell.gripper.goals) == 2)
    cell.pace, legs = 0.0, len(cell.arm.goals)
    assert not cell.gripper.pressing
    assert cell.stop().success
    assert cell.resume().success
    cell.pace = 0.5

    assert (motion.result().outcome.code, motion.result().held) == ("halted", "o1")
    assert len(cell.arm.goals) == legs

    motion = cell.set_off("place", "o1", "table")
    cell.stop()
    assert (motion.result().outcome.code, motion.result().held) == ("halted", "o1")
    assert (len(cell.gripper.goals), cell.gripper.cancels, cell.gripper.pressing) == (2, 0, True)


def test_joint_states_by_another_clock_are_reported(cell):
    cell.stamps_ahead = time.time()
    cell.reports("the clocks are mixed: joint_states")

    assert (cell.do(*LOOK).outcome.code, cell.arm.goals) == ("clock", [])


def test_it_starts_latched_and_slow_and_bears_a_slow_clock_that_pauses(shared):
    near = np.add(load_profile("ur5e").camera.views[0], 0.05)
    shared.reset()
    shared.arm.positions = near
    shared.let_pass(0.3)
    assert_moves(shared)

    with running_cell("ur5e", speed=None, confirm=None, silence=None) as cell:
        cell.arm.positions, cell.pace = near, 0.2
        assert cell.reports("I have not moved this arm yet").level == DiagnosticStatus.WARN
        assert (cell.do(*LOOK).outcome.code, cell.arm.goals) == ("latched", [])
        assert cell.resume().success

        motion = cell.set_off(*LOOK)
        cell.pace = 0.0
        time.sleep(3)
        assert not motion.done()
        cell.pace = 0.2
        assert (motion.result().outcome.status, cell.arm.cancels) == ("done", 0)
        assert cell.arm.times[-1] == pytest.approx(shared.arm.times[-1] * SLOW / 0.25)


def test_a_dry_run_sends_nothing_and_a_stop_latched_before_the_start_is_heard():
    def press(node):
        buttons.append(node.create_publisher(Bool, "stop", LATEST))
        buttons[0].publish(Bool(data=True))

    buttons = []
    with running_cell("fr3", press, dry_run=True, confirm=True) as cell:
        cell.reports("the stop topic is true")
        buttons[0].publish(Bool())
        eventually(lambda: cell.resume().success and "ready" in cell.status.message)

        assert cell.do(*PICK).outcome.code == "dry_run"
        assert cell.arm.goals == cell.gripper.goals == cell.events == []
