"""Other cells than the plain Panda: obstacles, a wrist camera, care, and a robot's own actions."""

from types import SimpleNamespace

import pytest

from tutee_core.messages import ExecuteGoal, fact

WALL = """
extends: panda
obstacles:
  - {name: screen, low: [0.4, -0.01, 0], high: [0.7, 0.01, 0.45]}
"""
SCANNER = """
extends: panda
fluents: {scanned: [thing]}
actions:
  scan:
    verbs: [check in]
    parameters: {X: thing}
    says: scanning the {X}
    impossible: {not holding(X): "I am not holding the {X}"}
    causes: [scanned(X)]
    server: scan
    type: cell/srv/Scan
    request: {label: "a {X}", at: {y: "{X.y}"}}
  stamp:
    parameters: {X: thing, Y: thing}
    says: stamping the {X} for the {Y}
    impossible: {not scanned(X): "the {X} has not been scanned", "holding(X)": "it is in my hand"}
    server: stamp
    type: cell/srv/Stamp
  beep: {says: beeping, server: beep, type: std_srvs/srv/Trigger}
"""


def touches(robot):
    """The obstacles, table and floor are the world's geoms. Which bodies touch the obstacles?"""
    model, pairs = robot.simulator.model, robot.simulator.data.contact.geom
    fixed = [g for g in range(model.ngeom) if not model.geom_bodyid[g] and not model.geom(g).name]
    return {
        model.body(model.geom_bodyid[g]).name
        for pair in pairs
        if set(pair) & set(fixed)
        for g in pair
    }


def test_it_carries_a_bottle_around_fixed_obstacles(table, robot_file):
    robot = table({"robot": robot_file(WALL)}, a="green bottle 0.55 0.25", b="grey tray 0.55 -0.25")
    touched = set()
    robot.on_step = lambda: touched.update(touches(robot))

    assert robot.user_says("what do you see?").text in (
        "I see a grey tray and a green bottle.",
        "I see a green bottle and a grey tray.",
    )
    assert robot.user_says("put the bottle on the tray").status == "done"
    assert robot.is_("a", "inside", "b")
    assert touched == set()


def test_it_names_the_fixed_obstacle_that_leaves_no_room(table, robot_file):
    shelf = (
        "extends: panda\nobstacles: [{name: shelf, low: [0.3, 0, 0.1], high: [0.46, 0.3, 0.12]}]"
    )
    robot = table({"robot": robot_file(shelf)}, a="red block 0.45 0.15")

    reply = robot.user_says("pick up the block")
    assert "because of the shelf" in reply.text
    assert reply.actions == []


def test_a_wrist_camera_sees_each_thing_once_and_grasps_blind(table):
    robot = table(
        {"robot": "ur5e"}, a="green bottle 0.36 0.3", b="red block 0.5 0", c="blue bowl 0.64 -0.29"
    )
    assert robot.decision.belief.things == ()

    reply = robot.user_says("pick up the bottle")
    assert [name for name, _ in reply.actions] == ["look", "pick", "look"]
    assert sorted(thing.noun for thing in robot.decision.belief.things) == [
        "block",
        "bottle",
        "bowl",
    ]
    robot.when(lambda: robot.events[-1].text == "picking up the red block", "/sim move b 0.4 -0.25")
    assert robot.user_says("put the red block in the bowl").status == "done"
    assert robot.is_("b", "inside", "c")
    assert len(robot.decision.belief.things) == 3


@pytest.mark.parametrize("name", ["panda", "ur5e"])
def test_it_asks_before_its_first_motion(table, name):
    robot = table({"robot": name, "confirm": True}, a="red block 0.45 0.2")
    start = robot.simulator.joint_states()[0]

    assert robot.user_says("pick up the block").waits_for == "confirmation"
    assert robot.user_says("no").status == "stopped"
    assert robot.user_says("yes").actions == []
    assert robot.user_says("pick up the block").waits_for == "confirmation"
    assert robot.user_says("wibble").waits_for == "confirmation"
    assert robot.simulator.joint_states()[0] == pytest.approx(start, abs=0.002)
    robot.user_says("yes")
    assert robot.held == "a"
    assert robot.user_says("put it down").status == "done"


