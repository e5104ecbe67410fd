"""A base's moves, and what stops them, in MuJoCo."""

import math
from types import SimpleNamespace

import pytest

from tests.rovers import WALL
from tutee_core.language.parser import Parser
from tutee_core.messages import Utterance
from tutee_core.vocabulary import load_vocabulary

EAST = {"at": (1.5, 2.6), "yaw": 0}
"""Facing the door."""


@pytest.mark.parametrize(
    ("line", "verb", "side", "amount"),
    [
        ("drive 2 metres", "go", "", 2),
        ("forward 30 cm", "go", "forward", 0.3),
        ("back up half a metre", "go", "backward", 0.5),
        ("go back 10 inches", "go", "backward", 0.254),
        ("move back", "go", "backward", 0),
        ("come forward a bit", "go", "forward", 0.2),
        ("rotate 30 degrees clockwise", "turn", "right", 30),
        ("spin counter-clockwise by 45 degrees", "turn", "left", 45),
        ("turn slightly left", "turn", "left", 15),
        ("move 5 degrees to the right", "turn", "right", 5),
    ],
)
def test_a_move_is_read_with_its_side_and_size(line, verb, side, amount):
    (frame,) = Parser(load_vocabulary("mobile"), {}).parse(Utterance(1, line, "owner")).frames
    assert (frame.verb, frame.setting, frame.amount) == (verb, side, pytest.approx(amount))


def test_it_turns_and_moves_by_what_was_said_and_by_nothing_senseless(rover):
    robot = rover(robot=EAST)
    robot.obeys("drive 1 metre", "turn right 30 degrees", "back up 40 cm")
    assert robot.pose == pytest.approx((2.5 - 0.346, 2.6 + 0.2, -math.pi / 6), abs=0.04)

    assert "10 metres, my limit" in robot.user_says("move forward 50 metres").text
    for line in ("move forward 50 metres", "move forward 0 metres", "turn left 2 metres"):
        assert robot.user_says(line).actions == []


def test_it_stops_short_of_a_table_top_that_its_laser_passes_under(rover):
    robot = rover(robot={"at": (2, 2.2), "yaw": -90})
    reply = robot.user_says("move forward 3 metres")

    assert (reply.code, robot.collisions) == ("blocked", 0)
    assert "after 1.1 metres" in reply.text


def test_it_stops_for_someone_who_steps_into_its_way_and_goes_round_them(rover):
    robot = rover(robot={"at": (0.8, 1.6), "yaw": 15})
    robot.when(lambda: robot.speed > 0.4 and robot.pose.x > 1.2, "/sim move you 2.8 2.3")
    robot.obeys("go to the other room")

    assert robot.simulator.carriage.scene.person.at == (2.8, 2.3)
    assert (robot.pose.x > WALL, robot.collisions) == (True, 0)


def test_it_says_so_when_someone_stands_in_the_only_door(rover):
    robot = rover(robot=EAST)
    robot.when(lambda: robot.speed > 0.3, "/sim move you 4.2 2.6")
    reply = robot.user_says("go to the other room")

    assert (reply.status, robot.collisions) == ("failed", 0), reply.text
    assert robot.pose.x < WALL


def test_stop_brings_it_to_rest(rover):
    robot = rover(robot=EAST)
    robot.when(lambda: robot.speed > 0.5, "stop")

    assert robot.user_says("move forward 2 metres").results[0].status == "stopped"
    assert abs(robot.speed) < 0.01
    assert robot.pose.x < 1.9


@pytest.mark.parametrize(("topic", "code"), [("scan", "stale"), ("odom", "unconfirmed")])
def test_silence_stops_it_and_is_named(rover, topic, code):
    robot = rover(robot=EAST)
    robot.on_step = lambda: robot.speed > 0.5 and robot.muted.add(topic)
    reply = robot.user_says("move forward 2 metres")

    assert reply.code == code
    assert f"nothing from the base on {topic}" in reply.text
    assert abs(robot.speed) < 0.01
    assert robot.pose.x < 2.3


def test_nav2_is_called_off_before_it_drives_under_a_table(rover):
    robot = rover(robot={"at": (2, 2.2), "yaw": -90})
    goal = SimpleNamespace(ended=True, error="", cancel=lambda: setattr(goal, "ended", True))
    robot.obeys("this spot is the dock", "move back 1 metre")

    def navigate(*_):
        goal.ended = False
        return goal

    robot.wheels.navigate = navigate
    robot.on_step = lambda: goal.ended or robot.simulator.carriage.command(0.4, 0)
    reply = robot.user_says("go to the dock")

    assert (reply.code, robot.collisions) == ("blocked", 0)
    assert robot.pose.y < 1.5
