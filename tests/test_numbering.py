"""Numbers on the camera picture, judged by the paint around them."""

import numpy as np
import pytest

from tutee_core.messages import Words

CHANNELS = {"red": 0, "green": 1, "blue": 2}


def paint_at(colour, pixel, reach=14):
    """The primary colour that most of the vivid pixels about a spot have."""
    column, row = pixel
    patch = colour[row - reach : row + reach, column - reach : column + reach].reshape(-1, 3)
    ordered = np.sort(patch.astype(int))
    vivid = patch[ordered[:, 2] > 2 * ordered[:, 1] + 10]
    return list(CHANNELS)[np.bincount(vivid.argmax(axis=1)).argmax()]


def ids(robot, *colours):
    things = robot.decision.belief.things
    return [next(thing.id for thing in things if thing.colour == colour) for colour in colours]


@pytest.mark.parametrize("arm", ["panda", "ur5e"])
def test_each_number_is_drawn_on_its_object(table, arm):
    robot = table(
        {"robot": arm}, a="red block 0.38 0.3", b="green block 0.5 0", c="blue block 0.62 -0.3"
    )
    robot.user_says("what do you see?")
    order = ["blue", "red", "green"]

    picture = robot.perception.numbered(ids(robot, *order))
    swapped = robot.perception.numbered(ids(robot, "red", "blue", "green"))
    assert {mark.number for mark in picture.marks} == {1, 2, 3}
    changed = (picture.colour != swapped.colour).any(axis=2)
    for mark in picture.marks:
        assert paint_at(picture.colour, mark.pixel) == order[mark.number - 1]
        column, row = mark.pixel
        about = np.s_[row - 22 : row + 22, column - 22 : column + 22]
        assert changed[about].any() == (mark.number != 3)
        assert np.ptp(np.nonzero(picture.colour[about].max(axis=2) == 0)[0]) > 24  # Pixels tall.
        changed[about] = False
    assert not changed.any()


def test_a_number_keeps_its_place_in_the_order_when_an_object_has_gone(table):
    robot = table(a="red block 0.4 0.2", b="blue bowl 0.55 -0.1")
    asked = ids(robot, "red", "blue")
    robot.user_says("/sim remove a")
    robot.decision.observe(Words())

    picture = robot.perception.numbered(asked)
    assert [(mark.number, paint_at(picture.colour, mark.pixel)) for mark in picture.marks] == [
        (2, "blue")
    ]
    assert robot.perception.numbered(asked[:1]) is None
    assert robot.perception.numbered([]) is None


def test_stacked_blocks_are_numbered_apart(table):
    robot = table(a="red block 0.45 0.1", b="blue block 0.55 -0.1")
    assert robot.user_says("put the red block on the blue block").status == "done"

    lower, upper = robot.perception.numbered(ids(robot, "blue", "red")).marks
    assert lower.point[2] < 0.04 < upper.point[2]
