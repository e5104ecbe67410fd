"""Rules, from being told to being kept, with real physics at the table and in the apartment."""

from functools import partial

import pytest

from tests.stories import Reply
from tutee_core import tasks
from tutee_core.errors import InputError
from tutee_core.messages import Code, ExecuteGoal, Note, NoteKind, Utterance, Words, fact
from tutee_core.tasks import PerformGoal

BLOCKS = {"a": "red block 0.4 0.2", "b": "yellow block 0.4 -0.2", "c": "blue bowl 0.6 0"}


@pytest.fixture
def bare(flat):
    """In the apartment, with none of the default rules."""
    return partial(flat, hazards="none")


def keep(robot, *rules):
    for rule in rules:
        asked = robot.user_says(rule)
        assert asked.waits_for == "confirmation", asked.text
        assert robot.user_says("yes").status == "done"


def names(reply):
    return [name for name, status in reply.actions if status == "done"]


def send(robot, name, *args):
    belief = robot.decision.observe(Words())
    return robot.executor.execute(ExecuteGoal(0, fact(name, *args), belief.version), id).outcome


def guest_says(robot, line):
    start = len(robot.events)
    heard = Utterance(robot.dialogue.halts.now, line, "topic")
    robot.dialogue.hear(robot._parser.parse(heard))
    return Reply(robot.events[start:])


def test_a_rule_binds_the_planner_the_guard_and_the_choice_of_a_block_after_a_restart(table):
    keep(table(**BLOCKS), "never touch the yellow blocks")
    robot = table(**BLOCKS)

    refused = robot.user_says("put the red block in the bowl, then put the yellow block on it")
    assert (refused.code, robot.moved) == ("rule", set())
    assert "never touch the yellow blocks" in refused.text

    yellow = next(t.id for t in robot.decision.belief.things if t.colour == "yellow")
    assert send(robot, "pick", yellow).code == Code.RULE

    robot.user_says("/sim move a 0.55 0.25")
    assert robot.user_says("put a block in the bowl").status == "done"
    assert robot.is_("a", "inside", "c")
    assert "b" not in robot.moved


def test_it_asks_once_when_it_cannot_tell_whether_a_rule_applies(table):
    robot = table(**BLOCKS)
    keep(robot, "G !touch(expensive block)")

    asked = robot.user_says("pick up the yellow block")
    assert (asked.waits_for, robot.moved) == ("confirmation", set())
    assert "whether the yellow block counts as 'expensive'" in asked.text
    assert robot.user_says("yes").code == "rule"
    assert robot.user_says("pick up the yellow block").code == "rule"

    robot.user_says("pick up the red block")
    assert robot.user_says("no").status == "done"
    assert robot.held == "a"


def test_a_learned_task_is_refused_before_its_harmless_first_step(bare):
    robot = bare()
    robot.user_says("to tidy up, put the book on the sofa and then put the vase on the desk")
    robot.user_says("go to the sofa")
    keep(robot, "never touch the vase")

    refused = robot.user_says("tidy up")

    assert (refused.code, refused.actions) == ("rule", [])


def test_the_planner_adds_the_steps_that_a_rule_asks_for(bare):
    robot = bare()
    robot.user_says("/sim add pan cupboard")
    keep(
        robot,
        "G (switch_on(stove) -> within(pan, stove))",
        "close the fridge before you leave the kitchen",
    )

    assert names(robot.user_says("turn on the stove"))[-2:] == ["place", "switch_on"]
    assert robot.place_of("pan") == "stove"

    robot.user_says("open the fridge")
    assert names(robot.user_says("go to the living room")) == ["close", "enter"]


def test_a_step_of_a_lesson_may_owe_a_rule_something_but_only_what_can_be_done(bare):
    robot = bare()
    robot.user_says("go to the kitchen")
    keep(robot, "G (open(fridge) -> F close(fridge))", "G (pick(knife) -> F put(knife, stove))")
    keep(robot, "G !place(_, stove)")
    robot.user_says("I want to teach you to air the fridge")

    assert robot.user_says("pick up the knife").code == "rule"
    assert robot.user_says("open the fridge").status == "done"
    assert robot.is_("fridge", "open")
    robot.user_says("that's all")
    assert not robot.is_("fridge", "open")
    assert names(robot.user_says("open the fridge and put the apple in it"))[-1] == "close"


def test_what_a_rule_asks_for_is_done_before_the_request_ends(bare):
    robot = bare()
    keep(robot, "G (go(kitchen) -> F go(living room))")

    searched = robot.user_says("put the apple on the counter")
    assert (searched.status, robot.world.rules.room) == ("done", "living_room")

    assert robot.user_says("open the fridge").status == "done"
    assert robot.is_("fridge", "open")

    assert "unmet" in robot.user_says("go to the kitchen").text
    assert robot.world.rules.room == "living_room"


def test_a_rule_is_given_its_due_after_a_failure_but_not_after_a_stop(bare):
    robot = bare()
    keep(robot, "G (go(kitchen) -> F go(living room))")

    def stop_in_the_kitchen(_):
        if robot.world.rules.room == "kitchen":
            robot.on_event = id
            robot.say("stop")

    robot.on_event = stop_in_the_kitchen
    robot.user_says("find the cheese")

    assert robot.user_says("what are your rules?").actions == []
    assert robot.world.rules.room == "kitchen"

    robot.user_says("/sim set fridge locked")
    assert robot.user_says("open the fridge and then close it").status != "done"
    assert robot.world.rules.room == "living_room"


