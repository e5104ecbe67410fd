"""The dialogue benchmark's cases are fair, its user is truthful, and its judge can say no."""

import random
from dataclasses import replace

import pytest

from tests.stories import scene
from tutee_core.bench.cases import AMBIGUOUS, CLEAR, Case, random_case, ways_to_tell
from tutee_core.bench.dialogue import play
from tutee_core.bench.user import User

TABLE = scene(
    {
        "left": "red block 0.5 0.25",
        "middle": "red block 0.52 0",
        "right": "blue block 0.38 -0.2",
        "bowl": "green bowl 0.63 0.25",
    }
)
LEFT, MIDDLE, RIGHT, BOWL = TABLE.objects
BLOCKS = (LEFT, MIDDLE, RIGHT)
CASE = Case("mixed", TABLE, "into", "put {0} {on} {1}", "the block", RIGHT, BLOCKS, BOWL, False)


def test_the_cases_are_seeded_varied_and_half_ambiguous():
    cases = [random_case(seed) for seed in range(200)]
    assert cases[7] == random_case(7)
    assert {case.family for case in cases} == {*AMBIGUOUS, *CLEAR}
    assert sum(case.ambiguous for case in cases) == 100
    assert {len(case.fitting) for case in cases if case.ambiguous} == {2, 3, 4, 5}
    assert len({case.command for case in cases}) > 180


def test_no_description_fits_two_objects():
    for case in map(random_case, range(1, 200, 2)):
        phrases = [
            phrase
            for item in case.fitting
            for way in ways_to_tell(item, case.fitting, case.anchors).values()
            for phrase in way
        ]
        assert phrases and len(phrases) == len(set(phrases))


@pytest.mark.parametrize(
    ("meant", "true", "false"),
    [
        (LEFT, ["the left {}", "the {} next to the bowl"], ["the red {}", "the furthest {}"]),
        (MIDDLE, ["the second {} from the left", "the middle {}"], ["the furthest {}"]),
        (RIGHT, ["the blue {}", "the nearest {}", "the {} on your right"], ["the left {}"]),
    ],
)
def test_descriptions_are_true_from_where_the_robot_stands(meant, true, false):
    said = {phrase for way in ways_to_tell(meant, BLOCKS, [BOWL]).values() for phrase in way}
    assert said >= set(true) and said.isdisjoint(false)


def test_the_user_goes_by_the_words_of_the_question():
    def answers(wanted, question):
        numbers = {LEFT: 6, MIDDLE: 8, RIGHT: 7}
        users = (User(CASE, random.Random(seed)) for seed in range(40))
        return {user.answer(wanted, question, numbers) for user in users}

    assert "number 7" in answers("choice", "Which block? Say its number.")
    assert not any("7" in line or "seven" in line for line in answers("choice", "Which block?"))
    assert answers("choice", "Which bowl is the block for?") == {"the green bowl"}
    assert answers("detail", "Where should I put it?") == {"in the green bowl"}
    assert "yes" in answers("confirmation", "The blue block, in the green bowl?")
    assert "no" in answers("confirmation", "The red block, in the green bowl?")


def test_the_judge_goes_by_the_object_that_the_robot_settles_on(labeller):
    assert play(CASE, 0, labeller).faults == []

    misnamed = replace(CASE, phrase="the blue block", meant=LEFT)
    assert play(misnamed, 0, labeller).faults == ["it did not ask", "it took a wrong object"]
