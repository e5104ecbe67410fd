"""Learning by showing, with the real camera, model and physics. Each robot has the last's home."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests import renders
from tests.stories import Reply
from tutee_core.dialogue.claims import claims, is_about_a_thing
from tutee_core.errors import failure
from tutee_core.knowledge.certainty import judge
from tutee_core.language.showing import readings
from tutee_core.memory.database import APPLICATION_ID, MIGRATIONS
from tutee_core.memory.store import Store
from tutee_core.memory.tags import read_tags
from tutee_core.messages import Code, NoteKind, Words
from tutee_core.vocabulary import load_vocabulary

MUGS = {"mine": "red mug 0.45 0.2", "other": "orange mug 0.45 -0.2"}
BALLS = {"lemon": "yellow ball 0.45 0.2", "ball": "green ball 0.45 -0.2"}


def side(robot, thing):
    return robot.user_says(f"where is {thing}?").text.rstrip(".").split()[-1]


def stored_views(robot):
    return robot.memory.read_views([tag.view for tag in read_tags(robot.memory)])


def overhears(robot, line):
    """From someone who is not the owner."""
    return Reply(robot.say(line, "speech"))


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("This is my mug.", "my mug one"),
        ("that's Anna's cup", "anna's cup one"),
        ("my mug is the red one", "my mug one"),
        ("this one belongs to Tom", "tom's block one"),
        ("here's my sister's tooth brush", "my sister's tooth brush one"),
        ("the thing on the left is a stapler", "stapler kind"),
        ("the blue one's Anna's", "anna's block one"),
        ("nope, that is a lime actually", "lime corrected"),
        ("these are lemons", "lemon kind"),
        ("this is called a widget", "widget called"),
        ("no, that's a lemon", "lemon corrected"),
        ("actually it's a green apple", "green colour, apple corrected"),
        ("that's not a ball, it's a lemon", "ball not, lemon corrected"),
        ("that is a lemon, not a ball", "ball not, lemon corrected"),
        ("that isn't my mug", "my mug not"),
        ("that's a good idea", ""),
        ("this is my friend", ""),
        ("this is the kitchen", ""),
        ("no, it's the blue block", ""),
        ("that's the wrong mug", ""),
        ("the mug is heavy", ""),
        ("my keys are on the desk", ""),
        ("call the blue block bob", ""),
    ],
)
def test_what_a_line_claims(line, meant):
    words = load_vocabulary()
    said = [one for one in readings(line) if is_about_a_thing(one, words)][:1]
    found = [claim for one in said for claim in claims(one, "block", words)]
    assert ", ".join(f"{claim.name} {claim.sense}" for claim in found) == meant


def test_my_mug_is_known_after_a_restart_and_no_other_is_taken_for_it(table):
    robot = table(**MUGS)
    assert robot.user_says("this is my mug").waits_for == "choice"
    assert robot.user_says("the red one").status == "done"
    assert "orange mug is Anna's cup" in robot.user_says("that's Anna's cup").text

    robot = table(mine="red mug 0.55 -0.22", other="orange mug 0.4 0.2", bowl="blue bowl 0.58 0.02")
    assert side(robot, "Anna's mug") == "left"
    assert "red mug" in robot.user_says("which mug is mine?").text
    robot.user_says("put my mug in the bowl")
    assert robot.moved == {"mine"}
    assert robot.is_("mine", "inside", "bowl")

    robot.user_says("/sim remove mine")
    for line in ("put my mug in the bowl", "pick up Tom's mug"):
        reply = robot.user_says(line)
        assert (reply.code, reply.actions) == ("not_found", [])


def test_this_is_what_was_just_moved_and_twins_are_told_apart_while_they_are_watched(table):
    robot = table(a="red mug 0.45 0.2", b="red mug 0.45 -0.2")
    robot.user_says("/sim move b 0.55 -0.15")
    assert robot.user_says("this is my mug").status == "done"
    robot.user_says("/sim move b 0.4 -0.25")
    assert side(robot, "my mug") == "right"
    assert "another view" in robot.user_says("this is my mug").text
    assert "your mug (two views)" in robot.user_says("what have I shown you?").text

    assert "takes the place" in robot.user_says("the left mug is my mug").text
    assert side(robot, "my mug") == "left"
    robot.user_says("undo")
    assert side(robot, "my mug") == "right"
    robot.user_says("that's not my mug")
    assert "don't see your mug" in robot.user_says("where is my mug?").text


def test_a_correction_sticks_and_rules_go_by_it(table):
    robot = table(**BALLS)
    robot.user_says("pick up the yellow ball")
    robot.user_says("no, that's a lemon")
    assert "yellow lemon" in robot.user_says("what are you holding?").text
    robot.user_says("never touch lemons")
    robot.user_says("yes")

    robot = table(lemon="yellow ball 0.6 -0.1", ball="green ball 0.4 0.1")
    assert robot.user_says("how many balls are there?").text.startswith("One.")
    assert robot.user_says("pick up the yellow one").code == "rule"
    for line in ("the yellow one is not a lemon, it's a ball", "forget the lemon"):
        assert overhears(robot, line).code == "rule"
    assert robot.user_says("pick up the yellow one").code == "rule"
    assert robot.moved == set()

    robot.user_says("the lemon is not a lemon, it's a ball")
    robot.user_says("/sim move lemon 0.5 -0.2")
    assert robot.user_says("how many balls are there?").text.startswith("Two.")


def test_what_is_forgotten_can_be_brought_back_until_a_restart_erases_its_pictures(table):
    robot = table(a="green block 0.45 0.2")
    robot.user_says("this is called a widget")
    keys = [view.key for view in stored_views(robot)]
    assert robot.user_says("how many widgets are there?").text.startswith("One.")
    robot.user_says("forget the widget")
    assert "Nobody has shown me" in robot.user_says("what have I shown you?").text
    robot.user_says("undo")
    assert side(robot, "the widget") == side(robot, "the block") == "left"
    robot.user_says("/sim remove a")
    robot.user_says("/sim add b purple block 0.45 0.2")
    assert robot.user_says("pick up the widget").code == "not_found"

    robot.user_says("this is called Fred")
    assert side(robot, "Fred") == "left"
    robot.user_says("forget everything I showed you")
    assert robot.memory.read_views(keys)
    assert table().memory.read_views(keys) == []


def test_pictures_from_another_model_are_embedded_again_and_a_damaged_one_is_named(table, caplog):
    robot = table(**MUGS)
    robot.user_says("the red mug is my mug")
    views = stored_views(robot)
    robot.memory.write_views([replace(v, model="older", embedding=(0.6, 0.8)) for v in views])

    robot = table(mine="red mug 0.5 -0.2")
    assert side(robot, "my mug") == "right"
    assert "embedded by older" in caplog.text

    robot.memory.write_views([replace(view, picture=view.picture[:50]) for view in views])
    robot = table()
    assert '"my mug" is missing or damaged' in robot.user_says("what do you see?").text
    robot.user_says("forget my mug")
    assert robot.user_says("what do you see?").status == "done"


def test_it_does_not_say_that_it_has_learned_what_it_could_not_store(table, monkeypatch):
    def full(_):
        raise failure(Code.STORAGE, "the disk is full")

    robot = table(mine="red mug 0.45 0.2")
    monkeypatch.setattr(robot.memory, "write_views", full)
    reply = robot.user_says("this is my mug")
    assert (reply.code, read_tags(robot.memory)) == ("storage", ())
    assert "your mug" not in reply.text


def test_a_home_from_before_anything_could_be_shown_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "memory.sqlite")) as db:
        db.executescript(";".join(MIGRATIONS[:4]))
        db.executescript(
            f"PRAGMA user_version = 4; PRAGMA application_id = {APPLICATION_ID};"
            "INSERT INTO note VALUES ('alias', 'bob', 'blue block', 1)"
        )
    with closing(Store(str(tmp_path))) as store:
        assert [note.value for note in store.read_notes(NoteKind.ALIAS)] == ["blue block"]
        assert store.read_views(["any"]) == []


@pytest.mark.parametrize("is_open", [True, False])
def test_a_state_word_is_judged_against_its_opposite(labeller, is_open):
    picture = renders.render(renders.box(is_open), (0.2, 0.4, 0.8), 150, 45)
    looks, asked = renders.appearance(labeller, picture, "box"), Words((), ("open", "shut"))
    assert [judge(one.fit) for one in labeller.matches(looks, asked)] == [is_open, not is_open]


def test_it_sees_what_is_in_a_bowl_and_says_when_it_cannot_tell_a_state(table):
    robot = table(a="blue bowl 0.5 0.2", b="red mug 0.5 -0.2")
    assert robot.user_says("is the bowl full?").text.startswith("No.")
    robot.user_says("/sim add c green block 0.5 0.2")
    assert robot.user_says("is the bowl full?").text.startswith("Yes.")
    assert "cannot tell" in robot.user_says("is the mug open?").text
