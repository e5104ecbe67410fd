"""What the robot says and asks, with the real model and real physics."""

import pytest


def test_it_asks_before_choosing_between_two_blocks(table):
    robot = table(a="red block 0.45 0.2", b="red block 0.45 -0.2", c="blue bowl 0.6 0")

    reply = robot.user_says("put the red block in the bowl")
    assert (reply.waits_for, reply.actions) == ("choice", [])
    assert "the left one or the right one" in reply.text

    assert robot.user_says("the green one").waits_for == "choice"
    assert robot.user_says("what do you see?").waits_for == "choice"
    assert robot.user_says("on the right").status == "done"
    assert robot.is_("b", "inside", "c")
    assert robot.moved == {"b"}


def test_an_answer_that_narrows_the_choice_gets_a_narrower_question(table):
    robot = table(a="red block 0.4 0.2", b="red block 0.4 -0.2", c="blue block 0.55 0")

    robot.user_says("pick up the block")
    assert robot.user_says("the red one").waits_for == "choice"
    robot.user_says("take the left one")
    assert robot.held == "a"


def test_it_asks_where_and_what(table):
    robot = table(a="pink can 0.42 0.2", c="white plate 0.55 -0.2")

    assert robot.user_says("put it on the plate").waits_for == "detail"
    assert robot.user_says("never mind").waits_for == "command"
    assert robot.user_says("move the can").waits_for == "detail"
    assert robot.moved == set()
    robot.user_says("onto the plate")
    assert robot.is_("a", "inside", "c")


def test_it_means_the_last_thing_handled(table):
    robot = table(a="green mug 0.4 0.2", b="grey tray 0.55 -0.15")

    robot.user_says("Please pick up the cup.")
    assert "green mug" in robot.user_says("what are you holding?").text
    robot.user_says("now put it on the tray")
    assert robot.is_("a", "inside", "b")
    assert "on the grey tray" in robot.user_says("where is it?").text
    assert 'told "now put it on the tray", and I did it' in robot.user_says("what did you do?").text


def test_all_the_red_blocks_are_only_the_red_ones(table):
    robot = table(
        a="red block 0.38 0.22",
        b="yellow block 0.38 0",
        c="red block 0.4 -0.2",
        d="red ball 0.55 0.25",
        e="blue bowl 0.58 0",
    )

    assert robot.user_says("move all the red blocks to the bowl").status == "done"
    assert robot.moved == {"a", "c"}
    assert robot.user_says("how many blocks are in the bowl?").text.startswith("Two.")


def test_a_sentence_is_read_the_way_that_fits_the_table(table):
    robot = table(
        a="red block 0.4 0",
        b="blue bowl 0.58 0.2",
        c="white bowl 0.58 -0.2",
        d="green bottle 0.43 -0.28",
    )

    robot.user_says("put the block in the bowl next to the bottle")
    assert robot.is_("a", "inside", "c")


def test_it_names_every_kind_of_thing(table):
    names = [
        "orange ball",
        "black can",
        "green bottle",
        "white mug",
        "pink block",
        "brown bowl",
        "yellow plate",
        "purple tray",
    ]
    places = [
        "0.35 0.3",
        "0.35 0.1",
        "0.35 -0.1",
        "0.35 -0.3",
        "0.46 0.2",
        "0.62 0.28",
        "0.6 0.03",
        "0.62 -0.24",
    ]
    robot = table(**{f"o{i}": f"{name} {places[i]}" for i, name in enumerate(names)})

    text = robot.user_says("what do you see?").text
    assert [name for name in names if name not in text] == []


def test_a_word_outside_its_vocabulary_is_judged_by_the_model(table):
    robot = table(a="yellow block 0.45 0.15", b="red block 0.45 -0.15")

    assert robot.user_says("pick up the stapler").code == "not_found"
    robot.user_says("pick up the scarlet block")
    assert robot.held == "b"


