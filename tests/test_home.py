"""Commands, searches, surprises and explanations in the simulated apartment."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.stories import Reply
from tutee_core import tasks
from tutee_core.bench import household
from tutee_core.clock import STOPPED, never
from tutee_core.errors import InputError, RequestError
from tutee_core.house.state import load_house_domain
from tutee_core.messages import ExecuteGoal, Literal, fact
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import Planner
from tutee_core.worlds.home.layout import load_layout

LUNCH = """
robot: living room
person: living room
doors:
  - {between: [living room, bedroom], is: [open]}
  - {between: [living room, kitchen], is: [open]}
rooms:
  living room: {sofa: []}
  bedroom: {coffee table: [coffee]}
  kitchen: {counter: [cereal, cutlets, juice]}
"""


@pytest.fixture
def home_file(tmp_path):
    def write(text):
        (tmp_path / "flat.yaml").write_text(text)
        return tmp_path / "flat.yaml"

    return write


def test_the_apartment_has_four_rooms_and_more_things_than_the_papers():
    sorts = [entity.sort for entity in load_layout().entities.values()]
    assert sorts.count("room") == 4
    assert sorts.count("item") >= 36


@pytest.mark.parametrize(
    ("line", "check"),
    [
        ("pick up the pen", lambda r: r.place_of("pen") == "hand"),
        ("put the towel in the wardrobe", lambda r: r.place_of("towel") == "wardrobe"),
        ("open the drawer", lambda r: r.is_("drawer", "open")),
        ("close the kitchen door", lambda r: not r.is_("kitchen_door", "open")),
        (
            "turn on the bedside lamp",
            lambda r: r.is_("bedside_lamp", "on") and not r.is_("lamp", "on"),
        ),
        ("put the pen in the medicine cabinet", lambda r: r.place_of("pen") == "medicine_cabinet"),
        ("put the pen on the kitchen table", lambda r: r.place_of("pen") == "kitchen_table"),
        ("open the cupboard and bring me the glasses", lambda r: r.place_of("glasses") == "you"),
        ("toggle the tv", lambda r: r.is_("television", "on")),
        ("freeze the banana", lambda r: r.is_("banana", "cold")),
        ("clean the plate", lambda r: not r.is_("plate", "dirty")),
        ("slice the bread", lambda r: r.is_("bread", "sliced")),
        ("fill the glass with water", lambda r: r.world.entities["glass"].liquid == "water"),
        ("pour the milk into the red cup", lambda r: r.world.entities["red_cup"].liquid == "milk"),
        ("go to the bathroom", lambda r: r.world.rules.room == "bathroom"),
        ("scan the desk", lambda r: r.world.rules.at == "desk"),
        ("turn right, then move forward", lambda r: r.world.rules.at == "coffee_table"),
        ("turn left and go forward", lambda r: r.world.rules.at == "plant"),
        ("go to the desk and move backward", lambda r: r.world.rules.at == ""),
        ("follow me", lambda r: r.world.rules.at == "you"),
        ("bring me a hot egg", lambda r: r.place_of("egg") == "you" and r.is_("egg", "hot")),
        ("bring me a glass of milk", lambda r: r.world.entities["glass"].liquid == "milk"),
        ("take the pen to the bedroom", lambda r: r.place_of("pen") == "bed"),
        (
            "put all the fruit on the desk",
            lambda r: {*map(r.place_of, ("apple", "banana"))} == {"desk"},
        ),
        ("I want something to read", lambda r: "you" in map(r.place_of, ("book", "newspaper"))),
    ],
)
def test_every_verb_works(flat, line, check):
    robot = flat()
    reply = robot.user_says(line)
    assert reply.status == "done", reply.text
    assert check(robot)


def test_it_knows_only_the_room_that_it_is_in(flat):
    robot = flat()
    assert not {"fridge", "milk", "bed"} & {thing.noun for thing in robot.decision.belief.things}
    reply = robot.user_says("where is the milk?")
    assert "not come across" in reply.text
    assert not reply.actions


def test_it_looks_in_the_likely_place_first_and_closes_it_again(flat):
    robot = flat()
    reply = robot.user_says("bring me the milk")
    assert [name for name, _ in reply.actions].count("open") == 1
    assert not robot.is_("fridge", "open")


def test_it_learns_where_this_household_keeps_things(flat):
    def steps_to_find(robot):
        robot.user_says("/sim move medicine drawer")
        reply = robot.user_says("find the medicine")
        assert "in the drawer in the kitchen" in reply.text
        return len(reply.actions)

    assert steps_to_find(flat()) > 2 * steps_to_find(flat())


def test_it_looks_where_it_is_told(flat):
    robot = flat()
    robot.user_says("/sim move phone freezer")
    robot.user_says("I left my phone in the freezer")
    reply = robot.user_says("bring me my phone")
    assert [name for name, _ in reply.actions].count("open") == 1
    assert robot.place_of("phone") == "you"


def test_it_asks_between_two_that_it_has_found(flat):
    robot = flat()
    robot.user_says("look in the cupboard")
    reply = robot.user_says("bring me the cup")
    assert (reply.waits_for, reply.actions) == ("choice", [])
    robot.user_says("the one on the counter")
    assert robot.place_of("red_cup") == "you"


def test_a_thing_that_was_moved_is_explained_and_found(flat):
    robot = flat()
    robot.user_says("go to the kitchen")
    robot.user_says("/sim move book bed")
    reply = robot.user_says("bring me the book")
    assert "no longer on the bookshelf" in reply.text
    assert "someone moved the book to the bed" in reply.text
    assert robot.place_of("book") == "you"


def test_a_stop_ends_the_search_for_an_explanation(flat):
    robot = flat()
    robot.user_says("go to the kitchen")
    robot.user_says("/sim move book bed")
    robot.user_says("go to the bookshelf")
    (explain,) = robot.decision.mind.news.values()

    def stopped():
        raise RequestError(STOPPED)

    with pytest.raises(RequestError):
        explain(stopped)
    assert "the book" in explain(never)


def test_it_goes_to_see_what_it_only_remembers_to_be_so(flat):
    robot = flat()
    robot.user_says("turn on the lamp, and go to the kitchen")
    robot.user_says("/sim set lamp off")
    assert "someone switched the lamp off" in robot.user_says("turn on the lamp").text
    assert robot.is_("lamp", "on")


def test_the_papers_second_trace_offers_juice_for_coffee(flat, home_file):
    robot = flat(home_file(LUNCH))
    robot.user_says("go to the bedroom, and then come here")
    robot.user_says("/sim remove coffee")

    reply = robot.user_says("bring me the coffee")
    assert "someone took the coffee away" in reply.text
    assert reply.waits_for == "confirmation"
    assert "juice" in reply.text
    assert robot.place_of("juice_1") == "counter"

    assert robot.user_says("yes").status == "done"
    assert robot.place_of("juice_1") == "you"


def test_nothing_is_offered_that_would_not_serve(flat, home_file):
    reply = flat(home_file(LUNCH)).user_says("bring me the keys")
    assert (reply.code, reply.waits_for) == ("not_found", "command")
    assert "tell me where" in reply.text


def test_a_lock_is_diagnosed_and_it_says_what_would_help(flat):
    robot = flat()
    robot.user_says("/sim set fridge locked")
    assert "If you unlock the fridge" in robot.user_says("bring me the juice").text
    robot.user_says("/sim set fridge unlocked")
    robot.user_says("try again")
    assert robot.place_of("juice_1") == "you"


def test_it_works_round_an_appliance_that_is_out_of_order(flat):
    robot = flat()
    robot.user_says("/sim set stove faulty")
    reply = robot.user_says("heat the apple")
    assert ("heat", "failed") in reply.actions
    assert robot.is_("apple", "hot")


def test_slips_are_retried(flat):
    robot = flat(slips=0.4)
    replies = [robot.user_says(f"put the {name} on the sofa") for name in ("pen", "book", "vase")]
    assert any(status == "failed" for reply in replies for _, status in reply.actions)
    assert {robot.place_of(name) for name in ("pen", "book", "vase")} == {"sofa"}


def test_a_stop_ends_a_search(flat):
    robot = flat()
    robot.on_event = lambda event: (
        (event.name, event.status) == ("enter", "done") and robot.say("stop")
    )
    reply = robot.user_says("bring me the towel")
    assert reply.status == "stopped"
    assert [name for name, _ in reply.actions].count("enter") == 1


def test_the_guard_judges_whoever_asks(flat):
    robot = flat()
    result = robot.executor.execute(ExecuteGoal(0, fact("pick", "book"), 0), [].append)
    assert result.outcome.reason == "the book is out of my reach"
    assert robot.place_of("book") == "bookshelf"


def test_a_program_can_send_a_search_and_use_what_it_finds(flat):
    robot = flat()
    task = tasks.sequence(
        tasks.find(fact("is", "?x", "fruit"), variable="?x"), tasks.goal(fact("on", "?x", "desk"))
    )
    assert robot.decision.perform(tasks.PerformGoal(0, task), [].append).outcome.status == "done"
    assert robot.place_of("apple") == "desk"


def test_it_says_why_from_its_plan(flat):
    robot = flat()
    robot.user_says("pick up the pen")
    robot.user_says("bring me the book")
    assert "while I was holding the pen" in robot.user_says("why did you put down the pen?").text
    robot.user_says("bring me the cheese")
    assert "looking for the cheese" in robot.user_says("why did you open the fridge?").text
    assert "not done that" in robot.user_says("why did you break the vase?").text


def test_it_says_why_not(flat):
    robot = flat()
    assert robot.user_says("open the sofa").status == "refused"
    assert robot.user_says("why not?").text == "Because the sofa does not open."
    reply = robot.user_says("why can't you slice the book?")
    assert not reply.actions
    assert "cannot be sliced" in reply.text


def test_it_says_what_it_is_doing_while_it_does_it(flat):
    robot, answers = flat(), []

    def ask(event):
        if (event.name, event.status) == ("pick", "started"):
            answers.append(Reply(robot.say("what are you doing?")).text)

    robot.on_event = ask
    assert robot.user_says("bring me the book").status == "done"
    assert answers == [
        "I am picking up the book, in order to bring you the book."
        " Next comes going to you and handing over the book."
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rooms: {hall: {shelf: [{kind: cup, is: [drity]}]}}", "line 1.*did you mean 'dirty'"),
        ("rooms:\n  hall: {}\n  den: {}", "line 3.*no door leads to the den"),
        ("robot: hal\nrooms: {hall: {}}", "line 1.*did you mean 'hall'"),
        ("rooms:\n  hall:\n    lamp: [cup]", "line 3.*holds nothing"),
        ("rooms: {hall: {}}\nslips: 2", "line 2: slips"),
        ("rooms: {hall: {}}\ndoors: [{between: [hall, hall]}]", "two different rooms"),
    ],
)
def test_a_mistake_in_a_home_is_named(home_file, text, message):
    with pytest.raises(InputError, match=message):
        load_layout(str(home_file(text)))


def test_a_description_that_lacks_what_a_search_needs_is_refused():
    with pytest.raises(InputError, match="needs 'item'"):
        load_house_domain("tabletop")


def test_a_bad_edit_changes_nothing(flat):
    robot = flat()
    before = robot.world.places()
    for line in (
        "/sim move bok bed",
        "/sim move book lamp",
        "/sim set sofa open",
        "/sim move a 1 2",
    ):
        with pytest.raises(RequestError):
            robot.user_says(line)
    assert robot.world.places() == before


PLANNER = Planner(load_domain("home"))


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_the_home_does_whatever_the_description_allows(seed):
    """The two were written apart, so a random walk through one checks it against the other."""
    chance = random.Random(seed)
    home = household.new_home(chance, 0, 0)
    for _ in range(25):
        seen = home.sense()
        facts = {*seen.facts, *PLANNER.assume(seen.facts)}
        state = PLANNER.state(facts)
        near = [one.args[0] for one in state if one.name == "near"]
        steps = [
            Literal(name, tuple(chance.choice(sorted(among)) for among in options))
            for name, action in sorted(PLANNER.domain.actions.items())
            for pool in (near, near, [one.args[0] for one in state if one.args])
            if all(options := [{t for t in pool if fact(s, t) in state} for s in action.sorts])
        ]
        step = next(one for one in chance.sample(steps, len(steps)) if _is_possible(one, facts))
        predicted = set(PLANNER.predict(step, facts))
        assert home.act(step).status == "done", step
        if step.name not in ("enter", "open", "close", "advance", "place"):
            assert set(home.sense().facts) <= predicted, step


def _is_possible(step, facts):
    try:
        PLANNER.require_possible(step, facts, str)
    except RequestError:
        return False
    return True


def test_the_household_benchmark_runs():
    figures = household.measure("", 1, 4)
    assert (figures["completion"], figures["joint_longer"]) == (1, 0)
    assert figures["pairs"] > 0


def test_a_task_may_not_handle_what_is_spared(flat):
    robot = flat()
    goal = tasks.PerformGoal(0, tasks.goal(fact("on", "pen", "sofa")), spared=("pen",))
    result = robot.decision.perform(goal, [].append)
    assert (result.outcome.status, result.steps) == ("refused", ())


def test_the_kitchen_sink_is_the_one_in_the_kitchen(flat):
    robot = flat()
    robot.user_says("go to the bathroom")
    robot.user_says("put the apple in the kitchen sink")
    assert robot.place_of("apple") == "sink"
