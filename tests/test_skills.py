"""Skills from demonstrations: what is found in them, and what is stored."""

import json
import random
from contextlib import closing
from functools import cache

import pytest

from tests.models import Raw, StandIn
from tutee_core.bench.data import default_folder
from tutee_core.bench.skills import reduced
from tutee_core.errors import InputError
from tutee_core.memory.store import Store
from tutee_core.messages import OWN_IDEA, Code, Episode, Outcome, Status, fact
from tutee_core.planning.domain import load_domain
from tutee_core.routines import Method, Routine, do
from tutee_core.skills.conditions import Replay
from tutee_core.skills.deeds import Reader
from tutee_core.skills.demonstrations import Demonstration, from_episodes, load_demonstrations
from tutee_core.skills.keeping import keep
from tutee_core.skills.learning import learn
from tutee_core.skills.parts import Reading
from tutee_core.skills.prompted import learn_by_prompt
from tutee_core.teaching.soundness import problem
from tutee_core.vocabulary import load_vocabulary

MINUTE = 60 * 10**9
ENCHANT = [
    "pick up {thing}",
    "go to the dresser",
    'command_with: "wiggle", {thing}, "on", the dresser',
]


@cache
def world(name):
    domain = load_domain(name)
    return Reader(domain, load_vocabulary(name)), Replay(domain)


def shown(goal, commands):
    return Demonstration(goal, tuple(commands.split("; ")))


def read(name, *demonstrations):
    return [Reading(number, one, *world(name)) for number, one in enumerate(demonstrations)]


def ways(routine):
    return {method.when: [step.words for step in method.steps] for method in routine.methods}


def told(learned):
    return [[label.text for label in story.labels] for story in learned.relabelled]


def enchanting(goal, thing, detour="go to shelf 1"):
    """Verbs and adjectives that are in neither the description nor ALFWorld."""
    commands = (
        f"go to drawer 1; open drawer 1; {detour}; go to desk 1; take {thing} 2 from desk 1; "
        f"go to dresser 1; wiggle {thing} 2 on dresser 1; go to bed 1; put {thing} 2 in/on bed 1"
    )
    return shown(goal, commands)


ENCHANTINGS = (
    enchanting("enchant some vase and put it in bed.", "vase"),
    enchanting("put a shiny watch in bed.", "watch", "go to safe 1; open safe 1"),
    enchanting("enchant a pen, then put it on the bed", "pen"),
)


def test_a_command_that_the_description_lacks_becomes_a_skill_with_conditions_and_an_effect():
    learned = learn(read("alfworld", *ENCHANTINGS))

    skill = learned.routines[0]
    assert (skill.heading, skill.also, skill.makes) == (
        "enchant {thing}",
        ("wiggle {thing}",),
        ("shiny",),
    )
    assert ways(skill) == {"": ENCHANT}  # Not the drawer, though it was open every time.
    for story, demonstration in zip(learned.relabelled, ENCHANTINGS, strict=True):
        assert sum((label.commands for label in story.labels), ()) == demonstration.commands


def test_what_held_only_sometimes_is_no_condition_and_an_adjective_had_otherwise_no_effect():
    unheld = shown("enchant the statue", "go to dresser 1; wiggle statue 1 on dresser 1")
    as_found = shown("put a shiny cd in bed", "take cd 1 from desk 1; put cd 1 in bed 1")

    skill = learn(read("alfworld", *ENCHANTINGS, unheld, as_found)).routines[0]

    assert "pick up {thing}" not in ways(skill)[""]
    assert skill.makes == ()


def test_react_s_transcripts_give_four_skills_in_any_order():
    try:
        demonstrations = load_demonstrations(default_folder("react_demos") / "demos.jsonl")
    except InputError:
        pytest.skip("ReAct's demonstrations are not here")
    random.Random(1).shuffle(demonstrations)

    with reduced() as path:
        domain = load_domain(path)
        reader, replay = Reader(domain, load_vocabulary("alfworld")), Replay(domain)
    learned = learn([Reading(n, one, reader, replay) for n, one in enumerate(demonstrations)])

    assert {"heat", "chill", "wash", "examine"}.isdisjoint(domain.actions)
    assert {"heats", "chills", "washes", "hot"}.isdisjoint(domain.signatures)
    assert {one.heading: (*one.also, *one.makes) for one in learned.routines} == {
        "heat {thing}": ("hot",),
        "cool {thing}": ("cool",),
        "clean {thing}": ("clean",),
        "look at {thing} under {other}": ("examine {thing} with {other}",),
    }
    assert ["heat the apple", "put the apple in the fridge"] in told(learned)
    assert problem(learned.routines) is None


