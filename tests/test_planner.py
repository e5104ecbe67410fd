"""The planner in a home, and against a search of every state."""

import random
from collections import deque
from importlib.util import find_spec
from itertools import pairwise, permutations

import pytest

from tests.flats import HOME, door, flat, literals
from tests.test_planning import PLANNER, blocks
from tutee_core.bench import planner_rival
from tutee_core.bench.planner import race
from tutee_core.bench.planner_problems import accepts, chore
from tutee_core.errors import RequestError
from tutee_core.messages import Code, Literal, fact, opposite
from tutee_core.planning.domain import Domain
from tutee_core.planning.planner import Planner


def plan(goal, facts):
    return [str(step) for step in HOME.plan(literals(goal), facts, str)]


def after(steps, facts):
    for step in steps:
        HOME.require_possible(step, facts, str)
        facts = HOME.predict(step, facts)
    return facts


def test_a_goal_brings_in_the_tools_that_it_needs():
    assert plan("sliced apple", flat("open kitchen_door, open fridge")) == [
        "enter(kitchen)",
        "approach(counter)",
        "pick(knife)",
        "approach(fridge)",
        "slice(apple, knife)",
    ]


def test_a_full_cup_is_emptied_before_it_is_filled():
    steps = plan("contains glass water", flat("contains glass tea"))
    assert steps[-1] == "fill(glass, sink)"
    assert steps[-2] in ("wash(glass, sink)", "pour(glass, sink)")


def test_what_is_in_the_hand_is_put_down_on_the_way_and_not_given_away():
    facts = flat("holding knife, at user, in_room study", less="on knife counter, in_room hall")
    assert plan("holding book", facts) == ["approach(desk)", "place(knife, desk)", "pick(book)"]


def test_a_switch_on_the_way_is_pressed_in_passing():
    lamp = "fixture lamp, stands lamp hall, switchable lamp, in_room kitchen"
    steps = plan("on knife desk, running lamp", flat(lamp, less="in_room hall"))
    assert steps.index("pick(knife)") < steps.index("switch_on(lamp)") < steps.index("enter(study)")


def test_a_door_is_closed_after_the_goal_that_would_open_it():
    assert plan("not open fridge, holding apple", flat())[-2:] == ["pick(apple)", "close(fridge)"]


def test_it_goes_round_a_locked_door():
    back = door("back_door", "study", "kitchen")
    facts = {*flat("unlocked back_door", less="unlocked kitchen_door"), *back}
    assert plan("in_room kitchen", facts) == ["enter(study)", "open(back_door)", "enter(kitchen)"]


def test_it_fetches_a_far_knife_when_the_near_ones_are_locked_away():
    knives = ", ".join(f"item k{i}, blade k{i}, on k{i} fridge" for i in range(8))
    facts = flat(
        f"{knives}, on knife desk, on apple counter",
        less="unlocked fridge, on knife counter, on apple fridge",
    )
    assert plan("sliced apple", facts)[-1] == "slice(apple, knife)"


def test_a_home_of_many_rooms_is_crossed_twice():
    rooms = ["study", *(f"room{i}" for i in range(8))]
    facts = flat("fixture shelf, stores shelf, stands shelf room7, item map, on map shelf")
    for one, other in pairwise(rooms):
        facts |= {fact("room", other), *door(f"to_{other}", one, other)}
    facts |= HOME.assume(facts)
    assert len(plan("on map table", facts)) == 30


@pytest.mark.parametrize(
    ("goal", "less", "reason"),
    [
        ("holding apple", "unlocked fridge", "the fridge is locked"),
        ("on book table, holding apple", "unlocked kitchen_door", "the kitchen_door is locked"),
        ("running bowl", "", "the bowl has no switch"),
        ("sliced book", "", "the book cannot be sliced"),
        ("hot apple", "works microwave", "the microwave does not work"),
        ("hot apple, cold apple", "", "no way"),
        ("on book table, on book counter", "", "no way"),
        ("cold knife, at user, hot book, in_room kitchen", "", "no way"),
        ("holding book", "on book desk", "no way"),
    ],
)
def test_a_refusal_gives_the_true_reason(goal, less, reason):
    with pytest.raises(RequestError, match=reason) as refused:
        plan(goal, flat(less=less))
    assert refused.value.outcome.code == Code.IMPOSSIBLE


@pytest.mark.parametrize("goal", list(permutations(literals("on a b, on b c"))))
def test_the_sussman_anomaly_takes_six_steps_in_either_order(goal):
    assert len(PLANNER.plan(goal, blocks(a="table", b="table", c="a"), str)) == 6


def test_a_tower_described_from_the_top_is_built_from_the_bottom():
    goal = [fact("on", *pair) for pair in pairwise("abcdefg")]
    steps = PLANNER.plan(goal, blocks(**dict.fromkeys("abcdefg", "table")), str)
    assert [step.args[0] for step in steps[::2]] == list("fedcba")


def test_goals_that_are_as_good_in_any_order_keep_theirs():
    goal = [fact("on", one, "tray") for one in "dbeac"]
    facts = [*blocks(**dict.fromkeys([*"abcde", "tray"], "table")), fact("roomy", "tray")]
    assert [step.args[0] for step in PLANNER.plan(goal, facts, str)[::2]] == list("dbeac")


