"""The benchmarks of anticipation."""

import json
import random
from contextlib import closing

import pytest

from tests.models import StandIn
from tutee_core.anticipation.goals import read
from tutee_core.bench import anticipation
from tutee_core.bench.data import default_folder
from tutee_core.bench.routines import experiments
from tutee_core.bench.routines_home import explored
from tutee_core.bench.routines_methods import Baselines, Trial, tutee
from tutee_core.bench.routines_users import Routine, noisy, users
from tutee_core.errors import InputError
from tutee_core.vocabulary import load_vocabulary


def day(number, split, *activities):
    listed = [
        {"activity": name, "start_min": 400 + 30 * at, "end_min": 420 + 30 * at}
        for at, name in enumerate(activities)
    ]
    return json.dumps({"household": "A", "split": split, "day": number, "activities": listed})


def measured(folder, *lines):
    (folder / "days.jsonl").write_text("\n".join(lines))
    return anticipation.measure(folder)


def test_days_marked_as_tests_are_scored_and_never_learned_from(tmp_path):
    tests = [day(number, "test", "wake", "wash", "swim") for number in range(5)]
    earlier = [day(number, "train", "wake", "wash", "eat") for number in range(5)]
    figures = measured(tmp_path, *tests, *earlier)
    assert (figures["predictions"], figures["top1"], figures["top3"]) == (10, 0.5, 0.5)


def test_without_marks_the_last_days_are_scored(tmp_path):
    days = [day(number, "train", "wake", "eat" if number < 10 else "swim") for number in range(13)]
    figures = measured(tmp_path, *reversed(days))
    assert (figures["predictions"], figures["top3"]) == (3, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "line 1: Invalid JSON"),
        (day(0, "train", "wake").replace("400", '"dawn"'), "line 1: start_min"),
        (day(0, "test", "wake", "eat"), "days to learn from"),
    ],
)
def test_bad_data_is_refused_with_its_cause(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        measured(tmp_path, line)


def test_recorded_households_are_foreseen_better_than_by_a_markov_chain():
    try:
        folder = default_folder(anticipation.DATA_SET)
    except InputError as error:
        pytest.skip(str(error))
    figures = anticipation.measure(folder, 4)
    assert figures["top1"] >= max(0.63, figures["markov_top1"] + 0.2)
    assert figures["top3"] >= 0.95


@pytest.fixture(scope="module")
def start():
    return explored()


@pytest.fixture(scope="module")
def trial(start):
    """After the book comes the lamp."""
    tasks = tuple(map(read, ("has(book, you)", "running(lamp)", "has(juice, you)")))
    evening = Routine(tasks, (1140, 1145, 1150))
    return Trial((evening,) * 4, evening, 0, start)


def test_users_are_seeded_and_seldom_do_the_same_twice():
    people = users(1)
    assert people == users(1) != users(2)
    assert [{len(set(one.tasks)) for one in user} for user in people] == [{10}] * 5
    assert all(len({one.tasks for one in user}) >= 18 for user in people)


def test_noise_changes_two_tasks_in_ten():
    for user in users(1):
        for clean, garbled in zip(user, noisy(user, random.Random(0)), strict=True):
            assert sum(a != b for a, b in zip(clean.tasks, garbled.tasks, strict=True)) == 2


def test_a_routine_can_be_carried_out_in_the_apartment(start):
    for routine in users(1)[0][:2]:
        stage = start
        for task in routine.tasks:
            assert stage.feasible(task)
            assert (stage := stage.after(task)).holds(task)
            assert not stage.feasible(task)


def test_the_default_predictor_follows_a_change_of_user(start):
    found, words = experiments(users(1)[:2], start, random.Random(0)), load_vocabulary("home")
    assert all(trial.today not in trial.history for trial in found["clean"][:135])
    right = {
        name: sum(tutee(trial, words)["first_try"] for trial in found[name][:18])
        for name in ("changed_0", "changed_10")
    }
    assert right["changed_0"] + 4 <= right["changed_10"]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["running(light)"], {"b1": 0, "b2": 0, "b3": 1}),
        (["running(book)", "running(lamp)"], {"b1": 0, "b2": 1, "b3": 1}),
        (["has(pen, you)", "running(lamp)"], {"b1": 0, "b2": 0, "b3": 1}),
    ],
)
def test_each_baseline_recovers_from_one_more_kind_of_mistake(trial, answers, expected):
    with closing(StandIn()) as server:
        server.answers = [json.dumps({"next": answer}) for answer in answers]
        baselines = Baselines(server.client(), trial.before, load_vocabulary("home"))
        assert {name: getattr(baselines, name)(trial)["accuracy"] for name in expected} == expected


@pytest.mark.parametrize(("steps", "done"), [(2, True), (1, False)])
def test_the_simulator_judges_the_models_own_plan(trial, steps, done):
    plan = ["approach(lamp)", "switch_on(lamp)"][-steps:]
    with closing(StandIn()) as server:
        server.answers = [json.dumps({"next": "running(lamp)"}), json.dumps({"steps": plan})]
        score = Baselines(server.client(), trial.before, load_vocabulary("home")).b1(trial)
    assert (score["accuracy"], score["completion"]) == (True, done)


def test_the_model_gets_no_credit_for_what_the_robot_falls_back_on(trial):
    with closing(StandIn()) as server:
        server.answers = [json.dumps({"next": "dance()"})]
        assert not tutee(trial, load_vocabulary("home"), server.client())["accuracy"]
    assert tutee(trial, load_vocabulary("home"))["completion"]