def test_what_cannot_be_done_gets_its_cause_and_no_motion(table):
    robot = table(
        a="red block 0.45 0.15",
        b="blue plate 0.55 -0.15",
        c="yellow block 0.82 0",
        d="white ball 0.38 -0.05",
    )
    causes = {
        "pick up the green block": "don't see a green block",
        "pick up the yellow block": "out of my reach. If you move it nearer",
        "put the red block on the yellow block": "out of my reach",
        "pick up the plate": "too wide or too flat",
        "put the red block on the ball": "nothing would stay",
        "put the ball in the red block": "solid",
        "put the red block on the red block": "itself",
        "pick up all the blocks": "one hand",
        "drop": "not holding",
        "turn on the ball": "no way to switch on the ball",
        "put the ball under the plate": "under",
        "": "empty",
        "🤖🤖": "no words",
        "x" * 1_000_000: "too long",
    }
    for line, cause in causes.items():
        reply = robot.user_says(line)
        assert cause in reply.text, line[:50]
        assert (reply.status != "done", reply.actions, reply.waits_for) == (True, [], "command")


@pytest.mark.parametrize("queued", [(), ("pick up the red block",)])
def test_stop_halts_the_arm_and_drops_what_was_queued(table, queued):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 -0.2")
    robot.once_moving(*queued, "Stop!")

    reply = robot.user_says("put the red block in the bowl")
    assert [result.status for result in reply.results] == ["stopped"] * (1 + len(queued))
    assert reply.actions == [("pick", "stopped")]
    for _ in range(30):
        robot.step()
    assert abs(robot.simulator.joint_states()[1]).max() < 0.01
    assert robot.moved == set()

    robot.user_says("put the red block in the bowl")
    assert robot.is_("a", "inside", "b")


def test_a_stop_with_something_in_the_hand_keeps_hold_of_it(table):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 -0.2")
    robot.when(lambda: robot.simulator.truth().centres["a"][2] > 0.04, "stop")

    assert robot.user_says("put the red block in the bowl").status == "stopped"
    assert robot.held == "a"
    assert robot.user_says("put it in the bowl").actions == [("place", "done")]
    assert robot.is_("a", "inside", "b")


def test_what_it_was_stopped_in_letting_go_of_can_be_picked_up_again(table):
    robot = table(a="red block 0.45 0", b="green ball 0.55 0.25")
    robot.user_says("pick up the red block")
    robot.when(lambda: robot.executor.joints.gap() > 0.042, "stop")
    assert robot.user_says("put it on the table").status == "stopped"

    assert robot.user_says("pick up the red block").status == "done"
    assert robot.held == "a"


@pytest.mark.parametrize(("height", "then"), [(0.0, ()), (0.04, ()), (0.0, ("continue",))])
def test_undo_after_a_stop_is_about_the_line_that_was_stopped(table, height, then):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 -0.2")
    for line in ("never touch the yellow block", "yes"):
        robot.user_says(line)
    if height:
        robot.when(lambda: robot.simulator.truth().centres["a"][2] > height, "stop")
    else:
        robot.once_moving("stop")
    for line in ("put the red block in the bowl", *then):
        robot.user_says(line)

    assert '"put the red block in the bowl"' in robot.user_says("undo").text
    assert (robot.held, robot.moved, len(robot.decision.book.own())) == ("", set(), 1)
    assert "nothing unfinished" in robot.user_says("continue").text


def test_it_does_the_steps_in_the_order_that_was_meant(table):
    robot = table(a="red block 0.4 0.2", b="blue block 0.4 -0.2", c="green block 0.58 0")

    robot.user_says("before you put the red block on the blue one, put the blue one on the green")
    assert robot.is_("b", "stacked", "c") and robot.is_("a", "stacked", "b")


def test_it_will_not_clear_away_what_it_was_told_to_leave(table):
    robot = table(a="red block 0.45 0.1", b="green block 0.45 0.1", c="blue bowl 0.55 -0.2")

    reply = robot.user_says("put the red block in the bowl, but do not move the green one")
    assert (reply.status, reply.actions) == ("refused", [])


def test_an_unanswered_question_lapses(table, monkeypatch):
    robot = table(a="red block 0.45 0.2", b="red block 0.45 -0.2")
    robot.user_says("pick up the block")

    robot.dialogue.tick()
    assert robot.events[-1].name == "choice"
    monkeypatch.setattr(robot.dialogue, "_now", lambda: float("inf"))
    robot.dialogue.tick()
    assert robot.events[-1].name == "timeout"
    assert robot.user_says("the left one").actions == []