def test_two_ways_to_do_a_task_are_told_apart_by_what_their_things_had_in_common():
    learned = learn(
        read(
            "tabletop",
            shown("sort the red block", "pick up the red block; put it in the bowl"),
            shown("Please sort the red cup.", "put the can on the plate; put the red cup in bowl"),
            shown("sort the blue block", "put the blue block on the plate"),
            shown("sort the blue can", "place the blue can onto the plate"),
            shown("hide the can", "put the can behind the bowl"),
            shown("enchant the can", "rub the can with the cloth"),
        )
    )

    assert [ways(routine) for routine in learned.routines] == [
        {
            "{thing} is red": ["put {thing} in the bowl"],
            "{thing} is blue": ["put {thing} on the plate"],
        }
    ]
    assert learned.remarks == (
        'Not learned: "hide {thing}", as it was not done the same way twice.',
        'Not learned: "enchant {thing}", as this robot has no way to "rub the can with the cloth".',
    )


def test_an_opening_is_kept_only_where_it_is_a_purpose_and_each_clause_gets_its_own_deeds():
    airing = "open the window; switch off the radiator"
    learned = learn(
        read(
            "home",
            shown("serve the soup", "open the fridge; take the soup; heat it; bring me the soup"),
            shown("serve some tea, then air the room", f"heat the tea; bring me the tea; {airing}"),
            shown("air the room", f"go to the window; {airing}"),
        )
    )

    assert {routine.heading: ways(routine)[""] for routine in learned.routines} == {
        "serve {thing}": ["heat {thing}", "bring me {thing}"],
        "air the room": airing.split("; "),
    }


def episodes(*sittings):
    for day, things in enumerate(sittings):
        for turn, (thing, place) in enumerate(things):
            text, at = f"put the {thing} in the {place}", (1440 * day + turn) * MINUTE
            goal = (fact("on", thing, place),)
            yield Episode(at, text, "owner", Outcome(), goal=goal, time_ns=at)


def learned_from(past):
    return learn(read("home", *from_episodes(past, load_domain("home"))))


def test_requests_that_always_follow_one_another_become_one_skill():
    mug, cup = ([(thing, "sink"), (thing, "cabinet")] for thing in ("mug", "cup"))

    learned = learned_from(list(episodes(mug, [("book", "drawer"), *cup])))

    (skill,) = learned.routines
    assert skill.heading == "do the cabinet routine for {thing}"
    assert ways(skill) == {"": ["put {thing} in the sink", "put {thing} in the cabinet"]}
    assert told(learned)[1] == ["put the book in the drawer", "do the cabinet routine for the cup"]


@pytest.mark.parametrize(
    "change",
    [
        {"outcome": Outcome(Status.FAILED, Code.MISSED)},
        {"source": OWN_IDEA},
        {"time_ns": 2000 * MINUTE},
    ],
)
def test_a_failure_the_robot_s_own_idea_or_a_much_later_request_is_no_repetition(change):
    *past, last = episodes(*([(thing, "sink"), (thing, "cabinet")] for thing in ("mug", "cup")))

    assert not learned_from([*past, Episode(**vars(last) | change)]).routines


def test_what_a_long_history_repeats_by_chance_is_no_skill():
    dice, things, places = random.Random(0), ("mug", "cup", "egg"), ("sink", "bed", "desk")
    days = [[(dice.choice(things), dice.choice(places)) for _ in range(10)] for _ in range(20)]

    assert not learned_from(list(episodes(*days))).routines


