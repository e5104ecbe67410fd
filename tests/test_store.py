"""What memory.sqlite keeps, and what it refuses to touch."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from tests.shelves import STOW, WAVE
from tutee_core.errors import InputError, RequestError
from tutee_core.memory.database import APPLICATION_ID, MIGRATIONS, connect
from tutee_core.memory.store import Store
from tutee_core.messages import Episode, Note, NoteKind, Outcome
from tutee_core.routines import Method, Routine, Shelf, Step, do
from tutee_core.tasks import Kind

KEYS = Note(NoteKind.TOLD, "keys", "on the desk", 9)


@pytest.fixture
def store(tmp_path):
    with closing(Store(str(tmp_path))) as opened:
        yield opened


def run(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_tasks_are_replaced_and_forgotten_by_heading(store):
    assert store.write_tasks([WAVE, STOW]) == 2
    changed = replace(STOW, makes=("safe",))

    assert store.write_tasks([changed], ["wave", STOW.heading, "never known"]) == 3

    assert store.read_tasks(2) == Shelf(3, (changed,))
    assert store.read_tasks(3) == Shelf(3)


def test_a_write_that_relies_on_an_old_revision_is_refused(store):
    store.write_tasks([WAVE])
    with pytest.raises(RequestError, match="changed meanwhile"):
        store.write_tasks([STOW], known=1)
    assert store.read_tasks() == Shelf(2, (WAVE,))


def nested(depth):
    return do("wave") if depth == 1 else Step(Kind.IF, "it is red", steps=(nested(depth - 1),))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (nested(51), "50 deep"),
        (Step(Kind.GO_TO, "start"), "not one of"),
        (Step(Kind.WAIT, "it is red", steps=(do("wave"),)), "has no 'steps'"),
        (do("wa\0ve"), "not text"),
        (do("\ud800"), "not text"),
    ],
)
def test_a_task_that_could_not_be_read_back_is_not_stored(store, step, message):
    deepest = Routine("dig", (Method((nested(50),)),))
    store.write_tasks([deepest])
    with pytest.raises(RequestError, match=message):
        store.write_tasks([WAVE, Routine("odd", (Method((step,)),))], ["dig"])
    assert store.read_tasks() == Shelf(2, (deepest,))


def test_commits_are_synced_with_their_folder(tmp_path):
    with closing(connect(tmp_path / "memory.sqlite")) as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (3,)


def test_a_store_of_format_3_is_upgraded_only_by_a_writer(tmp_path):
    path = tmp_path / "memory.sqlite"
    run(
        path,
        f"""{";".join(MIGRATIONS[:3])};
        INSERT INTO note VALUES ('told', 'keys', 'on the desk', 9);
        INSERT INTO episode VALUES (1, 7, 'wave', 'owner', 'done', '', '', '[]', x'', '[]', 5);
        PRAGMA user_version = 3; PRAGMA application_id = {APPLICATION_ID}""",
    )
    before = path.read_bytes()
    with closing(Store(str(tmp_path), read_only=True)) as reader:
        assert reader.read_tasks() == Shelf(1)
        assert reader.read_notes(NoteKind.TOLD) == [KEYS]
        with pytest.raises(RequestError, match="readonly"):
            reader.write_tasks([WAVE])
    assert path.read_bytes() == before

    with closing(Store(str(tmp_path))) as store:
        store.write_tasks([WAVE])
    with closing(Store(str(tmp_path))) as store:
        assert store.read_tasks() == Shelf(2, (WAVE,))
        assert store.read_notes(NoteKind.TOLD) == [KEYS]
        assert store.recall(9) == [Episode(7, "wave", "owner", Outcome(), (), time_ns=5)]


DAMAGE = {
    "one byte left": lambda whole: whole[:1],
    "half a header left": lambda whole: whole[:50],
    "a page short": lambda whole: whole[:-4096],
    "a byte short": lambda whole: whole[:-1],
    "a page of garbage": lambda whole: whole[:4096] + b"junk" * 1024 + whole[8192:],
    "a page of zeros": lambda whole: whole[:-4096] + bytes(4096),
    "a garbled schema": lambda whole: whole.replace(
        b"CREATE TABLE note", b"CREATE \xff\xfeBLE note"
    ),
    "a garbled task": lambda whole: whole.replace(b'"methods"', b'"m\x01thods"', 1),
    "a task of no known kind": lambda whole: whole.replace(b'"goal"', b'"find"'),
}


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_refused_and_left_untouched(store, damage, read_only):
    store.write_tasks([replace(WAVE, heading=f"wave {number}") for number in range(99)])
    store.path.write_bytes(broken := DAMAGE[damage](store.path.read_bytes()))

    with pytest.raises(InputError, match=r"memory\.sqlite: it is damaged.*left as it is"):
        Store(str(store.path.parent), read_only=read_only)
    assert store.path.read_bytes() == broken


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE task SET routine = '{'", "the task 'wave' cannot be read"),
        ("UPDATE episode SET steps = '7'", "episode 1 cannot be read"),
        ("DELETE FROM task_revision", "no revision"),
        ("PRAGMA user_version = 99", "newer Tutee"),
    ],
)
def test_a_store_that_goes_bad_while_open_gets_no_more_writes(store, change, message):
    store.write_tasks([WAVE])
    store.remember(Episode(7, "wave", "owner", Outcome(), ()))
    run(store.path, change)
    before = store.path.read_bytes()

    with pytest.raises(RequestError, match=message):
        store.read_tasks(), store.recall(1)
    with pytest.raises(RequestError, match=message):
        store.write_notes([KEYS])
    assert store.path.read_bytes() == before


def test_writers_that_start_together_lose_nothing(tmp_path):
    def write(name):
        with closing(Store(str(tmp_path / "new" / "home"))) as own:
            return [own.write_tasks([replace(WAVE, heading=f"{name} {n}")]) for n in range(10)]

    with ThreadPoolExecutor(4) as pool:
        revisions = [number for some in pool.map(write, "abcd") for number in some]

    assert sorted(revisions) == list(range(2, 42))
    with closing(Store(str(tmp_path / "new" / "home"))) as store:
        assert len(store.read_tasks().routines) == 40