@pytest.mark.parametrize("seed", range(4))
def test_a_joint_plan_is_no_longer_than_one_task_after_the_other(seed):
    problem = chore(str(seed), 4)
    first = HOME.plan(problem.goal[:2], problem.facts, str)
    second = HOME.plan(problem.goal[2:], after(first, problem.facts), str)
    joint = HOME.plan(problem.goal, problem.facts, str)
    assert accepts(problem, joint)
    assert len(joint) <= len(first + second) or not accepts(problem, first + second)


def test_the_order_of_the_facts_and_clutter_change_nothing():
    small, large = chore("same", 3), chore("same", 3, 1000)
    shuffled = random.Random(0).sample(sorted(large.facts), len(large.facts))
    assert HOME.plan(small.goal, small.facts, str) == HOME.plan(large.goal, shuffled, str)


def test_the_checker_rejects_a_plan_with_any_step_missing():
    problem = chore("checked", 3)
    steps = HOME.plan(problem.goal, problem.facts, str)
    assert accepts(problem, steps)
    assert not any(accepts(problem, steps[:i] + steps[i + 1 :]) for i in range(len(steps)))


@pytest.mark.skipif(not find_spec("up_fast_downward"), reason="up-fast-downward is not installed")
def test_fast_downward_finds_nothing_shorter():
    problem = chore("raced", 2)
    result, best = race(problem), planner_rival.solve(problem, planner_rival.OPTIMAL, 30)
    assert result.valid
    assert result.rival_valid
    assert len(result.ours.plan) == len(best.plan) <= len(result.theirs.plan)


def shortest(start, moves, reached):
    """By trying every state. `moves` maps a state's possible steps to their results."""
    lengths, waiting = {start: 0}, deque([start])
    while waiting:
        if reached(state := waiting.popleft()):
            return lengths[state]
        for result in moves(state).values():
            if result not in lengths:
                lengths[result] = lengths[state] + 1
                waiting.append(result)
    return None


def agrees_with_a_full_search(planner, goal, facts, start, moves):
    def reached(state):
        return all((opposite(g) not in state) if g.negated else (g in state) for g in goal)

    if (best := shortest(start, moves, reached)) is None:
        with pytest.raises(RequestError) as refused:
            planner.plan(goal, facts, str)
        return refused.value.outcome.code == Code.IMPOSSIBLE
    steps, state = planner.plan(goal, facts, str), start
    for step in steps:
        state = moves(state)[step]
    return reached(state) and (len(goal) > 1 or len(steps) == best)


@pytest.mark.parametrize("seed", range(40))
def test_any_small_puzzle_is_solved_if_it_can_be(tmp_path, seed):
    """Random actions over six switches, with dead ends, and goals that undo each other."""
    dice, names = random.Random(seed), [f"f{i}" for i in range(6)]

    def some(count):
        return [Literal(name, (), dice.random() < 0.5) for name in dice.sample(names, count)]

    def words(literal):
        return str(literal).removesuffix("()")

    actions = {fact(f"a{i}"): (some(dice.randint(1, 2)), some(2)) for i in range(10)}
    lines = [
        f"  {step.name}: {{says: x, causes: [{', '.join(map(words, causes))}], "
        f"impossible: {{{', '.join(f'{words(one)}: stuck' for one in stops)}}}}}"
        for step, (stops, causes) in actions.items()
    ]
    fluents = ", ".join(f"{name}: []" for name in names)
    head = f"sorts: {{}}\nfluents: {{{fluents}}}\ndetails: [{', '.join(names[: seed % 3])}]"
    (file := tmp_path / "puzzle.yaml").write_text("\n".join([head, "actions:", *lines]))

    def moves(state):
        return {
            step: state.difference(map(opposite, causes)) | {c for c in causes if not c.negated}
            for step, (stops, causes) in actions.items()
            if all((fact(one.name) in state) == one.negated for one in stops)
        }

    start = frozenset(one for one in some(6) if not one.negated)
    assert agrees_with_a_full_search(Planner(Domain(file)), some(1 + seed % 5), start, start, moves)


@pytest.mark.parametrize("seed", range(15))
def test_any_small_blocks_problem_is_solved_if_it_can_be(seed):
    dice, names = random.Random(seed), "abcd"
    order, heavy = dice.sample(names, 4), dice.choice([*names, *[""] * 8])
    on = {b: dice.choice([a, "table"]) for a, b in pairwise(["table", *order])}
    facts = [one for one in blocks(**on) if one != fact("graspable", heavy)]
    goal = [
        fact("on", one, dice.choice([*names.replace(one, ""), "table"]))
        for one in dice.sample(names, dice.randint(1, 4))
    ]

    def moves(state):
        clear = set(names).difference(one.args[1] for one in state if one.name == "on")
        for held in (one for one in state if one.name == "holding"):
            places = [(*held.args, p) for p in {*clear, "table"}.difference(held.args)]
            return {fact("place", *p): state - {held} | {fact("on", *p)} for p in places}
        return {
            fact("pick", one.args[0]): state - {one} | {fact("holding", one.args[0])}
            for one in state
            if one.args[0] in clear - {heavy}
        }

    start = frozenset(fact("on", *pair) for pair in on.items())
    assert agrees_with_a_full_search(PLANNER, goal, facts, start, moves)
