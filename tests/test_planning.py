from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutee_core import tasks
from tutee_core.clock import Halts
from tutee_core.errors import InputError, RequestError
from tutee_core.messages import Literal, fact
from tutee_core.paths import config_dir
from tutee_core.planning import controller
from tutee_core.planning.domain import Domain, tabletop
from tutee_core.planning.planner import Planner

PLANNER = Planner(tabletop())


def blocks(**on):
    facts = [
        fact(name, block) for block in on for name in ("thing", "graspable", "reachable", "level")
    ]
    return facts + [
        fact("on", block, under) if under else fact("holding", block) for block, under in on.items()
    ]


def plan(facts, *goal):
    return [str(step) for step in PLANNER.plan(goal, facts, str)]


def test_the_sussman_anomaly_is_solved():
    steps = plan(blocks(a="table", b="table", c="a"), fact("on", "b", "c"), fact("on", "a", "b"))
    assert steps[-2:] == ["pick(a)", "place(a, b)"]


def test_what_is_cleared_goes_on_the_table():
    assert plan(blocks(a="table", b="a", c="table"), fact("holding", "a")) == [
        "pick(b)",
        "place(b, table)",
        "pick(a)",
    ]


def test_objects_that_do_not_matter_are_left_out():
    crowd = blocks(**{f"x{i}": "table" for i in range(3000)})
    assert plan(crowd, fact("on", "x1", "x2")) == ["pick(x1)", "place(x1, x2)"]


def test_a_refusal_names_the_lasting_cause_even_when_it_is_indirect():
    facts = blocks(a="table", b="a")
    facts.remove(fact("graspable", "b"))
    with pytest.raises(RequestError, match="the b is too wide"):
        plan(facts, fact("holding", "a"))


def test_goals_that_contradict_each_other_are_refused():
    with pytest.raises(RequestError, match="no way"):
        plan(blocks(a="table", b="table"), fact("on", "a", "b"), fact("on", "b", "a"))


def test_a_stop_ends_the_search():
    halts = Halts()
    halts.halt(2)
    with pytest.raises(RequestError, match="stop"):
        PLANNER.plan([fact("holding", "a")], blocks(a="table"), str, halts.interrupt(1))


def test_a_name_stays_text():
    name = 'a"). :- . h(holding("\\'
    assert PLANNER.plan([fact("holding", name)], blocks(**{name: "table"}), str) == [
        fact("pick", name)
    ]


@settings(max_examples=25)
@given(
    st.permutations("abcd"),
    st.lists(st.booleans(), min_size=3, max_size=3),
    st.permutations("abcd"),
)
def test_plans_work_in_an_independent_blocks_world(order, stacked, tower):
    on = {order[0]: "table"} | {
        b: a if up else "table" for a, b, up in zip(order, order[1:], stacked, strict=False)
    }
    goal = [fact("on", upper, lower) for lower, upper in pairwise(tower[:3])]
    held = None
    for step in PLANNER.plan(goal, blocks(**on), str):
        block, target = step.args[0], step.args[-1]
        assert target == "table" or target not in on.values()
        assert held == (None if step.name == "pick" else block)
        held, on[block] = (block, None) if step.name == "pick" else (None, target)
    assert all(on[literal.args[0]] == literal.args[1] for literal in goal)


def test_a_new_domain_needs_no_python(tmp_path):
    (file := tmp_path / "lamp.yaml").write_text("""
sorts: {lamp: [desk]}
fluents: {plugged: [lamp], on: [lamp]}
actions:
  plug: {parameters: {L: lamp}, says: plugging, causes: [plugged(L)]}
  press: {parameters: {L: lamp}, says: pressing, causes: ["on(L) if plugged(L)"]}
""")
    assert Planner(Domain(file)).plan([fact("on", "desk")], [], str) == [
        fact("plug", "desk"),
        fact("press", "desk"),
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("causes: [holding(X)]", "causes: [holdin(X)]", "not one fluent|did you mean 'holding'"),
        ("holding(Y): I am", "holding(Y, X): I am", "takes 1 arguments, not 2"),
        ("full: [thing]", "full: [thign]", "did you mean 'thing'"),
        ("picking up the {X}", "picking up the {Q}", "unknown variable 'Q'"),
        ("X = P: the", "X != Q: the", "nothing says what 'Q' is"),
    ],
)
def test_a_mistake_in_a_domain_names_its_line(tmp_path, right, wrong, message):
    text = (config_dir() / "domains/tabletop.yaml").read_text()
    (file := tmp_path / "domain.yaml").write_text(text.replace(right, wrong))
    line = text[: text.index(right)].count("\n") + 1
    with pytest.raises(InputError, match=f"line {line}: .*({message})"):
        Domain(file)


class Diary:
    """A world in which goals come true at once."""

    def __init__(self, *facts):
        self.true, self.done = set(facts), []

    def facts(self):
        return self.true

    def achieve(self, goal):
        self.true |= set(goal)
        self.done += map(str, goal)

    def act(self, step):
        self.done.append(str(step))

    def pause(self):
        self.achieve([fact("waited")])


def run(task, *facts):
    controller.run(controller.compile_task(task), world := Diary(*facts))
    return world.done


A, B, C = (tasks.action(fact(name)) for name in "abc")
READY = (fact("ready"),)


@pytest.mark.parametrize(
    ("task", "facts", "done"),
    [
        (tasks.sequence(A, tasks.sequence(), B), (), "a() b()"),
        (tasks.sequence(tasks.when(READY, A, B), C), READY, "a() c()"),
        (tasks.sequence(tasks.when(READY, A, B), C), (), "b() c()"),
        (tasks.when((Literal("cup", ("?x",), negated=True),), A), (fact("cup", "1"),), ""),
        (tasks.until(READY, tasks.sequence(A, tasks.goal(*READY))), (), "a() ready()"),
        (tasks.until(READY, A), READY, ""),
        (tasks.sequence(tasks.wait(fact("waited")), A), (), "waited() a()"),
        (tasks.sequence(tasks.go_to("end"), A, tasks.sequence(B, label="end")), (), "b()"),
        (tasks.call("x", tasks.when(READY, A), tasks.when((), B)), (), "b()"),
        (tasks.call("x", tasks.when(READY, A), tasks.when((), B)), READY, "a()"),
        (
            tasks.for_each("?c", (fact("cup", "?c"),), tasks.action(fact("wash", "?c"))),
            (fact("cup", "1"), fact("cup", "2"), fact("pan", "3")),
            "wash(1) wash(2)",
        ),
    ],
)
def test_each_kind_of_task_runs(task, facts, done):
    assert run(task, *facts) == done.split()


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (tasks.go_to("nowhere"), "no step is labelled"),
        (tasks.sequence(A, tasks.go_to("top"), label="top"), "had not ended"),
        (tasks.call("brew", tasks.when(READY, A)), "none of my ways to brew"),
        (tasks.Task(tasks.Kind.UNTIL), "cannot have 0 children"),
        (tasks.for_each("?x", READY, A), "no values"),
    ],
)
def test_a_faulty_task_is_refused(task, message):
    with pytest.raises(RequestError, match=message):
        run(task)
