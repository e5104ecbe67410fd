"""The benchmarks of anticipation."""

import json

import pytest

from tutee_core.bench import anticipation
from tutee_core.bench.data import default_folder
from tutee_core.errors import InputError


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
