"""From steps, PDDL, action descriptions and manuals to controllers and models."""

import random
from dataclasses import replace

import pytest

from tests.controllers import behaviour, define, written
from tutee_core.errors import InputError
from tutee_core.messages import Literal
from tutee_core.planning.domain import load_domain
from tutee_core.planning.planner import ObstacleError, Planner
from tutee_core.rules import ltl
from tutee_core.verification import described, logic, modelfile, pddl, product
from tutee_core.verification.case import Case

STREET = define(
    cross=("", "(across)"),
    ring_bell=("", "(rung)"),
    open_gate=("(unlocked)", "(gate-open)"),
    light_turn_green=("(not (light-green))", "(light-green)"),
    honk=("(car) (bus)", ""),
)


@pytest.fixture
def problem(tmp_path):
    def problem(steps, **fields):
        return Case(
            written(tmp_path, **{"steps": steps, "pddl": STREET, "spec": "true"} | fields)
        ).problem()

    return problem


@pytest.mark.parametrize(
    ("steps", "states", "actions"),
    [
        ("Open the gate.", "|unlocked|unlocked", "- open_gate -"),
        ("Ring the bell and cross.", "||", "ring_bell cross -"),
        ("Open the gate or ring the bell.", "|", "ring_bell -"),
        ("Open the gate or ring the bell.", "unlocked|", "open_gate -"),
        ("If the light is green and there is no car, cross.", "light_green car||light_green",
         "- - cross"),
        ("[if] [car] [or] [bus], [ring bell]", "|bus", "- ring_bell"),
        ("Cross if there is neither a car nor a bus.", "car|bus|", "- - cross"),
        ("Cross unless there is a car or a bus.", "car|bus|", "- - cross"),
        ("If car, bus or gate open, ring the bell.", "|gate_open", "- ring_bell"),
        ("If there is a car, stay. If there is no car, cross.", "car|", "- -"),
        ("If car, ring the bell, if bus, cross", "|bus|car", "- cross -"),
        ("[if] [car], [ring bell], [else] [cross].", "car|", "ring_bell -"),
        ("Ring the bell if there is a car. Otherwise cross.", "|", "cross -"),
        ("If car, stay, else if bus, ring the bell, else cross", "bus|", "ring_bell -"),
        ("If car, open the gate, else cross", "car|car unlocked", "- open_gate"),
        ("If car, open the gate, else cross", "car|unlocked", "- cross"),
        ("If car, ring the bell, otherwise go on.\nCross.", "|", "cross -"),
        ("[wait] [green light] [cross]", "|light_green", "- cross"),
        ("Wait for the light to turn green.\nCross.", "|light_green", "- cross"),
        ("Wait until there is no car, then open the gate", "car unlocked||car unlocked|unlocked",
         "- - - open_gate"),
        ("Cross after the light turns green.", "|light_green", "- cross"),
        ("After ringing the bell, cross.", "|rung", "- cross"),
        ("Ring the bell until the gate is open.\nCross.", "||gate_open",
         "ring_bell ring_bell cross"),
        ("Keep ringing the bell while car or bus", "car|bus||car", "ring_bell ring_bell - -"),
        ("[not cross] [until] [green light]\nRing the bell.", "|light_green", "- ring_bell"),
        ("Ring the bell.\nGo to step 1.", "||", "ring_bell - ring_bell"),
        ("Ring the bell, and go back to step one.", "|", "ring_bell ring_bell"),
        ("If there is no car, skip to step 3.\nRing the bell.\nCross.", "|", "cross -"),
        ("If there is no car, skip to step 3.\nRing the bell.\nCross.", "car|", "ring_bell cross"),
        ("Ring the bell.\nRepeat step 1 until unlocked.\nCross.", "|||unlocked",
         "ring_bell - ring_bell cross"),
        ("Steps:\n1) If car, stop.\n2) First ring\n   the bell (twice).", "car|", "- -"),
        ("Go to step 1.", "|", "- -"),
    ],
)  # fmt: skip
def test_the_grammar(problem, steps, states, actions):
    assert behaviour(problem(steps), *states.split("|")) == actions


