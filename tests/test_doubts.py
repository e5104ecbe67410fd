"""Conditions that the camera cannot settle."""

from contextlib import closing

import pytest

from tests.stories import Table, scene
from tutee_core.discourse.references import References
from tutee_core.discourse.setting import Focus
from tutee_core.knowledge.certainty import Doubt
from tutee_core.language.parser import Parser
from tutee_core.messages import Belief, Match, Thing
from tutee_core.teaching import conditions, doubts
from tutee_core.vocabulary import load_vocabulary


@pytest.fixture(scope="module")
def decide():
    parser = Parser(load_vocabulary(), {})

    def phrases(words):
        frames = parser.meaning(f"i mean {words}").frames
        return frames[0].themes if frames else ()

    def decide(words, *fits, threshold=0.0, told=None):
        """Each of the fits is a thing's, for "block" and for "red"."""
        things = tuple(
            Thing(str(number), "block", "orange", matches=(Match("block", noun), Match("red", red)))
            for number, (noun, red) in enumerate(fits)
        )
        condition = conditions.read(words, phrases)
        return doubts.decide(
            condition,
            lambda b: References(b, Focus()),
            Belief(things=things),
            threshold,
            told or {},
        )

    return decide


def test_a_condition_is_unsure_only_of_a_doubt_that_could_change_it(decide):
    assert decide("there is a red block", (1, 0.1), (1, 0.4)) == Doubt("1", "red")
    assert decide("there is no red block", (1, 0.4)) == Doubt("0", "red")
    assert decide("there is a red block", (1, 0.4), (1, 0.9)) is True
    assert decide("there is a red block", (0.05, 0.4)) is False
    assert decide("there are at least two red blocks", (1, 0.4), (1, 0.1)) is False
    assert decide("there are at least two red blocks", (1, 0.4), (1, 0.9)) == Doubt("0", "red")
    assert decide("there is a red block", *[(0, 0.4)] * 12) is False


def test_a_threshold_or_an_answer_settles_it(decide):
    assert decide("there is a red block", (1, 0.4), threshold=0.45) is False
    assert decide("there is a red block", (1, 0.5), threshold=0.45) is True
    assert decide("there is a red block", (1, 0.4), told={Doubt("0", "red"): True}) is True


def test_the_robot_looks_again_then_asks_and_goes_on_by_the_answer(labeller, tmp_path, hazy):
    objects = scene({"a": "orange block 0.45 0.15", "b": "green ball 0.45 -0.15"})
    with closing(Table(objects, labeller, str(tmp_path))) as robot:
        asked = robot.user_says("if there is a red block, pick up the ball")
        assert asked.waits_for == "confirmation"
        assert "the orange block is red. Is it?" in asked.text
        assert (hazy.looks, asked.actions) == (2, [])

        assert robot.user_says("no").status == "done"
        assert robot.moved == set()

        hazy.fits = [0.4, 0.0]
        assert robot.user_says("if there is a red block, pick up the ball").status == "done"
        assert robot.moved == set()

        hazy.fits = [0.4]
        assert (
            robot.user_says("wait until there is a red block, then pick up the ball").waits_for
            == "confirmation"
        )
        assert robot.user_says("yes").status == "done"
        assert robot.held == "b"
