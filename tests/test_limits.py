"""Each row of docs/limits.md: past the limit, the refusal names it."""

from contextlib import closing
from itertools import islice, repeat

import pytest

from tests.homes import Flat
from tutee_core.discourse import subgoals
from tutee_core.errors import InputError
from tutee_core.files import Document
from tutee_core.language.intake import MOST_UNANSWERED, Intake
from tutee_core.language.intents import Phrase
from tutee_core.language.parser import Parser
from tutee_core.messages import ASIDE, Event, EventKind, Utterance
from tutee_core.planning.domain import load_domain
from tutee_core.rules import monitor
from tutee_core.rules.english.reader import RuleReader
from tutee_core.rules.hazards import Hazards, load_hazards
from tutee_core.rules.rule import parse_rule
from tutee_core.settings import IntakeSettings
from tutee_core.teaching import conditions
from tutee_core.teaching.importing import import_tasks
from tutee_core.vocabulary import load_vocabulary
from tutee_nodes.runner.displays import MOST_AHEAD, paced

THINGS = "cup mug egg pan fork spoon plate bowl".split()
EITHER = f"G ({' & '.join(f'(X pick({one}) | X put({one}))' for one in THINGS)})"


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    things = ", ".join(["cup"] * 51 + ["egg"] * 2)
    (folder / "home.yaml").write_text(f"rooms: {{kitchen: {{counter: [{things}], table: []}}}}")
    with closing(Flat(folder / "home", folder / "home.yaml", hazards="none")) as flat:
        yield flat


LINES = {
    "1,000 characters": "pick up the egg" + "!" * 1000,
    "250 words": "go " * 251,
    "40 steps": "go to the table 20 times, then go to the counter 20 times, then go to the table",
    "50 changes": "put all the cups on the table",
    "300 states": "G (pick(cup) -> " + "X " * 9 + "pick(egg))",
}
RULES = {
    "120 words": "never touch " + "the cup or " * 50 + "the mug",
    "nested 80 deep": "G " + "X " * 80 + "pick(cup)",
    "1,500 symbols": f"G ({' <-> '.join(f'pick({one})' for one in THINGS * 4)})",
    "60 different atoms": f"G !({' | '.join(f'go(r{n})' for n in range(61))})",
    "3 variables": "forall a, b, c, d. G !(put(a, b) & put(c, d))",
    "may be nested": "G (" + "go(a) W " * 50 + "go(b))",  # As stored, with all its brackets.
}


@pytest.mark.parametrize("limit", LINES)
def test_a_line_past_a_limit_is_refused(robot, limit):
    reply = robot.user_says(LINES[limit])
    assert limit in reply.text
    assert (reply.actions, reply.waits_for) == ([], "command")


def test_the_work_of_reading_a_line_is_bounded():
    line = Utterance(1, "pick up the " + "red " * 240 + "cup")
    assert "more than I can take in" in Parser(load_vocabulary(), {}).parse(line).reason


@pytest.mark.parametrize("limit", RULES)
def test_a_rule_past_a_limit_is_refused(limit):
    with pytest.raises(InputError, match=limit):
        RuleReader(load_domain("home"), load_vocabulary("home"), Hazards()).guess(RULES[limit])


def test_a_request_may_take_only_so_many_actions(robot, monkeypatch):
    monkeypatch.setattr(subgoals, "MOST_ACTIONS", 5)  # Planning 500 takes seconds.
    reply = robot.user_says("put all the eggs on the table")
    assert "more than the 5 actions" in reply.text and not reply.actions


def test_lessons_nest_twelve_deep(flat):
    robot = flat()
    for letter in "abcdefghijkl":
        assert robot.user_says(f"let me teach you how to zork{letter}").waits_for == "steps"
    assert "12 lessons within each other" in robot.user_says("let me teach you how to zog").text


def test_a_condition_with_endless_readings_is_none():
    def things(words):
        return [Phrase("it")] * (words == "it")

    assert conditions.read("it is red or it is blue", things)
    assert not conditions.read("it is red or " * 60 + "so", things)


def test_a_monitor_can_read_back_a_state_that_is_larger_than_any_rule():
    state = monitor.start(parse_rule("", f"G ({' xor '.join(THINGS)})").formula)
    assert monitor.from_text(" | ".join([monitor.to_text(state)] * 4)) == state


def _bomb():
    levels = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12))
    return "\n".join(["a0: &a0 boom", *levels])


FILES = {
    "larger than 1,000,000 bytes": "#" * 1_000_001,
    "nested 120 deep": "[" * 100_000,
    "repeat 100,000 characters": _bomb(),
    "stands within what it stands for": "&a [*a]",
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_past_a_limit_is_refused(tmp_path, limit):
    (path := tmp_path / "file.yaml").write_text(FILES[limit])
    with pytest.raises(InputError, match=limit):
        Document(path, "scene")


def _task(steps, heading="dig"):
    return f'tasks: [{{task: "{heading}", steps: [{steps}]}}]'


TASKS = {
    "larger than 20,000,000 bytes": "#" * 20_000_001,
    "500 steps": _task("wave, " * 501),
    "nested 12 deep": _task("{if: it is red, then: " * 13 + "wave" + "}" * 13),
    "4 gaps": _task("wave", "dig {a} in {b} on {c} at {d} by {e}"),
    "2,000 characters": _task("wave " + "a" * 2000),
}


@pytest.mark.parametrize("limit", TASKS)
def test_a_task_file_past_a_limit_is_refused(tmp_path, limit):
    (path := tmp_path / "tasks.yaml").write_text(TASKS[limit])
    with pytest.raises(InputError, match=limit):
        import_tasks(path, str(tmp_path / "home"))


def test_a_hazards_file_has_the_limits_of_any_rule(tmp_path):
    (path := tmp_path / "hazards.yaml").write_text(f"rules: [{{title: a, formula: {EITHER}}}]")
    with pytest.raises(InputError, match=r"line 1: rules\[0\].formula: .*500,000 operations"):
        load_hazards(str(path))


class Flood:
    def __init__(self):
        self.halts, self.lines = [], []
        self.intake = Intake(IntakeSettings(), self.halts.append, self.lines.append)
        self.ids = [self.intake.hear("wave") for _ in range(MOST_UNANSWERED + 10)]


def test_a_flood_is_refused_until_lines_have_been_answered():
    flood = Flood()
    assert (len(flood.lines), flood.ids[MOST_UNANSWERED:]) == (MOST_UNANSWERED, [0] * 10)

    flood.intake.notice(Event(EventKind.WAITING, utterance=flood.ids[1]))
    flood.intake.notice(Event(EventKind.SAID, "I am waving.", ASIDE, utterance=flood.ids[9]))
    assert [bool(flood.intake.hear("wave")) for _ in range(4)] == [True, True, True, False]


def test_in_a_flood_every_stop_halts_and_one_is_queued():
    flood = Flood()
    ids = {flood.intake.hear("stop") for _ in range(100)}

    assert len(set(flood.halts)) == 100
    assert [line.id for line in flood.lines[MOST_UNANSWERED:]] == [*ids]


def test_whoever_waits_for_each_answer_is_never_refused(robot):
    assert all(robot.user_says("yes").waits_for for _ in range(2 * MOST_UNANSWERED))


def test_an_endless_pipe_is_read_only_so_far_ahead():
    backlogs = iter([MOST_AHEAD - 1, MOST_AHEAD, MOST_AHEAD, 0])
    assert len([*islice(paced(repeat("wave"), backlogs.__next__), 3)]) == 3
    assert not [*backlogs]
