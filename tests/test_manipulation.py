"""What the arm does, judged by the simulator."""

from dataclasses import replace

import numpy as np
import pytest

from tests.stories import PANDA, kinematics, scene
from tutee_core import tasks
from tutee_core.bench.tabletop import play
from tutee_core.bench.trials import Trial
from tutee_core.errors import RequestError
from tutee_core.messages import ExecuteGoal, fact
from tutee_core.motion.collision import ITSELF, Collisions
from tutee_core.motion.paths import require_within_limits
from tutee_core.motion.placements import Placements
from tutee_core.motion.trajectory import Trajectory
from tutee_core.worlds.scene import Scene


def test_it_clears_a_block_of_the_same_colour_off_the_one_it_wants(table):
    robot = table(a="red block 0.4 0.2", b="red block 0.4 -0.2", c="white bowl 0.6 0")

    robot.user_says("stack the right block on the left block")
    assert robot.is_("b", "stacked", "a")
    reply = robot.user_says("put the bottom block in the bowl")
    assert [name for name, _ in reply.actions] == ["pick", "place", "pick", "place"]
    assert robot.is_("a", "inside", "c")
    assert not robot.is_("b", "inside", "c")


def test_it_frees_its_hand_first(table):
    robot = table(a="green bottle 0.45 0.2", b="blue ball 0.45 -0.2")

    robot.user_says("pick up the bottle")
    assert robot.user_says("pick up the ball").actions == [("place", "done"), ("pick", "done")]
    assert robot.held == "b"
    assert robot.simulator.truth().centres["a"][2] == pytest.approx(0.0675, abs=0.002)


def test_it_moves_what_leaves_the_hand_no_room(table):
    robot = table(
        a="red block 0.5 0",
        b="green bottle 0.5 0.07",
        c="blue can 0.43 0",
        d="white bowl 0.55 -0.25",
    )

    assert robot.user_says("put the red block in the bowl").status == "done"
    assert robot.is_("a", "inside", "d")
    assert robot.moved in ({"a", "b"}, {"a", "c"})
    (cleared,) = robot.moved - {"a"}
    assert np.hypot(*np.subtract(robot.simulator.truth().centres[cleared][:2], (0.5, 0))) > 0.2


def test_it_keeps_away_from_a_crowded_thing_only_for_that_request(table, monkeypatch):
    robot = table(a="red block 0.5 0", b="green bottle 0.5 0.07", c="blue can 0.43 0")
    shunned, on_table = [], Placements.on_table

    def noted(placements, near, crowded):
        shunned.append(crowded and crowded.name)
        return on_table(placements, near, crowded)

    monkeypatch.setattr(Placements, "on_table", noted)
    assert robot.user_says("pick up the block").status == "done"
    assert robot.user_says("put it down").status == "done"
    assert shunned == ["red block", None]


@pytest.mark.parametrize(
    ("words", "relation"), [("to the left of", "left_of"), ("next to", "near")]
)
def test_it_places_beside(table, words, relation):
    robot = table(a="orange can 0.4 -0.28", b="blue plate 0.55 0.05")

    robot.user_says(f"put the can {words} the plate")
    assert robot.is_("a", relation, "b")
    assert robot.moved == {"a"}


def test_it_carries_a_bowl_by_the_rim(table):
    robot = table(a="red bowl 0.45 0.15", b="grey tray 0.55 -0.2")

    assert robot.user_says("put the bowl on the tray").status == "done"
    assert robot.is_("a", "inside", "b")


def test_it_tells_apart_things_that_start_in_or_on_each_other(table):
    robot = table(
        a="blue block 0.5 0", b="blue bowl 0.5 0", c="yellow block 0.4 0.2", d="green block 0.4 0.2"
    )

    text = robot.user_says("what do you see?").text
    assert "blue block is in the blue bowl" in text
    assert "green block is on the yellow block" in text


@pytest.mark.parametrize("edit", ["/sim move a 0.42 -0.2", "/sim move b 0.5 -0.25"])
def test_it_replans_when_something_is_moved(table, edit):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 0.1")
    robot.once_moving(edit)

    assert robot.user_says("put the red block in the bowl").status == "done"
    assert robot.is_("a", "inside", "b")


def test_it_says_so_when_its_object_vanishes(table):
    robot = table(a="red block 0.4 0.25", b="green block 0.4 0", c="blue bowl 0.6 0.1")
    robot.once_moving("/sim remove a")

    assert "no longer see the red block" in robot.user_says("put the red block in the bowl").text
    assert robot.moved == set()


def test_a_missed_grasp_is_noticed_and_retried(table):
    robot = table(a="red block 0.45 0.2")
    robot.when(
        lambda: robot.simulator.data.body("panda_hand_tcp").xpos[2] < 0.07, "/sim move a 0.5 -0.1"
    )

    assert robot.user_says("pick up the block").actions == [("pick", "failed"), ("pick", "done")]
    assert robot.held == "a"


