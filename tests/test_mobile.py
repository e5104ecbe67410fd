"""An arm on a base, among rooms: fetching, naming places, lessons, rules and anticipation."""

import math
from dataclasses import replace

import pytest

from tests.rovers import SHIPPED, WALL
from tutee_core.bench import fetch
from tutee_core.errors import InputError
from tutee_core.messages import NoteKind
from tutee_core.paths import config_dir
from tutee_core.worlds.rooms.scene import load_rooms
from tutee_core.worlds.scene import load_scene

AT_THE_COUNTER = {"at": (6.92, 2), "yaw": 0}
BY_THE_DOOR = {"at": (3, 2.6), "yaw": 0}


def test_the_benchmark_fetches_a_can_from_a_room_that_was_not_seen(labeller):
    scene = fetch.random_rooms(1)
    verdict = fetch.play(scene, labeller)

    can = next(item for item in scene.objects if item.name == "can")
    assert not scene.model_copy(update={"rooms": scene.rooms[:1]}).is_inside(can.at)
    assert (verdict.faults, verdict.collisions) == ((), 0), verdict.said


def test_the_benchmarks_judge_sees_a_can_that_stayed_where_it_was(labeller, monkeypatch):
    monkeypatch.setattr(fetch, "COMMAND", "turn left")
    assert fetch.play(SHIPPED, labeller).faults == ("the person does not have the can",)


def test_the_simulator_counts_a_collision(rover):
    robot = rover(robot={"at": (3.6, 1), "yaw": 0})
    robot.on_step = lambda: robot.simulator.carriage.command(0.3, 0)
    robot.user_waits(1.5)
    assert robot.collisions > 0


def test_named_places_are_known_after_a_restart(rover):
    robot = rover(robot=BY_THE_DOOR)
    assert 'say "this is the kitchen"' in robot.user_says("go to the kitchen").text
    robot.obeys("leave the room", "this is the kitchen", "this spot is the dock")
    dock = robot.pose
    robot.obeys("go to the counter", "this counter is the bar")
    assert (
        "can and a blue block on the bar in the kitchen" in robot.obeys("what is on the bar?").text
    )

    robot = rover(robot=BY_THE_DOOR)
    assert "I am in the kitchen" in robot.obeys("go to the kitchen").text
    assert robot.pose.x > WALL
    assert "red can" in robot.obeys("go to the bar", "what do you see?").text
    robot.obeys("go to the dock")
    assert math.dist(robot.pose.at, dock.at) < 0.2


def test_started_elsewhere_it_trusts_no_old_map_and_loses_none(rover):
    rover().obeys("this is the lounge")
    assert "lounge" not in rover(robot=AT_THE_COUNTER).obeys("where are you?").text
    assert "lounge" in rover().obeys("where are you?").text


def test_a_name_can_be_taken_back(rover):
    robot = rover()
    robot.obeys("this is the bedroom", "this is the study", "undo")
    assert "bedroom" in robot.obeys("where are you?").text

    assert "bedroom" not in robot.obeys("forget the bedroom", "where are you?").text
    assert "bedroom" in robot.obeys("undo", "where are you?").text


def test_a_damaged_map_is_left_alone(rover):
    memory = rover().memory
    (note,) = memory.read_notes(NoteKind.MAP)
    memory.write_notes([damaged := replace(note, value=note.value[:40])])

    robot = rover()
    robot.obeys("turn left")
    assert damaged in robot.memory.read_notes(NoteKind.MAP)


def test_it_stands_back_from_a_low_table_to_see_its_edge(rover):
    low = {"at": (2, 0.4), "size": (1, 0.6), "height": 0.45}
    ball = {"name": "ball", "kind": "ball", "color": "green", "at": (1.8, 0.63)}
    robot = rover(furniture=[low], objects=[ball], robot={"at": (2, 1.8), "yaw": -90})

    robot.obeys("pick up the ball")
    assert robot.simulator.truth().held == "ball"
    robot.obeys("put it on the table")
    assert robot.simulator.truth().centres["ball"][2] == pytest.approx(0.475, abs=0.005)


def test_it_looks_again_for_what_was_moved_and_for_who_walked_off(rover):
    robot = rover(robot=AT_THE_COUNTER, person={"at": (5.2, 3.3), "yaw": -40})
    robot.obeys("look around", "/sim move can 5.6 0.5", "/sim move you 3.2 1.2")
    robot.obeys("bring me the can")
    assert (robot.is_on_the_tray("can"), robot.collisions) == (True, 0)