def test_an_unmet_if_can_be_passed_over_instead(problem):
    steps = ["If there is a car, ring the bell.", "Cross."]
    assert behaviour(problem(steps), "", "") == "- -"
    assert behaviour(problem(steps, unmet_if="skip"), "", "") == "cross -"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"steps": ["Cross.", "Close the gate."]},
         r'line \d+: steps\[1\]: nothing says what "close the gate"'),
        ({"steps": ["Go to step 4."]}, "there is no step 4"),
        ({"steps": ["1. Cross.", "3. Cross."]}, "is numbered 3, but it is step 2"),
        ({"steps": ["Otherwise cross."]}, 'needs an "if"'),
        ({"steps": ["If there is a car."]}, "does not say what to do"),
        ({"steps": ["Cross (if no car)."]}, "brackets are left out"),
        ({"steps": ["Cross without looking."]}, "cannot follow"),
        ({"steps": ["Cross.", "Cross.", "Cross.", "Repeat step 1."]}, "just before it"),
        ({"steps": None, "task": "cross"}, "--llm"),
        ({"spec": "F acros"}, "did you mean 'across'"),
        ({"spec": "F (across"}, r"spec\[0\]: the formula ends too soon"),
        ({"steps": ["Open the gate"], "spec": "F gate"},
         r"could be is\(gate_open\) or do\(open_gate\)"),
        ({"initially": "F across"}, "no temporal operator"),
        ({"pddl": "(:action cross :effect (and (a)"}, "brackets do not match"),
        ({"pddl": "(:action cross :effect (forall (?x) (a ?x)))"}, "forall"),
        ({"pddl": "Action: cross\nEffect: not (a)"}, "needs brackets"),
        ({"model": "m.yaml", "manual": "Cross."}, "is for building a model"),
        ({"commands": {"does": {"cross": "ls -l"}}}, "no shell"),
        ({"version": 2}, "format version 1"),
    ],
)  # fmt: skip
def test_a_mistake_is_named(problem, fields, error):
    with pytest.raises(InputError, match=error):
        problem(**{"steps": ["Cross."]} | fields)


def test_pddl_is_read_whole_or_as_a_language_model_writes_it():
    whole = pddl.read(
        """(define (domain lamp) (:predicates (on) (lit)) ; a comment
          (:action Press-Switch :parameters () :precondition (and (near) (not (broken)))
            :effect (and (on) (when (plugged) (lit)))))"""
    )
    loose = pddl.read(
        'Define an action "press switch"\nAction: Press_switch\nParameters: (?s - switch)\n'
        "Precondition:\n  (near) (not (broken))\nEffect: (on), (when (plugged) (lit))\n2. Next"
    )
    assert whole == loose
    assert str(whole["press_switch"].needs) == "near & !broken"
    assert {name: str(after) for name, after in whole["press_switch"].outcomes[0].items()} == {
        "on": "true",
        "lit": "plugged | lit",
    }


def test_a_manual_adds_its_conditions_and_its_own_actions(tmp_path):
    manual = (
        "Road safety\nCars are dangerous. Cross only when the light is green.\n"
        "Do not cross if there is a car or a bus.\nSound the bell, and then feed the ducks.\nHonk."
    )
    fields = {"steps": ["Ring the bell", "Cross"], "pddl": STREET, "spec": "true", "manual": manual}
    case = Case(written(tmp_path, **fields))
    model = case.problem().model

    assert {name: str(one.needs) for name, one in model.actions.items()} == {
        "ring_bell": "true",
        "cross": "light_green & !(car | bus)",
        "honk": "car & bus",
    }
    assert {"light_green", "car"} <= set(model.changes) - {"across", "rung"} == set(model.changes)
    notes = "\n".join(case.notes)
    assert '"sound the bell" is taken for ring_bell (a guess' in notes
    assert '"feed the ducks" is left out' in notes
    assert '"Cars are dangerous." is left out' in notes


TABLE = {
    "domain": "tabletop",
    "pddl": None,
    "things": {
        "red block": ["thing", "graspable", "reachable", "level"],
        "blue block": ["thing", "graspable", "reachable", "level"],
        "bowl": ["thing", "reachable", "level", "hollow", "roomy"],
    },
    "facts": [
        "on(red block, table)",
        "on(blue block, table)",
        "on(bowl, table)",
        "fits(red block, bowl)",
    ],
}


