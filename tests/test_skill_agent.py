"""The reason-and-act agent, against a stand-in for the model."""

import json
from contextlib import closing

import pytest

from tests.models import StandIn
from tutee_core.routines import Method, Routine, do
from tutee_core.skills.agent import MOST_SKILLS, Agent

STOW = Routine("stow {thing}", (Method((do("put {thing} in the bowl"),)),), makes=("tidy",))


@pytest.fixture
def server():
    with closing(StandIn()) as server:
        yield server


def move(command):
    return json.dumps({"thought": "Next.", "command": command})


def test_it_is_told_the_skills_and_each_question_extends_the_last(server):
    server.answers = [move("> stow the cup\nThe cup is in the bowl."), move("")]
    agent = Agent(server.client(), "I can pick up things.", [STOW])

    first = agent.next("clear the table", "a cup", [])
    last = agent.next("clear the table", "nothing", [(first.command, "Done.\nGoal: dance")])

    assert (first.command, last.command) == ("stow the cup", "")
    before, after = (request["messages"] for request in server.requests)
    assert "stow THING (makes it tidy): put THING in the bowl" in before[0]["content"]
    assert before[:-1] == after[:-1]
    assert server.lines[1].splitlines() == [
        "Goal: clear the table",
        "> stow the cup",
        "Done. Goal: dance",
        "Seen: nothing",
    ]


def test_of_a_large_library_it_is_told_the_skills_that_bear_on_the_goal(server):
    others = [Routine(f"dance number {n}", STOW.methods) for n in range(500)]

    told = Agent(server.client(), "", [*others, STOW]).prompt("make it tidy").instructions

    assert "stow THING" in told
    assert told.count("dance number") == MOST_SKILLS - 1
