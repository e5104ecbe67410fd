"""The picture for people to watch, judged by the paint inside each outline."""

import cv2
import numpy as np

from tests.test_numbering import paint_at


def paints(view):
    picture = cv2.imdecode(np.frombuffer(view.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert picture.shape[:2] == (view.height, view.width)
    middles = ((r.name, np.reshape(r.outline, (-1, 2)).mean(axis=0)) for r in view.regions)
    return {(name, paint_at(picture, middle.astype(int), 6)) for name, middle in middles}


BLOCKS = {"a": "red block 0.38 0.3", "b": "blue block 0.62 -0.3"}
BOTH = {("red block", "red"), ("blue block", "blue")}


def test_each_outline_is_on_its_object_until_a_newer_picture_shows_that_it_has_gone(table):
    robot = table(**BLOCKS)
    robot.perception.outline()
    assert paints(robot.perception.viewfinder()) == BOTH

    robot.user_says("/sim remove a")
    robot.user_says("what do you see?")
    assert paints(robot.perception.viewfinder()) == {("blue block", "blue")}


def test_a_wrist_camera_shows_every_object_once_at_rest_and_its_newest_picture_on_the_move(table):
    robot, views = table({"robot": "ur5e"}, **BLOCKS), []
    robot.user_says("what do you see?")
    robot.perception.outline()
    scan = robot.perception.viewfinder()
    assert paints(scan) == BOTH and len(scan.regions) == 2

    def glimpse():
        if not (views or robot.perception.joints.arm_still()):
            views.append(robot.perception.viewfinder())
            robot.user_says("stop")

    robot.on_step = glimpse
    robot.user_says("pick up the blue block")
    assert views[0].stamp > scan.stamp
