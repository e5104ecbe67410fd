"""The apartment's graph, across processes."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.homes import MINUTE, Flat
from tutee import action
from tutee_core.messages import fact
from tutee_nodes.clients import Action
from tutee_nodes.convert import to_ros
from tutee_nodes.graph import HOME_GRAPH

TUTEE = str(Path(sys.executable).with_name("tutee"))


def run(*arguments, lines=()):
    command = [TUTEE, "run", "--world", "home", "--json", "--fast", *map(str, arguments)]
    done = subprocess.run(
        command, input="\n".join(lines), capture_output=True, text=True, timeout=300
    )
    return done, [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.slow_robot
def test_it_searches_explains_and_sees_its_own_idea_through_after_the_input_ends(tmp_path):
    for day in range(-4, 0):
        robot = Flat(tmp_path)
        robot.time_ns = time.time_ns() + day * 1440 * MINUTE
        robot.user_says("give me the book")
        robot.user_says("turn on the lamp")
        robot.close()
    (scene := tmp_path / "flat.yaml").write_text(
        "rooms: {den: {desk: [book], lamp: [], drawer: [pen]}}"
    )
    lines = (
        "put the pen on the desk",
        "why did you open the drawer?",
        "think ahead",
        "give me the book",
    )

    done, events = run("--home", tmp_path, "--scene", scene, lines=lines)

    assert done.returncode == 0, done.stderr
    said = " ".join(event["text"] for event in events if event["event"] == "said")
    assert "looking for the pen" in said
    assert "the lamp is on" in said
    assert [event.get("goes_on") for event in events if event["event"] == "waiting"][-2:] == [
        True,
        None,
    ]
    assert events[-2]["places"] == {"robot": "den", "you": "den", "book": "you", "pen": "desk"}


def test_a_mistake_in_a_description_names_its_file_and_line(tmp_path):
    (domain := tmp_path / "mine.yaml").write_text(
        "sorts: {item: []}\nfluents: {holding: [item]}\nactions:\n"
        "  pick: {parameters: {X: item}, says: picking, causes: [holdng(X)]}\n"
    )
    done, _ = run("--domain", domain)
    assert done.returncode == 2
    assert f"{domain}, line 4" in done.stderr
    assert "did you mean 'holding'?" in done.stderr


def test_a_rule_from_one_run_binds_the_next_and_whoever_sends_an_action(tmp_path, graph):
    home = tmp_path / "ruled"
    run("--home", home, lines=("never go to the kitchen", "yes"))
    robot = graph(*HOME_GRAPH, namespace="/ruled")
    robot.reply()
    executor = Action(robot.node, action.Execute, "execute")
    robot.node.executor.wake()

    goal = action.Execute.Goal(step=to_ros(fact("enter", "kitchen")))
    outcome = executor.run(goal, id, bool, 60).outcome

    assert outcome.code == "rule"
    assert "never go to the kitchen" in outcome.reason
