"""The whole robot in ALFWorld: in a made-up room, and in the real engine where it is built."""

import json
import re
import tarfile
from contextlib import closing

import pytest

from tutee_core.bench import alfworld, games
from tutee_core.bench.data import default_folder
from tutee_core.errors import InputError
from tutee_core.messages import Code, fact
from tutee_core.rigs.house import HouseRig
from tutee_core.worlds.alfworld import install
from tutee_core.worlds.alfworld.game import Game
from tutee_core.worlds.alfworld.text import NOTHING, TextWorld

ROOM = {
    "cabinet 1": [],
    "coffeemachine 1": [],
    "countertop 1": ["cup 1", "mug 1", "soapbar 1"],
    "fridge 1": [],
    "sidetable 1": ["desklamp 1", "book 1"],
    "sinkbasin 1": ["soapbar 2"],
}
REPLIES = {"take": "pick up", "use": "turn on"}


def room():
    """It allows all but reaching into what is shut, and lists all but walking and opening."""
    heard, shut = [], {"cabinet 1"}
    contents = {place: set(things) for place, things in ROOM.items()}

    def reply(command):
        verb, rest = command.split(" ", 1)
        names = re.findall(r"[a-z]+ \d", command)
        if verb == "open":
            shut.clear()
        elif verb != "go":
            if shut.intersection(names):
                return NOTHING
            heard.append(command)
        if verb in ("take", "move"):
            contents[names[1]] ^= {names[0]}
        if verb not in ("go", "open"):
            return f"You {REPLIES.get(verb, verb)} the {rest.replace(' to ', ' to the ')}."
        if verb == "go" and names[0] in shut:
            return f"The {names[0]} is closed."
        lead = f"The {names[0]} is open. In it," if verb == "open" else f"On the {names[0]},"
        return f"{lead} you see {', '.join(sorted(contents[names[0]])) or 'nothing'}."

    return TextWorld(f"Looking quickly around you, you see {', '.join(ROOM)}.", reply), heard


def commands_for(goal, home):
    world, heard = room()
    with closing(HouseRig(world, str(home), "alfworld")) as rig:
        rig.say(goal)
    return heard


@pytest.mark.parametrize(
    ("goal", "commands"),
    [
        (
            "put a cool cup in cabinet.",
            "take cup 1 from countertop 1; cool cup 1 with fridge 1; move cup 1 to cabinet 1",
        ),
        (
            "Examine a book by the light of a lamp",
            "take book 1 from sidetable 1; use desklamp 1; examine book 1",
        ),
        (  # The machine takes no cups.
            "Put the cup under the coffee maker",
            "take mug 1 from countertop 1; move mug 1 to coffeemachine 1",
        ),
        (
            "Move two bars of soap from the counter to the far end of the night stand",
            "take soapbar 1 from countertop 1; take soapbar 2 from sinkbasin 1; "
            "move soapbar 1 to sidetable 1; move soapbar 2 to sidetable 1",
        ),
        (
            "Put a mug under the sink",
            "take mug 1 from countertop 1; move mug 1 to cabinet 1",
        ),
    ],
)
def test_a_goal_becomes_the_game_s_commands(goal, commands, tmp_path):
    assert sorted(commands_for(goal, tmp_path)) == sorted(commands.split("; "))


@pytest.fixture
def engine():
    if not install.is_ready():
        pytest.skip("ALFWorld's engine is not built; run `tutee prepare --world alfworld`")


@pytest.fixture
def real_game(engine):
    """A small bedroom, in which a clock is to go on the desk."""
    try:
        folder = default_folder("alfworld")
        rows = [row for row in games.index(folder) if "AlarmClock-None-Desk-307" in row["game"]]
        return json.loads(next(games.contents(folder, rows))[1])
    except (InputError, StopIteration):
        pytest.skip("the ALFWorld games are not here")


def test_it_wins_a_real_game_in_the_current_grammar(real_game, tmp_path):
    data = install.folder() / "alfworld/data"
    task = re.search(r'Your task is to: [^"]*', real_game["grammar"])[0]
    grammar = (data / "alfred.twl2").read_text().replace("Your task is to: UNKNOWN GOAL.", task)
    current = real_game | {"grammar": grammar, "pddl_domain": (data / "alfred.pddl").read_text()}
    (path := tmp_path / "game.tw-pddl").write_text(json.dumps(current))

    with closing(Game(path, 50)) as game:
        assert alfworld.play(game, game.task).won
        assert re.fullmatch(r"move alarmclock \d to desk 1", game.transcript[-1][0])
        assert game.steps == len(game.transcript)


def test_the_benchmark_plays_what_was_not_learned_from_in_the_older_grammar(real_game, tmp_path):
    (tmp_path / "source").write_text(json.dumps(real_game))
    with tarfile.open(tmp_path / "games_other.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "source", "other/game.tw-pddl")
    rows = [
        {"game": "nowhere", "split": games.LEARNED_FROM, "task_type": "place"},
        {"game": "other/game.tw-pddl", "split": "other", "task_type": "place"},
    ]
    rows[1]["human_goals"] = ["Move the clock to the desk.", "Open a drawer."]
    (tmp_path / "index.jsonl").write_text("\n".join(map(json.dumps, rows)))

    figures = alfworld.measure(tmp_path, goals="human")

    assert (figures["games"], figures["success"], figures["success_place"]) == (1, 1, 1)


def test_no_command_is_sent_beyond_the_limit(real_game, tmp_path):
    (path := tmp_path / "game.tw-pddl").write_text(json.dumps(real_game))

    with closing(Game(path, 1)) as game:
        outcomes = [game.act(fact("approach", place)) for place in ("bed_1", "desk_1")]
        assert [one.code for one in outcomes] == [Code.NONE, Code.HALTED]
        assert (game.steps, game.won) == (1, False)

        first = game.transcript
        game.restart()
        assert game.act(fact("approach", "bed_1")).code == Code.NONE
        assert (game.transcript, game.steps) == (first, 1)


def test_a_file_that_is_no_game_is_named(engine, tmp_path):
    (path := tmp_path / "notes.txt").write_text("milk, eggs")

    with pytest.raises(InputError, match=r"cannot play .*notes\.txt"):
        Game(path)


def test_a_missing_game_is_named_before_anything_is_built(tmp_path):
    with pytest.raises(InputError, match="there is no game at"):
        Game(tmp_path / "game.tw-pddl")
    (tmp_path / "index.jsonl").write_text('{"game": "a/b", "split": "test", "task_type": "x"}')
    with pytest.raises(InputError, match="a/b is in none of the archives"):
        alfworld.measure(tmp_path)


def test_a_machine_without_a_compiler_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(InputError, match=r"needs g\+\+ and make"):
        install.prepare()
