"""Teaching, editing and undoing in the apartment, where a story takes no time."""

import json
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.flats import literals
from tests.homes import Flat
from tests.models import StandIn
from tests.test_teaching import talk
from tutee_core import tasks
from tutee_core.errors import failure
from tutee_core.language.directives import directive
from tutee_core.memory.store import Store
from tutee_core.messages import Code, NoteKind
from tutee_core.teaching import taskfile, telling
from tutee_core.teaching.tidying import Tidying

STOW = "to stow something, put it in the cupboard"


def known(robot):
    return [telling.account(routine) for routine in robot.memory.read_tasks().routines]


ROUNDABOUT = {
    "if the cup happens to be dirty, wash it": "if the cup is dirty, clean the cup",
    "keep putting cups on the desk until you run out": "for every cup, put it on the desk",
    "while there are cups on the bed, wash one": "no cups on the bed, clean any cup",
    "if there are any cups, wash them": "if there are any cups, clean every cup",
    "see if there is a cup. If so, open the drawer": "if there is a cup, open the drawer",
    "wash the cup only if it is dirty, otherwise do nothing": "is dirty, clean the cup",
    "wait half a minute": "wait until 30 seconds have passed",
}


def test_roundabout_conditions_and_loops_are_stored_plainly(flat):
    robot = flat()
    for said, stored in ROUNDABOUT.items():
        assert robot.user_says(f"to freshen up, {said}").waits_for == "command"
        assert stored in known(robot)[0] and "otherwise" not in known(robot)[0]
        robot.user_says("undo")


@pytest.mark.parametrize(
    ("line", "account"),
    [
        ("to bank something put it in the drawer", "to bank something, put it in the drawer"),
        (
            "banking a thing means putting it in the drawer",
            "to bank something, put it in the drawer",
        ),
        ("when I say wind down, turn off the lamp", "to wind down, switch off the lamp"),
        (
            "to air out, open the fridge after you open the drawer",
            "to air out: 1. open the drawer; 2. open the fridge",
        ),
        (
            "to top the plate with the cheese, put the cheese on the plate",
            "to top X with Y, put Y on X",
        ),
        ("to get something ready, heat it", "to get something ready, heat it"),
        ("to make apple pie, slice an apple", "to make X pie, slice an X"),
        (
            "to make the bed, put the pillow on the bed",
            "to make the bed, put the pillow on the bed",
        ),
        (
            "to check on something: if it is dirty, wash it, otherwise heat it",
            "to check on something, if it is dirty, clean it, otherwise heat it",
        ),
        (
            "to unload, for each cup, put it on the desk",
            "to unload, for every cup, put it on the desk",
        ),
        (
            "to stand by, wait until the lamp is on, then close the fridge",
            "to stand by: 1. wait until the lamp is on; 2. close the fridge",
        ),
    ],
)
def test_one_sentence_defines_a_task_and_nothing_moves(flat, line, account):
    robot = flat()
    assert robot.user_says(line).actions == []
    assert known(robot) == [account]


def test_a_parameter_keeps_to_one_thing_through_the_steps(flat):
    robot = flat()
    talk(
        robot, "to serve something, heat it, open the drawer and put it on the desk", "serve a cup"
    )
    cups = [one for one in robot.world.entities.values() if one.noun == "cup"]
    assert sorted(("hot" in cup.traits, cup.place == "desk") for cup in cups) == [
        (False, False),
        (True, True),
    ]


def test_a_paraphrase_is_confirmed_once_and_a_no_leads_to_a_lesson(flat):
    robot = flat()
    talk(robot, "to tidy up, put the pen on the sofa")
    assert robot.user_says("neaten").waits_for == "confirmation"
    assert robot.user_says("no").waits_for == "steps"
    talk(robot, "never mind", "neaten", "yes")
    assert robot.place_of("pen") == "sofa"
    assert flat().user_says("neaten").status == "done"


@pytest.mark.parametrize(
    ("edit", "steps"),
    [
        (
            "change step 2 of tidy up to close the fridge",
            "1. put the pen on the sofa; 2. close the fridge",
        ),
        ("delete the first step of tidy up", "to tidy up, put the book on the bed"),
        ("remove the step about the book", "to tidy up, put the pen on the sofa"),
        ("before step 2, open the drawer", "2. open the drawer; 3. put the book"),
        ("add a step to tidy up: open the drawer", "3. open the drawer"),
        ("in tidy up, use the desk instead of the bed", "put the book on the desk"),
        ("in tidy up, use the drawer instead of the bed", "put the book in the drawer"),
        ("rename tidy up to clean house", "to clean house: 1."),
    ],
)
def test_a_task_can_be_edited_and_the_edit_undone(flat, edit, steps):
    robot = flat()
    talk(robot, "to tidy up, put the pen on the sofa and then put the book on the bed")
    before = known(robot)
    assert robot.user_says(edit).actions == []
    assert steps in known(robot)[0]
    robot.user_says("undo")
    assert known(robot) == before


