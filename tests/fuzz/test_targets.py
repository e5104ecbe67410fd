"""The fuzzer's targets still reach their ends, and what has crashed one no longer does."""

from pathlib import Path

import pytest

from tests.fuzz.targets import TARGETS, Domains
from tutee_core.errors import InputError
from tutee_core.planning.domain import Domain

SHED = Path(__file__).with_name("shed.yaml").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("utterances", "to stow a ball, put it in the bowl"),
        ("rules", "never touch the knife"),
        ("rules", "G (pick(cup) -> F put(cup))"),
        ("domains", SHED),
        ("tasks", "tasks: [{task: tidy, steps: [{if: there is a cup, then: pick it up}]}]"),
    ],
    ids=lambda value: value[:10],
)
def test_a_target_takes_sound_input(tmp_path, name, text):
    assert TARGETS[name](tmp_path).feed(text.encode())


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("  go:", "  not:", "uses the name 'not'"),
        ("  go:", "  t:", "uses the name 't'"),
        ("  soil:", "  go:", "among the actions too"),
        ("  near: [item]", "  near: [item]\n  high: []", "among the statics too"),
        ("  dirty: [item]", "  dirty: [item]\n  did_drop: []", "with this action's parameters"),
        ("avoid: [high(P)]", "avoid: [P != Q]", "nothing says what 'Q' is"),
        ("offers: {X:", "offers: {Y:", "unknown parameter 'Y'"),
        ("taking the {X}", "taking the {X:d}", "unknown variable 'X:d'"),
        ("clean: not dirty(X)", "clean: X = X", "no comparison"),
        ("high: [shelf]", f"high: [{'shelf, ' * 7}]", "6 arguments"),
        ("at(Q),", "".join(f"at({v}), " for v in "ABCDEFGQ"), "8 variables"),
        ("at(Q),", "at(Q), " * 150, "1,000 characters"),
    ],
    ids=lambda value: value[:10],
)
def test_a_description_that_clingo_or_a_wording_would_trip_on_is_refused(
    tmp_path, right, wrong, message
):
    (path := tmp_path / "shed.yaml").write_text(SHED.replace(right, wrong))
    with pytest.raises(InputError, match=rf"line \d+: .*{message}"):
        Domain(path)


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("constraints:", "constraints:\n  - dirty(X) if not dirty(X)"),  # It defeats itself.
        ("causes: [dirty(X)]", "causes: [dirty(Y)]"),  # An event that befalls every item.
    ],
)
def test_an_odd_description_does_not_crash_the_planner(tmp_path, usual, odd):
    assert Domains(tmp_path).feed(SHED.replace(usual, odd).encode())


def test_a_gap_that_the_user_types_as_a_name_is_refused(flat):
    assert "a word of its own" in flat().user_says("to {x}, pick up {y}").text


@pytest.mark.parametrize("count", ["0", "1.5"])
def test_a_count_that_is_no_whole_thing_is_not_taken_for_one(flat, count):
    assert not flat().user_says(f"bring me {count} cups").actions