@pytest.mark.parametrize("objection", ["no", "never mind"])
def test_an_objection_halts_the_arm(table, objection):
    robot = table(a="red block 0.4 0.25", b="blue bowl 0.6 -0.2")
    robot.once_moving(objection)

    reply = robot.user_says("put the red block in the bowl")
    assert [result.status for result in reply.results] == ["stopped"]
    assert robot.moved == set()


def test_continue_takes_up_a_task_where_it_was_stopped(table):
    robot = table(a="red block 0.4 0.25", b="green block 0.4 0", c="blue bowl 0.6 -0.2")
    assert "nothing unfinished" in robot.user_says("continue").text
    robot.when(lambda: robot.simulator.truth().centres["b"][2] > 0.04, "stop")
    robot.user_says("pick up the red block and put it in the bowl, then move the green one there")

    assert robot.user_says("go on").actions == [("place", "done")]
    assert robot.is_("a", "inside", "c") and robot.is_("b", "inside", "c")


def test_a_bare_direction_needs_something_to_be_measured_from(table):
    robot = table(a="red block 0.4 0.25", b="green block 0.5 -0.1")

    robot.user_says("move the red block")
    assert robot.user_says("to the right").text == "To the right of what?"
    robot.user_says("the green one")
    assert robot.is_("a", "right_of", "b")


def test_back_is_where_the_thing_in_the_hand_came_from(table):
    robot = table(c="grey tray 0.55 -0.15", a="red block 0.55 -0.15")

    robot.user_says("pick up the red block")
    robot.user_says("put it back")
    assert robot.is_("a", "inside", "c") and not robot.held
    assert robot.user_says("put it back").waits_for == "detail"


def test_a_mug_too_narrow_for_the_fingers_is_refused_before_anything_moves(table):
    robot = table(a="red block 0.4 0.25", b="white mug 0.5 -0.1")

    reply = robot.user_says("put the block in the mug")
    assert (reply.status, reply.actions) == ("refused", [])


def test_balls_that_jostle_in_a_bowl_keep_their_names(table):
    colours = ("red", "yellow", "green", "purple")
    balls = {colour: f"{colour} ball 0.38 {0.15 * i - 0.22}" for i, colour in enumerate(colours)}
    robot = table(bowl="white bowl 0.58 0", **balls)

    assert robot.user_says("put all the balls in the bowl").status == "done"
    assert all(robot.is_(colour, "inside", "bowl") for colour in colours)


def test_it_says_why_it_moved_something_that_nobody_mentioned(table):
    robot = table(a="red block 0.4 0.2", b="blue block 0.4 -0.2", c="white bowl 0.6 0")
    robot.user_says("put the blue block on the red block")
    robot.user_says("put the red block in the bowl")

    reply = robot.user_says("why did you move the blue block?")
    assert "while the blue block was on the red block" in reply.text
    assert not reply.actions
    assert "put the blue block in the white bowl" in robot.user_says("why not the blue one?").text


def test_it_offers_a_substitute_for_what_is_gone_but_not_for_what_never_was(table):
    robot = table(a="red can 0.42 0.2", b="green bottle 0.42 -0.2", c="grey tray 0.6 0")
    assert robot.user_says("put the mug on the tray").waits_for == "command"
    robot.user_says("/sim remove a")

    reply = robot.user_says("put the can on the tray")
    assert (reply.waits_for, reply.actions) == ("confirmation", [])
    assert "the red can is gone" in reply.text.lower()
    robot.user_says("yes")
    assert robot.is_("b", "inside", "c")


def test_a_tower_may_be_described_from_the_top_down(table):
    robot = table(a="red block 0.4 0.2", b="blue block 0.4 -0.2", c="green block 0.58 0")
    robot.user_says("put the red block on the blue block and the blue block on the green block")
    assert robot.is_("a", "stacked", "b")
    assert robot.is_("b", "stacked", "c")