def test_a_wrong_guess_at_the_parameters_can_be_corrected_either_way(flat):
    robot = flat()
    talk(robot, "stow the pen", "put it in the drawer", "done", "the drawer can vary")
    talk(robot, "stow the book in the cupboard")
    assert robot.place_of("book") == "cupboard"
    talk(robot, "to air the fridge, open the fridge", "that only works for the fridge")
    assert robot.user_says("air the drawer").waits_for == "steps"


def test_callers_follow_a_new_name_and_hold_up_forgetting(flat):
    robot = flat()
    talk(robot, STOW, "to pack up, stow the pen", "rename stow to shelve")
    assert "to pack up, shelve the pen" in known(robot)
    warning = robot.user_says("forget how to shelve")
    assert (warning.waits_for, "pack up" in warning.text, len(known(robot))) == (
        "confirmation",
        True,
        2,
    )
    robot.user_says("yes")
    assert "shelve the pen" in robot.user_says("pack up").text


def test_a_task_that_would_never_end_is_refused_and_one_that_can_is_not(flat):
    robot = flat()
    assert robot.user_says("to dither, dither").status == "refused"
    talk(robot, "to juggle something, toggle the lamp, then twirl it")
    assert "without end" in talk(robot, "juggle it", "done").text
    talk(robot, "cancel the lesson")
    assert len(known(robot)) == 1
    talk(robot, "to unpack, if there is a pen on the desk, put the pen on the sofa and unpack")
    assert robot.user_says("unpack").status == "done"
    talk(robot, "to fidget, if the lamp is off, fidget")
    assert robot.user_says("fidget").code == "gave_up"


def test_after_a_no_the_words_name_a_task_whatever_its_things(flat):
    robot = flat()
    assert robot.user_says("I need you to check the pen in at the sofa").waits_for == "confirmation"
    talk(robot, "no", "last thing, put it on the sofa", "done")
    assert known(robot) == ["to check X in at Y, put X on Y"]
    assert robot.user_says("assign the pen to the desk").waits_for == "steps"


def test_instead_takes_the_place_of_the_last_step(flat):
    robot = flat()
    talk(robot, "stow the pen", "put it on the sofa", "put it on the coffee table instead", "yes")
    talk(robot, "done")
    assert known(robot) == ["to stow something, put it on the coffee table"]


def test_other_words_for_a_task_are_guessed_and_its_opposite_is_not(flat):
    robot = flat()
    talk(robot, "to prepare for movie night, open the laptop", "to open up shop, open the laptop")
    assert '"prepare for movie night"' in robot.user_says("get ready for movie night").text
    assert talk(robot, "never mind", "close up shop").status != "done"
    assert not robot.is_("laptop", "open")


def test_a_near_synonym_is_guessed_though_no_word_is_shared(flat):
    robot = flat()
    talk(robot, STOW, "to pack something, put it on the desk")
    assert '"stow the pen"' in robot.user_says("stash the pen").text
    talk(robot, "never mind")
    assert robot.user_says("unpack the pen").waits_for == "steps"


def test_a_lesson_needs_no_commas_and_a_noun_may_name_it(flat):
    robot = flat()
    assert robot.user_says("I'd like you to showcase the pen").waits_for == "steps"
    talk(robot, "open the laptop", "sorry that was wrong take that back")
    talk(robot, "and last, put the pen on the sofa", "great thats it thanks")
    assert known(robot) == ["to showcase something, put it on the sofa"]


def test_the_usual_is_part_of_a_name_and_no_thing(flat):
    robot = flat()
    talk(robot, "stow the pen", "put it on the sofa")
    assert "do the usual with the pen" in robot.user_says("do the usual with the pen").text


