"""Files that users write, and the one that the robot keeps."""

import sqlite3
from contextlib import closing

import pytest

from tutee_core.errors import InputError
from tutee_core.memory.store import Store
from tutee_core.messages import Code, Episode, Outcome, Status, fact
from tutee_core.paths import config_dir
from tutee_core.settings import BY_NODE, read_parameter_file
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


@pytest.mark.parametrize(
    "content",
    [
        SCENE.replace("\n", "\r\n").encode("utf-8-sig"),
        SCENE.encode("utf-16"),
        SCENE.replace("objects", "Objects").replace("block", "Block").replace("red", "RED"),
        SCENE.replace("color", "colour"),
        "version: 1\n" + SCENE,
    ],
)
def test_a_scene_reads_the_same_however_it_was_saved(file, content):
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
