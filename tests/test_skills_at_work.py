"""Skills that were learned from demonstrations, used by the whole robot."""

import json
from contextlib import closing

import pytest

from tests.homes import Flat
from tests.models import StandIn
from tests.test_alfworld import engine, real_game, room  # noqa: F401
from tutee_core.bench import skills
from tutee_core.rigs.house import HouseRig
from tutee_nodes import cli

DEMONSTRATIONS = [
    ("charm some vase and put it in shelf.", "vase", "zap vase 1 using fridge 1"),
    ("put a lucky pen in shelf.", "pen", "zap pen 1 using fridge 1"),
    ("charm the cd", "cd", "zap cd 1 using fridge 1"),
]


@pytest.fixture
def transcripts(tmp_path):
    lines = []
    for goal, thing, command in DEMONSTRATIONS:
        commands = ["go to desk 1", f"take {thing} 1 from desk 1", "go to fridge 1", command]
        commands += ["go to shelf 1", f"put {thing} 1 in/on shelf 1"] * ("put" in goal)
        lines.append(json.dumps({"goal": goal, "steps": [{"action": one} for one in commands]}))
    (path := tmp_path / "shown.jsonl").write_text("\n".join(lines))
    return path


def learn(*arguments):
    options = cli._parser().parse_args(["tasks", "learn", *map(str, arguments)])
    options.command(options)


def test_a_learned_adjective_sends_the_game_a_command_in_the_transcripts_own_words(
    transcripts, tmp_path, capsys
):
    learn(transcripts, "--world", "alfworld", "--home", tmp_path)
    assert "  * charm the cd  <-  (1 more); take cd 1" in capsys.readouterr().out

    world, heard = room()
    with closing(HouseRig(world, str(tmp_path), "alfworld")) as rig:
        rig.say("put a lucky mug in cabinet.")

    assert heard == [
        "take mug 1 from countertop 1",
        "zap mug 1 using fridge 1",
        "move mug 1 to cabinet 1",
    ]


def test_what_the_user_keeps_asking_in_turn_can_then_be_asked_at_once(tmp_path, capsys):
    with closing(Flat(tmp_path)) as flat:
        for thing in ("apple", "book"):
            flat.user_says(f"put the {thing} on the sofa")
            flat.user_says(f"put the {thing} on the bed")

        learn("--episodes", "--world", "home", "--home", tmp_path)

        assert "1 new skill in 4 demonstrations." in capsys.readouterr().out
        assert flat.user_says("do the bed routine for the banana").status == "done"
        assert flat.place_of("banana") == "bed"


def test_the_agent_s_figure_is_the_game_s_verdict_on_its_commands(
    real_game,  # noqa: F811
    transcripts,
    tmp_path,
    monkeypatch,
):
    (tmp_path / "game").write_text(json.dumps(real_game))
    (tmp_path / "index.jsonl").write_text('{"game": "game", "split": "x", "task_type": "place"}')

    def answer(request):
        told, asked = (request["messages"][at]["content"] for at in (0, -1))
        command = "put an alarm clock on the desk" * ("charm THING" in told and ">" not in asked)
        return json.dumps({"skills": [], "thought": "", "command": command})

    with closing(StandIn()) as server:
        server.answers = [answer]
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("TUTEE_LLM_MODEL", "stand-in")
        figures = skills.measure(tmp_path, demos=transcripts, agent=True)

    assert (figures["agent_success"], figures["agent_success_without"]) == (1, 0)