def test_a_thing_goes_by_its_second_likeliest_name_for_commands_and_for_rules(
    rover, labeller, monkeypatch
):
    def misjudged(*seen, judge=labeller._judge):
        looks = judge(*seen)
        return replace(looks, nouns=looks.nouns | {"jam jar": looks.nouns["can"] + 0.7})

    monkeypatch.setattr(labeller, "_judge", misjudged)
    robot = rover(robot=AT_THE_COUNTER)
    assert "jam jar" in robot.obeys("where is the can?").text

    reply = robot.obeys("never touch the can", "yes", "pick up the jam jar")
    assert (reply.actions, reply.waits_for) == ([], "confirmation"), reply.text


def test_a_lesson_is_carried_out_on_another_thing_after_a_restart(rover):
    near = {"robot": AT_THE_COUNTER, "person": {"at": (5.6, 2), "yaw": 0}}
    robot = rover(**near)
    assert "How do I" in robot.user_says("serve the can").text
    robot.obeys("give it to me", "back up 20 cm", "that's all")
    assert robot.is_on_the_tray("can")

    robot = rover(**near)
    reply = robot.obeys("serve the block")
    assert robot.is_on_the_tray("block")
    assert reply.actions[-1] == ("retreat", "done")


def test_a_rule_keeps_it_out_of_a_room_however_it_is_sent_there(rover):
    rover(robot=BY_THE_DOOR).obeys("go to the other room", "this is the kitchen")
    robot = rover(robot=BY_THE_DOOR)
    robot.obeys("never go into the kitchen", "yes")

    reply = robot.user_says("go to the kitchen")
    assert (reply.code, reply.actions) == ("rule", [])
    reply = robot.user_says("move forward 3 metres")
    assert 'your rule "never go to the kitchen"' in reply.text
    assert robot.pose.x < WALL
    assert robot.user_says("forget the kitchen").code == "rule"


@pytest.mark.slow_robot
def test_it_offers_what_usually_comes_next_and_does_it_unless_told_no(rover):
    near = {"robot": AT_THE_COUNTER, "person": {"at": (5.6, 2), "yaw": 0}}
    rover(**near).obeys("give me the can", "give me the block")
    robot = rover(**near)
    *_, can, block = sorted(robot.memory.recall(10), key=lambda episode: episode.time_ns)
    for days in range(1, 4):
        for episode in (can, block):
            robot.memory.remember(replace(episode, time_ns=episode.time_ns - days * 86_400 * 10**9))

    robot = rover(**near)
    reply = robot.obeys("look around", "you can act on your own", "give me the can")
    assert "block" in reply.text
    assert (reply.waits_for, reply.actions) == ("confirmation", [])
    assert robot.user_waits(6).status == "done"
    assert robot.is_on_the_tray("can")
    assert robot.is_on_the_tray("block")


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        ("robot: {at: [0.1, 2]}", "needs 0.33 m of room"),
        ("robot: {at: [9, 2]}", "in none of the rooms"),
        ("robot: {at: [2, 2]}\ndoors: [{at: [2, 2]}]", "on the edge of a room"),
        ("robot: {at: [2, 2]}\nobjects: [{name: you, kind: can, color: red, at: [1, 1]}]", "taken"),
    ],
)
def test_a_faulty_scene_is_refused_with_its_cause(tmp_path, more, complaint):
    (file := tmp_path / "flat.yaml").write_text(f"rooms: [{{low: [0, 0], high: [4, 4]}}]\n{more}")
    with pytest.raises(InputError, match=complaint):
        load_rooms(str(file), 0.33)


def test_an_arm_without_a_base_is_told_what_a_scene_with_rooms_needs():
    with pytest.raises(InputError, match="a robot on a base"):
        load_scene(str(config_dir() / "scenes/rooms.yaml"))


def test_the_things_of_a_question_are_numbered_in_its_picture(rover):
    at = {"red": (7.52, 2.2), "green": (7.52, 1.9)}
    cans = [{"name": name, "kind": "can", "color": name, "at": xy} for name, xy in at.items()]
    robot = rover(robot=AT_THE_COUNTER, objects=cans)

    assert robot.user_says("pick up the can").waits_for == "choice"
    assert robot.perception.numbered(robot.choices) is not None