def test_whatever_the_commands_the_labels_account_for_each_of_them():
    dice, things = random.Random(0), ("pen 1", "cd 2", "the vase", "it", "desk 1")
    forms = ("take {} from {}", "put {} on {}", "zap {} with {}", "go to {}", "use {}", "look")
    goals = ("zap the pen", "put a neat cd in desk", "tidy up, and {frob} it", "?", "the pen")

    def command():
        return dice.choice(forms).format(*dice.sample(things, 2))

    for _ in range(15):
        some = [shown(dice.choice(goals), "; ".join(command() for _ in range(4))) for _ in range(3)]
        learned = learn(read("alfworld", *some, *some))

        assert all(routine.methods[0].steps for routine in learned.routines)
        assert all("{" not in step for story in told(learned) for step in story)
        for story, one in zip(learned.relabelled, some * 2, strict=True):
            assert sum((label.commands for label in story.labels), ()) in ((), one.commands)


def test_a_task_that_a_person_taught_is_left_as_it_is_and_a_dry_run_stores_nothing(tmp_path):
    skills, home = learn(read("alfworld", *ENCHANTINGS)).routines[:1], str(tmp_path)
    assert keep(skills, home, dry_run=True) == {}
    assert not list(tmp_path.iterdir())

    with closing(Store(home)) as store:
        taught = Routine("enchant {item}", (Method((do("wash {item}"),)),))
        store.write_tasks([taught])
        assert "is left as it is" in keep(skills, home, dry_run=False)["enchant {thing}"]
        assert store.read_tasks().routines == (taught,)

        store.write_tasks([], [taught.heading])
        assert keep(skills, home, dry_run=False) == {}
        assert store.read_tasks().routines == skills


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.jsonl", '\n{"goal": "x", "steps": [{}]}', r"line 2: steps\.0\.action: is missing"),
        ("a.jsonl", "{", "line 1: not valid JSON"),
        ("a.jsonl", "[]", "line 1: should be a mapping"),
        ("a.jsonl", " ", "is empty"),
        ("a.yaml", "demonstrations:\n- goal: x\n  comands: [y]", "line 2.*did you mean 'commands'"),
    ],
)
def test_a_mistake_in_a_file_is_named_with_its_line(tmp_path, name, text, error):
    (tmp_path / name).write_text(text)

    with pytest.raises(InputError, match=error):
        load_demonstrations(tmp_path / name)


def proposing(*skills):
    listed = [{"name": name, "instructions": "Rub it.", "example": c} for name, c in skills]
    return json.dumps({"skills": listed})


def using(call, first, last):
    return json.dumps({"uses": [{"call": call, "first": first, "last": last}]})


def test_a_model_s_skills_and_labels_are_kept_only_where_the_demonstrations_bear_them_out():
    with closing(StandIn()) as server:
        server.answers = [
            proposing(
                ("shine vase 2", ["go to dresser 1", "wiggle vase 2 on dresser 1"]),
                ("smash vase 2", ["go to dresser 1", "hit vase 2 on dresser 1"]),
                ("put vase 2 on bed 1", ["go to bed 1", "put vase 2 in bed 1"]),
            ),
            using("shine vase 2", 6, 7),
            using("shine watch 2", 7, 8),
            using("shine pen 2", 1, 99),
        ]
        learned = learn_by_prompt(read("alfworld", *ENCHANTINGS), server.client())

    (skill,) = learned.routines
    assert (skill.heading, skill.makes, ways(skill)) == ("shine {thing}", ("shiny",), {"": ENCHANT})
    assert [story[0] for story in told(learned)] == [
        "shine the vase",
        "shine the watch",
        "wiggle the pen on the dresser",
    ]
    assert learned.advice == {"shine {thing}": "Rub it."}
    assert learned.remarks == (
        'Not learned: "smash vase 2", as its example is in no demonstration.',
        'Not learned: "put vase 2 on bed 1", as the planner does that already.',
    )


def test_a_model_that_never_answers_is_an_error_rather_than_no_skills():
    with closing(StandIn()) as server, pytest.raises(InputError, match="HTTP 401"):
        server.answers = [Raw(401)]
        learn_by_prompt(read("alfworld", *ENCHANTINGS), server.client())