def test_it_says_done_only_after_seeing_the_result(table):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 0")
    robot.when(
        lambda: (
            robot.is_("a", "inside", "b")
            and not robot.held
            and not robot.simulator.gripper.active
            and robot.simulator.data.body("panda_hand_tcp").xpos[2] > 0.2
        ),
        "/sim move a 0.4 -0.2",
    )

    reply = robot.user_says("put the block in the bowl")
    assert (reply.status, len(reply.actions)) == ("done", 4)
    assert robot.is_("a", "inside", "b")


def test_motions_are_smooth_and_inside_the_limits(table):
    robot, profile, speeds, tool = (
        table(a="red block 0.65 0.3", b="blue bowl 0.35 -0.3"),
        PANDA,
        [],
        [],
    )

    def measure():
        speeds.append(robot.simulator.joint_states()[1][:7])
        tool.append(robot.simulator.data.body("panda_hand_tcp").xpos.copy())

    robot.on_step = measure
    assert robot.user_says("put the block in the bowl").status == "done"
    assert (np.abs(speeds) < 1.03 * kinematics().max_speed).all()
    assert np.abs(np.diff(speeds, axis=0)).max() / 0.01 < 1.3 * profile.acceleration
    assert np.linalg.norm(np.diff(tool, axis=0), axis=1).max() / 0.01 < 1.03 * profile.tool_speed
    assert all(map(profile.workspace.contains, tool))


def test_the_guard_judges_an_action_whoever_sent_it(table):
    robot = table(a="red block 0.4 0.2", b="blue block 0.4 0.2")
    belief = robot.decision.belief
    lower = next(thing.id for thing in belief.things if thing.colour == "red")

    def send(step, version=belief.version):
        return robot.executor.execute(ExecuteGoal(0, step, version), robot.events.append).outcome

    assert send(fact("pick", lower)).reason == "the blue block is on the red block"
    assert "not holding" in send(fact("place", lower, "table")).reason
    assert send(fact("juggle", lower)).code == "invalid"
    assert send(fact("pick", 'x"). #script')).code == "not_found"
    assert send(fact("pick", lower), belief.version + 1).code == "stale"
    assert [event for event in robot.events if event.kind == "action"] == []


def test_a_loop_sees_a_block_that_is_added_while_it_runs(table):
    robot = table(a="red block 0.38 0.22", b="yellow block 0.38 0", d="grey tray 0.58 0")
    tray = next(thing.id for thing in robot.decision.belief.things if thing.noun == "tray")
    loop = tasks.for_each("?x", (fact("is", "?x", "red"),), tasks.goal(fact("within", "?x", tray)))
    robot.once_moving("/sim add c red block 0.4 -0.22")

    assert (
        robot.decision.perform(tasks.PerformGoal(0, loop), robot.events.append).outcome.status
        == "done"
    )
    assert robot.is_("a", "inside", "d")
    assert robot.is_("c", "inside", "d")
    assert robot.moved == {"a"}


@pytest.mark.parametrize(
    ("joint", "change", "seconds", "cause"),
    [
        (3, 3.0, 60, "panda_joint4 past its range"),
        (0, 0.5, 0.1, "speed limit"),
        (0, 2.0, 60, "workspace"),
    ],
)
def test_a_trajectory_past_a_limit_is_refused(joint, change, seconds, cause):
    arm = kinematics()
    positions = np.array([arm.home, arm.home + change * np.eye(7)[joint]])
    with pytest.raises(RequestError, match=cause):
        require_within_limits(Trajectory(PANDA.joints, np.array([0, seconds]), positions), arm)


def test_the_arm_knows_when_it_would_hit_itself_or_the_table():
    arm = kinematics()
    collisions = Collisions(arm)
    assert collisions.of_arm(arm.home, 0.08) == set()
    assert ITSELF in collisions.of_arm(np.array([0, 0, 0, -3.0, 0, 0.3, 0]), 0.08)
    assert "table" in collisions.of_arm(np.array([0, 1.2, 0, -1.8, 0, 3.0, 0]), 0.08)


def test_the_benchmark_fails_a_robot_that_takes_another_object(labeller):
    objects = scene({"a": "red block 0.4 0.25", "b": "blue block 0.4 -0.25"})
    trial = Trial(objects, "pick up the red block", "held", objects.objects[:1], None)

    assert play(trial, labeller).faults == ()
    assert play(replace(trial, command="pick up the blue block"), labeller).wrong_object


def test_no_finger_comes_down_on_a_handle_that_the_mug_hides(labeller):
    mug = {"name": "a", "kind": "mug", "color": "grey", "at": (0.442, 0.291), "yaw": 42}
    objects = Scene(objects=[mug])

    assert (
        play(Trial(objects, "pick up the mug", "held", objects.objects, None), labeller).faults
        == ()
    )
