"""What the robot knows of things that are out of sight, and of what usually comes next."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from tests.stories import PANDA
from tutee_core.errors import RequestError
from tutee_core.knowledge.experience import SAME_SCENE, Experience
from tutee_core.knowledge.semantic_map import SemanticMap, on_the_table
from tutee_core.memory.database import APPLICATION_ID
from tutee_core.memory.store import Store
from tutee_core.messages import (
    Code,
    Episode,
    Note,
    NoteKind,
    Outcome,
    Shape,
    Sighting,
    Status,
    Thing,
    Words,
    fact,
)
from tutee_core.table.belief import believe

MINUTE = 60 * 10**9
SIZES = {"bowl": (0.08, 0.046, 0.006), "plate": (0.09, 0.017, 0.007)}  # Half width, top, floor.
HERE, ELSEWHERE = (1.0, 0.0), (0.0, 1.0)


def thing(number, name, x, y, z=0):
    colour, noun = name.split()
    half, top, floor = SIZES.get(noun, (0.02, 0.04, 0.04))
    square = tuple(np.add((x, y), half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])).ravel())
    return Thing(f"o{number}", noun, colour, Shape(square, square, z, z + top, z + floor))


def view(*objects, held="", scene=HERE):
    things = tuple(thing(number, *item) for number, item in enumerate(objects))
    in_hand = next((item.id for item in things if item.name == held), "")
    return believe(Sighting(0, things, 0, 0.04, scene), in_hand, 1, PANDA)


BOWL, PLATE = ("blue bowl", 0.5, 0.2), ("white plate", 0.5, -0.25)
RED, GREEN, CAN = ("red block", 0.36, -0.02), ("green block", 0.65, 0), ("pink can", 0.5, 0)
RED_IN_BOWL = ("red block", 0.5, 0.2, 0.006)


class Home(Store):
    """A store with a clock that the test moves."""

    time, writes = 10**18, 0

    def now(self):
        return self.time

    def write_notes(self, notes):
        self.writes += 1
        super().write_notes(notes)

    def did(self, text, *steps, scene=HERE, status=Status.DONE):
        self.time += MINUTE
        self.remember(Episode(self.time, text, "owner", Outcome(status), steps, scene))

    def moved(self, name, place, **details):
        steps = fact("pick", name), fact("place", name, place)
        self.did(f"move the {name} to the {place}", *steps, **details)


@pytest.fixture
def home(tmp_path):
    with closing(Home(str(tmp_path))) as store:
        yield store


@pytest.fixture
def known(home):
    return SemanticMap(home, home.now)


def test_a_note_replaces_the_last_of_its_kind_and_subject(home):
    hostile = Note(NoteKind.TOLD, "'; DROP TABLE note; --", "sous l'étagère", 2)
    keys, seen = (
        Note(NoteKind.TOLD, "keys", "in the car", 3),
        Note(NoteKind.SEEN, "keys", "here", 4),
    )
    home.write_notes([Note(NoteKind.TOLD, "keys", "on the desk", 1), hostile, seen])
    home.write_notes([keys])

    with closing(Store(str(home.path.parent))) as reader:
        assert reader.read_notes(NoteKind.TOLD) == [keys, hostile]
        assert reader.read_notes(NoteKind.TOLD, hostile.subject) == [hostile]
        assert reader.read_notes(NoteKind.SEEN, "keys") == [seen]
        assert reader.read_notes(NoteKind.LANDMARK) == []


def test_a_store_of_format_1_opens_whole_in_the_latest_format(tmp_path):
    with closing(sqlite3.connect(tmp_path / "memory.sqlite")) as old:
        old.executescript(f"""
            CREATE TABLE episode (id INTEGER PRIMARY KEY, heard_ns INTEGER NOT NULL,
                text TEXT NOT NULL, source TEXT NOT NULL, status TEXT NOT NULL, code TEXT NOT NULL,
                reason TEXT NOT NULL, steps TEXT NOT NULL);
            INSERT INTO episode VALUES
                (1, 7, 'lift it', 'owner', 'done', '', '', '[["pick", "red block"]]'),
                (2, 8, 'drop it', 'guest', 'failed', 'missed', 'why', '[]');
            PRAGMA user_version = 1; PRAGMA application_id = {APPLICATION_ID};""")
    new = Episode(9, "wave", "owner", Outcome(), (), (0.5, -0.25))
    note = Note(NoteKind.TOLD, "keys", "on the desk", 9)

    with closing(Store(str(tmp_path))) as store:
        store.remember(new)
        store.write_notes([note])
    with closing(Store(str(tmp_path))) as store:
        assert store.read_notes(NoteKind.TOLD) == [note]
        assert store.read_tasks().revision == 1
        assert store.recall(9) == [
            new,
            Episode(8, "drop it", "guest", Outcome(Status.FAILED, Code.MISSED, "why")),
            Episode(7, "lift it", "owner", Outcome(), (fact("pick", "red block"),)),
        ]
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (5,)


@pytest.mark.parametrize(
    ("objects", "place"),
    [
        ([RED_IN_BOWL], "in the blue bowl"),
        ([("red block", 0.5, -0.25, 0.007)], "on the white plate"),
        ([("red block", 0.5, 0.2, 0.046), ("green block", 0.5, 0.2, 0.006)], "in the blue bowl"),
        ([("red block", 0.5, 0.05)], "near the blue bowl"),
        ([("red block", 0.8, -0.2)], "on the table to my right"),
        ([RED_IN_BOWL, ("red block", 0.5, -0.1)], "in the blue bowl and near the white plate"),
    ],
)
def test_a_small_thing_is_remembered_by_its_landmark_after_a_restart(home, known, objects, place):
    known.see(on_the_table(view(BOWL, PLATE, *objects)))
    home.time += 3 * MINUTE

    said = SemanticMap(home, home.now).whereabouts("block", ["red"])
    assert said == f"I last saw the red block {place}, 3 minutes ago."
    assert {note.subject for note in home.read_notes(NoteKind.LANDMARK)} == {BOWL[0], PLATE[0]}


def test_it_writes_only_what_changed_grew_old_or_went(home, known):
    for _ in range(6):
        known.see(on_the_table(view(BOWL, RED)))
        home.time += MINUTE // 10
    assert home.writes == 1

    known.see(on_the_table(view(BOWL, RED_IN_BOWL)))
    assert home.writes == 2
    home.time += MINUTE // 2
    known.see(on_the_table(view(BOWL, RED_IN_BOWL)))
    assert home.writes == 3
    assert home.read_notes(NoteKind.LANDMARK)[0].time_ns == home.time
    assert home.read_notes(NoteKind.SEEN)[0].time_ns < home.time

    last_sight = home.time
    home.time += MINUTE // 10
    known.see(on_the_table(view(BOWL)))
    known.see(on_the_table(view(BOWL)))
    assert home.writes == 4
    assert home.read_notes(NoteKind.SEEN)[0].time_ns == last_sight


def test_what_is_hidden_is_not_seen_again(home, known):
    known.see(on_the_table(belief := view(RED)))
    home.time += 60 * MINUTE
    known.see(on_the_table(replace(belief, things=(replace(belief.things[0], visible=False),))))
    assert known.whereabouts("block", []).endswith("1 hour ago.")


def test_a_failed_write_is_raised_and_made_up_for(home, known):
    with closing(sqlite3.connect(home.path, isolation_level=None)) as other:
        other.execute("ALTER TABLE note RENAME TO lost")
        with pytest.raises(RequestError) as raised:
            known.see(on_the_table(view(BOWL)))
        other.execute("ALTER TABLE lost RENAME TO note")
    assert raised.value.outcome.code == Code.STORAGE

    known.see(on_the_table(view(BOWL)))
    assert known.whereabouts("dish", []).startswith("I last saw the blue bowl on the table to my l")


@pytest.mark.parametrize(
    ("told", "asked", "said"),
    [
        ("keys|on the desk", "key", "the keys are on the desk"),
        ("My car keys|in my bag", "key", "the car keys are in your bag"),
        ("knives|by the sink", "knife", "the knives are by the sink"),
        ("glass|on the shelf", "glass", "the glass is on the shelf"),
        ("box of tissues|under the bed", "box", "the box of tissues is under the bed"),
        ("violet cups|upstairs", "purple mug", "the violet cups are upstairs"),
        ("soda can|in the bin", "tin", "the soda can is in the bin"),
        ("mug|on the desk", "red cup", "the mug is on the desk"),
        ("red mug|on the desk", "blue mug", ""),
        ("plate|on the desk", "bowl", ""),
        ("coffee mug|on the desk", "coffee", ""),
        ("monkeys|in the zoo", "key", ""),
    ],
)
def test_it_repeats_what_it_was_told_under_any_name(home, known, told, asked, said):
    known.tell(*told.split("|"))
    home.time += 125 * MINUTE

    *adjectives, noun = asked.split()
    reply = known.whereabouts(noun, adjectives)
    assert reply == f"You told me 2 hours ago that {said}." if said else "usually kept" in reply


def test_the_newest_knowledge_wins_and_commonsense_comes_last(home, known):
    assert known.whereabouts("milk", []) == "Milk is usually kept in the fridge."
    assert known.whereabouts("paper", ["toilet"]) == "Toilet paper is usually kept in the bathroom."
    assert known.whereabouts("cube", ["red"]) == "Blocks are usually kept in the toy box."
    assert known.whereabouts("zebra", []) == known.whereabouts("", []) == ""

    known.see(on_the_table(view(BOWL, RED_IN_BOWL)))
    home.time += MINUTE
    known.tell("red cube", "in the drawer")
    assert known.whereabouts("block", ["red"]).startswith("You told me a moment ago")
    home.time += MINUTE
    known.see(on_the_table(view(BOWL, RED_IN_BOWL)))
    assert known.whereabouts("brick", []).startswith("I last saw the red block")
    with pytest.raises(RequestError, match="both a thing and its place"):
        known.tell("the", "on the desk")


def test_at_a_familiar_table_it_suggests_the_routine_from_its_start(home):
    home.moved("red block", "blue bowl")
    home.moved("green block", "white plate")
    home.time += 600 * MINUTE
    suggest = Experience(home, home.now).suggest

    assert suggest(view(BOWL, PLATE, RED, GREEN)) == "move the red block to the blue bowl"
    assert "green block" in suggest(view(BOWL, PLATE, RED_IN_BOWL, GREEN))
    assert "green block" in suggest(view(PLATE, RED, GREEN))
    assert suggest(view(BOWL, RED_IN_BOWL, GREEN)) == ""
    assert suggest(view(BOWL, PLATE, RED, GREEN, CAN, held="pink can")) == ""
    for scene in (ELSEWHERE, (), (1.0, 0.0, 0.0)):
        assert suggest(view(BOWL, PLATE, RED, GREEN, scene=scene)) == ""


@pytest.mark.parametrize("scene", [HERE, ELSEWHERE])
def test_it_suggests_what_followed_the_same_steps_before(home, scene):
    suggest = Experience(home, home.now).suggest
    for name in ("red block", "green block", "pink can"):
        home.moved(name, "blue bowl")
    home.moved("pink can", "white plate")
    home.moved("red block", "blue bowl", scene=scene)

    belief = view(BOWL, PLATE, RED_IN_BOWL, GREEN, CAN, scene=scene)
    assert suggest(belief) == "move the green block to the blue bowl"


def test_it_does_not_suggest_what_failed_was_just_done_or_meant_something_else(home):
    suggest, belief = Experience(home, home.now).suggest, view(BOWL, RED, GREEN)
    assert suggest(belief) == ""
    home.moved("green block", "blue bowl", status=Status.FAILED)
    home.did("pick it up", fact("pick", "green block"))
    home.did("put it in the bowl", fact("place", "green block", "blue bowl"))
    home.did("grab the other one", fact("pick", "green block"))
    home.moved("red block", "blue bowl")

    assert suggest(belief) == ""
    assert suggest(view(BOWL, RED, GREEN, held="green block")) == "put it in the bowl"


def test_the_camera_knows_a_table_again_however_it_is_laid(table):
    robot = table(a="red block 0.4 0.2", b="blue bowl 0.55 -0.1", c="green can 0.6 0.2")
    before, known = robot.decision.belief, SemanticMap(robot.memory)
    steps = fact("pick", "red block"), fact("place", "red block", "blue bowl")
    robot.memory.remember(Episode(1, "tidy the block", "owner", Outcome(), steps, before.scene))

    def look_after(*edits):
        for edit in edits:
            robot.user_says(f"/sim {edit}")
        known.see(on_the_table(belief := robot.decision.observe(Words())))
        return belief

    shuffled = look_after("move b 0.4 -0.2", "move a 0.55 -0.2", "move c 0.45 0.1")
    assert Experience(robot.memory).suggest(shuffled) == "tidy the block"
    other = look_after("remove a", "remove b", "add d yellow mug 0.5 -0.2")
    assert np.dot(other.scene, before.scene) < SAME_SCENE
    assert known.whereabouts("cube", []).startswith("I last saw the red block near the blue bowl")
    assert look_after("remove c", "remove d").scene == ()