@pytest.mark.parametrize(
    ("line", "task"),
    [
        ("to close up shop just open the laptop", "close up shop"),
        ("to close up shop open the laptop", "close up shop"),
        ("to get ready for guests open the laptop", "get ready for guests"),
        ("whenever I ask you to retire something wash it then open the laptop", "retire something"),
        ("when I say wind down if the cup is dirty wash it", "wind down"),
        ("heres how to stow something put it on the sofa", "stow something"),
    ],
)
def test_a_definition_needs_no_pause(line, task):
    assert (directive(line).act, directive(line).task) == ("define", task)


@pytest.mark.parametrize(
    "line", ["can you take care of the pen for me?", "Im going to show you how to file the pen"]
)
def test_a_lesson_begins_however_casually(flat, line):
    assert flat().user_says(line).waits_for == "steps"


def test_a_wrong_guess_at_one_clause_loses_no_other(flat):
    robot = flat()
    talk(robot, "donate the pen", "check it in and open the laptop", "no", "put it on the sofa")
    talk(robot, "done")
    assert robot.is_("laptop", "open")


def test_a_verb_that_could_be_a_thing_still_begins_a_step(flat):
    robot = flat()
    talk(robot, "deal with the pen", "open the laptop")
    assert "showcase the pen" in robot.user_says("then showcase the pen").text


def test_a_coffee_table_is_a_parameter_though_the_table_is_none(flat):
    robot = flat()
    talk(robot, "assign the pen to the coffee table", "take the pen to the coffee table")
    assert "assign X to Y" in robot.user_says("done").text


def test_it_is_what_was_tested_in_both_branches(flat):
    robot = flat()
    talk(robot, "file the pen", "put the laptop on the bed")
    talk(robot, "if the pen is dirty put it in the sink, and if not put it on the sofa")
    assert (robot.place_of("pen"), robot.place_of("laptop")) == ("sofa", "bed")


def test_a_particle_may_stand_on_either_side_of_the_first_of_two_things(flat):
    robot = flat()
    talk(robot, "check the pen in at the sofa", "no", "put it on the sofa")
    assert "straighten up" in robot.user_says("then you straighten up").text
    talk(robot, "open the laptop", "done", "done")
    assert "on the desk" in robot.user_says("check in the pen at the desk").text


def test_undo_does_not_reopen_what_was_only_tidied():
    tidying, (opened, closed) = Tidying({"open": "close"}), literals("open drawer, close drawer")
    search, shutting = tasks.find(), tasks.goal(*literals("not open drawer"))
    for task, kept in ((search, []), (shutting, [closed])):
        assert tidying.without([opened], search) == [opened]
        assert tidying.without([closed], task) == kept


def test_an_adjective_that_it_cannot_check_is_named(flat):
    assert "cannot tell what is lucky" in flat().user_says("pick up the lucky pen").text


def test_a_step_that_fails_is_no_part_of_the_lesson(flat):
    robot = flat()
    talk(
        robot,
        "freshen up",
        "open the book",
        "the of and",
        "open the drawer",
        "that's all",
    )
    assert known(robot) == ["to freshen up, open the drawer"]


def test_it_says_that_it_has_learned_only_once_that_is_stored(flat, monkeypatch):
    def full(*_):
        raise failure(Code.STORAGE, "the disk is full")

    robot = flat()
    talk(robot, "freshen up", "open the drawer")
    with monkeypatch.context() as patch:
        patch.setattr(robot.memory, "write_tasks", full)
        reply = robot.user_says("that's all")
    assert (reply.code, reply.waits_for, "learned" in reply.text) == ("storage", "steps", False)
    robot.user_says("that's all")
    assert known(robot) == ["to freshen up, open the drawer"]


def test_undo_puts_back_what_it_can_and_names_what_it_cannot(flat):
    robot = flat()
    talk(robot, "switch on the lamp", "heat the apple and put it on the desk")
    assert robot.is_("lamp", "on")
    reply = robot.user_says("undo the last two things")
    assert robot.place_of("apple") == "kitchen_table"
    assert not robot.is_("lamp", "on")
    assert "eating the apple" in reply.text
    assert "cannot be undone" in reply.text


def test_undo_takes_back_a_name(flat):
    robot = flat()
    talk(robot, "call the book bob", "undo")
    assert robot.memory.read_notes(NoteKind.ALIAS) == []
    robot.user_says("redo")
    assert [note.value for note in robot.memory.read_notes(NoteKind.ALIAS)] == ["book"]


@pytest.mark.parametrize(
    "line",
    [
        "forget it",
        "to the left of the bowl, put the block",
        "bob means the red block",
        "put it back",
    ],
)
def test_ordinary_lines_are_not_taken_for_directives(line):
    assert directive(line).act == ""