def test_a_count_holds_across_restarts_and_for_each_thing_even_a_new_one(bare):
    robot = bare()
    keep(robot, "forall x: book. G (pick(x) -> X G !pick(x))")
    assert robot.user_says("put the book on the sofa").status == "done"

    robot = bare()
    assert robot.user_says("pick up the book on the bookshelf").code == "rule"
    robot.user_says("/sim add red_book desk")
    assert robot.user_says("put the red book on the sofa").status == "done"
    assert robot.user_says("pick up the red book").code == "rule"


def test_an_action_that_slips_is_not_counted(bare):
    robot = bare(slips=0.9)
    keep(robot, "G (pick(book) -> X G !pick(book))")

    outcomes = [send(robot, "approach", "bookshelf").code]
    while outcomes[-1] in (Code.NONE, Code.MISSED) and not robot.world.rules.held:
        outcomes.append(send(robot, "pick", "book").code)

    assert Code.MISSED in outcomes
    assert robot.world.rules.held == "book"


def test_it_looks_inside_before_it_switches_the_microwave_on(flat):
    robot = flat()
    robot.user_says("/sim move fork microwave")
    robot.user_says("go to the microwave")
    assert send(robot, "switch_on", "microwave").code == Code.UNSURE

    done = robot.user_says("turn on the microwave")

    assert names(done)[0] == "open"
    assert not robot.is_("microwave", "on") or robot.place_of("fork") != "microwave"


def test_a_search_keeps_out_of_forbidden_places_and_says_so(bare):
    robot = bare()
    keep(robot, "never open the fridge")

    refused = robot.user_says("bring me the cheese")

    assert refused.code == "rule"
    assert "never open the fridge" in refused.text


def test_the_guard_wants_a_look_between_two_actions(bare):
    robot = bare()
    keep(robot, "never touch the book")
    send(robot, "approach", "sofa")

    blind = robot.executor.execute(ExecuteGoal(0, fact("approach", "desk"), 0), id)

    assert blind.outcome.code == Code.STALE


def test_a_controller_with_a_loop_is_refused_before_it_begins(bare):
    robot = bare()
    keep(robot, "G (put(_, sofa) -> X G !put(_, sofa))")
    each = tasks.for_each("?x", (fact("on", "?x", "desk"),), tasks.goal(fact("on", "?x", "sofa")))

    result = robot.decision.perform(PerformGoal(0, each), id)

    assert (result.outcome.code, result.steps) == (Code.RULE, ())


def test_rules_are_listed_removed_and_undone_but_only_the_owner_removes_one(flat):
    robot = flat()
    assert "you have given me none" in robot.user_says("forget the last rule").text
    keep(robot, "never touch the knife", "never open the fridge")
    assert "1, never touch the knife; 2, never open" in robot.user_says("list your rules").text
    assert "already" in robot.user_says("never touch the knife").text

    for line in ("forget the rule about the knife", "undo"):
        assert "only my owner" in guest_says(robot, line).text
    robot.user_says("remove rule 1")
    assert guest_says(robot, "yes").status == "refused"
    assert len(robot.decision.book.own()) == 2

    keep(robot, "you may touch the knife again")
    assert [rule.title for rule in robot.decision.book.own()] == ["never open the fridge"]
    robot.user_says("undo")
    assert len(robot.decision.book.own()) == 2


def test_a_rule_that_is_not_confirmed_is_not_kept(bare):
    robot = bare()
    robot.user_says("never touch the knife")
    robot.user_says("no")

    assert robot.decision.book.own() == []


def test_a_clash_is_pointed_out_and_a_contradiction_is_refused(bare):
    robot = bare()
    keep(robot, "G !close(fridge)", "never touch metal things")

    assert (
        "rule out opening the fridge" in robot.user_says("G (open(fridge) -> F close(fridge))").text
    )
    refused = robot.user_says("F put(knife, drawer)")
    assert (refused.status, "contradicts" in refused.text) == ("refused", True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("G !juggle(knife)", "no 'juggle'"),
        ("G !pick(knife, fork)", "at most 1 argument"),
        ("G (pick(knife) ->", "ends too soon"),
        ("G (pick(knife) | !pick(knife))", "would break it"),
        ("F (pick(knife) & !touch(knife))", "would keep it"),
        ("forall x: cup. G !pick(knife)", "does not use"),
        ("never vacuum after 9 pm", ""),
    ],
)
def test_a_rule_that_it_cannot_keep_is_refused_with_the_cause(bare, line, cause):
    refused = bare().user_says(line)

    assert refused.status == "refused"
    assert cause in refused.text


def test_a_rule_that_cannot_be_read_stops_all_motion(bare):
    robot = bare()
    robot.memory.write_notes([Note(NoteKind.RULE, "garbled", "G (")])

    refused = robot.user_says("go to the sofa")

    assert (refused.code, refused.actions) == ("storage", [])
    assert send(robot, "approach", "sofa").code == Code.STORAGE


def test_a_misspelt_atom_in_a_hazards_file_is_an_error(flat, tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        "rules: [{title: no knives, formula: G !tuch(knife)}]"
    )

    with pytest.raises(InputError, match=r"no knives.*did you mean 'touch'"):
        flat(hazards=str(path))
