import pytest

from tests.flats import HOME, flat, literals
from tutee_core.messages import fact
from tutee_core.planning.diagnosis import Diagnosis, Moment, diagnose


def explained(*history, more=""):
    facts = flat(more)
    found = diagnose(HOME, facts, HOME.assume(facts), history)
    return found and ", ".join([*map(str, found.events), *(f"~{e}" for e in found.exceptions)])


def saw(text, after=""):
    return Moment(literals(after)[0] if after else None, tuple(literals(text)))


def failed(action, seen=""):
    return Moment(literals(action)[0], tuple(literals(seen)), failed=True)


@pytest.mark.parametrize(
    ("seen", "cause"),
    [
        ("not on coffee table", "taken(coffee)"),
        ("not on coffee table, on book desk", "taken(coffee)"),
        ("on coffee desk", "moved(coffee, desk)"),
        ("on coffee desk, not on coffee table", "moved(coffee, desk)"),
        ("has book user, not on book desk", "fetched(book, user)"),
        ("not visits user study", "left(user)"),
        ("visits user hall", "walked(user, hall)"),
        ("open kitchen_door, not on apple fridge", "opened(kitchen_door), taken(apple)"),
    ],
)
def test_a_surprise_gets_the_smallest_explanation(seen, cause):
    assert explained(saw(seen)) == cause


def test_what_was_expected_needs_no_explanation():
    history = [saw("open kitchen_door", after="open kitchen_door"), saw("on coffee table")]
    assert diagnose(HOME, flat(), (), history) == Diagnosis((), ())


def test_a_door_that_does_not_open_is_locked():
    assert explained(failed("open kitchen_door")) == "~unlocked(kitchen_door)"


def test_a_door_that_opened_before_was_not_locked():
    history = saw("", after="open kitchen_door"), saw("", after="close kitchen_door")
    assert explained(*history, failed("open kitchen_door")) == "opened(kitchen_door)"


def test_a_door_that_stops_the_robot_was_closed_by_someone():
    assert explained(failed("enter study")) == "closed(study_door)"


def test_one_event_explains_all_that_went_with_the_bowl():
    seen = saw("not within pea counter, not within bean counter")
    assert explained(seen, more="item pea, item bean, on pea bowl, on bean bowl") == "taken(bowl)"


def test_what_is_put_down_and_then_gone_was_taken():
    history = [
        saw("", after="approach table"),
        saw("holding coffee", after="pick coffee"),
        saw("not on coffee table", after="place coffee table"),
    ]
    assert explained(*history) == "taken(coffee)"


def test_nothing_explains_what_nobody_can_do():
    assert explained(saw("sliced apple")) is None


def test_negation_in_a_definition_is_followed():
    state = HOME.state(flat())
    assert {fact("shut", "fridge"), fact("enclosed", "apple"), fact("passable", "study")} <= state
    assert not {fact("shut", "study_door"), fact("passable", "kitchen")} & state


def test_a_prediction_keeps_facts_that_the_description_does_not_know():
    before = flat("at table, is coffee drink")
    after = set(HOME.predict(fact("pick", "coffee"), before))
    assert after ^ before == set(literals("holding coffee, on coffee table"))


def test_what_vanishes_from_the_hand_and_turns_up_took_two_events():
    seen = saw("not holding coffee, on coffee desk", after="pick coffee")
    assert explained(seen, more="at table") == "taken(coffee), moved(coffee, desk)"