NAMES = st.sampled_from(["stow something", "bank the pen", "tidy up", "wind down", "make egg pie"])
STEPS = st.sampled_from(
    ["put it on the sofa", "open the drawer", "stow the book", "tidy up", "slice an egg", "bank it",
     "if the lamp is on, wind down", "for each book, put it on the desk"]
)  # fmt: skip
LINES = st.one_of(
    st.builds("to {}, {}".format, NAMES, STEPS),
    st.builds("to {}, {}, then {}".format, NAMES, STEPS, STEPS),
    st.builds("I want to teach you how to {}".format, NAMES),
    st.builds("change step 1 of {} to {}".format, NAMES, STEPS),
    st.builds("add a step to {}: {}".format, NAMES, STEPS),
    st.builds("rename {} to {}".format, NAMES, NAMES),
    st.builds("forget how to {}".format, NAMES),
    st.sampled_from(
        ["open the drawer", "put the pen on the sofa", "that's all", "that's all", "yes", "cancel"]
    ),
    st.sampled_from(["undo", "undo twice", "redo", "delete the last step", "the drawer can vary"]),
)


@settings(max_examples=15)
@given(st.lists(LINES, min_size=4, max_size=14))
def test_undoing_everything_restores_the_store_and_export_then_import_changes_nothing(lines):
    with tempfile.TemporaryDirectory() as folder:
        with closing(Flat(Path(folder, "home"))) as earlier:
            talk(earlier, STOW, "to tidy up, stow the pen")
        with closing(Flat(Path(folder, "home"))) as robot:
            before = robot.memory.read_tasks().routines
            talk(robot, *lines)
            routines = robot.memory.read_tasks().routines
            (file := Path(folder, "tasks.yaml")).write_text(taskfile.dump(routines))
            with closing(Store(str(Path(folder, "other")))) as other:
                other.write_tasks(taskfile.load(file))
                assert other.read_tasks().routines == routines
            assert robot.user_says("undo everything").waits_for == "command"
            assert robot.memory.read_tasks().routines == before
            assert robot.place_of("pen") == "desk"


@pytest.fixture
def advised(flat):
    """A robot whose model gives these answers in turn."""
    with closing(StandIn()) as server:

        def start(*answers):
            server.answers = [json.dumps(answer) for answer in answers]
            return flat(llm_url=server.url, llm_model="stand-in"), server

        yield start


def test_a_model_maps_and_grounds_a_paraphrase_which_is_then_never_asked_about_again(advised):
    robot, server = advised({"number": 1}, {"things": ["the pen"]})
    talk(robot, STOW)
    assert '"stow the pen"' in robot.user_says("archive the pen").text
    robot.user_says("yes")
    asked = len(server.requests)
    robot.user_says("archive the book")
    assert (robot.place_of("pen"), robot.place_of("book")) == ("cupboard", "cupboard")
    assert len(server.requests) == asked


@pytest.mark.parametrize(("things", "same"), [(["the knife"], True), (["the pen"], False)])
def test_a_models_match_is_dropped_if_it_invents_a_thing_or_is_no_paraphrase(advised, things, same):
    robot, server = advised({"number": 1}, {"things": things})
    server.same = same
    assert talk(robot, STOW, "archive the pen").waits_for == "steps"


def test_a_model_segments_a_line_and_suggests_constants_and_a_name(advised):
    robot, _ = advised(
        {"steps": ["put the pen on the sofa"]}, {"things": ["the pen"]}, {"name": "couch"}
    )
    talk(robot, "I want to teach you how to cushion the pen with the sofa really nicely")
    assert (
        robot.user_says("the sofa is where, of all places, the pen had best end up").waits_for
        == "confirmation"
    )
    assert "always the sofa" in talk(robot, "yes", "that's all").text
    talk(robot, "yes", "couch the book")
    assert robot.place_of("book") == "sofa"


def test_a_model_works_a_task_out_step_by_step_and_only_the_user_keeps_it(advised):
    moves = ("frobnicate the lamp", "slice the sofa", "switch on the lamp", "")
    robot, server = advised(*({"thought": "", "command": move} for move in moves))
    assert talk(robot, "brighten up", "work it out yourself").waits_for == "steps"
    assert (robot.is_("lamp", "on"), known(robot)) == (True, [])
    assert "no way to slice the sofa" in server.lines[-1]
    robot.user_says("that's all")
    assert known(robot) == ["to brighten up, switch on the lamp"]