def test_a_dry_run_tells_the_whole_plan_and_sends_nothing(table):
    robot = table(
        {"dry_run": True}, a="red block 0.4 0.2", b="blue block 0.4 0.2", c="white bowl 0.6 0"
    )
    robot.controllers.follow = robot.controllers.grip = lambda *_: pytest.fail("it sent a goal")

    reply = robot.user_says("put the red block in the bowl, then pick up the blue block")
    assert (reply.status, reply.code, reply.actions) == ("refused", "dry_run", [])
    assert reply.text.endswith(
        "picking up the blue block; moving the blue block to the table; picking up the red block;"
        " moving the red block to the white bowl; picking up the blue block."
    )


def test_after_a_protective_stop_it_keeps_hold_and_waits_to_be_told(table):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 -0.2")
    interlock = robot.executor.interlock
    robot.on_step = lambda: (
        robot.simulator.truth().centres["a"][2] > 0.04 and interlock.set_running(False)
    )

    assert "protective stop" in robot.user_says("put the block in the bowl").text
    robot.on_step = lambda: None
    assert robot.user_says("continue").actions == []
    interlock.set_running(True)
    assert robot.user_says("put it in the bowl").waits_for == "confirmation"
    assert robot.held == "a"
    robot.user_says("continue")
    assert robot.is_("a", "inside", "b")


def test_a_wrist_camera_tells_apart_a_stack_of_one_colour_and_goes_on_after_a_stop(table):
    robot = table({"robot": "ur5e"}, a="red block 0.4 0.2", b="red block 0.4 -0.2")
    robot.once_moving("stop")

    assert robot.user_says("stack the right block on the left block").actions == [
        ("look", "stopped")
    ]
    assert robot.user_says("continue").status == "done"
    assert robot.is_("b", "stacked", "a")


def test_it_owns_up_to_a_stop_that_the_controller_ignores(table):
    robot = table({"speed": 0.25}, a="red block 0.4 0.25")
    follow = robot.controllers.follow

    def deaf(*arguments):
        (goal := follow(*arguments)).cancel = lambda: None
        return goal

    robot.controllers.follow = deaf
    robot.when(lambda: robot.simulator.arm.active, "stop")

    reply = robot.user_says("pick up the block")
    assert "unconfirmed" in reply.text and "not moving" not in reply.text
    assert "unconfirmed" in robot.user_says("stop").text
    assert robot.user_says("pick up the block").actions == []
    robot.controllers.follow = follow
    robot.user_says("resume")
    assert robot.held == "a"


@pytest.fixture
def cell(table, robot_file):
    robot = table({"robot": robot_file(SCANNER)}, a="red block 0.4 0.2", b="blue ball 0.4 -0.2")
    robot.calls, robot.complaint = [], ""
    for name in ("scan", "stamp", "beep"):

        def serve(fields, name=name):
            robot.calls.append((name, fields, robot.held))
            return SimpleNamespace(ended=True, error=robot.complaint)

        robot.controllers.servers[name] = serve
    return robot


def test_the_planner_meets_the_conditions_of_a_robots_own_action(cell):
    reply = cell.user_says("please check in the red block")

    assert reply.text.endswith("I have finished scanning the red block.")
    at = {"y": pytest.approx(0.2, abs=0.003)}
    assert cell.calls == [("scan", {"label": "a red block", "at": at}, "a")]
    assert cell.user_says("scan it, then beep and beep").actions == [
        ("scan", "done"),
        ("beep", "done"),
        ("beep", "done"),
    ]
    assert cell.user_says("stamp the block").waits_for == "detail"
    assert [name for name, _ in cell.user_says("the ball").actions] == ["place", "stamp"]
    reply = cell.user_says("stamp the ball for the block")
    assert [name for name, _ in reply.actions] == ["pick", "scan", "place", "stamp"]


def test_the_guard_and_failures_apply_to_a_robots_own_action(cell):
    block = next(thing.id for thing in cell.decision.belief.things if thing.noun == "block")
    goal = ExecuteGoal(0, fact("scan", block), cell.decision.belief.version)
    assert "not holding" in cell.executor.execute(goal, cell.events.append).outcome.reason
    assert cell.calls == []

    cell.complaint = "out of ink"
    assert "out of ink" in cell.user_says("beep").text
    assert "check in, stamp and beep" in cell.user_says("help").text
