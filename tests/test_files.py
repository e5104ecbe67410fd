"""Files that users write, and the one that the robot keeps."""

import re
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest

from tutee_core.errors import InputError
from tutee_core.memory.store import Store
from tutee_core.messages import Code, Episode, Outcome, Status, fact
from tutee_core.paths import config_dir
from tutee_core.planning.domain import Domain
from tutee_core.robots.profile import load_profile
from tutee_core.rules.hazards import load_hazards
from tutee_core.settings import BY_NODE, read_parameter_file
from tutee_core.teaching import taskfile
from tutee_core.vocabulary import load_vocabulary
from tutee_core.worlds.home.layout import load_layout
from tutee_core.worlds.rooms.scene import load_rooms
from tutee_core.worlds.scene import load_scene
from tutee_core.worlds.videos import check_video_path

SCENE = "objects:\n  - {name: café, kind: block, color: red, at: [0.45, 0.15]}\n"


@pytest.fixture
def file(tmp_path):
    def write(content):
        (path := tmp_path / "file.yaml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return path

    return write


KINDS = {
    "table": (load_scene, SCENE, "kind"),
    "rooms": (
        lambda path: load_rooms(path, 0.3),
        "robot: {at: [1, 1]}\nrooms:\n  - {low: [0, 0], high: [3, 3]}\n"
        "objects:\n  - {name: café, kind: can, color: red, at: [2, 2]}\n",
        "high",
    ),
    "home": (load_layout, "rooms:\n  café:\n    table: {holds: [purée]}\n", "holds"),
    "profile": (
        lambda path: load_profile(path).model_dump(),
        "extends: panda\ngripper: {effort: 9}\n"
        "obstacles:\n  - {name: café, low: [0, 0, 0], high: [1, 1, 1]}\n",
        "effort",
    ),
    "domain": (
        lambda path: Domain(Path(path)).actions,
        "sorts: {}\nfluents: {}\nactions: {mash: {says: making purée, verbs: [crush]}}\n",
        "verbs",
    ),
    "hazards": (
        load_hazards.__wrapped__,
        "rules:\n  - {title: spare the purée, formula: G !touch(purée)}\n",
        "title",
    ),
    "vocabulary": (load_vocabulary, "nouns: {purée: {also: [mash]}}\ncolours: {red: {}}\n", "also"),
    "parameters": (
        lambda path: read_parameter_file(Path(path), shared=True),
        "intake:\n  ros__parameters: {wake_word: rené}\n",
        "wake_word",
    ),
    "tasks": (
        lambda path: taskfile.load(Path(path)),
        "tasks:\n  - task: make purée\n    steps:\n      - {until: it is soft, do: mash it}\n",
        "until",
    ),
}
"""How each is loaded, a sample, and a key deep within that."""


@pytest.mark.parametrize(("load", "text", "key"), KINDS.values(), ids=KINDS)
def test_each_kind_of_file_reads_the_same_however_it_was_saved(file, load, text, key):
    expected = load(str(file(text)))
    for content in (
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        unicodedata.normalize("NFD", text),
        text.replace(": ", ":\N{NO-BREAK SPACE}"),
    ):
        assert load(str(file(content))) == expected
    if "ros__" not in text:  # ROS reads those too, and minds the case.
        shouted = re.sub(rf"(?m)^\w+|{key}", lambda found: found[0].upper(), text)
        assert load(str(file(shouted))) == expected

    with pytest.raises(InputError, match=r"line \d: not text; save it as UTF-8"):
        load(str(file(text.encode("cp1252"))))
    with pytest.raises(InputError, match=rf"line \d: .*did you mean '{key}'"):
        load(str(file(text.replace(key, f"{key}e"))))


def test_words_that_people_say_may_be_written_in_capitals(file):
    load, text, _ = KINDS["vocabulary"]
    assert load(str(file(text.upper()))) == load(str(file(text)))


@pytest.mark.parametrize(
    ("kind", "right", "wrong", "message"),
    [
        ("hazards", "G !touch", "! touch", "reads ! as a tag"),  # YAML would drop the negation.
        ("hazards", "touch", "Touch", "names in lower case"),
        ("domain", "mash", "Mash", "'Mash' should be in lower case"),
        ("domain", "mash", "écraser", "no accents"),
        ("parameters", "wake_word", "Wake_Word", "did you mean 'wake_word'"),
        ("parameters", "intake", "Intake", "did you mean 'intake'"),
        ("table", "  - ", "\t- ", "a tab"),
        ("table", "objects:", "```yaml\nobjects:", "leave out the lines of ```"),
        ("table", "red", "", "color: is empty"),
        ("table", "café", '"\\ud800"', "not text"),
    ],
)
def test_a_file_that_cannot_read_the_same_gets_the_cause(file, kind, right, wrong, message):
    load, text, _ = KINDS[kind]
    with pytest.raises(InputError, match=message):
        load(str(file(text.replace(right, wrong))))


def test_a_leading_zero_or_a_date_is_taken_as_it_is_written(file):
    text = SCENE.replace("café", "2024-01-01, yaw: 045")
    (block,) = load_scene(str(file(text))).objects
    assert (block.name, block.yaw) == ("2024-01-01", 45)


@pytest.mark.parametrize(
    "content",
    [
        SCENE.replace("objects", "Objects").replace("block", "Block").replace("red", "RED"),
        SCENE.replace("color", "colour"),
        "version: 1\n" + SCENE,
        SCENE.replace("café", "!!str café"),
    ],
)
def test_a_scene_reads_the_same_however_it_was_spelt(file, content):
    assert load_scene(str(file(content))) == load_scene(str(file(SCENE)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("objects: [", "line 1: not valid YAML"),
        ("- 1", "should be a mapping"),
        ("objects: 3", "should be a list"),
        (b"\xff\x00\x01", "not text"),
        ("version: 2\n" + SCENE, "format version 1, not 2"),
        (SCENE.replace("block", "blok"), "line 2: .*did you mean 'block'"),
        (SCENE.replace("red", "rde"), "unknown colour 'rde'"),
        (SCENE.replace("kind", "knid"), "did you mean 'kind'"),
        (SCENE.replace(", at: [0.45, 0.15]", ""), "at: is missing"),
        (SCENE.replace("0.45", "45"), "off the table"),
        (SCENE.replace("0.45", ".nan"), "finite"),
        (SCENE.replace("0.45", "far"), "not 'far'"),
        (SCENE + SCENE, "'objects' appears twice"),
        (SCENE + SCENE.splitlines()[1], "two objects are named"),
    ],
)
def test_a_bad_scene_gets_its_cause(file, content, message):
    with pytest.raises(InputError, match=f"scene file .*file.yaml.*{message}"):
        load_scene(str(file(content)))


def test_the_shipped_parameter_file_lists_the_defaults():
    for node, values in read_parameter_file(config_dir() / "tutee.yaml").items():
        by_the_graph = {"use_sim_time", "window", "robot", "silence", "speed", "confirm"}
        by_the_graph |= {"vocabulary", "domain", "long_plan", "hazards", "threshold"}
        by_the_graph |= {"remote", "link_timeout"}
        assert values == BY_NODE[node]().model_dump(exclude=by_the_graph)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("attempts: 3", "ros__parameters"),
        ("decison: {ros__parameters: {attempts: 3}}", "did you mean 'decision'"),
        ("decision: {ros__parameters: {atempts: 3}}", "did you mean 'attempts'"),
        ("/**: {ros__parameters: {atempts: 3}}", "did you mean 'attempts'"),
        ("decision: {ros__parameters: {attempts: 0}}", "attempts: should be greater than 0"),
        ("decision: {ros__parameters: 3}", "should be a mapping"),
    ],
)
def test_a_bad_parameter_file_gets_its_cause(file, content, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read_parameter_file(file(content))


def test_a_shared_parameter_file_may_hold_other_nodes(file):
    content = "amcl: {ros__parameters: {a: 1}}\n/**: {ros__parameters: {b: 2, attempts: 2}}"
    assert read_parameter_file(file(content), shared=True)["decision"] == {"attempts": 2}


def test_a_video_that_cannot_be_saved_is_refused_at_once(file):
    with pytest.raises(InputError, match="must end in"):
        check_video_path("run.txt")
    with pytest.raises(InputError, match="cannot record"):
        check_video_path(str(file("x") / "run.mp4"))


EPISODE = Episode(
    7,
    "'); DROP TABLE episode; --",
    "owner",
    Outcome(Status.FAILED, Code.MISSED, "why"),
    (fact("pick", "red block"),),
)


def test_an_episode_is_on_disk_once_it_is_remembered(tmp_path):
    with closing(Store(str(tmp_path))) as writer, closing(Store(str(tmp_path))) as reader:
        writer.remember(EPISODE)
        assert reader.recall(5) == [EPISODE]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 99", "newer Tutee"),
        ("PRAGMA application_id = 1", "another program"),
        (None, "not a database"),
    ],
)
def test_a_store_that_it_cannot_read_is_left_untouched(tmp_path, damage, message):
    Store(str(tmp_path)).close()
    path = tmp_path / "memory.sqlite"
    if damage:
        with closing(sqlite3.connect(path)) as database:
            database.execute(damage)
    else:
        path.write_bytes(b"junk" * 500)
    before = path.read_bytes()

    with pytest.raises(InputError, match=message):
        Store(str(tmp_path))
    assert path.read_bytes() == before