def test_steps_take_their_conditions_and_effects_from_an_action_description(problem):
    steps = [
        "If the blue block is on the red block, stop.",
        "Pick up the red block.",
        "Put the red block on the blue block.",
    ]
    stack = problem(steps, **TABLE)
    assert behaviour(stack, "", "holding_red_block") == "pick_red_block place_red_block_blue_block"
    assert behaviour(stack, "holding_blue_block", "on_blue_block_red_block") == "- -"
    assert behaviour(stack, "on_blue_block_red_block", "") == "- -"
    with pytest.raises(InputError, match="nothing says what"):
        problem(["Put the red block behind the bowl."], **TABLE)


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        (
            "tabletop",
            "thing(a) thing(b) thing(c) graspable(a) graspable(b) reachable(a) "
            "reachable(b) reachable(c) "
            "level(b) level(c) hollow(c) fits(b,c) on(a,table) on(b,table) "
            "on(c,table) obstructs(a,c) crowds(b,a)",
        ),
        (
            "home",
            "room(r) fixture(oven) fixture(desk) item(mug) item(egg) stands(oven,r) stands(desk,r) "
            "stores(oven) stores(desk) stores(mug) hollow(oven) openable(oven) "
            "switchable(oven) heats(oven) "
            "vessel(mug) unlocked(oven) works(oven) in_room(r) on(mug,desk) on(egg,desk)",
        ),
    ],
)  # fmt: skip
def test_a_described_model_and_its_file_agree_with_the_planner(name, facts, tmp_path):
    domain, rng = load_domain(name), random.Random(0)
    planner, facts = Planner(domain), [described.read_fact(one, domain) for one in facts.split()]
    (tmp_path / "model.yaml").write_text(modelfile.dump(described.described(domain, facts)))
    model = modelfile.load(tmp_path / "model.yaml")

    def step_of(action):
        name = max((one for one in domain.actions if f"{action}_".startswith(f"{one}_")), key=len)
        return Literal(name, tuple(action[len(name) :].split("_")[1:]))

    def true_of(facts, names):
        return {logic.slug(one.name, *one.args) for one in facts} & set(names)

    for _ in range(12):
        values = {one: one in true_of(facts, model.propositions) for one in model.propositions}
        defined = {
            one for one, condition in model.defined.items() if logic.holds(condition, values)
        }
        assert defined == true_of(planner.state(facts), model.defined)
        allowed = [
            one for one, action in model.actions.items() if logic.holds(action.needs, values)
        ]
        with pytest.raises(ObstacleError):
            planner.require_possible(
                step_of(rng.choice(sorted({*model.actions} - {*allowed}))), facts, str
            )
        action = rng.choice(allowed)
        planner.require_possible(step_of(action), facts, str)
        facts = planner.predict(step_of(action), facts)
        (outcome,) = model.actions[action].outcomes
        after = {one for one in values if logic.holds(outcome.get(one, ltl.atom(one)), values)}
        assert after == true_of(facts, model.propositions)


def test_a_saved_model_behaves_as_the_one_that_was_built(problem, tmp_path):
    effects = "(when (a) (not (a))) (when (not (a)) (a)) (or (b) (c)) (when (b) (not (d)))"
    built = problem(["Flip"], pddl=define(flip=("(not (e))", effects))).model
    (tmp_path / "model.yaml").write_text(modelfile.dump(built))
    loaded = modelfile.load(tmp_path / "model.yaml")

    def successors(model, values):
        outcomes = model.actions["flip"].outcomes
        return [
            {n: logic.holds(one.get(n, ltl.atom(n)), values) for n in values} for one in outcomes
        ]

    assert replace(loaded, actions={}) == replace(built, actions={})
    for values in product.valuations("abcde"):
        assert successors(loaded, values) == successors(built, values)
        assert [(one["a"], one["b"], one["c"]) for one in successors(built, values)] == [
            (not values["a"], True, False),
            (not values["a"], False, True),
        ]
